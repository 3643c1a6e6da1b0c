"""The report and the write-up of a designed unit, or of the conditions that clash.

A short proof by cases is worked out, so that a reader can add up its inequalities.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf, lcm
from typing import Any, NamedTuple

from linsep.inequalities import MIRRORED, Relation
from linsep.kernel import Json
from linsep.kernel.answers import Units
from linsep.kernel.branch_and_bound import NO_BUDGET, Box, Budget, highest, lies_in_a_gap, narrowed
from linsep.kernel.rules.design import (
    allowed_box,
    allowed_values,
    measure,
    numbered_premises,
    region_up_to,
)
from linsep.model.answers import Convention, Core, Unit
from linsep.model.codec import to_json
from linsep.model.functions import Function, LabelledRow, Sample
from linsep.model.numbers import Number, counted, number_text, whole_numbers
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    Figure,
    Inline,
    Math,
    Proof,
    Remark,
    Strong,
    TableBlock,
    Text,
    Theorem,
    WriteUp,
    say,
    variable,
)
from linsep.present.notation import Style, exact, letter, product, relation, total
from linsep.present.printers.text import as_report
from linsep.present.proofs import stated_unit, unit_is_right, verdict_proof
from linsep.present.reports import (
    all_rows_text,
    core_blocks,
    headline,
    needs_tolerance,
    restriction,
    rows_text,
    tolerance_text,
    what_was_read,
)
from linsep.present.subject import Subject
from linsep.present.wording import class_words, has_default_names, typeset_name
from linsep.questions.design.certificate import (
    Branch,
    Condition,
    Design,
    Leaf,
    Least,
    Linear,
    NoBias,
    WeightValues,
)

_SHOWN_SOLUTIONS = 20  # the JSON answer lists them all
_SHOWN_ITEMS = 12  # conditions or sets of inputs, in a list that is still read at a glance
_WRITTEN_OUT = 6  # inputs of a unit whose weights are letters
_IN_A_SENTENCE = 4  # conditions
# A proof is worked out only where a reader could follow it by hand.
_MOST_CASES, _MOST_INEQUALITIES, _MOST_INPUTS, _MOST_DIGITS = 6, 24, 10, 6


def design_report(
    function: Function,
    convention: Convention,
    certificate: Unit | Core,
    found: Design,
    stopped: str,
) -> str:
    conditions = [condition.text(function.inputs) for condition in found.spec.conditions]
    blocks = what_was_read(function)
    if conditions:
        blocks.append(say(f"Conditions: {_joined(conditions)}."))
    if convention.name == "strict":
        blocks.append(say("No row may lie on the boundary."))
    if isinstance(certificate, Core):
        blocks += core_blocks(function, certificate)
        blocks.append(say("The checker accepted this core. No unit at all computes the function."))
        return as_report(headline(function, "not separable"), blocks)
    if found.feasible is None:
        stopped = stopped or "the search stopped"
        blocks.append(say(f"It is separable, but {stopped} with the conditions left open."))
        return as_report(headline(function, "unknown"), blocks)
    if not found.feasible:
        count = sum(isinstance(step, Leaf) for step in found.proof)
        cases = f", in {count:,} cases" if count > 1 else ""
        clash = _joined([conditions[k] for k in found.clash], " and ")
        blocks += [
            say(f"It is separable, but no separator of integers has {clash}."),
            say(f"The checker accepted the proof of that{cases}."),
            *needs_tolerance(function, "That", bool(found.moved)),
        ]
        return as_report(headline(function, "no such unit"), blocks)
    blocks += _unit(function, convention, certificate, found)
    return as_report(headline(function, _outcome(certificate, found)), blocks)


def _joined(conditions: Sequence[str], between: str = "; ") -> str:
    shown = list(conditions[:_SHOWN_ITEMS])
    if len(conditions) > len(shown):
        shown.append(f"{len(conditions) - len(shown):,} more")
    return between.join(shown)


def _outcome(unit: Unit, found: Design) -> str:
    if (least := found.spec.least) is None:
        return "feasible"
    name = {"sum": "least sum", "max": "least largest weight", "inputs": "fewest inputs"}
    value = measure(least, unit.weights)
    if value == found.lower_bound:
        return f"{name[least]} {number_text(value)}"
    return f"{name[least]} from {number_text(found.lower_bound)} to {number_text(value)}"


def _unit(function: Function, convention: Convention, unit: Unit, found: Design) -> list[Block]:
    also = ", and that it meets the conditions" if found.spec.conditions else ""
    blocks = rows.unit_blocks(function, convention, unit.weights, unit.bias)
    blocks.append(say(f"The checker confirmed this on {rows_text(function)}{also}."))
    if least := found.spec.least:
        blocks.append(say(_bound_text(least, measure(least, unit.weights), found.lower_bound)))
    if found.solutions:
        style = Style(function, convention)
        blocks += [say(_solutions_text(found)), *_solution_blocks(style, found, function.inputs)]
    return blocks + needs_tolerance(function, "The proof", bool(found.moved))


def _measure_text(least: Least, value: int) -> str:
    if least == "inputs":
        return f"It uses {counted(value, 'input')}"
    if least == "max":
        return f"Its largest absolute weight is {number_text(value)}"
    return f"Its absolute weights add up to {number_text(value)}"


def _bound_text(least: Least, value: int, bound: int) -> str:
    if value == bound:
        proof = " The checker accepted the proof of that." if bound else ""
        return f"{_measure_text(least, value)}, the least possible.{proof}"
    text = f"{_measure_text(least, value)}. The search stopped before it settled the least"
    if bound == 0:
        return f"{text}."
    return f"{text}: the checker accepted a proof that it is at least {number_text(bound)}."


def _solutions_text(found: Design) -> str:
    count = len(found.solutions)
    if not found.completeness:
        return f"The search stopped at {counted(count, 'such unit')}, and there may be more:"
    if count == 1:
        return "It is the only such unit. The checker accepted the proof of that too."
    return f"There are exactly {count:,} such units. The checker accepted the proof of that too."


def _solution_blocks(style: Style, found: Design, heads: Sequence[Text]) -> list[Block]:
    if len(found.solutions) == 1 and found.completeness:
        return []
    shown = found.solutions[:_SHOWN_SOLUTIONS]
    lines = [[*map(number_text, (*unit.weights, style.constant(unit.bias)))] for unit in shown]
    if len(style.function.inputs) > rows.BIT_COLUMNS:
        lines = [[", ".join(line[:-1]), line[-1]] for line in lines]
        align, heads = "p|r", ["weights"]
    else:
        align = "r" * len(heads) + ("|r" if heads else "r")
    blocks: list[Block] = [TableBlock(align, lines, [*heads, style.constant_name])]
    if more := len(found.solutions) - len(shown):
        blocks.append(say(f"… and {more:,} more, which the JSON answer lists."))
    return blocks


# The write-up


class _Fact(NamedTuple):
    """coefficients·unknowns ≥ least. A proof's multiplier counts it `scale` times."""

    reason: str
    coefficients: Sequence[Number]
    least: Number
    scale: int


class _Symbols:
    """The symbols of the weights, and last the bias: b, or −θ."""

    def __init__(self, style: Style) -> None:
        self.style, n = style, len(style.function.inputs)
        self.weights = [letter(style.weight_letter, j) for j in range(1, n + 1)]

    def sum(self, coefficients: Sequence[Number], constant: Number = 0) -> Any:
        """With the weights in order, and then the bias and the constant."""
        *on_weights, on_bias = coefficients
        terms = [product(exact(c), w) for c, w in zip(on_weights, self.weights, strict=True) if c]
        rest = exact(on_bias) * self.style.bias_symbol(), exact(constant)
        return total([*terms, *(part for part in rest if part != 0)])

    def compared(self, coefficients: Sequence[Number], sign: Relation, constant: Number) -> Math:
        return Math(relation(self.sum(coefficients), sign, exact(constant)))

    def limit(self, j: int, sign: Relation, value: int) -> Math:
        alone = [int(k == j) for k in range(len(self.weights) + 1)]
        if j == len(self.weights) and self.style.has_threshold:
            return self.compared([-c for c in alone], MIRRORED[sign], -value)
        return self.compared(alone, sign, value)


def design_proof(
    function: Function, convention: Convention, certificate: Unit | Core, found: Design
) -> WriteUp:
    if isinstance(certificate, Core):
        refuted = verdict_proof(function, convention, certificate)
        remark = Remark([say("So there is no unit under any conditions either.")], "Conditions")
        return replace(refuted, blocks=[*refuted.blocks[:2], remark, *refuted.blocks[2:]])
    subject = Subject(function)
    unknowns = _Symbols(Style(subject.function, convention))
    written = (_feasible if found.feasible else _clash)(subject, unknowns, certificate, found)
    if not found.moved:
        return written
    near = say(
        f"Here a perceptron must be right for all values within {tolerance_text(function)}. So a "
        "proof may use rows whose values are moved within it."
    )
    return replace(written, blocks=[near, *written.blocks])


def _condition(unknowns: _Symbols, condition: Condition) -> list[Inline]:
    if isinstance(condition, NoBias):
        return [unknowns.limit(len(unknowns.weights), "=", 0)]
    if isinstance(condition, WeightValues):
        return [f"every weight is {condition.choices}"]
    if not isinstance(condition, Linear):
        side = "at least" if condition.kind == "lowest" else "at most"
        return [f"every weight is {side} ", Math(exact(condition.weight))]
    left = unknowns.sum([max(c, 0) for c in condition.coefficients])
    right = unknowns.sum([max(-c, 0) for c in condition.coefficients], condition.constant)
    return [Math(relation(left, condition.relation, right))]


def _claim(
    subject: Subject, unknowns: _Symbols, article: str, conditions: Sequence[Condition]
) -> Theorem:
    style = unknowns.style
    lead: list[Inline] = [f"{article} perceptron with integer weights and {style.constant_name}"]
    stated = [_condition(unknowns, condition) for condition in conditions]
    listed: list[Block] = []
    if len(stated) > _IN_A_SENTENCE:
        lead.append(" that meets the conditions below")
        listed = [TableBlock("p", [[line] for line in stated[: rows.SHOWN_ROWS]])]
        if len(stated) > rows.SHOWN_ROWS:
            listed.append(say("The JSON answer lists the other conditions."))
    elif stated:
        lead += [", in which ", *_listed(stated), ","]
    claim = say(*lead, " ", *subject.computes, f"{restriction(style.convention)}.")
    return Theorem([claim, *listed, *subject.definitions, say(*_notation(unknowns))])


def _notation(unknowns: _Symbols) -> list[Inline]:
    style = unknowns.style
    function, fires = style.function, f"Such a perceptron outputs {style.output(1)} exactly when "
    if len(function.inputs) <= _WRITTEN_OUT:
        return [fires, style.general_rule(), "."]
    words: list[Inline] = [f"{fires}{style.firing_text()}. Write ", Math(unknowns.weights[0])]
    words += [" for the weight of ", variable(typeset_name(function, 0))]
    order = "" if has_default_names(function) else f" through {rows.names_text(function.inputs)}"
    constant = Math(letter(style.constant_letter))
    return [*words, f", and so on{order}, and ", constant, f" for the {style.constant_name}."]


def _clash(subject: Subject, unknowns: _Symbols, separator: Unit, found: Design) -> WriteUp:
    clash = [found.spec.conditions[k] for k in found.clash]
    lead = "Without the conditions there is a perceptron. It is the unit that"
    remark = stated_unit(unknowns.style, lead, separator.weights, separator.bias)
    if others := len(found.spec.conditions) - len(clash):
        asked = "condition that was asked for plays" if others == 1 else "conditions play"
        remark.append(say(f"The other {asked} no part in the clash."))
    return WriteUp(
        f"No unit for {subject.short} meets the conditions",
        [
            _claim(subject, unknowns, "No", clash),
            Proof([say("Suppose that one does."), *_proof_by_cases(unknowns, clash, found)]),
            Remark(remark),
            subject.closing(
                "The checker of linsep confirmed the proof, and the unit of the remark, in exact "
                "arithmetic."
            ),
        ],
    )


def _feasible(subject: Subject, unknowns: _Symbols, unit: Unit, found: Design) -> WriteUp:
    style, spec = unknowns.style, found.spec
    proof = unit_is_right(style, unit.weights, unit.bias)
    checked = f"The checker of linsep confirmed the unit on {all_rows_text(style.function)}"
    if spec.conditions:
        proof.append(say("Its weights meet the conditions."))
        checked += ", and its conditions"
    blocks: list[Block] = [_claim(subject, unknowns, "A", spec.conditions), Proof(proof)]
    if spec.least:
        blocks += _least(unknowns, spec.least, measure(spec.least, unit.weights), found)
    if found.solutions:
        blocks.append(_solutions(style, found))
    checked += ", in exact arithmetic."
    if found.lower_bound:
        checked += " It also accepted the proof of the bound."
    if found.completeness:
        checked += " It confirmed each unit of the list, and a proof that there is no other."
    return WriteUp(f"A unit for {subject.short}", [*blocks, Figure(), subject.closing(checked)])


def _having(least: Least, size: int, side: str) -> str:
    if least == "inputs":
        return f"uses {side} {counted(size, 'input')}"
    if least == "max":
        return f"has a largest absolute weight of {side} {number_text(size)}"
    return f"has absolute weights that add up to {side} {number_text(size)}"


def _least(unknowns: _Symbols, least: Least, value: int, found: Design) -> list[Block]:
    bound, blocks = found.lower_bound, list[Block]()
    if bound:
        best = " So none does better than the one above." if bound == value else ""
        claim = say(f"Every such perceptron {_having(least, bound, 'at least')}.{best}")
        blocks += [Theorem([claim]), Proof(_bound_argument(unknowns, least, found))]
    if bound != value:
        words = f"The one above {_having(least, value, 'exactly')}. Whether that is the least"
        blocks.append(Remark([say(f"{words} was left open.")]))
    return blocks


def _bound_argument(unknowns: _Symbols, least: Least, found: Design) -> list[Block]:
    if found.covers is not None:
        return _covers(unknowns.style.function, found)
    supposed = f"Suppose that one {_having(least, found.lower_bound - 1, 'at most')}."
    if least == "inputs":
        supposed += " Each input that it uses has a weight of 1 or -1."
    return [say(supposed), *_proof_by_cases(unknowns, found.spec.conditions, found, least)]


def _covers(function: Function, found: Design) -> list[Block]:
    covers, most = found.covers or (), found.lower_bound - 1
    lead = (
        "A machine computation, which the JSON answer holds, shows for each of "
        f"{counted(len(covers), 'set')} of inputs that no such perceptron does without all of them"
    )
    ending = say(f"No choice of {counted(most, 'input')} takes one from every set.")
    if len(covers) > _SHOWN_ITEMS:
        return [say(f"{lead}."), ending]
    sets = [[rows.inputs_text(function, cover.inputs)] for cover in covers]
    return [say(f"{lead}:"), TableBlock("p", sets), ending]


def _solutions(style: Style, found: Design) -> Remark:
    count = len(found.solutions)
    if not found.completeness:
        words = f"The search stopped at {counted(count, 'unit')} as good, and there may be more."
    elif count == 1:
        words = "By a machine computation, no other unit is as good."
    else:
        words = f"By a machine computation, exactly {count:,} units are as good, this one included."
    listed = _solution_blocks(style, found, rows.input_heads(style.function))
    return Remark([say(words), *listed], "Every best unit")


def _listed(parts: Sequence[Sequence[Inline]]) -> list[Inline]:
    """a, b and c."""
    words: list[Inline] = []
    for k, part in enumerate(parts):
        if k:
            words.append(" and " if k == len(parts) - 1 else ", ")
        words += part
    return words


def _proof_by_cases(
    unknowns: _Symbols, conditions: Sequence[Condition], found: Design, least: Least | None = None
) -> list[Block]:
    """That no unit meets the conditions; or with `least`, that none beats the lower bound."""
    style, stored = unknowns.style, [to_json(condition) for condition in conditions]
    box, budget = allowed_box(stored, len(unknowns.weights)), NO_BUDGET
    if least:
        box, budget = region_up_to(least, found.lower_bound - 1, box)
    leaves = [step for step in found.proof if isinstance(step, Leaf)]
    lines = sum(len(leaf.premises) for leaf in leaves)
    if len(leaves) > _MOST_CASES or lines > _MOST_INEQUALITIES or len(box) > _MOST_INPUTS + 1:
        return _by_machine(len(leaves), len(found.rows))
    scales = style.function.scales if isinstance(style.function, Sample) else ()
    one = lcm(*scales, *(value.denominator for _, x in found.moved for value in x))
    facts = _facts(style, stored, found.rows, one)
    if not all(_is_short(_weighted(leaf, facts)) for leaf in leaves):
        return _by_machine(len(leaves), len(found.rows))
    blocks: list[Block] = [say(_resolution_text(style, one))] if found.rows else []
    values = allowed_values(stored)
    pending: list[tuple[Box, list[Math]]] = [(box, [])]
    for step in found.proof:
        part, cases = pending.pop()
        if isinstance(step, Branch):
            j, at = step
            above = unknowns.limit(j, ">=", at + 1)
            pending.append((narrowed(part, j, at + 1, inf), [*cases, above]))
            pending.append((narrowed(part, j, -inf, at), [*cases, unknowns.limit(j, "<=", at)]))
            continue
        if values and cases and lies_in_a_gap(part, values):
            continue
        if cases:
            blocks.append(say(Strong("Case"), " ", *_listed([[case] for case in cases]), "."))
        blocks += _added_up(unknowns, _weighted(step, facts), part, budget)
    if len(leaves) > 1:
        blocks.append(
            say(f"For {'such weights' if values else 'integers'} there is no other case.")
        )
    return blocks


def _by_machine(cases: int, rows_used: int) -> list[Block]:
    split = f"The weights fall into {cases:,} cases. In each, a" if cases > 1 else "A"
    text = (
        f"{split} positive combination of the inequalities of the conditions and of some rows "
        f"({rows_used:,} in all) is out of reach. This is too long to follow by eye; the JSON "
        "answer holds all of it."
    )
    return [say(text)]


def _resolution_text(style: Style, one: int) -> str:
    resolution = number_text(Fraction(1, one))
    multiples = "an integer" if resolution == "1" else f"a multiple of {resolution}"
    strict = f"a strict inequality holds by {resolution} at least"
    return f"Every {style.score_head} is {multiples}, so {strict}."


def _facts(
    style: Style, conditions: Sequence[Json], rows: Sequence[LabelledRow], one: int
) -> list[_Fact]:
    """The checker's premises, each with its reason, and with the rows in the user's units."""
    premises = numbered_premises(
        conditions, rows, one, Units(style.convention.name, style.convention.has_bias)
    )
    words = class_words(style.function)
    sources = [("it is required", 1)] * (len(premises) - len(rows))
    sources += [(f"({', '.join(map(number_text, x))}) is {words[y]}", one) for x, y in rows]
    facts = []
    for premise, (reason, scale) in zip(premises, sources, strict=True):
        *coefficients, least = (Fraction(value, scale) for value in premise)
        facts.append(_Fact(reason, coefficients, least, scale))
    return facts


def _weighted(leaf: Leaf, facts: Sequence[_Fact]) -> list[tuple[_Fact, int]]:
    used = [facts[k] for k in leaf.premises]
    scaled = [m * fact.scale for m, fact in zip(leaf.multipliers, used, strict=True)]
    return list(zip(used, whole_numbers(scaled), strict=True))


def _is_short(weighted: Sequence[tuple[_Fact, int]]) -> bool:
    numbers = (v for fact, m in weighted for v in (*fact.coefficients, fact.least, m))
    return all(len(number_text(value)) <= _MOST_DIGITS for value in numbers)


def _added_up(
    unknowns: _Symbols, weighted: Sequence[tuple[_Fact, int]], box: Box, budget: Budget
) -> list[Block]:
    if not weighted or highest([0] * len(box), box, budget) == -inf:
        return [say("No weights are within these limits.")]
    columns = zip(*([m * c for c in fact.coefficients] for fact, m in weighted), strict=True)
    left, least = list(map(sum, columns)), sum(m * fact.least for fact, m in weighted)
    result = [unknowns.compared(left, ">=", least), *_out_of_reach(unknowns, left, box, budget)]
    if len(weighted) == 1:
        return [say(f"Since {weighted[0][0].reason}, ", *result)]
    lines: list[list[Text]] = [
        [fact.reason, unknowns.compared(fact.coefficients, ">=", fact.least), str(m)]
        for fact, m in weighted
    ]
    if all(m == 1 for _, m in weighted):
        return [TableBlock("lr", [line[:2] for line in lines]), say("These add up to ", *result)]
    table = TableBlock("lrr", lines, ["", "", "times"])
    return [table, say("Taken so many times, these add up to ", *result)]


def _out_of_reach(
    unknowns: _Symbols, coefficients: Sequence[Number], box: Box, budget: Budget
) -> list[Inline]:
    if not any(coefficients):
        return [", which is false."]
    reasons: list[list[Inline]] = []
    if budget.unknowns:
        reasons.append([f"the absolute weights add up to {number_text(budget.total)} at most"])
    for j, (c, (low, high)) in enumerate(zip(coefficients, box, strict=True)):
        spends = j < budget.unknowns
        if low == high and (c or (spends and low)):
            reasons.append([unknowns.limit(j, "=", low)])
            continue
        if low != -inf and (c < 0 or (spends and low > 0)):
            reasons.append([unknowns.limit(j, ">=", low)])
        if high != inf and (c > 0 or (spends and high < 0)):
            reasons.append([unknowns.limit(j, "<=", high)])
    scale = lcm(*(c.denominator for c in coefficients))
    most = Fraction(highest([int(c * scale) for c in coefficients], box, budget), scale)
    return [". But ", *_listed(reasons), ", so the left side is at most ", Math(exact(most)), "."]
