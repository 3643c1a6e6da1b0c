"""What `degree` prints."""

from linsep.model.functions import Function
from linsep.model.numbers import counted
from linsep.present.blocks import say
from linsep.present.printers.text import as_report
from linsep.present.reports import headline, rows_text, what_was_read
from linsep.present.wording import sum_text
from linsep.questions.degree.certificate import Polynomial

SHOWN_TERMS = 300


def degree_report(function: Function, found: Polynomial) -> str:
    terms = found.terms[:SHOWN_TERMS]
    polynomial = sum_text((term.coefficient, term.inputs) for term in terms)
    if len(terms) < len(found.terms):
        polynomial += f" + … ({len(found.terms):,} terms, which the JSON answer lists)"
    blocks = [
        *what_was_read(function),
        say(f"True exactly when {polynomial} ≥ 0"),
        say(f"The checker confirmed the polynomial on {rows_text(function)}."),
        *([say(degree_bound_text(found))] if found.degree else []),
    ]
    settled = found.degree == found.lower_bound
    degree = (
        f"degree {found.degree}"
        if settled
        else f"degree from {found.lower_bound} to {found.degree}"
    )
    return as_report(headline(function, degree), blocks)


def degree_bound_text(found: Polynomial) -> str:
    proof = (
        f"a checked core of {counted(len(found.core), 'row')} balances on every monomial of degree "
        f"below {found.lower_bound}."
    )
    if found.degree == found.lower_bound:
        return f"No lower degree works: {proof}"
    return (
        f"The search stopped with the least degree open. It is at least {found.lower_bound}: "
        f"{proof}"
    )
