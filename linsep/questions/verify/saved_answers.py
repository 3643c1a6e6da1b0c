"""`verify FILE`: saved answers go to the checker as they are."""

import json
from collections import Counter
from typing import Any

from linsep import kernel
from linsep.cli import status, terminal
from linsep.errors import InputError, Undecided
from linsep.kernel import CertificateError, Claim, Json
from linsep.model import to_json
from linsep.model.numbers import counted
from linsep.model.simulate import tabulated
from linsep.model.stored_functions import function_from_json, function_to_json
from linsep.present.wording import visible
from linsep.questions.verify.sameness import compare
from linsep.readers.decoding import opened
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import time_limit

_SAME = "it is the function given with --against"


def verify_file(
    path: str, meant: list[LazyFunction] | None, timeout: float, *, as_json: bool
) -> int:
    statuses: Counter[int] = Counter()
    time_limit(timeout)  # refuses a bad limit before any answer is read
    try:
        with opened(path) as stream:
            for document in kernel.read_answers(stream):
                with time_limit(timeout):
                    statuses[_verify(document, statuses.total() + 1, meant, as_json)] += 1
    except CertificateError as error:
        statuses[_refuse(statuses.total() + 1, error, as_json)] += 1
    except InputError as error:
        hint = "" if "." in path or statuses else " To try weights on a function, add --weights."
        raise InputError(f"{error}{hint}") from None
    if statuses.total() > 1 and not as_json:
        terminal.show(
            f"{statuses[status.ANSWERED]:,} of {counted(statuses.total(), 'answer')} accepted."
        )
    return status.worst(statuses)


def _verify(document: Any, number: int, meant: list[LazyFunction] | None, as_json: bool) -> int:
    try:
        if (
            meant
            and isinstance(document, dict)
            and "layers" in document
            and "function" not in document
        ):
            document = _completed(document, meant)
        claims = to_json.accept(document)
        claims += [_same_function(document, meant)] if meant else []
    except (CertificateError, Undecided) as error:
        return _refuse(number, error, as_json)
    if as_json:
        listed = [{"checked": checked, "claim": claim} for checked, claim in claims]
        _show_json(number, accepted=True, function=kernel.describe(document), claims=listed)
    else:
        lines = (
            f"  {'checked' if checked else 'NOT checked'}: {claim}" for checked, claim in claims
        )
        terminal.show("\n".join([f"accepted: {kernel.describe(document)}", *lines]))
    return status.ANSWERED


def _refuse(number: int, error: Exception, as_json: bool) -> int:
    undecided = isinstance(error, Undecided)
    if as_json:
        _show_json(number, accepted=False, reason=str(error))
    else:
        terminal.show(
            visible(f"{'undecided' if undecided else 'rejected'}: answer {number}: {error}")
        )
    return status.UNDECIDED if undecided else status.UNMET


def _show_json(number: int, **entries: Any) -> None:
    terminal.show(
        json.dumps({"format": kernel.FORMAT, "question": "verify", "answer": number, **entries})
    )


def _completed(network: Json, meant: list[LazyFunction]) -> Json:
    """A network written by hand need only give its layers."""
    if len(meant) > 1:
        raise InputError("--against has several outputs. Pick one with --output.")
    function = tabulated(meant[0].build())
    defaults = {"format": kernel.FORMAT, "question": "network", "convention": "ge"}
    return defaults | {"inputs": function.inputs, "function": function_to_json(function)} | network


def _same_function(document: Json, meant: list[LazyFunction]) -> Claim:
    stored = function_from_json({key: document[key] for key in ("function", "inputs")})
    # Of a file's several outputs, an answer must be about the one whose name it bears.
    named = [output for output in meant if len(meant) == 1 or output.name == document.get("name")]
    if not named:
        raise CertificateError("its name is not that of any output given with --against")
    sameness = compare(stored, named[0].build(), count_repeats=document["question"] == "closest")
    if sameness == "different":
        raise CertificateError("it is about another function than the one given with --against")
    return (True, _SAME) if sameness == "same" else (False, f"{_SAME}, on Z3's word")
