"""The contract for a question: what every answer about one function has.

A question subclasses `Answer` with its certificate as frozen fields, and writes the abstract
methods here and in `Presentable`. The constructor runs the checker, so holding an answer is the
evidence that it was accepted. An answer that holds a unit, a network or a machine is also
`Predicting`. NumPy loads only at the first prediction, so that `check xor` starts quickly.
"""

from __future__ import annotations

import csv
import io
import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, overload

from linsep.answers.sameness import Against, Sameness, compare
from linsep.errors import InputError, Undecided, switch
from linsep.inequalities import fires
from linsep.kernel import FORMAT, Json
from linsep.model import documents
from linsep.model.answers import Convention, ConventionName, Unit, shared_convention
from linsep.model.documents import exact_scores, function_from_json
from linsep.model.functions import Function, Row, Sample, Typed
from linsep.model.numbers import Number
from linsep.model.rows import refuse_bits_for_signs
from linsep.present.blocks import WriteUp
from linsep.present.formats import (
    PROVERS,
    SLIDE_FORMATS,
    format_of,
    printed,
    proof_text,
    with_omission,
)
from linsep.present.plots.canvas import Picture, Views, as_figure, save_picture
from linsep.present.wording import listed, visible
from linsep.runtime.files import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import NDArray


class Presentable(ABC):
    """What every result offers: a report, a write-up, a picture and a notebook display."""

    @property
    def reason(self) -> str | None:
        """Why there is no answer, or None when there is one."""
        return None

    @property
    def has_write_up(self) -> bool:
        """False when there is nothing to write up or draw, for the `reason` given."""
        return self.reason is None

    @abstractmethod
    def __str__(self) -> str:
        """What the command prints."""

    @abstractmethod
    def _write_up(self) -> WriteUp:
        """Raises `Undecided` when there is no answer. So does `_picture`."""

    def _slides(self) -> WriteUp:
        return self._write_up()

    def _picture(self) -> Picture | None:
        return None

    def _views(self) -> Views:
        return {}

    def _findings(self) -> dict[str, object]:
        """What two readings of a table must agree on besides the verdict, by its name in a note."""
        return {}

    def _theorem(self, prover: str) -> str:
        raise InputError(
            f"This answer has no {prover} form. `linsep prove` gives one for a verdict."
        )

    def _unproved(self, prover: str) -> str:
        """What the report says and the theorem leaves out, to follow "This file does not prove"."""
        return ""

    def _content(
        self, format: str, fragment: bool, figure: str | Path | bool | None, slides: bool
    ) -> str | bytes:
        if switch(slides, "slides") and format not in SLIDE_FORMATS:
            raise InputError(f"slides=True gives LaTeX for Beamer or a PDF, not {format}.")
        if format in PROVERS:
            text, unproved = self._theorem(format), self._unproved(format)
            return with_omission(format, text, unproved) if unproved else text
        link = fspath(figure) if isinstance(figure, str | PathLike) else figure
        if not (link is None or isinstance(link, str | bool)):
            raise InputError(f"figure= is the picture's address, or False, not {figure!r:.40}.")
        blocks, fragment = self._slides if slides else self._write_up, switch(fragment, "fragment")
        return printed(blocks, self._picture, format, fragment=fragment, figure=link, slides=slides)

    def proof(
        self,
        format: str | None = None,
        *,
        fragment: bool = False,
        figure: str | Path | bool | None = None,
        slides: bool = False,
    ) -> str:
        """The write-up as text, markdown, latex or html; or a theorem as lean, coq or smt2.

        `fragment` gives the body alone, and `slides` LaTeX as Beamer frames. `figure` is the
        picture's address, for Markdown to link to, or False for a write-up without its picture.

        >>> import linsep
        >>> linsep.check("xor").proof().splitlines()[0]
        'Claim. No perceptron computes x₁ ⊕ x₂.'
        >>> "begin{frame}" in linsep.check("xor").proof(slides=True, figure=False)
        True
        """
        if format is None:
            format = "latex" if slides else "text"
        if format == "pdf":
            raise InputError("A PDF is not text. Write it with .save('proof.pdf').")
        text = str(self._content(format, fragment, figure, slides))
        return proof_text(text, format, lambda: str(self._content("html", True, figure, False)))

    def save(
        self,
        path: str | Path,
        format: str | None = None,
        *,
        fragment: bool = False,
        figure: str | Path | bool | None = None,
        slides: bool = False,
    ) -> None:
        """Write the proof to a file, in any format of `proof` or as a PDF, which may be slides too.

        >>> import linsep, pathlib
        >>> linsep.check("xor").save("xor.md")
        >>> pathlib.Path("xor.md").read_text("utf-8").splitlines()[0]
        '# XOR is not linearly separable'
        """
        write_file(path, self._content(format or format_of(path), fragment, figure, slides))

    @overload
    def plot(self, path: None = None, *, view: str | None = None) -> Figure: ...
    @overload
    def plot(self, path: str | Path, *, view: str | None = None) -> None: ...
    def plot(self, path: str | Path | None = None, *, view: str | None = None) -> Figure | None:
        """Write the picture as SVG, PNG, PDF or TikZ (.tex); or with no path, return it.

        `view` asks for another picture: "neuron" or "weights" of a unit, "regions" or "hidden" of a
        network, or "steps" of a training run.

        >>> import linsep
        >>> linsep.check("rain and cold").plot().axes[0].get_xlabel()
        'rain'
        """
        if path is None:
            return as_figure(self._required_picture(view))
        save_picture(lambda: self._required_picture(view), path)
        return None

    def _required_picture(self, view: str | None) -> Picture:
        if view is not None:
            views = self._views()
            if not (isinstance(view, str) and view in views):
                others = f"It has {listed(list(views))}." if views else "Leave the view out."
                raise InputError(f"This answer has no view {view!r:.40}. {others}")
            return views[view]()
        picture = self._picture()
        if picture is None:
            raise InputError("This answer has no picture.")
        return picture

    def _repr_html_(self) -> str | None:
        return str(self._content("html", True, None, False)) if self.has_write_up else None


@dataclass(frozen=True, repr=False)
class UnderConvention:
    """A result shows users the name of its convention. `_convention` is the whole of it."""

    function: Function
    convention: ConventionName
    _has_bias: bool = field(default=True, kw_only=True)

    @classmethod
    def _under(cls, function: Function, convention: Convention, *rest: Any) -> Self:
        if convention.has_bias:  # a keyword would slow the usual case
            return cls(function, convention.name, *rest)
        return cls(function, convention.name, *rest, _has_bias=False)

    @property
    def _convention(self) -> Convention:
        return shared_convention(self.convention, self._has_bias)


@dataclass(frozen=True, repr=False)
class Answer(Presentable):
    """A function with a certificate that the checker has accepted."""

    function: Function

    question: ClassVar[str]
    format: ClassVar[int] = FORMAT
    counts_repeats: ClassVar[bool] = False  # whether repeating a row can change the answer

    @abstractmethod
    def _document(self) -> Json:
        """The certificate, as the question's rule in the kernel reads it."""

    @classmethod
    @abstractmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        """The inverse of `_document`, for one that the checker has accepted."""

    @property
    @abstractmethod
    def finished(self) -> bool:
        """Whether nothing is left open: neither the verdict nor an optimum."""

    @classmethod
    def _compared(cls, document: Json, against: Against) -> Sameness:
        """Whether a stored answer is about that function. Override it to read in another way."""
        meant = against.named(document.get("name", ""), len(document["inputs"]))
        if meant is None:
            return "different"
        stored = function_from_json({key: document[key] for key in ("function", "inputs")})
        return compare(stored, meant, count_repeats=cls.counts_repeats)

    def _slides(self) -> WriteUp:
        from linsep.present.subject import small_table  # a report does without it

        return replace(self._write_up(), table=small_table(self.function))

    def __post_init__(self) -> None:
        if self.reason is None or self._claims_more:
            documents.accept(self._document())  # which rejects an unknown verdict

    @property
    def _claims_more(self) -> bool:
        """Whether it holds more than a verdict. Only a bare "unknown" may go unchecked."""
        return False

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the constructor, so that an unpickled answer is checked too.
        return type(self), tuple(getattr(self, own.name) for own in fields(self) if not own.kw_only)

    def __bool__(self) -> bool:
        raise TypeError("An answer is neither true nor false. Ask for its .separable instead.")

    def _undecided(self) -> Undecided:
        return Undecided(f"No verdict on {self.name}: {self.reason}.")

    def to_json(self) -> str:
        """The line that `--json` prints, with all that `linsep verify` needs to check it again.

        >>> import json, linsep
        >>> json.loads(linsep.check("and").to_json())["weights"]
        [1, 1]
        """
        return documents.to_line(self._document())

    @property
    def name(self) -> str:
        return self.function.name

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.function.inputs

    @property
    def notes(self) -> tuple[str, ...]:
        """What was read from a table or data, and what was set aside."""
        return self.function.origin.notes

    @property
    def within_tolerance(self) -> bool:
        """Whether the proof relies on the tolerance for rounding errors."""
        return bool(self._document().get("within_tolerance"))

    @property
    def assurance(self) -> str | None:
        """`checked`; or `solver`, in a stored answer whose bound rests on the solver's word."""
        return self._document().get("assurance")


# What a spreadsheet would run. A number is safe, and so is a sign alone.
_FORMULA = re.compile(r"(?![+-][0-9.,]+([eE][+-]?[0-9]+)?%?\Z)\s*[=+\-@].")


class Predicting(ABC):
    function: Function

    @abstractmethod
    def _outputs(self, rows: Sample) -> Sequence[int]:
        """For each row, the place of its label in `_labels`. `InputError` if there is no unit."""

    def _labels(self) -> Sequence[object]:
        from linsep.readers.new_rows import given_labels

        return given_labels(self.function)

    def predict(self, X: Any, *, encoding: str | None = None) -> NDArray[Any]:
        """The label of each row of an array, a frame or a file, computed exactly.

        The rows are encoded as the training data was, and the labels are those that were given.
        `encoding` is that of a text file.

        >>> import linsep
        >>> linsep.check([[1.5], [2.5]], ["cold", "warm"]).predict([[0], [9]]).tolist()
        ['cold', 'warm']
        """
        import numpy as np

        outputs = self._predicted(X, encoding)
        labels = [label.value if isinstance(label, Typed) else label for label in self._labels()]
        table = np.fromiter(labels, object)
        # NumPy would turn numbers among words into words, and round integers of mixed signs.
        if len(set(map(type, labels))) == 1 and np.isscalar(labels[0]):
            typed = np.array(labels)
            table = typed if typed.dtype.kind != "f" or isinstance(labels[0], float) else table
        return table[np.array(outputs, dtype=np.intp)]

    def _predicted(self, X: Any, encoding: str | None) -> Sequence[int]:
        from linsep.readers.new_rows import rows_to_predict

        rows = rows_to_predict(self.function, X, encoding)
        for note in rows.origin.notes:  # a skipped line gets no label, which shifts the others
            warnings.warn(f"{X}: {note}", stacklevel=3)
        refuse_bits_for_signs(self.function, rows)
        return self._outputs(rows)


def predicted_csv(result: Predicting, path: str, encoding: str | None) -> str:
    """A line for each row of a file, with its label as it was typed."""
    outputs = result._predicted(path, encoding)
    texts = [visible(y.text if isinstance(y, Typed) else str(y)) for y in result._labels()]
    cells = [[f"'{text}" if _FORMULA.match(text) else text] for text in texts]
    csv.writer(lines := io.StringIO(), lineterminator="\n").writerows(cells[k] for k in outputs)
    return lines.getvalue().removesuffix("\n")


def unit_outputs(
    rows: Sample, weights: Sequence[Number], bias: Number, convention: Convention
) -> list[int]:
    scores, _ = exact_scores(rows, weights, bias)
    return [int(fires(score, convention)) for score in scores]


# The `Network` of the question `network`, which this layer may not import.
class _Layered(Protocol):
    @property
    def hidden(self) -> Sequence[Unit]: ...
    @property
    def output(self) -> Unit: ...
    @property
    def skip(self) -> bool: ...


def network_values(
    network: _Layered, convention: Convention, x: Row, *, signed: bool
) -> tuple[tuple[int, ...], Number]:
    """The hidden units' outputs on a row, and the output unit's score."""
    off = -1 if signed else 0
    hidden = tuple(1 if fires(unit.score(x), convention) else off for unit in network.hidden)
    return hidden, network.output.score((*hidden, *x) if network.skip else hidden)
