"""Conflicts between two Boolean rows by 2-trades, and the extreme rows of a wide rule to try.

Two rows trade if the inputs in which they differ can be shared out anew so that both become rows of
the other class. The four rows are then a core. Each pair tries 64 ways, one for each bit of a word.
"""

from collections import Counter
from collections.abc import Callable

import numpy as np

from linsep.model.answers import Core, CoreRow
from linsep.model.arrays import Array
from linsep.model.circuits import simulate
from linsep.model.functions import Circuit
from linsep.runtime.limits import tick
from linsep.solve.circuits.structure import interchangeable
from linsep.solve.data.points import ExactPoints
from linsep.solve.tables import bit_rows

_WAYS = 64  # the bits of a word
_ALL_WAYS_INPUTS = 6  # so few can be shared out in only that many ways
_WORD = np.dtype("<u8")
_SAMPLED_CELLS = 1 << 25  # rows times inputs squared, as each row tries each input
_GROWN_PER_KEPT = 25  # rows, since many come out alike
_CHAMBER_DELAY = 40  # above the spread that strength and noise give the turns
_INNER_ROWS = 16 * _WAYS  # whole words, as rows are simulated a word at a time

# Takes words of input bits, with a line for each input. A bit of the result marks a kept row.
Evaluate = Callable[[Array], Array]


class Trades:
    def __init__(self, evaluate: Evaluate, strongest_first: Array, excluded: int) -> None:
        n = len(strongest_first)
        if n <= _ALL_WAYS_INPUTS:
            ways = bit_rows(np.arange(_WAYS), _ALL_WAYS_INPUTS)[:, -n:]
        else:
            # One side taking all the strong inputs suits a rule that counts both heads and weight.
            ways = np.random.default_rng(0).integers(0, 2, (_WAYS, n))
            ends = np.linspace(1, n - 1, min(n - 1, _WAYS // 2)).astype(int)
            ways[: len(ends), strongest_first] = np.arange(n) < ends[:, None]
        self._ways, self._evaluate, self._excluded = ways, evaluate, excluded
        self._words = _packed(ways.T)

    @classmethod
    def of_points(cls, points: ExactPoints, excluded: int) -> "Trades":
        n = points.x.shape[1]
        places = 1 << np.arange(n)[::-1]
        kept = np.zeros(1 << n, dtype=bool)
        kept[points.x[points.y != excluded] @ places] = True

        def evaluate(words: Array) -> Array:
            numbers = np.zeros(words.shape[1] * _WAYS, dtype=np.int32)
            for line in words:
                numbers = numbers << 1 | np.unpackbits(line.view(np.uint8), bitorder="little")
            return _packed(kept[numbers])

        return cls(evaluate, np.arange(n), excluded)

    @classmethod
    def of_circuit(cls, circuit: Circuit, excluded: int) -> "Trades":
        def evaluate(words: Array) -> Array:
            return _with_label(circuit, words, 1 - excluded)

        return cls(evaluate, np.argsort(-np.abs(strengths(circuit)), kind="stable"), excluded)

    def _working(self, row: Array, others: Array) -> Array:
        both, differ = (
            np.ascontiguousarray(-part.T.astype(np.int64)).view(_WORD)
            for part in (others & row, others ^ row)
        )
        sides = np.hstack([both | differ & self._words, both | differ & ~self._words])
        first, second = np.split(self._evaluate(sides), 2)
        return np.asarray(first & second)

    def partners(self, row: Array, others: Array) -> Array:
        """Whether each of the others trades with this row."""
        return np.asarray(self._working(row, others) != 0)

    def core(self, row: Array, other: Array) -> Core:
        way = self._ways[int(self._working(row, other[None])[0]).bit_length() - 1]
        traded = [row & other | (row ^ other) & side for side in (way, 1 - way)]
        labels = [self._excluded] * 2 + [1 - self._excluded] * 2
        rows = zip([row, other, *traded], labels, strict=True)
        return Core(CoreRow(tuple(x.tolist()), y, 1) for x, y in rows)


def _packed(bits: Array) -> Array:
    """Each 64 bits along the last axis as a word."""
    return np.packbits(np.ascontiguousarray(bits), axis=-1, bitorder="little").view(_WORD)


def _with_label(circuit: Circuit, words: Array, y: int) -> Array:
    size = words[0].nbytes
    masks = [int.from_bytes(line.tobytes(), "little") for line in words]
    rows = simulate(circuit, masks, (1 << 8 * size) - 1)[1 - y]
    return np.frombuffer(rows.to_bytes(size, "little"), _WORD)


def _have_label(circuit: Circuit, x: Array, y: int) -> Array:
    """For each column of bits, of which there are a multiple of 64."""
    words = _with_label(circuit, _packed(x), y)
    return np.unpackbits(words.view(np.uint8), bitorder="little").astype(bool)


def strengths(circuit: Circuit) -> Array:
    """Each input's share in the output, when every gate divides its own by its weights."""
    n = len(circuit.inputs)
    shares = np.zeros(1 + n + len(circuit.gates))
    shares[circuit.output >> 1] = (-1) ** (circuit.output & 1)
    for node, gate in reversed(list(enumerate(circuit.gates, n + 1))):
        weights = gate.weights or (1,) * len(gate.operands)
        total = sum(weights)
        for literal, weight in zip(gate.operands, weights, strict=True):
            shares[literal >> 1] += shares[node] * (weight / total) * (-1) ** (literal & 1)
    return shares[1 : n + 1]


def extreme_rows(circuit: Circuit, y: int, count: int) -> Array:
    """Up to so many maximal losing coalitions, or with `y` of 1, minimal winning ones.

    Each is grown in a noisy order of strength. The largest and the smallest come first, since they
    fail different votes and so are the likeliest to conflict.
    """
    shares, random = strengths(circuit), np.random.default_rng(0)
    n = len(shares)
    size = _WAYS * max(1, min(_GROWN_PER_KEPT * count, _SAMPLED_CELLS // n**2) // _WAYS)
    ranks = np.argsort(np.argsort(np.abs(shares))) / n
    slopes = random.choice([-1, 1], size) * np.geomspace(0.5, 20, size)
    turns = slopes[:, None] * ranks + random.normal(size=(size, n))
    if (chambers := _chambers(circuit)).any():
        # A coalition tends to fail the vote that it fills last, so each chamber is last in some.
        turns[::2] += _CHAMBER_DELAY * random.normal(size=(size // 2, n))[:, chambers]
    groups = np.full(n, -1)
    for k, group in enumerate(interchangeable(circuit).groups):
        groups[list(group)] = k
    start = (shares < 0) ^ bool(y)
    rows = random.permutation(_distinct(_grown(circuit, y, start, np.argsort(turns), groups)))
    rows = _varied(rows, groups, count)
    rows = rows[np.argsort((rows == start).sum(axis=1), kind="stable")]
    if len(rows) > count:
        largest, few = count * 3 // 4, count // 8
        between = random.permutation(rows[largest:-few])[:few]
        rows = np.vstack([rows[-few:], rows[:largest], between])
    return np.asarray(rows, dtype=np.int64)


def _chambers(circuit: Circuit) -> Array:
    """A number for each input, which those share that go into the same gates."""
    gates: list[list[int]] = [[] for _ in circuit.inputs]
    for k, gate in enumerate(circuit.gates):
        for literal in gate.operands:
            if 0 < literal >> 1 <= len(gates):
                gates[(literal >> 1) - 1].append(k)
    numbers: dict[tuple[int, ...], int] = {}
    return np.array([numbers.setdefault(tuple(used), len(numbers)) for used in gates])


def _grown(circuit: Circuit, y: int, start: Array, orders: Array, groups: Array) -> Array:
    """For each order, the row that negates each input in turn unless that loses it the label.

    All grow together. A stride doubles while it succeeds and halves when it fails (galloping), and
    an input that fails alone rules out its whole group. So a large chamber takes few simulations.
    """
    size, n = orders.shape
    places = np.argsort(orders).T.astype(np.int32, order="C")  # of each input in each order
    strides = np.ones(size, dtype=np.int32)
    x = np.repeat(start[:, None], size, axis=1)
    pending, labelled = np.ones_like(x), _have_label(circuit, x, y)
    while pending.any():
        tick()
        done = np.where(pending, places, n).min(axis=0)
        tried = pending & (places < done + strides)
        now = _have_label(circuit, x ^ tried, y)
        taken = now | ~labelled
        x ^= tried & taken
        failed = np.where(taken | (strides > 1), -2, groups[orders[np.arange(size), done % n]])
        pending &= ~(tried & taken | (groups[:, None] == failed))
        strides = np.where(now, np.minimum(2 * strides, n), np.maximum(strides // 2, 1))
        labelled |= now
    return np.asarray(x.T[labelled])


def _distinct(rows: Array) -> Array:
    """Rows of bits, each once, in dictionary order."""
    packed = np.ascontiguousarray(np.packbits(rows, axis=1))
    return np.asarray(rows[np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1]])


def _varied(rows: Array, groups: Array, count: int) -> Array:
    """At least so many, with as few as can be that have the same count in every group."""
    order = np.argsort(groups)
    counts = np.add.reduceat(rows[:, order], np.unique(groups[order], return_index=True)[1], axis=1)
    seen, repeats = Counter[bytes](), []
    for key in map(np.ndarray.tobytes, counts):
        repeats.append(seen[key])
        seen[key] += 1
    return np.asarray(rows[np.array(repeats) <= max(sorted(repeats)[:count], default=0)])


def with_inner_rows(circuit: Circuit, y: int, extreme: Array) -> Array:
    """These and random rows deeper in their class, without which a weight could have any sign."""
    random, deepest = np.random.default_rng(0), (strengths(circuit) < 0) ^ bool(y)
    x = random.choice(extreme, _INNER_ROWS)
    x = np.where(random.random(x.shape) < random.random((len(x), 1)), deepest, x)
    return _distinct(np.vstack([extreme, x[_have_label(circuit, x.T, y)]]))
