from linsep.kernel.answers import GE
from tests.kernel.forging import (
    GONE,
    XOR_CORE,
    answer,
    assert_rejected,
    claims,
    forgeries,
    table,
    unit,
)

STEP = {"epoch": 1, "x": [0, 0], "y": 0, "score": 0, "output": 1, **unit([0, 0], "-0.1")}
RUN = {"rule": "online", "rate": "0.1", "start": [0, 0, 0], "threshold": None, "errors": [2]}
RUN |= {"period": 0, "novikoff": 51, "trace": [STEP]}


def trained(column, outcome, verdict, found, **keys):
    keys |= {"outcome": outcome, "verdict": verdict, "updates": 2, "run": RUN, **found}
    return answer("train", table(column), **keys)


CONVERGED = trained("0001", "converged", "separable", unit(["0.2", "0.1"], "-0.3"))
CYCLE = trained("0110", "cycle", "not-separable", unit([0, 0], 0), core=XOR_CORE)
SEPARATOR = {"verdict": "separable", **unit([1, 1], -2)}
STOPPED = trained("0001", "stopped", "separable", unit([1, 1], 0), check=SEPARATOR)
STOPPED["run"] = RUN | {"rule": "batch"}
REFUTATION = {"verdict": "not-separable", "core": XOR_CORE}
HOPELESS = trained("0110", "stopped", "not-separable", unit([1, 1], 0), check=REFUTATION)


@forgeries(
    (CONVERGED, {"bias": "-0.2"}, "the weights get a row wrong"),
    (CONVERGED, {"convention": "gt"}, "the weights get a row wrong"),
    (CONVERGED, {"run.threshold": "high"}, "in run.threshold, 'high' is not a number"),
    (CONVERGED, {"outcome": "cycle"}, "cannot cycle on a separable function"),
    (CONVERGED, {"outcome": "bored"}, "'bored' is not one of"),
    (CONVERGED, {"core": XOR_CORE}, "the verdict calls for none"),
    (CONVERGED, {"check": SEPARATOR}, "only a run that was stopped has a check"),
    (CONVERGED, {"run.hint": 1}, "in run, the key 'hint' is unknown"),
    (CONVERGED, {"run.rule": "delta"}, "'delta' is not one of"),
    (CONVERGED, {"run.signed": 1}, "in run.signed"),
    (CONVERGED, {"run.novikoff": -1}, "in run.novikoff, a number is negative"),
    (CONVERGED, {"run.trace.0.output": True}, "in run.trace.0.output, True is not 0 or 1"),
    (CONVERGED, {"run.trace.0.output": 2}, "in run.trace.0.output, 2 is not 0 or 1"),
    (CONVERGED, {"run.trace.0.epoch": 2**63}, "a count is too large"),
    (CONVERGED, {"run.trace.0.weights": [0]}, "a unit has 1 weights"),
    (CONVERGED, {"run.trace.0.x": [0]}, "a row of the trace does not have"),
    (CONVERGED, {"run.start": [0, 0]}, "the start is not the weights and a bias"),
    (CONVERGED, {"run.start": [0] * 4}, "start is not the weights and a bias"),
    (CONVERGED, {"run.trace.0.x": [0] * 3}, "row of the trace does not have"),
    (CYCLE | {"no_bias": True}, {"bias": 1}, "the run ends with a bias"),
    (CYCLE | {"no_bias": True}, {"bias": -1}, "but says no bias"),
    (HOPELESS, {"verdict": "separable"}, "two verdicts differ"),
    (CYCLE, {"weights": []}, "a unit has 0 weights"),
    (CYCLE, {"outcome": "converged"}, "converges only on a separable function"),
    (CYCLE, {"core.0.multiplier": 5}, "the core does not balance"),
    (STOPPED, {"check": GONE}, "needs a check"),
    (STOPPED, {"core": XOR_CORE}, "no core of its own"),
    (STOPPED, {"verdict": "not-separable"}, "the two verdicts differ"),
    (STOPPED, {"check.bias": 0}, "the weights get a row wrong"),
    (STOPPED, {"convention": "gt"}, "the weights get a row wrong"),
    (STOPPED, {"check.core": XOR_CORE}, "the verdict calls for none"),
    (HOPELESS, {"check.bias": 0}, "it has weights or a bias"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_only_the_weights_of_a_run_that_converged_are_called_right():
    course = ("not checked", "the course of the run, its count of updates and their bound")
    last = ("not checked", "the weights and bias at which the run ended")
    right = "separable: the weights and bias agree with every defined row"
    apart = "separable: the other weights and bias, under `check`, agree with every defined row"
    assert claims(CONVERGED) == [("checked", f"{right} ({GE})"), course]
    assert claims(STOPPED) == [("checked", f"{apart} ({GE})"), last, course]
    for refuted in (CYCLE, HOPELESS):
        assert claims(refuted)[0][1].startswith("not separable")
        assert claims(refuted)[1:] == [last, course]
