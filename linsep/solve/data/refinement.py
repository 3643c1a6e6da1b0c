"""Exact solutions of large integer systems, by iterative refinement (Wan's method).

A floating-point solver gives the next digits of x in A·x = b, and the residual that they leave is
worked out exactly, so no error builds up. With twice as many digits as det A has, lattice
reduction reveals the denominator. On a well-conditioned system this takes a third of FLINT's time.
"""

from collections.abc import Callable
from functools import partial
from math import ceil, log
from typing import cast

import numpy as np

from linsep.model.arrays import Array, as_bytes, largest
from linsep.runtime.limits import tick
from linsep.solve.backends.flint import LongInteger, near_denominator

Solver = Callable[[Array], Array]

_SIZES = range(36, 5200)  # FLINT is as quick on fewer, and more take too long to factor
_SMALL = 128  # up to this size, SciPy takes longer to load and to call than it saves
_WORD = 2.0**64  # the modulus of NumPy's integers
_ONE_WORD_BITS = 48  # of an entry
_STEPS = 40, 32, 24, 16  # the bits of a digit
_MOST_BITS = 108  # of an entry times a digit, for floats to tell its upper word
_SPARE_BITS = 64  # so that a wrong fraction is most unlikely to pass
_SPARSE_SHARE = 0.1  # of non-zero entries. On word counts a sparse product halves the time


def refined_null_vector(matrix: Array) -> list[int] | None:
    """The smallest integer vector, with a positive last entry, that the matrix sends to zero.

    All its columns but the last must be independent. None where the method does not suit it.
    """
    size = matrix.shape[1] - 1
    if size not in _SIZES or len(matrix) < size or (size <= _SMALL and len(matrix) > size):
        return None
    bits = largest(matrix).bit_length()
    if not (steps := [step for step in _STEPS if bits + step <= _MOST_BITS]):
        return None
    floats = matrix.astype(np.float64)
    prepare = _inverted if size <= _SMALL else _factored
    if (prepared := prepare(floats[:, :-1])) is None:
        return None
    order, solve, bound = prepared
    chosen, others = order[:size], matrix[order[size:]]
    words = np.frombuffer(as_bytes(matrix[chosen], 8), "<i8").reshape(size, -1)
    for step in steps:
        count = (2 * bound + 2 * _SPARE_BITS) // step
        if (digits := _digits(words, floats[chosen], solve, step, count)) is not None:
            vector = _rational_reconstruction(_joined(digits, step), step * count)
            return vector if vector and _sends_to_zero(others, vector) else None
    return None


def _factored(floats: Array) -> tuple[Array, Solver, int] | None:
    """The rows with independent ones first, a solver for those, and their determinant's bits."""
    from scipy.linalg import lapack, lu_solve

    size, lengths = floats.shape[1], np.maximum(np.linalg.norm(floats, axis=1), 1)
    factors, swaps, singular = lapack.dgetrf(floats / lengths[:, None])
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


def _inverted(floats: Array) -> tuple[Array, Solver, int] | None:
    """The same for a small square matrix."""
    lengths = np.maximum(np.linalg.norm(floats, axis=1), 1)
    scaled = floats / lengths[:, None]
    sign, logarithm = np.linalg.slogdet(scaled)
    if not sign:
        return None
    bits = logarithm / log(2) + np.log2(lengths).sum()
    return np.arange(len(floats)), (np.linalg.inv(scaled) / lengths).dot, max(ceil(bits), 0) + 8


def _sends_to_zero(matrix: Array, vector: list[int]) -> bool:
    entries = np.array(vector, dtype=object)
    for row in matrix:
        tick()
        if row[row != 0].astype(object).dot(entries[row != 0]):
            return False
    return True


def _digits(words: Array, floats: Array, solve: Solver, step: int, count: int) -> Array | None:
    """x in base 2^step, with signed digits that may overlap. None if floats lack the precision."""
    times, approximate = _product(words[:, :-1]), _product(floats[:, :-1])
    is_wide = np.abs(floats).max() >= 2**_ONE_WORD_BITS
    # The residual is kept modulo 2^64. Where it can be larger, floats give its upper word.
    low, residual = -words[:, -1], -floats[:, -1]
    digits = np.empty((count, len(words)), dtype=np.int64)
    base, longest = 2.0**step, len(words) * 4.0 ** (step + 3)
    for exact in digits:
        tick()
        residual *= base
        digit = np.rint(solve(residual))
        if not digit.dot(digit) < longest:
            return None
        exact[:] = digit
        low <<= step
        low -= times(exact)
        lower = low.astype(np.float64)
        if is_wide:
            lower += _WORD * np.rint((residual - approximate(digit) - lower) / _WORD)
        residual = lower
    return digits


def _product(matrix: Array) -> Solver:
    """The quickest way to multiply by the matrix. Integers wrap round."""
    if len(matrix) > _SMALL and np.count_nonzero(matrix) < _SPARSE_SHARE * matrix.size:
        from scipy.sparse import csr_array

        return cast(Solver, csr_array(matrix).dot)
    matrix = np.ascontiguousarray(matrix)
    if len(matrix) > _SMALL and matrix.dtype.kind == "i":
        return partial(np.einsum, "ij,j->i", matrix)
    return matrix.dot


def _joined(digits: Array, step: int) -> list[int]:
    """The integer that each column of digits makes, read from the highest digit down."""
    lines, width = digits[::-1].T, step // 8

    def spelled(lines: Array) -> list[int]:
        data, size = as_bytes(lines, width), width * len(digits)
        return [int.from_bytes(data[k : k + size], "little") for k in range(0, len(data), size)]

    # What a digit carries over is small, so adding half the base makes it a digit too.
    halves = np.full_like(lines[:1], 1 << step - 1)
    (excess,) = spelled(halves)
    pairs = zip(spelled(lines), spelled((lines >> step) + halves), strict=True)
    return [kept + (carried - excess << step) for kept, carried in pairs]


def _rational_reconstruction(values: list[int], places: int) -> list[int] | None:
    """Numerators, and last their common denominator, of the fractions near values / 2^places."""
    denominator = LongInteger(1)
    numerators: list[int] = []
    for value in map(LongInteger, values):
        tick()
        if (numerator := _whole_product(denominator, value, places)) is None:
            factor = near_denominator(denominator * value, places)
            denominator *= factor
            numerators = [earlier * factor for earlier in numerators]
            numerator = _whole_product(denominator, value, places)
            if numerator is None or 2 * denominator.bit_length() + _SPARE_BITS > places:
                return None
        numerators.append(numerator)
    return list(map(int, [*numerators, denominator]))


def _whole_product(factor: int, value: int, places: int) -> int | None:
    """factor · value / 2^places, if it is an integer as far as the digits of `value` can tell."""
    needed = min(places, factor.bit_length() + 2 * _SPARE_BITS)
    product = factor * (value >> (places - needed))
    nearest = (product + (1 << (needed - 1))) >> needed
    return nearest if abs(product - (nearest << needed)) >> (needed - _SPARE_BITS) == 0 else None
