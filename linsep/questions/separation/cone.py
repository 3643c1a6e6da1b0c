"""The cone of directions within a subspace of weights, studied by row generation.

Rows that balance in the working set balance in the data. A direction is tried on all the data, and
the rows that it gets most wrong join the working set. `Signs` then finds which way each coefficient
runs, and `sparse_direction` a direction with few columns. On many rows, floating.py proposes first.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from heapq import nsmallest
from itertools import accumulate, islice, starmap
from random import Random

import numpy as np

from linsep.errors import Undecided
from linsep.kernel.regression import ComparedScores, Entries, Inequalities, Regression
from linsep.kernel.rules.separation import weighted_sum
from linsep.model.arrays import Array, layout
from linsep.model.functions import Columns, Packed, Sample, SparseColumns, default_inputs
from linsep.model.numbers import Number
from linsep.questions.separation.certificate import Status
from linsep.questions.separation.floating import FloatCone, FloatRows, data_columns, least
from linsep.questions.separation.linear_algebra import (
    Span,
    Subspace,
    null_combination,
    primitive,
    scaled_floats,
)
from linsep.runtime.limits import tick
from linsep.runtime.progress import report
from linsep.solve.data.decide import separate_sample
from linsep.solve.data.matrix import dense

_WORTH_SPARSE = 1 << 14  # cells. A smaller matrix is quicker dense
_SPARSE_ENTRIES = 4  # in a row, on average. Denser rows have a costly exact inverse
# A sparser direction only reads better, so the tries times the working set's size are limited.
_EFFORT, _LEAST_TRIES, _MOST_TRIES = 600_000, 3, 120
_WORTH_FLOATS = 1 << 14  # cells. Fewer are scored exactly in about a millisecond
_MOST_FLOATS = 1 << 25  # cells, which take 256 MB
_MOST_DIMENSIONS = 600  # in which a round in floats takes under a second
_SPARSE_SHARE = 4  # columns for each full one. With more, sparse rows are quicker than floats
_PACKED_BYTES = 16  # longer integers are scores in a subspace, where every digit may matter
_FEW_LEVELS = 12  # up to so many, a step for each costs little
_LONG_RUN = 6  # of signs that were reached, after which the next are likely to be too
_FEW_SIGNS = 8  # up to so many, a core for each is quick, and often shorter than a shared one

_Settled = tuple[Entries | None, dict[int, Number]]  # a direction, or rows that rule one out


class SignedRows:
    """The signed rows of a regression. Only those that are asked for are ever unpacked."""

    def __init__(self, model: Inequalities, columns: Sequence[int]) -> None:
        self.model, self.columns = model, columns
        self.random = Random(0)
        self._signed: dict[int, Entries] = {}
        self._floats: FloatRows | None = None

    def signed(self, positions: Collection[int]) -> list[Entries]:
        if new := [k for k in positions if k not in self._signed]:
            for k, row in zip(new, self.model.rows(new, self.columns), strict=True):
                is_negated = self.model.sides[k] < 0
                self._signed[k] = {j: -v for j, v in row.items()} if is_negated else row
        return [self._signed[k] for k in positions]

    def floats(self, columns: Collection[int]) -> FloatRows | None:
        """The rows in these columns at least. None where exact scores are as quick."""
        count, full = data_columns(self.model, columns)
        if full * self.model.height < _WORTH_FLOATS:
            return None
        if self._floats is None or not all(map(self._floats.places.__contains__, columns)):
            if count * self.model.data.height > _MOST_FLOATS:
                return None
            self._floats = FloatRows(self.model, columns)
        return self._floats

    def scored(self, space: Subspace) -> list[int]:
        """The rows that some vector of the space scores. A random one of them shows that."""
        if not len(space):
            return []
        mixture = {k: 1 + self.random.getrandbits(60) for k in range(len(space))}
        return sorted(self.model.scores(space.at(mixture)))

    @cached_property
    def _levels(self) -> list[Entries]:
        """The columns that are mostly zero, if a row has about one of them, as in one category."""
        if not isinstance(model := self.model, Regression):
            return []
        thin = [model.thin[j] for c in self.columns if (j := model.inputs[c]) in model.thin]
        return thin if sum(map(len, thin)) <= model.height else []

    def some(self, positions: Sequence[int], dimension: int) -> list[int]:
        """Enough rows of each side to balance in this dimension, if the outcomes overlap well.

        A level of a category balances by itself, so it gives a row of each side.
        """
        sides, chosen = self.model.sides, list[int]()
        if len(self._levels) > _FEW_LEVELS and dimension > _FEW_LEVELS:
            rest = set(positions)
            for level in self._levels:
                chosen += {sides[k]: k for k in rest.intersection(level)}.values()
                rest.difference_update(level)
            chosen += {sides[k]: k for k in rest}.values()  # the reference level
            dimension = min(dimension, len(self.columns) - len(self._levels))
        count = 4 * dimension + 20
        if isinstance(self.model, ComparedScores):  # which have no side −1
            count *= 2
        for side in (0, 1, -1):
            rows = [k for k in positions if sides[k] == side]
            wanted = count if side else 2 * count
            chosen += rows if len(rows) <= wanted else self.random.sample(rows, wanted)
        return list(dict.fromkeys(chosen))


class Cone:
    """The weights in `space` that score no open row below zero, and the working set of rows."""

    def __init__(
        self, data: SignedRows, space: Subspace, open_rows: Sequence[int], first: Iterable[int]
    ):
        self.data, self.space, self.open_rows = data, space, open_rows
        self.positions: list[int] = []  # of the working rows
        self.rows: list[Entries] = []  # their scores under the vectors of the space
        self._seen: set[frozenset[tuple[int, int]]] = set()
        self._columns: Columns = ()  # the working rows again, kept while none joins
        self.add(list(first))

    def within(self, space: Subspace) -> "Cone":
        return Cone(self.data, space, self.open_rows, self.positions)

    def around(self, direction: Entries, spanning: Sequence[int]) -> "Cone":
        """With a smaller working set: the rows that the direction scores least, which bound it."""
        if (estimate := self._estimate(direction)) is None:
            return self
        return Cone(self.data, self.space, self.open_rows, [*self._least(estimate[0]), *spanning])

    def _estimate(self, direction: Entries) -> tuple[Array, float, float] | None:
        """The open rows' signed scores in floats, their error, and how far radii can move them."""
        if (floats := self.data.floats(direction)) is None:
            return None
        weights, reach = floats.weights(direction)
        return floats.margins(weights)[self._open], floats.error, reach

    def is_surely_clear(self, direction: Entries) -> bool:
        """Whether floats show that it scores every open row above zero, however the values move."""
        estimate = self._estimate(direction)
        return estimate is not None and estimate[0].min() > estimate[1] + estimate[2]

    @cached_property
    def _open(self) -> Array:
        is_all = len(self.open_rows) == self.data.model.height
        return np.arange(len(self.open_rows)) if is_all else np.array(self.open_rows)

    def _least(self, margins: Array) -> list[int]:
        return list(self._open[least(margins, self._batch)].tolist())

    def in_floats(self, near: Entries, space: Subspace | None = None) -> FloatCone | None:
        """This cone or its part in a space, with the rows that bound it near some direction.

        None where the exact search is as quick: on few rows, or on columns that are mostly zero.
        """
        space = self.space if space is None else space
        count, full = data_columns(self.data.model, self.space.columns)
        if not 0 < len(space) <= _MOST_DIMENSIONS or count > _SPARSE_SHARE * full:
            return None
        if len(self.open_rows) <= self._batch or not (rows := self.data.floats(self.space.columns)):
            return None
        try:
            cone = FloatCone(rows, space, self._open, self._batch)
        except OverflowError:
            return None
        cone.start(near, self.positions)
        return cone

    @property
    def _batch(self) -> int:
        """How many rows join at a time."""
        return 4 * len(self.space) + 40

    def add(self, positions: Sequence[int]) -> bool:
        """Whether any of the rows is new to the working set."""
        before = len(self.rows)
        for k, row in zip(positions, self.data.signed(positions), strict=True):
            scores = self.space.scores(row)
            if (key := frozenset(scores.items())) not in self._seen:
                self._seen.add(key)
                self.positions.append(k)
                self.rows.append(scores)
                self._columns = ()
        return len(self.rows) > before

    def add_violated(self, positions: Sequence[int]) -> None:
        if not self.add(positions):
            raise Undecided("the search made no progress on this data")

    def wrong_rows(self, direction: Entries, *, strictly: bool) -> list[int]:
        """Nothing if the direction is right on all the data, and else its worst rows."""
        if estimate := self._estimate(direction):
            floats, error, _ = estimate
            if floats.min() > error:
                return []
            if wrong := self._open[floats < -error].tolist():
                return self._least(floats) + self.data.some(wrong, len(self.space) // 4)
        scores, sides = self.data.model.scores(direction), self.data.model.sides
        if strictly:
            margins = {k: sides[k] * scores.get(k, 0) for k in self.open_rows}
        else:
            margins = {k: sides[k] * score for k, score in scores.items()}
        if min(margins.values(), default=1) > 0:
            return []
        tick()
        worst = nsmallest(self._batch, margins, key=margins.__getitem__)
        # Many rows may tie for the worst, as in one level of a category.
        wrong = [k for k, margin in margins.items() if margin <= 0]
        return worst + self.data.some(wrong, len(self.space) // 4)

    def decided(self, extra: Sequence[Entries] = ()) -> tuple[Entries | None, dict[int, int]]:
        """Weights that score the working rows and `extra` above zero; or else a core, by place.

        Those are the true rows of a sample whose one false row is the origin (Gordan's theorem).
        """
        rows = [*self.rows, *map(self._lengthened, extra)]
        if not all(rows):
            return None, {rows.index({}): 1}
        scales = self.space.scales(self.data.model.scales)
        columns, labels = self._as_columns([*rows, {}]), (*[1] * len(rows), 0)
        found, _ = separate_sample(Sample(default_inputs(len(scales)), columns, scales, labels))
        if isinstance(found, dict):
            return None, {k: multiplier for k, multiplier in found.items() if k < len(rows)}
        return self.space.in_units(found.weights, scales), {}

    def multipliers(self, positions: Sequence[int], wanted: Entries) -> dict[int, Number] | None:
        """Positive ones under which these rows cancel `wanted`, if it forms a core with them."""
        rows = [self._lengthened(wanted), *map(self.space.scores, self.data.signed(positions))]
        vector = null_combination(rows)
        if vector is None or vector[0] <= 0 or min(vector) < 0:
            return None
        return {k: m for k, m in zip(positions, vector[1:], strict=True) if m}

    def _as_columns(self, rows: Sequence[Entries]) -> Columns:
        """`rows` are the working rows and then some more."""
        width = len(self.space)
        if len(rows) * width > max(_WORTH_SPARSE, 4 * sum(map(len, rows))):
            entries = [entry for row in rows for entry in sorted(row.items())]
            positions, values = zip(*entries, strict=True)
            return SparseColumns(width, (0, *accumulate(map(len, rows))), positions, values)
        self._columns = self._columns or tuple(
            _extended((), [row.get(j, 0) for row in self.rows]) for j in range(width)
        )
        more = rows[len(self.rows) :]
        return tuple(
            _extended(column, [row.get(j, 0) for row in more])
            for j, column in enumerate(self._columns)
        )

    def _lengthened(self, row: Entries) -> Entries:
        """A multiple as long as the working rows. Floats would not see a far shorter one."""
        sizes = {k: max(abs(other.get(k, 0)) for other in self.rows) for k in row}
        factor = max(1, min(sizes[k] // abs(value) for k, value in row.items()))
        return {k: factor * value for k, value in row.items()}

    def direction(self, extra: Sequence[Entries] = ()) -> tuple[Entries | None, dict[int, int]]:
        """As `decided`, but right on all the data. With `extra`, a row may score zero."""
        while True:
            direction, core = self.decided(extra)
            if direction is None or not (wrong := self.wrong_rows(direction, strictly=not extra)):
                return direction, core
            self.add_violated(wrong)


def _extended(column: Sequence[int], more: list[int]) -> Sequence[int]:
    """Packed where that is short, since NumPy then reads it far quicker."""
    width = layout(min([-1, *more]), max([0, *more]))[0]
    if isinstance(column, Packed) and width <= column.width:
        cells = [value.to_bytes(column.width, "little", signed=True) for value in more]
        return Packed(column.data + b"".join(cells), column.width, signed=True)
    if not column and width <= _PACKED_BYTES:
        return _extended(Packed(b"", width, signed=True), more)
    return (*column, *more)


class Signs:
    """Which way each coefficient runs.

    One direction scores every separated row, and gives a coefficient one sign. By Farkas' lemma,
    either another direction gives it the other sign, or it is a positive combination of those rows.
    """

    def __init__(self, cone: Cone, direction: Entries) -> None:
        self._cone, self._first = cone, direction
        self._directions = [direction]
        self._seen = _signs_in(direction)
        self._run = 0  # about how many signs in a row were reached by a search
        self._known: dict[frozenset[tuple[int, int]], dict[int, Number]] = {}
        self.proofs: dict[int, dict[int, Number]] = {}  # for a column with one sign, the rows
        columns = sorted(cone.space.columns)
        self._settle_all([(j, sign) for j in columns for sign in (1, -1)])
        self.either = [j for j in columns if j not in self.proofs]

    def _settle_all(self, asked: Sequence[tuple[int, int]]) -> None:
        """While signs keep being reached, each search is asked for more of them at once."""
        for done, (j, sign) in enumerate(asked):
            report(f"the sign of coefficient {done // 2 + 1:,} of {len(asked) // 2:,}")
            if (j, sign) not in self._seen and self._run >= _LONG_RUN:
                unseen = dict(pair for pair in asked[done:] if pair not in self._seen)
                is_reached = self._together(islice(unseen.items(), self._run // 2))
                self._run = 2 * self._run if is_reached else self._run // 2
            if (j, sign) not in self._seen:
                self._settle(j, sign)

    def status(self, j: int) -> Status:
        if j in self.proofs:
            return "+inf" if self._first[j] > 0 else "-inf"
        return "either" if j in self._cone.space.columns else "finite"

    def directions_beside(self, main: Entries) -> Iterator[Entries]:
        """Those that are needed, with `main`, to show both signs wherever there are both."""
        missing = {(j, sign) for j in self.either for sign in (1, -1)} - _signs_in(main)
        # The checker scores every row for each direction, so on many rows few are worth a search.
        is_merging = bool(missing and self._floating)
        while missing:
            direction = max(reversed(self._directions), key=lambda d: len(missing & _signs_in(d)))
            shown = _signs_in(direction)
            signs = dict(sorted(missing, key=shown.__contains__)).items()
            if is_merging and not signs <= shown and (is_merging := self._together(signs)):
                direction = self._directions[-1]
            missing -= _signs_in(direction)
            yield direction

    def _together(self, signs: Iterable[tuple[int, int]]) -> bool:
        """Whether one direction was found with all these signs."""
        wanted = list(starmap(self._wanted, signs))
        search = self._floating.decided if self._floating else self._cone.direction
        if (direction := search(wanted)[0]) is not None:
            self._keep(direction)
        return direction is not None

    def _keep(self, direction: Entries) -> None:
        self._directions.append(direction)
        self._seen |= _signs_in(direction)

    def _settle(self, j: int, sign: int) -> None:
        """Find a direction in which column j has this sign, or rows that rule one out."""
        wanted = self._wanted(j, sign)
        key = frozenset(wanted.items())
        if key not in self._known:
            direction, core = self._by_inverse(wanted) or self._by_search(wanted)
            if direction is not None:
                self._keep(direction)
                return
            self._known[key] = core
            self._share(list(core))
        self.proofs[j] = self._known[key]

    def _by_search(self, wanted: Entries) -> _Settled:
        direction, core = self._searched(wanted)
        self._run = 0 if direction is None else self._run + 1
        return direction, core

    def _searched(self, wanted: Entries) -> _Settled:
        if self._floating:
            direction, rows = self._floating.decided([wanted])
            if direction is not None:
                return direction, {}
            if rows and (proof := self._cone.multipliers(rows, wanted)):
                return None, proof
        direction, core = self._cone.direction([wanted])
        positions = self._cone.positions
        return direction, {positions[k]: m for k, m in core.items() if k < len(positions)}

    @cached_property
    def _floating(self) -> FloatCone | None:
        return self._cone.in_floats(self._first)

    def _share(self, positions: list[int]) -> None:
        """Tries the rows of one sign's proof on the other signs, since they often serve."""
        space = self._cone.space
        if not _FEW_SIGNS < len(space) == len(positions) or self._inverse is not None:
            return
        rows = list(map(space.scores, self._cone.data.signed(positions)))
        scaled, sizes = scaled_floats(rows)
        if len(sizes) < len(space):
            return
        try:
            edges = np.linalg.inv(dense(scaled))
        except np.linalg.LinAlgError:
            return
        likely = {}
        for j, weight in self._first.items():
            sign = -1 if weight > 0 else 1
            wanted = self._wanted(j, sign)
            if (j, sign) not in self._seen and frozenset(wanted.items()) not in self._known:
                top = max(Fraction(abs(w), sizes[k]) for k, w in wanted.items())
                terms = [float(w / top / sizes[k]) * edges[k] for k, w in wanted.items()]
                if np.sum(terms, axis=0).max() < 0:
                    likely[frozenset(wanted.items())] = wanted
        if not likely or len((span := Span(rows)).basis) < len(rows):
            return
        by_row, _ = span.multipliers(list(likely.values()))
        for t, key in enumerate(likely):
            core = {positions[k]: -values[t] for k, values in by_row.items() if t in values}
            if min(core.values()) > 0:
                self._known[key] = dict(primitive(core))

    def _wanted(self, j: int, sign: int) -> Entries:
        """The row that scores column j's weight, times the sign."""
        return primitive({k: sign * w for k, w in self._cone.space.columns[j].items()})

    @cached_property
    def _inverse(self) -> tuple[list[Entries], dict[int, Entries]] | None:
        """For each coordinate, the working rows that make it; and the same by row.

        The second are edges of the cone that a basis of the rows bounds. The levels of a category
        give a cone with no other rows, so that this settles all their signs at once.
        """
        rows = self._cone.rows
        if sum(map(len, rows)) > _SPARSE_ENTRIES * len(rows):
            return None
        order = sorted(range(len(rows)), key=lambda k: len(rows[k]))
        units = [{k: 1} for k in range(len(self._cone.space))]
        edges, _ = Span([rows[k] for k in order]).multipliers(units)
        made: list[Entries] = [{} for _ in units]
        for k, edge in edges.items():
            for coordinate, multiplier in edge.items():
                made[coordinate][order[k]] = multiplier
        return made, {order[k]: edge for k, edge in edges.items()}

    def _by_inverse(self, wanted: Entries) -> _Settled | None:
        if self._inverse is None:
            return None
        made, edges = self._inverse
        multipliers = weighted_sum(((weight, made[k]) for k, weight in wanted.items()), tick)
        gaining = [k for k, multiplier in multipliers.items() if multiplier > 0]
        if not gaining:
            return None, {self._cone.positions[k]: -m for k, m in multipliers.items()}
        edge = self._cone.space.at(max((edges[k] for k in gaining), key=len))
        return None if self._cone.wrong_rows(edge, strictly=False) else (edge, {})


def _signs_in(direction: Entries) -> set[tuple[int, int]]:
    return {(j, 1 if weight > 0 else -1) for j, weight in direction.items()}


def sparse_direction(cone: Cone, direction: Entries, either: Sequence[int]) -> Entries:
    """A direction that scores every separated row with few columns.

    A coefficient with one sign is in every such direction, and a finite one in none. So only those
    that may run either way can be spared. A count bounds the effort, so the answer is repeatable.
    """
    if not either:
        return direction
    report("looking for a direction with fewer columns")
    size = sum(map(len, cone.rows)) + len(cone.space) ** 2
    tries = min(max(_EFFORT // size, _LEAST_TRIES), _MOST_TRIES)
    spreads = _spreads(cone, either)
    constant = [j for j in either if not spreads[j] or cone.data.model.inputs[j] is None]
    optional = sorted(
        set(either) - set(constant), key=lambda j: abs(direction.get(j, 0)) * spreads[j]
    )
    best = _with_one_at_most(cone, direction, optional, tries // 2)
    best = best or _backward_elimination(cone, direction, optional, tries)
    if best.keys() & constant:
        best = _without(cone, best, [*constant, *(j for j in optional if j not in best)]) or best
    return best


def _spreads(cone: Cone, columns: Sequence[int]) -> dict[int, int]:
    rows = cone.data.signed(cone.positions)
    sides = [cone.data.model.sides[k] for k in cone.positions]
    spreads = {}
    for j in columns:
        values = [side * row.get(j, 0) for side, row in zip(sides, rows, strict=True)]
        spreads[j] = max(values) - min(values)
    return spreads


def _without(cone: Cone, near: Entries, columns: Collection[int]) -> Entries | None:
    space = cone.space.null_on(Span([cone.space.columns[j] for j in columns]))
    if floating := cone.in_floats(near, space):  # that there is none needs no proof
        return floating.decided().direction
    return cone.within(space).direction()[0]


def _with_one_at_most(
    cone: Cone, near: Entries, optional: Sequence[int], tries: int
) -> Entries | None:
    for kept in [None, *reversed(optional)][:tries]:
        if found := _without(cone, near, [j for j in optional if j != kept]):
            return found
    return None


def _backward_elimination(
    cone: Cone, direction: Entries, optional: Sequence[int], tries: int
) -> Entries:
    """Drop the columns that matter least, many at a time while that works."""
    waiting, dropped = list(optional), set[int]()
    step = max(1, len(waiting) // 2)
    for _ in range(tries):
        dropped |= {j for j in waiting if j not in direction}
        if not (waiting := [j for j in waiting if j in direction]):
            break
        if found := _without(cone, direction, dropped.union(waiting[:step])):
            direction = found
        elif step > 1:
            step = min(step, len(waiting) + 1) // 2
        else:
            del waiting[0]
    return direction
