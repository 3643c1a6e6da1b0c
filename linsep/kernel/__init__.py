"""The trusted checker: the standard library alone, in exact arithmetic.

It trusts nothing in an answer but the stored function, and refuses what it does not understand.

    values, schema      exact numbers and how a check fails; the shapes of stored values
    functions           what every kind of function offers, and truth tables
    sample, circuit     the other two kinds, with `diagram` for circuits
    regression          data as the inequalities of a regression
    answers             checking one answer, and what it then claims
    verdicts            separators and cores
    branch_and_bound    proofs that no integers will do
    networks            a network on every row
    hidden_units        proofs that no smaller network will do
    rules/              one rule for each question
    program             reading files, and running alone
    batch               verdicts on many labellings at once, which are never stored

tools/build_checker.py joins all but `batch` into linsep/checker.py. So they import from each other
only as `from linsep.kernel.module import name`, and no two define the same top-level name.
The functions below let the rest of linsep read stored values. No rule needs them.
"""

from typing import Any

from linsep.kernel import rules
from linsep.kernel.answers import (
    FORMAT,
    Assurance,
    Claim,
    all_proved,
    check,
    claims_report,
    describe,
)
from linsep.kernel.functions import FUNCTION, HINTS, Function, read_function, row_set
from linsep.kernel.program import read_answers
from linsep.kernel.schema import TEXTS, Record
from linsep.kernel.values import (
    ONLY_INT,
    CertificateError,
    Json,
    Number,
    Tick,
    TooLarge,
    cleared,
    integer,
    natural,
    no_limit,
    number,
    shown,
)

__all__ = [
    "FORMAT",
    "Assurance",
    "CertificateError",
    "Claim",
    "Json",
    "TooLarge",
    "all_proved",
    "check",
    "claims_report",
    "cleared",
    "describe",
    "integers",
    "natural",
    "number",
    "numbers",
    "read_answers",
    "row_set",
    "rules",
    "stored_function",
]


def stored_function(answer: Json, tick: Tick = no_limit) -> Function:
    """The function of an answer as it is stored, whatever else the answer holds."""
    shape = Record({"inputs": TEXTS, "function": FUNCTION}, HINTS)
    keys = {key: answer[key] for key in shape.shapes if key in answer}
    return read_function(shape.read(keys, tick), tick)


def numbers(values: Any, count: int) -> tuple[Number, ...]:
    if not isinstance(values, list | tuple) or len(values) != count:
        raise CertificateError(f"expected a list of {count} numbers, found {shown(values)}")
    if ONLY_INT.issuperset(map(type, values)):
        return tuple(values)
    return tuple(map(number, values))


def integers(values: Any, count: int) -> tuple[int, ...]:
    found: Any = numbers(values, count)
    if ONLY_INT.issuperset(map(type, found)):
        return tuple(found)
    return tuple(map(integer, found))
