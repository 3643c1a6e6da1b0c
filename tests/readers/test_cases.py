"""Small files that are easy to misread. CASES.tsv gives each one's right answer and its pitfall."""

import csv
import shlex
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("cases")
with (FOLDER / "CASES.tsv").open(encoding="utf-8") as stream:
    CASES = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
LETTERS = {"separable": "S", "not-separable": "N"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_file_gets_its_answer_or_a_short_refusal_that_names_the_cause(case, cli):
    path = FOLDER / case["file"]
    ran = cli("check", path, *shlex.split(case["arguments"]), "--json")
    if ran.status or not case["verdicts"]:
        message = ran.err.replace(str(path), "")
        assert (ran.status, ran.out) == (2, "")
        assert case["or_refusal_names"], message
        assert case["or_refusal_names"] in message, message
        assert len(message) < 600
        return
    assert "".join(LETTERS[answer["verdict"]] for answer in ran.answers) == case["verdicts"]
    inputs = ran.answers[0]["inputs"]
    assert case["inputs"] in ("", str(len(inputs)), ",".join(inputs))
