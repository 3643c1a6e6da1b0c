"""The answer of `verify` on someone's own weights, refutation, network, outputs or run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self, Unpack

from linsep.answers.contract import Answer, Presentable
from linsep.answers.reading import CHECK_SECONDS, Reading, exact_numbers, unit_convention
from linsep.answers.runner import Question, run
from linsep.errors import InputError, offers_calls, switch
from linsep.kernel import FORMAT, Json, number
from linsep.model import documents
from linsep.model.answers import GIVEN, Convention, ConventionName, LocatedRow
from linsep.model.circuits import tabulated
from linsep.model.functions import Function, Row
from linsep.model.moved import has_tolerance
from linsep.present.blocks import WriteUp
from linsep.present.plots.canvas import Picture, Views
from linsep.present.wording import listed
from linsep.questions.check.answer import Decided
from linsep.questions.verify.attempts import (
    Attempt,
    OwnNetwork,
    OwnOutputs,
    OwnRefutation,
    OwnTrace,
    OwnUnit,
    model_network,
    own_network,
    own_refutation,
    own_trace,
    own_unit,
    with_bias,
    with_outputs,
)
from linsep.questions.verify.checking import (
    CheckedAttempt,
    Failures,
    attempt_document,
    network_from_json,
    widest_unsafe_type,
)
from linsep.questions.verify.hints import Advice, hints_for
from linsep.questions.verify.present import verification_report, verification_write_up
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import time_limit


@dataclass(frozen=True, repr=False)
class Verification(CheckedAttempt, Presentable):
    """Whether the checker `accepted` someone's own answer. If not, printing it says what fails."""

    @cached_property
    def hints(self) -> tuple[Advice, ...]:
        """What was nearly right, each with its `kind` and its `text`."""
        return hints_for(self)

    @cached_property
    def may_differ_in(self) -> str | None:
        """It is "float64" if rounding there could change an output; else "float32", or None."""
        return widest_unsafe_type(self)

    def values(self, x: Iterable[object]) -> list[Row]:
        """A network on the row `x`, exactly: each hidden layer's outputs, and last its score."""
        row = exact_numbers(x, "x")
        if not isinstance(self.attempt, OwnNetwork) or len(row) != len(self.function.inputs):
            raise InputError("values() needs a network, and a value for each of its inputs.")
        return self.attempt.values(row, self._convention)

    def to_json(self) -> str:
        """The line that `--json` prints. For an accepted network it is a certificate."""
        if self.accepted and isinstance(self.attempt, OwnNetwork):
            found = {"accepted": True, "errors": 0, "wrong": [], "margin": self.margin}
            found["may_differ_in"] = self.may_differ_in
            stated = {key: value for key, value in found.items() if value is not None}
            certificate = attempt_document(self.function, self._convention, self.attempt)
            return documents.to_line(certificate | stated)
        document: Json = {"format": FORMAT, "question": "verify", "name": self.function.name}
        document["accepted"] = self.accepted
        if self.within_tolerance:
            document["within_tolerance"] = True
        if isinstance(self.attempt, OwnTrace):
            document["first_wrong_step"] = self.first_wrong_step
        elif isinstance(self.attempt, OwnRefutation):
            document["differences"] = [place._asdict() for place in self.differences]
        else:
            document["errors"] = self.errors
            document["wrong"] = [self._wrong_row(self.attempt, row) for row in self.wrong]
        if self.hints:
            document["hints"] = [hint._asdict() for hint in self.hints]
        return documents.to_line(document)

    def _wrong_row(self, attempt: OwnUnit | OwnNetwork, row: LocatedRow) -> Json:
        if isinstance(attempt, OwnUnit):
            return {"x": row.x, "y": row.y, "score": attempt.score(row.x)}
        *layers, (score,) = attempt.values(row.x, self._convention)
        hidden = {"layers": layers} if len(layers) > 1 else {"hidden": list(chain(*layers))}
        return {"x": row.x, "y": row.y, **hidden, "score": score}

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        network, convention = network_from_json(document), documents.convention_from_json(document)
        if "margin" not in document:
            return cls.of(function, convention, network)
        return cls._under(
            function, convention, network, True, Failures((), 0), number(document["margin"])
        )

    _compared = Answer._compared

    def _theorem(self, prover: str) -> str:
        from linsep.questions.verify.theorem import network_theorem  # loads the provers

        if not isinstance(self.attempt, OwnNetwork):
            return super()._theorem(prover)
        if not self.accepted:
            raise InputError("The network is wrong, so there is no theorem that it is right.")
        return network_theorem(prover, self.function, self._convention, self.attempt)

    def _unproved(self, prover: str) -> str:
        near = ", nor anything of other values within the tolerance"
        return f"the margin{near * has_tolerance(self.function)}"

    def __bool__(self) -> bool:
        raise TypeError("A verification is neither true nor false. Ask for its .accepted instead.")

    def __repr__(self) -> str:
        outcome = "accepted" if self.accepted else "rejected"
        return f"<Verification {self.function.name!r}: {outcome}>"

    def _findings(self) -> dict[str, object]:
        return {"verdict": self.accepted, "count of errors": self.errors}

    def __str__(self) -> str:
        return verification_report(self, self.hints)

    def _write_up(self) -> WriteUp:
        return verification_write_up(self, self.hints)

    def _picture(self) -> Picture | None:
        # They load NumPy, which the report does without.
        from linsep.present.plots.networks import network_picture
        from linsep.present.plots.verdicts import unit_picture, verdict_picture

        if isinstance(self.attempt, OwnOutputs):
            words = "The given unit, with the rows marked as in the answer. Wrong ones are ringed."
            picture = unit_picture(self.function, self._convention, *self.attempt)
            return picture._replace(caption=words)
        if isinstance(self.attempt, OwnUnit):
            return unit_picture(self.function, self._convention, *self.attempt)
        if isinstance(self.attempt, OwnRefutation) and self.accepted:
            return verdict_picture(self.function, self.attempt.rows, self._convention)
        if isinstance(self.attempt, OwnNetwork) and self.attempt.is_classical:
            return network_picture(self.function, self._convention, self.attempt)
        return None

    def _views(self) -> Views:
        from linsep.present.plots.networks import network_views
        from linsep.present.plots.units import unit_views

        if isinstance(self.attempt, OwnUnit):
            return unit_views(self.function, self._convention, *self.attempt)
        if isinstance(self.attempt, OwnNetwork) and self.attempt.is_classical:
            signed = self.attempt.activation == "sign"
            return network_views(self.function, self._convention, self.attempt, signed=signed)
        return {}


VERIFY_SECONDS = 10 * CHECK_SECONDS  # a time-out leaves no partial answer


@offers_calls
def verify(
    function: Any,
    y: Any = None,
    *,
    weights: str | Iterable[object] | None = None,
    bias: object = None,
    threshold: object = None,
    rows: str | Iterable[object] | Mapping[int, object] | None = None,
    layers: str | Iterable[Any] | None = None,
    activation: str | None = None,
    model: Any = None,
    skip: bool = False,
    outputs: str | Iterable[object] | None = None,
    steps: str | Iterable[Iterable[object]] | None = None,
    rule: str | None = None,
    rate: object = None,
    start: str | Iterable[object] | None = None,
    epochs: int | None = None,
    convention: ConventionName | None = None,
    timeout: float | None = VERIFY_SECONDS,
    **reading: Unpack[Reading],
) -> Verification:
    """Is someone's own answer right? The text says what fails, and what was nearly right.

    `weights` go with a `bias` or a `threshold`. `rows` are numbered as by `constraints`, and "2*4"
    counts row 4 twice. `outputs` are the claimed outputs of the `weights`. `steps` are the
    weights and bias after each row of a run, whose `rule`, `rate`, `start`, `epochs` and
    `threshold` are as for `train`.

    `bias=False` and `convention="strict"` go with `weights` or `rows`.

    `layers` are a network's, ending with one output unit. Each is a list of dicts of "weights" and
    "bias", or a pair of arrays (W, b), where W has a row for each of the layer's inputs. The hidden
    units' `activation` is "step", "sign", "relu" or "identity". With `skip` the output sees the
    inputs too. `model` is a fitted scikit-learn `MLPClassifier` or linear classifier.

    `function` may be an exercise of a sheet, which brings its own unit, settings and convention.
    Otherwise the convention is "ge" unless given. Raises `Undecided` after `timeout` seconds.

    >>> verify("and", weights=[1, 1], threshold=1.5).accepted
    True
    >>> relu = [([[1, 1], [1, 1]], [0, -1]), ([1, -2], -0.5)]
    >>> verify("xor", layers=relu, activation="relu").margin
    Fraction(1, 2)
    >>> verify("xor", rows="1,2,3").differences[0]
    Imbalance(input='x1', true=1, false=0)
    """
    # False would pass for a bias of 0, but says more: that no unit has one.
    has_bias, bias = bias is not False, None if bias is False else bias
    given = {
        "weights": weights, "bias": bias, "threshold": threshold, "rows": rows, "layers": layers,
        "skip": switch(skip, "skip") or None, "outputs": outputs, "steps": steps, "rule": rule,
        "rate": rate, "start": start, "epochs": epochs, "activation": activation, "model": model,
    }  # fmt: skip
    given = {key: value for key, value in given.items() if value is not None}
    if isinstance(function, Decided):
        if convention not in (None, function.convention):
            raise InputError(f"The convention of {function.name} is {function.convention}.")
        given |= _set_by(function, given)
        has_bias &= not function.no_bias
        function, convention = function.function, function.convention
    form = _form(given)
    firing = unit_convention("ge" if convention is None else convention, has_bias)
    if firing.is_restricted and form not in ("weights", "rows"):
        option = "--convention strict" if has_bias else "--no-bias (bias=False)"
        raise InputError(f"{option} can only go with {_options(['weights', 'rows'])}.")
    if not has_bias and given.keys() & {"bias", "threshold"}:
        raise InputError("--no-bias (bias=False) does not go with a bias or a threshold.")
    if threshold is not None:
        reading.setdefault("notation", "threshold")

    def ask(output: LazyFunction) -> Verification:
        source = output.build()
        with time_limit(timeout):
            source = tabulated(source)
            if form == "model":
                network, own = model_network(source, model)
                if convention not in (None, own.name):
                    raise InputError(
                        f"The model's convention is {own.name}. Leave convention= out."
                    )
                return Verification.of(source, own, network)
            attempt = _attempt(source, firing, form, given)
            if form == "outputs":
                source = with_outputs(source, outputs)
            return Verification.of(source, firing, attempt)

    return run(Question(ask, timeout), function, y, reading)


# The keyword that holds each form of answer, and those that may go with it.
_FORMS = {
    "outputs": ("weights", "bias", "threshold"),
    "weights": ("bias", "threshold"),
    "rows": (),
    "layers": ("skip", "activation"),
    "model": (),
    "steps": ("rule", "rate", "start", "epochs", "threshold"),
}


def _options(keys: Iterable[str]) -> str:
    return listed(["model=" if key == "model" else f"--{key} ({key}=)" for key in keys], "or")


def _form(given: dict[str, Any]) -> str:
    forms = [form for form in _FORMS if form in given]
    if forms == ["outputs"]:
        raise InputError(f"{_options(forms)} needs the unit that gives them: add its weights.")
    if len(forms) != 1 and forms != ["outputs", "weights"]:
        raise InputError(
            f"Give one of {_options(_FORMS)}. In Python, linsep.load checks saved answers."
        )
    for key in sorted(given.keys() - {forms[0], *_FORMS[forms[0]]}):
        owners = [form for form in _FORMS if key in _FORMS[form] and form != "outputs"]
        raise InputError(f"{_options([key])} can only go with {_options(owners)}.")
    return forms[0]


def _set_by(exercise: Any, given: dict[str, Any]) -> dict[str, Any]:
    """What the sheet states. An answer to another kind of exercise is refused, right or not."""
    stated: dict[str, Any] = {}
    forms, beside = ["weights", "rows"], ["bias", "threshold"]
    if exercise.question == "train":
        forms, beside, done = ["steps"], [], exercise.run
        stated = {"rule": done.rule, "rate": done.rate, "epochs": max(exercise.epochs, 1)}
        if done.threshold is None:  # changing the notation twice changes nothing
            stated["start"] = with_bias(exercise.function, done.start)
        else:
            stated |= {"start": done.start[:-1], "threshold": done.threshold}
    elif exercise.question == "network":
        forms, beside = ["layers"], ["skip"] if exercise.skip else []
    elif exercise.decided_by == GIVEN:
        forms, beside = ["outputs"], []
        stated = {"weights": exercise.weights, "bias": exercise.bias}
    if stray := sorted(given.keys() - {*forms, *beside}):
        raise InputError(
            f"The answer to {exercise.name} is given with {_options(forms)}, and with no "
            f"{_options(stray)}."
        )
    if not given:
        raise InputError(f"Give the answer to {exercise.name} with {_options(forms)}.")
    return stated


def _attempt(
    function: Function, convention: Convention, form: str, given: dict[str, Any]
) -> Attempt:
    if form == "rows":
        return own_refutation(function, given["rows"])
    if form == "layers":
        return own_network(function, given["layers"], given.get("activation"), "skip" in given)
    if form == "steps":
        settings = {key: given[key] for key in _FORMS["steps"] if key in given}
        return own_trace(function, convention, given["steps"], settings)
    unit = own_unit(function, given["weights"], given.get("bias"), given.get("threshold"))
    return OwnOutputs(*unit) if form == "outputs" else unit
