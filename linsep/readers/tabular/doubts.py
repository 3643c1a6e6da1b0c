"""What a reader noticed on its way: notes for the user, and doubts for the verdict to settle."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from linsep.readers.options import ReadOptions


class Doubt(NamedTuple):
    """Something that could be read in another way. The last fields are that way's options."""

    place: str
    reason: str  # a clause
    taken: str  # the flag for the reading that was taken
    other: str  # the flag for the other one
    ignore: tuple[str, ...] = ()
    comments: bool | None = None
    day_first: bool | None = None
    decimal: Literal["point", "comma"] | None = None

    def applied(self, options: ReadOptions) -> ReadOptions:
        """The options of the other reading."""
        changes: dict[str, Any] = {
            name: value
            for name in ("comments", "day_first", "decimal")
            if (value := getattr(self, name)) is not None
        }
        return replace(options, ignore=options.ignore + self.ignore, **changes)


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    # What the cells showed, which holds for new rows too.
    decimal: Literal["point", "comma"] | None = None
    day_first: bool | None = None
