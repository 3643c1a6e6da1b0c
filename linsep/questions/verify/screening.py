"""A network's forward pass in floating point. It suggests rows, and concludes nothing."""

from collections.abc import Iterator, Sequence

import numpy as np

from linsep.inequalities import fires
from linsep.kernel.values import Unit
from linsep.model.answers import Convention
from linsep.model.arrays import Array, as_row_set, integer_matrix
from linsep.model.circuits import simulate
from linsep.model.functions import Circuit, Function, Sample, Table
from linsep.model.numbers import Number
from linsep.runtime.limits import tick

_MOST_ROWS = 1 << 21  # about half a second; of a larger table, so many rows are drawn at random
_BLOCK_ROWS = 1 << 10  # their values stay in the processor's cache
# OpenBLAS keeps to one thread for so many rows times so many weights.
_SLICE_ROWS, _SLICE_WEIGHTS = 64, 1 << 12
_DATA_CELLS = 1 << 22  # are unpacked at a time
_DENSITIES = (0.5, 0.02, 0.1, 0.3, 0.7, 0.9, 0.98)  # different circuits change in different places
_CIRCUIT_CELLS = 1 << 19  # for each density

Block = tuple[Array, Array, Array]  # the rows' positions, their inputs and their outputs


class FloatNetwork:
    """Raises `OverflowError` on numbers that no float holds."""

    def __init__(
        self, layers: Sequence[Sequence[Unit]], activation: str, skip: bool, convention: Convention
    ) -> None:
        self.activation, self.skip, self.convention = activation, skip, convention
        numbers = (np.array([[*w, b] for w, b in layer], dtype=float) for layer in layers)
        self.layers = [(both[:, :-1].T.copy(), both[:, -1]) for both in numbers]

    @np.errstate(all="ignore")
    def scores(self, x: Array) -> list[Array]:
        """Of each layer."""
        tick()
        (weights, biases), *later = self.layers
        found = [_product(x, weights) + biases]
        for weights, biases in later:
            values = found[-1]
            if self.activation == "relu":
                values = np.maximum(values, 0)
            elif self.activation != "identity":
                off = -1.0 if self.activation == "sign" else 0.0
                values = np.where(fires(values, self.convention), 1.0, off)
            found.append(
                _product(np.hstack([values, x]) if self.skip else values, weights) + biases
            )
        return found

    def suspects(self, function: Function) -> Iterator[int]:
        """The positions of rows that seem wrong, as the checker numbers them."""
        for positions, x, y in _blocks(function):
            outputs = fires(self.scores(x)[-1][:, 0], self.convention)
            yield from positions[outputs != y].tolist()

    def fires_on(self, x: Sequence[Number]) -> bool:
        return bool(fires(self.scores(np.array([x], dtype=float))[-1].item(), self.convention))

    def nearest_scores(self, function: Function) -> list[float]:
        """For each unit in turn, the least size of its score."""
        nearest = np.full(sum(len(biases) for _, biases in self.layers), np.inf)
        for _, x, _ in _blocks(function):
            nearest = np.minimum(nearest, np.abs(np.hstack(self.scores(x))).min(0, initial=np.inf))
        return list(nearest.tolist())


def _product(x: Array, weights: Array) -> Array:
    """In slices too small for BLAS to share out, as its threads crawl on a busy machine."""
    if len(x) % _SLICE_ROWS or weights.size > _SLICE_WEIGHTS:
        return np.asarray(x @ weights)
    slices = x.reshape(len(x) // _SLICE_ROWS, _SLICE_ROWS, len(weights))
    return np.asarray(slices @ weights).reshape(len(x), weights.shape[1])


def _blocks(function: Function) -> Iterator[Block]:
    if isinstance(function, Table):
        return _table_blocks(function)
    return _data_blocks(function) if isinstance(function, Sample) else _circuit_blocks(function)


def _bytes_of(rows: int, count: int) -> Array:
    return np.frombuffer(rows.to_bytes(count // 8 + 1, "little"), np.uint8)


def _are_in(rows: Array, numbers: Array) -> Array:
    return np.asarray(rows[numbers >> 3] >> (numbers & 7) & 1, dtype=bool)


def _table_blocks(table: Table) -> Iterator[Block]:
    n, rng = len(table.inputs), np.random.default_rng(0)
    true, defined = (_bytes_of(rows, 1 << n) for rows in (table.true, table.true | table.false))
    for start in range(0, min(1 << n, _MOST_ROWS), _BLOCK_ROWS):
        numbers = np.arange(start, min(start + _BLOCK_ROWS, 1 << n))
        if 1 << n > _MOST_ROWS:
            numbers = rng.integers(1 << n, size=_BLOCK_ROWS)
        numbers = numbers[_are_in(defined, numbers)]
        digits = np.unpackbits(numbers.astype(">u4").view(np.uint8)).reshape(-1, 32)
        yield numbers, digits[:, 32 - n :].astype(float), _are_in(true, numbers)


def _data_blocks(data: Sample) -> Iterator[Block]:
    size, labels = 1 + _DATA_CELLS // (len(data.inputs) + 1), np.array(data.labels, dtype=bool)
    scales = np.array(data.scales, dtype=float)
    for start in range(0, data.row_count, size):
        places = np.arange(start, min(start + size, data.row_count))
        x = integer_matrix(data.columns, data.row_count, places).T.astype(float) / scales
        for k in range(0, len(places), _BLOCK_ROWS):
            part = slice(k, k + _BLOCK_ROWS)
            yield places[part], x[part], labels[places[part]]


def _circuit_blocks(circuit: Circuit) -> Iterator[Block]:
    n, rng = len(circuit.inputs), np.random.default_rng(0)
    count = min(_BLOCK_ROWS, 1 + _CIRCUIT_CELLS // n)
    for density in _DENSITIES:
        x = rng.random((count, n)) < density
        sides = simulate(circuit, list(map(as_row_set, x.T)), (1 << count) - 1)
        true, false = (_are_in(_bytes_of(rows, count), np.arange(count)) for rows in sides)
        x, true = x[true | false], true[true | false]
        numbers = np.array([as_row_set(row[::-1]) for row in x], dtype=object)
        yield numbers, x.astype(float), true
