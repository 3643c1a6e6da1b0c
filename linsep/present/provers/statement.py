"""What a file states, whichever prover gets it: a function, and claims about it.

The user's names become identifiers here, and stay mere text in comments.
"""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from string import Template
from typing import NamedTuple

from linsep.errors import InputError
from linsep.inequalities import MIRRORED, RELATIONS, Relation, contradicts, is_strict, least_firing
from linsep.model.answers import Convention, Core, Unit, convention_for, has_bias
from linsep.model.functions import Function, ranges
from linsep.model.numbers import number_text
from linsep.model.rows import corner_number
from linsep.present.provers.forms import Form, Listed, form_of, times_denominator
from linsep.present.reports import restriction
from linsep.readers.syntax import Formula

_LONGEST = 60  # characters of an identifier, so that it fits a line
# The letters beyond ASCII that Coq reads: Latin, Greek, Cyrillic, kana, Han and Hangul.
_LETTERS = "À-ÖØ-öø-žΑ-ΡΣ-Ωά-ώЁА-яёぁ-ゖァ-ヺ一-龥가-힣"
_NOT_IN_A_NAME = re.compile(f"[^A-Za-z0-9_{_LETTERS}]+")

# Lean keeps every step of a computation: at its limit it takes a minute and some 4 GB.
_MAX_PRODUCTS = {"lean": 250_000, "coq": 20_000_000}


def _printable(text: str) -> str:
    """A space in place of each line break, control character and mark that reorders text."""
    return "".join(character if character.isprintable() else " " for character in text)


class Identifiers:
    """A different identifier for each input and definition, as like its name as the prover allows.

    `preludes/PROVER.words` lists the prover's keywords, and then the words of our own that an
    identifier could hide.
    """

    def __init__(self, prover: str, inputs: Sequence[str], defined: Iterable[str] = ()) -> None:
        words = files(__package__).joinpath("preludes", f"{prover}.words").read_text("utf-8")
        self._quotes = {"lean": "«{}»", "coq": "{}", "smt2": "|{}|"}[prover]
        self._words: dict[str, str] = {}
        self._inputs = inputs
        preferred = {name: _word(name) for name in [*inputs, *defined]}
        taken = set(words.split())
        # Those that need no change choose first.
        for name in sorted(preferred, key=lambda name: preferred[name] != name or name in taken):
            word = preferred[name]
            if word in taken:
                word += "_"
            while word in taken:
                word += str(len(taken))
            taken.add(word)
            self._words[name] = word

    def __getitem__(self, name: str) -> str:
        word = self._words[name]
        return word if word.isascii() else self._quotes.format(word)

    @property
    def inputs(self) -> list[str]:
        return [self[name] for name in self._inputs]

    @property
    def renamed(self) -> list[str]:
        """A sentence on the names that had to change, if any did."""
        changes = [f"{word} is {name}" for name, word in self._words.items() if word != name]
        return [f"Renamed: {', '.join(changes)}."] if changes else []


def _word(name: str) -> str:
    pieces = _NOT_IN_A_NAME.split(unicodedata.normalize("NFKC", name))
    word = "_".join(filter(None, pieces))[:_LONGEST]
    return word if word[:1].isalpha() else f"x{word}"


class Separates(NamedTuple):
    """The unit has the function's output on every row."""

    name: str
    remark: str
    unit: Unit


class Scores(NamedTuple):
    """A unit with this score has the function's output on every row."""

    name: str
    remark: str
    score: str  # a function from a row to an integer, which the definitions give
    definitions: str  # in the prover's language
    by_sign: bool = False  # claim more: the score is positive or negative, and never zero


class Refutes(NamedTuple):
    """No unit has the function's output on every row, whether it sees the row or a view of it."""

    name: str
    remark: str
    core: Core
    view: str = ""  # a function from a row to a list of integers, which the definitions give
    definitions: str = ""

    @property
    def near(self) -> bool:
        """Whether the claim is about all values within the tolerance."""
        return self.core.within_tolerance


Claim = Separates | Scores | Refutes


@dataclass(frozen=True)
class Statement:
    function: Function
    form: Form
    convention: Convention
    headline: str  # what follows the function's name
    claims: tuple[Claim, ...]

    @property
    def n(self) -> int:
        return len(self.function.inputs)

    @property
    def denominator(self) -> int:
        return denominator_of(self.form)

    @property
    def firing(self) -> Relation:
        """How the score of a true row compares with zero."""
        return RELATIONS[self.convention][1]

    @property
    def from_zero(self) -> Relation:
        """How zero compares with the score of a true row."""
        return MIRRORED[self.firing]

    def identifiers(self, prover: str) -> Identifiers:
        if isinstance(self.form, Listed):
            return Identifiers(prover, ())
        formulas = (part for part in self.form.parts.values() if isinstance(part, Formula))
        defined = (name for formula in formulas for name in formula.definitions)
        return Identifiers(prover, self.function.inputs, defined)

    def core_keys(self, core: Core) -> list[tuple[int, int]]:
        """Each multiplier, with its row's place in the list or else its row number."""
        if not isinstance(self.form, Listed):
            return [(row.multiplier, corner_number(row.x)) for row in core]
        place = {row: k for k, row in enumerate(self.form.rows)}
        return [
            (row.multiplier, place[times_denominator(row.x, self.denominator), row.y])
            for row in core
        ]

    def heading(self, command: str) -> list[str]:
        return wrapped(f"{self.function.name} {self.headline}.", f"Check with: {command}")

    def remarks(self, renamed: list[str]) -> list[str]:
        """What a reader must know to compare the definition with the function."""
        origin, form = self.function.origin, self.form
        said = list(renamed)
        if isinstance(form, Listed):
            said += self.order_of_inputs()
        elif form.had_fractions:
            said.append(
                "A vote is multiplied by the common denominator of its weights, and its quota is "
                "rounded up."
            )
        if origin.classes and origin.classes != ("0", "1"):
            said.append(f"True stands for the output {origin.classes[1]}.")
        if origin.notation == "threshold":
            said.append("The threshold is the bias with its sign changed.")
        return wrapped(*said)

    def order_of_inputs(self) -> list[str]:
        names = ", ".join(ranges(self.function.inputs))
        return wrapped(f"The inputs, in order: {names or 'none'}.")

    def prelude(self, name: str, fires: str) -> str:
        """`fires` is the sign that stands between zero and the score of a true row."""
        text = files(__package__).joinpath("preludes", name).read_text("utf-8")
        strict_side = "true" if is_strict(self.convention) else "false"
        least = least_firing(self.convention)
        one, plus_b = (1, " + b") if has_bias(self.convention) else (0, "")
        return Template(text).substitute(
            fires=fires, strict_side=strict_side, least=least, one=one, plus_b=plus_b
        )


def wrapped(*sentences: str) -> list[str]:
    """Lines for a comment, with nothing in them that ends a line."""
    return [
        line
        for text in sentences
        for line in textwrap.wrap(
            _printable(text), 94, break_on_hyphens=False, break_long_words=False
        )
    ]


def denominator_remark(denominator: int) -> list[str]:
    return wrapped(
        f"Each value is listed times this denominator: 1 is listed as {number_text(denominator)}. "
        "A bias is multiplied by it too, which multiplies the whole score by it and leaves its "
        "sign as it was."
    )


def denominator_of(form: Form) -> int:
    return form.denominator if isinstance(form, Listed) else 1


def verdict_statement(
    function: Function, convention: Convention, certificate: Unit | Core
) -> Statement:
    form = form_of(function, every_row=isinstance(certificate, Unit))
    claim: Claim
    units, bias = restriction(convention), has_bias(convention)
    if isinstance(certificate, Unit):
        remark = "These weights and this bias give the function's output on every row."
        headline, claim = (
            f"is linearly separable{units}",
            Separates("separable", remark, certificate),
        )
    else:
        headline, where = f"is not linearly separable{units}", "on every row"
        if certificate.within_tolerance:
            headline += " within its tolerance"
            where = "on every point that is near a row"
        unit = "weights and bias" if bias else "weights with no bias"
        remark = f"No {unit} give the function's output {where}."
        if convention == "strict":
            remark += " That is so even if one class may lie on the boundary."
            weaker: Convention = "ge" if contradicts(certificate, "ge") else "gt"
            convention = convention_for(weaker, bias=bias)
        claim = Refutes("not_separable", remark, certificate)
    return Statement(function, form, convention, headline, (claim,))


def rows_tried(function: Function, form: Form) -> int:
    return len(form.rows) if isinstance(form, Listed) else 1 << len(function.inputs)


def limit_products(prover: str, products: int, question: str, *, coq_too: bool = False) -> None:
    """Refuse a proof that has the prover multiply more often than it can in a few minutes.

    `coq_too` says that Coq, whose limit is higher, can prove the same claim.
    """
    if products > _MAX_PRODUCTS[prover]:
        other = f" (in Coq, {_MAX_PRODUCTS['coq']:,})" if coq_too and prover == "lean" else ""
        raise InputError(
            f"This is too large to export: the proof takes {products:,} multiplications, and the "
            f"limit in {prover.title()} is {_MAX_PRODUCTS[prover]:,}{other}. "
            f"`linsep {question} --json` still gives the certificate."
        )
