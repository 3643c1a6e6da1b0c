"""Plain data back into model values. It is for documents that the checker has accepted."""

from typing import Any

from linsep.kernel import Json, cleared, integers, natural, number, numbers
from linsep.model.answers import Core, CoreRow, Decision, Unit
from linsep.model.functions import Row


def row(values: Any) -> Row:
    return numbers(values, len(values))


def whole_row(values: Any) -> tuple[int, ...]:
    return integers(values, len(values))


def line(holder: Json) -> int | None:
    return natural(holder["line"]) if "line" in holder else None


def unit(holder: Json) -> Unit:
    *weights, bias = cleared([*row(holder["weights"]), number(holder["bias"])])
    return Unit(tuple(weights), bias)


def core(rows: Any) -> Core:
    return Core(CoreRow(row(r["x"]), r["y"], natural(r["multiplier"]), line(r)) for r in rows)


def decision(document: Json) -> Decision:
    evidence = document.get("check", document)
    certificate = unit(evidence) if evidence["verdict"] == "separable" else core(evidence["core"])
    order = whole_row(document.get("order", ()))
    return Decision(certificate, str(document.get("decided_by", "")), order)
