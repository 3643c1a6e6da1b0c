"""The write-up of a polynomial, and of why no lower degree will do."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from math import prod
from typing import Any


from linsep.model.functions import Circuit, Function
from linsep.model.numbers import number_text
from linsep.model.rows import are_two_valued
from linsep.present import rows
from linsep.present.algebra import exact, input_symbol, letter, product, relation, total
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
from linsep.present.notation import Style
from linsep.present.reports import for_all_values, rows_text, tolerance_text
from linsep.present.subject import Subject
from linsep.present.wording import CHECKER, class_names, has_own_classes, rounded
from linsep.questions.degree.present import SHOWN_TERMS, core_size
from linsep.questions.degree.search import (
    Polynomial,
    Term,
    evaluator,
    monomials_up_to,
    strict_factor,
    strict_terms,
)


def degree_proof(function: Function, found: Polynomial) -> WriteUp:
    subject = Subject(function)
    style = Style(subject.function, "ge")
    false, true = _sides(function)
    meaning = f" That is, it is positive on {true} and negative on {false}."
    less = f"No polynomial of degree below {found.lower_bound} has "
    blocks: list[Block] = []
    checked, near = [], for_all_values(found.core.within_tolerance)
    if found.terms is None:
        meaning = f" That is, none is positive on {true} and negative on {false}."
        blocks.append(subject.theorem(less, "the sign of ", *subject.phrase, f"{near}.{meaning}"))
    else:
        factor = strict_factor(function, found.terms)
        renamed = dict(zip(function.inputs, subject.function.inputs, strict=True))
        terms = [
            Term(tuple(renamed[name] for name in names), coefficient)
            for names, coefficient in strict_terms(found.terms, factor)
        ]
        has = f"A polynomial of degree {found.degree} has the sign of "
        blocks += [subject.theorem(has, *subject.phrase, f".{meaning}")]
        blocks += [Proof(_has_the_sign(style, terms)), Figure()]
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
        return f"the polynomial on all {rows_text(function)}"
    multiple = "" if factor == 1 else f"{rounded(factor)} times "
    return (
        f"on all {rows_text(function)} the polynomial of the certificate, which may be 0 on "
        f"{_sides(function)[1]} (the one above is {multiple}that, plus 1)"
    )


def _monomial(function: Function, positions: Iterable[int]) -> list[Any]:
    return [input_symbol(function, i) ** power for i, power in Counter(positions).items()]


def _has_the_sign(style: Style, terms: Sequence[Term]) -> list[Block]:
    function, name = style.function, style.free_letter("pqπ")
    position = {input_name: i for i, input_name in enumerate(function.inputs)}

    def written(some: Sequence[Term]) -> Any:
        products = [
            product(exact(c), *_monomial(function, (position[n] for n in names)))
            for names, c in some[:SHOWN_TERMS]
        ]
        return total([*products, letter("…")] if len(some) > SHOWN_TERMS else products)

    blocks: list[Block] = [say("Take"), display(relation(letter(name), "=", written(terms)))]
    if len(terms) > SHOWN_TERMS:
        blocks.append(say(f"It has {len(terms):,} terms, which follow from the JSON answer."))
    elif style.has_threshold:
        threshold = -sum(term.coefficient for term in terms if not term.inputs)
        rule = relation(written([term for term in terms if term.inputs]), ">=", threshold)
        blocks += [say(f"As a unit, it outputs {style.output(1)} when"), display(rule)]
    if isinstance(function, Circuit) or not 0 < function.row_count <= rows.ALL_ROWS:
        by_machine = f"A machine computation shows that its sign is right on {rows_text(function)}."
        return [*blocks, say(by_machine)]
    shown, value = rows.every_row(function), evaluator(function, terms)
    values = (value(row.x) for row in shown)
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
        say(f"Take these {core_size(found)}:"),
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

    def side(monomial: tuple[int, ...], y: int) -> str:
        value = sum(r.multiplier * prod(r.x[i] for i in monomial) for r in core if r.y == y)
        return text if len(text := number_text(value)) <= 12 else rounded(value)

    lines: list[list[Text]] = [
        [Math(product(exact(1), *_monomial(function, m))), side(m, 1), side(m, 0)]
        for m in monomials
    ]
    false, true = (words.removeprefix("the ") for words in _sides(function))
    return [TableBlock("l|rr", lines, ["monomial", true, false])]
