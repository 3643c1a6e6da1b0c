"""A polynomial with its bound, and their JSON form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from linsep.kernel import Json, natural
from linsep.model import from_json, to_json
from linsep.model.answers import Core


class Term(NamedTuple):
    inputs: tuple[str, ...]
    coefficient: int


@dataclass(frozen=True)
class Polynomial:
    """True where the terms sum to 0 or more. The core balances on all monomials below the bound."""

    terms: tuple[Term, ...]
    lower_bound: int
    core: Core

    @property
    def degree(self) -> int:
        return max((len(term.inputs) for term in self.terms), default=0)


def polynomial_to_json(found: Polynomial) -> Json:
    return {
        "degree": found.degree,
        "lower_bound": found.lower_bound,
        "terms": [term._asdict() for term in found.terms],
        **({"core": to_json.core(found.core)} if found.core else {}),
    }


def polynomial_from_json(document: Json) -> Polynomial:
    coefficients = from_json.whole_row([term["coefficient"] for term in document["terms"]])
    terms = map(Term, (tuple(term["inputs"]) for term in document["terms"]), coefficients)
    return Polynomial(
        tuple(terms), natural(document["lower_bound"]), from_json.core(document.get("core", ()))
    )
