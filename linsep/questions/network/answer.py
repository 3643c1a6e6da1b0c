"""The answers of `network`, `degree` and `closest`: something found, and a bound on the best."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from linsep.errors import InputError
from linsep.kernel import Json
from linsep.model import to_json
from linsep.model.answers import Core, LocatedRow, Nearest, Network, Polynomial, Term, Unit
from linsep.questions.contract import Answer

if TYPE_CHECKING:
    from linsep.present.blocks import WriteUp
    from linsep.present.plots.canvas import Picture


class _Search(Answer):
    """`found` is None when time ran out before there was anything to check."""

    found: Any

    @property
    def lower_bound(self) -> int | None:
        return self.found.lower_bound if self.found else None

    @property
    def _certified(self) -> Any:
        return self.found if self.certificate is not None else None

    def _content(self, format: str, fragment: bool, figure: str | None) -> str | bytes:
        from linsep.present.provers.formats import PROVERS

        if format in PROVERS:
            raise InputError(f"{format} files are made for verdicts. Use `linsep prove` for one.")
        return super()._content(format, fragment, figure)


@dataclass(frozen=True, repr=False)
class NetworkResult(_Search):
    found: Network | None = None

    question = "network"

    def _document(self) -> Json:
        return super()._document() | (to_json.network(self.found) if self.found else {})

    @property
    def hidden(self) -> int | None:
        """The number of hidden units."""
        return len(self.found.hidden) if self.found else None

    @property
    def layers(self) -> tuple[tuple[Unit, ...], ...]:
        return tuple(filter(None, [self.found.hidden, (self.found.output,)])) if self.found else ()

    @property
    def skip(self) -> bool:
        return bool(self.found and self.found.skip)

    @property
    def finished(self) -> bool:
        return self.found is not None and self.hidden == self.lower_bound

    def __str__(self) -> str:
        from linsep.questions.network.report import network_report

        found = self.found
        return network_report(self.function, self.convention, found) if found else super().__str__()

    def _write_up(self) -> WriteUp:
        from linsep.questions.network.write_up import network_proof

        return network_proof(self.function, self.convention, self.certificate, self._certified)

    def _picture(self) -> Picture:
        from linsep.questions.network.picture import network_picture

        return network_picture(self.function, self.convention, self._certified)


@dataclass(frozen=True, repr=False)
class DegreeResult(_Search):
    found: Polynomial | None = None

    question = "degree"

    def _document(self) -> Json:
        return super()._document() | (to_json.polynomial(self.found) if self.found else {})

    @property
    def degree(self) -> int | None:
        return self.found.degree if self.found else None

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.found.terms if self.found else ()

    @property
    def core(self) -> Core | None:
        """Rows that balance on every monomial of degree below `lower_bound`."""
        return (self.found.core or None) if self.found else None

    @property
    def finished(self) -> bool:
        return self.found is not None and self.degree == self.lower_bound

    def __str__(self) -> str:
        from linsep.questions.network.report import degree_report

        return degree_report(self.function, self.found) if self.found else super().__str__()

    def _write_up(self) -> WriteUp:
        from linsep.questions.network.write_up import degree_proof

        return degree_proof(self.function, self._certified)


@dataclass(frozen=True, repr=False)
class ClosestResult(_Search):
    found: Nearest | None = None

    question = "closest"

    def _document(self) -> Json:
        return super()._document() | (to_json.nearest(self.found) if self.found else {})

    @property
    def _unit(self) -> Unit | None:
        return self.found.unit if self.found else None

    @property
    def errors(self) -> int | None:
        return len(self.found.wrong) if self.found else None

    @property
    def wrong(self) -> tuple[LocatedRow, ...]:
        """The rows that the unit gets wrong."""
        return self.found.wrong if self.found else ()

    @property
    def cores(self) -> tuple[Core, ...]:
        return self.found.cores if self.found else ()

    @property
    def finished(self) -> bool:
        return self.found is not None and self.errors == self.lower_bound

    def __str__(self) -> str:
        from linsep.questions.network.report import closest_report

        found = self.found
        return closest_report(self.function, self.convention, found) if found else super().__str__()

    def _repr_html_(self) -> None:
        """A notebook shows the report: the proof of the verdict would not mention the unit."""

    def __repr__(self) -> str:
        return f"<ClosestResult {self.name!r}: {self.errors} wrong, at least {self.lower_bound}>"
