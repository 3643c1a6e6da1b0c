"""Exact solutions of large integer systems, a few digits at a time (Wan's method).

A floating-point inverse gives the next digits of x in A·x = b, and the residual that they leave is
worked out exactly, so no error builds up. With twice as many digits as det A has, a continued
fraction reveals the denominator. On a well-conditioned system this takes a third of FLINT's time.
"""

from fractions import Fraction
from math import ceil

import numpy as np

from linsep.model.packing import Array, as_bytes
from linsep.runtime.limits import tick

_SIZES = range(150, 3200)  # FLINT is as quick on fewer, and more take too long to invert
_WORD = 2.0**64
_ONE_WORD_BITS, _MOST_BITS = 48, 76  # of an entry
_SPARE_BITS = 64


def lifted_null_vector(matrix: Array) -> list[int] | None:
    """The smallest integer vector, with a positive last entry, that the matrix sends to zero.

    The matrix needs one column more than it has rows. None where the method does not suit it.
    """
    size = len(matrix)
    if size not in _SIZES or matrix.shape[1] != size + 1 or np.abs(matrix).max() >= 2**_MOST_BITS:
        return None
    floats = matrix.astype(np.float64)
    lengths = np.linalg.norm(floats, axis=1)
    try:
        inverse = np.linalg.inv(floats[:, :-1] / lengths[:, None]) / lengths
    except np.linalg.LinAlgError:
        return None
    bound = ceil(np.log2(lengths).sum())  # Hadamard's, on the bits of any determinant
    words = np.frombuffer(as_bytes(matrix, 8), "<i8").reshape(matrix.shape)
    for step in 32, 24:
        count = (2 * bound + 2 * _SPARE_BITS) // step
        if (digits := _digits(words, floats, inverse, step, count)) is not None:
            return _as_fractions(_joined(digits, step), step * count, bound)
    return None


def _digits(words: Array, floats: Array, inverse: Array, step: int, count: int) -> Array | None:
    """x in base 2^step, with signed digits that may overlap. None if floats lack the precision."""
    square, approximate = (np.ascontiguousarray(part[:, :-1]) for part in (words, floats))
    is_wide = np.abs(floats).max() >= 2**_ONE_WORD_BITS
    # The residual is small, so its lowest word says all; or else floats tell the rest.
    low, residual = -words[:, -1], -floats[:, -1]
    digits = np.empty((count, len(words)), dtype=np.int64)
    for place in range(count):
        tick()
        digit = np.rint(inverse @ residual * 2.0**step)
        if not np.abs(digit).max() < 2.0 ** (step + 5):
            return None
        digits[place] = digit
        low = (low << step) - np.einsum("ij,j->i", square, digits[place])
        if is_wide:
            residual = low + _WORD * np.rint(
                (residual * 2.0**step - approximate @ digit - low) / _WORD
            )
        else:
            residual = low.astype(np.float64)
    return digits


def _joined(digits: Array, step: int) -> list[int]:
    """The integer that each column of digits spells, highest first."""
    for place in range(len(digits) - 1, 0, -1):
        digits[place - 1] += digits[place] >> step
    lower = (int.from_bytes(as_bytes(column, step // 8), "little") for column in digits[:0:-1].T)
    shift = step * (len(digits) - 1)
    return [(top << shift) + rest for top, rest in zip(digits[0].tolist(), lower, strict=True)]


def _as_fractions(values: list[int], places: int, bound: int) -> list[int] | None:
    """Numerators, and last their common denominator, of the fractions near values / 2^places."""
    denominator = 1
    numerators: list[int] = []
    for value in values:
        tick()
        if (numerator := _whole_product(denominator, value, places)) is None:
            most = max((1 << bound) // denominator, 1)
            factor = Fraction(denominator * value, 1 << places).limit_denominator(most).denominator
            denominator *= factor
            numerators = [earlier * factor for earlier in numerators]
            if (numerator := _whole_product(denominator, value, places)) is None:
                return None
        numerators.append(numerator)
    return [*numerators, denominator]


def _whole_product(factor: int, value: int, places: int) -> int | None:
    """factor · value / 2^places, if it is an integer as far as the digits of `value` can tell."""
    needed = min(places, factor.bit_length() + 2 * _SPARE_BITS)
    product = factor * (value >> (places - needed))
    nearest = (product + (1 << (needed - 1))) >> needed
    return nearest if abs(product - (nearest << needed)) >> (needed - _SPARE_BITS) == 0 else None
