"""SMT-LIB. Either way the expected answer is `unsat`: no unit exists, or no row is wrong."""

from fractions import Fraction

from linsep.inequalities import inequality, smt_real, unknowns
from linsep.model import bits
from linsep.model.answers import Core, Unit
from linsep.model.functions import Row
from linsep.model.moved import has_tolerance, radii_of
from linsep.model.numbers import number_text
from linsep.present.provers.statement import (
    MEANINGS,
    Identifiers,
    Listed,
    Statement,
    Switched,
    denominator_remark,
    wrapped,
)
from linsep.present.provers.syntax import flowed, tied
from linsep.present.reports import tolerance_text
from linsep.readers.syntax import BooleanTerm, Formula, fold

_ECHOED_INPUTS = 26  # past these, a row is not repeated in a comment
_OPERATORS = {"not": "not", "and": "and", "or": "or", "xor": "xor", "implies": "=>", "iff": "="}
_NEAR = (
    "A unit must be right for all values within {}. So each demand is made of the worst such "
    "values, which move the score by each value's radius times the size of its weight."
)
_BIT = """; 1 for true, and 0 for false.
(define-fun bit ((on Bool)) Real (ite on 1.0 0.0))
"""


def as_smtlib(statement: Statement, certificate: Unit | Core) -> str:
    form = statement.form
    names = statement.identifiers("smt2")
    near = has_tolerance(statement.function)
    if isinstance(certificate, Core):
        near = certificate.within_tolerance
    lines = [
        *_comment(statement.heading("z3 FILE.smt2, or cvc5. Expect unsat.")),
        "(set-logic QF_LRA)",
        "",
        "; Part 1: the function, and what it demands of a unit (read this)",
        "",
        *_comment(statement.remarks(names.renamed)),
    ]
    if isinstance(form, Listed):
        lines += [*_unit(statement, certificate), *_demands(statement, form, near)]
        question = _about_rows(statement, form, certificate)
    else:
        lines += [*_function(statement, form, names), *_unit(statement, certificate)]
        lines += _agreement(statement, form)
        question = _about_inputs(statement, certificate)
    return "\n".join([*lines, "", "; Part 2: the question (read this)", *question, "(check-sat)\n"])


def _comment(lines: list[str]) -> list[str]:
    return [f"; {line}" for line in lines]


def _call(operator: str, operands: list[str], empty: str = "") -> str:
    """SMT-LIB's `and`, `xor` and `+` want two operands or more."""
    if len(operands) < 2:
        return operands[0] if operands else empty
    return _applied(operator, operands)


def _applied(operator: str, operands: list[str]) -> str:
    return f"({operator} {' '.join(operands)})"


def _unit(statement: Statement, certificate: Unit | Core) -> list[str]:
    names = unknowns(statement.n)
    if isinstance(certificate, Unit):
        values = zip(names, (*certificate.weights, certificate.bias), strict=True)
        lines = [f"(define-fun {name} () Real {smt_real(value)})" for name, value in values]
    else:
        lines = [f"(declare-const {name} Real)" for name in names]
        if not statement.convention.has_bias:
            lines[-1] = f"(define-fun {names[-1]} () Real 0.0)"
    return ["; The weights, in the order of the inputs, and the bias.", *lines, ""]


def _demands(statement: Statement, listed: Listed, near: bool) -> list[str]:
    *weights, bias = unknowns(statement.n)
    lines = []
    if listed.denominator != 1:
        lines += _comment(denominator_remark(listed.denominator))
        lines += [f"(define-fun scaled_b () Real (* {smt_real(listed.denominator)} {bias}))", ""]
        bias = "scaled_b"
    sizes = [f"size{i}" for i in range(1, statement.n + 1)] if near else []
    if near:
        lines += _comment(wrapped(_NEAR.format(tolerance_text(statement.function))))
        for size, weight in zip(sizes, weights, strict=True):
            lines.append(f"(declare-const {size} Real)")
            lines.append(f"(assert (= {size} (ite (< {weight} 0.0) (- {weight}) {weight})))")
        lines.append("")
    lines.append("; The function: what each row that it defines demands of the unit.")
    for k, (x, y) in enumerate(listed.rows):
        radii = _radii(statement, x) if near else ()
        demand = inequality(x, y, statement.convention, radii).smt(weights, bias, sizes)
        line = f"(define-fun row{k} () Bool {demand})"
        if statement.n <= _ECHOED_INPUTS:
            line += f" ; {' '.join(map(number_text, x))} -> {y}"
        lines.append(line)
    return lines


def _radii(statement: Statement, x: tuple[int, ...]) -> Row:
    """Of a listed row, and like it times the denominator."""
    one = statement.denominator
    radii = radii_of(statement.function, tuple(Fraction(value, one) for value in x))
    return tuple(radius * one for radius in radii)


def _about_rows(statement: Statement, listed: Listed, certificate: Unit | Core) -> list[str]:
    if isinstance(certificate, Unit):
        every = _call("and", [f"row{k}" for k in range(len(listed.rows))], "true")
        return ["; Is some row wrong?", flowed(f"(assert (not {every}))")]
    core = [f"(assert row{k})" for _, k in statement.core_keys(certificate)]
    return ["; Can any unit meet the demands of even these rows?", *core]


def _head(name: str, inputs: list[str]) -> str:
    return flowed(f"(define-fun {name} ({' '.join(tied(f'({x} Bool)') for x in inputs)}) Bool")


def _function(statement: Statement, form: Switched, names: Identifiers) -> list[str]:
    lines = ["", _BIT] if "atleast" in form.kinds else []
    for name, part in form.parts.items():
        if isinstance(part, Formula):
            inputs, body = names.inputs, _formula(part, names)
        else:
            inputs = [f"x{i}" for i in range(1, statement.n + 1)]
            body = _tree(part, statement.n)
            lines += _comment(statement.order_of_inputs())
        lines += [f"; {MEANINGS[name]}", _head(name, inputs), f"{body})", ""]
    return lines


def _formula(formula: Formula, names: Identifiers) -> str:
    def written(term: BooleanTerm, parts: list[str]) -> str:
        if term.kind == "name":
            return names[term.text]
        if term.kind == "constant":
            return "true" if term.truth else "false"
        if term.kind == "not":
            return _applied("not", parts)
        if term.kind != "atleast":
            return _call(_OPERATORS[term.kind], parts)
        votes = [
            f"(bit {voter})" if weight == 1 else f"(* {smt_real(weight)} (bit {voter}))"
            for weight, voter in zip(term.weights, parts, strict=True)
        ]
        return f"(>= {_call('+', votes)} {smt_real(term.quota)})"

    lines = [
        f"(let (({names[name]} {fold(term, written)}))"
        for name, term in formula.definitions.items()
    ]
    lines.append(fold(formula.final, written) + ")" * len(lines))
    return "\n".join(flowed(line, 2) for line in lines)


def _agreement(statement: Statement, form: Switched) -> list[str]:
    inputs = [f"x{i}" for i in range(1, statement.n + 1)]
    *weights, bias = unknowns(statement.n)
    products = [
        tied(f"(ite {x} {weight} {f'(- {weight})' if form.off else '0.0'})")
        for x, weight in zip(inputs, weights, strict=True)
    ]
    score = _applied("+", [*products, bias])
    agrees = f"(= {_applied('function', inputs)} ({statement.firing} {score} 0.0))"
    if statement.convention.name == "strict":
        agrees = f"(and {agrees} (distinct {score} 0.0))"
    if form.defined is not None:
        agrees = f"(=> {_applied('defined', inputs)} {agrees})"
    remark = "; Whether the unit has the function's output on a row."
    return [remark, _head("agrees", inputs), flowed(f"{agrees})", 2)]


def _about_inputs(statement: Statement, certificate: Unit | Core) -> list[str]:
    if isinstance(certificate, Unit):
        row = [f"a{i}" for i in range(1, statement.n + 1)]
        declared = (f"(declare-const {name} Bool)" for name in row)
        return ["; Is some row wrong?", *declared, f"(assert (not {_applied('agrees', row)}))"]
    rows = (["true" if value > 0 else "false" for value in row.x] for row in certificate)
    asserted = (flowed(f"(assert {_applied('agrees', row)})") for row in rows)
    return ["; Can any unit agree on even these rows?", *asserted]


def _tree(mask: int, n: int) -> str:
    """Branches on x1 first. Equal branches are written once, so the text grows with the diagram."""
    levels: list[dict[int, str]] = [{} for _ in range(n)]
    bindings: list[list[str]] = [[] for _ in range(n)]

    def branch(rows: int, i: int) -> str:
        if rows in (0, bits.all_rows(n - i)):
            return "true" if rows else "false"
        if rows not in levels[i]:
            off, on = rows & bits.all_rows(n - i - 1), rows >> 2 ** (n - i - 1)
            if off == on:
                return branch(off, i + 1)
            value = f"(ite x{i + 1} {branch(on, i + 1)} {branch(off, i + 1)})"
            levels[i][rows] = f"t{i + 1}_{len(levels[i])}"
            bindings[i].append(f"({levels[i][rows]} {value})")
        return levels[i][rows]

    root = branch(mask, 0)
    lets = ["  (let (" + "\n    ".join(level) + ")\n" for level in reversed(bindings) if level]
    return f"{''.join(lets)}  {root}{')' * len(lets)}"
