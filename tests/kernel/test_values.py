from fractions import Fraction
from operator import length_hint

import pytest
from hypothesis import given, strategies as st

from linsep import kernel
from linsep.kernel.values import (
    MAX_BITS,
    MAX_DIGITS,
    MAX_STEPS,
    dot,
    need_room,
    need_steps,
    roughly,
    shown,
    whole_unit,
)


@pytest.mark.parametrize(
    "text", ["0", "-7", "1/3", "-6/4", "6/3", "0.10", "-2.5e3", "1E-2", "7e+1"]
)
def test_a_number_means_what_fraction_reads(text):
    exact = kernel.number(text)
    assert exact == Fraction(text)
    assert isinstance(exact, int) == (Fraction(text).denominator == 1)


@pytest.mark.parametrize(
    "value", ["", "one", "1/0", "1/-2", "+1", "1.", ".5", " 1", "1e1000", "١", True, 1.0, None, [1]]
)
def test_anything_else_is_not_a_number(value):
    with pytest.raises(kernel.CertificateError, match="is not a number"):
        kernel.number(value)


def test_long_numbers_are_read_exactly_up_to_the_limit():
    assert kernel.number("1234567" * 1001) == 1234567 * (10**7007 - 1) // (10**7 - 1)
    assert kernel.number("0" * (MAX_DIGITS - 1) + "1") == 1
    with pytest.raises(kernel.TooLarge, match="over 200,000 digits"):
        kernel.number("0" * MAX_DIGITS + "1")


def test_lists_of_numbers():
    assert kernel.numbers([1, "1/2", Fraction(4, 2)], 3) == (1, Fraction(1, 2), 2)
    assert kernel.integers([1, "2"], 2) == (1, 2)
    assert kernel.numbers([1, 2], 2) == (1, 2)
    assert kernel.natural("0") == 0
    for values in ([1], [1, 2, 3], "12"):
        with pytest.raises(kernel.CertificateError, match="expected a list of 2 numbers"):
            kernel.numbers(values, 2)
    with pytest.raises(kernel.CertificateError, match="a fraction stands"):
        kernel.integers(["1/2"], 1)
    with pytest.raises(kernel.CertificateError, match="is negative"):
        kernel.natural(-1)


@given(st.lists(st.fractions(-3, 3, max_denominator=4), min_size=3, max_size=3), st.booleans())
def test_a_whole_unit_fires_where_the_unit_does(values, strict):
    weights, bias = whole_unit((values[:2], values[2]), strict)
    for a in range(-2, 3):
        for b in range(-2, 3):
            score = values[0] * a + values[1] * b + values[2]
            assert (weights[0] * a + weights[1] * b + bias >= 0) == (
                score > 0 if strict else score >= 0
            )


def test_clearing_uses_the_least_denominator():
    assert kernel.cleared([Fraction(1, 4), Fraction(-1, 6), 2]) == [3, -2, 24]


def test_one_long_denominator_is_not_copied_beside_every_weight():
    with pytest.raises(kernel.TooLarge, match="grow too long"):
        kernel.cleared([Fraction(1, 1 << 600_000), *[1] * 10_000])


def test_the_limits_are_exact():
    need_room(MAX_BITS // 64, 64)
    need_room(1, (10**MAX_DIGITS).bit_length())
    need_steps(MAX_STEPS, "this")
    for count, bits in [(MAX_BITS // 64 + 1, 64), (1, 666_667)]:
        with pytest.raises(kernel.TooLarge, match="grow too long"):
            need_room(count, bits)
    with pytest.raises(kernel.TooLarge, match="this would take over 200,000,000"):
        need_steps(MAX_STEPS + 1, "this")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(-2, 7), "-2/7"),
        (Fraction(2**89, 2**90 - 1), f"{2**89}/{2**90 - 1}"),
        (Fraction(2**89, 2**90 + 1), "about 0.5"),
        (Fraction(10**40 + 1, 3 * 10**40), "about 0.333333333333"),
        (Fraction(10**299 + 1, 3), "about 3.33333333333e+298"),
        (Fraction(1, 10**299), "about 1e-299"),
        (Fraction(1, 10**300), "about 10^-300"),
        (Fraction(-(10**9000) - 1, 10), "about -10^8999"),
        (2**190 - 1, str(2**190 - 1)),
        (-(2**190), "a negative number of about 57 digits"),
    ],
    ids=range(10),
)
def test_a_number_in_a_claim_is_never_cut_off_into_another(value, text):
    assert shown(value) == text


def test_a_long_sum_of_products_can_be_stopped():
    twos, left = iter([2] * 1000), []
    assert dot(range(1000), twos, lambda: left.append(length_hint(twos))) == 999_000
    assert left == [1000, 744, 488, 232]


def test_any_value_is_shown_briefly():
    deep = []
    for _ in range(100_000):
        deep = [deep]
    assert shown(10**50) == "1" + "0" * 50
    assert shown(10**9000) == "a number of about 9,000 digits"
    for value in (deep, "long" * 999, [10**9000], [Fraction(1, 10**9000)]):
        assert len(shown(value)) <= 60


def test_a_share_beyond_the_range_of_a_float_keeps_its_size():
    long = 10**400
    shares = [0, Fraction(long + 1, 3 * long), Fraction(1, long), Fraction(long + 1, 2)]
    assert list(map(roughly, shares)) == ["0", "0.333", "about 10^-400", "about 10^400"]
