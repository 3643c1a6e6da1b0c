"""Exact solutions of large integer systems, a few digits at a time (Wan's method).

A floating-point solver gives the next digits of x in A·x = b, and the residual that they leave is
worked out exactly, so no error builds up. With twice as many digits as det A has, a continued
fraction reveals the denominator. On a well-conditioned system this takes a third of FLINT's time.
"""

from collections.abc import Callable
from functools import partial
from math import ceil

import numpy as np

from linsep.model.arrays import Array
from linsep.model.packing import as_bytes
from linsep.runtime.limits import tick
from linsep.solve.backends.flint import LongInteger

Solver = Callable[[Array], Array]

_SIZES = range(120, 5200)  # FLINT is as quick on fewer, and more take too long to factor
_WORD = 2.0**64
_ONE_WORD_BITS = 48  # of an entry
_STEPS = 32, 24, 16  # the bits of a digit
_MOST_BITS = 108  # of an entry times a digit, for floats to tell its upper word
_SPARE_BITS = 64
_SPARSE_SHARE = 0.1


def lifted_null_vector(matrix: Array) -> list[int] | None:
    """The smallest integer vector, with a positive last entry, that the matrix sends to zero.

    All its columns but the last must be independent. None where the method does not suit it.
    """
    size = matrix.shape[1] - 1
    if size not in _SIZES or len(matrix) < size:
        return None
    bits = max(int(matrix.max()), -int(matrix.min())).bit_length()
    if not (steps := [step for step in _STEPS if bits + step <= _MOST_BITS]):
        return None
    floats = matrix.astype(np.float64)
    if (factored := _factored(floats[:, :-1])) is None:
        return None
    order, solve, bound = factored
    chosen, others = order[:size], matrix[order[size:]]
    words = np.frombuffer(as_bytes(matrix[chosen], 8), "<i8").reshape(size, -1)
    for step in steps:
        count = (2 * bound + 2 * _SPARE_BITS) // step
        if (digits := _digits(words, floats[chosen], solve, step, count)) is not None:
            vector = _as_fractions(_joined(digits, step), step * count, bound)
            return vector if vector and _sends_to_zero(others, vector) else None
    return None


def _factored(floats: Array) -> tuple[Array, Solver, int] | None:
    """An order of the rows that starts with independent ones, a solver for those, and a bound on
    the bits of their determinant."""
    from scipy.linalg import lu_solve
    from scipy.linalg.lapack import dgetrf

    size, lengths = floats.shape[1], np.maximum(np.linalg.norm(floats, axis=1), 1)
    factors, swaps, singular = dgetrf(floats / lengths[:, None])
    if singular:
        return None
    order = np.arange(len(floats))
    for k, other in enumerate(swaps.tolist()):
        order[k], order[other] = order[other], order[k]
    square, lengths = (np.asfortranarray(factors[:size]), np.arange(size)), lengths[order[:size]]
    bits = np.log2(np.abs(factors.diagonal()) * lengths).sum()

    def solve(right: Array) -> Array:
        return np.asarray(lu_solve(square, right / lengths, check_finite=False))

    return order, solve, max(ceil(bits), 0) + 8


def _sends_to_zero(matrix: Array, vector: list[int]) -> bool:
    entries = np.array(vector, dtype=object)
    for row in matrix:
        tick()
        if row[row != 0].astype(object).dot(entries[row != 0]):
            return False
    return True


def _digits(words: Array, floats: Array, solve: Solver, step: int, count: int) -> Array | None:
    """x in base 2^step, with signed digits that may overlap. None if floats lack the precision."""
    from scipy.sparse import csr_array

    times: Solver = partial(np.einsum, "ij,j->i", np.ascontiguousarray(words[:, :-1]))
    approximate = floats[:, :-1]
    if np.count_nonzero(floats) < _SPARSE_SHARE * floats.size:
        times, approximate = csr_array(words[:, :-1]).dot, csr_array(approximate)
    is_wide = np.abs(floats).max() >= 2**_ONE_WORD_BITS
    # The residual is small, so its lowest word says all; or else floats tell the rest.
    low, residual = -words[:, -1], -floats[:, -1]
    digits = np.empty((count, len(words)), dtype=np.int64)
    for place in range(count):
        tick()
        digit = np.rint(solve(residual) * 2.0**step)
        if not np.abs(digit).max() < 2.0 ** (step + 5):
            return None
        digits[place] = digit
        low = (low << step) - times(digits[place])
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
    denominator = LongInteger(1)
    numerators: list[int] = []
    for value in map(LongInteger, values):
        tick()
        if (numerator := _whole_product(denominator, value, places)) is None:
            factor = _denominator(denominator * value, 1 << places, (1 << bound) // denominator)
            denominator *= factor
            numerators = [earlier * factor for earlier in numerators]
            if (numerator := _whole_product(denominator, value, places)) is None:
                return None
        numerators.append(numerator)
    return list(map(int, [*numerators, denominator]))


def _denominator(top: int, bottom: int, most: int) -> int:
    """That of the last convergent of top / bottom whose denominator is within `most`."""
    earlier, last = 0, 1
    top, bottom = bottom, top % bottom
    while bottom:
        tick()
        quotient, rest = divmod(top, bottom)
        if (following := quotient * last + earlier) > most:
            break
        top, bottom, earlier, last = bottom, rest, last, following
    return last


def _whole_product(factor: int, value: int, places: int) -> int | None:
    """factor · value / 2^places, if it is an integer as far as the digits of `value` can tell."""
    needed = min(places, factor.bit_length() + 2 * _SPARE_BITS)
    product = factor * (value >> (places - needed))
    nearest = (product + (1 << (needed - 1))) >> needed
    return nearest if abs(product - (nearest << needed)) >> (needed - _SPARE_BITS) == 0 else None
