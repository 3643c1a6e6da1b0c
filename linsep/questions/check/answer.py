"""The answer of `check`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from linsep.kernel import Json
from linsep.model import from_json, to_json
from linsep.model.bounds import WeightBound, weight_bound_from_json, weight_bound_to_json
from linsep.model.functions import Function
from linsep.questions.check.decided import Decided

if TYPE_CHECKING:
    from linsep.present.blocks import WriteUp


@dataclass(frozen=True, repr=False)
class Result(Decided):
    """Separable with weights, not separable with a core, or unknown."""

    bound: WeightBound | None = None

    question = "check"

    def _document(self) -> Json:
        document = to_json.answer("check", self.function, self.convention, self.decision)
        if self.bound and self._unit:
            document |= weight_bound_to_json(self._unit, self.bound)
        return document

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        decision = from_json.decision(document)
        return cls(function, document["convention"], decision, weight_bound_from_json(document))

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
        from linsep.present.reports import verdict_report

        return verdict_report(self.function, self.convention, self.decision.certificate, self.bound)

    def _write_up(self) -> WriteUp:
        from linsep.present.proofs import verdict_proof

        return verdict_proof(self.function, self.convention, self.certificate, self.bound)
