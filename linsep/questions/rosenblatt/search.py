"""Rosenblatt's machine of 1958: a retina, association units wired at random, one response unit."""

from typing import NamedTuple

import numpy as np

from linsep.model.answers import Unit
from linsep.model.arrays import Array
from linsep.model.functions import Origin, Sample
from linsep.model.numbers import counted
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage

# These define the experiment. Changing one changes what each seed gives.
SIDE = 20  # of the retina, in pixels
TRAINING_IMAGES = 1_600
TEST_IMAGES = 600
ASSOCIATION_UNITS = 1_000
PATCH, POINTS, FIRES_AT = 4, 3, 2  # a unit's patch, its points of each sign, and its threshold
_RADII = (4.0, 8.0)  # of the shapes, in pixels
_EPOCHS = 400
_DAMAGE = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)  # shares of the units removed
DAMAGE_TRIALS = 20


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


def run_experiment(seed: int) -> Experiment:
    rng = np.random.default_rng(seed)
    training, labels = _images(rng, TRAINING_IMAGES, set())
    test, test_labels = _images(rng, TEST_IMAGES, {image.tobytes() for image in training})
    wiring = _wiring(rng)
    seen, unseen = ((images @ wiring >= FIRES_AT).astype(np.int64) for images in (training, test))
    with Stage("training", counted(TRAINING_IMAGES, "image")) as stage:
        weights, bias, epochs = _train(seen, labels)
        stage.outcome = counted(epochs, "epoch")

    def accuracy(activity: Array, truth: Array, kept: Array) -> float:
        return float(((activity @ kept + bias >= 0) == truth).mean())

    def damaged(share: float) -> Damage:
        lost = round(share * ASSOCIATION_UNITS)
        survivors = (rng.permutation(ASSOCIATION_UNITS) >= lost for _ in range(DAMAGE_TRIALS))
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
    centres = np.arange(SIDE) + 0.5
    images: list[Array] = []
    while len(images) < count:
        tick()
        radius = rng.uniform(*_RADII)
        across, down = (np.abs(centres - c) for c in rng.uniform(radius, SIDE - radius, 2))
        distance = (np.maximum if len(images) % 2 else np.hypot)(across, down[:, None])
        image = (distance <= radius).ravel().astype(np.float32)
        if image.tobytes() not in taken:
            taken.add(image.tobytes())
            images.append(image)
    return np.array(images), np.arange(count) % 2


def _wiring(rng: np.random.Generator) -> Array:
    """Each unit is excited by a few points of one small patch, and inhibited by as many."""
    wiring = np.zeros((SIDE, SIDE, ASSOCIATION_UNITS), dtype=np.float32)
    for unit in range(ASSOCIATION_UNITS):
        top, left = rng.integers(0, SIDE - PATCH + 1, 2)
        rows, columns = np.divmod(rng.choice(PATCH**2, 2 * POINTS, replace=False), PATCH)
        wiring[top + rows, left + columns, unit] = np.repeat([1, -1], POINTS)
    return wiring.reshape(SIDE * SIDE, -1)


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
