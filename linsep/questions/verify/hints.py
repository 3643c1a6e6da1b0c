"""What was nearly right in a rejected attempt.

Each hint is a corrected attempt that the checker accepted, or a certificate that no such correction
exists. The checker replays no run, so a hint on a trace is confirmed by running the rule again.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count, pairwise
from math import lcm
from typing import Any, NamedTuple

from linsep.errors import Ambiguous, Undecided
from linsep.inequalities import printed_sign
from linsep.model.answers import Convention, Core, LocatedRow, Unit, score_of
from linsep.model.functions import Circuit, Function, Sample, Table, default_inputs
from linsep.model.numbers import Number, number_text, simplest
from linsep.model.rows import located_rows
from linsep.present.notation import Style
from linsep.present.wording import hidden_names, listed
from linsep.questions.check.answer import Checking
from linsep.questions.verify.attempts import (
    NUMBERED_ROWS,
    OwnNetwork,
    OwnOutputs,
    OwnRefutation,
    OwnTrace,
    OwnUnit,
    own_refutation,
)
from linsep.questions.verify.checking import CheckedAttempt, is_accepted, is_quick
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import time_limit

_SECONDS = 10  # the verdict stands without a hint, so nobody should wait long for one
_HAND_ROWS = 32  # a longer refutation was not made by hand


class Advice(NamedTuple):
    kind: str  # for a marking scheme to go by
    text: str


def hints_for(found: CheckedAttempt) -> tuple[Advice, ...]:
    """The smallest change that mends the attempt, if one is found."""
    if found.accepted or found._convention.is_restricted:  # a hint may move the bias or the ties
        return ()
    searches: dict[type, Callable[[Style, Any], Iterator[Advice]]] = {
        OwnUnit: _on_unit,
        OwnOutputs: _on_outputs,
        OwnRefutation: _on_refutation,
        OwnNetwork: _on_network,
        OwnTrace: _on_trace,
    }
    hints = searches[type(found.attempt)](Style(found.function, found._convention), found.attempt)
    # A correction that rests on rounding noise is no hint.
    with suppress(Undecided, Ambiguous, StopIteration), time_limit(_SECONDS):
        return (next(hints),)
    return ()


def _other(style: Style) -> tuple[Convention, str]:
    """The other convention, and words for it."""
    other = style.convention.opposite()
    return other, f"under the other convention, with {printed_sign(1, other)} for {style.sign()}"


def _corrections(style: Style, unit: OwnUnit, seen: Function) -> Iterator[tuple[Advice, OwnUnit]]:
    """Units near this one, not yet checked. `seen` has the rows as the unit sees them."""
    name, opposite = style.constant_name, unit.negated()

    def constant(bias: Number) -> str:
        return number_text(style.constant(bias))

    if unit.bias:
        words = f"with the opposite sign of the {name}, {constant(-unit.bias)}"
        yield Advice("constant-sign", words), OwnUnit(unit.weights, -unit.bias)
    yield Advice("sign", f"with the opposite sign on every weight and on the {name}"), opposite
    if (bias := _bias_between(seen, unit)) is not None:
        words = f"with another {name}, such as {constant(bias)}"
        yield Advice("threshold", words), OwnUnit(unit.weights, bias)
    if (bias := _bias_between(seen, opposite)) is not None:
        words = f"with the opposite sign on every weight, and a {name} of {constant(bias)}"
        yield Advice("sign", words), OwnUnit(opposite.weights, bias)


def _bias_between(function: Function, unit: OwnUnit) -> Number | None:
    """A short decimal that puts the boundary near the middle of the gap between the classes."""
    from linsep.solve.tightest import tightest_if_quick  # loads NumPy

    nearest = tightest_if_quick(function, unit.whole(), 1)
    false, true = ([score_of(unit.weights, 0, r.x) for r in nearest if r.y == y] for y in (0, 1))
    if not nearest:
        return None
    low = max(false) if false else min(true) - 2
    high = min(true) if true else low + 2
    if low >= high:
        return None
    middle = Fraction(low + high, 2)
    short = (round(middle, digits) for digits in count())
    return -simplest(next(value for value in short if 4 * abs(value - middle) <= high - low))


def _on_unit(style: Style, unit: OwnUnit) -> Iterator[Advice]:
    other, words = _other(style)
    if is_accepted(style.function, other, unit):
        yield Advice("convention", f"The weights would do {words}.")
    for hint, corrected in _corrections(style, unit, style.function):
        if is_accepted(style.function, style.convention, corrected):
            yield Advice(hint.kind, f"The weights would do {hint.text}.")


def _on_outputs(style: Style, unit: OwnOutputs) -> Iterator[Advice]:
    function, (other, words) = style.function, _other(style)
    if is_accepted(function, other, unit):
        yield Advice("convention", f"These outputs would be right {words}.")
    if is_accepted(function, style.convention, OwnUnit(unit.weights, -unit.bias)):
        words = f"with the opposite sign of the {style.constant_name}"
        yield Advice("constant-sign", f"These outputs would be right {words}.")
    if is_accepted(function, other, unit.negated()):
        yield Advice("sign", "Every output is the opposite of the unit's.")


def _sample(rows: Sequence[LocatedRow], scales: Sequence[int] = ()) -> Sample:
    values = list(zip(*(row.x for row in rows), strict=True))
    scales = scales or [lcm(*(v.denominator for v in column)) for column in values]
    columns = tuple(tuple(int(v * s) for v in c) for c, s in zip(values, scales, strict=True))
    return Sample(default_inputs(len(values)), columns, tuple(scales), tuple(r.y for r in rows))


def _certificate(sample: Sample, convention: Convention) -> Unit | Core:
    return Checking(convention, None, bulk=True).answer(LazyFunction.of(sample)).certificate


def _rows(numbers: Sequence[int]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {listed([f'({k})' for k in numbers])}"


def _on_refutation(style: Style, attempt: OwnRefutation) -> Iterator[Advice]:
    function, convention = style.function, style.convention
    rows = [LocatedRow(row.x, row.y) for row in attempt.rows]
    if len(rows) > _HAND_ROWS or len({row.y for row in rows}) == 1:
        return
    given = {k: row.multiplier for k, row in zip(attempt.numbers, attempt.rows, strict=True)}
    for spare in given:
        rest = {k: multiplier for k, multiplier in given.items() if k != spare}
        if is_accepted(function, convention, own_refutation(function, rest)):
            yield Advice("spare-rows", f"The rows do contradict without {_rows([spare])}.")
    chosen = _sample(rows)
    if isinstance(function, Sample):
        chosen = replace(_sample(rows, function.scales), tolerance=function.tolerance)
    found = _certificate(chosen, convention)
    if isinstance(found, Unit):
        unit = style.rule_text(found.weights, found.bias)
        yield Advice("separable", f"No multipliers would help: {unit} is right on all these rows.")
        return
    number = dict(zip(rows, attempt.numbers, strict=True))
    times = dict(sorted((number[LocatedRow(row.x, row.y)], row.multiplier) for row in found))
    if not is_accepted(function, convention, own_refutation(function, times)):
        return
    total = " + ".join(f"({k})" if m == 1 else f"{m}·({k})" for k, m in times.items())
    unused = [k for k in given if k not in times]
    without = f"without {_rows(unused)}"
    if unused and len({Fraction(m, given[k]) for k, m in times.items()}) == 1:
        yield Advice("spare-rows", f"The rows do contradict {without}.")
    how = f"under other multipliers and {without}" if unused else "under other multipliers"
    yield Advice("multipliers", f"The rows do contradict, but {how}: {total}.")


def _on_network(style: Style, network: OwnNetwork) -> Iterator[Advice]:
    function, convention, (other, words) = style.function, style.convention, _other(style)
    if network.source:  # a model has its own convention and activation
        return
    if not network.hidden:
        yield from _on_unit(style, network.output)
        return
    if not is_quick(function, network):
        return
    if is_accepted(function, other, network):
        yield Advice("convention", f"The network would do {words}.")
    flipped = tuple(tuple(OwnUnit(w, -bias) for w, bias in layer) for layer in network.layers)
    if is_accepted(function, convention, network._replace(layers=flipped)):
        words = f"with the opposite sign on every {style.constant_name}"
        yield Advice("constant-sign", f"The network would do {words}.")
    for activation in ("relu",) if network.is_classical else ("step", "sign", "relu"):
        if is_accepted(function, convention, network._replace(activation=activation)):
            yield Advice("activation", f"The network would do with the activation {activation}.")
    if not isinstance(function, Circuit) and network.is_classical:
        yield from _on_output_unit(style, function, network)


def _on_output_unit(
    style: Style, function: Table | Sample, network: OwnNetwork
) -> Iterator[Advice]:
    if function.row_count > NUMBERED_ROWS:
        return
    convention, rows = style.convention, []
    for x, y, _ in located_rows(function):
        hidden, _ = network.values(x, convention)
        rows.append(LocatedRow((*hidden, *x) if network.skip else hidden, y))
    seen, lead = _sample(rows), "The hidden units are right. The output unit would do"
    for hint, corrected in _corrections(style, network.output, seen):
        if is_accepted(function, convention, network.with_output(corrected)):
            yield Advice(hint.kind, f"{lead} {hint.text}.")
    found = _certificate(seen, convention)
    if isinstance(found, Core):
        numbers = sorted(rows.index(LocatedRow(row.x, row.y)) + 1 for row in found)
        why = "look alike to it, but need different outputs" if len(found) == 2 else "contradict"
        words = f"No output unit would do with these hidden units: {_rows(numbers)} {why}."
        yield Advice("hidden-units", words)
    elif is_accepted(function, convention, network.with_output(OwnUnit(found.weights, found.bias))):
        names = [*hidden_names(function, len(network.hidden)), *function.inputs]
        rule = style.rule_text(found.weights, found.bias, names[: len(found.weights)])
        yield Advice("output-unit", f"{lead} as {rule}.")


def _on_trace(style: Style, trace: OwnTrace) -> Iterator[Advice]:
    (other, words), run, k = _other(style), trace.run.run, trace.first_wrong
    if k is None or k > len(trace.states):
        return
    states = [trace.right_state(step) for step in range(trace.needed + 1)]
    if list(trace.states) == [after for before, after in pairwise(states) if after != before]:
        yield Advice(
            "updates-only", "These are the right updates, but each row needs its own step."
        )
    reruns = [(Advice("convention", words), trace.rerun(other))]
    for rule in ("online", "batch", "sign"):
        if rule != run.rule:
            hint = Advice("rule", f"under the {rule} rule")
            reruns.append((hint, trace.rerun(style.convention, rule=rule)))
    # A rate left out, or an error of ±2 taken for ±1 or the reverse.
    rates: set[Number] = {1, Fraction(run.rate, 2), 2 * run.rate}
    for rate in sorted(rates - {run.rate}):
        hint = Advice("rate", f"at a rate of {number_text(rate)}")
        reruns.append((hint, trace.rerun(style.convention, rate=rate)))
    for hint, rerun in reruns:
        if (rerun.first_wrong or len(trace.states) + 1) > len(trace.states):
            yield Advice(hint.kind, f"Every step would be right {hint.text}.")
    before, right, given = trace.right_state(k - 1), trace.right_state(k), trace.states[k - 1]
    name = style.constant_name
    if given == tuple(2 * old - new for old, new in zip(before, right, strict=True)):
        yield Advice("sign", "That correction has the right size, but the opposite sign.")
    if given[:-1] == right[:-1]:
        yield Advice(
            "threshold", f"At that step the weights are right, and only the {name} is not."
        )
