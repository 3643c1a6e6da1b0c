"""The answer of `rosenblatt`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from linsep.kernel import FORMAT
from linsep.questions.check.answer import Result
from linsep.questions.presentable import Presentable

if TYPE_CHECKING:
    from linsep.model.answers import Certificate
    from linsep.present.blocks import WriteUp
    from linsep.present.plots.canvas import Picture
    from linsep.questions.rosenblatt.search import Damage, Experiment


@dataclass(frozen=True, repr=False)
class RosenblattResult(Presentable):
    """Accuracies are measured shares of 1. The two verdicts are certified."""

    seed: int
    experiment: Experiment
    pixels: Result
    associations: Result

    @property
    def train_accuracy(self) -> float:
        return self.experiment.train_accuracy

    @property
    def test_accuracy(self) -> float:
        return self.experiment.test_accuracy

    @property
    def chance(self) -> float:
        return self.experiment.chance

    @property
    def damage(self) -> tuple[Damage, ...]:
        return self.experiment.damage

    @property
    def finished(self) -> bool:
        return self.pixels.finished and self.associations.finished

    def to_json(self) -> str:
        measured = ("seed", "train_accuracy", "test_accuracy", "chance")
        return json.dumps(
            {
                "format": FORMAT,
                "question": "rosenblatt",
                **{key: getattr(self, key) for key in measured},
                "damage": [entry._asdict() for entry in self.damage],
                "pixels": self.pixels.verdict,
                "associations": self.associations.verdict,
            }
        )

    @property
    def _certificates(self) -> list[Certificate]:
        return [result.decision.certificate for result in (self.pixels, self.associations)]

    def _write_up(self) -> WriteUp:
        from linsep.questions.rosenblatt.write_up import rosenblatt_write_up

        return rosenblatt_write_up(self.seed, self.experiment, self._certificates)

    def _picture(self) -> Picture:
        from linsep.questions.rosenblatt.picture import rosenblatt_picture

        return rosenblatt_picture(self.experiment)

    def __str__(self) -> str:
        from linsep.questions.rosenblatt.report import rosenblatt_report

        return rosenblatt_report(self.seed, self.experiment, self._certificates)

    def __repr__(self) -> str:
        return f"<RosenblattResult seed {self.seed}: {self.test_accuracy:.1%} on unseen images>"
