from fractions import Fraction

import numpy as np
import pytest

import linsep
from linsep.model.answers import Decision, Unit
from linsep.questions.train import search
from tests.present.pages import words
from tests.support import all_columns, assert_certified, document, labelled, output, refuse_to_check


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize("rule", ["online", "batch", "sign"])
def test_training_converges_exactly_on_the_separable_functions(rule, convention):
    for column in all_columns(3):
        run = linsep.train(column, rule=rule, convention=convention)
        assert run.outcome == ("converged" if linsep.check(column).separable else "cycle")
        assert_certified(run, labelled(column))
        if run.outcome == "converged" and rule != "batch":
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


def test_the_sign_rule_on_and():
    run = linsep.train("and", rule="sign", trace=True)
    assert (run.weights, run.bias, run.updates) == ((3, 2), -4, 18)
    assert "start │ │ 0 0 0 1 0 0 │ -1 0 0 yes │ 0 0 -1" in words(run)


@pytest.mark.parametrize("labels", [("-1", "1"), ("-1", "+1"), ("-1.0", "1.0")])
def test_a_file_labelled_with_signs_trains_as_such(write, labels):
    false, true = labels
    path = write("or.csv", f"a,b,t\n0,0,{false}\n0,1,{true}\n1,0,{true}\n1,1,{true}\n")
    run = linsep.train(path, rate=0.5, trace=True)
    assert "1 0 0 │ -1 0 1 -2 │ 0 0 -1" in words(run)
    assert run.trace == linsep.train("or", trace=True).trace


def test_a_batch_trace_shows_corrections_and_the_weights_that_its_scores_used():
    run = linsep.train("and", rule="batch", trace=True)
    weights, bias = (0, 0), 0
    for step in run.trace:
        assert step.score == np.dot(weights, step.x) + bias
        weights, bias = step.weights, step.bias
    lines = [words(line) for line in str(run).splitlines()]
    assert "1 1 0 │ 0 0 1 -1 │ -1 0 -1 │" in lines
    assert "1 1 1 │ 1 0 1 0 │ 0 0 0 │ -1 -1 -3" in lines


def test_with_a_threshold_the_start_and_the_trace_hold_it():
    run = linsep.train("and", start="0.3,-0.1,0.2", rate=0.1, notation="threshold", trace=True)
    assert run.trace == linsep.train("and", start="0.3,-0.1,-0.2", rate=0.1, trace=True).trace
    assert "1 1 0 │ 0 0.3 1 -1 │ 0.2 -0.1 0.3" in words(run)


def test_a_random_start_is_seeded_and_has_two_decimals(cli):
    starts = [linsep.train("and", start="random", seed=np.int64(s)).run.start for s in range(20)]
    assert len(set(starts)) == 20
    assert all(abs(v) <= 0.5 and (100 * v).denominator == 1 for start in starts for v in start)
    (answer,) = cli("train", "or", "--start", "random", "--seed", 3, "--json").answers
    assert (answer["run"]["start"], answer["run"]["seed"]) == (["-0.26", "0.04", "-0.13"], 3)
    assert linsep.train("and", start="random", threshold=1, epochs=np.int32(2)).bias == -1


def test_a_saved_run_keeps_its_trace(write):
    run = linsep.train("or", rule="batch", bipolar=True, start="random", seed=1, trace=True)
    (loaded,) = linsep.load(write("run.json", run.to_json()))
    assert (document(loaded), loaded.proof()) == (document(run), run.proof())


def test_a_write_up_has_the_steps_even_without_a_trace():
    assert "1 1 1 │ 1 -1 0 1 │ 1 1 0" in words(linsep.train("and").proof())
    long = linsep.train("[9; 5,4,3,2,1]")
    assert f"These are the first 120 of {32 * long.epochs:,} steps" in words(long.proof())


def test_a_run_that_proves_nothing_is_still_written_up(cli):
    told = words(cli("train", "and", "--threshold", 1, "--format", "text").out)
    assert "repeats for ever" in told
    assert "Claim." not in told
    assert "confirmed" not in told


def test_the_last_weights_of_a_stopped_run_are_not_called_right():
    run = linsep.train("and", epochs=1)
    assert "The last weights, which the checker did not test" in str(run)
    assert "by other weights" in str(run)
    told = words(run.proof())
    assert "stopped after 2 updates in 1 epoch, at the unit that outputs 1" in told
    assert "Take the unit that outputs 1 exactly when x₁ + x₂ - 2 ≥ 0" in told


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--rate", "0"], "must be above zero"),
        (["--rate", "-1"], "must be above zero"),
        (["--rate", "fast"], "is not a number"),
        (["--start", "1"], "gives 1 number, but the function has 2 inputs"),
        (["--start", "1", "--notation", "threshold"], "and then the threshold"),
        (["--epochs", "0"], "must be a whole number from 1"),
        (["--seed", "1"], "Add --start random"),
        (["--start", "random", "--seed", "-1"], "must be a whole number of 0 or more"),
    ],
)
def test_bad_settings(cli, options, said):
    ran = cli("train", "and", *options)
    assert (ran.status, ran.out) == (2, "")
    assert said in ran.err


def test_a_cycle_gives_its_core_without_being_run_again(monkeypatch):
    epoch, calls = search._Learner.epoch, []
    monkeypatch.setattr(search._Learner, "epoch", lambda *given: calls.append(1) or epoch(*given))
    run = linsep.train("parity:4")
    assert (run.outcome, run.separable, len(calls)) == ("cycle", False, run.epochs)


def test_a_run_is_kept_when_its_core_is_too_large_to_check(monkeypatch):
    whole = linsep.train("xor")
    refuse_to_check(monkeypatch, lambda answer: True)
    run = linsep.train("xor")
    assert (run.weights, run.updates) == (whole.weights, whole.updates)
    assert (run.verdict, run.finished) == ("unknown", False)
    assert "cannot be checked" in " ".join(str(run).split())


@pytest.mark.parametrize("bias", [True, False])
def test_novikoffs_bound_rests_on_a_checked_separator(monkeypatch, bias):
    wrong = Decision(Unit((1, 1), 0), "z3")
    monkeypatch.setattr("linsep.questions.check.answer.decide", lambda *_, **__: wrong)
    with pytest.raises(linsep.CertificateError):
        linsep.train([[1, -2], [-2, 1]], [1, 0], bias=bias)


def test_a_time_out_before_the_first_epoch_is_an_unknown_verdict():
    run = linsep.train([[0.5, 1], [2, 1], [3, 4.5]], [0, 0, 1], timeout=1e-9)
    assert (run.verdict, run.outcome, run.updates) == ("unknown", "stopped", 0)
    assert "time limit" in str(run)


def test_novikoffs_bound_goes_with_a_separator_that_cannot_be_checked(monkeypatch):
    assert linsep.train("and", epochs=1).novikoff is not None
    refuse_to_check(monkeypatch, lambda answer: True)
    run = linsep.train("and", epochs=1)
    assert (run.verdict, run.novikoff) == ("unknown", None)
