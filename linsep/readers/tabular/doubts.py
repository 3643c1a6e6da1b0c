"""What a reader noticed on its way: notes for the user, and doubts for the verdict to settle."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from linsep.readers.options import Setting


class Doubt(NamedTuple):
    """Something that was read in one way, and could be read in another."""

    place: str
    reason: str  # a clause
    taken: Setting
    other: Setting


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    # What the cells showed, which holds for new rows too.
    decimal: Literal["point", "comma"] | None = None
    day_first: bool | None = None
