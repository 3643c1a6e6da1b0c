"""The answers of `train` and `rosenblatt`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from linsep.kernel import FORMAT, Json
from linsep.model import to_json
from linsep.model.answers import Core, Run, Step
from linsep.model.functions import Row
from linsep.model.numbers import Number
from linsep.questions.check.answer import Result
from linsep.questions.contract import Answer

if TYPE_CHECKING:
    from linsep.present.plots.canvas import Picture
    from linsep.questions.rosenblatt.search import Damage, Experiment


@dataclass(frozen=True, repr=False)
class TrainResult(Answer):
    """A run of the rule. Its verdict is unknown where the run proves nothing about the function."""

    run: Run

    question = "train"

    def _document(self) -> Json:
        return to_json.training(self.function, self.convention, self.decision, self.run)

    @property
    def outcome(self) -> str:
        return self.run.outcome

    @property
    def updates(self) -> int:
        return self.run.updates

    @property
    def epochs(self) -> int:
        return len(self.run.errors)

    @property
    def weights(self) -> Row:
        return self.run.weights

    @property
    def bias(self) -> Number:
        return self.run.bias

    @property
    def core(self) -> Core | None:
        """The corrections of a cycle."""
        return super().core if self.outcome == "cycle" else None

    @property
    def novikoff(self) -> int | None:
        """A bound on the updates of the online rule from zero, on a separable function."""
        return self.run.novikoff

    @property
    def trace(self) -> tuple[Step, ...]:
        return self.run.steps

    @property
    def finished(self) -> bool:
        return self.outcome != "stopped" or super().finished

    def __str__(self) -> str:
        from linsep.questions.train.report import training_report

        return training_report(self.function, self.convention, self.decision.certificate, self.run)

    def __repr__(self) -> str:
        return f"<TrainResult {self.name!r}: {self.outcome} after {self.updates} updates>"

    def _repr_html_(self) -> None:
        """A notebook shows the outcome: the proof of the verdict would not mention the run."""

    def _picture(self) -> Picture:
        from linsep.questions.train.picture import training_picture

        return training_picture(self.function, self.run)


@dataclass(frozen=True, repr=False)
class RosenblattResult:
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

    def plot(self, path: str | Path) -> None:
        from linsep.present.plots.canvas import save_picture
        from linsep.questions.train.picture import rosenblatt_picture

        save_picture(lambda: rosenblatt_picture(self.experiment), path)

    def __str__(self) -> str:
        from linsep.questions.train.report import rosenblatt_report

        found = [result.decision.certificate for result in (self.pixels, self.associations)]
        return rosenblatt_report(self.seed, self.experiment, found)

    def __repr__(self) -> str:
        return f"<RosenblattResult seed {self.seed}: {self.test_accuracy:.1%} on unseen images>"
