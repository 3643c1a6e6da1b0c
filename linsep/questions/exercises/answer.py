"""A sheet of exercises, and its key."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from linsep.questions.check.answer import Result
from linsep.questions.presentable import Presentable

if TYPE_CHECKING:
    from linsep.present.blocks import WriteUp


@dataclass(frozen=True, repr=False)
class Exercises(Presentable):
    """The sheet, which gives no verdict away. Iterating gives each exercise's `check` result."""

    answers: tuple[Result, ...]
    seed: int

    @property
    def key(self) -> Key:
        """The same exercises with their proofs."""
        return Key(self)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.answers)

    def __len__(self) -> int:
        return len(self.answers)

    def __getitem__(self, index: int) -> Result:
        return self.answers[index]

    def to_json(self) -> str:
        """A certificate on a line for each exercise."""
        return "\n".join(answer.to_json() for answer in self)

    def __repr__(self) -> str:
        return f"<Exercises: {len(self)} of {len(self[0].inputs)} inputs, seed {self.seed}>"

    def __str__(self) -> str:
        return self.proof().rstrip("\n")

    def _write_up(self) -> WriteUp:
        from linsep.questions.exercises.write_up import sheet_write_up

        return sheet_write_up(self.answers)


@dataclass(frozen=True)
class Key(Presentable):
    sheet: Exercises

    def __str__(self) -> str:
        return self.proof().rstrip("\n")

    def _write_up(self) -> WriteUp:
        from linsep.questions.exercises.write_up import key_write_up

        return key_write_up(self.sheet.answers, self.sheet.seed)
