"""Plain data back into model values. It is for documents that the checker has accepted."""

from typing import Any

from linsep.kernel import Json, cleared, integers, natural, number, numbers
from linsep.model.answers import (
    Core,
    CoreRow,
    Decision,
    DualBound,
    LocatedRow,
    Nearest,
    Network,
    Polynomial,
    Run,
    Split,
    Step,
    Term,
    Unit,
    WeightBound,
)
from linsep.model.functions import Row


def _row(values: Any) -> Row:
    return numbers(values, len(values))


def _integers(values: Any) -> tuple[int, ...]:
    return integers(values, len(values))


def _line(row: Json) -> int | None:
    return natural(row["line"]) if "line" in row else None


def unit(holder: Json) -> Unit:
    *weights, bias = cleared([*_row(holder["weights"]), number(holder["bias"])])
    return Unit(tuple(weights), bias)


def core(rows: Any) -> Core:
    return Core(CoreRow(_row(r["x"]), r["y"], natural(r["multiplier"]), _line(r)) for r in rows)


def decision(document: Json) -> Decision:
    evidence = document.get("check", document)
    certificate = unit(evidence) if evidence["verdict"] == "separable" else core(evidence["core"])
    order = _integers(document.get("order", ()))
    return Decision(certificate, str(document.get("decided_by", "")), order)


def weight_bound(document: Json) -> WeightBound | None:
    if "proof" not in document:
        return None
    return WeightBound(natural(document["lower_bound"]), _proof(document["proof"]))


def _proof(node: Json) -> DualBound | Split:
    if "variable" not in node:
        return DualBound(core(node["rows"]), _integers(node["splits"]))
    variable, at = _integers([node["variable"], node["at"]])
    return Split(variable, at, _proof(node["below"]), _proof(node["above"]))


def network(document: Json) -> Network:
    *hidden, output = (unit(holder) for layer in document["layers"] for holder in layer)
    bound = natural(document.get("lower_bound", 0))
    return Network(tuple(hidden), output, document.get("skip", False), bound)


def polynomial(document: Json) -> Polynomial:
    coefficients = _integers([term["coefficient"] for term in document["terms"]])
    terms = map(Term, (tuple(term["inputs"]) for term in document["terms"]), coefficients)
    return Polynomial(
        tuple(terms), natural(document["lower_bound"]), core(document.get("core", ()))
    )


def nearest(document: Json) -> Nearest:
    wrong = tuple(LocatedRow(_row(row["x"]), row["y"], _line(row)) for row in document["wrong"])
    cores = tuple(map(core, document["cores"]))
    return Nearest(unit(document), wrong, cores, natural(document.get("lower_bound", 0)))


def training(document: Json) -> Run:
    run = document["run"]
    return Run(
        document["outcome"],
        "batch" if run["rule"] == "batch" else "online",
        number(run["rate"]),
        _row(run["start"]),
        None if run["threshold"] is None else number(run["threshold"]),
        _row(document["weights"]),
        number(document["bias"]),
        natural(document["updates"]),
        _integers(run["errors"]),
        natural(run["period"]),
        None if run["novikoff"] is None else natural(run["novikoff"]),
        steps=tuple(map(_step, run["trace"])),
    )


def _step(step: Json) -> Step:
    epoch, y, output = _integers([step["epoch"], step["y"], step["output"]])
    score, bias = number(step["score"]), number(step["bias"])
    return Step(epoch, _row(step["x"]), y, score, output, _row(step["weights"]), bias)
