import random
from itertools import product
from math import inf

import pytest

from linsep import kernel
from linsep.kernel.branch_and_bound import (
    NO_BUDGET,
    Budget,
    PremiseSums,
    check_no_solution,
    highest,
)
from linsep.kernel.rules.design import linear_premises, lowest_terms, meets
from linsep.kernel.values import no_limit

RELATIONS = {">=": {0, 1}, ">": {1}, "<=": {-1, 0}, "<": {-1}, "=": {0}}  # signs of left − right


def test_the_highest_value_in_a_region_agrees_with_trying_every_point():
    rng = random.Random(0)
    for _ in range(1500):
        box = tuple((low := rng.randint(-3, 2), low + rng.randint(-1, 3)) for _ in range(3))
        budget, c = Budget(rng.randint(0, 3), rng.randint(0, 5)), rng.choices(range(-3, 4), k=3)
        points = product(*(range(low, high + 1) for low, high in box))
        allowed = [v for v in points if sum(map(abs, v[: budget.unknowns])) <= budget.total]
        values = [sum(a * b for a, b in zip(c, v, strict=True)) for v in allowed]
        assert highest(c, box, budget) == max(values, default=-inf)


def test_an_open_end_counts_only_where_a_coefficient_leads_to_it():
    huge = 10**400  # too large for a float
    box = ((-inf, huge), (-huge, inf), (-inf, inf))
    assert highest([1, -2, 0], box, NO_BUDGET) == 3 * huge
    assert highest([-huge, 0, 0], box, NO_BUDGET) == inf
    assert highest([huge, 0, 1], box, Budget(2, 5)) == inf
    assert highest([-2, 1, 0], box, Budget(2, huge)) == 2 * huge
    assert highest([1], ((huge, inf),), NO_BUDGET) == inf


def test_a_listed_point_excuses_its_own_case_alone():
    empty = {"premises": [], "multipliers": []}
    proof = [{"variable": 0, "at": 0}, empty, empty]
    check_no_solution(proof, [], ((0, 1),), NO_BUDGET, no_limit, {(0,), (1,)})
    with pytest.raises(kernel.CertificateError, match="not ruled out"):
        check_no_solution(proof, [], ((0, 1),), NO_BUDGET, no_limit, {(0,)})


def test_a_leaf_of_many_unknowns_can_be_stopped_while_adding_and_while_bounding():
    calls, proof = [], [{"premises": [0], "multipliers": [1 << 64]}]
    check_no_solution(proof, [[1] * 101], ((0, 0),) * 100, NO_BUDGET, lambda: calls.append(None))
    assert len(calls) >= 200


def test_packed_sums_are_exact_on_both_sides_of_a_digits_size():
    rng = random.Random(0)
    for bits in range(68):
        ends = [-(2**bits), 1 - 2**bits, -1, 0, 1, 2**bits - 1, 2**bits]
        premises = [[1, -1, 0, 1], *([rng.choice(ends) for _ in range(4)] for _ in range(5))]
        sums = PremiseSums(premises, 3, no_limit)
        for total in [0, *range(max(0, 58 - bits), 68 - bits)] * 3:
            chosen = rng.sample(range(6), rng.randint(0, 3))
            multipliers = [rng.choice([0, 2**total - 1, 2**total]) for _ in chosen]
            used = list(zip(chosen, multipliers, strict=True))
            expected = [sum(m * premises[k][j] for k, m in used) for j in range(4)]
            assert list(sums.of(chosen, multipliers)) == expected


@pytest.mark.parametrize("multiplier", [2**23, 2**24, 2**24 + 1, 2**64])
def test_a_coefficient_that_would_overflow_its_digit_rules_nothing_out(multiplier):
    proof = [{"premises": [0], "multipliers": [multiplier]}]  # v = 1 meets 2⁴⁰·v ≥ 1
    with pytest.raises(kernel.CertificateError, match="not ruled out"):
        check_no_solution(proof, [[2**40, 1]], ((0, 1),), NO_BUDGET, no_limit)


def test_lowest_terms_are_exact():
    assert lowest_terms([2, 2 * 10**30 + 2], 3) == [1, 10**30 + 1, 2]
    assert lowest_terms([0, 0], 3) == [0, 0, 3]


@pytest.mark.parametrize("relation", RELATIONS)
def test_a_condition_and_its_premises_hold_at_the_same_integers(relation):
    for a, b, constant in product((-4, 0, 2), (0, 3, 6), range(-3, 4)):
        condition = {"kind": "linear", "coefficients": [a, b], "relation": relation}
        condition["constant"] = constant
        premises = linear_premises([{"kind": "no-bias"}, condition])
        for weight, bias in product(range(-2, 3), repeat=2):
            gap = a * weight + b * bias - constant
            holds = (gap > 0) - (gap < 0) in RELATIONS[relation]
            assert meets(condition, [weight], bias) == holds
            assert all(c * weight + d * bias >= t for c, d, t in premises) == holds


def test_long_multipliers_and_deep_proofs_of_wide_boxes_are_refused(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_BITS", 64_000)
    box, premise = ((0, 1),) * 100, [0] * 100 + [1]
    for proof in ([{"premises": [0], "multipliers": [1 << 700]}], [{"variable": 0, "at": 0}] * 12):
        with pytest.raises(kernel.TooLarge, match="grow too long"):
            check_no_solution(proof, [premise], box, NO_BUDGET, no_limit)


@pytest.mark.parametrize("bits", [1, 20, 32, 62])
def test_a_sum_that_just_passes_half_a_digit_is_not_packed(bits):
    entry, multiplier = 2 ** (bits + 1) - 1, 2 ** (63 - bits) - 1
    sums = PremiseSums([[entry, -entry]], 1, no_limit)
    assert list(sums.of([0], [multiplier])) == [entry * multiplier, -entry * multiplier]


@pytest.mark.parametrize("size", [1, 2**70])
@pytest.mark.parametrize("sign", [1, -1])
def test_an_open_end_beside_a_limit_too_large_for_a_float(size, sign):
    huge = 10**400
    box = ((huge, huge), (huge, inf) if sign > 0 else (-inf, -huge))
    assert highest([size, sign * size], box, NO_BUDGET) == inf


@pytest.mark.parametrize("stray", [-1, 1])
def test_each_premise_that_a_leaf_names_must_exist(stray):
    proof = [{"premises": [0, stray], "multipliers": [1, 1]}]
    with pytest.raises(kernel.CertificateError, match="names no premise"):
        check_no_solution(proof, [[0, 1]], ((0, 1),), NO_BUDGET, no_limit)
