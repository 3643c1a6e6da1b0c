"""SymPy's printers, taught to write decimals, to keep the order of terms and to escape names."""

from html import escape
from typing import Any

from sympy.printing.latex import LatexPrinter
from sympy.printing.mathml import MathMLPresentationPrinter
from sympy.printing.str import StrPrinter

from linsep.model.numbers import number_text
from linsep.present.blocks import FormulaText
from linsep.present.notation import fraction, is_name, sign_of
from linsep.present.printers.escapes import latex_math, latex_variable, typst_variable
from linsep.present.wording import SUBSCRIPTS, in_a_sum

INDEX_MARK = "\1"  # in a variable of `as_formula`, before an index that is not a number
_AS_WRITTEN = {"order": "none"}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _digits(number: Any) -> str:
    return number_text(fraction(number))


def _sign_and_factors(product: Any) -> tuple[str, list[Any]]:
    first, *rest = product.args
    if not (first.is_Number and first < 0):
        return "", [first, *rest]
    return "-", rest if first == -1 and not rest[0].is_Number else [-first, *rest]


def _needs_dot(before: Any, factor: Any) -> bool:
    bases = (part.base if part.is_Pow else part for part in (before, factor))
    return factor.is_Number or any(is_name(base) for base in bases)


def _needs_brackets(factor: Any) -> bool:
    return bool(factor.is_Add or (factor.is_Number and (factor < 0 or "/" in _digits(factor))))


class _Products:
    """Factors side by side, with a dot only where they would otherwise run together."""

    dot, beside = "·", ""

    def _print_Mul(self: Any, product: Any) -> str:
        sign, factors = _sign_and_factors(product)
        text = sign
        for before, factor in zip([None, *factors], factors, strict=False):
            if before is not None:
                text += self.dot if _needs_dot(before, factor) else self.beside
            printed = self._print(factor)
            text += f"({printed})" if _needs_brackets(factor) else printed
        return text

    def _print_Rational(self, number: Any) -> str:
        return _digits(number)

    _print_Integer = _print_Rational


class _Text(_Products, StrPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Any) -> str:
        if is_name(symbol):
            return in_a_sum(symbol.name)
        stem, _, index = str(symbol.name).partition("_")
        return stem + index.translate(SUBSCRIPTS) if index.isdigit() else str(symbol.name)

    def _print_Pow(self, power: Any, rational: bool = False) -> str:
        return f"{self._print(power.base)}{str(power.exp).translate(_SUPERSCRIPTS)}"

    def _print_Relational(self, relation: Any) -> str:
        sign = sign_of(relation)
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"


class _Parts(_Text):
    """Text with each variable between two marks, which no visible text holds."""

    dot = "\N{NO-BREAK SPACE}·\N{NO-BREAK SPACE}"

    def _print_Symbol(self, symbol: Any) -> str:
        name = super()._print_Symbol(symbol)
        return f"\0{name if is_name(symbol) else name.replace('_', INDEX_MARK)}\0"


class _Typst(_Text):
    dot, beside = " dot ", " "

    def _print_Symbol(self, symbol: Any) -> str:
        if is_name(symbol):
            return typst_variable(in_a_sum(symbol.name))
        stem, _, index = str(symbol.name).partition("_")
        return f'{stem}_"{index}"' if index else stem

    def _print_Pow(self, power: Any, rational: bool = False) -> str:
        return f"{self._print(power.base)}^{power.exp}"


class _Latex(_Products, LatexPrinter):  # type: ignore[misc]
    dot, beside = r" \cdot ", " "

    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        if is_name(symbol):
            return latex_variable(in_a_sum(symbol.name))
        stem, _, index = str(symbol.name).partition("_")
        return latex_math(stem) + (f"_{{{index}}}" if index else "")

    def _print_Add(self, expression: Any, order: Any = None) -> str:
        # SymPy's own method multiplies a negative term out, which would hide the working.
        first, *rest = map(self._print, expression.args)
        return " ".join([first, *(f"- {t[1:]}" if t[0] == "-" else f"+ {t}" for t in rest)])


class _MathML(MathMLPresentationPrinter):  # type: ignore[misc]
    """SymPy's DOM writes its text nodes out raw, so all text is escaped on the way in."""

    def _element(self, tag: str, *children: Any) -> Any:
        element = self.dom.createElement(tag)
        for child in children:
            is_text = isinstance(child, str)
            element.appendChild(self.dom.createTextNode(escape(child)) if is_text else child)
        return element

    def _print_Symbol(self, symbol: Any, style: str = "plain") -> Any:
        if is_name(symbol):
            return self._element("mi" if len(symbol.name) == 1 else "mtext", in_a_sum(symbol.name))
        stem, _, index = str(symbol.name).partition("_")
        base = self._element("mi", stem)
        return self._element("msub", base, self._element("mn", index)) if index else base

    def _print_Rational(self, number: Any) -> Any:
        return self._element("mn", _digits(number).replace("-", "−"))

    _print_Integer = _print_Rational

    def _signed(self, term: Any) -> tuple[str, list[Any]]:
        if term.is_Number:
            return "-" if term < 0 else "", [self._print(abs(term))]
        sign, factors = _sign_and_factors(term) if term.is_Mul else ("", [term])
        nodes = []
        for before, factor in zip([None, *factors], factors, strict=False):
            if before is not None and _needs_dot(before, factor):
                nodes.append(self._element("mo", "·"))
            node = self._print(factor)
            if _needs_brackets(factor):
                node = self._element(
                    "mrow", self._element("mo", "("), node, self._element("mo", ")")
                )
            nodes.append(node)
        return sign, nodes

    def _print_Add(self, expression: Any, order: Any = None) -> Any:
        nodes: list[Any] = []
        for term in expression.args if expression.is_Add else [expression]:
            sign, factors = self._signed(term)
            if sign or nodes:
                nodes.append(self._element("mo", "−" if sign else "+"))
            nodes += factors
        return self._element("mrow", *nodes)

    _print_Mul = _print_Add

    def _print_Relational(self, relation: Any) -> Any:
        sign = self._element("mo", sign_of(relation))
        return self._element("mrow", self._print(relation.lhs), sign, self._print(relation.rhs))


def as_text(expression: Any) -> str:
    return str(_Text(_AS_WRITTEN).doprint(expression))


def as_formula(expression: Any) -> FormulaText:
    """For a format whose mathematics cannot break over lines."""
    return FormulaText(tuple(str(_Parts(_AS_WRITTEN).doprint(expression)).split("\0")))


def as_typst(expression: Any) -> str:
    return str(_Typst(_AS_WRITTEN).doprint(expression))


def as_latex(expression: Any) -> str:
    return str(_Latex(_AS_WRITTEN).doprint(expression))


def as_mathml(expression: Any) -> str:
    return f"<math>{_MathML(_AS_WRITTEN)._print(expression).toxml()}</math>"
