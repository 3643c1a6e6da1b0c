"""What holds for every question: the common keys, the closed schema, and stored answers."""

import copy
import json
import random

import pytest

from linsep import kernel
from linsep.kernel.answers import RULES, rule
from tests.kernel.forging import AND, GONE, XOR, assert_rejected, changed, forgeries, table
from tests.support import ROOT

FILES = [ROOT / "tests/stored/answers-1.jsonl", *sorted(ROOT.glob("proofs/*/certificate.json"))]
STORED = [json.loads(line) for line in FILES[0].read_text(encoding="utf-8").splitlines()]

IN_PROCESS = XOR | {"core": [row | {"x": tuple(row["x"])} for row in XOR["core"]]}


@forgeries(
    (IN_PROCESS, {"core.3.hint": 1}, "in core.3, the key 'hint' is unknown"),
    (IN_PROCESS, {"core.3.hint": 1, "core.3.y": GONE}, "in core.3, the key 'hint' is unknown"),
    (IN_PROCESS, {"core.3.multiplier": 1.0}, "in core.3.multiplier, 1.0 is not a number"),
    (IN_PROCESS, {"core.3.x": (1, True)}, "in core.3.x.1, True is not a number"),
    (IN_PROCESS, {"core.0.x": (0, False)}, "in core.0.x.1, False is not a number"),
    (IN_PROCESS, {"core": lambda rows: [r | {"hint": 1} for r in rows]}, "in core.0, the key"),
    (IN_PROCESS, {"core": lambda rows: (*rows, 1)}, "in core.4, 1 is not an object"),
    (IN_PROCESS, {"core.3": 1}, "in core.3, 1 is not an object"),
    (IN_PROCESS, {"core": {}}, "in core, {} is not a list"),
    (AND, {"format": 2}, "the format 2 is unknown"),
    (AND, {"format": True}, "the format True is unknown"),
    (AND, {"question": "oracle"}, "the question 'oracle' is unknown"),
    (AND, {"question": ["check"]}, r"the question \['check'\] is unknown"),
    (AND, {"verdict": "unknown"}, "unknown, which proves nothing"),
    (AND, {"verdict": "likely"}, "in verdict, 'likely' is not one of separable, not-separable"),
    (AND, {"convention": "le"}, "in convention, 'le' is not one of ge, gt"),
    (AND, {"convention": GONE}, "the key 'convention' is missing"),
    (AND, {"surprise": 1}, "the key 'surprise' is unknown"),
    (AND, {"inputs": ["a", "a"]}, "two inputs have the same name"),
    (AND, {"inputs": "ab"}, "in inputs, 'ab' is not a list"),
    (AND, {"inputs.1": 2}, "in inputs.1, 2 is not text"),
    (AND, {"function": []}, r"in function, \[\] is not an object"),
    (AND, {"function.kind": "oracle"}, "the kind 'oracle' is unknown"),
    (AND, {"function.kind": {}}, "the kind {} is unknown"),
    (AND, {"function.hint": 1}, "in function, the key 'hint' is unknown"),
    (XOR, {"core.2.hint": 1}, "in core.2, the key 'hint' is unknown"),
    (XOR, {"core.2": 1}, "in core.2, 1 is not an object"),
    (XOR, {"core.1.line": -1}, "in core.1.line, a number is negative"),
    (XOR, {"core.1.y": True}, "in core.1.y, True is not a number"),
    (XOR, {"core.1.x.0": False}, "in core.1.x.0, False is not a number"),
    (XOR, {"core.1.y": GONE}, "in core.1, the key 'y' is missing"),
    (AND, {"name": 5}, "in name, 5 is not text"),
    (AND, {"notes": [[]]}, "in notes.0, .* is not text"),
    (AND, {"notation": "polish"}, "in notation, 'polish' is not one of"),
    (AND, {"encoding": {"hint": 1}}, "in encoding, the key 'hint' is unknown"),
    (AND, {"encoding": {"sources": [{"name": "a", "number": 1, "hint": 1}]}}, "sources.0, the key"),
    (AND, {"encoding": {"labels": [["int"]]}}, "a label is not the name of a type and a text"),
    (AND, {"encoding": {"labels": [["int", 1]]}}, "in encoding.labels.0.1, 1 is not text"),
    (XOR, {"core.1.line": 2**63}, "in core.1.line, a count is too large"),
    (AND, {"assurance": "trust me"}, "neither checked nor solver"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_only_an_object_is_an_answer():
    with pytest.raises(kernel.CertificateError, match="7 is not an answer"):
        kernel.check(7)


def test_an_answer_may_promise_less_than_it_proves():
    for assurance in ("checked", "solver"):
        assert kernel.check(AND | {"assurance": assurance})[0].checked


@pytest.mark.parametrize(
    ("kind", "mark", "notation"), [("truth", "point", "bias"), ("category", "comma", "threshold")]
)
def test_descriptions_of_the_right_shape_are_accepted(kind, mark, notation):
    source = {"name": "a", "number": 1, "kind": kind, "levels": ["p"], "unit": "", "as_typed": True}
    encoding = {"sources": [source], "label_columns": [2], "unused_columns": [3], "decimal": mark}
    encoding |= {"labels": [["int", "1"]], "first_index": 2**63 - 1}
    assert kernel.check(AND | {"encoding": encoding, "notation": notation})


def test_checking_leaves_the_answer_as_it_was():
    given = changed(AND, {"weights.0": "1", "bias": "-2.0"})
    before = copy.deepcopy(given)
    assert kernel.check(given)
    assert given == before


def test_running_out_of_memory_is_no_rejection():
    def exhausted():
        raise MemoryError

    with pytest.raises(kernel.TooLarge, match="memory ran out"):
        kernel.check(XOR, exhausted)


def test_a_question_has_one_rule():
    with pytest.raises(RuntimeError, match="check has two rules"):
        rule("check", {}, {})(RULES["check"].check)


def test_the_description_comes_from_the_function_and_not_its_name():
    assert kernel.describe(XOR | {"name": "and", "inputs": ["a", "é\n"]}) == (
        r"the column 0110, over the inputs ('a', '\xe9\n')"
    )
    assert kernel.describe(AND | table("0" * 2**12)).endswith("'x11', 'x12')")
    assert kernel.describe(AND | table("0" * 2**13)).endswith("('x1', 'x2', 'x3', ... 13 in all)")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.parent.name)
def test_stored_answers_are_accepted(path):
    with open(path, "rb") as stream:
        for answer in kernel.read_answers(stream):
            assert kernel.check(answer)[0].checked


def places(value, prefix=""):
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield f"{prefix}{step}", value[step]
            yield from places(value[step], f"{prefix}{step}.")


@pytest.mark.parametrize("answer", STORED, ids=lambda answer: answer["question"])
def test_every_object_in_an_answer_is_closed(answer):
    objects = [path for path, value in places(answer) if isinstance(value, dict)]
    for path in objects[:30]:
        assert_rejected(answer, {f"{path}.surprise": 1}, "the key 'surprise' is unknown")


@pytest.mark.parametrize("answer", STORED, ids=lambda answer: answer["question"])
def test_junk_anywhere_is_rejected_cleanly_or_changes_no_verdict(answer):
    rng = random.Random(0)
    junk = [GONE, None, -1, 0, 10**30, -(10**5000), "x", "", [], [[]], [10**5000], {}, True, 0.5]
    verdicts = {claim.text for claim in kernel.check(answer) if "separable" in claim.text}
    for path, _ in rng.choices(list(places(answer)), k=80):
        try:
            found = kernel.check(changed(answer, {path: rng.choice(junk)}))
        except kernel.CertificateError:
            continue
        assert {claim.text for claim in found if "separable" in claim.text} == verdicts


def test_one_claim_that_is_not_proved_keeps_an_answer_from_being_accepted():
    proved, unproved = kernel.Claim("checked", "this"), kernel.Claim("solver", "that")
    assert "accepted" in kernel.claims_report(
        "f", [proved, kernel.Claim("not checked", "a remark")]
    )
    assert "proved only in part" in kernel.claims_report("f", [proved, unproved])
