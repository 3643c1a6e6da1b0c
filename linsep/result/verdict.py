"""The answer of `check`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from linsep.checker import Json
from linsep.document import writing
from linsep.model.answers import WeightBound
from linsep.result.base import Answer

if TYPE_CHECKING:
    from linsep.render.blocks import Document


@dataclass(frozen=True, repr=False)
class Result(Answer):
    """Separable with weights, not separable with a core, or unknown."""

    bound: WeightBound | None = None

    question = "check"

    def _document(self) -> Json:
        document = writing.answer("check", self.function, self.convention, self.decision)
        return document | writing.weight_bound(self._unit, self.bound) if self.bound else document

    @property
    def weight_sum(self) -> int | None:
        """The sum of the absolute weights."""
        return None if self._unit is None else self._unit.weight_sum

    @property
    def lower_bound(self) -> int | None:
        """With `minimal=True`: no integer weights have a smaller sum than this."""
        return self.bound.lower_bound if self.bound else None

    @property
    def finished(self) -> bool:
        return super().finished and (not self.bound or self.lower_bound == self.weight_sum)

    def __str__(self) -> str:
        from linsep.render.reports import verdict_report

        return verdict_report(self.function, self.convention, self.decision.certificate, self.bound)

    def _write_up(self) -> Document:
        from linsep.render.proofs import verdict_proof

        return verdict_proof(self.function, self.convention, self.certificate, self.bound)
