"""How an answer of `degree` is shown: the report, the picture and the written proof."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from math import prod
from typing import Any

import numpy as np

from linsep.model.answers import GE
from linsep.model.functions import Circuit, Function, Sample, Table
from linsep.model.numbers import counted, number_text
from linsep.model.rows import are_two_valued
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    Figure,
    Math,
    Proof,
    TableBlock,
    Text,
    Theorem,
    WriteUp,
    display,
    say,
    variable,
)
from linsep.present.notation import Style, exact, input_symbol, letter, product, relation, total
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.geometry import Plane
from linsep.present.plots.verdicts import draw_lanes, some_rows
from linsep.present.printers.text import as_report
from linsep.present.reports import (
    all_rows_text,
    for_all_values,
    headline,
    needs_tolerance,
    rows_text,
    tolerance_text,
    what_was_read,
)
from linsep.present.subject import Subject
from linsep.present.wording import CHECKER, class_names, has_own_classes, rounded, sum_text
from linsep.questions.degree.search import (
    Monomial,
    Polynomial,
    Term,
    by_position,
    evaluator,
    monomials_up_to,
    strict_factor,
    strict_terms,
    value_at,
)

_SHOWN_TERMS = 64  # more make a formula too long to read
_GRID = 64  # points along each axis, at which the polynomial is evaluated exactly
_PLANE_TERMS = 40  # with more, that grid is slow to evaluate
_EVALUATED = 400_000  # rows times terms, for a picture of the rows' values


# The report.


def degree_report(function: Function, found: Polynomial) -> str:
    blocks = what_was_read(function)
    if found.terms is not None:
        blocks.append(say(f"True exactly when {_rule_text(function, found.terms)}"))
        blocks.append(say(f"The checker confirmed the polynomial on {rows_text(function)}."))
    if found.core:
        blocks.append(say(_bound_text(found)))
        blocks += needs_tolerance(function, "That bound", found.core.within_tolerance)
    if found.limit:
        blocks.append(say(found.limit))
    if found.degree is None:
        degree = f"degree {found.lower_bound} or more"
    elif found.degree == found.lower_bound:
        degree = f"degree {found.degree}"
    else:
        degree = f"degree from {found.lower_bound} to {found.degree}"
    return as_report(headline(function, degree), blocks)


def _rule_text(function: Function, terms: Sequence[Term]) -> str:
    threshold = 0
    if Style(function, GE).has_threshold:
        threshold = -sum(term.coefficient for term in terms if not term.inputs)
        terms = [term for term in terms if term.inputs]
    polynomial = sum_text((term.coefficient, term.inputs) for term in terms[:_SHOWN_TERMS])
    if len(terms) > _SHOWN_TERMS:
        polynomial += f" + … ({len(terms):,} terms, which the JSON answer lists)"
    return f"{polynomial} ≥ {number_text(threshold)}"


def _core_size(found: Polynomial) -> str:
    if found.moved:  # a row can be moved in many ways, so the points may outnumber the rows
        return f"{len(found.core):,} points at or near the rows"
    return counted(len(found.core), "row")


def _bound_text(found: Polynomial) -> str:
    proof = (
        f"a checked core of {_core_size(found)} balances on every monomial of degree "
        f"below {found.lower_bound}."
    )
    if found.degree == found.lower_bound:
        return f"No lower degree works: {proof}"
    return (
        f"The search stopped with the least degree open. It is at least {found.lower_bound}: "
        f"{proof}"
    )


# The picture.


def degree_picture(function: Function, found: Sequence[Term]) -> Picture:
    terms = strict_terms(found, strict_factor(function, found))
    is_plane = len(function.inputs) == 2 and len(terms) <= _PLANE_TERMS
    if is_plane and not isinstance(function, Circuit):
        return _in_the_plane(function, terms)
    value = evaluator(function, terms)
    shown, complete = some_rows(function, max(16, min(1200, _EVALUATED // (len(terms) + 1))))
    lanes = [sorted({value(row.x) for row in shown if row.y == y}) for y in (0, 1)]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        scale = draw_lanes(axes, function, lanes, "value of the polynomial", 0)
        axes.axvline(scale.place(0), color=INK, lw=1, label="zero")
        marks.legend(figure, axes)

    which = "the rows" if complete else "some of the rows"
    caption = f"The polynomial's values on {which}. Zero parts the two classes."
    return Picture(caption, (5.6, 1.9), draw)


def _in_the_plane(function: Table | Sample, terms: Sequence[Term]) -> Picture:
    value = evaluator(function, terms)

    def draw(figure: Any) -> None:
        plane = Plane(figure.subplots(), function)
        axes = plane.axes
        limits = axes.get_xlim(), axes.get_ylim()
        across, up = (np.linspace(low, high, _GRID) for low, high in limits)
        values = [[value(plane.row_at((a, b))) for a in across.tolist()] for b in up.tolist()]
        largest = max(max(v, -v) for line in values for v in line) or 1
        heights = np.array([[float(v / largest) for v in line] for line in values])
        if heights.max() > 0:
            axes.contourf(across, up, heights, [0, 2], colors=[marks.COLOURS[1]], alpha=0.16)
        if heights.min() < 0 < heights.max():
            axes.contour(across, up, heights, [0], colors=[INK], linewidths=1.4)
            axes.plot([], [], color=INK, lw=1.4, label="its zeros")
        marks.legend(figure, axes)

    return Picture("The polynomial is positive in the shaded region.", (4.2, 3.5), draw)


# The write-up.


def degree_proof(function: Function, found: Polynomial) -> WriteUp:
    subject = Subject(function)
    false, true = _sides(function)
    sign = f"is positive on {true} and negative on {false}."
    less = f"No polynomial of degree below {found.lower_bound} has "
    blocks: list[Block] = []
    checked, near = [], for_all_values(found.core.within_tolerance)
    if found.terms is None:
        ending = f"{near}. That is, none {sign}"
        blocks.append(subject.theorem(less, "the sign of ", *subject.phrase, ending))
    else:
        factor = strict_factor(function, found.terms)
        terms = by_position(function, strict_terms(found.terms, factor))
        has = f"A polynomial of degree {found.degree} has the sign of "
        claim = subject.theorem(has, *subject.phrase, f". That is, it {sign}")
        blocks += [claim, Proof(_has_the_sign(subject.function, terms)), Figure()]
        checked.append(_checked_polynomial(function, factor))
        if found.core:
            blocks.append(Theorem([say(less, f"that sign{near}.")]))
    if found.core:
        blocks.append(Proof(_none_lower(subject.function, found)))
        moved = " once the values are moved" if near else ""
        checked.append(f"that the two totals agree for every monomial{moved}")
    if found.degree != found.lower_bound:
        blocks.append(say("The search stopped with the least degree still open."))
    closing = f"{CHECKER} confirmed in exact arithmetic {', and '.join(checked)}."
    return WriteUp(f"The degree of {subject.short}", [*blocks, subject.closing(closing)])


def _sides(function: Function) -> tuple[str, str]:
    if has_own_classes(function):
        return class_names(function)
    return "the false rows", "the true rows"


def _checked_polynomial(function: Function, factor: int | None) -> str:
    if factor is None:
        return f"the polynomial on {all_rows_text(function)}"
    multiple = "" if factor == 1 else f"{rounded(factor)} times "
    return (
        f"on {all_rows_text(function)} the polynomial of the certificate, which may be 0 on "
        f"{_sides(function)[1]} (the one above is {multiple}that, plus 1)"
    )


def _product(function: Function, coefficient: int, monomial: Monomial) -> Any:
    powers = (input_symbol(function, i) ** power for i, power in Counter(monomial).items())
    return product(exact(coefficient), *powers)


def _has_the_sign(function: Function, terms: Sequence[tuple[int, Monomial]]) -> list[Block]:
    style = Style(function, GE)
    name = style.free_letter("pqπ")

    def written(some: Sequence[tuple[int, Monomial]]) -> Any:
        products = [_product(function, c, monomial) for c, monomial in some[:_SHOWN_TERMS]]
        return total([*products, letter("…")] if len(some) > _SHOWN_TERMS else products)

    blocks: list[Block] = [say("Take"), display(relation(letter(name), "=", written(terms)))]
    if len(terms) > _SHOWN_TERMS:
        blocks.append(say(f"It has {len(terms):,} terms, which follow from the JSON answer."))
    elif style.has_threshold:
        threshold = -sum(c for c, monomial in terms if not monomial)
        rule = relation(written([(c, m) for c, m in terms if m]), ">=", threshold)
        blocks += [say(f"As a unit, it outputs {style.output(1)} when"), display(rule)]
    if isinstance(function, Circuit) or not 0 < function.row_count <= rows.ALL_ROWS:
        by_machine = f"A machine computation shows that its sign is right on {rows_text(function)}."
        return [*blocks, say(by_machine)]
    shown = rows.every_row(function)
    values = (value_at(terms, row.x) for row in shown)
    cells = [f"{rounded(v)} {'>' if v > 0 else '<'} 0" for v in values]
    grid = rows.row_grid(function, shown, rows.input_heads(function))
    return [
        *blocks,
        say("Here is every row:"),
        rows.with_column(grid, "r", variable(name), cells),
        say("On every row the sign is right."),
    ]


def _none_lower(function: Function, found: Polynomial) -> list[Block]:
    false, true = _sides(function)
    grid = rows.row_grid(function, found.core[: rows.SHOWN_ROWS], rows.input_heads(function))
    counting = "Counted in these proportions"
    if found.core.within_tolerance:
        near = tolerance_text(function)
        counting = f"Their values can be moved within {near}, so that, counted in these proportions"
        if found.moved:
            counting = f"Some of them have been moved within {near}. Counted in these proportions"
    return [
        say(f"Take these {_core_size(found)}:"),
        rows.with_multipliers(grid, found.core),
        *rows.more_rows(len(found.core)),
        say(
            f"{counting}, each monomial of degree below {found.lower_bound} has "
            f"the same total on {true} as on {false}."
        ),
        *_monomial_totals(function, found),
        say(
            "So has every sum of such monomials. But to have the function's sign, it would need "
            "one total to be positive and the other negative."
        ),
    ]


def _monomial_totals(function: Function, found: Polynomial) -> list[Block]:
    """Shown where a reader could add them up."""
    core = found.core
    if core.within_tolerance or len(core) > rows.ALL_ROWS or not rows.has_short_multipliers(core):
        return []
    powers = not are_two_valued([row.x for row in core])
    below = monomials_up_to(len(function.inputs), found.lower_bound - 1, powers=powers)
    monomials = [(), *islice(below, rows.ALL_ROWS)]
    if len(monomials) > rows.ALL_ROWS:
        return []

    def side(monomial: Monomial, y: int) -> str:
        value = sum(r.multiplier * prod(r.x[i] for i in monomial) for r in core if r.y == y)
        return text if len(text := number_text(value)) <= 12 else rounded(value)

    lines: list[list[Text]] = [
        [Math(_product(function, 1, m)), side(m, 1), side(m, 0)] for m in monomials
    ]
    false, true = (words.removeprefix("the ") for words in _sides(function))
    return [TableBlock("l|rr", lines, ["monomial", true, false])]
