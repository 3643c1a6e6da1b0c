"""`separation`: which rows a regression predicts perfectly, and which coefficients are infinite.

Call weights a *direction* if each row's score is zero or has the sign of the row's side. Along a
direction the likelihood never falls, and estimates are finite just when zero is the only one. A row
is *separated* if some direction scores it. Aliased columns are dropped first.

- `direction` scores the listed `rows` and no others, so those are separated.
- The rows of `balance`, each times a multiplier of its side's sign, add up to zero. A direction
  makes no term of that sum negative, so it scores them all zero. Their rank leaves room only for
  the span of `free`, and each vector in `free` scores only listed rows. So no other is separated.
- A coefficient is `finite` if it is zero throughout `free`, and so in every direction.
- It is `+inf` if it is positive in `direction` and never negative: throughout `free` it is a
  positive multiple of the score of its combination in `signs`. `-inf` is the mirror image.
- It is `either` if it has both signs among `direction` and `other_directions`.
- A column is `aliased` if it is the last in one of the `aliases`, which score no row, or if the
  columns before it already fit any scores. The rest are independent on `balance` and `spanning`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from linsep.kernel.claims import Claim
from linsep.kernel.errors import Tick, need, need_room
from linsep.kernel.rank import Entries, independent_vectors
from linsep.kernel.registry import rule
from linsep.kernel.regression import MODEL, Regression
from linsep.kernel.schema import INTEGER, INTEGERS, NUMBERS, SUBTREE, ListOf, OneOf, Record, Shape
from linsep.kernel.values import Json, cleared, shown


class ByName(Shape):
    """An object with a value for each of some coefficients."""

    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, value: Any, tick: Tick) -> Any:
        return Record(dict.fromkeys(SUBTREE.read(value, tick), self.item)).read(value, tick)


NAMED_WEIGHTS = ByName(INTEGER)
ROW_COMBINATION = Record({"rows": INTEGERS, "multipliers": NUMBERS})
SEPARATION = {
    "kind": OneOf("complete", "quasi-complete", "overlap"),
    "rows": INTEGERS,
    "coefficients": ByName(OneOf("finite", "+inf", "-inf", "either", "aliased")),
    "direction": NAMED_WEIGHTS,
    "balance": ROW_COMBINATION,
    "free": ListOf(NAMED_WEIGHTS),
    "spanning": INTEGERS,
    "signs": ByName(ROW_COMBINATION),
    "other_directions": ListOf(NAMED_WEIGHTS),
    "aliases": ListOf(NAMED_WEIGHTS),
}


@rule("separation", {**MODEL, **SEPARATION}, {}, Regression)
def check_separation(model: Regression, answer: Json, strict: bool) -> list[Claim]:
    stated = answer["coefficients"]
    need(stated.keys() == set(model.names), "the coefficients are not those of the model")
    kept = [j for j, name in enumerate(model.names) if stated[name] != "aliased"]
    check_aliases(model, answer["aliases"], kept)
    directions = model.vectors([answer["direction"], *answer["other_directions"]])
    free = model.vectors(answer["free"])
    need(set().union(*directions, *free).issubset(kept), "weights use an aliased column")

    separated = scored_rows(model, directions[0])
    need(list(answer["rows"]) == separated, "the rows are not those that the direction scores")
    kind = separation_kind(len(separated), model.observed)
    need(answer["kind"] == kind, f"the rows make the kind {kind}")
    check_span(model, answer, free, kept)
    if kind != "complete":
        listed = set(separated)
        for vector in free:
            need(listed.issuperset(model.scores(vector)), "a free vector scores an unlisted row")

    for direction in directions[1:]:
        scored_rows(model, direction)
    check_coefficients(model, answer, directions, transposed(free), kept)
    aliased = len(model.names) - len(kept)
    return [
        Claim("checked", f"kind: {kind}"),
        Claim("checked", f"rows: these {len(separated)} are predicted perfectly, and no others"),
        Claim("checked", f"coefficients: each of the {len(kept)} estimated and {aliased} aliased"),
    ]


def separation_kind(separated: int, observed: int) -> str:
    if separated == 0:
        return "overlap"
    return "complete" if separated == observed else "quasi-complete"


def check_aliases(model: Regression, aliases: Sequence[Json], kept: Sequence[int]) -> None:
    unshown = set(range(len(model.names))).difference(kept)
    for vector in map(model.vector, aliases):
        need(not model.scores(vector), "an alias scores a row")
        need(max(vector, default=None) in unshown, "an alias does not end at a new aliased column")
        unshown.remove(max(vector))
    if unshown:
        # As many independent columns as there are different rows give those rows any scores.
        observed = [k for k in range(model.height) if k not in model.unobserved]
        rows = model.rows(observed, range(len(model.names)))
        different = len({frozenset(row.items()) for row in rows})
        first = min(unshown)
        before = sum(j < first for j in kept)
        need(before == different, "a column is not shown to be aliased")


def scored_rows(model: Regression, direction: Entries) -> list[int]:
    scores = model.scores(direction)
    right = all(model.sides[k] * score > 0 for k, score in scores.items())
    need(right, "a direction scores a row against its outcome")
    return sorted(scores)


def sided_sum(model: Regression, combination: Json, rows: dict[int, Entries]) -> Entries:
    """A positive multiple of the combination's sum, which no direction scores below zero."""
    positions, multipliers = combination["rows"], cleared(combination["multipliers"])
    need(len(positions) == len(multipliers), "rows and multipliers differ in number")
    terms = list(zip(multipliers, positions, strict=True))
    for multiplier, k in terms:
        side = model.sides[k]
        need(side == 0 or side * multiplier > 0, "a multiplier does not have its row's sign")
    return weighted_sum(((multiplier, rows[k]) for multiplier, k in terms), model.tick)


def rows_in(
    model: Regression, combinations: Iterable[Json], kept: Sequence[int]
) -> dict[int, Entries]:
    positions = [k for combination in combinations for k in combination["rows"]]
    return dict(zip(positions, model.rows(positions, kept), strict=True))


def check_span(model: Regression, answer: Json, free: list[Entries], kept: Sequence[int]) -> None:
    balanced = rows_in(model, [answer["balance"]], kept)
    total, rows = sided_sum(model, answer["balance"], balanced), list(balanced.values())
    need(not total, "the balance does not add up to zero")
    independent = independent_vectors(free, len(free), model.tick)
    need(len(independent) == len(free), "the free vectors are not independent")
    rank = len(kept) - len(free)
    basis = [rows[k] for k in independent_vectors(rows, rank, model.tick)]
    need(len(basis) == rank, "the balance leaves more room than the free vectors fill")
    if free:
        basis += model.rows(list(dict.fromkeys(answer["spanning"])), kept)
        full = len(independent_vectors(basis, len(kept), model.tick)) == len(kept)
        need(full, "the columns that are not aliased are not shown to be independent")


def check_coefficients(
    model: Regression,
    answer: Json,
    directions: Sequence[Entries],
    free: dict[int, Entries],  # for each column, its weights in the free vectors
    kept: Sequence[int],
) -> None:
    weights, rows = transposed(directions), rows_in(model, answer["signs"].values(), kept)
    signed = {name for name, end in answer["coefficients"].items() if end in ("+inf", "-inf")}
    need(answer["signs"].keys() == signed, "the signs are not those of the infinite coefficients")
    for j in kept:
        name = model.names[j]
        status, fault = answer["coefficients"][name], f"{shown(name)} is not shown to"
        if status == "finite":
            need(j not in free, f"{fault} be finite")
        elif status == "either":
            both = {weight > 0 for weight in weights.get(j, {}).values()}
            need(len(both) == 2, f"{fault} run either way")
        else:
            sign = 1 if status == "+inf" else -1
            need(sign * directions[0].get(j, 0) > 0, f"{fault} run to {status} in the direction")
            total = sided_sum(model, answer["signs"][name], rows)
            scores = weighted_sum(
                ((sign * v, free.get(i, {})) for i, v in total.items()), model.tick
            )
            kept_sign = is_positive_multiple(scores, free.get(j, {}), model.tick)
            need(kept_sign, f"{fault} keep its sign")


def weighted_sum(terms: Iterable[tuple[int, Entries]], tick: Tick) -> Entries:
    total: Entries = defaultdict(int)
    for factor, vector in terms:
        tick()
        need_room(len(total) + len(vector), factor.bit_length())
        for j, value in vector.items():
            total[j] += factor * value
    return {j: value for j, value in total.items() if value}


def transposed(vectors: Sequence[Entries]) -> dict[int, Entries]:
    columns: dict[int, Entries] = {}
    for k, vector in enumerate(vectors):
        for j, value in vector.items():
            columns.setdefault(j, {})[k] = value
    return columns


def is_positive_multiple(one: Entries, other: Entries, tick: Tick) -> bool:
    if not one or one.keys() != other.keys():
        return False
    k = min(one)
    for j in one:
        tick()
        if one[j] * other[k] != other[j] * one[k]:
            return False
    return one[k] * other[k] > 0
