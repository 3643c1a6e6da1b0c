"""`degree`: a polynomial that is 0 or more on just the true rows, and a bound on its degree.

A polynomial of degree below d is a unit over the monomials of degree below d. So by Farkas' lemma,
a core that balances on each of those monomials shows that degree d is needed.

On data with a tolerance the polynomial must keep its sign over each row's box. Write it in terms of
the steps away from the row, each as a share of its radius. It then moves by no more than the sum of
the absolute coefficients, the constant apart (Taylor's formula).
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod

from linsep.kernel.answers import Claim, Units, bound_claims, rule
from linsep.kernel.functions import MOVED, Function, with_moved_rows
from linsep.kernel.sample import Monomial, StoredSample
from linsep.kernel.schema import INTEGER, NATURAL, TEXTS, ListOf, Record
from linsep.kernel.values import (
    BITS,
    CertificateError,
    Json,
    Tick,
    cleared,
    common_multiple,
    longest,
    need,
    need_room,
    need_steps,
)
from linsep.kernel.verdicts import (
    EVIDENCE,
    VERDICT,
    assuming_tolerance,
    check_core,
    check_verdict,
    for_all_values,
    named_points,
    refuse_stray_unit,
    signed_multipliers,
)

TERMS = ListOf(Record({"inputs": TEXTS, "coefficient": INTEGER}))
FINE = 1 << 30  # how finely a bound on a value's movement is rounded


@rule(
    "degree",
    {"verdict": VERDICT, "lower_bound": NATURAL},
    {"degree": NATURAL, "terms": TERMS, "moved": MOVED, **EVIDENCE},
)
def check_degree(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_unit(answer)
    bound: int = answer["lower_bound"]
    need(("terms" in answer) == ("degree" in answer), "the terms and their degree go together")
    claims = check_terms(function, answer) if "terms" in answer else []
    highest: int = answer.get("degree", bound)
    bounded = bound_claims("degree", highest, bound, proved=bound)
    claims += (assuming_tolerance(claim, function) for claim in bounded)
    rows = with_moved_rows(function, answer)
    if bound == 2 and answer.get("within_tolerance"):
        check_core(rows, answer.get("core", []))
    elif bound > 0 or "core" in answer:
        check_balance_below(rows, answer.get("core", []), bound)
    if rows is function:
        return [*claims, check_verdict(function, answer, units)]
    need(answer["verdict"] == "not-separable", "it moves rows, but is separable")
    return [*claims, assuming_tolerance(check_verdict(rows, answer, units), function)]


def check_terms(function: Function, answer: Json) -> list[Claim]:
    terms, stated = read_terms(answer), answer["degree"]
    degree = max((monomial.total() for _, monomial in terms), default=0)
    written = max((len(term["inputs"]) for term in answer["terms"]), default=0)
    need(stated in (degree, written), "the terms are not of that degree")
    if degree <= 1:
        right = is_sign_of_linear(function, terms)  # which a circuit can answer too
    else:
        rows = function.sample()
        if rows.radii:
            right = next(unsure_rows(rows, terms), None) is None
        else:
            right = rows.polynomial_outputs(terms) == rows.labels
    need(right, "the polynomial gets a row wrong")
    claim = Claim("checked", f"the function is the sign of the terms, of degree {degree}")
    claims = [for_all_values(claim, function).assuming("true at a sum of 0 or more")]
    if stated != degree:
        claims.append(Claim("unproved", "the stated degree, whose terms add up to 0"))
    return claims


def read_terms(answer: Json) -> list[tuple[int, Monomial]]:
    """Like terms are added up, and those that come to 0 are left out."""
    position = {name: j for j, name in enumerate(answer["inputs"])}
    totals: Counter[tuple[int, ...]] = Counter()
    for term in answer["terms"]:
        need(all(name in position for name in term["inputs"]), "a term names no input")
        totals[tuple(sorted(position[name] for name in term["inputs"]))] += term["coefficient"]
    return [(total, Counter(inputs)) for inputs, total in totals.items() if total]


def is_sign_of_linear(function: Function, terms: Sequence[tuple[int, Monomial]]) -> bool:
    weights, bias = [0] * function.n, 0
    for coefficient, monomial in terms:
        if monomial:
            (j,) = monomial
            weights[j] += coefficient
        else:
            bias += coefficient
    return function.separated((weights, bias), strict=False)


def unsure_rows(
    rows: StoredSample, terms: Sequence[tuple[int, Monomial]]
) -> Iterator[tuple[int, list[int]]]:
    """Each row on whose box the polynomial may be wrong, with the slopes that it has there."""
    radii, degree = rows.radii, max(monomial.total() for _, monomial in terms)
    if radii is None:
        raise CertificateError("the data has no tolerance")
    one = common_multiple(rows.scales) * radii.denominator
    factors = [one // (scale * radii.denominator) for scale in rows.scales]

    def box(values: Sequence[int]) -> list[tuple[int, int]]:
        """Each value and its radius, times `one`."""
        pairs = enumerate(zip(values, factors, strict=True))
        return [(v * f * radii.denominator, int(radii.of(j, v)) * f) for j, (v, f) in pairs]

    # No row's value moves further than it could at the largest values, which settles most rows.
    largest, furthest = box(rows.largest_values()), 0
    bits = degree * longest([one, *map(sum, largest)]) + longest([c for c, _ in terms])
    steps = sum(prod(power + 1 for power in monomial.values()) for _, monomial in terms)
    need_room(len(terms), bits)
    whole = [(c * one ** (degree - monomial.total()), monomial) for c, monomial in terms]
    for c, monomial in whole:
        rows.tick()
        moved = prod(sum(largest[j]) ** power for j, power in monomial.items())
        furthest += abs(c) * (moved - prod(largest[j][0] ** p for j, p in monomial.items()))
    shift = -(-furthest * FINE // one**degree)  # rounded up
    lowered, raised = (
        rows.polynomial_outputs([*((c * FINE, m) for c, m in terms), (side * shift, Counter())])
        for side in (-1, 1)
    )
    close = [k for k, y in enumerate(rows.labels) if not lowered[k] == raised[k] == y]
    if close:
        need_steps(len(close) * steps, "the polynomial")
        need_room(steps, bits)
    for k in close:
        around = expanded(whole, box([column[k] for column in rows.columns]), rows.tick)
        value = around.pop((), 0)
        spread = sum(map(abs, around.values()))
        if not (value >= spread if rows.labels[k] else value < -spread):
            yield k, [around[((j, 1),)] for j in range(rows.n)]


def expanded(
    terms: Sequence[tuple[int, Monomial]], box: Sequence[tuple[int, int]], tick: Tick
) -> Counter[tuple[tuple[int, int], ...]]:
    """The polynomial at value + t·radius in each input, by the inputs and powers of the t's."""
    around: Counter[tuple[tuple[int, int], ...]] = Counter()
    for coefficient, monomial in terms:
        binomials = [
            [((j, e), comb(p, e) * box[j][0] ** (p - e) * box[j][1] ** e) for e in range(p + 1)]
            for j, p in sorted(monomial.items())
        ]
        for parts in product(*binomials):
            tick()
            powers = tuple(power for power, _ in parts if power[1])
            around[powers] += coefficient * prod(factor for _, factor in parts)
    return around


def check_balance_below(function: Function, core: Sequence[Json], bound: int) -> None:
    signed, points = signed_multipliers(core), named_points(function, core)
    need(points, "the bound on the degree has no core")
    need(sum(signed) == 0, "the core does not balance on the constant")
    # Scaling an input scales both sides of every balance alike.
    columns = []
    for column in zip(*points, strict=True):
        function.tick()
        columns.append(cleared(column))
    boolean = all(BITS.issuperset(column) for column in columns)
    growth = max(map(longest, columns), default=0)
    # On m different points, each polynomial agrees with one of degree below m (by interpolation).
    different = len(set(map(tuple, points)))
    for size in range(1, min(bound, different)):
        monomials: Iterator[tuple[list[int], ...]]
        if boolean:  # x·x = x, so a monomial with a repeat is one of lower degree
            count, monomials = comb(function.n, size), combinations(columns, size)
        else:
            count = comb(function.n + size - 1, size)
            monomials = combinations_with_replacement(columns, size)
        if count == 0:
            break
        need_steps(count * size * len(points), "the monomials")
        need_room(size * len(points), size * growth)
        for factors in monomials:
            function.tick()
            if sum(map(prod, zip(*factors, signed, strict=True))) != 0:
                raise CertificateError(f"the core does not balance on a monomial of degree {size}")
