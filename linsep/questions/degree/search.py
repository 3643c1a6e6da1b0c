"""The least degree of a polynomial whose sign is the function: its threshold degree.

Each degree in turn is a question of linear separability, once the rows are lifted to their
monomials (the Veronese map). A core there is the dual witness that rules the degree out.

On data with a tolerance, the search adds the corners of the rows' boxes that its polynomial gets
wrong, until it is right on all the boxes or there is a core (Kelley's cutting planes).
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, combinations_with_replacement, compress, count
from math import comb, lcm, prod
from typing import Annotated, NamedTuple

import numpy as np

from linsep.errors import InputError, Undecided
from linsep.inequalities import fires
from linsep.kernel import Json, TooLarge
from linsep.kernel.rules.degree import unsure_rows
from linsep.model import bits
from linsep.model.answers import GE, Core, CoreRow, LocatedRow, NearCore, Unit
from linsep.model.arrays import largest
from linsep.model.codec import NOT_STORED, Stored, first_keys, from_json
from linsep.model.documents import kernel_sample
from linsep.model.functions import TRUE, Circuit, Function, Row, Sample, Table
from linsep.model.moved import Moved, MovedRows, has_tolerance, with_moved, worst_corner
from linsep.model.numbers import Number, counted
from linsep.model.rows import is_bipolar
from linsep.runtime.limits import grace_period, seconds_left, share_of_time, tick
from linsep.runtime.progress import Stage
from linsep.solve.data.decide import separate
from linsep.solve.data.points import Balance, ExactPoints
from linsep.solve.listed import listable, refuse_twins
from linsep.solve.tightest import tightest

_MAX_ROWS = 1 << 16  # every row is lifted and checked
MAX_MONOMIALS = 2_500  # a core has about as many rows, and is solved exactly
_MAX_ENTRIES = 1 << 24  # rows times monomials
_FEW_MONOMIALS = 32  # up to so many, it is cheap to look for a polynomial with few terms
_INTERPOLATED_INPUTS = 16  # the Möbius transform lists every row, don't-cares too
_TRIED_CELLS = 200_000  # rows times terms and inputs. Past this, a safe factor is used untested
_UNSETTLED = "A lower degree fits the stored values, but none was found that clears the tolerance."

Monomial = tuple[int, ...]  # the positions of its factors among the inputs


# The certificate.


class Term(NamedTuple):
    inputs: tuple[str, ...]  # the names of its factors. A square has one twice
    coefficient: int


@first_keys("degree", "lower_bound")
@dataclass(frozen=True)
class Polynomial:
    """True where the terms sum to 0 or more. The core balances on all monomials below the bound."""

    terms: Annotated[tuple[Term, ...] | None, Stored(default=None)]  # None if it stopped early
    lower_bound: int
    core: Annotated[Core, Stored(default=Core())]
    limit: Annotated[str, NOT_STORED] = ""  # a sentence, where size left the degree open
    moved: MovedRows = ()  # the rows of the core that are moved within the tolerance

    @property
    def degree(self) -> int | None:
        return None if self.terms is None else total_degree(self.terms)


def polynomial_from_json(document: Json) -> Polynomial:
    """Like terms are collected, since an answer written by hand may repeat a monomial."""
    found = from_json(Polynomial, document)
    if found.terms is None:
        return found
    position = {name: j for j, name in enumerate(document["inputs"])}
    totals: Counter[tuple[str, ...]] = Counter()
    for inputs, coefficient in found.terms:
        totals[tuple(sorted(inputs, key=position.__getitem__))] += coefficient
    return replace(found, terms=tuple(Term(*term) for term in totals.items() if term[1]))


# Monomials and values, which the report and the theorem need too.


def total_degree(terms: Sequence[Term]) -> int:
    return max((len(term.inputs) for term in terms), default=0)


def monomials_up_to(n: int, degree: int, *, powers: bool) -> Iterator[Monomial]:
    """The products of 1 to `degree` of `n` inputs.

    Without `powers` no input is repeated: on two values, a square is a linear function.
    """
    choose = combinations_with_replacement if powers else combinations
    return (monomial for size in range(1, degree + 1) for monomial in choose(range(n), size))


def monomial_count(n: int, degree: int, *, powers: bool) -> int:
    """How many `monomials_up_to` gives."""
    return (comb(n + degree, n) if powers else sum(comb(n, k) for k in range(degree + 1))) - 1


def by_position(function: Function, terms: Sequence[Term]) -> list[tuple[int, Monomial]]:
    """Each term's coefficient and monomial."""
    position = {name: i for i, name in enumerate(function.inputs)}
    return [(c, tuple(position[name] for name in names)) for names, c in terms]


def value_at(terms: Sequence[tuple[int, Monomial]], x: Sequence[Number]) -> Number:
    return sum(c * prod(x[i] for i in monomial) for c, monomial in terms)


def evaluator(function: Function, terms: Sequence[Term]) -> Callable[[Row], Number]:
    return partial(value_at, by_position(function, terms))


def strict_factor(function: Function, terms: Sequence[Term]) -> int | None:
    """A factor k such that k·p + 1 is positive where p ≥ 0, and negative on the other rows.

    None when p is nowhere zero already.
    """
    size = len(terms) + len(function.inputs)
    if isinstance(function, Circuit) or function.row_count * size > _TRIED_CELLS:
        # Every value of p is a multiple of one over this denominator.
        scale = lcm(*function.scales) if isinstance(function, Sample) else 1
        denominator: int = scale ** total_degree(terms)
        return 2 * denominator
    value = evaluator(function, terms)
    values = {value(x) for x, _ in function.rows()}
    if 0 not in values:
        return None
    return max((1 // -v + 1 for v in values if v < 0), default=1)


def strict_terms(terms: Sequence[Term], factor: int | None) -> list[Term]:
    """The terms of `factor`·p + 1, which is nowhere zero."""
    if factor is None:
        return list(terms)
    constant = factor * sum(term.coefficient for term in terms if not term.inputs) + 1
    scaled = [Term(names, factor * c) for names, c in terms if names]
    return [Term((), constant), *scaled] if constant else scaled


# The search.


class _Bound(NamedTuple):
    """The core rules out every degree below this one."""

    degree: int
    core: Core
    moved: tuple[Moved, ...] = ()


def lowest_polynomials(function: Function, found: Unit | Core) -> Iterator[Polynomial]:
    """Answers for the checker to try, the best first. `found` is the certificate of `check`.

    The lowest polynomial found in time comes with each bound, from the highest down. Last come the
    bounds alone, in case it is the polynomial that is too large to check.
    """
    if isinstance(found, Unit):
        yield _linear(function, found)
        return
    terms, bounds, limit = _search(listable(function, "degree", _MAX_ROWS), found)
    for kept in dict.fromkeys([terms, None]):
        for bound, core, moved in reversed(bounds):
            yield Polynomial(kept, bound, core, limit, moved)
            limit = limit or "A fuller answer was found, but was too large to check."


def _search(
    function: Table | Sample, found: Core
) -> tuple[tuple[Term, ...] | None, list[_Bound], str]:
    """The terms, the bounds in rising order, and the limit on size that stopped it, if any."""
    with grace_period():  # the verdict's core is already a bound worth giving
        points = ExactPoints.of(function)
        refuse_twins(function, points, "polynomial")
    with Stage("interpolate") as stage:
        exact = _interpolated(function)
        stage.outcome = f"degree {len(exact[-1].inputs)} will do" if exact else "skipped"
    bounds, two_valued = [_Bound(2, found)], points.boolean or is_bipolar(function)
    for degree in count(2):
        if exact and degree == len(exact[-1].inputs):
            break
        try:
            with Stage(f"degree {degree}", counted(len(points), "row")) as stage:
                monomials = _monomials(points, degree, powers=not two_valued)
                outcome = _of_degree(function, points, monomials)
                stage.outcome = f"{counted(len(monomials), 'monomial')}; {_outcome_text(outcome)}"
        except Undecided as error:
            return exact, bounds, "" if seconds_left() <= 0 else f"The search gave up: {error}."
        except InputError as error:
            if not exact and degree == 2:
                raise
            return exact, bounds, str(error)
        if isinstance(outcome, Unit):
            settled = bounds[-1].degree == degree
            return _terms(function, monomials, outcome), bounds, "" if settled else _UNSETTLED
        if outcome:
            bounds.append(outcome)
    return exact, bounds, ""


def _outcome_text(outcome: Unit | _Bound | None) -> str:
    if isinstance(outcome, Unit):
        return "found a polynomial"
    return f"ruled out by a core of {len(outcome.core):,}" if outcome else "left open"


def _of_degree(
    function: Table | Sample, points: ExactPoints, monomials: list[Monomial]
) -> Unit | _Bound | None:
    """Coefficients, or a core. None if the tolerance leaves this degree open."""
    found, above = _separated(points, monomials), len(monomials[-1]) + 1
    if not isinstance(found, Unit):
        return _Bound(above, points.core(found, function))
    if not has_tolerance(function) or not (moved := _violated_corners(function, monomials, found)):
        return found
    stored = function.row_count  # the moved rows come after these
    with suppress(Undecided), share_of_time(0.5):  # a higher degree may clear the tolerance sooner
        while True:
            rows = with_moved(function, moved)
            points = ExactPoints.of(rows)
            found = _separated(points, monomials)
            if not isinstance(found, Unit):
                used = tuple(moved[k - stored] for k in found if k >= stored)
                core = points.core(found, rows)
                return _Bound(above, NearCore(core) if used else core, used)
            if not (violated := _violated_corners(function, monomials, found)):
                return found
            if not (new := [row for row in violated if row not in moved]):
                break
            moved += new
    return None


def _monomials(points: ExactPoints, degree: int, *, powers: bool) -> list[Monomial]:
    n = points.x.shape[1]
    total = monomial_count(n, degree, powers=powers)
    if total > MAX_MONOMIALS or total * len(points) > _MAX_ENTRIES:
        raise InputError(
            f"The search is too large to try: degree {degree} has {total:,} monomials on "
            f"{len(points):,} rows. The limits are {MAX_MONOMIALS:,} monomials, and "
            f"{_MAX_ENTRIES:,} for their product with the rows."
        )
    return list(monomials_up_to(n, degree, powers=powers))


def _lifted(points: ExactPoints, monomials: list[Monomial]) -> ExactPoints:
    """Each row as the values of these monomials, over one denominator."""
    degree = len(monomials[-1])
    fits = max(largest(points.x), points.one) ** degree < 2**61  # in 64-bit integers
    x = points.x if fits else points.x.astype(object)
    columns = []
    for monomial in monomials:
        tick()
        columns.append(x[:, monomial].prod(axis=1) * points.one ** (degree - len(monomial)))
    return ExactPoints(np.column_stack(columns), points.y, points.one**degree, points.numbers)


def _separated(points: ExactPoints, monomials: list[Monomial]) -> Unit | Balance:
    return separate(_lifted(points, monomials), sparse=len(monomials) <= _FEW_MONOMIALS)[0]


def _violated_corners(sample: Sample, monomials: list[Monomial], unit: Unit) -> list[Moved]:
    """The worst corner of each box on which the polynomial may be wrong."""
    pairs = zip([unit.bias, *unit.weights], [(), *monomials], strict=True)
    terms = [(coefficient, Counter(inputs)) for coefficient, inputs in pairs if coefficient]
    try:
        return [worst_corner(sample, *row) for row in unsure_rows(kernel_sample(sample), terms)]
    except TooLarge as error:
        raise Undecided(str(error)) from None


def _terms(function: Function, monomials: list[Monomial], unit: Unit) -> tuple[Term, ...]:
    pairs = zip([(), *monomials], [unit.bias, *unit.weights], strict=True)
    names = function.inputs
    return tuple(Term(tuple(names[i] for i in inputs), c) for inputs, c in pairs if c)


def _linear(function: Function, unit: Unit) -> Polynomial:
    """A separable function has degree 1, or 0 if it is constant."""
    rows = _row_of_each_output(function, unit) if any(unit.weights) else []
    if len(rows) < 2:
        always_true = rows[0].y == 1 if rows else unit.bias >= 0
        return Polynomial(() if always_true else (Term((), -1),), 0, Core())
    terms = _terms(function, [(i,) for i in range(len(function.inputs))], unit)
    return Polynomial(terms, 1, Core(CoreRow(x, y, 1, line) for x, y, line in rows))


def _row_of_each_output(function: Function, unit: Unit) -> list[LocatedRow]:
    """A false row and a true row, where the function has them. They rule out degree 0."""
    if not isinstance(function, Circuit) or function.care != TRUE:
        return tightest(function, unit, 1)
    # Every row is defined, so those of lowest and highest score will do, and need no diagram.
    extremes = [tuple(int(sign * weight > 0) for weight in unit.weights) for sign in (-1, 1)]
    rows = {int(fires(unit.score(x), GE)): x for x in extremes}
    return [LocatedRow(x, y) for y, x in rows.items()]


def _interpolated(function: Table | Sample) -> tuple[Term, ...] | None:
    """The polynomial that equals f − 1, by the Möbius transform, if short enough to check."""
    n = len(function.inputs)
    if isinstance(function, Sample) or n > _INTERPOLATED_INPUTS:
        return None
    values = np.zeros(1 << n, dtype=np.int64) - 1
    values[list(bits.members(function.true))] = 0
    for i in range(n):
        halves = values.reshape(1 << i, 2, -1)
        halves[:, 1] -= halves[:, 0]
    used = values.nonzero()[0].tolist()
    if len(used) * function.row_count > _MAX_ENTRIES:
        return None
    used.sort(key=lambda k: (k.bit_count(), -k))
    names = (tuple(compress(function.inputs, bits.row_at(k, n))) for k in used)
    return tuple(map(Term, names, values[used].tolist()))
