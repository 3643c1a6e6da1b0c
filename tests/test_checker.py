import copy
import json
import random
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linsep
from linsep import kernel
from tests.support import NEEDS_SPLITS, ROOT, all_rows, columns, document, labelled, output

ANSWERS = {
    "and": lambda: linsep.check("and"),
    "xor": lambda: linsep.check("xor"),
    "partial": lambda: linsep.check("0110?001"),
    "data": lambda: linsep.check([[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]], [1, 0, 1]),
    "line": lambda: linsep.check([[0.5], [1.5]], [0, 1]),
    "circuit": lambda: linsep.check("parity:30"),
    "minimal": lambda: linsep.check(NEEDS_SPLITS, minimal=True),
    "network": lambda: linsep.network("xor"),
    "degree": lambda: linsep.degree("parity:3"),
    "closest": lambda: linsep.closest("parity:3"),
    "train": lambda: linsep.train("xor"),
}
GONE = object()


def changed(answer, path, value):
    answer = copy.deepcopy(answer)
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    holder = answer
    for step in steps:
        holder = holder[step]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value(holder[last]) if callable(value) else value
    return answer


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("and", "weights", [1]),
        ("and", "weights", [1, 1, 0]),
        ("and", "weights.0", "one"),
        ("and", "weights.0", True),
        ("and", "weights.0", 1.0),
        ("and", "weights.0", None),
        ("and", "weights.0", "1e999999999"),
        ("and", "bias", -1),
        ("and", "bias", GONE),
        ("and", "convention", "gt"),
        ("and", "convention", "le"),
        ("and", "verdict", "not-separable"),
        ("and", "verdict", "unknown"),
        ("and", "format", 2),
        ("and", "format", True),
        ("and", "question", "census"),
        ("and", "function.true", "6"),
        ("and", "function.true", "18"),
        ("and", "function.kind", "oracle"),
        ("and", "inputs", ["a", "a"]),
        ("and", "surprise", 1),
        ("xor", "core", []),
        ("xor", "core.0", GONE),
        ("xor", "core.0.x", [0]),
        ("xor", "core.0.x", [0, 0, 0]),
        ("xor", "core.0.multiplier", 2),
        ("xor", "core", lambda rows: [row | {"multiplier": 0} for row in rows]),
        ("xor", "core", lambda rows: [row | {"multiplier": -1} for row in rows]),
        ("xor", "core", lambda rows: [row | {"multiplier": "1/2"} for row in rows]),
        ("xor", "core", lambda rows: [row | {"y": 1 - row["y"]} for row in rows]),
        ("xor", "core", lambda rows: [row | {"x": [2 * v for v in row["x"]]} for row in rows]),
        ("xor", "function.true", "e"),
        ("xor", "function.dont_care", "1"),
        ("partial", "core", [{"x": [1, 0, 0], "y": y, "multiplier": 1} for y in (0, 1)]),
        ("data", "function.columns.1.1", 7),
        ("data", "function.labels.1", 1),
        ("data", "function.scales.0", 0),
        ("line", "weights", lambda weights: [-weights[0]]),
        ("line", "function.scales.0", -10),
        ("circuit", "function.output", lambda literal: literal ^ 1),
        ("circuit", "function.care", 0),
        ("circuit", "function.gates.0.kind", "and"),
        ("circuit", "function.gates.0.of.0", 62),
        ("minimal", "lower_bound", lambda bound: bound + 1),
        ("minimal", "weight_sum", 35),
        ("minimal", "proof", {"rows": [], "splits": []}),
        ("minimal", "proof", GONE),
        ("network", "layers.0.0.bias", 0),
        ("network", "layers.1.0.bias", -1),
        ("network", "hidden", 1),
        ("network", "lower_bound", 3),
        ("network", "skip", True),
        ("degree", "degree", 2),
        ("degree", "terms.1", GONE),
        ("degree", "terms.1.inputs", ["nobody"]),
        ("degree", "core", lambda rows: rows[:4]),
        ("degree", "lower_bound", 4),
        ("closest", "errors", 1),
        ("closest", "bias", 9),
        ("closest", "wrong.0.y", lambda y: 1 - y),
        ("closest", "cores", lambda cores: [cores[0]] * 2),
        ("closest", "cores", []),
        ("train", "outcome", "converged"),
        ("train", "core.0.multiplier", 5),
    ],
)
def test_a_doctored_answer_is_rejected(name, path, value):
    answer = document(ANSWERS[name]())
    assert kernel.check(answer)[0].checked
    with pytest.raises(kernel.CertificateError):
        kernel.check(changed(answer, path, value))


def paths(value, prefix=""):
    steps = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for step in steps:
        yield f"{prefix}{step}"
        yield from paths(value[step], f"{prefix}{step}.")


@pytest.mark.parametrize("name", ANSWERS)
def test_junk_anywhere_is_rejected_or_changes_no_verdict(name, write):
    answer, rng = document(ANSWERS[name]()), random.Random(0)
    junk = [GONE, None, -1, 0, 10**30, "x", "", [], [[]], {}, True, 0.5]
    for path in rng.choices(list(paths(answer)), k=300):
        saved = write("junk.json", json.dumps(changed(answer, path, rng.choice(junk))))
        try:
            (loaded,) = linsep.load(saved)
        except linsep.InputError:
            continue
        assert loaded.verdict == answer["verdict"]


def splits(node, path="proof"):
    if "variable" in node:
        yield path
        yield from (
            found for side in ("below", "above") for found in splits(node[side], f"{path}.{side}")
        )


def test_a_split_must_cover_both_sides():
    answer = document(linsep.check(NEEDS_SPLITS, minimal=True))
    assert "variable" in answer["proof"]
    for path in splits(answer["proof"]):
        for key, value in [("below", GONE), ("at", lambda at: at + 50), ("variable", 99)]:
            with pytest.raises(kernel.CertificateError):
                kernel.check(changed(answer, f"{path}.{key}", value))


@given(
    columns(7), st.lists(st.integers(-9, 9), min_size=8, max_size=8), st.sampled_from(["ge", "gt"])
)
def test_weights_are_accepted_exactly_when_naive_arithmetic_agrees(column, numbers, convention):
    n = len(column).bit_length() - 1
    weights, bias = numbers[:n], numbers[-1]
    own = [output(weights, bias, x, convention) for x in all_rows(n)]
    for table in (column, own, [1 - own[0], *own[1:]], [*own[:-1], None]):
        stored = kernel.stored_function(document(linsep.check(table)))
        right = all(output(weights, bias, x, convention) == y for x, y in labelled(table))
        assert stored.separated((weights, bias), convention == "gt") == right


def test_weights_wrong_on_one_row_in_two_to_the_hundred_are_rejected():
    answer = document(linsep.check("comparator:50"))
    assert kernel.check(answer)[0].checked
    odd_row = " and ".join(f"{'not ' * (i % 2)}x{i}" for i in range(1, 101))
    nearly = document(linsep.check(f"atleast(51, x1..x100) or ({odd_row})"))
    with pytest.raises(kernel.CertificateError, match="row wrong"):
        kernel.check(nearly | {"verdict": "separable", "weights": [1] * 100, "bias": -51})


def test_the_order_of_inputs_is_only_a_hint():
    answer = document(linsep.check("king and atleast(16, m1..m30)"))
    assert kernel.check(answer | {"order": answer["order"][::-1]})[0].checked
    with pytest.raises(kernel.CertificateError):
        kernel.check(answer | {"order": [0, 0, 0], "bias": answer["bias"] + 1})


@pytest.mark.parametrize(("content", "status"), [("good", 0), ("bad", 1), ("", 1), ("[1", 1)])
def test_the_checker_runs_alone(tmp_path, write, content, status):
    shutil.copy(ROOT / "linsep/checker.py", tmp_path)
    good = "\n".join(make().to_json() for make in ANSWERS.values())
    write(
        "answer.json",
        {"good": good, "bad": good.replace('"bias": -2', '"bias": 0')}.get(content, content),
    )
    command = [sys.executable, "-I", "-S", "checker.py", "answer.json"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (status, "")
