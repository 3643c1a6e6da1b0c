"""`train`: the verdict that a run of the perceptron rule comes with. The run is not replayed.

A run that converged ends at a separator. The corrections of a cycle add up to zero, so they are a
core. A run that was stopped proves nothing, and its verdict has a certificate apart, under `check`.
So has a run that converged on the stored values, but ended within the tolerance of a row.
"""

from linsep.kernel.answers import ANY_CONVENTION, BIAS_OPTION, Claim, Units, rule
from linsep.kernel.functions import Function
from linsep.kernel.schema import (
    BIT,
    COUNT,
    FLAG,
    NATURAL,
    NUMBER,
    NUMBERS,
    ListOf,
    OneOf,
    OrNull,
    Record,
)
from linsep.kernel.values import Json, need
from linsep.kernel.verdicts import (
    ANY_UNIT,
    CORE,
    VERDICT,
    check_verdict,
    for_all_values,
    read_unit,
    refuse_stray_core,
    refuse_stray_unit,
)

TRAINING_STEP = Record(
    {"epoch": COUNT, "x": NUMBERS, "y": BIT, "score": NUMBER, "output": BIT, **ANY_UNIT}
)
TRAINING_RUN = Record(
    {
        "rule": OneOf("online", "batch", "sign"),
        "rate": NUMBER,
        "start": NUMBERS,
        "threshold": OrNull(NUMBER),
        "errors": ListOf(COUNT),
        "period": COUNT,
        "novikoff": OrNull(NATURAL),
        "trace": ListOf(TRAINING_STEP),
    },
    {"signed": FLAG, "seed": NATURAL},
)
COURSE = Claim("not checked", "the course of the run, its count of updates and their bound")
LAST_WEIGHTS = Claim("not checked", "the weights and bias at which the run ended")
SEPARABLE_APART = Claim(
    "checked", "separable: the other weights and bias, under `check`, agree with every defined row"
)


@rule(
    "train",
    {
        "verdict": VERDICT,
        **ANY_CONVENTION,
        "outcome": OneOf("converged", "cycle", "stopped"),
        "updates": COUNT,
        **ANY_UNIT,
        "run": TRAINING_RUN,
    },
    {
        **BIAS_OPTION,
        "core": CORE,
        "check": Record({"verdict": VERDICT}, {**ANY_UNIT, "core": CORE}),
    },
)
def check_train(function: Function, answer: Json, units: Units) -> list[Claim]:
    need_whole_run(answer, function.n)
    need(units.bias or answer["bias"] == 0, "the run ends with a bias, but says no bias")
    too_near = answer["outcome"] == "converged" and "tolerance" in answer["function"]
    if answer["outcome"] == "stopped" or (too_near and "check" in answer):
        return [check_verdict_apart(function, answer, units), LAST_WEIGHTS, COURSE]
    need("check" not in answer, "only a run that was stopped has a check")
    refuse_stray_core(answer)
    if answer["outcome"] == "converged":
        need(answer["verdict"] == "separable", "a run converges only on a separable function")
        return [check_verdict(function, answer, units), COURSE]
    need(answer["verdict"] == "not-separable", "a run cannot cycle on a separable function")
    return [check_verdict(function, answer, units), LAST_WEIGHTS, COURSE]


def need_whole_run(answer: Json, n: int) -> None:
    """Its rows and units prove nothing, but they are shown, so they must fit the inputs."""
    read_unit(answer, n)
    need(len(answer["run"]["start"]) == n + 1, "the start is not the weights and a bias")
    for step in answer["run"]["trace"]:
        read_unit(step, n)
        need(len(step["x"]) == n, "a row of the trace does not have a value for each input")


def check_verdict_apart(function: Function, answer: Json, units: Units) -> Claim:
    need("check" in answer, "a run that was stopped needs a check")
    need("core" not in answer, "a run that was stopped has no core of its own")
    evidence = answer["check"]
    need(evidence["verdict"] == answer["verdict"], "the two verdicts differ")
    refuse_stray_unit(evidence)
    refuse_stray_core(evidence)
    claim = check_verdict(function, evidence, units)
    if evidence["verdict"] != "separable":
        return claim
    return for_all_values(SEPARABLE_APART, function).assuming(*units.assumptions)
