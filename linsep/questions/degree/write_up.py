"""The write-up of a polynomial."""

from collections.abc import Iterable
from itertools import chain, combinations, combinations_with_replacement, islice
from math import prod
from typing import Any

from sympy import Integer, Mul

from linsep.model.functions import Circuit, Function
from linsep.model.numbers import Number, number_text
from linsep.present import rows
from linsep.present.algebra import input_symbols, letter, product, relation, total
from linsep.present.blocks import Block, Grid, Math, Text, WriteUp, say
from linsep.present.core_views import are_bits
from linsep.present.proofs import claim, subject
from linsep.present.refutation import input_heads
from linsep.present.reports import rows_text
from linsep.present.separator import ALL_ROWS
from linsep.present.wording import rounded
from linsep.questions.degree.certificate import Polynomial
from linsep.questions.degree.report import SHOWN_TERMS, degree_bound_text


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
