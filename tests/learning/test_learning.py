from fractions import Fraction

import pytest

import linsep
from tests.support import all_columns, assert_certified, labelled, output


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize("rule", ["online", "batch"])
def test_training_converges_exactly_on_the_separable_functions(rule, convention):
    for column in all_columns(3):
        run = linsep.train(column, rule=rule, convention=convention)
        assert run.outcome == ("converged" if linsep.check(column).separable else "cycle")
        assert_certified(run, labelled(column))
        if run.outcome == "converged" and rule == "online":
            assert run.updates <= run.novikoff


def test_the_trace_is_the_rule_worked_by_hand():
    run = linsep.train("or", rate=0.1, start=[0.3, -0.2, 0.05], trace=True)
    weights, bias, rate = (Fraction(3, 10), Fraction(-1, 5)), Fraction(1, 20), Fraction(1, 10)
    for step, (x, y) in zip(run.trace, labelled([0, 1, 1, 1]) * run.epochs, strict=True):
        error = y - output(weights, bias, x)
        weights, bias = (
            tuple(w + rate * error * v for w, v in zip(weights, x, strict=True)),
            bias + rate * error,
        )
        assert (step.x, step.output, step.weights, step.bias) == (x, y - error, weights, bias)
    assert (run.weights, run.bias, run.novikoff) == (weights, bias, None)


def test_a_cycle_at_a_fixed_threshold_proves_only_that(cli):
    ran = cli("train", "and", "--threshold", 1)
    assert ran.status == 0
    assert "this run never converges" in ran.out
    assert "separable" not in ran.out
    assert "core" not in cli("train", "and", "--threshold", 1, "--json").answers[0]
    run = linsep.train("and", threshold=1, rate=0.5)
    assert (run.outcome, run.weights, run.bias) == ("converged", (0.5, 0.5), -1)


@pytest.mark.parametrize(
    ("function", "threshold", "said"),
    [
        ("and", None, "More epochs will help"),
        ("xor", None, "will not help"),
        ("and", 5, "promises nothing"),
    ],
)
def test_a_stopped_run_says_whether_more_would_help(function, threshold, said):
    run = linsep.train(function, epochs=1, threshold=threshold)
    assert run.outcome == "stopped"
    assert said in str(run)


@pytest.mark.parametrize(
    "option",
    [["--rate", "0"], ["--rate", "-1"], ["--rate", "fast"], ["--start", "1"], ["--epochs", "0"]],
)
def test_bad_settings(cli, option):
    ran = cli("train", "and", *option)
    assert (ran.status, ran.out) == (2, "")


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in range(1, 10))]
)
def test_rosenblatts_machine_generalises(seed, tmp_path):
    result = linsep.rosenblatt(seed, timeout=None)
    assert result.test_accuracy >= 0.85
    assert result.pixels.function.row_count >= 1500
    assert (result.pixels.separable, result.associations.separable) == (False, True)
    assert (
        result.damage[0].accuracy
        > result.damage[5].accuracy
        > result.damage[-1].accuracy
        == result.chance
    )
    assert "chance: 50.0%" in str(result)
    result.plot(tmp_path / "machine.svg")
    assert "association units removed" in (tmp_path / "machine.svg").read_text("utf-8")
