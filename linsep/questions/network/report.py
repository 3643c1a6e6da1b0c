"""What `network`, `degree` and `closest` print."""

from linsep.model.answers import Convention, Nearest, Network, Polynomial
from linsep.model.functions import Function
from linsep.model.numbers import counted
from linsep.present import rows
from linsep.present.blocks import Grid, say
from linsep.present.gates import gate_names
from linsep.present.printers.text import as_report
from linsep.present.reports import headline, rows_text, what_was_read
from linsep.present.wording import FIRES, hidden_stem, score_text, sum_text

SHOWN_TERMS = 300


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


def closest_report(function: Function, convention: Convention, found: Nearest) -> str:
    errors, bound, proved = len(found.wrong), found.lower_bound, len(found.cores)
    blocks = what_was_read(function)
    blocks += rows.unit_blocks(function, convention, found.unit.weights, found.unit.bias)
    if not errors:
        blocks.append(
            say(f"The function is separable. The checker confirmed this on {rows_text(function)}.")
        )
    else:
        blocks += [
            say(
                "It is wrong on these rows, and the checker confirmed that it is right on all "
                "others:"
            )
        ]
        blocks += [rows.row_grid(function, found.wrong[: rows.SHOWN_ROWS]), *rows.more_rows(errors)]
        cores = f"every unit errs in {'each of ' * (proved > 1)}{counted(proved, 'checked core')}"
        cores += " that share no row" * (proved > 1)
        if bound > proved:
            cores = f"the step from {proved} to {bound} rests on Z3's word; {cores}"
        outcome = "No unit does better"
        if bound < errors:
            outcome = (
                f"The search stopped with the best open. Any unit gets at least {bound:,} wrong"
            )
        blocks.append(say(f"{outcome}: {cores}."))
    return as_report(headline(function, f"{errors:,} of {rows_text(function)} wrong"), blocks)
