"""`linsep verify`. Saved answers go to the checker as they are; an attempt goes to `verify`."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from linsep import kernel
from linsep.answers.reading import Reading
from linsep.answers.runner import Question, Runner
from linsep.answers.sameness import Against
from linsep.commands import options, terminal
from linsep.commands.request import (
    DOCUMENTS,
    Delivery,
    take_delivery,
    take_reader,
    view_option,
    write_up_options,
)
from linsep.errors import Ambiguous, InputError, Undecided, whole_number
from linsep.kernel import CertificateError, Claim, Json
from linsep.model import documents
from linsep.model.answers import ConventionName
from linsep.model.numbers import counted
from linsep.present.wording import visible
from linsep.questions.loading import load
from linsep.questions.registry import result_class
from linsep.questions.verify.answer import VERIFY_SECONDS, verify
from linsep.questions.verify.attempts import activation_of
from linsep.readers.decoding import opened
from linsep.runtime.files import refuse_to_replace
from linsep.runtime.limits import time_limit

_FORMATS = [*DOCUMENTS, "lean"]


@options.function_command("verify")
@click.argument("source", metavar="FILE|FUNCTION")
@click.option("--against", metavar="FUNCTION", help="Confirm too that the answers are about it.")
@click.option("--weights", metavar="W1,W2", help="Try these weights on FUNCTION: 2, -0.5 or 1/3.")
@click.option("--bias", metavar="B", help="The bias that goes with --weights.  [default: 0]")
@click.option("--threshold", metavar="T", help="A threshold, in place of --bias.")
@click.option("--rows", metavar="1,2,2*4", help="Try a refutation: rows of `linsep constraints`.")
@click.option(
    "--layers",
    metavar="W1,W2,B;...",
    help="Try a network: each hidden unit and then the output unit, as weights and a bias.",
)
@click.option("--skip", is_flag=True, help="The output unit of --layers sees the inputs too.")
@click.option(
    "--activation", metavar="NAME", help="Of hidden units: step (the default), sign or relu."
)
@click.option("--outputs", metavar="0110", help="Try these as the outputs of the given --weights.")
@click.option(
    "--steps", metavar="W1,W2,B;...", help="Try a run: the weights and bias after each row."
)
@click.option("--rule", metavar="NAME", help="For --steps: online (the default), batch or sign.")
@click.option("--rate", metavar="R", help="For --steps.  [default: 1]")
@click.option("--start", metavar="W1,W2[,B]", help="For --steps.  [default: zero]")
@click.option("--epochs", type=int, metavar="N", help="For --steps.  [default: the whole run]")
@click.option(
    "--exercise", type=int, metavar="K", help="The answer is to exercise K of the sheet in FILE."
)
@write_up_options(_FORMATS)
@view_option(
    neuron="a unit with its weights",
    weights="its place in weight space",
    regions="a network's lines",
    hidden="its hidden space",
)
@options.any_convention
@options.no_bias
@options.timeout(VERIFY_SECONDS)
@options.as_json
@options.reading
def command(
    source: str,
    against: str | None,
    exercise: int | None,
    activation: str | None,
    convention: ConventionName,
    no_bias: bool,
    timeout: float,
    as_json: bool,
    **given: Any,
) -> int:
    """Check saved answers again, or someone's own.

    \b
    Examples:
      linsep verify xor.json --against "a ^ b"
      linsep verify and --weights 1,1 --threshold 1.5
      linsep verify xor --rows 1,2,3,4
      linsep verify my-network.json --against xor -o feedback.pdf
      linsep verify and --epochs 1 --steps "0,0,-1; 0,0,-1; 0,0,-1; 1,1,0"
      linsep verify answers.json --exercise 3 --outputs 0110
    """
    delivery = take_delivery(given, source, _FORMATS)
    for target in filter(None, (delivery.path, delivery.figure) if against else ()):
        refuse_to_replace(str(against), target)
    stated = convention if _was_typed("convention") else None
    if exercise is not None or any(map(_was_typed, given.keys() - Reading.__annotations__.keys())):
        if against is not None:
            raise click.UsageError(
                "--against is for saved answers; --weights and the like are for a FUNCTION."
            )
        if not _was_typed("notation"):
            del given["notation"]
        if no_bias and given["bias"] is not None:
            raise click.UsageError("--no-bias does not go with --bias.")
        given["bias"] = False if no_bias else given["bias"]
        asked = source if exercise is None else _exercise(source, exercise)
        found = verify(asked, activation=activation, convention=stated, timeout=timeout, **given)
        delivery.show(found, as_json=as_json)
        return terminal.ANSWERED if found.accepted else terminal.UNMET
    meant = None if against is None else Against(against, take_reader(given))
    saved = _SavedAnswers(meant, stated, no_bias, activation, timeout, as_json, delivery)
    return saved.verify(source)


def _exercise(path: str, number: int) -> Any:
    sheet = load(path)
    return sheet[whole_number(number, "--exercise", 1, len(sheet)) - 1]


def _has_no_bias(document: Json) -> bool:
    return bool(document.get("no_bias")) or {"kind": "no-bias"} in document.get("conditions", ())


def _was_typed(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


_OWN_NETWORK_KEYS = {"layers", "activation", "skip", "convention"}


@dataclass(frozen=True)
class _SavedAnswers:
    against: Against | None
    convention: ConventionName | None  # if the user stated one
    no_bias: bool
    activation: str | None
    timeout: float
    as_json: bool
    delivery: Delivery

    def verify(self, path: str) -> int:
        statuses: Counter[int] = Counter()
        time_limit(self.timeout)  # refuses a bad limit before any answer is read
        opened_it = False
        try:
            with opened(path) as stream:
                opened_it = True
                for document in kernel.read_answers(stream):
                    statuses[self._one(document, statuses.total() + 1)] += 1
        except CertificateError as error:
            statuses[self._refuse(statuses.total() + 1, error)] += 1
        except InputError as error:
            if opened_it or "." in path:
                raise
            raise InputError(f"{error} For a FUNCTION, add --weights or --rows.") from None
        if statuses.total() > 1 and not self.as_json:
            total = counted(statuses.total(), "answer")
            terminal.show(f"{statuses[terminal.ANSWERED]:,} of {total} accepted.")
        # As for the checker alone, a wrong answer is worse than one that is left open.
        return terminal.UNMET if statuses[terminal.UNMET] else terminal.worst_status(statuses)

    def _one(self, document: Any, number: int) -> int:
        bare = isinstance(document, dict) and "layers" in document and "function" not in document
        if (self.delivery.format or self.delivery.figure) and (number > 1 or not bare):
            raise InputError("-o, --format and --plot are for one answer of someone's own.")
        try:
            if bare:
                return self._own_network(document, number)
            with time_limit(self.timeout):
                claims = documents.accept(document)
                self._confirm_options(document["convention"], document.get("activation"))
                if self.no_bias and not _has_no_bias(document):
                    raise CertificateError("its units have a bias, and --no-bias asks for none")
                if self.against:
                    claims.append(_same_function(document, self.against))
        except (CertificateError, Undecided) as error:
            return self._refuse(number, error)
        function, proved = kernel.describe(document), kernel.all_proved(claims)
        if self.as_json:
            listed = [
                {"checked": claim.checked, "assurance": claim.assurance, "claim": claim.text}
                for claim in claims
            ]
            reason = {} if proved else {"reason": "it states more than the checker has confirmed"}
            _show_json(number, accepted=proved, **reason, function=function, claims=listed)
        else:
            terminal.show(kernel.claims_report(function, claims))
        return terminal.ANSWERED if proved else terminal.UNDECIDED

    def _confirm_options(self, convention: ConventionName, activation: str | None) -> None:
        for option, stored in ("convention", convention), ("activation", activation):
            if (asked := getattr(self, option)) not in (None, stored):
                raise CertificateError(
                    f"its {option} is {stored or 'not stated'}, and --{option} asks for {asked}"
                )

    def _own_network(self, document: Json, number: int) -> int:
        """A network written by hand need only give its layers."""
        if self.against is None:
            raise InputError(
                "A network alone needs the function that it should compute. Give it with --against."
            )
        if unknown := document.keys() - _OWN_NETWORK_KEYS:
            raise CertificateError(f"the key {min(unknown)!r:.40} is unknown in a bare network")
        convention = document.get("convention", self.convention or "ge")
        activation = document.get("activation", self.activation)
        self._confirm_options(convention, activation)
        runner = Runner(self.against.reader, self.against.source)
        function = runner.answer(Question(runner.with_doubts, compared=False))
        activation = activation_of(function, activation)  # one that is refused is not wrong
        try:
            found = verify(
                function,
                layers=document["layers"],
                activation=activation,
                skip=document.get("skip", False),
                convention=convention,
                bias=False if self.no_bias else None,
                timeout=self.timeout,
            )
        except Ambiguous:
            raise
        except InputError as error:
            raise CertificateError(str(error)) from None
        if self.as_json:
            _show_json(number, **json.loads(found.to_json()))
        elif self.delivery.leaves_report:
            terminal.show(found)
        self.delivery.deliver(found, first=True, as_json=self.as_json)
        return terminal.ANSWERED if found.accepted else terminal.UNMET

    def _refuse(self, number: int, error: Exception) -> int:
        undecided = isinstance(error, Undecided)
        if self.as_json:
            _show_json(number, accepted=False, reason=str(error))
        else:
            word = "undecided" if undecided else "rejected"
            terminal.show(visible(f"{word}: answer {number}: {error}"))
        return terminal.UNDECIDED if undecided else terminal.UNMET


def _same_function(document: Json, against: Against) -> Claim:
    question = document["question"]
    verdict_only = question in ("check", "multiclass") and "lower_bound" not in document
    sameness, claim = against.confirmed(
        partial(result_class(question)._compared, document),
        document.get("verdict") if verdict_only else None,
    )
    if sameness == "different":
        raise CertificateError(
            "it is about another function than the one given with --against. If it was made with "
            "options such as --label or --bipolar, repeat them"
        )
    if sameness == "same, taken more exactly":
        claim += ", but the answer takes its values as more exact than they are read now"
    return Claim("solver" if sameness == "same by Z3" else "checked", claim)


def _show_json(number: int, **entries: Any) -> None:
    head = {"format": kernel.FORMAT, "question": "verify", "answer": number}
    terminal.show(json.dumps(head | entries))
