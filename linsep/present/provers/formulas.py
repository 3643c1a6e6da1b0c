"""The formula that a theorem is about: the one that was typed, or one read off the gates."""

from collections import Counter
from dataclasses import replace
from math import ceil, lcm

from linsep.errors import InputError
from linsep.model.functions import TRUE, Circuit, Gate, Table
from linsep.model.simulate import tabulated
from linsep.readers.formula import Formula, Term, fold, formula_tree
from linsep.readers.formula.circuits import circuit_of
from linsep.readers.formula.tree import bottom_up

_LONGEST_CHAIN = 32  # provers read a chain of operands by recursion
_DEEPEST_TYPED = 100
_DEEPEST_INLINED = 6


def typed_formula(function: Table | Circuit) -> Formula | None:
    """The formula of the function's origin, provided that it is that function.

    A stored answer may say anything of its origin, since the checker does not look at it.
    """
    if not function.origin.formula:
        return None
    try:
        formula = formula_tree(function.origin.formula, function.inputs)
        if not _is_well_formed(formula, function.inputs):
            return None
        rebuilt = circuit_of(formula, function.inputs, function.name)
    except InputError:
        return None
    same = (tabulated(rebuilt) if isinstance(function, Table) else rebuilt) == function
    return formula if same else None


def _is_well_formed(formula: Formula, inputs: tuple[str, ...]) -> bool:
    known = set(inputs)
    for name, root in [*formula.definitions.items(), ("", formula.final)]:
        depth: int = fold(root, lambda _, below: 1 + max(below, default=0))
        terms = list(bottom_up(root))
        if any(len(term.weights) != len(term.operands) for term in terms if term.kind == "atleast"):
            return False
        used = {term.text for term in terms if term.kind == "name"}
        if depth > _DEEPEST_TYPED or name in known or not used <= known:
            return False
        known.add(name)
    return True


def terms_of(formula: Formula) -> list[Term]:
    return list(bottom_up(*formula.definitions.values(), formula.final))


def has_fractions(formula: Formula) -> bool:
    numbers = (number for term in terms_of(formula) for number in (term.quota, *term.weights))
    return any(number.denominator != 1 for number in numbers)


def for_provers(formula: Formula) -> Formula:
    """The same formula with no range, no fraction and no long chain."""
    definitions = {name: fold(term, _plain) for name, term in formula.definitions.items()}
    return Formula(definitions, fold(formula.final, _plain))


def _plain(term: Term, operands: list[Term]) -> Term:
    if term.kind == "atleast":
        weights, voters = zip(*replace(term, operands=tuple(operands)).votes(), strict=True)
        scale = lcm(*(weight.denominator for weight in weights))
        whole = tuple(int(weight * scale) for weight in weights)
        return Term("atleast", voters, quota=ceil(term.quota * scale), weights=whole)
    while term.kind != "range" and len(operands) > _LONGEST_CHAIN:
        starts = range(0, len(operands), _LONGEST_CHAIN)
        groups = (operands[k : k + _LONGEST_CHAIN] for k in starts)
        operands = [Term(term.kind, tuple(group)) if group[1:] else group[0] for group in groups]
    return replace(term, operands=tuple(operands))


def gate_formula(circuit: Circuit, root: int) -> Formula:
    """A literal of the circuit as a formula, with a definition for each gate that is shared.

    A circuit has no OR. De Morgan's law brings it back: going down from the root, an AND that is
    wanted negated becomes the OR of its negated operands.
    """
    first = len(circuit.inputs) + 1
    uses = Counter([root >> 1])
    wanted = {root >> 1: root}  # the first literal by which each node is reached
    cone: list[tuple[int, Gate, list[int]]] = []
    for node, gate in reversed(list(enumerate(circuit.gates, first))):
        if node in wanted:
            flip = wanted[node] & 1 if gate.kind == "and" else 0
            literals = [literal ^ flip for literal in gate.operands]
            for literal in literals:
                uses[literal >> 1] += 1
                wanted.setdefault(literal >> 1, literal)
            cone.append((2 * node + flip, gate, literals))

    terms = {2 * node: Term("name", text=name) for node, name in enumerate(circuit.inputs, 1)}
    terms |= {TRUE: Term("constant", text="1"), TRUE ^ 1: Term("constant", text="0")}

    def term_of(literal: int) -> Term:
        return terms.get(literal) or Term("not", (terms[literal ^ 1],))

    stem = "g"
    while any(name.removeprefix(stem).isdigit() for name in circuit.inputs if name[:1] == "g"):
        stem += "_"
    definitions: dict[str, Term] = {}
    depths: Counter[int] = Counter()
    for literal, gate, literals in reversed(cone):
        node, operands = literal >> 1, tuple(map(term_of, literals))
        term = Term("or" if literal & 1 else gate.kind, operands)
        if gate.kind == "atleast":
            term = replace(term, quota=gate.quota, weights=gate.weights)
        depth = 1 + max((depths[operand >> 1] for operand in literals), default=0)
        stands_apart = uses[node] > 1 or depth > _DEEPEST_INLINED or gate.kind == "atleast"
        if not operands:
            term = _without_operands(gate, negated=bool(literal & 1))
        elif stands_apart and node != root >> 1:
            name = f"{stem}{len(definitions) + 1}"
            definitions[name], term, depth = term, Term("name", text=name), 0
        terms[literal], depths[node] = term, depth
    return Formula(definitions, term_of(root))


def _without_operands(gate: Gate, *, negated: bool) -> Term:
    """Only a circuit written by hand has such a gate."""
    truth = {"and": not negated, "xor": False, "atleast": gate.quota <= 0}[gate.kind]
    return Term("constant", text=str(int(truth)))
