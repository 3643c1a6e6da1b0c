"""The answer of `design` for Lean.

The checker finds the greatest value of a leaf's sum over its box. Lean only adds up inequalities,
so each leaf also gets multipliers for the sides of its box: the dual of that linear program.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from linsep.errors import InputError
from linsep.inequalities import SIGNS
from linsep.kernel.answers import Units
from linsep.kernel.branch_and_bound import Premise, added_up
from linsep.kernel.rules.design import linear_premises, measure, numbered_premises
from linsep.model.answers import Convention, Core, Unit
from linsep.model.codec import to_json
from linsep.model.functions import Circuit, Function
from linsep.model.moved import Moved, exactly_balanced, has_tolerance
from linsep.model.numbers import number_text
from linsep.present.provers import bounds
from linsep.present.provers.bounds import SIZES, IntegerProof, pairs, unit_terms
from linsep.present.provers.lean import DECIDED
from linsep.present.provers.statement import (
    MAX_TABLE_INPUTS,
    Statement,
    form_of,
    rows_tried,
    verdict_statement,
)
from linsep.present.provers.syntax import argument, flowed, integer_list, listing, tied
from linsep.questions.design.certificate import (
    Branch,
    Condition,
    Design,
    Leaf,
    Linear,
    NoBias,
    Steps,
    WeightLimit,
    WeightValues,
)

_MOST_CONDITIONS = 100  # Lean's search for a way to decide them all grows with the square


class _Side(NamedTuple):
    """Of a box: a variable, times a sign, is at least `least`."""

    least: int
    position: int  # of the premise that says so, or the depth of the split
    is_split: bool = False


_Box = dict[tuple[int, int], _Side]  # by variable and sign


class _Region(NamedTuple):
    """Where a proof works, with premises and variables numbered as in the certificate."""

    premises: Sequence[tuple[int, Premise]]  # each with its position in Lean
    box: _Box
    size: str = ""  # "sum" or "max", if that of the absolute weights is limited
    most: int = 0
    units: Sequence[Unit] = ()  # that the proof leaves in


def design_theorem(
    function: Function, convention: Convention, certificate: Unit | Core, found: Design
) -> str:
    if isinstance(certificate, Core):
        return _no_unit_at_all(function, convention, certificate, found)
    if not found.feasible:
        if _is_too_wide(function):
            statement = Statement(function, form_of(function, every_row=False), convention, "", ())
        else:
            statement = verdict_statement(function, convention, certificate)
        return _no_such_unit(statement, [found.spec.conditions[k] for k in found.clash], found)
    statement = verdict_statement(function, convention, certificate)
    statement = replace(statement, headline="has an integer unit that meets the conditions")
    proof, region = _start(statement, found.spec.conditions, found)
    if least := found.spec.least:
        steps = _none_smaller(proof, region, least, found) if found.lower_bound else []
        value = measure(least, certificate.weights)
        proof.state_least(certificate, least, value, found.lower_bound, steps)
        if found.solutions:
            return proof.text(
                _state_solutions(proof, region._replace(size=least, most=value), found)
            )
    else:
        claims = proof.solves(unit_terms(certificate))
        proof.state(
            "meets_conditions",
            "These integer weights and this bias compute the function, and meet the conditions.",
            flowed(" ∧ ".join(claims), 4, 6),
            f"⟨{proof.computes()}, {DECIDED}⟩" if claims[1:] else proof.computes(),
        )
    return proof.text()


def unproved(function: Function, certificate: Unit | Core, found: Design) -> str:
    """What the theorems leave out of the answer."""
    if isinstance(certificate, Unit) and not found.feasible and _is_too_wide(function):
        return "that the function is separable, which has too many rows to try"
    parts = []
    if found.feasible and found.spec.every and not found.completeness:
        parts.append("that the list of best units is complete, since the search stopped")
    if len(found.solutions) > 1 and has_tolerance(function) and not found.moved:
        parts.append("that each of the best units keeps its outputs within the tolerance")
    return ", or ".join(parts)


def _is_too_wide(function: Function) -> bool:
    """Whether Lean cannot try a separator on all rows, though it can use a few of them."""
    return isinstance(function, Circuit) and len(function.inputs) > MAX_TABLE_INPUTS


def _no_unit_at_all(function: Function, convention: Convention, core: Core, found: Design) -> str:
    """The core is a proof with one leaf."""
    statement = verdict_statement(function, convention, core)
    balanced = exactly_balanced(function, core)
    places = (place for _, place in statement.core_keys(core))
    moved = tuple(Moved(k, row.x) for k, row in zip(places, balanced, strict=True))
    leaf = Leaf(tuple(range(len(core))), tuple(row.multiplier for row in core))
    rows = tuple((row.x, row.y) for row in balanced)
    found = replace(found, rows=rows, proof=(leaf,), moved=moved if core.within_tolerance else ())
    return _no_such_unit(statement, [], found)


def _no_such_unit(statement: Statement, clash: Sequence[Condition], found: Design) -> str:
    statement = replace(statement, headline="has no integer unit that meets the conditions")
    proof, region = _start(statement, clash, found)
    step = proof.refutation(_tree(proof, region, found.proof))
    lemma = proof.lemma("clash", "", "False", [step])
    remark = f"No integer weights and bias compute the function{proof.within}"
    remark += " and meet the conditions above." if clash else ", whatever the conditions."
    if 0 < len(clash) < len(found.spec.conditions):
        remark += " The other conditions are not needed for that."
    facts = "computes meets" if clash else "computes"
    proof.state(
        "no_such_unit",
        remark,
        f"    ¬ ∃ weights bias, {flowed(' ∧ '.join(proof.solves('weights bias')))}",
        f"fun ⟨w, b, {facts.replace(' ', ', ')}⟩ => {lemma} w b {facts}",
    )
    return proof.text()


def _start(
    statement: Statement, conditions: Sequence[Condition], found: Design
) -> tuple[IntegerProof, _Region]:
    if len(conditions) > _MOST_CONDITIONS:
        raise InputError(
            f"This is too large to export: it has {len(conditions):,} conditions, and the limit is "
            f"{_MOST_CONDITIONS} in Lean. `linsep design --json` still gives the certificate."
        )
    n, count = statement.n, 0
    premises: list[tuple[int, Premise]] = []
    written, box = [], _Box()
    for condition in conditions:
        words = condition.text(statement.function.inputs)
        if isinstance(condition, WeightLimit | WeightValues):
            claim, ends, values = _on_each_weight(condition)
            sides = [f"each (List.range {n}) {argument(-e)} {argument(s)}" for s, e in ends.items()]
            written.append(bounds.Condition(words, claim, tuple(sides), True, values))
            for sign, least in ends.items():
                for j in range(n):
                    box = _narrowed(box, j, sign, _Side(least, count + j))
                count += n
            continue
        linear = Linear((*[0] * n, 1), "=", 0) if isinstance(condition, NoBias) else condition
        own = linear_premises([to_json(linear)])
        if isinstance(condition, NoBias):
            box |= {(n, 1): _Side(0, count), (n, -1): _Side(0, count + 1)}
        else:
            premises += enumerate(own, count)
        written.append(bounds.Condition(words, _claim(linear), tuple(map(_linear, own))))
        count += len(own)
    proof = IntegerProof(statement, "design", found.rows, found.moved, written)
    rows = numbered_premises(
        [], found.rows, proof.one, Units(statement.convention.name, statement.convention.has_bias)
    )
    premises += enumerate(rows, count)
    return proof, _Region(premises, box)


def _on_each_weight(
    condition: WeightLimit | WeightValues,
) -> tuple[str, dict[int, int], tuple[int, ...]]:
    """The claim in Lean; for a sign, the least that a weight times it may be; and any values."""
    if isinstance(condition, WeightLimit):
        sign = 1 if condition.kind == "lowest" else -1
        claim = f"w {'≥' if sign > 0 else '≤'} {number_text(condition.weight)}"
        return f"(∀ w ∈ weights, {claim})", {sign: sign * condition.weight}, ()
    values = condition.values
    claim = " ∨ ".join(tied(f"w = {number_text(v)}") for v in values)
    return f"(∀ w ∈ weights, {claim})", {1: values[0], -1: -values[-1]}, values


def _claim(condition: Linear) -> str:
    names = [*(f"weights[{j}]!" for j in range(len(condition.coefficients) - 1)), "bias"]
    left, right = (
        [names[j] if c == 1 else tied(f"{number_text(c)} * {names[j]}") for c, j in side]
        for side in condition.sides()
    )
    if condition.constant or not right:
        right.append(number_text(condition.constant))
    return f"{' + '.join(left) or '(0 : Int)'} {SIGNS[condition.relation]} {' + '.join(right)}"


def _linear(premise: Premise) -> str:
    *on_weights, on_bias, least = premise
    terms = pairs((j, c) for j, c in enumerate(on_weights) if c)
    return f"[linear {argument(-least)} {argument(on_bias)} {terms}]"


def _none_smaller(proof: IntegerProof, region: _Region, least: str, found: Design) -> list[str]:
    """The steps that refute a unit below the bound."""
    n, most = proof.statement.n, found.lower_bound - 1
    if found.covers is None:
        small = region._replace(size="max" if least == "max" else "sum", most=most)
        tree = _tree(proof, small, found.proof)
        if least != "inputs":
            return [proof.refutation(tree, least)]
        limits = [k for k, condition in enumerate(proof.conditions) if condition.on_each]
        facts = "".join(f"have := {proof.fact(k)} a m; " for k in limits)
        counts = tied(f"have counts := sum_counts (w := weights) fun a m => by {facts}omega")
        return [counts, proof.refutation(tree, least, "(counts ▸ small)")]
    if any(condition.values for condition in proof.conditions):
        raise InputError(
            "The fewest inputs have no Lean form where --values (values=) goes beyond -1,0,1. "
            "`linsep design --json` still gives the certificate."
        )
    covers, first = [], proof.premise_count
    for inputs, steps in found.covers:
        box = region.box
        for k, j in enumerate(inputs):
            box = _narrowed(box, j, 1, _Side(0, first + k))
            box = _narrowed(box, j, -1, _Side(0, first + len(inputs) + k))
        tree = _tree(proof, region._replace(box=box), steps)
        covers.append(f"({integer_list(inputs, ',')}, {tree})")
    kind = "List Nat × Proof"
    proof.certificate.define(f"List ({kind})", proof.certificate.long_list(kind, covers), "covers")
    # The variables now say which inputs are used, and the bias is 0.
    covering = [[*(int(j in cover.inputs) for j in range(n)), 0, 1] for cover in found.covers]
    bits = {(j, 1): _Side(0, j) for j in range(n)} | {(j, -1): _Side(-1, n + j) for j in range(n)}
    used = _Region(list(enumerate(covering, 2 * n)), bits, "sum", most)
    proof.certificate.define("Proof", _tree(proof, used, found.proof), "proof")
    return [f"exact too_few_inputs covers proof length given small {DECIDED}"]


def _state_solutions(proof: IntegerProof, region: _Region, found: Design) -> str:
    """States `best_units`, and gives the definition that it needs."""
    statement, (size, _, small) = proof.statement, SIZES[region.size]
    rows = rows_tried(statement.function, statement.form)
    numbers = len(found.solutions) * (statement.n + 1)
    proof.certificate.charge(numbers * rows, numbers)
    value, solves = number_text(region.most), proof.solves("u.1 u.2")
    claim = flowed(f"(∀ u ∈ solutions, {' ∧ '.join(solves)} ∧ {size} u.1 = {value})", 4, 6)
    remark, reached = "Each of the solutions does as well.", DECIDED
    if proof.near:
        reached = f"(Method.weaken (fun _ => And.imp_left (Method.clear_computes R)) {DECIDED})"
    if found.completeness:
        tree = _tree(proof, region._replace(units=found.solutions), found.completeness)
        proof.certificate.define("Proof", tree, "completeness")
        assumed, listed = tied(f"{size} weights ≤ {value}"), tied("(weights, bias) ∈ solutions")
        step = f"exact {proof.among('only_listed')} solutions completeness length given"
        step += f" ({small} small) {DECIDED}"
        reached = f"⟨{reached}, {proof.lemma('no_other', f'(small : {assumed})', listed, [step])}⟩"
        others = " → ".join([*proof.solves("weights bias"), assumed, listed])
        claim += f" ∧\n{flowed(f'∀ weights bias, {others}', 4, 6)}"
        remark += " No other integer weights and bias do."
    proof.state("best_units", remark, claim, reached)
    units = [f"({integer_list(u.weights, ',')}, {number_text(u.bias)})" for u in found.solutions]
    listed_units = flowed(
        f"def solutions : List (List Int × Int) := {listing(map(tied, units), ',')}"
    )
    return f"\n/-- The best units, each with its weights and its bias. -/\n{listed_units}\n"


def _narrowed(box: _Box, variable: int, sign: int, side: _Side) -> _Box:
    known = box.get((variable, sign))
    return box if known and known.least > side.least else box | {(variable, sign): side}


def _tree(proof: IntegerProof, region: _Region, steps: Steps) -> str:
    remaining = iter(steps)
    values = next((condition.values for condition in proof.conditions if condition.values), ())
    gaps = {
        (Branch(j, low), Branch(j, high - 1))
        for j in range(proof.statement.n)
        for low, high in pairwise(values)
    }

    def subtree(box: _Box, depth: int, above: Branch | None = None, in_gap: bool = False) -> str:
        """`above` is the last split, if this is its upper part."""
        proof.certificate.descend(depth)
        step = next(remaining)
        if isinstance(step, Branch):
            lower, upper = _halves(box, step, depth)
            below = subtree(lower, depth + 1, None, (above, step) in gaps)
            return proof.split(*step, below, subtree(upper, depth + 1, step))
        if in_gap:
            return proof.leaf([], [])
        return _leaf(proof, region, box, depth, step) or _pinned(proof, region, box, depth)

    return subtree(region.box, 0)


def _halves(box: _Box, branch: Branch, depth: int) -> tuple[_Box, _Box]:
    return (
        _narrowed(box, branch.variable, -1, _Side(-branch.at, depth, is_split=True)),
        _narrowed(box, branch.variable, 1, _Side(branch.at + 1, depth, is_split=True)),
    )


def _pinned(proof: IntegerProof, region: _Region, box: _Box, depth: int) -> str:
    """The box holds just one listed unit. Lean wants a split for each of its sides."""
    n = proof.statement.n
    point = [box[j, 1].least if (j, 1) in box else -region.most for j in range(n + 1)]
    if region.size == "max":
        point[:n] = (max(value, -region.most) for value in point[:n])
    for j, value in enumerate(point):
        for sign, at in ((1, value - 1), (-1, value)):
            side = box.get((j, sign))
            if side and side.is_split and side.least == sign * value:
                continue
            outside, inside = _halves(box, Branch(j, at), depth)[::sign]
            empty = _leaf(proof, region, outside, depth + 1, Leaf((), ()))
            return proof.split(j, at, *(empty, _pinned(proof, region, inside, depth + 1))[::sign])
    proof.certificate.charge(2 * n * depth)
    return f"(.leaf (.listed {region.units.index(Unit(tuple(point[:n]), point[n]))}))"


def _leaf(proof: IntegerProof, region: _Region, box: _Box, depth: int, leaf: Leaf) -> str:
    """The sum that closes the case, or nothing if a listed unit is in it."""
    n = proof.statement.n
    used = [region.premises[k] for k in leaf.premises]
    terms = [(m, position) for m, (position, _) in zip(leaf.multipliers, used, strict=True)]
    total = added_up([premise for _, premise in used], leaf.multipliers, n + 1)
    attempts = chain(
        ((terms, total, sides) for sides in _duals(region, box, total[:-1])),
        (([], [0] * (n + 2), sides) for sides in _empty(box, n)),
    )
    for given, (*coefficients, least), sides in attempts:
        for (j, sign), m in sides.items():
            coefficients[j] += sign * m
            least += box[j, sign].least * m
        *sizes, on_bias = map(abs, coefficients)
        reach = region.most * (sum(sizes) if region.size == "max" else max(sizes, default=0))
        if reach < least and not on_bias and (region.size or not any(sizes)):
            chosen = [(m, box[key]) for key, m in sides.items()]
            premises = [(m, side.position) for m, side in chosen if not side.is_split]
            splits = [(m, depth - 1 - side.position) for m, side in chosen if side.is_split]
            return proof.leaf([*given, *premises], splits)
    return ""


_Multipliers = dict[tuple[int, int], int]  # for the sides of a box


def _duals(region: _Region, box: _Box, coefficients: Sequence[int]) -> Iterator[_Multipliers]:
    """Ways to change the coefficients by adding sides. One of them is best for the bound.

    The bound is concave and piecewise linear in the new coefficients, so only its corners are
    tried. Under a budget for the sum, all lie within the size of one old coefficient, or are 0.
    """
    n = len(coefficients) - 1
    price = region.most if region.size == "max" else 0

    def best(j: int, targets: Sequence[int]) -> _Multipliers:
        options: list[tuple[int, _Multipliers]] = []
        for target in targets:
            change, cost = target - coefficients[j], price * abs(target)
            key = (j, 1 if change > 0 else -1)
            if not change:
                options.append((-cost, {}))
            elif key in box:
                options.append((box[key].least * abs(change) - cost, {key: abs(change)}))
        return max(options, key=itemgetter(0))[1] if options else {}

    for limit in sorted({0, *map(abs, coefficients[:n])}) if region.size == "sum" else [0]:
        sides = best(n, [0])
        for j, c in enumerate(coefficients[:n]):
            clipped = max(-limit, min(c, limit))
            sides |= best(j, [c, 0] if region.size == "max" else [clipped, limit, -limit])
        yield sides


def _empty(box: _Box, n: int) -> Iterator[_Multipliers]:
    """Ways to show that the region is empty: its sides cross, or they leave only large weights."""
    far = [(j, sign) for (j, sign), side in box.items() if side.least > 0 and j < n]
    yield dict.fromkeys(far, 1)
    for j, sign in box:
        yield {(j, sign): 1}
        if (j, -sign) in box:
            yield {(j, sign): 1, (j, -sign): 1}
