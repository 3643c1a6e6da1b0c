import csv
import os
import shlex
from pathlib import Path

import pytest


def entries():
    if not os.environ.get("LINSEP_CORPUS"):
        return []
    with Path(os.environ["LINSEP_CORPUS"], "EXPECTED.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    return [row for row in rows if row["file"] != "wide/voter.aig"]  # see docs/limits.md


@pytest.mark.parametrize("entry", entries(), ids=lambda entry: entry["file"])
def test_public_files_get_their_known_verdicts(entry, corpus, cli):
    ran = cli("check", corpus / entry["file"], *shlex.split(entry["options"]), "--json")
    assert ran.status == 0
    letters = {"separable": "S", "not-separable": "N"}
    assert "".join(letters[answer["verdict"]] for answer in ran.answers) == entry["verdicts"]


def test_the_classroom_data_trains_as_it_stands_and_on_two_features(corpus, cli, tmp_path):
    data = corpus / "data/perceptron.csv"
    assert cli("train", data, "--json").answers[0]["outcome"] == "converged"
    (answer,) = cli(
        "train", data, "--inputs", "Feature2,Feature3", "--plot", "a.svg", "--json"
    ).answers
    assert (answer["outcome"], answer["inputs"]) == ("converged", ["Feature2", "Feature3"])
    assert "the last boundary" in (tmp_path / "a.svg").read_text("utf-8")
