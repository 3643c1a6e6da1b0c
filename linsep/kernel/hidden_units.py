"""Proofs that a function needs more hidden units: by clauses, or for an AND or OR by colouring.

The clauses must be satisfiable if a network with so many hidden units gets some rows right.

Suppose that such a network exists; one with fewer units can be padded with idle ones. Negating a
hidden unit negates its vote, the weight that the output gives it, so there is one with no negative
vote. Write each hidden unit's values as a binary number, in which the last row is the highest
digit. Of all those networks choose one whose first number is greatest, then its second, and so on.

Each variable is a statement about the chosen network, and each method below says why its clauses
are true of it. So if the clauses contradict each other, there is no such network.

With `radii`, the networks in question are those whose units keep their outputs over each row's box.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from operator import add, sub

from linsep.kernel.functions import Function
from linsep.kernel.schema import INTEGER, INTEGERS, NATURAL, POSITIVE, ListOf, OneOf, OrNull, Record
from linsep.kernel.values import (
    CertificateError,
    Json,
    Number,
    Row,
    Tick,
    TooLarge,
    dot,
    need,
    need_room,
)
from linsep.kernel.verdicts import (
    LABELLED_ROWS,
    LISTED_CORE,
    ListedRows,
    Point,
    check_balance,
    need_positions,
)

# Proofs that clauses cannot all hold, by reverse unit propagation with hints, as in LRAT.
#
# A literal is a variable's number, or minus that number for its negation. A clause says that one of
# its literals is true. To derive a new clause, the lemma, suppose that all its literals are false.
# A known clause with one literal left then makes that literal true, and a known clause with none
# left is a contradiction. The lemma names the clauses to use, in order, so checking it needs no
# search.


Clause = Sequence[int]

LITERALS_PER_TICK = 100_000  # a shorter lemma is checked without a tick at each hint
LEMMAS = ListOf(Record({"clause": INTEGERS, "from": INTEGERS}))


def check_refutation(premises: Sequence[Clause], lemmas: Sequence[Json], tick: Tick) -> None:
    """The lemmas must end in the empty clause. Clauses are numbered from 0, premises first."""
    need(lemmas and not lemmas[-1]["clause"], "the lemmas do not end in a contradiction")
    known = list(premises)
    for lemma in lemmas:
        check_lemma(known, lemma["clause"], lemma["from"], tick)
        known.append(lemma["clause"])


def check_lemma(known: Sequence[Clause], lemma: Clause, hints: Sequence[int], tick: Tick) -> None:
    false = set(lemma)
    need(0 not in false, "a lemma has the literal 0")
    for hint in hints:
        if not 0 <= hint < len(known):
            raise CertificateError("a lemma cites a clause that does not come before it")
        if len(hints) * len(known[hint]) > LITERALS_PER_TICK:
            tick()
        left = [literal for literal in known[hint] if literal not in false]
        if not left:
            tick()
            return
        if len(left) > 1:
            raise CertificateError("a lemma cites a clause that forces nothing")
        false.add(-left[0])
    raise CertificateError("a lemma's clauses reach no contradiction")


# The clauses of a network.


# The checker builds the clauses itself, so a short proof could otherwise fill the memory.
MAX_REFUTED_UNITS = 12
MAX_CLAUSE_LITERALS = 10_000_000  # of all clauses together

STEP_ALONG = Record({"from": INTEGER, "to": INTEGER})  # from one row to another
NO_NETWORK = Record(
    {
        "units": POSITIVE,
        "rows": LABELLED_ROWS,
        "directions": ListOf(STEP_ALONG),
        "mirrors": ListOf(STEP_ALONG),
        "cores": ListOf(Record(LISTED_CORE, {"patterns": INTEGERS})),
        "lemmas": LEMMAS,
    },
    {"decided_by": OneOf("z3", "cadical")},
)


class NetworkClauses:
    """A pattern is a value for each hidden unit: bit j of the number is that of unit j."""

    def __init__(
        self,
        points: Sequence[Point],
        labels: Sequence[int],
        units: int,
        skip: bool,
        tick: Tick,
        radii: Sequence[Row] = (),
    ) -> None:
        if units > MAX_REFUTED_UNITS:
            raise TooLarge(f"a proof about over {MAX_REFUTED_UNITS} units has too many clauses")
        need(all(a < b for a, b in pairwise(points)), "the rows of a proof are not in rising order")
        self.points, self.labels, self.skip, self.tick = points, labels, skip, tick
        self.radii = radii
        self.position: dict[tuple[Number, ...], int] = {
            point: row for row, point in enumerate(points)
        }
        self.units, self.rows, self.patterns = range(units), range(len(points)), range(1 << units)
        self.output_rows = self.rows if skip else range(1)  # without skips, one stands for all
        self.variables = units * len(points) + len(self.patterns) * len(self.output_rows)
        self.clauses: list[Clause] = []
        self.literals = 0
        self.add_labels()
        self.add_votes()
        self.add_order()

    def fires(self, unit: int, row: int) -> int:
        """The variable "this hidden unit fires on this row"."""
        return 1 + unit * len(self.rows) + row

    def says(self, pattern: int, row: int) -> int:
        """The variable "the output would fire on this row if it saw this pattern"."""
        place = pattern * len(self.rows) + row if self.skip else pattern
        return 1 + len(self.units) * len(self.rows) + place

    def new_variable(self) -> int:
        self.variables += 1
        return self.variables

    def add_clause(self, *literals: int) -> None:
        self.tick()
        self.literals += len(literals)
        if self.literals > MAX_CLAUSE_LITERALS:
            raise TooLarge(f"a proof has clauses of over {MAX_CLAUSE_LITERALS:,} literals")
        self.clauses.append(tuple(dict.fromkeys(literals)))

    def add_labels(self) -> None:
        """The output is right on every row, and no vote is negative.

        So it fires on a pattern that has all the units of a true row, and not on a pattern that
        has only units of a false row.
        """
        for pattern in self.patterns:
            on = [unit for unit in self.units if pattern >> unit & 1]
            off = [unit for unit in self.units if not pattern >> unit & 1]
            for row in self.rows:
                if self.labels[row] == 1:
                    self.add_clause(self.says(pattern, row), *(self.fires(j, row) for j in off))
                else:
                    self.add_clause(-self.says(pattern, row), *(-self.fires(j, row) for j in on))

    def add_votes(self) -> None:
        """One more unit never turns the output off. Trading one for another is a fixed step."""
        for unit in self.units:
            for pattern in self.patterns_without(1 << unit):
                for row in self.output_rows:
                    self.add_clause(-self.says(pattern, row), self.says(pattern | 1 << unit, row))
        for i, j in combinations(self.units, 2):
            self.add_slope(
                (self.says(pattern | 1 << i, row), self.says(pattern | 1 << j, row))
                for pattern in self.patterns_without(1 << i | 1 << j)
                for row in self.output_rows
            )

    def patterns_without(self, units: int) -> list[int]:
        return [pattern for pattern in self.patterns if not pattern & units]

    def add_slope(self, steps: Iterable[tuple[int, int]]) -> None:
        """One unit's values before and after steps that all change its score by the same amount.

        The new variable says that this amount is not negative. Then no step turns the unit off,
        and otherwise none turns it on.
        """
        rising = self.new_variable()
        for before, after in steps:
            self.add_clause(-rising, -before, after)
            self.add_clause(rising, before, -after)

    def add_order(self) -> None:
        """No unit's number is below that of the next, or swapping them would give a better choice.

        Each new variable says that the two units agree on this row and on all later ones.
        """
        for unit, following in pairwise(self.units):
            unless_tied: list[int] = []
            for row in reversed(self.rows):
                high, low = self.fires(unit, row), self.fires(following, row)
                tied = self.new_variable()
                self.add_clause(*unless_tied, high, -low)
                self.add_clause(*unless_tied, high, tied)
                self.add_clause(*unless_tied, -low, tied)
                unless_tied = [-tied]

    def step_between(self, start: int, end: int) -> Point:
        need_positions([start, end], len(self.rows), "row")
        need(start < end, "a step does not lead to a later row")
        return tuple(map(sub, self.points[end], self.points[start]))

    def add_direction(self, start: int, end: int) -> None:
        """The step from one row to another changes a unit's score alike wherever it is taken."""
        step, pairs = self.step_between(start, end), []
        for row, point in enumerate(self.points):
            self.tick()
            if (after := self.position.get(tuple(map(add, point, step)))) is not None:
                pairs.append((row, after))
        for unit in self.units:
            self.add_slope((self.fires(unit, a), self.fires(unit, b)) for a, b in pairs)
        if self.skip:
            self.add_slope(
                (self.says(p, a), self.says(p, b)) for p in self.patterns for a, b in pairs
            )

    def reflected(self, start: int, end: int) -> list[int] | None:
        """Each row's image in the mirror that swaps these two; None if that is no symmetry."""
        normal = self.step_between(start, end)
        heights = [dot(normal, point, self.tick) for point in self.points]
        images = []
        for point, label, height in zip(self.points, self.labels, heights, strict=True):
            self.tick()
            way = Fraction(
                heights[start] + heights[end] - 2 * height, heights[end] - heights[start]
            )
            moved = tuple(x + way * d for x, d in zip(point, normal, strict=True))
            image = self.position.get(moved)
            if image is None or self.labels[image] != label:
                return None
            images.append(image)
        return images

    def add_mirror(self, start: int, end: int) -> None:
        """A reflection that keeps the rows and their labels turns networks into networks.

        The rows are in dictionary order, so each step from a row to its later image points the
        same way. If the first unit turned off along one, it would turn on along none, and its
        mirror image would have a greater number. That would be a better choice.
        """
        need(not self.radii, "a mirror need not keep the rows' tolerance")
        images = self.reflected(start, end)
        if images is None:
            raise CertificateError("a mirror is no symmetry of the rows")
        for row, image in enumerate(images):
            if row < image:
                self.add_clause(-self.fires(0, row), self.fires(0, image))

    def add_core(self, core: Json) -> None:
        """No unit tells the two sides of a core apart. With `patterns` it is about the output."""
        rows, multipliers = core["rows"], core["multipliers"]
        need_positions(rows, len(self.rows), "row")
        radii = [self.radii[row] for row in rows] if self.radii else []
        if "patterns" in core:
            radii = [(0,) * len(self.units) + tuple(radius) for radius in radii if self.skip]
            need(len(core["patterns"]) == len(rows), "a core does not have a pattern for each row")
            need_positions(core["patterns"], len(self.patterns), "pattern")
            need_room(sum(len(self.points[row]) for row in rows), 64)
            cases = list(zip(core["patterns"], rows, strict=True))
            points = [self.seen_by_output(pattern, row) for pattern, row in cases]
            values = [[self.says(pattern, row) for pattern, row in cases]]
        else:
            points = [self.points[row] for row in rows]
            values = [[self.fires(unit, row) for row in rows] for unit in self.units]
        if not check_balance(points, multipliers, self.tick, radii) and "patterns" in core:
            self.add_near_output_core(cases, multipliers)
            return
        for variables in values:
            sides = [v if m > 0 else -v for v, m in zip(variables, multipliers, strict=True)]
            self.add_clause(*sides)
            self.add_clause(*(-literal for literal in sides))

    def add_near_output_core(self, cases: list[tuple[int, int]], multipliers: list[int]) -> None:
        """Some row has another pattern. Only on a row's own must the output keep its value."""
        for (_, row), multiplier in zip(cases, multipliers, strict=True):
            need((multiplier > 0) == self.labels[row], "a core has a row on the wrong side")
        self.add_clause(
            *(
                -self.fires(unit, row) if pattern >> unit & 1 else self.fires(unit, row)
                for pattern, row in cases
                for unit in self.units
            )
        )

    def seen_by_output(self, pattern: int, row: int) -> Point:
        hidden = tuple(pattern >> unit & 1 for unit in self.units)
        return hidden + self.points[row] if self.skip else hidden


def check_no_network(function: Function, proof: Json, skip: bool) -> None:
    """No network with `units` hidden units, or with fewer, is right on the rows of the proof."""
    listed = ListedRows(function, proof["rows"])
    units, tick = proof["units"], function.tick
    built = NetworkClauses(listed.points, listed.labels, units, skip, tick, listed.radii)
    for step in proof["directions"]:
        built.add_direction(step["from"], step["to"])
    for step in proof["mirrors"]:
        built.add_mirror(step["from"], step["to"])
    for core in proof["cores"]:
        built.add_core(core)
    check_refutation(built.clauses, proof["lemmas"], function.tick)


# Proofs that so many units joined by AND, or by OR, cannot compute a function.
#
# Under AND every unit fires on every true row, and each false row is excluded by a unit that does
# not fire on it. Under OR the two classes swap. Colour each excluded row with a unit that excludes
# it. No unit is right on all the rows of a core, so a core's excluded rows, a conflict, never have
# one colour. A proof goes through the colourings by cases, and ends each case in a conflict.
#
# With a tolerance, the networks in question are those in which one unit excludes a row's whole box.


# The label of the rows on which a single unit settles the output.
EXCLUDED_LABEL = {"and": 0, "or": 1}

# A case is the position of the core that ends it, or null if it goes on in a later branch.
COLOUR_BRANCH = Record({"row": NATURAL, "cases": ListOf(OrNull(NATURAL))})
NO_COLOURING = Record(
    {
        "units": POSITIVE,
        "rows": LABELLED_ROWS,
        "cores": ListOf(Record(LISTED_CORE)),
        "branches": ListOf(COLOUR_BRANCH),
    }
)


def check_no_colouring(function: Function, proof: Json, excluded: int) -> None:
    """No `units` units, or fewer, exclude the rows of the proof. The branches come depth first.

    A branch has a case for each colour in use. While a colour is unused it has one case more, which
    stands for all the unused ones, since nothing tells those apart.
    """
    listed = ListedRows(function, proof["rows"])
    conflicts = []
    for core in proof["cores"]:
        listed.check_core(core, function.tick)
        conflicts.append({row for row in core["rows"] if listed.labels[row] == excluded})
    pending: list[tuple[frozenset[int], ...]] = [()]  # open cases, as the rows of each colour
    for branch in proof["branches"]:
        need(pending, "a branch belongs to no case")
        row, cases, colours = branch["row"], branch["cases"], pending.pop()
        need_positions([row], len(listed.points), "row")
        need(listed.labels[row] == excluded, "a branch is on a row that no unit has to exclude")
        choices = colours if len(colours) == proof["units"] else (*colours, frozenset())
        need(len(cases) == len(choices), "a branch does not have a case for each unit")
        need_room((len(pending) + cases.count(None)) * sum(map(len, colours)), 512)
        for colour in reversed(range(len(choices))):
            function.tick()
            members, core = choices[colour] | {row}, cases[colour]
            if core is None:
                pending.append((*colours[:colour], members, *colours[colour + 1 :]))
            else:
                need_positions([core], len(conflicts), "core")
                need(conflicts[core] <= members, "a case ends in a core that it does not have")
    need(not pending, "a case is left open")
