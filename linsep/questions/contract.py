"""What every answer about one function has."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from linsep.errors import InputError, Undecided
from linsep.kernel import FORMAT, Json
from linsep.model import to_json
from linsep.model.answers import Convention, Core, Decision, Unit, Unknown, Verdict
from linsep.model.functions import Function
from linsep.runtime.files import write_file

if TYPE_CHECKING:
    from linsep.present.blocks import WriteUp
    from linsep.present.plots.canvas import Picture


@dataclass(frozen=True, repr=False)
class Answer:
    function: Function
    convention: Convention
    decision: Decision

    question: ClassVar[str]
    format: ClassVar[int] = FORMAT

    def __post_init__(self) -> None:
        if not isinstance(self.decision.certificate, Unknown):
            to_json.accept(self._document())

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the constructor, so that an unpickled answer is checked too.
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def _document(self) -> Json:
        return to_json.answer(self.question, self.function, self.convention, self.decision)

    def to_json(self) -> str:
        """The line that `--json` prints. It is the certificate."""
        return to_json.to_line(self._document())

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
    def decided_by(self) -> str:
        return self.decision.decided_by

    @property
    def assurance(self) -> str | None:
        """`checked`, or `solver` where a lower bound rests on the solver's word."""
        return self._document().get("assurance")

    @property
    def verdict(self) -> Verdict:
        certificate = self.decision.certificate
        if isinstance(certificate, Core):
            return "not-separable"
        return "separable" if isinstance(certificate, Unit) else "unknown"

    @property
    def reason(self) -> str | None:
        """Why the verdict is unknown."""
        certificate = self.decision.certificate
        return certificate.reason if isinstance(certificate, Unknown) else None

    @property
    def certificate(self) -> Unit | Core:
        """The separator or the core. Raises `Undecided` when the verdict is unknown."""
        if isinstance(self.decision.certificate, Unknown):
            raise Undecided(f"No verdict on {self.name}: {self.reason}.")
        return self.decision.certificate

    @property
    def separable(self) -> bool:
        """Raises `Undecided` when the verdict is unknown."""
        return isinstance(self.certificate, Unit)

    @property
    def finished(self) -> bool:
        """Whether nothing is left open: neither the verdict nor an optimum."""
        return self.verdict != "unknown"

    @property
    def _unit(self) -> Unit | Any:
        certificate = self.decision.certificate
        return certificate if isinstance(certificate, Unit) else None

    @property
    def weights(self) -> tuple[int, ...] | Any:
        """One for each input, or None when there is no unit."""
        return self._unit and self._unit.weights

    @property
    def bias(self) -> int | Any:
        return self._unit and self._unit.bias

    @property
    def core(self) -> Core | None:
        certificate = self.decision.certificate
        return certificate if isinstance(certificate, Core) else None

    def __bool__(self) -> bool:
        raise TypeError("An answer is neither true nor false. Ask for its .separable instead.")

    def __str__(self) -> str:
        """What the command prints."""
        from linsep.present.reports import verdict_report

        return verdict_report(self.function, self.convention, self.decision.certificate)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {self.verdict}>"

    def _write_up(self) -> WriteUp:
        from linsep.present.proofs import verdict_proof

        return verdict_proof(self.function, self.convention, self.certificate)

    def _picture(self) -> Picture:
        from linsep.present.plots.verdicts import verdict_picture

        return verdict_picture(self.function, self.certificate)

    def _content(self, format: str, fragment: bool, figure: str | None) -> str | bytes:
        from linsep.present.printers.formats import printed
        from linsep.present.provers.formats import PROVERS, export

        if format in PROVERS:
            return export(format, self.function, self.convention, self.certificate)
        return printed(self._write_up, self._picture, format, fragment=fragment, figure=figure)

    def proof(
        self, format: str = "text", *, fragment: bool = False, figure: str | None = None
    ) -> str:
        """The write-up as text, markdown, latex or html; or a theorem as lean, coq or smt2.

        `fragment` gives the body alone. `figure` is the picture's address, for Markdown to link to.
        """
        from linsep.present.printers.formats import ProofText

        if format == "pdf":
            raise InputError("A PDF is not text. Write it with .save('proof.pdf').")
        text = ProofText(self._content(format, fragment, figure))
        text.page = self._repr_html_ if format in ("latex", "html") else None
        text.is_markdown = format == "markdown"
        return text

    def save(
        self,
        path: str | Path,
        format: str | None = None,
        *,
        fragment: bool = False,
        figure: str | None = None,
    ) -> None:
        """Write the proof to a file, in any format of `proof` or as a PDF."""
        from linsep.present.printers.formats import format_of

        write_file(path, self._content(format or format_of(path), fragment, figure))

    def plot(self, path: str | Path) -> None:
        """Write the picture as SVG, PNG or PDF, by the file's suffix."""
        from linsep.present.plots.canvas import save_picture

        save_picture(self._picture, path)

    def _repr_html_(self) -> str | None:
        return None if self.verdict == "unknown" else str(self._content("html", True, None))
