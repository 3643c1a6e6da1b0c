"""Opening saved answers."""

from pathlib import Path

from linsep import checker
from linsep.checker import CertificateError, Json
from linsep.document import reading, writing
from linsep.errors import InputError
from linsep.model.answers import Decision
from linsep.readers.decoding import opened
from linsep.result.base import Answer
from linsep.result.searches import ClosestResult, DegreeResult, NetworkResult
from linsep.result.training import TrainResult
from linsep.result.verdict import Result
from linsep.solve.decide import decide


class Rejected(InputError, CertificateError):
    """A saved answer that the checker does not accept."""


def load(path: str | Path) -> list[Answer]:
    """The answers saved in a file, each checked again."""
    answers: list[Answer] = []
    with opened(path) as stream:
        try:
            for document in checker.read_answers(stream):
                writing.accept(document)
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
    function, convention = reading.function(document), document["convention"]
    # A network written by hand need not state a verdict.
    decision: Decision = (
        reading.decision(document) if "verdict" in document else decide(function, convention)
    )
    match document["question"]:
        case "network":
            return NetworkResult(function, convention, decision, reading.network(document))
        case "degree":
            return DegreeResult(function, convention, decision, reading.polynomial(document))
        case "closest":
            return ClosestResult(function, convention, decision, reading.nearest(document))
        case "train":
            return TrainResult(function, convention, decision, reading.training(document))
    return Result(function, convention, decision, reading.weight_bound(document))
