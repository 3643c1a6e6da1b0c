"""Opening saved answers."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from linsep import kernel
from linsep.answers.contract import Answer
from linsep.answers.sameness import compare
from linsep.errors import InputError, Undecided
from linsep.kernel import CertificateError, Json
from linsep.model import documents
from linsep.model.documents import function_from_json
from linsep.model.functions import Function, Sample
from linsep.model.rows import as_bipolar, is_bipolar
from linsep.questions.registry import result_class
from linsep.readers.decoding import opened
from linsep.readers.options import ReadOptions
from linsep.runtime.limits import time_limit

_CONFIRMING_SECONDS = 10  # after which the answer opens without its formula


class Rejected(InputError, CertificateError):
    """A saved answer that the checker does not accept."""


def load(path: str | Path) -> list[Any]:
    """The answers saved in a file, each checked again.

    >>> import linsep, pathlib
    >>> _ = pathlib.Path("and.json").write_text(linsep.check("and").to_json())
    >>> load("and.json")
    [<Result 'and': separable>]
    """
    answers: list[Answer] = []
    with opened(path) as stream:
        try:
            for document in kernel.read_answers(stream):
                documents.accept(document)
                answers.append(_answer(document))
        except CertificateError as error:
            raise Rejected(f"{path}, answer {len(answers) + 1}: {error}.") from None
        except (KeyError, TypeError, IndexError, RecursionError) as error:
            # The checker passes over what is only a description.
            raise Rejected(
                f"{path}, answer {len(answers) + 1}: not well formed ({error})."
            ) from None
    return answers


def _answer(document: Json) -> Answer:
    kind: type[Answer] = result_class(document["question"])
    return kind._from_document(_with_confirmed_formula(function_from_json(document)), document)


def _with_confirmed_formula(function: Function) -> Function:
    """The checker does not read the stored formula, so a claim may use it only once it matches."""
    formula = function.origin.unconfirmed_formula
    if not formula:
        return function
    from linsep.readers.formulas import read_formula  # loads the parser

    try:
        with time_limit(_CONFIRMING_SECONDS):
            written = read_formula(formula, ReadOptions(inputs=function.inputs))
            bipolar = isinstance(function, Sample) and is_bipolar(function)
            same = compare(function, as_bipolar(written) if bipolar else written) == "same"
    except (InputError, Undecided):
        same = False
    if not same:
        return function
    origin = replace(function.origin, formula=formula, unconfirmed_formula="")
    return replace(function, origin=origin)
