"""SMT-LIB. Either way the expected answer is `unsat`: no unit exists, or no row is wrong."""

from linsep.inequalities import inequality, smt_real
from linsep.model import bits
from linsep.model.answers import Core, Unit
from linsep.model.functions import Circuit, Table
from linsep.model.numbers import number_text
from linsep.present.provers.statement import Listed, Statement
from linsep.present.provers.syntax import filled, literal_writer
from linsep.solve.conclude import unknowns


def as_smtlib(statement: Statement) -> str:
    form, found = statement.form, statement.certificate
    heading = [f"; {line}" for line in statement.heading("z3 FILE.smt2, or cvc5. Expect unsat.")]
    names = unknowns(statement.n)
    if isinstance(found, Unit):
        values = zip(names, (*found.weights, found.bias), strict=True)
        unit = [f"(define-fun {name} () Real {smt_real(value)})" for name, value in values]
    else:
        unit = [f"(declare-const {name} Real)" for name in names]
    body = _listed(statement, form) if isinstance(form, Listed) else _symbolic(statement, form)
    return "\n".join([*heading, "(set-logic QF_LRA)", "", *unit, "", *body, "(check-sat)", ""])


def _call(operator: str, operands: list[str], empty: str = "") -> str:
    """SMT-LIB's `and`, `xor` and `+` want two operands or more."""
    if len(operands) < 2:
        return operands[0] if operands else empty
    return f"({operator} {filled(operands, '', '  ')})"


def _listed(statement: Statement, listed: Listed) -> list[str]:
    *weights, bias = unknowns(statement.n)
    bias = bias if listed.scale == 1 else f"(* {smt_real(listed.scale)} {bias})"
    lines = ["; The function: what each row that it defines demands of the unit."]
    for k, (x, y) in enumerate(listed.rows):
        demand = inequality(x, y, statement.convention).smt(weights, bias)
        row = f" ; {' '.join(map(number_text, x))} -> {y}" * (statement.n <= 26)
        lines.append(f"(define-fun row{k} () Bool {demand}){row}")
    if isinstance(statement.certificate, Unit):
        every = _call("and", [f"row{k}" for k in range(len(listed.rows))], "true")
        return [*lines, "", "; Is some row wrong?", f"(assert (not {every}))"]
    core = [f"(assert row{k})" for _, k in statement.core_keys(statement.certificate)]
    return [*lines, "", "; Can any unit meet even the rows of the core?", *core]


def _symbolic(statement: Statement, form: Table | Circuit) -> list[str]:
    inputs = [f"x{i}" for i in range(1, statement.n + 1)]
    parameters = f"({filled((f'({x} Bool)' for x in inputs), '', '  ')})"
    f, defined = (
        _gates(form)
        if isinstance(form, Circuit)
        else (_tree(m, statement.n) for m in (form.true, form.true | form.false))
    )
    score = _call("+", [*(f"(ite x{i} w{i} 0.0)" for i in range(1, statement.n + 1)), "b"])
    fires = f"({'>' if statement.convention == 'gt' else '>='} {score} 0.0)"
    agrees = f"(=> {_call('defined', inputs)}\n  (= {_call('f', inputs)}\n  {fires}))"
    lines = [
        "; The function, and the rows where it has an output.",
        f"(define-fun f {parameters} Bool\n  {f})",
        f"(define-fun defined {parameters} Bool\n  {defined})",
        f"(define-fun agrees {parameters} Bool\n  {agrees})",
        "",
    ]
    if isinstance(statement.certificate, Unit):
        row = [f"a{i}" for i in range(1, statement.n + 1)]
        declared = (f"(declare-const {name} Bool)" for name in row)
        return [*lines, "; Is some row wrong?", *declared, f"(assert (not {_call('agrees', row)}))"]
    return [
        *lines,
        "; Can any unit agree even on the rows of the core?",
        *_assertions(statement.certificate),
    ]


def _assertions(core: Core) -> list[str]:
    rows = (["true" if value else "false" for value in row.x] for row in core)
    return [f"(assert {_call('agrees', row)})" for row in rows]


def _gates(circuit: Circuit) -> tuple[str, str]:
    write, bindings = literal_writer(circuit, "x{}", "g{}", "(not {})"), []
    for number, gate in enumerate(circuit.gates, 1):
        operands = [write(literal) for literal in gate.operands]
        value = _call(gate.kind, operands, "true" if gate.kind == "and" else "false")
        if gate.kind == "atleast":
            votes = [
                f"(ite {on} {smt_real(w)} 0.0)"
                for w, on in zip(gate.weights, operands, strict=True)
            ]
            value = f"(>= {_call('+', votes, '0.0')} {smt_real(gate.quota)})"
        bindings.append(f"(let ((g{number} {value}))\n  ")

    def term(literal: int) -> str:
        needed = bindings[: max(0, (literal >> 1) - len(circuit.inputs))]
        return "".join(needed) + write(literal) + ")" * len(needed)

    return term(circuit.output), term(circuit.care)


def _tree(mask: int, n: int) -> str:
    """Branches on x1 first. Equal branches are written once, so the text grows with the diagram."""
    levels: list[dict[int, str]] = [{} for _ in range(n)]
    bindings: list[list[str]] = [[] for _ in range(n)]

    def branch(rows: int, i: int) -> str:
        if rows in (0, bits.all_rows(n - i)):
            return "true" if rows else "false"
        if rows not in levels[i]:
            off, on = rows & bits.all_rows(n - i - 1), rows >> (1 << n - i - 1)
            if off == on:
                return branch(off, i + 1)
            value = f"(ite x{i + 1} {branch(on, i + 1)} {branch(off, i + 1)})"
            levels[i][rows] = f"t{i + 1}_{len(levels[i])}"
            bindings[i].append(f"({levels[i][rows]} {value})")
        return levels[i][rows]

    root = branch(mask, 0)
    lets = [f"(let ({filled(level, '', '    ')})\n  " for level in reversed(bindings) if level]
    return "".join(lets) + root + ")" * len(lets)
