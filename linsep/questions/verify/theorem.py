"""That someone's own network computes the function, for Lean."""

from fractions import Fraction
from math import lcm

from linsep.inequalities import MIRRORED, RELATIONS, SIGNS
from linsep.kernel.networks import THRESHOLDS
from linsep.model.answers import Convention
from linsep.model.functions import Function
from linsep.model.numbers import number_text
from linsep.present.formats import for_assistant, lean_only
from linsep.present.provers.lean import long_list
from linsep.present.provers.statement import (
    Scores,
    Statement,
    denominator_of,
    form_of,
    limit_products,
    rows_tried,
)
from linsep.present.provers.syntax import flowed, integer_list
from linsep.questions.verify.attempts import OwnNetwork

_OUTPUTS = {
    "step": "if 0 {} score then 1 else 0",
    "sign": "if 0 {} score then 1 else -1",
    "relu": "max score 0",
    "identity": "score",
}
_SCORES = """/-- The scores of a layer. Each unit is its weights and its bias. -/
def scores (layer : List (List Int × Int)) (x : List Int) : List Int :=
  layer.map fun unit => dot unit.1 x + unit.2
"""


def network_theorem(
    prover: str, function: Function, convention: Convention, network: OwnNetwork
) -> str:
    lean_only(prover, "verify")
    form = form_of(function, every_row=True)
    limit_products(prover, rows_tried(function, form) * network.weight_count, "verify")
    definitions = "\n".join(_definitions(convention, network, denominator_of(form)))
    remark = "The output unit fires on just the function's true rows."
    claim = Scores("network_computes", remark, "network", definitions)
    headline = "is computed by the given network"
    return for_assistant(prover, Statement(function, form, convention, headline, (claim,)))


def _definitions(convention: Convention, network: OwnNetwork, denominator: int) -> list[str]:
    texts, seen, scale = [_SCORES], "x", denominator  # what a layer sees is times `scale`
    for k, layer in enumerate(network.layers, 1):
        units = [[*unit.weights, unit.bias] for unit in layer]
        if k > 1:
            seen = f"((scores layer{k - 1} {seen}).map activation)"
        if k > 1 and network.skip:  # the inputs are listed times their denominator
            count, seen = len(network.hidden), f"({seen}.map (· * {denominator}) ++ x)"
            units[0][:count] = [vote / Fraction(scale) for vote in units[0][:count]]
            scale = denominator
        factor = lcm(*(value.denominator for unit in units for value in unit))
        items = [
            f"({integer_list((int(w * factor) for w in weights), ',')}, "
            f"{number_text(bias * factor * scale)})"
            for *weights, bias in units
        ]
        remark = (
            f"Layer {k}. Its weights are the given ones times {number_text(factor)}. Its biases, "
            f"and so its scores, are times {number_text(factor * scale)}."
        )
        texts.append(long_list(f"layer{k}", "List Int × Int", items, remark, each=True))
        scale = 1 if network.activation in THRESHOLDS else factor * scale
    if network.hidden:
        output = _OUTPUTS[network.activation].format(SIGNS[MIRRORED[RELATIONS[convention.name][1]]])
        texts.append(
            f"/-- A hidden unit's output: {network.activation}. -/\n"
            f"def activation (score : Int) : Int := {output}\n"
        )
    body = flowed(f"(scores layer{len(network.layers)} {seen}).headD 0", 2)
    head = "/-- The score of the output unit. -/\nnoncomputable def network (x : List Int) : Int :="
    return [*texts, f"{head}\n{body}\n"]
