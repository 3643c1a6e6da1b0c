"""Comparing the answers under two readings of one table.

A doubt is a place where a table can be read in two ways. It matters only if the *findings* of the
two answers differ: their verdicts, and the values that each class of answer names in `_findings`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import reduce
from typing import Any

from linsep.errors import Ambiguous, InputError, Undecided, merged, spelled
from linsep.model.functions import Function, Origin
from linsep.readers.options import Choice, Doubt, Gaps, Setting

_DECISIVE = ("the verdict", "the answer may", "the kind of separation", "the set of separated rows")


def grouped(doubts: Sequence[Doubt]) -> list[list[Doubt]]:
    """The doubts that one option settles, for each option; and then all the doubts at once.

    Two doubtful columns may each separate the rows, so they are left out together.
    """
    options = dict.fromkeys(doubt.other.name for doubt in doubts)
    groups = [[doubt for doubt in doubts if doubt.other.name == name] for name in options]
    return [*groups, list(doubts)] if len(groups) > 1 else groups


def other_reading(doubts: Sequence[Doubt]) -> Choice:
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


def findings(result: Any) -> dict[str, Any]:
    """What the answer has settled. An optimum that is still open is not among it."""
    verdict = getattr(result, "verdict", "unknown")
    found = {} if verdict == "unknown" else {"verdict": verdict}
    if getattr(result, "finished", True):
        found |= result._findings()
    return {word: value for word, value in found.items() if value is not None}


def agreement(first: Any, second: Any, doubts: Sequence[Doubt]) -> str:
    """A note that the second answer shares the first one's findings. If not, raises `Ambiguous`."""
    ours, theirs = findings(first), findings(second)
    for word, value in ours.items():
        if word not in theirs:
            raise refusal(doubts, f"the {word} may depend on it")
        if not _alike(value, theirs[word]):
            raise refusal(doubts, f"the {word} depends on it")
    *most, last = ours
    same = f"{', '.join(most)} and {last}" if most else last
    return f"{spelled(other_reading(doubts))} gives the same {same}."


def _alike(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, float):  # a margin is certified to one part in a million
        return math.isclose(ours, theirs, rel_tol=2e-6)
    if isinstance(ours, dict) and isinstance(theirs, dict):  # of the columns that both have
        return all(_alike(ours[name], theirs[name]) for name in ours.keys() & theirs.keys())
    return bool(ours == theirs)


def refusal(doubts: Sequence[Doubt], consequence: str = "the answer may depend on it") -> Ambiguous:
    reasons = "; ".join(doubt.reason for doubt in doubts[:3])
    choices = [_choice(doubt.taken for doubt in doubts), other_reading(doubts)]
    # A column that looks like an id or like frequencies, and changes the verdict, likely is so.
    decisive = consequence.startswith(_DECISIVE)
    is_confirmed = decisive and any(doubt.suspect for doubt in doubts)
    likeliest_first = choices[::-1] if is_confirmed else choices
    return Ambiguous(f"{doubts[0].place}: {reasons}, and {consequence}.", likeliest_first)


def with_notes(result: Any, doubts: Sequence[Doubt], agreements: list[str], gaps_note: str) -> Any:
    """The answer, with `agreements` after the notes on its doubts, and any `gaps_note` at the end.

    The checker has accepted this answer and reads no notes, so it is not run again.
    """
    origin = result.function.origin
    notes = list(origin.notes)
    after = notes.index(doubts[-1].note) + 1 if doubts and doubts[-1].note in notes else len(notes)
    notes[after:after] = agreements
    if gaps_note:
        notes.append(gaps_note)
    origin = replace(_plain(origin), notes=tuple(notes), gaps_note=gaps_note)
    function = replace(result.function, origin=origin)
    noted = object.__new__(type(result))
    vars(noted).update(_field_values(result, type(result)), function=function)
    return noted


@dataclass(frozen=True)
class UnsettledOrigin(Origin):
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
    def of(cls, source: Any) -> UnsettledOrigin | None:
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


def _plain(origin: Origin) -> Origin:
    return Origin(**_field_values(origin, Origin))


def _field_values(value: Any, kind: Any) -> dict[str, Any]:
    return {own.name: getattr(value, own.name) for own in fields(kind)}
