"""`linsep.exercises`."""

from dataclasses import replace

from linsep.errors import Undecided, whole_number
from linsep.model.answers import Convention
from linsep.model.origin import Notation
from linsep.questions.arguments import CHECK_SECONDS
from linsep.questions.check.api import Checking
from linsep.questions.exercises.answer import Exercises
from linsep.questions.exercises.search import chosen_tables
from linsep.questions.reading import Reader
from linsep.runtime.limits import time_limit

MAX_INPUTS = 6
MAX_COUNT = 1000


def exercises(
    n: int,
    *,
    count: int | None = None,
    seed: int = 0,
    convention: Convention = "ge",
    notation: Notation = "bias",
    bipolar: bool = False,
    timeout: float | None = CHECK_SECONDS,
) -> Exercises:
    """A sheet of different functions of `n` inputs, half of them separable, with its `.key`.

    The same seed gives the same sheet. `count` is 10 unless given, or 4 for two inputs.

    >>> sheet = exercises(3, count=4, seed=7)
    >>> sum(answer.separable for answer in sheet)
    2
    >>> sheet.key.save("key.md")
    """
    n = whole_number(n, "The number of inputs", 2, MAX_INPUTS)
    if count is not None:
        count = whole_number(count, "--count (count=)", 1, MAX_COUNT)
    seed = whole_number(seed, "--seed (seed=)", 0)
    reader = Reader.of({"notation": notation, "bipolar": bipolar})
    checking, answers = Checking(convention, None), []
    with time_limit(timeout):
        for number, table in enumerate(chosen_tables(n, count, seed), 1):
            answer = checking.answer(reader.one(replace(table, name=f"exercise {number}")))
            if answer.reason:
                raise Undecided(answer.reason)
            answers.append(answer)
    return Exercises(tuple(answers), seed)
