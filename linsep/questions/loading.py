"""Opening saved answers."""

from pathlib import Path

from linsep import kernel
from linsep.errors import InputError
from linsep.kernel import CertificateError, Json
from linsep.model import from_json, to_json
from linsep.model.answers import Decision
from linsep.model.stored_functions import function_from_json
from linsep.questions.check.answer import Result
from linsep.questions.contract import Answer
from linsep.questions.network.answer import ClosestResult, DegreeResult, NetworkResult
from linsep.questions.train.answer import TrainResult
from linsep.readers.decoding import opened
from linsep.solve.decide import decide


class Rejected(InputError, CertificateError):
    """A saved answer that the checker does not accept."""


def load(path: str | Path) -> list[Answer]:
    """The answers saved in a file, each checked again."""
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
    function, convention = function_from_json(document), document["convention"]
    # A network written by hand need not state a verdict.
    decision: Decision = (
        from_json.decision(document) if "verdict" in document else decide(function, convention)
    )
    match document["question"]:
        case "network":
            return NetworkResult(function, convention, decision, from_json.network(document))
        case "degree":
            return DegreeResult(function, convention, decision, from_json.polynomial(document))
        case "closest":
            return ClosestResult(function, convention, decision, from_json.nearest(document))
        case "train":
            return TrainResult(function, convention, decision, from_json.training(document))
    return Result(function, convention, decision, from_json.weight_bound(document))
