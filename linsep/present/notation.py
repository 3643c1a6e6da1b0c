"""Units, scores and inequalities as the reader's textbook writes them: with a bias or a threshold.

They are SymPy expressions whose terms stay in the order that a reader expects. SymPy is slow to
load, so it loads when the first is built. The methods that end in `_text` give plain text, and
reports use only those.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from linsep.inequalities import RELATIONS, SIGNS, fires, inequality, printed_sign
from linsep.model.answers import Convention
from linsep.model.functions import Function, Row
from linsep.model.numbers import Number, number_text
from linsep.present.blocks import Math, Text
from linsep.present.wording import (
    SUBSCRIPTS,
    any_rounded,
    free_stem,
    has_default_names,
    output_word,
    rounded,
    score_text,
    typeset_number,
)

# Longer arithmetic does not fit a line of a table, so only its result is shown.
_WORKED_TERMS = 8
_WORKED_WIDTH = 60  # digits in all
_SINGLE_TERMS = 12  # with more inputs, those of equal weight make one term


def _sympy() -> Any:
    import sympy

    return sympy


def is_name(expression: Any) -> bool:
    """Whether it is an input under the user's name. That is text, which a printer must escape."""
    return bool(expression.is_Symbol and expression.assumptions0.get("named_by_user"))


def letter(stem: str, index: object = "") -> Any:
    """One of the proof's own symbols."""
    return _sympy().Symbol(f"{stem}_{index}" if index != "" else stem)


def input_symbol(function: Function, position: int) -> Any:
    name = function.inputs[position]
    if has_default_names(function):
        return letter("x", name[1:])
    return _sympy().Symbol(name, named_by_user=True)


def input_symbols(function: Function) -> list[Any]:
    return [input_symbol(function, i) for i in range(len(function.inputs))]


def exact(value: Number) -> Any:
    return _sympy().Rational(value.numerator, value.denominator)


def fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def product(*factors: Any) -> Any:
    """Left as written, but for a leading 1."""
    kept = factors[1:] if factors[0] == 1 and len(factors) > 1 else factors
    return _sympy().Mul(*kept, evaluate=False)


def total(terms: Iterable[Any]) -> Any:
    """Left as written."""
    return _sympy().Add(*terms, evaluate=False)


def added(terms: Iterable[Any]) -> Any:
    """With like terms collected."""
    return _sympy().Add(*terms)


def ordered_terms(expression: Any, symbols: Sequence[Any]) -> tuple[list[Any], Any]:
    """The terms of a linear expression in the order of `symbols`, and what is left of it."""
    coefficients = dict(expression.expand().as_coefficients_dict())
    terms = [product(coefficients.pop(s), s) for s in symbols if s in coefficients]
    return terms, added(coefficient * rest for rest, coefficient in coefficients.items())


def sign_of(comparison: Any) -> str:
    return "=" if comparison.rel_op == "==" else SIGNS[comparison.rel_op]


def relation(left: Any, sign: str, right: Any = 0) -> Any:
    return _sympy().Rel(left, right, "==" if sign == "=" else sign, evaluate=False)


@dataclass(frozen=True)
class Style:
    """
    >>> import linsep
    >>> (function,) = linsep.read("a and b", notation="threshold")
    >>> Style(function, Convention("ge")).rule_text((1, 1), -2)
    'a + b ≥ 2'
    """

    function: Function
    convention: Convention

    @property
    def has_threshold(self) -> bool:
        return self.function.origin.notation == "threshold" and self.has_bias

    @property
    def has_bias(self) -> bool:
        return self.convention.has_bias

    @property
    def constant_name(self) -> str:
        return "threshold" if self.has_threshold else "bias"

    def free_letter(self, choices: str) -> str:
        """The first of these that no input is called."""
        return free_stem(self.function, choices)

    @cached_property
    def constant_letter(self) -> str:
        return self.free_letter("θτ" if self.has_threshold else "bβ")

    @property
    def weight_letter(self) -> str:
        return self.free_letter("wvω")

    @cached_property
    def weight_names(self) -> list[str]:
        """w₁, w₂ and so on, one for each input."""
        stem, count = self.weight_letter, len(self.function.inputs)
        return [stem + str(i).translate(SUBSCRIPTS) for i in range(1, count + 1)]

    @property
    def score_head(self) -> str:
        """What is compared: with 0 the score w·x + b, or with the threshold the sum w·x."""
        return "sum" if self.has_threshold else "score"

    def constant(self, bias: Number) -> Number:
        return -bias if self.has_threshold else bias

    def compared(self, score: Number, bias: Number) -> tuple[Number, Number]:
        """The two sides of a comparison, for the score w·x + b."""
        return (score - bias, -bias) if self.has_threshold else (score, 0)

    def sign(self, y: int = 1) -> str:
        return printed_sign(y, self.convention)

    def output(self, y: int) -> str:
        return output_word(self.function, y)

    def rule_text(
        self,
        weights: Sequence[Number],
        bias: Number,
        names: Sequence[str] | None = None,
        sign: str = "",
    ) -> str:
        """When the unit fires; or with `sign` "=", its boundary."""
        names, sign = self.function.inputs if names is None else names, sign or self.sign()
        if self.has_threshold:
            return f"{score_text(weights, names)} {sign} {number_text(-bias)}"
        return f"{score_text(weights, names, bias)} {sign} 0"

    def demand_text(self, x: Row, y: int, count: Number = 1) -> str:
        """The inequality that a row asks of the unknown weights, or a sum of `count` rows does."""
        names, constant, sign = self.weight_names, self.constant_letter, self.sign(y)
        if not self.has_bias:
            return f"{score_text(x, names)} {sign} 0"
        if self.has_threshold:
            bound = constant if count == 1 else score_text([count], [constant])
            return f"{score_text(x, names)} {sign} {bound}"
        return f"{score_text([*x, count], [*names, constant])} {sign} 0"

    def score_sign(self, score: Number) -> str:
        """How a score compares with 0. Under `strict` neither output's sign holds of 0 itself."""
        if score == 0 and self.convention.name == "strict":
            return "="
        return self.sign(fires(score, self.convention))

    def score_text(self, score: Number, bias: Number) -> str:
        left, right = self.compared(score, bias)
        return f"{rounded(left)} {self.score_sign(score)} {rounded(right)}"

    def node_text(self, bias: Number) -> str:
        """When a unit in a diagram fires."""
        if self.has_threshold or not bias:
            return f"sum {self.sign()} {typeset_number(-bias, 3)}"
        return (
            f"sum {'+' if bias > 0 else '−'} {typeset_number(max(bias, -bias), 3)} {self.sign()} 0"
        )

    def firing_text(self) -> str:
        """The rule in words, for a unit too long to write out."""
        if not self.has_bias:
            return f"the weighted sum of the inputs is {self.sign()} 0"
        if self.has_threshold:
            return f"the weighted sum of the inputs is {self.sign()} the threshold"
        return f"the bias plus the weighted sum of the inputs is {self.sign()} 0"

    def rule(
        self, weights: Sequence[Number], bias: Number, symbols: Sequence[Any] | None = None
    ) -> Math:
        """When the unit fires. `symbols` are what it sees; by default the inputs."""
        terms = [
            product(exact(w), input_symbol(self.function, i) if symbols is None else symbols[i])
            for i, w in enumerate(weights)
            if w
        ]
        return Math(self._relation(terms, exact(bias), 1))

    def general_rule(self) -> Math:
        """When a unit of unknown weights fires."""
        inputs = enumerate(input_symbols(self.function), 1)
        terms = [product(letter(self.weight_letter, i), x) for i, x in inputs]
        return Math(self._relation(terms, self.bias_symbol(), 1))

    def bias_symbol(self, name: str = "") -> Any:
        """The unknown bias: b, or −θ; or 0 where there is none."""
        if not self.has_bias:
            return exact(0)
        constant = letter(name or self.constant_letter)
        return -constant if self.has_threshold else constant

    def demand(self, x: Row, y: int) -> Math:
        """The inequality that a row asks of the unknown weights."""
        weights = [letter(self.weight_letter, i) for i in range(1, len(x) + 1)]
        score = inequality(x, y, self.convention).sympy(weights, self.bias_symbol()).lhs
        return self.compared_score(score, weights, y)

    def compared_score(self, score: Any, weights: Sequence[Any], y: int) -> Math:
        """What output `y` asks of a score that is linear in these weights and the bias."""
        terms, bias = ordered_terms(score, weights)
        return Math(self._relation(terms, bias, y))

    def _relation(self, terms: list[Any], bias: Any, y: int) -> Any:
        sign = RELATIONS[self.convention.name][y]
        if self.has_threshold:
            return relation(total(terms), sign, -bias)
        return relation(total([*terms, bias] if bias != 0 else terms), sign)

    def worked(self, weights: Sequence[Number], bias: Number, x: Row) -> Text:
        """The arithmetic of one row, done by SymPy where it is short enough to show."""
        pairs = [(w, value) for w, value in zip(weights, x, strict=True) if w and value]
        signs_only = all(value in (1, -1) for _, value in pairs)
        if signs_only and len(x) > _SINGLE_TERMS:
            pairs = list(Counter(w * value for w, value in pairs).items())
        elif signs_only:
            pairs = [(w * value, 1) for w, value in pairs]
        score = sum(w * value for w, value in pairs) + bias
        numbers = (number_text(number) for pair in [*pairs, (bias,)] for number in pair)
        too_long = len(pairs) > _WORKED_TERMS or sum(map(len, numbers)) > _WORKED_WIDTH
        if (
            too_long
            or self.score_sign(score) == "="
            or any_rounded([bias, score, *(number for pair in pairs for number in pair)])
        ):
            return self.score_text(score, bias)
        terms = [
            exact(w * value)
            if (signs_only and value == 1) or w in (1, -1)
            else product(exact(w), exact(value))
            for w, value in pairs
        ]
        working = self._relation(terms, exact(bias), int(fires(score, self.convention)))
        outcome = Math(relation(working.lhs.doit(), working.rel_op, working.rhs))
        return outcome if working.lhs.is_Number else [Math(working.lhs), " = ", outcome]
