"""Sets of rows as big integers. Bit k stands for row k, and the first input is the slowest."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from operator import or_

from linsep.model.numbers import Number

# Masks of wider tables would hold hundreds of megabytes for the life of the process.
_CACHED_INPUTS = 20
# `members` searches the binary digits of a set up to this size, and splits a longer one.
_SPELLED_OUT_INPUTS = 13
_SPELLED_OUT_BITS = 1 << _SPELLED_OUT_INPUTS


def all_rows(n: int) -> int:
    return _cached_all_rows(n) if n <= _CACHED_INPUTS else _all_rows(n)


def _all_rows(n: int) -> int:
    return (1 << (1 << n)) - 1


def input_mask(n: int, i: int) -> int:
    """The rows where input `i` of `n` is 1."""
    return _cached_input_mask(n, i) if n <= _CACHED_INPUTS else _input_mask(n, i)


def _input_mask(n: int, i: int) -> int:
    run = 1 << (n - 1 - i)
    mask = ((1 << run) - 1) << run
    for _ in range(i):
        run *= 2
        mask |= mask << run
    return mask


_cached_all_rows = cache(_all_rows)
_cached_input_mask = cache(_input_mask)

_BIT_OF_DIGIT = bytes.maketrans(b"01", b"\0\1")


def row_at(index: int, n: int) -> tuple[int, ...]:
    return tuple(bin(index | 1 << n)[3:].encode().translate(_BIT_OF_DIGIT))


def index_of(row: Iterable[Number]) -> int:
    index = 0
    for bit in row:
        index = 2 * index + int(bit)
    return index


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def members(mask: int) -> Iterator[int]:
    """The set bits in rising order, in time linear in the mask."""
    if mask.bit_length() > _SPELLED_OUT_BITS:
        # Long sets are often nearly empty, and whole blocks of them can be passed over.
        n = (mask.bit_length() - 1).bit_length()
        for b, block in enumerate(split(mask, n, _SPELLED_OUT_INPUTS)):
            if block:
                yield from map((b * _SPELLED_OUT_BITS).__add__, members(block))
        return
    digits = bin(mask)
    last = len(digits) - 1
    position = digits.rfind("1")
    while position > 0:
        yield last - position
        position = digits.rfind("1", 0, position)


def split(mask: int, n: int, inner: int) -> list[int]:
    """A set of rows of `n` inputs, as a set of the last `inner` for each setting of the rest."""
    if inner >= n:
        return [mask]
    packed, size = mask.to_bytes((1 << n) // 8, "little"), (1 << inner) // 8
    return [int.from_bytes(packed[k : k + size], "little") for k in range(0, len(packed), size)]


def joined(blocks: Sequence[int], inner: int) -> int:
    """The inverse of `split`."""
    if len(blocks) == 1:
        return blocks[0]
    size = (1 << inner) // 8
    return int.from_bytes(b"".join(block.to_bytes(size, "little") for block in blocks), "little")


def mask_of(indices: Iterable[int], n: int) -> int:
    packed = bytearray(max(1, (1 << n) // 8))
    for index in indices:
        packed[index >> 3] |= 1 << (index & 7)
    return int.from_bytes(packed, "little")


def row_sums(weights: Sequence[int], start: int = 0) -> list[int]:
    """`start` plus the weighted sum, for every row in order."""
    sums = [start]
    for weight in reversed(weights):
        sums += [total + weight for total in sums]
    return sums


def unit_mask(weights: Sequence[int], bias: int) -> int:
    """The rows where w·x + b ≥ 0, in about the square root of their number of steps."""
    n = len(weights)
    low = min(n, max(3, (n + 1) // 2))
    size = max(1, (1 << low) // 8)
    sums = row_sums(weights[n - low :])
    order = sorted(range(1 << low), key=sums.__getitem__, reverse=True)
    best = [mask.to_bytes(size, "little") for mask in accumulate((1 << k for k in order), or_)]
    best.insert(0, bytes(size))
    sums.sort()
    highs = row_sums(weights[: n - low], bias)
    blocks = [best[len(sums) - bisect_left(sums, -high)] for high in highs]
    return int.from_bytes(b"".join(blocks), "little")


def permute_inputs(mask: int, order: Sequence[int]) -> int:
    """The same function with old input `order[i]` as its input i."""
    n, current = len(order), list(range(len(order)))
    for i, wanted in enumerate(order):
        if (j := current.index(wanted)) != i:
            step = (1 << n - 1 - i) - (1 << n - 1 - j)
            differing = (mask ^ mask >> step) & input_mask(n, j) & ~input_mask(n, i)
            mask ^= differing | differing << step
            current[i], current[j] = current[j], current[i]
    return mask
