"""The one module that speaks to FLINT: exact linear algebra on integers.

A matrix is a list of rows of integers. Large work runs in a process that can be killed.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from flint import fmpz, fmpz_mat, nmod_mat

from linsep.runtime.limits import tick
from linsep.runtime.workers import killable

Rows = Sequence[Sequence[int]]
Done = TypeVar("Done")
# These act as ints do, but multiply many times faster from thousands of digits on.
LongInteger = cast(Callable[[int], int], fmpz)

_PRIME = 2**31 - 1  # large, so that it seldom divides a determinant
_BRIEF = 10**9  # about a third of a second, in the steps that `_run` counts


def null_space(matrix: Rows) -> list[list[int]]:
    """A basis of the vectors that the matrix sends to zero. It is slow past some 200 rows.

    >>> null_space([[1, 2, 0], [0, 0, 1]])
    [[2, -1, 0]]
    """
    return _run(_null_space, matrix, passes=1 + len(matrix) // 32)


def null_vector(matrix: Rows) -> list[int] | None:
    """The smallest integer vector that the matrix sends to zero, with a positive last entry.

    None where there is no such vector, or more than one; and, rarely, by an unlucky prime.

    >>> null_vector([[2, 0, -3], [0, 1, -1], [2, 1, -4]])
    [3, 2, 2]
    """
    return _run(_null_vector, matrix)


def solve(matrix: Rows, right: Rows) -> tuple[list[list[int]], int] | None:
    """Numerators and a denominator of X in matrix·X = right. None if the matrix is singular.

    >>> solve([[2, 0], [0, 3]], [[1], [1]])
    ([[3], [2]], 6)
    """
    return _run(_solve, matrix, right, passes=len(right[0]))


def independent_columns(matrix: Rows) -> list[int]:
    """The columns that are no combination of earlier ones, as a prime modulus sees it.

    Those named are truly independent. Rarely, one that is left out is so too.

    >>> independent_columns([[1, 2, 0], [2, 4, 1]])
    [0, 2]
    """
    return _run(_independent_columns, matrix)


def _run(work: Callable[..., Done], matrix: Rows, *more: Rows, passes: int = 1) -> Done:
    tick()
    short, long = sorted([len(matrix), len(matrix[0])])
    bits = max(max(map(max, matrix)), -min(map(min, matrix)), 1 << 16).bit_length()
    if passes * short * short * long * bits * (1 + bits // 256) < _BRIEF:
        return work(matrix, *more)
    return killable(work, matrix, *more)


def _integers(matrix: fmpz_mat) -> list[list[int]]:
    return [list(map(int, row)) for row in matrix.tolist()]


def _null_space(matrix: Rows) -> list[list[int]]:
    basis, count = fmpz_mat(matrix).nullspace()
    return _integers(basis.transpose())[:count]


def _independent_columns(matrix: Rows) -> list[int]:
    reduced, rank = nmod_mat(fmpz_mat(matrix), _PRIME).rref()
    pivots, j = [], 0
    for i in range(rank):
        while not int(reduced[i, j]):
            j += 1
        pivots.append(j)
    return pivots


def _solve(matrix: Rows, right: Rows) -> tuple[list[list[int]], int] | None:
    try:
        solution: Any = fmpz_mat(matrix).solve(fmpz_mat(right))
    except ZeroDivisionError:
        return None
    numerators, denominator = solution.numer_denom()
    return _integers(numerators), int(denominator)


def _null_vector(matrix: Rows) -> list[int] | None:
    # With its last entry fixed, the vector solves a square system, which p-adic lifting does far
    # faster than elimination finds a null space.
    size = len(matrix[0]) - 1
    chosen: Sequence[int] = range(size)
    if len(matrix) != size:
        chosen = _independent_columns(list(zip(*matrix, strict=True)))
    if not size or len(chosen) != size:
        return None
    solved = _solve([matrix[i][:-1] for i in chosen], [[-matrix[i][-1]] for i in chosen])
    if solved is None:
        return None
    vector = [*solved[0], [solved[1]]]
    others = [matrix[i] for i in set(range(len(matrix))).difference(chosen)]
    if others and not (fmpz_mat(others) * fmpz_mat(vector)).is_zero():
        return None
    return [entry for (entry,) in vector]
