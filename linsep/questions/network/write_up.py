"""The write-ups of a network and of a polynomial."""

from collections.abc import Iterable
from itertools import chain, combinations, combinations_with_replacement, islice
from math import prod
from typing import Any

from sympy import Integer, Mul

from linsep.model.answers import Convention, Core, LocatedRow, Network, Polynomial, Unit, fires
from linsep.model.functions import Circuit, Function, Row
from linsep.model.numbers import Number, counted, number_text
from linsep.present import rows
from linsep.present.algebra import input_symbols, letter, product, relation, total
from linsep.present.blocks import Block, Figure, Grid, Math, Strong, Text, WriteUp, say
from linsep.present.core_views import are_bits
from linsep.present.gates import gate_names
from linsep.present.proofs import claim, subject, verdict_proof
from linsep.present.refutation import input_heads, refutation
from linsep.present.reports import rows_text
from linsep.present.separator import ALL_ROWS, unit_formula
from linsep.present.wording import hidden_stem, rounded
from linsep.questions.network.report import SHOWN_TERMS, degree_bound_text, network_bound_text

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


def degree_proof(function: Function, found: Polynomial) -> WriteUp:
    symbols = dict(zip(function.inputs, input_symbols(function), strict=True))
    terms = [
        product(Integer(c), *_powers(map(symbols.get, names)))
        for names, c in found.terms[:SHOWN_TERMS]
    ]
    terms += [letter("…")] * (len(terms) < len(found.terms))
    has = f"A polynomial of degree {found.degree} has the sign of "
    blocks = [
        *claim(function, has, *subject(function), "."),
        say("The function is true exactly when ", Math(relation(total(terms), ">=")), "."),
        *_polynomial_values(function, found),
        say(f"The checker confirmed this on all {rows_text(function)}. ∎"),
    ]
    if found.core:
        grid = rows.row_grid(function, found.core[: rows.SHOWN_ROWS], input_heads(function))
        blocks += [
            say(degree_bound_text(found)),
            rows.with_multipliers(grid, found.core),
            *rows.more_rows(len(found.core)),
            say(
                "With these multipliers, each of those monomials has the same total on the true "
                "rows as on the false rows."
            ),
            *_monomial_totals(function, found),
            say(
                f"So has every polynomial of degree below {found.lower_bound}. But to have the "
                "function's sign, it would need one total to be ≥ 0 and the other < 0. ∎"
            ),
        ]
    return WriteUp(f"The degree of {function.name}", blocks)


def _powers(factors: Iterable[Any]) -> list[Any]:
    listed = list(factors)
    return [factor ** listed.count(factor) for factor in dict.fromkeys(listed)]


def _short(value: Number) -> str:
    return exact if len(exact := number_text(value)) <= 12 else rounded(value)


def _polynomial_values(function: Function, found: Polynomial) -> list[Block]:
    if isinstance(function, Circuit) or not 0 < function.row_count <= ALL_ROWS:
        return []
    shown, cells = rows.every_row(function), []
    for row in shown:
        named = dict(zip(function.inputs, row.x, strict=True))
        value = sum(c * prod(named[name] for name in names) for names, c in found.terms)
        cells.append(f"{_short(value)} {'≥' if value >= 0 else '<'} 0")
    grid = rows.row_grid(function, shown, input_heads(function))
    return [say("Here is every row:"), rows.with_column(grid, "r", "polynomial", cells)]


def _monomial_totals(function: Function, found: Polynomial) -> list[Block]:
    """Shown where a reader could add them up."""
    symbols, core = input_symbols(function), found.core
    choose = combinations if are_bits([row.x for row in core]) else combinations_with_replacement
    below = (choose(range(len(symbols)), size) for size in range(found.lower_bound))
    monomials = list(islice(chain.from_iterable(below), ALL_ROWS + 1))
    if max(len(monomials), len(core)) > ALL_ROWS or not rows.has_short_multipliers(core):
        return []

    def side(monomial: tuple[int, ...], y: int) -> str:
        values = (r.multiplier * prod(r.x[i] for i in monomial) for r in core if r.y == y)
        return _short(sum(values))

    lines: list[list[Text]] = [
        [Math(Mul(*_powers(symbols[i] for i in m), evaluate=False)), side(m, 1), side(m, 0)]
        for m in monomials
    ]
    return [Grid("l|rr", lines, ["monomial", "true rows", "false rows"])]
