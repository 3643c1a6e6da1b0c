"""A verification as a page, to hand back to its author."""

from linsep.present.blocks import Figure, WriteUp
from linsep.present.subject import Subject
from linsep.questions.verify.answer import Verification
from linsep.questions.verify.attempts import OwnNetwork, OwnRefutation, OwnUnit
from linsep.questions.verify.report import findings, outcome

_CLAIMS = {OwnUnit: "This unit ", OwnRefutation: "No perceptron ", OwnNetwork: "This network "}


def verification_write_up(found: Verification) -> WriteUp:
    subject = Subject(found.function)
    claim = subject.theorem(_CLAIMS[type(found.attempt)], *subject.computes, ".")
    blocks = [*claim.blocks, *findings(found, subject.function), Figure()]
    return WriteUp(f"{subject.title}: {outcome(found)}", blocks)
