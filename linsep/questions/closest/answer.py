"""The answer of `closest`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from linsep.model.answers import Core, LocatedRow, Unit
from linsep.questions.check.decided import FollowUp
from linsep.questions.closest.certificate import Nearest, nearest_from_json, nearest_to_json

if TYPE_CHECKING:
    pass


@dataclass(frozen=True, repr=False)
class ClosestResult(FollowUp[Nearest]):
    question = "closest"
    _found_to_json = staticmethod(nearest_to_json)
    _found_from_json = staticmethod(nearest_from_json)

    @property
    def lower_bound(self) -> int | None:
        return self.found.lower_bound if self.found else None

    @property
    def _unit(self) -> Unit | None:
        return self.found.unit if self.found else None

    @property
    def errors(self) -> int | None:
        return len(self.found.wrong) if self.found else None

    @property
    def wrong(self) -> tuple[LocatedRow, ...]:
        """The rows that the unit gets wrong."""
        return self.found.wrong if self.found else ()

    @property
    def cores(self) -> tuple[Core, ...]:
        return self.found.cores if self.found else ()

    @property
    def finished(self) -> bool:
        return self.found is not None and self.errors == self.lower_bound

    def __str__(self) -> str:
        from linsep.questions.closest.report import closest_report

        found = self.found
        return closest_report(self.function, self.convention, found) if found else super().__str__()

    def _repr_html_(self) -> None:
        """A notebook shows the report: the proof of the verdict would not mention the unit."""

    def __repr__(self) -> str:
        return f"<ClosestResult {self.name!r}: {self.errors} wrong, at least {self.lower_bound}>"
