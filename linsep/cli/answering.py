"""Answering each output of a function, and printing the answers."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast

from linsep.cli import status, terminal
from linsep.errors import InputError
from linsep.model.origin import Caution
from linsep.questions.arguments import Reading, read_options
from linsep.readers.options import LazyFunction
from linsep.readers.source import only_output, outputs_of


def outputs(function: str, reading: dict[str, Any], *, alone: bool = False) -> list[LazyFunction]:
    options = read_options(cast(Reading, reading))
    return [only_output(function, None, options)] if alone else outputs_of(function, None, options)


def warn_of(notes: Iterable[str]) -> None:
    """For output that does not show the notes itself."""
    for note in notes:
        if isinstance(note, Caution):
            terminal.complain(note.message, "Warning")


def answers(
    found: list[LazyFunction], answer: Callable[[LazyFunction], Any], statuses: list[int]
) -> Iterator[Any]:
    """One bad output of several is reported, and the others are still answered."""
    for output in found:
        try:
            result = answer(output)
        except InputError as error:
            terminal.complain(f"{output.name}: {error}" if len(found) > 1 else error)
            statuses.append(status.BAD_INPUT)
        else:
            statuses.append(status.ANSWERED if result.finished else status.UNDECIDED)
            yield result


def show_answer(result: Any, *, first: bool, as_json: bool) -> None:
    if as_json and first:
        warn_of(result.function.origin.notes)
    terminal.show(result.to_json() if as_json else "\n" * (not first) + str(result))


def print_answers(
    found: list[LazyFunction],
    answer: Callable[[LazyFunction], Any],
    *,
    as_json: bool,
    plot: str | None = None,
) -> int:
    if plot is not None:
        from linsep.present.plots.canvas import picture_kind

        picture_kind(plot)
    statuses: list[int] = []
    for k, result in enumerate(answers(found, answer, statuses)):
        show_answer(result, first=not k, as_json=as_json)
        if plot is not None:
            result.plot(plot)
    return status.worst(statuses)
