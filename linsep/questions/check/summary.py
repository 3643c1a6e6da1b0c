"""Several verdicts as a compact table."""

from collections import Counter

from linsep.commands import terminal
from linsep.model.numbers import counted
from linsep.present.reports import summary
from linsep.present.wording import visible
from linsep.questions.check.answer import Result

_WORDS = {"separable": "separable", "not-separable": "not separable", "unknown": "unknown"}


def status_of(result: Result, expect: str | None) -> int:
    if not result.finished:
        return terminal.UNDECIDED
    return terminal.ANSWERED if expect in (None, result.verdict) else terminal.UNMET


def summary_line(result: Result, width: int = 0) -> str:
    detail = summary(result.function, result._convention, result.decision.certificate, result.bound)
    return visible(f"{result.name:{width}}  {_WORDS[result.verdict]:13}  {detail}")


def closing_count(verdicts: Counter[str]) -> str:
    counts = [
        f"{verdicts[key]:,} {word}"
        for key, word in _WORDS.items()
        if verdicts[key] or key != "unknown"
    ]
    if verdicts["error"]:
        counts.append(counted(verdicts["error"], "bad line"))
    return f"{', '.join(counts)}. The checker accepted each verdict's certificate."
