"""Asking a question of a table that can be read in several ways, or that has gaps.

Readers only report their doubts. Here the user's own question is asked under each reading, and a
doubt matters only if the answers differ (comparing.py). A refusal is completed with sets of options
that were tried first (refusals.py).
"""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar, Unpack

from linsep.answers import comparing, refusals
from linsep.answers.comparing import UnsettledOrigin
from linsep.answers.reading import Reader, Reading
from linsep.errors import Ambiguous, InputError, Undecided, merged, offers_calls, spelled
from linsep.model.circuits import tabulated
from linsep.model.functions import Circuit, Function
from linsep.model.numbers import counted
from linsep.readers.options import Choice, Doubt, Gaps, LazyFunction
from linsep.readers.reuse import Memo, reusing
from linsep.readers.source import held, only_output
from linsep.runtime.limits import TimeLimit, current_deadline, tick, time_limit
from linsep.runtime.progress import Stage, logger

_TRIAL_SECONDS = 2.0  # a choice that is not refused by then is offered, answered or not

Found = TypeVar("Found")
Read = Callable[[Reader, Any, Any], list[Any]]


class CustomOutput(NamedTuple):
    """In place of a `LazyFunction`, for a question that reads a table in a way of its own."""

    name: str
    build: Callable[[], Any]
    doubts: Sequence[Doubt]


class Question(NamedTuple, Generic[Found]):
    """What to ask of each output."""

    ask: Callable[[Any], Found]
    timeout: float | None = None  # for one output, under all its readings together
    verdict_only: bool = False  # then the complete rows or columns can settle a table with gaps
    compared: bool = True  # False leaves the doubts to a later question


class Asked(NamedTuple):
    """One output of a source, answered on demand."""

    name: str
    answer: Callable[[], Any]


class _Part(NamedTuple):
    """A table; or its complete rows or columns, with the verdict that would hold for it all."""

    outputs: list[LazyFunction]
    verdict: str = ""
    gaps: Gaps | None = None


class Runner:
    """One source, read as the user said and then with further options.

    `read` gives its outputs. With `one`, several are refused.
    """

    def __init__(
        self, reader: Reader, source: Any, y: Any = None, read: Read = Reader.all, one: bool = False
    ) -> None:
        self._reader, self._source, self._y = reader, held(source), y
        self._read, self._one = read, one
        self._unsettled = UnsettledOrigin.of(source)
        self._readings: dict[str, list[LazyFunction] | InputError] = {}
        self._shared: Memo = {}  # what one reading leaves for the next

    def each(self, question: Question[Any]) -> list[Asked]:
        found = self._or_refusal(question, partial(self._asked, question, {}))
        # Some doubts arise only from the answer itself.
        return [Asked(name, partial(self._or_refusal, question, answer)) for name, answer in found]

    def answer(self, question: Question[Found]) -> Found:
        """The answer on the only output."""
        self._one = True
        found: Found = self._or_refusal(question, lambda: self._asked(question, {})[0].answer())
        return found

    def outputs(self, question: Question[Any]) -> list[LazyFunction]:
        """The functions that the answers are about, for a caller who decides them in bulk."""
        with suppress(Ambiguous):
            outputs = self._outputs({})
            if not outputs[0].doubts:
                return outputs
        return [LazyFunction.of(asked.answer().function) for asked in self.each(question)]

    def with_doubts(self, output: LazyFunction) -> Function:
        """The function, with its other readings for whichever question is asked of it."""
        function = tabulated(output.build())
        if not output.doubts:
            return function
        others: list[tuple[Choice, Function | InputError]] = []
        for other in map(comparing.other_reading, comparing.grouped(output.doubts)):
            try:
                alike = [found for found in self._outputs(other) if found.name == output.name]
                others += [(other, found.build()) for found in alike]
            except InputError as error:
                others.append((other, error))
        return UnsettledOrigin.attached(function, output.doubts, others)

    # Reading

    def _outputs(self, choice: Choice) -> list[LazyFunction]:
        """The outputs with these further options. Each reading is made once, even if it fails."""
        key = repr(sorted(choice.items())) if choice else ""
        if key not in self._readings:
            try:
                with Stage("read", f"with {spelled(choice)}" if choice else "") as stage:
                    with reusing(self._shared):
                        read = self._read_with(choice)
                    stage.outcome = counted(len(read), "output")
                self._readings[key] = _logged(read)
                if not choice and not read[0].doubts:  # the search needs the memory more
                    self._shared.clear()
            except InputError as error:
                self._readings[key] = error
        outputs = self._readings[key]
        if isinstance(outputs, InputError):
            raise outputs
        return [only_output(outputs)] if self._one else outputs

    def _read_with(self, choice: Choice) -> list[LazyFunction]:
        if not self._unsettled:
            return self._read(self._reader.changed(choice), self._source, self._y)
        (output,) = self._read(self._reader, self._unsettled.under(choice), None)
        return [output._replace(doubts=() if choice else self._unsettled.doubts)]

    def _parts(self, question: Question[Any], choice: Choice) -> list[_Part]:
        """The table; or, if it has gaps, the parts without them that could settle the question."""
        try:
            return [_Part(self._outputs(choice))]
        except Gaps as gaps:
            parts: list[_Part] = []
            for part, verdict in comparing.gapless_parts(gaps):
                try:
                    outputs = self._outputs(merged(choice, part))
                except InputError as error:
                    if not parts and _comes_before_gaps(error):
                        raise
                    continue
                if question.verdict_only:
                    parts.append(_Part(outputs, verdict, gaps))
            if not parts:
                raise
            return parts

    # Asking

    def _asked(self, question: Question[Any], choice: Choice) -> list[Asked]:
        """With doubts or gaps every output is answered now, so that one refusal serves them all."""
        with suppress(Gaps):
            outputs = self._outputs(choice)
            if not (outputs[0].doubts and question.compared):
                return [Asked(output.name, partial(question.ask, output)) for output in outputs]
        found = []
        for name, _, _ in self._parts(question, choice)[-1].outputs:
            try:
                found.append(Asked(name, partial(_same, self._compared(question, choice, name))))
            except Ambiguous:
                raise
            except InputError as error:
                found.append(Asked(name, partial(_raise, error)))
        return found

    def _compared(self, question: Question[Any], choice: Choice, name: str) -> Any:
        """The answer under the first reading, if the others agree with it.

        The first reading may take half of the time limit, and the others share what it leaves.
        """
        clock = _Clock(question.timeout)
        result, doubts, gaps_note = self._under(question, choice, name, clock, 1 / 2)
        groups = comparing.grouped(doubts) if comparing.findings(result) else []
        agreements = []
        for k, group in enumerate(groups):
            other, share = comparing.other_reading(group), 1 / (len(groups) - k)
            try:
                second, _, _ = self._under(question, merged(choice, other), name, clock, share)
            except (Gaps, Undecided):
                raise comparing.refusal(group) from None
            except InputError as error:
                # The cells can rule out a row or a notation, but any column can be left out.
                if "ignore" in other and error in self._readings.values():
                    raise comparing.refusal(group) from None
                continue
            agreements.append(comparing.agreement(result, second, group))
        return comparing.with_notes(result, doubts, agreements, gaps_note)

    def _under(
        self, question: Question[Any], choice: Choice, name: str, clock: _Clock, share: float
    ) -> tuple[Any, Sequence[Doubt], str]:
        """Under one reading: the answer, the doubts that it rests on, and a note on any gaps."""
        for outputs, verdict, gaps in self._parts(question, choice):
            for output in (output for output in outputs if output.name == name):
                result = clock.run(question.ask, output, share)
                if gaps is None:
                    return result, output.doubts, ""
                if result.verdict == verdict and _has_labels(result.function, gaps.labels):
                    return result, output.doubts, _gaps_note(verdict, gaps.columns)
        self._outputs(choice)  # raises the refusal of the gaps
        raise Undecided("the outputs differ")

    # Refusing

    def _or_refusal(self, question: Question[Any], step: Callable[[], Found]) -> Found:
        """What the step gives. If it is refused, the refusal is completed first."""
        try:
            return step()
        except Ambiguous as refusal:
            if self._unsettled:
                offers = " or ".join(map(spelled, refusal.choices[: refusals.MAX_OFFERS]))
                raise Ambiguous(f"{refusal.cause} Give linsep.read {offers}.") from None
            trial = question._replace(timeout=min(question.timeout or math.inf, _TRIAL_SECONDS))
            with Stage("offers") as stage:
                whole = refusals.completed(refusal, partial(self._attempt, trial))
                stage.outcome = f"{len(whole.choices)} found"
            raise whole from None

    def _attempt(self, question: Question[Any], choice: Choice) -> None:
        """Ask with these options, only to see whether they are refused."""
        self._readings.clear()  # each holds a whole table
        with suppress(Undecided):
            first, *others = self._asked(question, choice)
            with time_limit(question.timeout):
                first.answer()
                for asked in others:
                    tick()
                    try:
                        asked.answer()
                    except Ambiguous:
                        raise
                    except InputError:  # any other fault of one output does not stop the rest
                        continue


def run(question: Question[Found], source: Any, y: Any, reading: Reading) -> Found:
    """What a public function does with its arguments."""
    return Runner(Reader.of(reading), source, y).answer(question)


def settled_outputs(
    question: Question[Any], reader: Reader, source: Any, y: Any = None, *, one: bool = False
) -> list[LazyFunction]:
    """For work in bulk, where a runner would cost as much as reading a name or a column does."""
    is_text = y is None and type(source) is str
    if is_text and source != "-" and "." not in source and "/" not in source:
        try:
            outputs = reader.all(source)
            if len(outputs) == 1 and not outputs[0].doubts:
                return outputs
        except Ambiguous:
            pass
    return Runner(reader, source, y, one=one).outputs(question)


@offers_calls
def read(source: Any, y: Any = None, **reading: Unpack[Reading]) -> list[Function]:
    """The functions in a FUNCTION, or in points X with labels `y`: one for each output or class.

    Every question takes them in place of the source, which is then read only once. Where a table
    can be read in two ways, a note says which was taken. A question that you then ask tries both,
    and raises `Ambiguous` if the answers differ.

    >>> read([[0.5], [1.5], [2.5]], ["a", "b", "c"])[1]
    <Sample 'b': 3 rows, 1 input>
    """
    runner = Runner(Reader.of(reading), source, y)
    return [asked.answer() for asked in runner.each(Question(runner.with_doubts, compared=False))]


class _Clock:
    """One time limit for several questions. The reading between them does not count."""

    def __init__(self, seconds: float | None) -> None:
        time_limit(seconds)  # refuses a bad one
        self._allowed = self._left = math.inf if seconds is None else float(seconds)

    def run(self, ask: Callable[[LazyFunction], Any], output: LazyFunction, share: float) -> Any:
        built = output._replace(build=partial(_same, output.build()))
        start = time.monotonic()
        try:
            with TimeLimit(min(current_deadline(), (start + self._left * share, self._allowed))):
                return ask(built)
        finally:
            self._left -= time.monotonic() - start


def _logged(outputs: list[LazyFunction]) -> list[LazyFunction]:
    """Functions are built on demand, after the stage "read". So building is a stage too."""
    if not logger.isEnabledFor(logging.INFO):
        return outputs

    def build(output: LazyFunction) -> Any:
        with Stage("build", output.name) as stage:
            built = output.build()
            if isinstance(built, Function):
                rows = (
                    "a circuit" if isinstance(built, Circuit) else counted(built.row_count, "row")
                )
                stage.outcome = f"{rows}, {counted(len(built.inputs), 'input')}"
        return built

    return [output._replace(build=partial(build, output)) for output in outputs]


def _comes_before_gaps(error: InputError) -> bool:
    """The user first says which column is the label, and which output or class is meant."""
    if not isinstance(error, Ambiguous) or isinstance(error, Gaps):
        return False
    return any(choice.keys() & {"label", "output", "positive"} for choice in error.choices)


def _gaps_note(verdict: str, left_out: Sequence[str]) -> str:
    """Says that a verdict on a part of a table holds whatever fills the table's gaps."""
    if verdict != "separable":
        return (
            "The complete rows alone are not separable, so neither is the table, whatever fills "
            "its gaps."
        )
    gaps = f"column{'s' * (len(left_out) > 1)} {', '.join(left_out[:8])}"
    return (
        "The complete columns alone are separable, so the table is too, whatever fills "
        f"the gaps in {gaps}{', …' * (len(left_out) > 8)}."
    )


def _has_labels(function: Function, labels: tuple[int, ...]) -> bool:
    """Leaving a column out must not make another one the label."""
    encoding = function.origin.encoding
    return encoding is None or encoding.label_columns in ((), labels)


def _same(value: Any) -> Any:
    return value


def _raise(error: InputError) -> None:
    raise error
