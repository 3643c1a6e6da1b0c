"""Reading a linear condition on the weights, such as "a >= 2*b"."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer_NonRecursive, UnexpectedInput, v_args
from lark.exceptions import VisitError

from linsep.errors import InputError, did_you_mean, option, quoted
from linsep.inequalities import MIRRORED, Relation
from linsep.model.numbers import Number, parse_number, whole_numbers
from linsep.questions.design.certificate import Linear
from linsep.runtime.limits import MAX_DIGITS

MAX_LENGTH = 20_000  # characters, since each sign in a sum copies the terms before it
_CONSTANT = -1  # the key of the constant term, which is no position of an unknown
_RELATIONS: dict[str, Relation] = {
    **dict.fromkeys([">=", "≥"], ">="),
    **dict.fromkeys(["<=", "≤"], "<="),
    **dict.fromkeys(["=", "=="], "="),
    ">": ">",
    "<": "<",
}


_Form = dict[int, Number]  # the coefficient of each unknown by its position, and the constant


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("requirement.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr")


def read_requirement(text: str, inputs: Sequence[str]) -> list[Linear]:
    """One condition for each comparison in the text, with coprime integer coefficients.

    >>> [condition.text("ab") for condition in read_requirement("1 <= a/2 < b", "ab")]
    ['a ≥ 2', 'a < 2·b']
    """
    place = f"{option('require')} {quoted(text, 60)}"
    if len(text) > MAX_LENGTH:
        raise InputError(f"{place} is longer than {MAX_LENGTH:,} characters, the limit.")
    try:
        conditions: list[Linear] = _LinearFormBuilder(inputs).transform(_parser().parse(text))
    except UnexpectedInput as error:
        raise InputError(f"{place}: {_syntax_fault(text, error, inputs)}") from None
    except VisitError as error:
        if not isinstance(error.orig_exc, InputError):
            raise error.orig_exc from None
        raise InputError(f"{place}: {error.orig_exc}") from None
    return conditions


def _syntax_fault(text: str, error: Any, inputs: Sequence[str]) -> str:
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        fault = "it ends too soon."
    else:
        fault = f"{quoted(str(token or text[error.pos_in_stream]))} is out of place at column"
        fault += f" {error.column}."
    if odd := next((name for name in inputs if name in text and not name.isidentifier()), None):
        return f"{fault} Put a name such as {quoted(odd)} in quotes."
    return f"{fault} Write one comparison of sums of weights, such as a >= 2*b + 1."


def _scaled(form: _Form, factor: Number) -> _Form:
    return _checked({j: c * factor for j, c in form.items()})


def _checked(form: _Form) -> _Form:
    if any(
        max(abs(c.numerator), c.denominator).bit_length() > 4 * MAX_DIGITS for c in form.values()
    ):
        raise InputError(f"a number in it grows past {MAX_DIGITS:,} digits, the limit.")
    return form


def _is_number(form: _Form) -> bool:
    return form.keys() == {_CONSTANT}


@v_args(inline=True)
class _LinearFormBuilder(Transformer_NonRecursive[Token, Any]):
    def __init__(self, inputs: Sequence[str]) -> None:
        super().__init__()
        self._positions = {name: j for j, name in enumerate(inputs)}

    def number(self, token: Token) -> _Form:
        return {_CONSTANT: parse_number(token, "a number in it")}

    def name(self, token: Token) -> _Form:
        if token != "bias":
            return self._weight(str(token))
        if "bias" in self._positions:
            raise InputError(
                "an input is named bias too. Write 'bias' in quotes for its weight, or BIAS for "
                "the unit's bias."
            )
        return {len(self._positions): 1}

    def quoted(self, token: Token) -> _Form:
        return self._weight(token[1:-1])

    def _weight(self, name: str) -> _Form:
        if name in self._positions:
            return {self._positions[name]: 1}
        if name.casefold() == "bias":
            return {len(self._positions): 1}
        if name.casefold() in ("threshold", "theta", "θ"):
            return {len(self._positions): -1}
        known = [*self._positions, "bias"]
        listed = ", ".join(known) if len(known) <= 9 else f"{', '.join(known[:6])}, … and bias"
        hint = did_you_mean(name, known) or f" The names are {listed}."
        raise InputError(f"{quoted(name)} is not an input.{hint}")

    def negate(self, form: _Form) -> _Form:
        return _scaled(form, -1)

    def add(self, left: _Form, right: _Form) -> _Form:
        return left | _checked({j: left.get(j, 0) + c for j, c in right.items()})

    def subtract(self, left: _Form, right: _Form) -> _Form:
        return self.add(left, self.negate(right))

    def multiply(self, left: _Form, right: _Form) -> _Form:
        if _is_number(left):
            return _scaled(right, left[_CONSTANT])
        if _is_number(right):
            return _scaled(left, right[_CONSTANT])
        raise InputError("a product of weights is not linear. Multiply weights by numbers only.")

    def divide(self, left: _Form, right: _Form) -> _Form:
        if not _is_number(right):
            raise InputError("dividing by a weight is not linear. Divide by numbers only.")
        if right[_CONSTANT] == 0:
            raise InputError("it divides by zero.")
        return _scaled(left, Fraction(1) / right[_CONSTANT])

    def start(self, *parts: Any) -> list[Linear]:
        return [self._linear(*parts[k : k + 3]) for k in range(0, len(parts) - 2, 2)]

    def _linear(self, left: _Form, sign: Token, right: _Form) -> Linear:
        if sign not in _RELATIONS:
            raise InputError(f"{sign} is not linear. Ask once with < and once with >.")
        form = self.subtract(left, right)
        values = [form.get(j, 0) for j in range(len(self._positions) + 1)]
        if not any(values):
            raise InputError("it says nothing about any weight.")
        *coefficients, constant = whole_numbers([*values, -form.get(_CONSTANT, 0)])
        relation = _RELATIONS[sign]
        if max(coefficients) <= 0:
            coefficients, constant = [-c for c in coefficients], -constant
            relation = MIRRORED[relation]
        return Linear(tuple(coefficients), relation, constant)
