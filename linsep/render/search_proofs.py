"""The write-ups of a network and of a polynomial."""

from sympy import Integer

from linsep.model.answers import Convention, Core, Network, Polynomial, Unit, fires
from linsep.model.functions import Circuit, Function
from linsep.model.gates import gate_names
from linsep.model.numbers import counted
from linsep.model.wording import free_stem
from linsep.render import rows
from linsep.render.algebra import input_symbols, letter, product, relation, total
from linsep.render.blocks import Block, Document, Figure, Grid, Math, Strong, Text, say
from linsep.render.proofs import claim, subject, verdict_proof
from linsep.render.refutation import input_heads, refutation
from linsep.render.reports import rows_text
from linsep.render.search_reports import SHOWN_TERMS, degree_bound_text, network_bound_text
from linsep.render.separation import ALL_ROWS, unit_formula


def network_proof(
    function: Function, convention: Convention, certificate: Unit | Core, network: Network
) -> Document:
    if isinstance(certificate, Unit):
        return verdict_proof(function, convention, certificate)
    inputs, size = input_symbols(function), counted(len(network.hidden), "hidden unit")
    hidden = [letter(free_stem(function, "huη"), k) for k in range(1, len(network.hidden) + 1)]
    formulas = [unit_formula(unit, inputs, convention) for unit in network.hidden]
    formulas.append(unit_formula(network.output, hidden + inputs * network.skip, convention))
    names: list[Text] = [*map(Math, hidden), "output"]
    units = list(
        zip(names, map(Math, formulas), gate_names(function, network, convention), strict=True)
    )
    blocks: list[Block] = [
        *claim(function, f"A network with {size} computes ", *subject(function), "."),
        Grid("lll", units, ["unit", "is 1 when", ""]),
    ]
    if not isinstance(function, Circuit) and function.row_count <= ALL_ROWS >= len(hidden):
        shown = rows.every_row(function)
        grid = rows.row_grid(function, shown, input_heads(function))
        values = [[int(fires(u.score(row.x), convention)) for u in network.hidden] for row in shown]
        for row, seen in zip(shown, values, strict=True):
            score = network.output.score((*seen, *row.x * network.skip))
            seen.append(int(fires(score, convention)))
        for k, name in enumerate(names):
            grid = rows.with_column(
                grid, "c" if k else "|c", name, (str(seen[k]) for seen in values)
            )
        blocks += [say("Here is every row:"), grid]
    blocks += [
        say(f"The checker confirmed the network on all {rows_text(function)}. ∎"),
        Figure(),
        say(network_bound_text(network)),
        say(Strong("Claim."), " No single perceptron computes it."),
        *refutation(function, convention, certificate),
    ]
    return Document(f"A network for {function.name}", blocks)


def degree_proof(function: Function, found: Polynomial) -> Document:
    symbols = dict(zip(function.inputs, input_symbols(function), strict=True))
    terms = [
        product(Integer(c), *map(symbols.get, names)) for names, c in found.terms[:SHOWN_TERMS]
    ]
    terms += [letter("…")] * (len(terms) < len(found.terms))
    blocks = claim(
        function, f"A polynomial of degree {found.degree} has the sign of ", *subject(function), "."
    )
    blocks.append(
        say("The function is true exactly when ", Math(relation(total(terms), ">=")), ".")
    )
    blocks.append(say(f"The checker confirmed this on all {rows_text(function)}. ∎"))
    if found.core:
        grid = rows.row_grid(function, found.core[: rows.SHOWN_ROWS], input_heads(function))
        reason = (
            " So any such polynomial has the same total on the core's true rows as on its false "
            "rows, "
            "though the one total must be ≥ 0 and the other < 0."
        )
        blocks += [say(degree_bound_text(found), reason), rows.with_multipliers(grid, found.core)]
        blocks += rows.more_rows(len(found.core))
    return Document(f"The degree of {function.name}", blocks)
