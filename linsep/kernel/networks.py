"""Whether a network of any depth computes a function, and with what margin.

The network is scaled to integers. Then either its rows are visited, or each unit becomes
a binary decision diagram. A ReLU is there a sum of step units, one for each value that it takes.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain, compress, islice, pairwise
from operator import mul
from typing import NamedTuple

from linsep.kernel.circuit import StoredCircuit
from linsep.kernel.diagram import MAX_NODES, DecisionDiagram, run_task
from linsep.kernel.functions import MAX_LISTED_ROWS, Function, StoredTable, subset_sums
from linsep.kernel.sample import PackedIntegers, StoredSample
from linsep.kernel.values import (
    CertificateError,
    Number,
    Tick,
    TooLarge,
    Unit,
    cleared,
    dot,
    need_room,
    need_steps,
    number,
)

# Visiting the rows, a block at a time, in fixed-point arithmetic with a bounded error.
#
# A unit's values on a block are the digits, or lanes, of one long integer, so one multiplication
# serves all its rows. Exact values grow longer with each layer. So they are first cut short, with a
# bound on what that loses, and only the rows that come within the bound are worked out exactly.


BLOCK_INPUTS = 12  # the lanes of 2^12 rows fit the processor's cache
BLOCK_CELLS = 1 << 22  # a block has fewer rows where the first layer is very wide
SHORT_WEIGHT = 29  # bits; Python multiplies fastest by a number below 2^30
SHORT_VALUE = 31  # bits; with such weights, a sum then fits a lane of 8 bytes
ROWS_ONE_BY_ONE = 32  # past so many close rows, exact lanes for the whole block are quicker
THRESHOLDS = ("step", "sign")


class Neuron(NamedTuple):
    """A unit in integers. Its score is `scale` times that of the unit that was given."""

    weights: Sequence[int]
    bias: int
    activation: str
    scale: int


WholeLayers = Sequence[Sequence[Neuron]]


def activated(activation: str, score: int, least: int) -> int:
    """A step or sign unit fires at a score of `least` or more. No activation ever falls."""
    if activation in THRESHOLDS:
        return 1 if score >= least else 0 if activation == "step" else -1
    return max(score, 0) if activation == "relu" else score


def score_range(
    layers: WholeLayers, first: Sequence[tuple[int, int]], least: int, tick: Tick
) -> tuple[int, int] | None:
    """Interval arithmetic, from the ranges of the first layer's scores to that of the output's.

    None if a hidden step or sign unit has both outputs.
    """
    ranges = first
    for before, layer in pairwise(layers):
        middles, widths = [], []
        for neuron, ends in zip(before, ranges, strict=True):
            low, high = (activated(neuron.activation, end, least) for end in ends)
            if low != high and neuron.activation in THRESHOLDS:
                return None
            middles.append(high + low)
            widths.append(high - low)
        ranges = []
        for weights, bias, _, _ in layer:
            middle = dot(weights, middles, tick)
            width = dot(widths, map(abs, weights), tick) if any(widths) else 0
            ranges.append(((middle - width) // 2 + bias, (middle + width) // 2 + bias))
    return ranges[0]


class ScoredBlock(NamedTuple):
    """On row `start + i`, unit u of the first layer scores sums[u][i] + offsets[u]."""

    start: int
    sums: Sequence[Sequence[int]]
    offsets: Sequence[int]
    places: Sequence[int]  # each i whose row is defined
    signs: Sequence[int]  # for each of those, 1 if it is true and −1 if false


def table_blocks(table: StoredTable, first: Sequence[Neuron]) -> Iterator[ScoredBlock]:
    """The last inputs vary within a block, so all blocks share their sums."""
    inner = min(table.n, BLOCK_INPUTS, (BLOCK_CELLS // len(first)).bit_length())
    outer, size = table.n - inner, 1 << inner
    sums = [subset_sums(neuron.weights[outer:]) for neuron in first]
    true, free = table.bits(table.true), table.bits(table.free)
    for start in range(0, 1 << table.n, size):
        places = [i for i, mark in enumerate(free[start : start + size]) if mark == "0"]
        if places:
            x = [start >> shift & 1 for shift in reversed(range(inner, table.n))]
            offsets = [sum(compress(neuron.weights, x), neuron.bias) for neuron in first]
            signs = [1 if true[start + i] == "1" else -1 for i in places]
            yield ScoredBlock(start, sums, offsets, places, signs)


def data_blocks(data: StoredSample, first: Sequence[Neuron]) -> Iterator[ScoredBlock]:
    size = min(1 << BLOCK_INPUTS, 1 + BLOCK_CELLS // len(first))
    need_room(len(first) * min(len(data.labels), 1 << 15), 128)  # each stream holds its own block
    weights = [tuple(neuron.weights) for neuron in first]  # parallel units share their sums
    streams = {each: chain.from_iterable(data.sums(each)) for each in dict.fromkeys(weights)}
    offsets = [neuron.bias for neuron in first]
    for start in range(0, len(data.labels), size):
        signs = [2 * y - 1 for y in data.labels[start : start + size]]
        sums = {each: list(islice(stream, size)) for each, stream in streams.items()}
        yield ScoredBlock(
            start, [sums[each] for each in weights], offsets, range(len(signs)), signs
        )


class Estimate(NamedTuple):
    """A number of at most `size`. Times 2^shift, it is within `error` of the true one."""

    size: int
    shift: int
    error: int

    def shortened(self, bits: int) -> "Estimate":
        """After its last bits are dropped, from one number or from both terms of a sum."""
        cut = self.size.bit_length() - bits
        if cut <= 0:
            return self
        shift = self.shift + cut
        return Estimate((self.size >> cut) + 2, shift, self.error + (2 << shift))

    @property
    def slack(self) -> int:
        """Beyond this, the number has the sign of the true one, which is not 0."""
        return (self.error >> self.shift) + 1 if self.error or self.shift else 0


class LaneUnit(NamedTuple):
    weights: Sequence[int]
    bias: int
    activation: str
    score: Estimate
    value: Estimate  # its output


class FixedPoint:
    """The network in lanes: exactly, or with `short` weights and values."""

    def __init__(
        self, layers: WholeLayers, first: Sequence[Estimate], least: int, short: bool, tick: Tick
    ) -> None:
        self.least, self.short, self.tick = least, short, tick
        if short:
            first = [score.shortened(SHORT_VALUE - 1) for score in first]
        pairs = zip(layers[0], first, strict=True)
        self.layers = [[self.unit((), 0, neuron.activation, score) for neuron, score in pairs]]
        for layer in layers[1:]:
            seen = [unit.value for unit in self.layers[-1]]
            self.layers.append([self.rounded(neuron, seen) for neuron in layer])
        scores = [unit.score for layer in self.layers for unit in layer]
        self.output = scores[-1]
        # In bytes. A score, less any threshold that it is compared with, fills under half a lane.
        self.width = max(score.size + score.slack + 2 for score in scores).bit_length() // 8 + 1
        self.sums: Sequence[Sequence[int]] = ()
        self.packed_sums: list[int] = []

    def unit(self, weights: Sequence[int], bias: int, activation: str, score: Estimate) -> LaneUnit:
        value = score.shortened(SHORT_VALUE) if self.short else score
        if activation in THRESHOLDS:
            value = Estimate(1, 0, 0)
        return LaneUnit(weights, bias, activation, score, value)

    def rounded(self, neuron: Neuron, seen: Sequence[Estimate]) -> LaneUnit:
        """The bias is one more weight, on a value of 1."""
        seen, given = [*seen, Estimate(1, 0, 0)], [*neuron.weights, neuron.bias]
        sizes, shift = [value.size for value in seen], 0
        exact = [weight << value.shift for weight, value in zip(given, seen, strict=True)]
        if self.short:
            reach = dot(sizes, map(abs, exact), self.tick)
            shift = max(0, reach.bit_length() - SHORT_WEIGHT - max(sizes).bit_length())
        weights = [(weight + (1 << shift >> 1)) >> shift for weight in exact]
        lost = (abs(whole - (part << shift)) for whole, part in zip(exact, weights, strict=True))
        error = dot(sizes, lost, self.tick)
        error += dot([value.error for value in seen], map(abs, given), self.tick)
        score = Estimate(dot(sizes, map(abs, weights), self.tick), shift, error)
        need_room(len(given), (score.size + error).bit_length() + shift)
        return self.unit(weights[:-1], weights[-1], neuron.activation, score)

    def margins(self, block: ScoredBlock) -> tuple[list[int], bytes]:
        """Each defined row's score times its sign; or 0 if a hidden unit's output is in doubt.

        With them comes a byte for each row of the block, which is 1 for such a doubt.
        """
        count, width, top = len(block.sums[0]), self.width, 8 * self.width - 1
        need_room(count * max(map(len, self.layers)), 8 * width)
        ones = int.from_bytes((1).to_bytes(width, "little") * count, "little")
        half, halves = 1 << top, ones << top  # with a half added, no lane borrows from the next

        known: dict[tuple[int, int], int] = {}  # parallel units have the very same list of sums

        def packed(sums: Sequence[int], shift: int) -> int:
            self.tick()
            if (id(sums), shift) not in known:
                lanes = [((total >> shift) + half).to_bytes(width, "little") for total in sums]
                known[id(sums), shift] = int.from_bytes(b"".join(lanes), "little") - halves
            return known[id(sums), shift]

        def reaching(score: int, threshold: int) -> int:
            return (score + (half - threshold) * ones) >> top & ones

        shifts = [unit.score.shift for unit in self.layers[0]]
        if block.sums is not self.sums:
            self.sums, self.packed_sums = block.sums, list(map(packed, block.sums, shifts))
        terms = zip(self.packed_sums, block.offsets, shifts, strict=True)
        scores, doubts = [total + (offset >> shift) * ones for total, offset, shift in terms], 0
        for before, layer in pairwise(self.layers):
            values = []
            for unit, score in zip(before, scores, strict=True):
                self.tick()
                if unit.activation in THRESHOLDS:
                    slack = unit.score.slack
                    fires = reaching(score, slack + 1 if slack else self.least)
                    if slack:
                        doubts |= fires ^ reaching(score, -slack)
                    values.append(fires if unit.activation == "step" else 2 * fires - ones)
                    continue
                if cut := unit.value.shift - unit.score.shift:
                    kept = ones * ((2 * half >> cut) - 1)
                    score = ((score + halves) >> cut & kept) - (halves >> cut)
                if unit.activation == "relu":
                    score += halves
                    positive = score & halves
                    score &= positive - (positive >> top)
                values.append(score)
            scores = []
            for unit in layer:
                self.tick()
                products = map(mul, filter(None, unit.weights), compress(values, unit.weights))
                scores.append(sum(products, unit.bias * ones))
        sure = (ones ^ doubts) * (2 * half - 1)
        twos_complement = ((scores[0] + halves) ^ halves) & sure
        lanes = PackedIntegers(twos_complement.to_bytes(width * count, "little"), width, True)
        margins = list(map(mul, map(tuple(lanes).__getitem__, block.places), block.signs))
        return margins, doubts.to_bytes(width * count, "little")[::width]


class RowScan:
    """Visits every defined row. `margin` is the least so far, while no row has been wrong."""

    def __init__(self, rows: StoredTable | StoredSample, layers: WholeLayers, least: int) -> None:
        self.rows, self.layers, self.least = rows, layers, least
        self.margin: int | None = None
        self.tied = False  # whether many rows of the last block had it, as those of the next may
        self.radii = rows.radii
        largest = rows.largest_values() if isinstance(rows, StoredSample) else [1] * rows.n
        self.sizes = [list(map(abs, neuron.weights)) for neuron in layers[0]]
        self.first = []
        for neuron, sizes in zip(layers[0], self.sizes, strict=True):
            size = dot(sizes, largest, rows.tick) + abs(neuron.bias)
            need_room(2 * len(self.sizes) << BLOCK_INPUTS // 2, size.bit_length())
            reach = 0
            if self.radii:
                reach = dot(sizes, self.radii.caps, rows.tick) // self.radii.denominator
            self.first.append(Estimate(size, 0, reach))

    @cached_property
    def exact(self) -> FixedPoint:
        return FixedPoint(self.layers, self.first, self.least, False, self.rows.tick)

    def wrong_rows(self) -> Iterator[int]:
        """By their numbers in a table, or their positions in data."""
        rows, first, quick = self.rows, self.layers[0], self.exact
        if quick.width > 8:
            quick = FixedPoint(self.layers, self.first, self.least, True, rows.tick)
        blocks = (
            table_blocks(rows, first) if isinstance(rows, StoredTable) else data_blocks(rows, first)
        )
        for block in blocks:
            is_exact = (quick is self.exact or self.tied) and not self.radii
            wrong = self.exactly(block) if is_exact else self.roughly(block, quick)
            yield from (block.start + block.places[i] for i in wrong)

    def is_wrong(self, margin: int, sign: int) -> bool:
        return margin < (self.least if sign > 0 else 1 - self.least)

    def keep(self, margin: int) -> None:
        self.margin = margin if self.margin is None else min(self.margin, margin)

    def exactly(self, block: ScoredBlock) -> list[int]:
        margins, _ = self.exact.margins(block)
        self.keep(lowest := min(margins))
        self.tied = margins.count(self.margin or 0) > ROWS_ONE_BY_ONE
        if lowest > 0:
            return []
        return list(compress(range(len(margins)), map(self.is_wrong, margins, block.signs)))

    def roughly(self, block: ScoredBlock, quick: FixedPoint) -> list[int]:
        """From the lowest estimate up, until no row can be wrong or have the least margin."""
        margins, doubts = quick.margins(block)
        slack, wrong, tried = quick.output.slack, [], 0

        def is_clear(margin: int) -> bool:
            least = self.margin
            return least is not None and margin > (max(least, 0) >> quick.output.shift) + slack

        if is_clear(min(margins)):
            return []
        for i in sorted(range(len(margins)), key=margins.__getitem__):
            if is_clear(margins[i]):
                break
            # Rounding and radii all show as slack or as a doubt. With neither, it is exact.
            if not (slack or doubts[block.places[i]]):
                margin = margins[i]
            elif margins[i] >= -slack:
                tried += 1
                if tried > ROWS_ONE_BY_ONE and not self.radii:
                    return self.exactly(block)
                margin = self.row_margin(block, i)
            else:
                margin = -1
            self.keep(margin)
            if self.is_wrong(margin, block.signs[i]):
                wrong.append(i)
        return sorted(wrong)

    def row_margin(self, block: ScoredBlock, i: int) -> int:
        """A lower bound over the row's box. Without a tolerance it is the margin itself."""
        rows, place, ranges = self.rows, block.places[i], []
        for u, (sums, offset) in enumerate(zip(block.sums, block.offsets, strict=True)):
            score, reach = sums[place] + offset, self.first[u].error
            # The widest box settles most step units, and spares them the row's own radii.
            is_step = len(self.layers) > 1 and self.layers[0][u].activation in THRESHOLDS
            is_open = not is_step or abs(score) <= reach
            if is_open and rows.radii and rows.radii.relative:
                reach = rows.reach(block.start + place, self.sizes[u]) // rows.radii.denominator
            ranges.append((score - reach, score + reach))
        ends = score_range(self.layers, ranges, self.least, self.rows.tick)
        return -1 if ends is None else min(block.signs[i] * end for end in ends)


# Scaling a network to integers, and choosing between the two methods.


ACTIVATIONS = ("step", "sign", "relu", "identity")

# Work is counted in products within a lane.
ACTIVATION_WORK = 8
LANES_PER_STEP = 256  # so many count as one multiplication against the checker's limit
# A diagram's step takes as long as 1,000 products. One that fails wastes a twentieth of the time.
WORK_PER_DIAGRAM_STEP = 20_000
SPARSE_TABLE = 32  # a table with under one row in so many defined is quicker as a list


class WrongRow(CertificateError):
    """`position` is the row's place in data, or else its number in the truth table."""

    position: int


def whole_layers(
    function: Function, layers: Sequence[Sequence[Unit]], activation: str, skip: bool
) -> WholeLayers:
    """The network on the stored integers. With `skip`, one more hidden unit carries the inputs."""
    kinds = [[activation] * len(layer) for layer in layers]
    kinds[-1] = ["identity"]
    if (skip and len(layers) == 2) or not layers[0]:
        hidden, ((weights, bias),) = layers
        direct = weights[len(hidden) :] or [0] * function.n
        layers = [[*hidden, (direct, 0)], [([*weights[: len(hidden)], 1], bias)]]
        kinds[0].append("identity")
    scales: Sequence[int] = [1] * function.n
    finer = 1  # so that the reach of a tolerance is whole too
    if isinstance(function, StoredSample):
        scales, finer = function.scales, function.radii.denominator if function.radii else 1
    found = []
    for layer, activations in zip(layers, kinds, strict=True):
        neurons = []
        for (weights, bias), kind in zip(layer, activations, strict=True):
            function.tick()
            seen = [w if s == 1 else Fraction(w, s) for w, s in zip(weights, scales, strict=True)]
            *whole, whole_bias, scale = (finer * value for value in cleared([*seen, bias, 1]))
            neurons.append(Neuron(whole, whole_bias, kind, scale))
        found.append(neurons)
        scales, finer = [1 if n.activation in THRESHOLDS else n.scale for n in neurons], 1
    return found


def least_margin(function: Function, layers: WholeLayers, strict: bool) -> Number | None:
    """The least distance of the output's score from 0, if there is a row. Raises `WrongRow`."""
    wrong, margin = first_wrong_row(function, layers, int(strict))
    if wrong is not None:
        either = ", or a hidden unit has both outputs within its tolerance"
        error = WrongRow(f"the network gets a row wrong{either if function.radii else ''}")
        error.position = wrong
        raise error
    return None if margin is None else number(Fraction(margin, layers[-1][0].scale))


def first_wrong_row(
    function: Function, layers: WholeLayers, least: int
) -> tuple[int | None, int | None]:
    """A wrong row, or else the margin. A unit fires at a score of `least` or more."""
    if isinstance(function, StoredCircuit):
        diagram = DecisionDiagram(function.n, function.tick)
        by_input = list(zip(*(neuron.weights for neuron in layers[0]), strict=True))
        levels = function.shared_levels(by_input)
        return by_diagram(diagram, levels, function.rows(diagram, levels), layers, least)
    work = sum(ACTIVATION_WORK + sum(map(bool, n.weights)) for layer in layers[1:] for n in layer)
    work += ACTIVATION_WORK * len(layers[0])
    if isinstance(function, StoredSample):
        work += sum(sum(map(bool, neuron.weights)) for neuron in layers[0])
        need_steps(work * len(function.labels) // LANES_PER_STEP, "the network")
        scan = RowScan(function, layers, least)
        return next(scan.wrong_rows(), None), scan.margin
    if len(layers) == 1 and not function.free:
        weights, bias, _, _ = layers[0][0]
        if function.separated((weights, bias), bool(least)):
            return None, nearest_to_zero(weights, bias)
    weighted = {j for neuron in layers[0] for j, weight in enumerate(neuron.weights) if weight}
    defined = (1 << function.n) - function.free.bit_count()
    with suppress(TooLarge):
        steps = work * min(defined, 1 << len(weighted)) // WORK_PER_DIAGRAM_STEP
        return table_by_diagram(function, layers, least, steps)
    table, kept = function, list(range(function.n))
    if len(weighted) < function.n:
        table, kept = without_idle_inputs(function, weighted)
        first = [n._replace(weights=[n.weights[j] for j in kept]) for n in layers[0]]
        layers = [first, *layers[1:]]
    x: Sequence[Number]
    size = 1 << table.n
    if size - table.free.bit_count() <= min(MAX_LISTED_ROWS, size // SPARSE_TABLE):
        listed = table.sample()
        wrong, margin = first_wrong_row(listed, layers, least)
        x = () if wrong is None else listed.row(wrong)
    else:
        need_steps(work * size // LANES_PER_STEP, "the network")
        scan = RowScan(table, layers, least)
        wrong, margin = next(scan.wrong_rows(), None), scan.margin
        x = [(wrong or 0) >> shift & 1 for shift in reversed(range(table.n))]
    if wrong is None:
        return None, margin
    return sum(1 << (function.n - 1 - j) for j, on in zip(kept, x, strict=True) if on), None


def nearest_to_zero(weights: Sequence[int], bias: int) -> int:
    """The least size of one unit's score on all rows, by meeting in the middle."""
    half = len(weights) // 2
    last, sizes = sorted(subset_sums(weights[half:])), []
    for total in subset_sums(weights[:half]):
        k = bisect_left(last, -bias - total)
        sizes += [abs(bias + total + rest) for rest in last[max(k - 1, 0) : k + 1]]
    return min(sizes)


def without_idle_inputs(table: StoredTable, weighted: set[int]) -> tuple[StoredTable, list[int]]:
    """The table over the inputs that have a weight or that it depends on, and those inputs."""
    true, free = table.bits(table.true), table.bits(table.free)
    kept: list[int] = []
    for j in reversed(range(table.n)):
        # Input j is now the last, so it is 0 on the even rows. If it stays, it moves to the front.
        table.tick()
        if j not in weighted and true[0::2] == true[1::2] and free[0::2] == free[1::2]:
            true, free = true[0::2], free[0::2]
        else:
            true, free = true[0::2] + true[1::2], free[0::2] + free[1::2]
            kept.insert(0, j)
    stored = {"true": int(true[::-1], 2), "dont_care": int(free[::-1], 2)}
    return StoredTable(stored, len(kept), table.tick), kept


# All rows at once. A value is a sum of edges with weights; edge 1 is true, and holds its constant.


EdgeSum = dict[int, int]
# For a threshold: the interval of thresholds that the same rows reach, and the edge of those rows.
Reach = Callable[[int], tuple[int, int, int]]


def table_by_diagram(
    table: StoredTable, layers: WholeLayers, least: int, steps: int
) -> tuple[int | None, int | None]:
    """Raises `TooLarge` after so many steps."""
    allowed = iter(range(steps))

    def tick() -> None:
        table.tick()
        if next(allowed, None) is None:
            raise TooLarge("a diagram saves no work")

    diagram = DecisionDiagram(table.n, tick)

    @cache
    def edge(level: int, rows: int) -> int:
        if level == table.n or not rows:
            return rows
        diagram.hold(1)
        half = 1 << (table.n - level - 1)
        low, high = rows & ((1 << half) - 1), rows >> half
        return diagram.node(level, edge(level + 1, low), edge(level + 1, high))

    true = edge(0, table.true)
    false = diagram.gate("and", [(true ^ 1, 1), (edge(0, table.free) ^ 1, 1)], 2)
    edge.cache_clear()
    return by_diagram(diagram, range(table.n), (true, false), layers, least)


def by_diagram(
    diagram: DecisionDiagram,
    levels: Sequence[int],
    rows: tuple[int, int],
    layers: WholeLayers,
    least: int,
) -> tuple[int | None, int | None]:
    """Each input has one of the `levels`. `rows` are the edges of the true and the false rows."""
    values: list[EdgeSum] = [{diagram.node(level, 0, 1): 1} for level in levels]
    votes = SharedVotes(diagram)
    for layer in layers:
        values = [votes.output(neuron, values, least) for neuron in layer]
    (score,), (true, false) = values, rows
    reach = votes.reach(score)
    if wrong := run_task(diagram.ite(reach(least)[2], false, true)):
        on = set(levels_on(diagram, wrong))
        return sum(1 << place for place, level in enumerate(reversed(levels)) if level in on), None
    opposite = votes.reach({edge: -weight for edge, weight in score.items()})
    sides = [(true, reach), (false, opposite)]
    return None, min((lowest_on(diagram, *side) for side in sides if side[0]), default=None)


class SharedVotes:
    """Units that differ only in their bias, as those that count do, share their work."""

    def __init__(self, diagram: DecisionDiagram) -> None:
        self.diagram = diagram
        self.known: dict[tuple[tuple[int, int], ...], Reach] = {}

    def output(self, neuron: Neuron, seen: Sequence[EdgeSum], least: int) -> EdgeSum:
        self.diagram.tick()
        score = Counter({1: neuron.bias})
        for weight, value in zip(neuron.weights, seen, strict=True):
            for edge, part in value.items() if weight else ():
                if edge & 1:  # w·(1 − e) = w − w·e
                    score[1] += weight * part
                if edge > 1:
                    score[edge & ~1] += -weight * part if edge & 1 else weight * part
        if neuron.activation == "identity":
            return score
        reach = self.reach(score)
        if neuron.activation in THRESHOLDS:
            fires = reach(least)[2]
            return {fires: 1} if neuron.activation == "step" else {fires: 1, fires ^ 1: -1}
        stairs: Counter[int] = Counter()
        below = 0
        while (stair := reach(below + 1))[2]:
            self.diagram.hold(1)
            stairs[stair[2]] += stair[1] - below
            below = stair[1]
        return stairs

    def reach(self, score: EdgeSum) -> Reach:
        """A negative weight w on an edge is w, plus −w on its negation."""
        diagram = self.diagram
        weighted = [(edge, weight) for edge, weight in score.items() if edge > 1 and weight]
        lowest = score[1] + sum(weight for _, weight in weighted if weight < 0)
        terms = tuple((edge ^ (weight < 0), abs(weight)) for edge, weight in weighted)
        if terms not in self.known:
            if diagram.held > MAX_NODES // 8:  # so that kept work leaves room for the next unit
                self.known, diagram.cache, diagram.held = {}, {}, 0
            diagram.hold(len(terms))
            self.known[terms] = diagram.votes(terms)
        votes = self.known[terms]

        def reach(threshold: int) -> tuple[int, int, int]:
            low, high, edge = votes(threshold - lowest)
            return low + lowest, high + lowest, edge

        return reach


def levels_on(diagram: DecisionDiagram, edge: int) -> Iterator[int]:
    """The levels that are 1 in the first row where `edge` is true."""
    while edge != 1:
        level = diagram.level(edge)
        low, high = diagram.branches(edge, level)
        if not low:
            yield level
        edge = low or high


def lowest_on(diagram: DecisionDiagram, rows: int, reach: Reach) -> int:
    """The least score of these rows, none of which is below 0. It doubles, and then bisects."""
    reached, missed = 0, None
    while missed is None or missed > reached + 1:
        low, high, edge = reach(2 * reached + 1 if missed is None else (reached + missed) // 2)
        if run_task(diagram.ite(edge, 0, rows)):
            missed = low
        else:
            reached = high
    return reached
