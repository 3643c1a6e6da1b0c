"""What `design` prints."""

from __future__ import annotations

from collections.abc import Sequence

from linsep.kernel.rules.design import measure
from linsep.model.answers import Convention, Core, Unit
from linsep.model.functions import Function
from linsep.model.numbers import counted, number_text
from linsep.present import rows
from linsep.present.blocks import Block, TableBlock, Text, say
from linsep.present.notation import Style
from linsep.present.printers.text import as_report
from linsep.present.reports import core_blocks, headline, needs_tolerance, rows_text, what_was_read
from linsep.questions.design.certificate import Design, Leaf, Least

SHOWN_SOLUTIONS = 20
_SHOWN_CONDITIONS = 12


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
    if convention == "strict":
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
    shown = list(conditions[:_SHOWN_CONDITIONS])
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
        blocks += [say(solutions_text(found)), *solution_blocks(style, found, function.inputs)]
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


def solutions_text(found: Design) -> str:
    count = len(found.solutions)
    if not found.completeness:
        return f"The search stopped at {counted(count, 'such unit')}, and there may be more:"
    if count == 1:
        return "It is the only such unit. The checker accepted the proof of that too."
    return f"There are exactly {count:,} such units. The checker accepted the proof of that too."


def solution_blocks(style: Style, found: Design, heads: Sequence[Text]) -> list[Block]:
    if len(found.solutions) == 1 and found.completeness:
        return []
    shown = found.solutions[:SHOWN_SOLUTIONS]
    blocks: list[Block] = [_solution_grid(style.function, shown, style, heads)]
    if more := len(found.solutions) - len(shown):
        blocks.append(say(f"… and {more:,} more, which the JSON answer lists."))
    return blocks


def _solution_grid(
    function: Function, units: Sequence[Unit], style: Style, heads: Sequence[Text]
) -> TableBlock:
    constants = [number_text(style.constant(unit.bias)) for unit in units]
    weights = [list(map(number_text, unit.weights)) for unit in units]
    if len(function.inputs) > rows.BIT_COLUMNS:
        lines = [
            [", ".join(row), constant] for row, constant in zip(weights, constants, strict=True)
        ]
        return TableBlock("p|r", lines, ["weights", style.constant_name])
    lines = [[*row, constant] for row, constant in zip(weights, constants, strict=True)]
    return TableBlock(
        "r" * len(heads) + ("|r" if heads else "r"), lines, [*heads, style.constant_name]
    )
