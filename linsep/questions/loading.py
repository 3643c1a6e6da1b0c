"""Opening saved answers."""

from pathlib import Path
from typing import Any

from linsep import kernel
from linsep.errors import InputError
from linsep.kernel import CertificateError, Json
from linsep.model import to_json
from linsep.model.stored_functions import function_from_json
from linsep.questions.contract import Answer
from linsep.questions.registry import result_class
from linsep.readers.decoding import opened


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
                to_json.accept(document)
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
    return kind._from_document(function_from_json(document), document)
