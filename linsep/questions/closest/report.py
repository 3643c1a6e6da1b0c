"""What `closest` prints."""

from linsep.model.answers import Convention
from linsep.model.functions import Function
from linsep.model.numbers import counted
from linsep.present import rows
from linsep.present.blocks import say
from linsep.present.printers.text import as_report
from linsep.present.reports import headline, rows_text, what_was_read
from linsep.questions.closest.certificate import Nearest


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
