"""Putting someone's own answer to the checker, and finding what fails in one that it rejects.

A forward error bound also tells whether a network that is right could be wrong in floating point.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from operator import mul
from typing import Any, NamedTuple, Self

from linsep.answers.contract import UnderConvention
from linsep.errors import Undecided
from linsep.inequalities import least_firing, may_score_zero, readings
from linsep.kernel import CertificateError, Claim, Json, stored_function
from linsep.kernel.answers import Units
from linsep.kernel.networks import (
    SPARSE_TABLE,
    THRESHOLDS,
    RowScan,
    WholeLayers,
    WrongRow,
    whole_layers,
)
from linsep.kernel.rules.closest import outputs_under
from linsep.kernel.rules.verify import MarginClaim
from linsep.model import bits, documents
from linsep.model.answers import Convention, Decision, LocatedRow, Unit, Unknown
from linsep.model.circuits import simulate
from linsep.model.codec import from_json
from linsep.model.documents import function_to_json, kernel_sample
from linsep.model.functions import Circuit, Function, Row, Sample, SparseColumns, Table
from linsep.model.moved import has_tolerance
from linsep.model.numbers import Number, counted
from linsep.model.rows import as_sample, located_row
from linsep.present.reports import how_to_be_exact, tolerance_text
from linsep.questions.check.answer import Checking
from linsep.questions.verify.attempts import (
    Attempt,
    Certified,
    OwnNetwork,
    OwnRefutation,
    OwnTrace,
    OwnUnit,
)
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage
from linsep.solve.circuits.structure import first_use_order

_SHOWN = 20  # wrong rows that are listed; the rest are only counted
_SHOWN_PRODUCTS = 200_000  # a listed row is worked out in fractions, so a large network gets fewer
_QUICK_PRODUCTS = 1 << 27  # the checker does so many in about a second
_PRECISION = {"float64": 53, "float32": 24}  # bits


class Failures(NamedTuple):
    rows: tuple[LocatedRow, ...]  # the first of those that are wrong
    total: int | None  # None where the rows are too many to count


class Imbalance(NamedTuple):
    """A place where the two sums of a refutation differ."""

    input: str | None  # None is the bias
    true: Number
    false: Number


def _is_right(score: Number, y: int, convention: Convention) -> bool:
    return (score > 0) == y if score else may_score_zero(y, convention)


def is_accepted(function: Function, convention: Convention, attempt: Certified) -> bool:
    try:
        _claims(function, convention, attempt)
    except CertificateError:
        return False
    return True


def _claims(function: Function, convention: Convention, attempt: Certified) -> list[Claim]:
    """Raises `Ambiguous` where the attempt is right only by what looks like rounding noise."""
    claims = documents.accept(attempt_document(function, convention, attempt))
    if isinstance(function, Sample) and function.origin.default_radii:
        from linsep.answers.noise import may_hold_noise, refuse_noise  # loads NumPy

        if type(attempt) is OwnUnit:
            refuse_noise(function, [attempt.whole()])
        elif isinstance(attempt, OwnNetwork) and not attempt.hidden:
            refuse_noise(function, [attempt.output.whole()])
        elif isinstance(attempt, OwnNetwork) and may_hold_noise(function):
            Checking(convention, None).answer(LazyFunction.of(function))  # as `network` does
    return claims


def attempt_document(function: Function, convention: Convention, attempt: Certified) -> Json:
    document_of = partial(documents.answer_to_json, function=function, convention=convention)
    if isinstance(attempt, OwnRefutation):
        return document_of("check", decision=Decision(attempt.rows, "user"))
    order = first_use_order(function) if isinstance(function, Circuit) else ()
    if isinstance(attempt, OwnUnit):
        return document_of("check", decision=Decision(attempt.whole(), "user", order))
    document = document_of("verify", decision=Decision(Unknown(""), "user", order))
    del document["verdict"], document["reason"]
    return document | {
        "layers": [[unit._asdict() for unit in layer] for layer in attempt.layers],
        "activation": attempt.activation,
        "skip": attempt.skip and bool(attempt.hidden),
    }


def network_from_json(document: Json) -> OwnNetwork:
    layers = tuple(tuple(from_json(OwnUnit, unit) for unit in x) for x in document["layers"])
    skip = document.get("skip", False) or len(layers) == 1
    return OwnNetwork(layers, document["activation"], skip)


def _scaled_layers(function: Function, network: OwnNetwork) -> tuple[Any, WholeLayers]:
    """The function and the network as the checker holds them."""
    keys = {"inputs": function.inputs, "function": function_to_json(function)}
    stored = stored_function(keys, tick)
    return stored, whole_layers(stored, network.layers, network.activation, network.skip)


def _rows_that_a_unit_fails(function: Function, convention: Convention, unit: Unit) -> Failures:
    if isinstance(function, Table):
        wrong = 0
        for strict in readings(convention):
            fired = bits.unit_mask(unit.weights, unit.bias - strict)
            wrong |= fired & function.false | ~fired & function.true
        rows = (located_row(function, k) for k in islice(bits.members(wrong), _SHOWN))
        return Failures(tuple(rows), wrong.bit_count())
    if isinstance(function, Circuit):
        from linsep.solve.tightest import tightest  # loads NumPy

        worst = tightest(function, unit, 1)
        return Failures(
            tuple(r for r in worst if not _is_right(unit.score(r.x), r.y, convention)), None
        )
    outputs = outputs_under(
        kernel_sample(function),
        (unit.weights, unit.bias),
        Units(convention.name, convention.has_bias),
    )
    places = [k for k, label in enumerate(function.labels) if outputs[k] != label]
    return Failures(tuple(located_row(function, k) for k in places[:_SHOWN]), len(places))


def is_quick(function: Function, network: OwnNetwork) -> bool:
    """Whether trying the network on every row takes a moment."""
    if isinstance(function, Circuit):
        return False
    return function.row_count * (network.weight_count + 1) <= _QUICK_PRODUCTS


def _tried_network(
    function: Function, convention: Convention, network: OwnNetwork
) -> tuple[bool, Failures, Number | None]:
    """Whether the checker accepts it, its wrong rows if not, and its margin if so."""
    # Sparse rows cost the checker less than NumPy would spend on filling them out.
    sparse = isinstance(function, Sample) and isinstance(function.columns, SparseColumns)
    if network.hidden and not sparse and not is_quick(function, network):
        with Stage("screen", "in floating point") as stage, suppress(OverflowError):
            suspects = islice(network.in_floats(convention).suspects(function), _listed(network))
            rows = (_row_at(function, position) for position in suspects)
            wrong = tuple(row for row in rows if not network.is_right_on(row, convention))
            stage.outcome = counted(len(wrong), "wrong row")
            if wrong:
                return False, Failures(wrong, None), None
    try:
        claims = _claims(function, convention, network)
    except WrongRow as error:
        failures = _rows_that_a_network_fails(function, convention, network, error.position)
        return False, failures, None
    margins = (claim.margin for claim in claims if isinstance(claim, MarginClaim))
    return True, Failures((), 0), next(margins, None)


def _listed(network: OwnNetwork) -> int:
    return min(_SHOWN, 1 + _SHOWN_PRODUCTS // (network.weight_count + 1))


def _row_at(function: Function, position: int) -> LocatedRow:
    if not isinstance(function, Circuit):
        return located_row(function, position)
    x = bits.row_at(position, len(function.inputs))
    return LocatedRow(x, simulate(function, x, 1)[0])


def _rows_that_a_network_fails(
    function: Function, convention: Convention, network: OwnNetwork, first: int
) -> Failures:
    given, quick = function, is_quick(function, network)
    if not network.hidden and not isinstance(function, Circuit):
        return _rows_that_a_unit_fails(function, convention, network.output.whole())
    if has_tolerance(function) and network.activation not in THRESHOLDS:
        function = replace(function, tolerance=None)  # wide intervals alone show no fault
    elif isinstance(function, Circuit) or not quick:
        return Failures((_row_at(function, first),), None)
    if (
        isinstance(function, Table)
        and function.row_count * SPARSE_TABLE >> len(function.inputs) == 0
    ):
        function = as_sample(function)
    scan = RowScan(*_scaled_layers(function, network), least_firing(convention))
    wrong = list(islice(scan.wrong_rows(), None if quick else 1))
    if not wrong:
        raise Undecided(
            "The network is right on the stored values, but interval arithmetic does not show that "
            f"for all values within {tolerance_text(given)}. {how_to_be_exact()}"
        )
    rows = tuple(_row_at(function, position) for position in wrong[: _listed(network)])
    return Failures(rows, len(wrong) if quick else None)


def is_too_near(
    function: Function, convention: Convention, attempt: OwnUnit | OwnNetwork, row: LocatedRow
) -> bool:
    """Whether this wrong row is right as it is stored, and wrong only within its tolerance."""
    if not has_tolerance(function):
        return False
    if isinstance(attempt, OwnUnit):
        return _is_right(attempt.score(row.x), row.y, convention)
    return attempt.is_right_on(row, convention)


def side_total(refutation: OwnRefutation, y: int, n: int) -> Row:
    """What multiplies each weight, and last the bias, in the sum of one side's inequalities."""
    side = [row for row in refutation.rows if row.y == y]
    weights = (sum(row.multiplier * row.x[i] for row in side) for i in range(n))
    return (*weights, sum(row.multiplier for row in side))


@dataclass(frozen=True, repr=False)
class CheckedAttempt(UnderConvention):
    """An attempt, with whether the checker accepted it, and what fails."""

    attempt: Attempt
    accepted: bool
    failures: Failures
    margin: Number | None = None  # of an accepted network: the least size of its output's score

    @classmethod
    def of(cls, function: Function, convention: Convention, attempt: Attempt) -> Self:
        if isinstance(attempt, OwnTrace):
            return cls._under(
                function, convention, attempt, attempt.first_wrong is None, Failures((), 0)
            )
        if isinstance(attempt, OwnNetwork):
            accepted, failures, margin = _tried_network(function, convention, attempt)
            return cls._under(function, convention, attempt, accepted, failures, margin)
        accepted, failures = is_accepted(function, convention, attempt), Failures((), 0)
        if not accepted and isinstance(attempt, OwnUnit):
            failures = _rows_that_a_unit_fails(function, convention, attempt.whole())
        return cls._under(function, convention, attempt, accepted, failures)

    @property
    def wrong(self) -> tuple[LocatedRow, ...]:
        """The first rows that the weights or the network get wrong."""
        return self.failures.rows

    @property
    def errors(self) -> int | None:
        """How many rows are wrong; None where they are too many to count."""
        return self.failures.total

    @property
    def first_wrong_step(self) -> int | None:
        """In a run of the learning rule, the first step that is wrong or missing, from 1."""
        return self.attempt.first_wrong if isinstance(self.attempt, OwnTrace) else None

    @property
    def within_tolerance(self) -> bool:
        """Whether it is a refutation that is accepted though its sums differ a little."""
        attempt = self.attempt
        return (
            self.accepted and isinstance(attempt, OwnRefutation) and attempt.rows.within_tolerance
        )

    @property
    def differences(self) -> tuple[Imbalance, ...]:
        """Where the two sums of a refutation differ."""
        if not isinstance(self.attempt, OwnRefutation):
            return ()
        inputs = self.function.inputs
        true, false = (side_total(self.attempt, y, len(inputs)) for y in (1, 0))
        names = (*inputs, None) if self._convention.has_bias else inputs
        return tuple(p for p in map(Imbalance, names, true, false) if p.true != p.false)


def widest_unsafe_type(found: CheckedAttempt) -> str | None:
    """Rounding matters if it can carry the output, or a step or sign unit, across 0."""
    function, network = found.function, found.attempt
    if found.margin is None or not isinstance(network, OwnNetwork):
        return None
    _, layers = _scaled_layers(function, network)
    sizes, binary = [1] * len(function.inputs), True
    if isinstance(function, Sample):
        sizes = kernel_sample(function).largest_values()
        binary = all(scale.bit_count() == 1 for scale in function.scales)

    @cache
    def nearest() -> Sequence[float]:
        with suppress(OverflowError):
            return network.in_floats(found._convention).nearest_scores(function)
        return [0] * len(network.hidden)

    for name, precision in _PRECISION.items():
        *hidden, output = _errors(layers, sizes, binary, precision)
        if output and found.margin <= output:
            return name
        errors = hidden[: len(network.hidden)] if network.activation in THRESHOLDS else []
        # Those scores are themselves rounded, so twice the error counts.
        if any(error and nearest()[k] <= 2 * error for k, error in enumerate(errors)):
            return name
    return None


def is_right_in_floats(found: CheckedAttempt) -> bool:
    """Whether weights that are floats get the first wrong row right once the sums are rounded."""
    network = found.attempt
    if not (isinstance(network, OwnNetwork) and found.wrong and network.has_long_numbers):
        return False
    row = found.wrong[0]
    with suppress(OverflowError):
        if not network.is_right_on(row, found._convention):
            return network.in_floats(found._convention).fires_on(row.x) == row.y
    return False


def _errors(
    layers: WholeLayers, sizes: list[int], binary: bool, precision: int
) -> Iterator[Fraction]:
    """A bound on the error in each unit's score. It is 0 where every step fits a float.

    A sum of n products, with each of its factors rounded first, is off by at most (n + 2)·u times
    the sum of their sizes, to first order and in any order of adding. u is the unit roundoff.
    """
    errors = [0 if binary else size for size in sizes]  # in units of u
    for layer in layers:
        outputs = []
        for weights, bias, activation, scale in layer:
            size = sum(map(mul, map(abs, weights), sizes), abs(bias))
            error = sum(map(mul, map(abs, weights), errors))
            if error or scale.bit_count() > 1 or size >> precision:
                error += (len(weights) + 2) * size
            yield Fraction(error, scale << precision)
            outputs.append((1, 0) if activation in THRESHOLDS else (size, error))
        sizes, errors = map(list, zip(*outputs, strict=True))
