"""The page of `play`, and the checked answers that it holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from html import escape
from itertools import product
from pathlib import Path
from typing import Any, Unpack

from linsep.answers.contract import network_values
from linsep.answers.reading import Reading, checked_convention
from linsep.answers.runner import Question, run
from linsep.errors import InputError, offers_calls, one_of
from linsep.inequalities import CONVENTIONS, fires
from linsep.model import bits
from linsep.model.answers import Convention, ConventionName, Unit
from linsep.model.circuits import tabulated
from linsep.model.functions import Circuit, Function, Row, Sample, Table
from linsep.model.moved import has_tolerance
from linsep.model.numbers import counted
from linsep.model.rows import is_two_valued
from linsep.questions.check.answer import Checking, Result, follow_up
from linsep.questions.network.answer import NetworkResult
from linsep.questions.network.layers import Network
from linsep.questions.network.search import smallest_networks
from linsep.questions.play.page import Labelling, outputs_of, page_html, rows_of
from linsep.readers.options import LazyFunction
from linsep.runtime.files import write_file
from linsep.runtime.progress import Stage

PLAY_SECONDS = 10.0  # someone waits for the page, and any network that works will do
_MAX_INPUTS = 6  # the table then has 64 rows
_MAX_COLUMNS = 2  # data is drawn in a plane
_MAX_ROWS = 4_000  # all are scored exactly at each move of the pointer
_MAX_EDITABLE_ROWS = 8  # the page holds an answer for each of 2^8 labellings
_MAX_HIDDEN_UNITS = 32  # more lines would hide the rows, and noisy data needs hundreds
_MAX_MAGNITUDE = 10**100  # the browser draws in floats, and squares them
_FRAME_HEIGHT = 860  # pixels, in a notebook


@dataclass(frozen=True, repr=False)
class Page:
    """One HTML file that needs no server and no network. A notebook shows it inline."""

    _labellings: tuple[Labelling, ...]  # the user's own comes first

    @property
    def html(self) -> str:
        """The text of the file."""
        return page_html(self._labellings)

    def save(self, path: str | Path) -> None:
        """Write the page to a file."""
        refuse_other_format(path)
        write_file(path, self.html)

    def to_json(self) -> str:
        """The certificate of each verdict and each network in the page, one on a line."""
        answers = (answer for one in self._labellings for answer in (one.checked, one.network))
        return "\n".join(answer.to_json() for answer in answers if answer is not None)

    def __repr__(self) -> str:
        name = self._labellings[0].checked.name
        return f"<Page {name!r}: {counted(len(self._labellings), 'labelling')}>"

    def _repr_html_(self) -> str:
        return (
            '<div><iframe title="linsep play" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: {_FRAME_HEIGHT}px; border: 0" '
            f'srcdoc="{escape(self.html)}"></iframe></div>'
        )


def refuse_other_format(path: str | Path) -> None:
    if Path(path).suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(f"The page is HTML, so {path} is no name for it. End the name in .html.")


def _playable(function: Function) -> Table | Sample:
    n = len(function.inputs)
    if isinstance(function, Circuit) or is_two_valued(function):
        if not 1 <= n <= _MAX_INPUTS:
            raise InputError(
                f"play takes functions of 1 to {_MAX_INPUTS} inputs, and this one has {n:,}."
            )
    elif n > _MAX_COLUMNS:
        raise InputError(
            f"play takes data of up to {_MAX_COLUMNS} columns, and this has {n:,}. "
            "Pick two with --inputs (inputs=)."
        )
    listed = tabulated(function)
    assert not isinstance(listed, Circuit)
    if not 1 <= listed.row_count <= _MAX_ROWS:
        raise InputError(f"play takes 1 to {_MAX_ROWS:,} rows, and this has {listed.row_count:,}.")
    if isinstance(listed, Table):
        return listed
    for name, column, scale in zip(listed.inputs, listed.columns, listed.scales, strict=True):
        largest = Fraction(max(map(abs, column)), scale)
        if largest > _MAX_MAGNITUDE or 0 < largest * _MAX_MAGNITUDE < 1:
            raise InputError(
                "play draws columns whose largest magnitude is from 1e-100 to 1e100. "
                f"Rescale {name}."
            )
    return listed


def first_question(convention: ConventionName, timeout: float | None) -> Question[Result]:
    """The verdict on the user's own outputs. It settles any doubt about how to read a table."""
    name = one_of(convention, "--convention (convention=)", CONVENTIONS)
    checking = Checking(checked_convention(name), timeout)
    return Question(lambda own: checking.answer(LazyFunction.of(_playable(own.build()))), timeout)


def _relabelled(function: Table | Sample, outputs: str) -> Table | Sample:
    labels = tuple(map(int, outputs))
    origin = replace(function.origin, formula="", circuit=None, notes=())
    if isinstance(function, Sample):
        return replace(function, labels=labels, name=outputs, origin=origin)
    defined = function.true | function.false
    true = sum(y << k for k, y in zip(bits.members(defined), labels, strict=True))
    return Table(function.inputs, true, defined & ~true, outputs, origin)


def _clear_of(points: Sequence[Row], unit: Unit, convention: Convention) -> Unit:
    """A unit with the same outputs whose line runs through no point, which is easier to read."""
    scores = list(map(unit.score, points))
    if 0 not in scores:
        return unit
    tied = fires(0, convention)
    beyond = [score for score in scores if fires(score, convention) != tied]
    gap = min((max(score, -score) for score in beyond), default=1)
    return Unit.scaled_up(unit.weights, unit.bias + Fraction(gap, 2 if tied else -2))


def _network_clear_of(points: Sequence[Row], answer: NetworkResult) -> NetworkResult:
    layers, convention = answer.found, answer._convention
    assert layers is not None
    seen = [network_values(layers, convention, x, signed=layers.bipolar)[0] for x in points]
    hidden = tuple(_clear_of(points, unit, convention) for unit in layers.hidden)
    output = _clear_of(seen, layers.output, convention)
    return replace(answer, found=replace(layers, hidden=hidden, output=output))


def _networks(checked: Result) -> Iterator[Network]:
    return smallest_networks(
        checked.function,
        checked._convention,
        checked.certificate,
        skip=False,
        most_units=_MAX_HIDDEN_UNITS,
    )


def _labelling(checked: Result, timeout: float | None) -> Labelling:
    """`replace` builds each changed answer anew, so the checker sees the units that are shown."""
    # Under a tolerance a moved line might cut a row's box, so there it stays.
    points = [] if has_tolerance(checked.function) else [x for x, _ in rows_of(checked.function)]
    if isinstance(checked.certificate, Unit):
        unit = _clear_of(points, checked.certificate, checked._convention)
        return Labelling(replace(checked, decision=checked.decision._replace(certificate=unit)))
    try:
        found = follow_up(
            NetworkResult,
            _networks,
            LazyFunction.of(checked.function),
            checked._convention,
            timeout,
        )
    except InputError as error:  # one point has both labels; its advice is not for students
        return Labelling(checked, no_network=str(error).partition(". ")[0] + ".")
    if found.hidden is None:
        return Labelling(checked, no_network=f"No network was found: {found.stopped}.")
    return Labelling(checked, _network_clear_of(points, found))


def page_of(checked: Result, timeout: float | None) -> Page:
    """Answer every labelling that the page lets a student make."""
    function, checking = _playable(checked.function), Checking(checked._convention, timeout)
    with Stage("labellings", counted(function.row_count, "row")) as stage:
        labellings = [_labelling(checked, timeout)]
        if function.row_count <= _MAX_EDITABLE_ROWS:
            own = outputs_of(function)
            for outputs in map("".join, product("01", repeat=function.row_count)):
                if outputs != own:
                    other = LazyFunction.of(_relabelled(function, outputs))
                    labellings.append(_labelling(checking.answer(other), timeout))
        stage.outcome = f"{len(labellings)} answered"
    return Page(tuple(labellings))


@offers_calls
def play(
    function: Any,
    y: Any = None,
    *,
    convention: ConventionName = "ge",
    timeout: float | None = PLAY_SECONDS,
    **reading: Unpack[Reading],
) -> Page:
    """A page on which to move a unit, watch it learn, and ask for the answer.

    It takes functions of up to six inputs, and data of one or two columns and up to 4,000 rows.
    `timeout` is for each verdict and each network. Raises `Undecided` if a verdict takes longer.

    >>> page = play("xor")
    >>> page
    <Page 'xor': 16 labellings>
    >>> page.save("xor.html")
    """
    return page_of(run(first_question(convention, timeout), function, y, reading), timeout)
