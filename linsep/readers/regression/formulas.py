"""A regression formula in Wilkinson's notation, such as `ill ~ dose * C(site)`.

patsy parses it, as it does for statsmodels. patsy is never given a factor that it could evaluate.
A factor, such as `log(age)`, is in Python's syntax, but it is the user's text and never runs as
Python. Its syntax tree is walked here, and only the operators and calls below have a meaning.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from math import comb, isfinite
from tokenize import TokenError
from typing import Any, NamedTuple

import numpy as np
from patsy import ModelDesc, PatsyError, contrasts
from patsy.parse_formula import parse_formula

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.arrays import Array
from linsep.readers.regression import arithmetic
from linsep.readers.regression.arithmetic import Numbers
from linsep.readers.tabular.columns import Places, abridged

MAX_LENGTH = 10_000  # characters
MAX_TERMS = 2_000  # a few products multiply out to millions
MAX_DEPTH = 300  # of operators in a row or in brackets, which patsy expands by recursion
MAX_ORDER = 8  # to code an interaction, patsy compares all subsets of its factors
MAX_NESTING = 100  # of operators and calls in a factor, which is well within Python's own stack

_FUNCTIONS: dict[str, Callable[[Numbers], Numbers]] = {
    "abs": arithmetic.absolute,
    "center": arithmetic.centred,
    "scale": arithmetic.standardised,
    "standardize": arithmetic.standardised,
    **{
        function.__name__: partial(arithmetic.computed, function)
        for function in (np.log, np.log2, np.log10, np.log1p, np.exp, np.sqrt, np.sin, np.cos)
    },
}
# Each with the name of its one argument, if it takes any.
_CONTRASTS: dict[str, tuple[Any, str | None]] = {
    "Treatment": (contrasts.Treatment, "reference"),
    "Sum": (contrasts.Sum, "omit"),
    "Helmert": (contrasts.Helmert, None),
    "Diff": (contrasts.Diff, None),
    "Poly": (contrasts.Poly, None),
}
_CALLS = ("C", "I", "Q", *_FUNCTIONS)
_FROM_R = {
    "cbind": " Write successes and failures as s + f ~ x.",
    "factor": " Write C(x) for a category.",
    "Surv": " Write event ~ x, and name the times with --time (time=).",
    "strata": " Name the strata with --strata (strata=).",
    "offset": " Leave an offset out, since it does not change the answer.",
    "poly": " Write a polynomial as x + I(x**2).",
    **dict.fromkeys(("bs", "cc", "cr", "ns", "te"), " It has no splines."),
}
_OPERATORS: dict[type, Callable[[Numbers, Numbers], Numbers]] = {
    ast.Add: partial(arithmetic.additive, operator.add),
    ast.Sub: partial(arithmetic.additive, operator.sub),
    ast.Mod: partial(arithmetic.additive, operator.mod),
    ast.Mult: arithmetic.product,
    ast.Div: arithmetic.quotient,
    ast.FloorDiv: arithmetic.whole_quotient,
    ast.Pow: arithmetic.power,
}
_CONNECTIVES = {ast.BitAnd: operator.and_, ast.BitOr: operator.or_}
_RELATIONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Category(NamedTuple):
    """Row k holds `levels[codes[k]]`."""

    levels: list[Any]
    codes: Array
    contrast: Any = None  # one of patsy's


Value = Numbers | Category


def as_category(value: Value) -> Category:
    if isinstance(value, Category):
        return value
    if value.dtype is bool:
        return Category([False, True], value.values.astype(np.int64))
    distinct, codes = np.unique(value.values, return_inverse=True)
    is_whole = value.dtype is int and value.scale == 1
    levels = distinct if is_whole else value._replace(values=distinct).floats()
    return Category(levels.tolist(), codes)


Term = tuple[str, ...]  # the codes of its factors. The intercept has none


class ModelFormula(NamedTuple):
    text: str
    outcomes: list[FormulaFactor]
    terms: list[Term]
    factors: dict[str, FormulaFactor]  # of the terms

    @property
    def columns(self) -> list[str]:
        factors = [*self.outcomes, *self.factors.values()]
        return list(dict.fromkeys(name for factor in factors for name in factor.columns))

    @property
    def categories(self) -> list[str]:
        """The columns from which C makes levels."""
        coded = (factor for factor in self.factors.values() if factor.code.startswith("C("))
        return [name for factor in coded for name in factor.columns]


def parsed(text: str) -> ModelFormula:
    """
    >>> parsed("y ~ a * log(b)").terms
    [(), ('a',), ('log(b)',), ('a', 'log(b)')]
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula has more than {MAX_LENGTH:,} characters, the limit.")
    text = " ".join(line.strip() for line in text.strip().splitlines())
    try:
        tree = parse_formula(text)
        _most_terms(tree, 0)
        description = ModelDesc.from_formula(tree)
    except PatsyError as error:
        raise _unreadable(text, error.message, error.origin and error.origin.start) from None
    # patsy asserts, where Python's tokenizer meets a line break or an indent.
    except (TokenError, SyntaxError, AssertionError):
        raise _unreadable(text, "a quote or a bracket is not closed", None) from None
    outcomes, terms = (
        [tuple(factor.code for factor in term.factors) for term in side]
        for side in (description.lhs_termlist, description.rhs_termlist)
    )
    if not outcomes or any(len(term) != 1 for term in outcomes):
        raise InputError(f"The formula {quoted(text)} needs its outcome before a ~, as in y ~ x.")
    if not any(terms):
        raise InputError(f"The formula {quoted(text)} names no column after the ~.")
    if len(longest := max(terms, key=len)) > MAX_ORDER:
        raise InputError(
            f"The formula has an interaction of {len(longest)} factors. The limit is {MAX_ORDER}."
        )
    factors = {
        code: FormulaFactor(code) for code in dict.fromkeys(c for term in terms for c in term)
    }
    return ModelFormula(text, [FormulaFactor(code) for (code,) in outcomes], terms, factors)


def _unreadable(text: str, cause: str, start: int | None) -> InputError:
    where = "" if start is None else f" at character {start + 1}"
    hint = ' Write a name with spaces or signs as Q("my name").' if "`" in text else ""
    return InputError(f"The formula {quoted(text)} cannot be read{where}: {cause}.{hint}")


def _most_terms(node: Any, depth: int) -> int:
    """A bound on the terms of a part of patsy's tree, found without listing them."""
    if depth > MAX_DEPTH:
        raise InputError(
            f"The formula has more than {MAX_DEPTH} operators in a row or within each other, the "
            "limit. Group its terms in brackets."
        )
    counts = [_most_terms(part, depth + 1) for part in node.args]
    if len(counts) < 2:
        return max(counts, default=1)
    left, right = counts
    if node.type == "**":
        token = node.args[1].token
        order = _whole(token.extra) if token else 1
        count = sum(comb(left, k) for k in range(1, min(left, order, MAX_TERMS.bit_length()) + 1))
    else:
        count = {"*": left * right + left + right, ":": left * right, "-": left, "~": right}.get(
            node.type, left + right
        )
    if count > MAX_TERMS:
        raise InputError(f"The formula multiplies out to more than {MAX_TERMS:,} terms, the limit.")
    return max(count, 1)


def _whole(text: Any) -> int:
    try:
        return int(text)
    except (TypeError, ValueError):
        return 1  # patsy refuses it


class FormulaFactor:
    """One factor. Its names and calls are checked before any data is read."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.columns: list[str] = []  # those that it uses
        if code == ".":
            raise self.fault("does not stand for the other columns. Name each of them.")
        try:
            self._tree = ast.parse(code, mode="eval").body
        except (RecursionError, MemoryError):
            raise self._too_deep() from None
        except (SyntaxError, ValueError):
            raise self.fault(
                'cannot be read. Write a name with spaces or signs as Q("my name"), and join terms '
                "with +."
            ) from None
        self._collect(self._tree, 0)
        if not self.columns:
            raise self.fault("uses no column.")

    @property
    def plain_column(self) -> str | None:
        """The column, if the factor is nothing else."""
        return _column_name(self._tree)

    @property
    def is_calculated(self) -> bool:
        """Whether it is more than a column, or a column taken as a category."""
        match self._tree:
            case ast.Call(func=ast.Name(id="C"), args=[data, *_]):
                return _column_name(data) is None
        return self.plain_column is None

    def fault(self, problem: str) -> InputError:
        return InputError(f"In the formula, {quoted(self.code)} {problem}")

    def _too_deep(self) -> InputError:
        return self.fault(f"is nested more than {MAX_NESTING} deep, the limit.")

    def _collect(self, node: ast.expr, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self._too_deep()
        if (name := _column_name(node)) is not None:
            self.columns.append(name)
            return
        for operand in self._operands(node):
            self._collect(operand, depth + 1)

    def _operands(self, node: ast.expr) -> list[ast.expr]:
        match node:
            case ast.Constant(value=int() | float() | str()):
                return []
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() | ast.Invert()):
                return [node.operand]
            case ast.BinOp(op=ast.BitXor()):
                raise self.fault("has ^, which is no power here. Write a square as I(x**2).")
            case ast.BinOp(left=ast.Constant(value=1), op=ast.BitOr()):
                raise self.fault("is a random effect, which separation does not handle.")
            case ast.BinOp() if type(node.op) in _OPERATORS | _CONNECTIVES:
                return [node.left, node.right]
            case ast.Compare(ops=[relation]) if type(relation) in _RELATIONS:
                return [node.left, *node.comparators]
            case ast.Call():
                return [self._argument(node)]
        raise self.fault(
            f"has {_described(node)}, which a formula cannot hold. It takes columns, numbers, "
            "+ - * / // % **, single comparisons, & | ~ and some calls."
        )

    def _argument(self, call: ast.Call) -> ast.expr:
        """The one argument that holds data."""
        name = _called(call)
        if name not in _CALLS:
            shown = name or _described(call.func)
            hint = _FROM_R.get(name) or did_you_mean(shown, _CALLS)
            raise self.fault(
                f"calls {shown}, which a formula cannot.{hint} The "
                f"calls are {', '.join(_CALLS)}. For any other, add its values to the data as a "
                "column, or pass the statsmodels model."
            )
        if name == "C" and call.args:
            self._coding(call)
        elif name == "Q" or len(call.args) != 1 or call.keywords:
            wanted = "a column's name in quotes" if name == "Q" else "one argument"
            raise self.fault(f"must give {name} {wanted}, and nothing else.")
        return call.args[0]

    def _coding(self, call: ast.Call) -> tuple[Any, list[Any] | None]:
        """The contrast and the levels that a call of C states."""
        given = self._named(call, ("data", "contrast", "levels"))
        contrast = self._contrast(given["contrast"]) if "contrast" in given else None
        if "levels" not in given:
            return contrast, None
        if not isinstance(listed := given["levels"], ast.List | ast.Tuple):
            raise self.fault('must list its levels, as in levels=["low", "high"].')
        levels = list(map(self._literal, listed.elts))
        if len(set(levels)) < len(levels):
            raise self.fault("lists a level twice.")
        return contrast, levels

    def _contrast(self, node: ast.expr) -> Any:
        name = node.id if isinstance(node, ast.Name) else _called(node)
        if name not in _CONTRASTS:
            raise self.fault(
                f"has the contrast {name or _described(node)}. The contrasts are "
                f"{', '.join(_CONTRASTS)}."
            )
        coding, keyword = _CONTRASTS[name]
        given = self._named(node, (keyword,) if keyword else ()) if type(node) is ast.Call else {}
        return coding(*map(self._literal, given.values()))

    def _named(self, call: ast.Call, names: tuple[str, ...]) -> dict[str, ast.expr]:
        given = dict(zip(names, call.args, strict=False))
        given |= {word.arg: word.value for word in call.keywords if word.arg and word.arg in names}
        if len(given) < len(call.args) + len(call.keywords):
            takes = ", ".join(names) or "no argument"
            raise self.fault(f"gives {_called(call)} other arguments than it takes: {takes}.")
        return given

    def _literal(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() | str()):
                return node.value
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as size)):
                return -size
        raise self.fault(f"has {_described(node)} for a level. Give a number, or text in quotes.")

    # Evaluation

    def value(self, columns: Mapping[str, Value], places: Places) -> Value:
        self._data, self._places = columns, places
        return self._value(self._tree)

    def _value(self, node: ast.expr) -> Value:
        if (name := _column_name(node)) is not None:
            return self._data[name]
        match node:
            case ast.Call() if _called(node) == "C":
                return self._category(node)
            case ast.Call() if _called(node) == "I":
                return self._value(node.args[0])
            case ast.Call():
                return self.finite(_FUNCTIONS[_called(node)](self._numbers(node.args[0])))
            case ast.UnaryOp(op=ast.Invert()):
                return Numbers.truth(self._truth(node.operand) == 0)
            case ast.UnaryOp():
                return self._signed(node)
            case ast.BinOp():
                return self._operation(node)
            case ast.Compare():
                return self._comparison(_RELATIONS[type(node.ops[0])], node.left, *node.comparators)
        literal = self._literal(node)
        if isinstance(literal, str):
            return Category([literal], np.zeros(1, np.int64))
        if isinstance(literal, float) and not isfinite(literal):
            raise self.fault("has a number that is too large.")
        exact = Fraction(repr(literal)) if isinstance(literal, float) else int(literal)
        return Numbers.of(exact, type(literal))

    def _numbers(self, node: ast.expr) -> Numbers:
        value = self._value(node)
        if isinstance(value, Category):
            raise self.fault(f"calculates with {_described(node)}, which is text or a category.")
        return value

    def _truth(self, node: ast.expr) -> Array:
        value = self._numbers(node)
        if value.dtype is not bool:
            raise self.fault(
                f"takes {_described(node)} as true or false, but it is a number. Compare it, with "
                "each comparison in brackets, as in I((a == 1) & (b > 2))."
            )
        return value.values

    def _signed(self, node: ast.UnaryOp) -> Numbers:
        numbers = self._numbers(node.operand)
        if isinstance(node.op, ast.UAdd):
            return numbers
        if numbers.dtype is bool:  # in pandas, -True is False
            raise self.fault("negates a truth value. Use ~, or multiply it by -1.")
        return self.finite(arithmetic.product(Numbers.of(-1, int), numbers))

    def _operation(self, node: ast.BinOp) -> Numbers:
        sign = type(node.op)
        if sign in _CONNECTIVES:
            return Numbers.truth(_CONNECTIVES[sign](*map(self._truth, (node.left, node.right))))
        a, b = self._numbers(node.left), self._numbers(node.right)
        if a.dtype is b.dtype is bool and sign is not ast.Mult:  # in NumPy, True + True is True
            raise self.fault("calculates with two truth values. Use & or |, or multiply one by 1.")
        if sign in (ast.Div, ast.FloorDiv, ast.Mod):
            self._refuse_rows(b.values == 0, "divides by zero")
        return self.finite(_OPERATORS[sign](a, b))

    def _comparison(self, relation: Callable[[Any, Any], Any], *sides: ast.expr) -> Numbers:
        a, b = values = list(map(self._value, sides))
        if isinstance(a, Numbers) and isinstance(b, Numbers):
            return arithmetic.compared(relation, a, b)
        if relation not in (operator.eq, operator.ne):
            raise self.fault("orders text or a category, which only == and != can compare.")
        left, right = map(as_category, values)
        for one, other in (left, right), (right, left):
            if len(one.codes) == 1 and one.levels[one.codes[0]] not in other.levels:
                raise self.no_level(one.levels[one.codes[0]], other)
        return Numbers.truth(relation(_recoded(left, right.levels), right.codes))

    def _category(self, call: ast.Call) -> Category:
        category = as_category(self._value(call.args[0]))
        contrast, levels = self._coding(call)
        if levels is not None:
            codes = _recoded(category, levels)
            lacking = category.levels[category.codes[codes.argmin()]]
            self._refuse_rows(codes < 0, f"does not list the level {lacking!r:.40}")
            category = category._replace(levels=levels, codes=codes)
        return category._replace(contrast=contrast or category.contrast)

    def no_level(self, level: object, category: Category) -> InputError:
        known = abridged([f"{known!r:.40}" for known in category.levels])
        return self.fault(f"names {level!r:.40}, which is no level. The levels are {known}.")

    def finite(self, numbers: Numbers) -> Numbers:
        if not numbers.is_exact:
            self._refuse_rows(~np.isfinite(numbers.values), "is infinite or undefined")
        return numbers

    def _refuse_rows(self, bad: Array, problem: str) -> None:
        if bad.any():
            place = self._places.at(int(bad.argmax()))
            raise InputError(f"{place}: the formula's {quoted(self.code)} {problem}.")


def _recoded(category: Category, levels: list[Any]) -> Array:
    """The position of each row's level among these, or −1."""
    position = {level: k for k, level in enumerate(levels)}
    codes: Array = np.array([position.get(level, -1) for level in category.levels])[category.codes]
    return codes


def _column_name(node: ast.expr) -> str | None:
    match node:
        case ast.Name():
            return node.id
        case ast.Call(func=ast.Name(id="Q"), args=[ast.Constant(value=str(name))], keywords=[]):
            return name
    return None


def _called(node: ast.expr) -> str:
    """The name of the function, without any `np.`. It is empty for anything but a plain call."""
    match node:
        case ast.Call(func=ast.Name(id=name)):
            return name
        case ast.Call(func=ast.Attribute(value=ast.Name(id="np" | "numpy"), attr=name)):
            return name if name in _FUNCTIONS else f"np.{name}"
    return ""


def _described(node: ast.expr) -> str:
    try:
        return quoted(ast.unparse(node))
    except (RecursionError, ValueError):
        return "a long expression"
