"""The write-up of a verdict."""

import re

from linsep.model.answers import Convention, Core, Unit
from linsep.model.bounds import WeightBound
from linsep.model.functions import Function, Sample
from linsep.present.algebra import letter
from linsep.present.blocks import Block, Figure, Grid, Inline, Math, Strong, WriteUp, say
from linsep.present.reasons import why
from linsep.present.refutation import refutation
from linsep.present.reports import bound_text
from linsep.present.separator import separation
from linsep.present.wording import class_names, has_default_names

_LONGEST_FORMULA = 120


def subject(function: Function) -> list[Inline]:
    formula = function.origin.formula
    if not formula or _stands_apart(formula):
        return [function.name]
    if not has_default_names(function):
        return [formula]
    pieces = re.split(r"\bx([0-9]+)\b", formula)
    return [Math(letter("x", piece)) if k % 2 else piece for k, piece in enumerate(pieces) if piece]


def claim(function: Function, *text: Inline) -> list[Block]:
    """What was read, and then the claim."""
    notes = [say(" ".join(function.origin.notes))] if function.origin.notes else []
    blocks: list[Block] = [*notes, say(Strong("Claim."), " ", *text)]
    if _stands_apart(function.origin.formula):
        *definitions, formula = function.origin.formula.split("\n")
        pairs = [*(line.partition(" = ")[::2] for line in definitions), (function.name, formula)]
        blocks.append(Grid("rcp", [[name, "=", meaning] for name, meaning in pairs]))
    return blocks


def _stands_apart(formula: str) -> bool:
    return len(formula) > _LONGEST_FORMULA or "\n" in formula


def verdict_proof(
    function: Function,
    convention: Convention,
    certificate: Unit | Core,
    bound: WeightBound | None = None,
) -> WriteUp:
    false, true = class_names(function)
    does: list[Inline] = ["computes ", *subject(function), "."]
    if isinstance(function, Sample) and true != "class true":
        does = [f"separates {true} from {false}."]
    if isinstance(certificate, Unit):
        blocks = [
            *claim(function, "A perceptron ", *does),
            *separation(function, convention, certificate),
        ]
        blocks += [say(bound_text(certificate, bound))] if bound else []
        return WriteUp(f"{function.name} is linearly separable", [*blocks, Figure()])
    blocks = [
        *claim(function, "No perceptron ", *does),
        *refutation(function, convention, certificate),
    ]
    title = f"{function.name} is not linearly separable"
    return WriteUp(title, [*blocks, *why(function, certificate), Figure()])
