"""What long proofs share: rows that are listed once, and cores that name them by position."""

from collections.abc import Iterable
from typing import NamedTuple

from linsep.kernel import Json
from linsep.model import from_json
from linsep.model.answers import LocatedRow


class ListedCore(NamedTuple):
    rows: tuple[int, ...]
    multipliers: tuple[int, ...]  # positive on one side, and negative on the other
    patterns: tuple[int, ...] = ()  # for a network's output: the hidden values beside each row


def rows_to_json(rows: Iterable[LocatedRow]) -> list[Json]:
    return [
        {"x": x, "y": y} if line is None else {"x": x, "y": y, "line": line} for x, y, line in rows
    ]


def rows_from_json(rows: Iterable[Json]) -> tuple[LocatedRow, ...]:
    return tuple(LocatedRow(from_json.row(r["x"]), r["y"], from_json.line(r)) for r in rows)


def cores_to_json(cores: Iterable[ListedCore]) -> list[Json]:
    return [{key: value for key, value in core._asdict().items() if value} for core in cores]


def cores_from_json(cores: Iterable[Json]) -> tuple[ListedCore, ...]:
    return tuple(
        ListedCore(**{key: from_json.whole_row(value) for key, value in core.items()})
        for core in cores
    )
