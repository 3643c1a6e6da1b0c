"""Asking a question of a table that can be read in several ways, or that has gaps.

Readers only report their doubts: the places where a table can be read in two ways. Here the user's
own question is asked under each reading, and a doubt matters only if the answers differ. A refusal
is then completed with sets of options that were tried first, so that the user is asked only once.

A file can hold thousands of outputs, so each is built and answered only when it is wanted:

1. The `Runner` reads the source once, into a `LazyFunction` for each output.
2. `Runner.each` pairs each of those with the `Question`, as an `Asked`.
3. The caller calls `Asked.answer`, which is `Question.ask` on that output.
4. `Question.ask`, which the question supplies, calls `LazyFunction.build` and then searches.
"""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial, reduce
from typing import Any, Generic, NamedTuple, TypeVar, Unpack

from linsep.answers.reading import Reader, Reading
from linsep.errors import Ambiguous, InputError, Undecided, listed, merged, offers_calls, spelled
from linsep.model.circuits import tabulated
from linsep.model.functions import Circuit, Function, Origin
from linsep.model.numbers import counted
from linsep.readers.options import Choice, Doubt, Gaps, LazyFunction, Memo, Setting, reusing
from linsep.readers.source import held, only_output
from linsep.runtime.limits import TimeLimit, current_deadline, tick, time_limit
from linsep.runtime.progress import Stage, logger

_TRIAL_SECONDS = 2.0  # a choice that is not refused by then is offered, answered or not
_PARTS_TRIED = "The table has gaps, so only its complete rows or columns were tried."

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
    trial: bool = False  # it is asked only to see whether some options are refused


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
        self._unsettled = _UnsettledOrigin.of(source)
        self._readings: dict[str, list[LazyFunction] | InputError] = {}
        self._shared: Memo = {}  # what one reading leaves for the next

    def each(self, question: Question[Any]) -> list[Asked]:
        found = self._or_refusal(question, partial(self._asked, question, {}))
        # Some doubts arise only from the answer itself.
        return [Asked(name, partial(self._or_refusal, question, answer)) for name, answer in found]

    def answer(self, question: Question[Found]) -> Found:
        """The answer on the only output."""
        self._one = True
        found: Found = self._or_refusal(question, partial(self._only_answer, question))
        return found

    def count(self, question: Question[Any]) -> int:
        """Reads the source, and counts its outputs. Bad input gives 0, and `each` then raises."""
        try:
            return len(self._parts(question, {})[-1].outputs)
        except InputError:
            return 0

    def outputs(self, question: Question[Any]) -> list[Any]:
        """The outputs, for a caller who decides them in bulk.

        With doubts or gaps, `build` gives the answer itself. Deciding its function again could turn
        a time-out into a verdict that holds for only one reading, or only a part of the table.
        """
        with suppress(Ambiguous):
            outputs = self._outputs({})
            if not outputs[0].doubts:
                return outputs
        found = self.each(question)
        return [CustomOutput(name, partial(_same, answer()), ()) for name, answer in found]

    def with_doubts(self, output: LazyFunction) -> Function:
        """The function, with its other readings for whichever question is asked of it."""
        function = tabulated(output.build())
        if not output.doubts:
            return function
        others: list[tuple[Choice, Function | InputError]] = []
        for other in map(_other_reading, _grouped(output.doubts)):
            try:
                alike = [found for found in self._outputs(other) if found.name == output.name]
                others += [(other, found.build()) for found in alike]
            except InputError as error:
                others.append((other, error))
        return _UnsettledOrigin.attached(function, output.doubts, others)

    # Reading

    def _outputs(self, choice: Choice) -> list[LazyFunction]:
        """The outputs with these further options. Each reading is made once, even if it fails."""
        key = repr(sorted(choice.items())) if choice else ""
        if key not in self._readings:
            try:
                with Stage("read", f"with {spelled(choice)}" if choice else "") as stage:
                    read = reusing(self._shared, partial(self._read_with, choice))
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
            for part, verdict in gapless_parts(gaps):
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

    def _beyond_doubt(self, question: Question[Any], choice: Choice) -> list[LazyFunction]:
        """The outputs, if there is nothing to compare them with and they have no gaps."""
        try:
            outputs = self._outputs(choice)
        except Gaps:
            return []
        return [] if outputs[0].doubts and question.compared else outputs

    def _only_answer(self, question: Question[Any]) -> Any:
        if outputs := self._beyond_doubt(question, {}):
            return question.ask(outputs[0])
        return self._asked(question, {})[0].answer()

    def _asked(self, question: Question[Any], choice: Choice) -> list[Asked]:
        """With doubts or gaps every output is answered now, so that one refusal serves them all."""
        if outputs := self._beyond_doubt(question, choice):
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
        groups = _grouped(doubts) if _findings_of(result) else []
        agreements = []
        for k, group in enumerate(groups):
            other, share = _other_reading(group), 1 / (len(groups) - k)
            try:
                second, _, _ = self._under(question, merged(choice, other), name, clock, share)
            except (Gaps, Undecided):
                raise _doubt_refusal(group) from None
            except InputError as error:
                # The cells can rule out a row or a notation, but any column can be left out.
                if "ignore" in other and error in self._readings.values():
                    raise _doubt_refusal(group) from None
                continue
            agreements.append(_agreement(result, second, group))
        return _with_notes(result, doubts, agreements, gaps_note)

    def _under(
        self, question: Question[Any], choice: Choice, name: str, clock: _Clock, share: float
    ) -> tuple[Any, Sequence[Doubt], str]:
        """Under one reading: the answer, the doubts that it rests on, and a note on any gaps."""
        timed_out = None
        for outputs, verdict, gaps in self._parts(question, choice):
            for output in (output for output in outputs if output.name == name):
                result = clock.run(question.ask, output, share)
                if gaps is None:
                    return result, output.doubts, ""
                if not _has_labels(result.function, gaps.labels):
                    continue
                if result.verdict == verdict:
                    return result, output.doubts, _gaps_note(verdict, gaps.columns)
                if result.verdict == "unknown":
                    timed_out = result, output.doubts, _PARTS_TRIED
        # More time might have settled it. A trial is always short, so it goes on to safer options.
        if timed_out and not question.trial:
            return timed_out
        self._outputs(choice)  # raises the refusal of the gaps
        raise Undecided("the outputs differ")

    # Refusing

    def _or_refusal(self, question: Question[Any], step: Callable[[], Found]) -> Found:
        """What the step gives. If it is refused, the refusal is completed first."""
        try:
            return step()
        except Ambiguous as refusal:
            if self._unsettled:
                offers = " or ".join(map(spelled, refusal.choices[:_MAX_OFFERS]))
                raise Ambiguous(f"{refusal.cause} Give linsep.read {offers}.") from None
            seconds = min(question.timeout or math.inf, _TRIAL_SECONDS)
            trial = question._replace(timeout=seconds, trial=True)
            with Stage("offers") as stage:
                whole = _completed(refusal, partial(self._attempt, trial))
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
) -> list[Any]:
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


# Comparing the answers under two readings. They must agree in their *findings*: the verdict, and
# the values that each class of answer names in `_findings`.


_DECISIVE = ("the verdict", "the answer may", "the kind of separation", "the set of separated rows")


def _grouped(doubts: Sequence[Doubt]) -> list[list[Doubt]]:
    """The doubts that one option settles, for each option; and then all the doubts at once.

    Two doubtful columns may each separate the rows, so they are left out together.
    """
    options = dict.fromkeys(doubt.other.name for doubt in doubts)
    groups = [[doubt for doubt in doubts if doubt.other.name == name] for name in options]
    return [*groups, list(doubts)] if len(groups) > 1 else groups


def _other_reading(doubts: Sequence[Doubt]) -> Choice:
    """The options that read each of these doubts the other way."""
    return _choice(doubt.other for doubt in doubts)


def _choice(settings: Iterable[Setting]) -> Choice:
    choices: list[Choice] = [{name: value} for name, value in settings]
    return reduce(merged, choices, {})


def gapless_parts(gaps: Gaps) -> list[tuple[Choice, str]]:
    """Options that leave no gap, each with the verdict that then holds for every filling.

    More rows never make a table separable, and more columns never make it inseparable.
    """
    rows = [({"drop_incomplete": True}, "not-separable")] if gaps.keeps_classes else []
    return [*rows, *([({"ignore": list(gaps.columns)}, "separable")] if gaps.columns else [])]


def _findings_of(result: Any) -> dict[str, Any]:
    """What the answer has settled. An optimum that is still open is not among it."""
    verdict = getattr(result, "verdict", "unknown")
    found = {} if verdict == "unknown" else {"verdict": verdict}
    if getattr(result, "finished", True):
        found |= result._findings()
    return {word: value for word, value in found.items() if value is not None}


def _agreement(first: Any, second: Any, doubts: Sequence[Doubt]) -> str:
    """A note that the second answer shares the first one's findings. If not, raises `Ambiguous`."""
    ours, theirs = _findings_of(first), _findings_of(second)
    for word, value in ours.items():
        if word not in theirs:
            raise _doubt_refusal(doubts, f"the {word} may depend on it")
        if not _alike(value, theirs[word]):
            raise _doubt_refusal(doubts, f"the {word} depends on it")
    *most, last = ours
    same = f"{', '.join(most)} and {last}" if most else last
    return f"{spelled(_other_reading(doubts))} gives the same {same}."


def _alike(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, float):  # a margin is certified to one part in a million
        return math.isclose(ours, theirs, rel_tol=2e-6)
    if isinstance(ours, dict) and isinstance(theirs, dict):  # of the columns that both have
        return all(_alike(ours[name], theirs[name]) for name in ours.keys() & theirs.keys())
    return bool(ours == theirs)


def _doubt_refusal(
    doubts: Sequence[Doubt], consequence: str = "the answer may depend on it"
) -> Ambiguous:
    reasons = "; ".join(doubt.reason for doubt in doubts[:3])
    choices = [_choice(doubt.taken for doubt in doubts), _other_reading(doubts)]
    # A column that looks like an id or like frequencies, and changes the verdict, likely is so.
    decisive = consequence.startswith(_DECISIVE)
    is_confirmed = decisive and any(doubt.suspect for doubt in doubts)
    likeliest_first = choices[::-1] if is_confirmed else choices
    return Ambiguous(f"{doubts[0].place}: {reasons}, and {consequence}.", likeliest_first)


def _with_notes(result: Any, doubts: Sequence[Doubt], agreements: list[str], gaps_note: str) -> Any:
    """The answer, with `agreements` after the notes on its doubts, and any `gaps_note` at the end.

    The checker has accepted this answer and reads no notes, so it is not run again.
    """
    origin = result.function.origin
    notes = list(origin.notes)
    after = notes.index(doubts[-1].note) + 1 if doubts and doubts[-1].note in notes else len(notes)
    notes[after:after] = agreements
    if gaps_note:
        notes.append(gaps_note)
    plain = Origin(**_field_values(origin, Origin))
    origin = replace(plain, notes=tuple(notes), gaps_note=gaps_note)
    function = replace(result.function, origin=origin)
    noted = object.__new__(type(result))
    vars(noted).update(_field_values(result, type(result)), function=function)
    return noted


@dataclass(frozen=True)
class _UnsettledOrigin(Origin):
    """The origin of a function that `read` gave with its doubts open, for a question to settle."""

    doubts: Sequence[Doubt] = ()
    # The function under each reading, or why there is none. The first is the one that was given.
    readings: list[tuple[Choice, Function | InputError]] = field(
        default_factory=list, repr=False, compare=False
    )

    @classmethod
    def attached(
        cls,
        function: Function,
        doubts: Sequence[Doubt],
        others: Iterable[tuple[Choice, Function | InputError]],
    ) -> Function:
        origin = cls(**_field_values(function.origin, Origin), doubts=doubts)
        function = replace(function, origin=origin)
        origin.readings.extend([({}, function), *others])
        return function

    @classmethod
    def of(cls, source: Any) -> _UnsettledOrigin | None:
        """A function that was made from the one given has its origin, but not its readings."""
        origin = source.origin if isinstance(source, Function) else None
        return origin if isinstance(origin, cls) and origin.under({}) is source else None

    def under(self, choice: Choice) -> Function:
        for options, found in self.readings:
            if options == choice:
                if isinstance(found, InputError):
                    raise found
                return found
        raise Undecided("the outputs differ")

    def __reduce__(self) -> tuple[Any, ...]:
        # Each reading is a whole table, so a pickle or a copy leaves them behind.
        return Origin, tuple(_field_values(self, Origin).values())


def _field_values(value: Any, kind: Any) -> dict[str, Any]:
    return {own.name: getattr(value, own.name) for own in fields(kind)}


# Completing a refusal. A reader stops at the first thing that it cannot decide, and the option that
# settles it may lead to a second refusal. So each offered choice is followed until the source is
# answered. The completed refusal tells every cause on the way, and offers only choices that worked.


_MAX_OFFERS = 3  # more would be a list to study, not a choice
_MAX_TRIES = 3 * _MAX_OFFERS  # each reads the source again
_MAX_CAUSES = 100  # ends a chain of refusals that does not settle
_OFFER_SECONDS = 10.0  # the user is waiting; after this, the offers found so far will do

# Asks the question with further options, and raises what that raises.
_Attempt = Callable[[Choice], None]


def _completed(refusal: Ambiguous, attempt: _Attempt) -> Ambiguous:
    """The refusal, with every cause, and with choices after which the source is answered."""
    offers: list[Choice] = []
    causes, waiting = [refusal.cause], list(refusal.choices)
    end = time.monotonic() + _OFFER_SECONDS
    for tries, choice in enumerate(waiting):  # the list grows as further refusals branch
        if len(offers) == _MAX_OFFERS or tries == _MAX_TRIES or (offers and time.monotonic() > end):
            break
        met: list[str] = []
        try:
            whole = _followed(choice, attempt, met, waiting)
        except InputError as error:
            whole, met = None, [*met, str(error)]
        # The causes told are those on the way to the first offer, or else those of the first try.
        if not offers and (whole or tries == 0):
            causes[1:] = met
        if whole and _unordered(whole) not in map(_unordered, offers):
            offers.append(whole)
    return Ambiguous("\n".join(_without_repeats(causes)), offers)


def _followed(
    choice: Choice, attempt: _Attempt, causes: list[str], branches: list[Choice]
) -> Choice:
    """The choice, with the first choice of each refusal that it leads to.

    The causes of those refusals are added to `causes`, and their other choices to `branches`.
    """
    while True:
        try:
            attempt(choice)
            return choice
        except Ambiguous as refusal:
            longer = [merged(choice, further) for further in refusal.choices]
            longer = [further for further in longer if further != choice]
            if not longer or len(causes) == _MAX_CAUSES:
                raise InputError(refusal.cause) from None
            causes.append(refusal.cause)
            choice = longer[0]
            branches += longer[1:]


def _unordered(choice: Choice) -> Choice:
    """Two ways may lead to the same columns, in another order."""
    return {k: set(listed(v)) if k in ("ignore", "keep") else v for k, v in choice.items()}


def _without_repeats(causes: list[str]) -> list[str]:
    """Gaps come up again after each option that removes some of them, and are told once."""
    first: dict[str, str] = {}
    for cause in causes:
        first.setdefault(cause.partition(" There are gaps")[1] or cause, cause)
    return list(first.values())
