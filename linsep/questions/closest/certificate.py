"""The nearest unit with its bound, and their JSON form."""

from __future__ import annotations

from dataclasses import dataclass

from linsep.kernel import Json, natural
from linsep.model import from_json, to_json
from linsep.model.answers import Core, LocatedRow, Unit


@dataclass(frozen=True)
class Nearest:
    """A unit with the rows it gets wrong. Every unit errs on each of the disjoint cores."""

    unit: Unit
    wrong: tuple[LocatedRow, ...]
    cores: tuple[Core, ...]
    lower_bound: int  # above the number of cores it rests on the solver's word


def nearest_to_json(found: Nearest) -> Json:
    return {
        "assurance": "checked" if found.lower_bound <= len(found.cores) else "solver",
        **to_json.unit(found.unit),
        "errors": len(found.wrong),
        "lower_bound": found.lower_bound,
        "wrong": [
            {"x": x, "y": y} | ({} if line is None else {"line": line})
            for x, y, line in found.wrong
        ],
        "cores": [to_json.core(rows) for rows in found.cores],
    }


def nearest_from_json(document: Json) -> Nearest:
    wrong = tuple(
        LocatedRow(from_json.row(row["x"]), row["y"], from_json.line(row))
        for row in document["wrong"]
    )
    cores = tuple(map(from_json.core, document["cores"]))
    return Nearest(from_json.unit(document), wrong, cores, natural(document.get("lower_bound", 0)))
