"""Checking one answer: its schema, then its function, then the rule of its question.

Each question registers its rule here, with `rule`. A rule raises `CertificateError` at the first
fault, and otherwise gives the claims that the answer makes, each with what it rests on.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from linsep.kernel.functions import FUNCTION, HINTS, read_function
from linsep.kernel.schema import DESCRIPTIONS, FLAG, INTEGER, TEXT, TEXTS, OneOf, Record, Shape
from linsep.kernel.values import CertificateError, Json, Tick, TooLarge, need, no_limit, shown

# An answer may state more than it proves. Such a claim is "solver" if a solver vouched for it, and
# otherwise "unproved". "not checked" is for how the answer came about, on which no conclusion
# rests.
Assurance = Literal["checked", "solver", "unproved", "not checked"]

GE = "convention ge: a unit fires at a score of 0 or more"
GT = "convention gt: a unit fires at a score above 0"
STRICT = "convention strict: true rows score above 0, and false rows below"
FIRING = {"ge": GE, "gt": GT, "strict": STRICT}
NO_BIAS = "no bias: the bias of every unit is 0"


@dataclass(frozen=True, slots=True)
class Claim:
    assurance: Assurance
    text: str  # it names the keys of the answer that it speaks of

    @property
    def checked(self) -> bool:
        return self.assurance == "checked"

    def assuming(self, *assumptions: str) -> "Claim":
        """The claim with the settings that it depends on, so that it is true when quoted alone."""
        listed = "; ".join(assumptions)
        return Claim(self.assurance, f"{self.text} ({listed})") if listed else self

    def __str__(self) -> str:
        if self.assurance == "solver":
            return f"NOT checked: {self.text}, on the solver's word"
        return f"{'checked' if self.checked else 'NOT checked'}: {self.text}"


class Units(NamedTuple):
    """The units that an answer speaks of: whose rows may score 0, and whether the bias is free."""

    convention: str
    bias: bool = True

    def least(self, y: int) -> int:
        """1 if a row with this output must keep off the boundary, and else 0."""
        return int(self.convention != ("ge" if y else "gt"))

    @property
    def readings(self) -> tuple[bool, ...]:
        """A separator is right whether it fires above 0 (True) or from 0 on (False), as listed."""
        return (False, True) if self.convention == "strict" else (self.convention == "gt",)

    @property
    def assumptions(self) -> tuple[str, ...]:
        firing = FIRING[self.convention]
        return (firing,) if self.bias else (firing, NO_BIAS)


def all_proved(claims: Iterable[Claim]) -> bool:
    """Whether an answer with these claims may be called accepted."""
    return all(claim.assurance in ("checked", "not checked") for claim in claims)


def claims_report(subject: str, claims: list[Claim]) -> str:
    word = "accepted" if all_proved(claims) else "proved only in part"
    return "\n  ".join([f"{word}: {subject}", *map(str, claims)])


def bound_claims(what: str, found: int, stated: int, proved: int, *assumptions: str) -> list[Claim]:
    """The claim that `what`, of which the answer has `found`, cannot go below `stated`."""
    need(stated <= found, "the lower bound is above the answer")
    if stated == 0:
        return []
    assurance: Assurance = "checked" if stated <= proved else "solver"
    return [Claim(assurance, f"{what}: no fewer than {shown(stated)}").assuming(*assumptions)]


FORMAT = 1  # it stays, since new keys are optional

# A unit fires at a score of 0 or more ("ge"), or strictly above 0 ("gt").
ALWAYS: dict[str, Shape] = {
    "format": INTEGER,
    "question": TEXT,
    "inputs": TEXTS,
    "convention": OneOf("ge", "gt"),
    "function": FUNCTION,
}
SOMETIMES: dict[str, Shape] = {"assurance": TEXT, "within_tolerance": FLAG, **HINTS, **DESCRIPTIONS}
# The further keys of a question that is also about `strict` units, or about units with no bias.
ANY_CONVENTION: dict[str, Shape] = {"convention": OneOf("ge", "gt", "strict")}
BIAS_OPTION: dict[str, Shape] = {"no_bias": FLAG}

# From the function, the answer as its schema read it, and the units that it means, to the claims.
RuleCheck = TypeVar("RuleCheck", bound=Callable[[Any, Json, Units], list[Claim]])


class Rule(NamedTuple):
    schema: Record
    subject: Callable[[Json, Tick], Any]
    check: Callable[[Any, Json, Units], list[Claim]]


RULES: dict[str, Rule] = {}


def rule(
    question: str,
    required: Mapping[str, Shape],
    optional: Mapping[str, Shape],
    subject: Callable[[Json, Tick], Any] = read_function,
) -> Callable[[RuleCheck], RuleCheck]:
    """Register the rule of a question, with the keys that its answers add to the common ones.

    A question about something other than a two-class function gives its own shape for `function`,
    and a `subject` that builds it. `str` of the subject describes it.
    """

    def register(check: RuleCheck) -> RuleCheck:
        if question in RULES:
            raise RuntimeError(f"{question} has two rules")
        schema = Record({**ALWAYS, **required}, {**SOMETIMES, **optional})
        RULES[question] = Rule(schema, subject, check)
        return check

    return register


def rule_for(answer: Any) -> Rule:
    if not isinstance(answer, dict):
        raise CertificateError(f"{shown(answer)} is not an answer")
    stated, question = answer.get("format"), answer.get("question")
    if type(stated) is not int or stated != FORMAT:
        raise CertificateError(f"the format {shown(stated)} is unknown")
    if not isinstance(question, str) or question not in RULES:
        raise CertificateError(f"the question {shown(question)} is unknown")
    return RULES[question]


def check(answer: Any, tick: Tick = no_limit) -> list[Claim]:
    """The claims that an answer makes. Raises CertificateError unless its proofs hold.

    >>> function = {"kind": "table", "true": "8", "dont_care": "0"}
    >>> answer = {"format": 1, "question": "check", "inputs": ["a", "b"], "convention": "ge"}
    >>> answer |= {"function": function, "verdict": "separable", "weights": [1, 1], "bias": -2}
    >>> (claim,) = check(answer)
    >>> claim.assurance, claim.text.partition(" (")[0]
    ('checked', 'separable: the weights and bias agree with every defined row')
    """
    schema, subject, check_claims = rule_for(answer)
    need(answer.get("verdict") != "unknown", "the verdict is unknown, which proves nothing")
    try:
        answer = schema.read(answer, tick)
        if answer.get("within_tolerance"):
            need("tolerance" in answer["function"], "it needs a tolerance that the function lacks")
        units = Units(answer["convention"], not answer.get("no_bias"))
        claims = check_claims(subject(answer, tick), answer, units)
    except MemoryError:
        raise TooLarge("the memory ran out") from None
    # An answer may promise less than it proves, and never more.
    stated = answer.get("assurance", "solver")
    if stated != "solver":
        need(stated == "checked", "the assurance is neither checked nor solver")
        for claim in claims:
            need(claim.assurance != "solver", "it says checked, but its bound is not proved")
    return claims


def describe(answer: Json) -> str:
    """The stored function in words. Its name is left out, as nothing vouches for that."""
    schema, subject, _ = rule_for(answer)
    answer = schema.read(answer, no_limit)
    names = [ascii(name) for name in answer["inputs"]]
    if len(names) > 12:
        names = [*names[:3], f"... {len(names)} in all"]
    return f"{subject(answer, no_limit)}, over the inputs ({', '.join(names)})"
