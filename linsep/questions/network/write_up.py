"""The write-up of a network."""

from linsep.inequalities import fires
from linsep.model.answers import Convention, Core, LocatedRow, Unit
from linsep.model.functions import Circuit, Function, Row
from linsep.model.numbers import counted
from linsep.present import rows
from linsep.present.algebra import input_symbols, letter
from linsep.present.blocks import Block, Figure, Grid, Math, Strong, Text, WriteUp, say
from linsep.present.proofs import claim, subject, verdict_proof
from linsep.present.refutation import input_heads, refutation
from linsep.present.reports import rows_text
from linsep.present.separator import ALL_ROWS, unit_formula
from linsep.present.wording import hidden_stem
from linsep.questions.network.certificate import Network
from linsep.questions.network.gates import gate_names
from linsep.questions.network.report import network_bound_text

_HIDDEN_COLUMNS = 8  # more are printed as one word of bits
_PATTERNS = 32


def network_proof(
    function: Function, convention: Convention, certificate: Unit | Core, network: Network
) -> WriteUp:
    title = f"A network for {function.name}"
    if isinstance(certificate, Unit):
        blocks = verdict_proof(function, convention, certificate).blocks
        return WriteUp(title, [*blocks, say(network_bound_text(network))])
    inputs, size = input_symbols(function), counted(len(network.hidden), "hidden unit")
    hidden = [letter(hidden_stem(function), k) for k in range(1, len(network.hidden) + 1)]
    formulas = [unit_formula(unit, inputs, convention) for unit in network.hidden]
    formulas.append(unit_formula(network.output, hidden + inputs * network.skip, convention))
    names: list[Text] = [*map(Math, hidden), "output"]
    units = list(
        zip(names, map(Math, formulas), gate_names(function, network, convention), strict=True)
    )
    apart = len(hidden) > _HIDDEN_COLUMNS  # a paragraph wraps, where a table would shrink
    blocks = [
        *claim(function, f"A network with {size} computes ", *subject(function), "."),
        Grid("lll", units[: len(units) - apart], ["unit", "is 1 when", ""]),
        *[say("The output is 1 when ", Math(formulas[-1]), ".")] * apart,
        *_hidden_values(function, convention, network, names),
        say(f"The checker confirmed the network on all {rows_text(function)}. ∎"),
        Figure(),
        say(network_bound_text(network)),
        say(Strong("Claim."), " No single perceptron computes it."),
        *refutation(function, convention, certificate),
    ]
    return WriteUp(title, blocks)


def _hidden_values(
    function: Function, convention: Convention, network: Network, names: list[Text]
) -> list[Block]:
    if isinstance(function, Circuit):
        return []

    def values(x: Row) -> tuple[int, ...]:
        hidden = [int(fires(unit.score(x), convention)) for unit in network.hidden]
        score = network.output.score((*hidden, *x * network.skip))
        return (*hidden, int(fires(score, convention)))

    shown, lead = rows.every_row(function), "Here is every row:"
    if len(shown) > ALL_ROWS:
        first: dict[tuple[int, ...], LocatedRow] = {}
        for row in shown:
            first.setdefault(values(row.x), row)
        shown = list(first.values())[:_PATTERNS]
        which = "each" if len(shown) == len(first) else f"each of the first {_PATTERNS}"
        lead = (
            f"The units take {counted(len(first), 'pattern')} of values. Here is a row for {which}:"
        )
    columns = [list(map(str, column)) for column in zip(*(values(r.x) for r in shown), strict=True)]
    if len(network.hidden) > _HIDDEN_COLUMNS:
        words = list(map("".join, zip(*columns[:-1], strict=True)))
        names, columns = (
            [f"the {len(network.hidden)} hidden units", names[-1]],
            [words, columns[-1]],
        )
    grid = rows.row_grid(function, shown, input_heads(function))
    for k, (name, cells) in enumerate(zip(names, columns, strict=True)):
        grid = rows.with_column(grid, "c" if k else "|c", name, cells)
    return [say(lead), grid]
