"""Decimals too long for a float are read as Python's own fractions read them."""

from fractions import Fraction
from math import lcm

from hypothesis import example, given, strategies as st

from linsep.readers.tabular.columns import Column, Places
from linsep.readers.tabular.decimals import over_one_denominator

FLOATS = st.floats(-1e90, 1e90).filter(lambda value: not 0 < abs(value) < 1e-90)
CELLS = st.one_of(
    FLOATS.map(repr),
    FLOATS.map("{:.18e}".format),
    st.integers(-(2**65), 2**65).map(str),
    st.integers(-9, 9).map("{:.18E}".format),
)


@given(st.lists(CELLS, min_size=1, max_size=8))
@example(["0.000000000000000000e+00", "-0.0"])
@example(["18446744073709551616", "0.0018446744073709551614"])
@example(["1.0000000000000001e+005", "2.0000000000000001e-100"])
@example(["0." + "3" * 250, "1e1"])
@example(["-18446744073709551615", "18446744073709551615", "1e-9"])
def test_the_numerators_and_their_least_denominator(cells):
    numerators, scale = over_one_denominator(Column(1, "", cells, Places("", range(len(cells)))))
    values = list(map(Fraction, cells))
    assert [Fraction(numerator, scale) for numerator in numerators] == values
    assert scale == lcm(*(value.denominator for value in values))
