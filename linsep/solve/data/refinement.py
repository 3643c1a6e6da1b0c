"""Exact solutions of large integer systems, by iterative refinement (Wan's method).

A floating-point solver gives the next digits of x in A·x = b, and the residual that they leave is
worked out exactly, so no error builds up. With twice as many digits as det A has, a continued
fraction reveals the denominator. On a well-conditioned system this takes a third of FLINT's time.

On a large system the passes over the matrix take the time, and on a small one the calls to NumPy
do. So each has its own loop: `_digits` and `_digits_by_inverse`. `exact_null_vector` hands the
smallest systems to FLINT, and those on which refinement fails.
"""

from collections.abc import Callable
from functools import partial
from math import ceil, log
from typing import cast

import numpy as np

from linsep.model.arrays import Array, as_bytes, largest
from linsep.runtime.limits import tick
from linsep.solve.backends.flint import LongInteger, null_vector

Solver = Callable[[Array], Array]

_LARGEST = 5200  # a larger system takes too long to factor
_LEAST_WORK = 15_000  # the size squared, times an entry's bits. FLINT is as quick on less
_SMALL = 128  # up to this size, SciPy takes longer to load and to call than it saves
_WORD = 2.0**64  # the modulus of NumPy's integers
_ONE_WORD_BITS = 48  # of an entry
_WHOLE_BITS = 57  # of an entry, so that a residual of a small system fits a word
_UNCHECKED = 32  # digits between two checks that they stay short
_STEPS = 40, 32, 24, 16  # the bits of a digit
_MOST_BITS = 108  # of an entry times a digit, for floats to tell its upper word
_SPARE_BITS = 64  # so that a wrong fraction is most unlikely to pass
_LEADING_BITS = 360  # on which Euclid's steps are taken; from 200 to 600 it hardly matters
_SPARSE_SHARE = 0.1  # of non-zero entries. On word counts a sparse product halves the time


def exact_null_vector(equations: Array) -> list[int] | None:
    """As `refined_null_vector`, or by FLINT where that does not suit.

    Each equation, none of which is all zeros, is put into lowest terms in place.
    """
    equations //= np.abs(np.gcd.reduce(equations, axis=1, keepdims=True))
    return refined_null_vector(equations) or null_vector(equations.tolist())


def refined_null_vector(matrix: Array) -> list[int] | None:
    """The smallest integer vector, with a positive last entry, that the matrix sends to zero.

    All its columns but the last must be independent. None where the method does not suit it.
    A matrix with one row fewer than columns may hold whole floats.
    """
    size, bits = matrix.shape[1] - 1, largest(matrix).bit_length()
    if size >= _LARGEST or size * size * max(bits, 12) < _LEAST_WORK or len(matrix) < size:
        return None
    if size <= _SMALL:
        return _small_null_vector(matrix) if len(matrix) == size and bits < _MOST_BITS else None
    if not (steps := [step for step in _STEPS if bits + step <= _MOST_BITS]):
        return None
    floats = matrix.astype(np.float64)
    if (prepared := _factored(floats[:, :-1])) is None:
        return None
    order, solve, bound = prepared
    chosen, others = order[:size], matrix[order[size:]]
    words = np.frombuffer(as_bytes(matrix[chosen], 8), "<i8").reshape(size, -1)
    for step in steps:
        count = (2 * bound + 2 * _SPARE_BITS) // step
        if (digits := _digits(words, floats[chosen], solve, step, count)) is not None:
            vector = _rational_reconstruction(digits, step)
            return vector if vector and _sends_to_zero(others, vector) else None
    return None


def _small_null_vector(matrix: Array) -> list[int] | None:
    """Each equation is divided by a power of two, into a whole part and a fraction."""
    floats = matrix.astype(np.float64, copy=False)
    bits = np.frexp(np.abs(floats).max(axis=1, keepdims=True))[1].astype(np.int64)
    cut = np.maximum(bits - _WHOLE_BITS, 0)
    scaled = floats[:, :-1] * 2.0**-bits
    sign, logarithm = np.linalg.slogdet(scaled)
    if not sign or not (steps := [step for step in _STEPS if step >= cut.max()]):
        return None
    bound = max(ceil(logarithm / log(2) + bits.sum()), 0) + 8
    inverse, units = np.linalg.inv(scaled) * 2.0 ** (cut - bits).T, 1 << cut
    whole = np.floor(matrix / units) if matrix.dtype.kind == "f" else matrix // units
    rest, whole = (matrix - whole * units).astype(np.int64), whole.astype(np.int64)
    for step in steps:
        count = (2 * bound + 2 * _SPARE_BITS) // step
        digits = _digits_by_inverse(whole, rest << step - cut, inverse, step, count)
        if digits is not None:
            return _rational_reconstruction(digits, step)
    return None


def _digits_by_inverse(
    whole: Array, fraction: Array, inverse: Array, step: int, count: int
) -> Array | None:
    """As `_digits`, for the matrix whole + fraction / 2^step, in two products for each digit.

    The residual fits a word, and modulo 2^64 only the last few digits add to it. The last digit
    times the fraction is not whole, so floating point takes that part off.
    """
    size, width = whole.shape
    blocks, earlier = [whole], (whole << step) + fraction
    while earlier.any():
        blocks.insert(0, earlier)
        earlier = earlier << step
    to_residual = np.zeros((width, width * len(blocks)), np.int64)
    to_residual[:size] = -np.concatenate(blocks, axis=1)
    to_digit = np.zeros((width, 2 * width))
    to_digit[:size, :width], to_digit[:size, width:-1] = -inverse @ fraction, inverse * 2.0**step
    # The unknowns start at 0, and the last entry of the vector at 1.
    start, window = to_residual.shape[1], width * _UNCHECKED
    digits = np.zeros(start + count * width, np.int64)
    digits[start - 1] = 1
    with np.errstate(invalid="ignore"):
        for first in range(start, len(digits), window):
            tick()
            for k in range(first, min(first + window, len(digits)), width):
                digit = digits[k : k + width]
                to_residual.dot(digits[k - start : k], digit)  # the residual waits in its place
                digit[...] = to_digit.dot(digits[k - width : k + width])
            if largest(digits[first : first + window]) >> step + 4:
                return None
    return digits[start:].reshape(count, width)[:, :size]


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
    if np.count_nonzero(matrix) < _SPARSE_SHARE * matrix.size:
        from scipy.sparse import csr_array

        return cast(Solver, csr_array(matrix).dot)
    matrix = np.ascontiguousarray(matrix)
    return partial(np.einsum, "ij,j->i", matrix) if matrix.dtype.kind == "i" else matrix.dot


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


def _rational_reconstruction(digits: Array, step: int) -> list[int] | None:
    """Numerators, and last their common denominator, of the fractions that these digits begin."""
    all_places = step * len(digits)
    denominator = _near_denominator(_joined(digits[:, -1:], step)[0], all_places)
    # That is mostly all of the denominator. The more of it is known, the fewer digits are needed.
    count = len(digits) - (denominator.bit_length() - 1) // step
    places = step * count
    numerators: list[int] = []
    for value in _joined(digits[:count], step):
        tick()
        if (numerator := _whole_product(denominator, value, places)) is None:
            open_places = all_places - 2 * (denominator.bit_length() - 1)
            if open_places < _SPARE_BITS:
                return None
            product = denominator * value << open_places >> places
            factor = _near_denominator(product, open_places)
            denominator *= factor
            numerators = [earlier * factor for earlier in numerators]
            if (numerator := _whole_product(denominator, value, places)) is None:
                return None
        numerators.append(numerator)
    is_sure = 2 * denominator.bit_length() + _SPARE_BITS <= all_places
    return list(map(int, [*numerators, denominator])) if is_sure else None


def _near_denominator(value: int, places: int) -> int:
    """The denominator of the fraction that value / 2^places approximates to its last place.

    That needs over twice as many places as the denominator has bits. In Euclid's algorithm on
    2^places and the value, it is then the cofactor of the first remainder with half as many. Each
    remainder carries its cofactor in its low bits. Most steps use only the leading bits (Lehmer).

    >>> int(_near_denominator((5 << 40) // 7, 40))
    7
    """
    room, one = places // 2 + 2, LongInteger(1)
    a, b, end = one << places + room, (value % (one << places) << room) + 1, places // 2 + room
    while b.bit_length() > end:
        if (shift := a.bit_length() - _LEADING_BITS) > 0:
            p, q, r, s = _euclid_steps(int(a >> shift), int(b >> shift), end - shift)
            a, b = sorted([abs(a * p + b * q), abs(a * r + b * s)], reverse=True)
        if b.bit_length() > end:
            a, b = b, a % b
    return abs(_split(b, room)[1])


def _euclid_steps(a: int, b: int, bits: int) -> tuple[int, int, int, int]:
    """The cofactors of two successive remainders, once one is down to `bits`, or half of a's."""
    room = _LEADING_BITS // 2
    x, y, least = a << room, (b << room) + 1, 1 << max(bits, room + 4) + room
    while y > least:
        x, y = y, x % y
    (x, q), (y, s) = _split(x, room), _split(y, room)
    return (x - q * b) // a, q, (y - s * b) // a, s


def _split(value: int, bits: int) -> tuple[int, int]:
    """The nearest integer to value / 2^bits, and the remainder, which may be negative."""
    nearest = (value + (1 << bits - 1)) >> bits
    return nearest, value - (nearest << bits)


def _whole_product(factor: int, value: int, places: int) -> int | None:
    """factor · value / 2^places, if it is an integer as far as the digits of `value` can tell."""
    needed = min(places, factor.bit_length() + 2 * _SPARE_BITS)
    nearest, rest = _split(factor * (value >> (places - needed)), needed)
    return nearest if rest.bit_length() <= needed - _SPARE_BITS else None
