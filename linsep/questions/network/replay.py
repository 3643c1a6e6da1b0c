"""The proof of a lower bound on the hidden units, as data for Lean's clause replay.

Lean takes no clause on trust. Each premise that the lemmas use comes with its reason, from which
`Linsep/Encoding.lean` builds the clause again. The proof is cut into parts, each a theorem of its
own, since Lean keeps every step of a computation until its theorem is done.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from math import lcm
from operator import mul
from typing import NamedTuple

from linsep.errors import InputError
from linsep.kernel.hidden_units import NetworkClauses
from linsep.model.answers import Core, CoreRow, LocatedRow, NearCore
from linsep.model.codec import to_json
from linsep.model.functions import Function, Row
from linsep.model.moved import exactly_balanced, radii_of
from linsep.model.proofs import ListedCore
from linsep.present.provers.lean import RING, truth, with_negatives
from linsep.present.provers.statement import times_denominator
from linsep.present.provers.syntax import argument, flowed, integer_list, listing
from linsep.questions.network.layers import Lemma, Network, NoNetwork, Step
from linsep.questions.network.sat import lemmas_refuting, used_clauses
from linsep.runtime.limits import tick

# Lean takes some twenty minutes for so many. Parity of six needs 1,700,000.
MAX_STEPS = 4_000_000
# A step is a hint. A clause, and each product in a core or a mirror, take about as long as so many.
_STEPS_PER_CLAUSE, _STEPS_PER_PRODUCT = 20, 2
_STEPS_PER_PART = 10_000  # Lean then needs a few hundred MB for it
_LEAVES = 128  # in one definition of a table, since Lean is slow to read a long term

Explanation = Callable[[int, Sequence[int]], str]  # from a clause's place in its group and literals


class Atom(NamedTuple):
    """What a variable says, as in `Linsep/Encoding.lean`."""

    kind: str
    arguments: tuple[object, ...]

    def __str__(self) -> str:
        return _term(self.kind, *self.arguments)


class _Group(NamedTuple):
    """Clauses in a row that hold for the same kind of reason."""

    start: int
    explain: Explanation
    products: int  # that Lean takes to check what they share


def _term(constructor: str, *arguments: object) -> str:
    return " ".join([f".{constructor}", *map(str, arguments)])


class _ExplainedClauses(NetworkClauses):
    """The kernel's clauses, with the meaning of each variable and the reason for each clause.

    Lean's points are the `moved` ones, and then the rows, which stay the highest digits.
    """

    def __init__(
        self, function: Function, proof: NoNetwork, moved: int, *, skip: bool, near: bool
    ) -> None:
        self._first = moved
        self._groups: list[_Group] = []
        self._further: dict[int, Atom] = {}
        self.spelt: list[tuple[int, ...]] = []  # the clauses, with any literal that is repeated
        # The kernel's own scales, on which it depends where a mirror lies.
        columns = zip(*(row.x for row in proof.rows), strict=True)
        self._scales = [lcm(*(value.denominator for value in column)) for column in columns]
        points = [tuple(map(int, self._scaled(row.x))) for row in proof.rows]
        radii = [self._scaled(radii_of(function, row.x)) for row in proof.rows] if near else []
        super().__init__(points, [row.y for row in proof.rows], proof.units, skip, tick, radii)

    def _scaled(self, x: Row) -> Row:
        return tuple(value * scale for value, scale in zip(x, self._scales, strict=True))

    def atom(self, literal: int) -> Atom:
        place, rows = abs(literal) - 1, len(self.rows)
        if place < len(self.units) * rows:
            return Atom("fires", (place // rows, self._first + place % rows))
        pattern, row = divmod(place - len(self.units) * rows, len(self.output_rows))
        if pattern in self.patterns:
            return Atom("says", ((pattern, self._first + row if self.skip else 0),))
        # A lemma may have a variable that no premise has, and any meaning will do for it.
        return self._further.get(abs(literal), Atom("tied", (0, 0)))

    def _group(self, number: int) -> _Group:
        return self._groups[bisect_right(self._groups, number, key=lambda group: group.start) - 1]

    def reason(self, number: int) -> str:
        group = self._group(number)
        return group.explain(number - group.start, self.spelt[number])

    def steps(self, numbers: Iterable[int]) -> Iterator[int]:
        """What it costs Lean to check each of these clauses, in order."""
        last = None
        for group in map(self._group, numbers):
            yield _STEPS_PER_CLAUSE + (group is not last) * group.products * _STEPS_PER_PRODUCT
            last = group

    def _begin(self, explain: Explanation, summed_points: int = 0) -> None:
        products = summed_points * (len(self._scales) + 1)
        self._groups.append(_Group(len(self.clauses), explain, products))

    def add_clause(self, *literals: int) -> None:
        super().add_clause(*literals)
        self.spelt.append(literals)

    def add_labels(self) -> None:
        rows = len(self.rows)
        self._begin(lambda k, _: _term("label", k // rows, self._first + k % rows))
        super().add_labels()

    def add_votes(self) -> None:
        def explain(k: int, literals: Sequence[int]) -> str:
            case = self.atom(literals[0]).arguments[0]
            assert isinstance(case, tuple)
            return _term("vote", k // (len(self.patterns) // 2 * len(self.output_rows)), *case)

        self._begin(explain)
        super().add_votes()

    def add_slope(self, steps: Iterable[tuple[int, int]]) -> None:
        steps = list(steps)
        if steps:
            (kind, start), (_, stop) = map(self.atom, steps[0])
            slope = Atom("rises" if kind == "fires" else "lifts", (*start, stop[-1]))
            self._further[self.variables + 1] = slope

        def explain(_: int, literals: Sequence[int]) -> str:
            ends = (self.atom(literal).arguments[-1] for literal in literals[1:])
            name = "step" if slope.kind == "rises" else "outputStep"
            return _term(name, *slope.arguments, *ends, truth(literals[0] < 0))

        self._begin(explain)
        super().add_slope(steps)

    def add_order(self) -> None:
        places = [(j, self._first + row) for j in self.units[:-1] for row in reversed(self.rows)]
        for variable, place in enumerate(places, self.variables + 1):
            self._further[variable] = Atom("tied", place)

        def explain(k: int, _: Sequence[int]) -> str:
            place, kind = places[k // 3], k % 3
            return _term("tie", *place, truth(kind == 2)) if kind else _term("order", *place)

        self._begin(explain)
        super().add_order()

    def add_named_mirror(self, name: str, step: Step, denominator: int) -> str:
        """Returns Lean's definition of the mirror, for points that are listed times this number."""

        def explain(_: int, literals: Sequence[int]) -> str:
            return _term("mirror", name, self.atom(literals[0]).arguments[1])

        self._begin(explain, 5 * len(self.rows))
        self.add_mirror(*step)
        normal = self.step_between(*step)
        low, high = (sum(map(mul, normal, self.points[row])) for row in step)
        slopes = (-2 * d * scale for d, scale in zip(normal, self._scales, strict=True))
        height = integer_list([(low + high) * denominator, *slopes], ",")
        images = integer_list(self.reflected(*step) or [], ",")
        fields = f"{step[0]}, {step[1]}, {(high - low) * denominator}, {height}, {images}"
        return flowed(f"noncomputable def {name} : Mirror := ⟨{fields}⟩")

    def add_placed_core(self, core: ListedCore, places: Sequence[int]) -> None:
        """`places` are the core's points, which balance exactly."""
        moved = min(places) < self._first

        def explain(k: int, _: Sequence[int]) -> str:
            sites: Sequence[object] = places
            if core.patterns:
                sites = [(p, q * self.skip) for p, q in zip(core.patterns, places, strict=True)]
            sign = 1 if k % 2 or (moved and core.patterns) else -1
            pairs = zip(core.multipliers, sites, strict=True)
            terms = listing((f"({argument(sign * m)}, {site})" for m, site in pairs), ",")
            if core.patterns:
                return _term("nearCore" if moved else "outputCore", terms)
            return _term("core", k // 2, terms)

        self._begin(explain, 2 * len(places))
        self.add_core(to_json(core))


def _from_core(function: Function, core: Core, *, skip: bool) -> NoNetwork:
    """The bound that any core gives, as clauses. Unit propagation alone refutes them."""
    signed: dict[LocatedRow, int] = {}
    for x, y, multiplier, _ in sorted(core, key=lambda row: row.x):
        row = LocatedRow(x, y)
        signed[row] = signed.get(row, 0) + (multiplier if y else -multiplier)
    rows = range(len(signed))
    listed = ListedCore(tuple(rows), tuple(signed.values()), (0,) * len(rows) if skip else ())
    shape = 0 if skip else 1, tuple(signed), (), (), (listed,)
    near = core.within_tolerance
    built = _ExplainedClauses(function, NoNetwork(*shape, ()), 0, skip=skip, near=near)
    built.add_core(to_json(listed))
    return NoNetwork(*shape, tuple(lemmas_refuting(built.clauses)))


class Replay:
    """Lean's definitions and lemmas, which end in `no_net`: no network has `units` hidden units."""

    def __init__(self, function: Function, found: Network, core: Core, denominator: int) -> None:
        self._skip, self._denominator = found.skip, denominator
        self._proof = proof = found.proof or _from_core(function, core, skip=found.skip)
        self.units = proof.units
        self._moved: dict[tuple[int, Row], int] = {}  # a row and a point of its box, with its place
        near = found.within_tolerance
        cores = [self._balanced(function, listed, near=near) for listed in proof.cores]
        self.near, first = bool(self._moved), len(self._moved)
        self._built = built = _ExplainedClauses(function, proof, first, skip=found.skip, near=near)
        for step in proof.directions:
            built.add_direction(*step)
        self._mirrors = [
            built.add_named_mirror(f"mirror{k}", step, denominator)
            for k, step in enumerate(proof.mirrors)
        ]
        for listed, points in zip(proof.cores, cores, strict=True):
            places = [self._moved.get((row, x), first + row) for row, x in points]
            built.add_placed_core(listed, places)
        values = (value for _, x in self._moved for value in x)
        self.parts = lcm(*(Fraction(value * denominator).denominator for value in values))

    def _balanced(
        self, function: Function, core: ListedCore, *, near: bool
    ) -> list[tuple[int, Row]]:
        """The core's rows, each with its values, which may have moved to balance exactly."""
        points = [self._proof.rows[row].x for row in core.rows]
        if near and (self._skip or not core.patterns):
            sides = zip(points, core.multipliers, strict=True)
            rows = NearCore(CoreRow(x, int(m > 0), abs(m)) for x, m in sides)
            points = [row.x for row in exactly_balanced(function, rows)]
        for row, x in zip(core.rows, points, strict=True):
            if x != self._proof.rows[row].x:
                self._moved.setdefault((row, x), len(self._moved))
        return list(zip(core.rows, points, strict=True))

    def __str__(self) -> str:
        return "\n".join([*self._problem(), *self._mirrors, *self._refutation()])

    def _problem(self) -> Iterator[str]:
        rows, first = self._proof.rows, len(self._moved)
        points = [*self._moved, *((k, row.x) for k, row in enumerate(rows))]

        def values(x: Row, parts: int = 1) -> str:
            return integer_list(times_denominator(x, self._denominator * parts), ",")

        listed = [f"({values(x, self.parts)}, {truth(rows[k].y)})" for k, x in points]
        yield _table("points", "(List Int × Bool)", listed)
        if self.near:
            yield _table("centres", "(List Int)", [values(rows[k].x) for k, _ in points])
        owners = integer_list((first + k for k, _ in self._moved), ",")
        yield f"""noncomputable def problem : Problem where
  size := {len(points)}
  point p := (points.get p).1
  label p := (points.get p).2
{flowed(f"owner p := List.getD {owners} p p", 2)}
  skip := {truth(self._skip)}
  units := {self.units}
"""

    def _refutation(self) -> Iterator[str]:
        built, given = self._built, len(self._built.clauses)
        used = sorted(used_clauses(self._proof.lemmas, given))
        premises = [number for number in used if number < given]
        lemmas = [self._proof.lemmas[number - given] for number in used[len(premises) :]]
        costs = [*built.steps(premises), *(max(len(c.hints), _STEPS_PER_CLAUSE) for c in lemmas)]
        _limit_steps(sum(costs))
        clauses = [*(built.spelt[number] for number in premises), *(c.clause for c in lemmas)]
        variables = sorted({abs(literal) for clause in clauses for literal in clause}) or [1]
        n, base = len(variables), len(used) + 1
        bits = {sign * v: k + n * (sign < 0) for k, v in enumerate(variables) for sign in (1, -1)}
        digits = {number: k for k, number in enumerate(used, 1)}
        yield _table("atoms", "Atom", [f"({built.atom(variable)})" for variable in variables])
        masks = (sum(1 << bits[literal] for literal in set(clause)) for clause in clauses)
        # Lean takes about twice as long with an ordinary numeral.
        yield _table("clauses", "Nat", [f"(nat_lit {mask:#x})" for mask in masks])
        items = [
            f"({built.reason(k)}, {integer_list(map(bits.__getitem__, built.spelt[k]), ',')})"
            for k in premises
        ]
        items += [hex(_packed(lemma, digits, base)) for lemma in lemmas]
        steps = []
        for start, stop in _parts(costs, len(premises)):
            test, lemma = f"follows {n} {base} clauses", "replay consistent"
            if start < len(premises):
                test, lemma = f"premise problem {n} atoms clauses", "normal.premises"
            listed = ",\n  ".join(items[start:stop])
            yield (
                f"theorem part{start} : passes ({test}) {stop} [\n  {listed}] {start} := by\n"
                "  decide +kernel\n"
            )
            steps.append(f"  have known := {lemma} part{start} known\n")
        yield f"""theorem no_net {RING.binders} (net : Net R) :
    ¬ net.Normal problem.toPoints problem.skip problem.units := by
  intro normal
  have consistent := truthOf_consistent (n := {n}) (by decide) atoms (net.Holds problem.toPoints)
  have known := consistent.nothing_known clauses
{"".join(steps)}  exact contradiction {len(used) - 1} (by decide +kernel) known
"""


def _limit_steps(steps: int) -> None:
    if steps > MAX_STEPS:
        raise InputError(
            f"This is too large to export: the proof of the bound takes {steps:,} steps, and the "
            f"limit in Lean is {MAX_STEPS:,}. `linsep network --json` still gives the certificate."
        )


def _packed(lemma: Lemma, digits: dict[int, int], base: int) -> int:
    tick()
    number = 0
    for hint in reversed(dict.fromkeys(lemma.hints)):
        number = number * base + digits[hint]
    return number


def _parts(costs: Sequence[int], premises: int) -> Iterator[tuple[int, int]]:
    """Where each part starts and stops. None has both premises and lemmas."""
    start = total = 0
    for stop, cost in enumerate(costs, 1):
        total += cost
        if total >= _STEPS_PER_PART or stop in (premises, len(costs)):
            yield start, stop
            start, total = stop, 0


def _table(name: str, kind: str, values: Sequence[str]) -> str:
    """Definitions that end in the `Tree` of this name, with these values in order."""
    definitions: list[str] = []

    def define(name: str, values: Sequence[str]) -> str:
        if len(values) > _LEAVES:
            even, odd = define(f"{name}0", values[::2]), define(f"{name}1", values[1::2])
            body = f".node {even} {odd}"
        else:
            body = _tree(values)
        definitions.append(f"noncomputable def {name} : Tree {kind} :=\n  {body}\n")
        return name

    define(name, values)
    text = "".join(definitions)
    return with_negatives(text, text.count("-"))


def _tree(values: Sequence[str]) -> str:
    if len(values) == 1:
        return f".leaf {values[0]}"
    return f".node ({_tree(values[::2])})\n  ({_tree(values[1::2])})"
