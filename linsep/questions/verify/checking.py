"""Putting someone's own answer to the checker, and finding what fails in one that it rejects."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple, Self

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
from linsep.model.answers import (
    Convention,
    Decision,
    LocatedRow,
    Unit,
    Unknown,
    has_bias,
)
from linsep.model.circuits import simulate
from linsep.model.codec import from_json
from linsep.model.documents import function_to_json, kernel_sample
from linsep.model.functions import Circuit, Function, Row, Sample, SparseColumns, Table
from linsep.model.moved import has_tolerance
from linsep.model.numbers import Number, counted
from linsep.model.rows import as_sample, located_row
from linsep.present.reports import how_to_be_exact, tolerance_text
from linsep.questions.verify.attempts import (
    Attempt,
    Certified,
    OwnNetwork,
    OwnRefutation,
    OwnTrace,
    OwnUnit,
)
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage
from linsep.solve.circuits.structure import first_use_order

_SHOWN = 20  # wrong rows that are listed; the rest are only counted
_SHOWN_PRODUCTS = 200_000  # a listed row is worked out in fractions, so a large network gets fewer
_QUICK_PRODUCTS = 1 << 27  # the checker does so many in about a second


class Failures(NamedTuple):
    rows: tuple[LocatedRow, ...]  # the first of those that are wrong
    total: int | None  # None where the rows are too many to count


class Imbalance(NamedTuple):
    """A place where the two sums of a refutation differ."""

    input: str | None  # None is the bias
    true: Number
    false: Number


def is_right(score: Number, y: int, convention: Convention) -> bool:
    return (score > 0) == y if score else may_score_zero(y, convention)


def is_accepted(function: Function, convention: Convention, attempt: Certified) -> bool:
    try:
        _claims(function, convention, attempt)
    except CertificateError:
        return False
    return True


def _claims(function: Function, convention: Convention, attempt: Certified) -> list[Claim]:
    """Raises `Ambiguous` where a unit is right only by what looks like rounding noise."""
    claims = documents.accept(attempt_document(function, convention, attempt))
    unit = attempt.output if isinstance(attempt, OwnNetwork) and not attempt.hidden else attempt
    if type(unit) is OwnUnit and isinstance(function, Sample) and function.origin.default_radii:
        from linsep.answers.noise import refuse_noise  # loads NumPy

        refuse_noise(function, [unit.whole()])
    return claims


def attempt_document(function: Function, convention: Convention, attempt: Certified) -> Json:
    if isinstance(attempt, OwnRefutation):
        return documents.answer_to_json(
            "check", function, convention, Decision(attempt.rows, "user")
        )
    order: tuple[int, ...] = ()
    if isinstance(function, Circuit):
        order = first_use_order(function)
    if isinstance(attempt, OwnUnit):
        return documents.answer_to_json(
            "check", function, convention, Decision(attempt.whole(), "user", order)
        )
    document = documents.answer_to_json(
        "verify", function, convention, Decision(Unknown(""), "user", order)
    )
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


def scaled_layers(function: Function, network: OwnNetwork) -> tuple[Any, WholeLayers]:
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
            tuple(r for r in worst if not is_right(unit.score(r.x), r.y, convention)), None
        )
    outputs = outputs_under(kernel_sample(function), (unit.weights, unit.bias), Units(convention))
    places = [k for k, label in enumerate(function.labels) if outputs[k] != label]
    return Failures(tuple(located_row(function, k) for k in places[:_SHOWN]), len(places))


def is_quick(function: Function, network: OwnNetwork) -> bool:
    """Whether trying the network on every row takes a moment."""
    if isinstance(function, Circuit):
        return False
    return function.row_count * (network.weight_count + 1) <= _QUICK_PRODUCTS


def _tried_network(
    function: Function, convention: Convention, network: OwnNetwork
) -> tuple[Failures, Number | None]:
    """Its wrong rows; or, if the checker accepts it, none and its margin."""
    # Sparse rows cost the checker less than NumPy would spend on filling them out.
    sparse = isinstance(function, Sample) and isinstance(function.columns, SparseColumns)
    if network.hidden and not sparse and not is_quick(function, network):
        with Stage("screen", "in floating point") as stage, suppress(OverflowError):
            suspects = islice(network.in_floats(convention).suspects(function), _listed(network))
            rows = (_row_at(function, position) for position in suspects)
            wrong = tuple(row for row in rows if not network.is_right_on(row, convention))
            stage.outcome = counted(len(wrong), "wrong row")
            if wrong:
                return Failures(wrong, None), None
    try:
        claims = _claims(function, convention, network)
    except WrongRow as error:
        return _rows_that_a_network_fails(function, convention, network, error.position), None
    margins = (claim.margin for claim in claims if isinstance(claim, MarginClaim))
    return Failures((), 0), next(margins, None)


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
    scan = RowScan(*scaled_layers(function, network), least_firing(convention))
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
        return is_right(attempt.score(row.x), row.y, convention)
    return attempt.is_right_on(row, convention)


def side_total(refutation: OwnRefutation, y: int, n: int) -> Row:
    """What multiplies each weight, and last the bias, in the sum of one side's inequalities."""
    side = [row for row in refutation.rows if row.y == y]
    weights = (sum(row.multiplier * row.x[i] for row in side) for i in range(n))
    return (*weights, sum(row.multiplier for row in side))


def _imbalances(function: Function, refutation: OwnRefutation) -> tuple[Imbalance, ...]:
    true, false = (side_total(refutation, y, len(function.inputs)) for y in (1, 0))
    places = map(Imbalance, (*function.inputs, None), true, false)
    return tuple(place for place in places if place.true != place.false)


@dataclass(frozen=True, repr=False)
class CheckedAttempt:
    """An attempt, with whether the checker accepted it, and what fails."""

    function: Function
    convention: Convention
    attempt: Attempt
    accepted: bool
    failures: Failures
    margin: Number | None = None  # of an accepted network: the least size of its output's score

    @classmethod
    def of(cls, function: Function, convention: Convention, attempt: Attempt) -> Self:
        if isinstance(attempt, OwnTrace):
            return cls(function, convention, attempt, attempt.first_wrong is None, Failures((), 0))
        if isinstance(attempt, OwnNetwork):
            failures, margin = _tried_network(function, convention, attempt)
            return cls(function, convention, attempt, failures.total == 0, failures, margin)
        accepted, failures = is_accepted(function, convention, attempt), Failures((), 0)
        if not accepted and isinstance(attempt, OwnUnit):
            failures = _rows_that_a_unit_fails(function, convention, attempt.whole())
        return cls(function, convention, attempt, accepted, failures)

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
        if isinstance(self.attempt, OwnRefutation):
            places = _imbalances(self.function, self.attempt)
            return tuple(p for p in places if p.input is not None or has_bias(self.convention))
        return ()
