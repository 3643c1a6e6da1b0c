"""The answer of `rosenblatt`, with its report, its write-up and its picture."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from linsep.answers.contract import Presentable
from linsep.answers.reading import CHECK_SECONDS
from linsep.errors import whole_number
from linsep.kernel import FORMAT
from linsep.model.answers import Certificate, Core, Decision, Unit, Unknown
from linsep.model.functions import Sample
from linsep.model.numbers import counted
from linsep.present.blocks import Block, Figure, Proof, Remark, TableBlock, Theorem, WriteUp, say
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.printers.text import as_report
from linsep.present.wording import CHECKER
from linsep.questions.check.answer import Checking, Result
from linsep.questions.rosenblatt import search
from linsep.questions.rosenblatt.search import Damage, Experiment, run_experiment
from linsep.readers.options import LazyFunction


@dataclass(frozen=True, repr=False)
class RosenblattResult(Presentable):
    """The measured accuracies, from 0 to 1, and certified verdicts on the training images."""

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

    def _write_up(self) -> WriteUp:
        return _experiment_write_up(self)

    def _picture(self) -> Picture:
        return _retina_and_damage(self.experiment)

    def __str__(self) -> str:
        return _report(self)

    def __repr__(self) -> str:
        return f"<RosenblattResult seed {self.seed}: {self.test_accuracy:.1%} on unseen images>"


def rosenblatt(seed: int = 0, *, timeout: float | None = CHECK_SECONDS) -> RosenblattResult:
    """Teach the 1958 machine to tell squares from circles. `timeout` is for each verdict.

    >>> machine = rosenblatt(timeout=None)
    >>> machine.pixels.separable, machine.associations.separable
    (False, True)
    """
    seed = whole_number(seed, "--seed (seed=)", 0)
    checking = Checking(timeout=timeout)
    experiment = run_experiment(seed)
    if experiment.train_accuracy == 1:
        associations = Result(
            experiment.associations, "ge", Decision(experiment.response, "perceptron rule")
        )
    else:
        associations = checking.answer(LazyFunction.of(experiment.associations))
    return RosenblattResult(
        seed, experiment, checking.answer(LazyFunction.of(experiment.pixels)), associations
    )


def _damage_table(result: RosenblattResult) -> TableBlock:
    lines = [[f"{removed:.0%}", f"{accuracy:.1%}"] for removed, accuracy in result.damage]
    return TableBlock("rr", lines, ["removed", "accuracy"])


def _report(result: RosenblattResult) -> str:
    experiment, images = result.experiment, search.TRAINING_IMAGES
    verdicts = [
        [f"on the {len(found.inputs):,} {found.name}:", _verdict_text(found.decision.certificate)]
        for found in (result.pixels, result.associations)
    ]
    return as_report(
        f"Rosenblatt's machine, seed {result.seed}: squares against circles",
        [
            say(f"Trained on {images:,} images for {counted(experiment.epochs, 'epoch')}."),
            say(f"Accuracy on the training images: {experiment.train_accuracy:.1%}"),
            say(
                f"Accuracy on images that equal no training image: {experiment.test_accuracy:.1%} "
                f"(chance: {experiment.chance:.1%})"
            ),
            say("With association units removed at random, and no new training:"),
            _damage_table(result),
            say("Is the training set separable?"),
            TableBlock("ll", verdicts),
        ],
    )


def _verdict_text(certificate: Certificate) -> str:
    if isinstance(certificate, Unknown):
        return f"unknown, since {certificate.reason}"
    if isinstance(certificate, Unit):
        return "separable, by weights that the checker accepted"
    return f"not separable, by a core of {len(certificate)} images that the checker accepted"


def _retina_and_damage(experiment: Experiment) -> Picture:
    def draw(figure: Any) -> None:
        left, right = figure.subfigures(1, 2, width_ratios=(1, 1.3))
        left.suptitle("Unseen images on the retina", fontsize=10)
        for axes, image in zip(left.subplots(2, 3).T.flat, experiment.examples, strict=True):
            _retina(axes, np.reshape(image, (search.SIDE, search.SIDE)))
            axes.spines[:].set_visible(True)
        axes = right.subplots()
        axes.plot(
            *(100 * np.array(experiment.damage).T),
            "o-",
            color=marks.COLOURS[1],
            label="unseen images",
        )
        axes.axhline(100 * experiment.chance, color=INK, ls="--", lw=1, label="chance")
        axes.set(xlabel="association units removed (%)", ylabel="accuracy (%)", ylim=(40, 100))
        axes.legend(loc="upper right")

    return Picture("Accuracy falls gradually as association units are removed.", (6.8, 3.0), draw)


def _retina(axes: Any, image: Any) -> None:
    """As outlines, which TikZ can draw. Each line of a square or a circle is one run of pixels."""
    lines = image.any(axis=1).nonzero()[0]
    left = image[lines].argmax(axis=1)
    right = left + image[lines].sum(axis=1)
    heights = np.column_stack([lines, lines + 1]).ravel()
    across = np.concatenate([left.repeat(2), right.repeat(2)[::-1]])
    axes.fill(across, np.concatenate([heights, heights[::-1]]), color=INK, lw=0)
    axes.set(xlim=(0, search.SIDE), ylim=(search.SIDE, 0), xticks=[], yticks=[], aspect="equal")


def _experiment_write_up(result: RosenblattResult) -> WriteUp:
    experiment, images = result.experiment, search.TRAINING_IMAGES
    accuracies = [
        [f"the {images:,} training images", f"{experiment.train_accuracy:.1%}"],
        [f"{search.TEST_IMAGES:,} unseen images", f"{experiment.test_accuracy:.1%}"],
        ["chance", f"{experiment.chance:.1%}"],
    ]
    closing = (
        f"The accuracies are measurements, on the images and the wiring of seed {result.seed}. "
        f"{CHECKER} confirmed each claim in exact arithmetic."
    )
    blocks: list[Block] = [
        say(
            "The machine sees filled squares and circles on a retina of "
            f"{search.SIDE}×{search.SIDE} pixels. Each of its {search.ASSOCIATION_UNITS:,} "
            f"association units is wired at random to one {search.PATCH}×{search.PATCH} patch: "
            f"{search.POINTS} pixels excite it, {search.POINTS} inhibit it, and it fires at "
            f"{search.FIRES_AT}. One perceptron sees those units, and it alone learns. After "
            f"{counted(experiment.epochs, 'epoch')}:"
        ),
        TableBlock("lr", accuracies, ["", "accuracy"]),
        say(
            "Now association units are removed at random, with no new training. Each accuracy is "
            f"the mean of {search.DAMAGE_TRIALS} trials on the unseen images:"
        ),
        _damage_table(result),
        Figure(),
        *_verdict_blocks(experiment.pixels, result.pixels.decision.certificate),
        *_verdict_blocks(experiment.associations, result.associations.decision.certificate),
        Remark([say(closing)]),
    ]
    return WriteUp("Rosenblatt's machine: squares against circles", blocks)


def _verdict_blocks(sample: Sample, certificate: Certificate) -> list[Block]:
    task = (
        f"perceptron that sees the {len(sample.inputs):,} {sample.name} tells the squares from the "
        "circles in all the training images"
    )
    if isinstance(certificate, Unit):
        proof = (
            f"Weights were found, and a machine computation shows that they are right on all "
            f"{sample.row_count:,} images."
        )
        return [Theorem([say(f"A {task}.")]), Proof([say(proof)])]
    if isinstance(certificate, Core):
        squares = sum(row.y for row in certificate)
        proof = (
            f"A machine computation shows that a weighted average of {counted(squares, 'square')} "
            f"equals one of {counted(len(certificate) - squares, 'circle')}, in all of the "
            f"{sample.name}. An average stays on its images' side of any boundary, so this one "
            "would lie on both sides."
        )
        return [Theorem([say(f"No {task}.")]), Proof([say(proof)])]
    return [say(f"Whether a {task} is unknown, since {certificate.reason}.")]
