"""Rosenblatt's machine of 1958: a retina, association units wired at random, one response unit.

The experiment comes first, and then its answer, report, picture and write-up.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from linsep.answers.contract import Presentable
from linsep.answers.reading import CHECK_SECONDS
from linsep.errors import whole_number
from linsep.kernel import FORMAT
from linsep.model.answers import Certificate, Core, Decision, Unit, Unknown
from linsep.model.arrays import Array
from linsep.model.functions import Origin, Sample
from linsep.model.numbers import counted
from linsep.present.blocks import Block, Figure, Proof, Remark, TableBlock, Theorem, WriteUp, say
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.printers.text import as_report
from linsep.present.wording import CHECKER
from linsep.questions.check.answer import Checking, Result
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage

# These define the experiment. Changing one changes what each seed gives.
_SIDE = 20  # of the retina, in pixels
_TRAINING_IMAGES = 1_600
_TEST_IMAGES = 600
_ASSOCIATION_UNITS = 1_000
_PATCH, _POINTS, _FIRES_AT = 4, 3, 2  # a unit's patch, its points of each sign, its threshold
_RADII = (4.0, 8.0)  # of the shapes, in pixels
_EPOCHS = 400
_DAMAGE = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)  # shares of the units removed
_DAMAGE_TRIALS = 20


class Damage(NamedTuple):
    removed: float
    accuracy: float


class Experiment(NamedTuple):
    pixels: Sample  # the training set as the retina sees it
    associations: Sample  # and as the association units do
    response: Unit
    epochs: int
    train_accuracy: float
    test_accuracy: float
    chance: float
    damage: tuple[Damage, ...]
    examples: tuple[tuple[int, ...], ...]  # a few unseen images, circles and squares in turn


def _run_experiment(seed: int) -> Experiment:
    rng = np.random.default_rng(seed)
    training, labels = _images(rng, _TRAINING_IMAGES, set())
    test, test_labels = _images(rng, _TEST_IMAGES, {image.tobytes() for image in training})
    wiring = _wiring(rng)
    seen, unseen = ((images @ wiring >= _FIRES_AT).astype(np.int64) for images in (training, test))
    with Stage("training", counted(_TRAINING_IMAGES, "image")) as stage:
        weights, bias, epochs = _train(seen, labels)
        stage.outcome = counted(epochs, "epoch")

    def accuracy(activity: Array, truth: Array, kept: Array) -> float:
        return float(((activity @ kept + bias >= 0) == truth).mean())

    def damaged(share: float) -> Damage:
        lost = round(share * _ASSOCIATION_UNITS)
        survivors = (rng.permutation(_ASSOCIATION_UNITS) >= lost for _ in range(_DAMAGE_TRIALS))
        trials = [accuracy(unseen, test_labels, weights * alive) for alive in survivors]
        return Damage(share, round(float(np.mean(trials)), 4))

    return Experiment(
        _sample("pixels", "p", training.astype(np.int64), labels),
        _sample("association units", "a", seen, labels),
        Unit(tuple(weights.tolist()), bias),
        epochs,
        round(accuracy(seen, labels, weights), 4),
        round(accuracy(unseen, test_labels, weights), 4),
        float(max(test_labels.mean(), 1 - test_labels.mean())),
        tuple(map(damaged, _DAMAGE)),
        tuple(map(tuple, test[:6].astype(int).tolist())),
    )


def _images(rng: np.random.Generator, count: int, taken: set[bytes]) -> tuple[Array, Array]:
    """Filled circles (0) and squares (1) in turn, different from each other and from `taken`."""
    centres = np.arange(_SIDE) + 0.5
    images: list[Array] = []
    while len(images) < count:
        tick()
        radius = rng.uniform(*_RADII)
        across, down = (np.abs(centres - c) for c in rng.uniform(radius, _SIDE - radius, 2))
        distance = (np.maximum if len(images) % 2 else np.hypot)(across, down[:, None])
        image = (distance <= radius).ravel().astype(np.float32)
        if image.tobytes() not in taken:
            taken.add(image.tobytes())
            images.append(image)
    return np.array(images), np.arange(count) % 2


def _wiring(rng: np.random.Generator) -> Array:
    """Each unit is excited by a few points of one small patch, and inhibited by as many."""
    wiring = np.zeros((_SIDE, _SIDE, _ASSOCIATION_UNITS), dtype=np.float32)
    for unit in range(_ASSOCIATION_UNITS):
        top, left = rng.integers(0, _SIDE - _PATCH + 1, 2)
        rows, columns = np.divmod(rng.choice(_PATCH**2, 2 * _POINTS, replace=False), _PATCH)
        wiring[top + rows, left + columns, unit] = np.repeat([1, -1], _POINTS)
    return wiring.reshape(_SIDE * _SIDE, -1)


def _train(activity: Array, labels: Array) -> tuple[Array, int, int]:
    """The online rule at rate 1, on arrays: the exact rule of `train` is several times slower."""
    weights, bias = np.zeros(activity.shape[1], dtype=np.int64), 0
    epochs, wrong = 0, True
    while wrong and epochs < _EPOCHS:
        tick()
        epochs, wrong = epochs + 1, False
        for x, y in zip(activity, labels.tolist(), strict=True):
            if error := y - int(x.dot(weights) + bias >= 0):
                weights, bias, wrong = weights + error * x, bias + error, True
    return weights, bias, epochs


def _sample(name: str, stem: str, values: Array, labels: Array) -> Sample:
    inputs = tuple(f"{stem}{k}" for k in range(1, values.shape[1] + 1))
    origin = Origin(
        lines=range(1, len(labels) + 1), line_word="image", classes=("circle", "square")
    )
    columns = tuple(map(tuple, values.T.tolist()))
    return Sample(inputs, columns, (1,) * len(inputs), tuple(labels.tolist()), name, origin)


@dataclass(frozen=True, repr=False)
class RosenblattResult(Presentable):
    """The measured accuracies, from 0 to 1, and certified verdicts on the training images.

    `pixels` is the verdict on the raw images, and `associations` that on the outputs of the random
    association units. `damage` has the accuracy after removing each share of those units.
    """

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
    """Train Rosenblatt's 1958 perceptron on squares and circles. `timeout` is for each verdict.

    >>> machine = rosenblatt(timeout=None)
    >>> machine.pixels.separable, machine.associations.separable
    (False, True)
    """
    seed = whole_number(seed, "--seed (seed=)", 0)
    checking = Checking(timeout=timeout)
    experiment = _run_experiment(seed)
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
    experiment, images = result.experiment, _TRAINING_IMAGES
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
            _retina(axes, np.reshape(image, (_SIDE, _SIDE)))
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
    axes.set(xlim=(0, _SIDE), ylim=(_SIDE, 0), xticks=[], yticks=[], aspect="equal")


def _experiment_write_up(result: RosenblattResult) -> WriteUp:
    experiment, images = result.experiment, _TRAINING_IMAGES
    accuracies = [
        [f"the {images:,} training images", f"{experiment.train_accuracy:.1%}"],
        [f"{_TEST_IMAGES:,} unseen images", f"{experiment.test_accuracy:.1%}"],
        ["chance", f"{experiment.chance:.1%}"],
    ]
    closing = (
        f"The accuracies are measurements, on the images and the wiring of seed {result.seed}. "
        f"{CHECKER} confirmed each claim in exact arithmetic."
    )
    blocks: list[Block] = [
        say(
            "The machine sees filled squares and circles on a retina of "
            f"{_SIDE}×{_SIDE} pixels. Each of its {_ASSOCIATION_UNITS:,} "
            f"association units is wired at random to one {_PATCH}×{_PATCH} patch: "
            f"{_POINTS} pixels excite it, {_POINTS} inhibit it, and it fires at "
            f"{_FIRES_AT}. One perceptron sees those units, and it alone learns. After "
            f"{counted(experiment.epochs, 'epoch')}:"
        ),
        TableBlock("lr", accuracies, ["", "accuracy"]),
        say(
            "Now association units are removed at random, with no new training. Each accuracy is "
            f"the mean of {_DAMAGE_TRIALS} trials on the unseen images:"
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
