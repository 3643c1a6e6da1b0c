"""What `network` prints."""

from linsep.model.answers import Convention
from linsep.model.functions import Function
from linsep.model.numbers import counted
from linsep.present.blocks import Grid, say
from linsep.present.printers.text import as_report
from linsep.present.reports import headline, rows_text, what_was_read
from linsep.present.wording import FIRES, hidden_stem, score_text
from linsep.questions.network.certificate import Network
from linsep.questions.network.gates import gate_names


def network_report(function: Function, convention: Convention, found: Network) -> str:
    stem = hidden_stem(function)
    hidden = [f"{stem}{k}" for k in range(1, len(found.hidden) + 1)]
    gates = gate_names(function, found, convention)
    seen = [
        *[function.inputs] * len(hidden),
        [*hidden, *function.inputs][: len(found.output.weights)],
    ]
    lines = [
        [name, f"{score_text(unit.weights, names, unit.bias)} {FIRES[convention]} 0", gate]
        for name, unit, names, gate in zip(
            [*hidden, "output"], [*found.hidden, found.output], seen, gates, strict=True
        )
    ]
    blocks = what_was_read(function)
    if hidden and all(gates) and not found.skip:
        blocks.append(say(f"It is {gates[-1]}({', '.join(gates[:-1])})."))
    blocks += [Grid("lll", lines, ["unit", "is 1 when", "gate" * any(gates)])]
    blocks += [say(f"The checker confirmed the network on {rows_text(function)}.")]
    blocks += [say(network_bound_text(found))]
    return as_report(headline(function, counted(len(hidden), "hidden unit")), blocks)


def network_bound_text(found: Network) -> str:
    count, bound = len(found.hidden), found.lower_bound
    if not count:
        return "The function is separable, so it needs no hidden unit."
    ground = (
        "a checked core shows that a single unit cannot compute it"
        if bound <= found.proved_bound
        else f"that rests on Z3's word, and only the bound of {found.proved_bound} is checked"
    )
    if bound == count:
        return f"No network has fewer hidden units: {ground}."
    return (
        f"The search stopped with the least number open, from {bound} to {count}. For the {bound}, "
        f"{ground}."
    )
