"""`linsep.rosenblatt`."""

from linsep.errors import whole_number
from linsep.model.answers import Decision
from linsep.questions.arguments import CHECK_SECONDS
from linsep.questions.check.answer import Result
from linsep.questions.check.api import Checking
from linsep.questions.rosenblatt.answer import RosenblattResult
from linsep.readers.options import LazyFunction


def rosenblatt(seed: int = 0, *, timeout: float | None = CHECK_SECONDS) -> RosenblattResult:
    """Teach the 1958 machine to tell squares from circles. `timeout` is for each verdict.

    >>> machine = rosenblatt(timeout=None)
    >>> machine.pixels.separable, machine.associations.separable
    (False, True)
    """
    from linsep.questions.rosenblatt.search import run_experiment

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
