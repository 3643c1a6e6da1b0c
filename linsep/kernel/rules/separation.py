"""`separation`: which rows a regression predicts perfectly, and which coefficients are infinite.

Call weights a *direction* if each row's score is zero or has the sign of the row's side. Along a
direction the likelihood never falls, and estimates are finite just when zero is the only one. A row
is *separated* if some direction scores it. Aliased columns are dropped first.

The rows here are the family's inequalities, which regression.py builds. Only the key
`rows` always counts rows of the data: those that the separated inequalities speak of.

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

With `within_tolerance`, an alias need only score no row clearly. If the answer has `finite` as
well, ties are ties within the tolerance. Each equation then holds for some values within it, which
need not be the same for all; and what must not be zero is clear. Ranks say nothing of nearby
tables, so there is no `free`:

- Each direction but zero scores some listed row clearly, and no other row.
- The `balance` has every row that is not listed, but for those that must score zero anyway.
- Each combination in `finite` and `signs` leaves its own column alone, so in any direction its
  score is a multiple of that coefficient. Rows that are not listed score zero, and may have either
  sign in it. A finite coefficient's has no other rows.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from operator import mul
from typing import Any

from linsep.kernel.answers import Claim, Units, rule
from linsep.kernel.regression import MODEL, MODEL_OPTIONS, Entries, Inequalities, inequalities
from linsep.kernel.schema import (
    INTEGER,
    INTEGERS,
    NUMBERS,
    SUBTREE,
    ListOf,
    OneOf,
    Record,
    Shape,
)
from linsep.kernel.values import Json, Tick, cleared, need, need_room, shown

# Linear independence, by Gaussian elimination modulo a prime.
#
# A determinant that is not zero modulo the prime is not zero. So vectors that are independent here
# are independent. The converse fails only if the prime divides a determinant, and is never relied
# on.


RANK_PRIME = 828_122_566_398_759_713  # so large that it seldom divides a determinant
RANK_LANE = 2 * RANK_PRIME.bit_length() + 30  # room for a billion products of two residues


def independent_vectors(vectors: Sequence[Entries], enough: int, tick: Tick) -> list[int]:
    """The places of the vectors that are no combination of earlier ones, up to `enough` of them.

    A vector's residues are the digits of one long integer, so that one multiplication scales them
    all. The rarest positions are the highest and are cleared first, which keeps sparse rows sparse.

    >>> independent_vectors([{0: 1, 1: 2}, {0: -2, 1: -4}, {1: 5}], 3, lambda: None)
    [0, 2]
    """
    uses = Counter(position for vector in vectors for position in vector)
    shifts = {position: k * RANK_LANE for k, (position, _) in enumerate(uses.most_common())}
    enough = min(enough, len(shifts))
    need_room(enough, len(shifts) * RANK_LANE // 2)
    pivots: dict[int, int] = {}  # for the shift of a leading 1, the digits below it
    found: list[int] = []
    for place, vector in enumerate(vectors):
        if len(found) >= enough:
            break
        tick()
        # The highest digit stays apart. If it is a category's level, the others are then short.
        cells = sorted([(shifts[j], value % RANK_PRIME) for j, value in vector.items()])
        shift, lead = cells.pop() if cells else (0, 0)
        digits = sum([value << s for s, value in cells])
        while True:
            if shift in pivots:
                digits += (-lead % RANK_PRIME) * pivots[shift]
            elif lead % RANK_PRIME:
                inverse = pow(lead, -1, RANK_PRIME)
                lower = all_digits(digits)
                pivots[shift] = sum((d * inverse % RANK_PRIME) << s for s, d in lower)
                found.append(place)
                break
            if not digits:
                break
            shift, lead, digits = highest_digit(digits)
    return found


def highest_digit(digits: int) -> tuple[int, int, int]:
    """Its shift, its value, and the digits below it."""
    shift = (digits.bit_length() - 1) // RANK_LANE * RANK_LANE
    lead = digits >> shift
    return shift, lead, digits ^ (lead << shift)


def all_digits(digits: int) -> Iterator[tuple[int, int]]:
    while digits:
        shift, lead, digits = highest_digit(digits)
        yield shift, lead


# The rule.


class ByName(Shape):
    """An object with a value for each of some coefficients."""

    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, value: Any, tick: Tick) -> Any:
        return Record(dict.fromkeys(SUBTREE.read(value, tick), self.item)).read(value, tick)


class ByClass(Shape):
    """One coefficient's value, or in a multinomial regression those of a class."""

    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, value: Any, tick: Tick) -> Any:
        return (ByName(self.item) if isinstance(value, dict) else self.item).read(value, tick)


NAMED_WEIGHTS = ByName(INTEGER)
ROW_COMBINATION = Record({"rows": INTEGERS, "multipliers": NUMBERS})
SIGNS = {"+inf": 1, "-inf": -1}
ROWS_MEANING = {
    "multinomial": "have a class whose fitted probability runs to 0",
    "ordinal": "have a level whose fitted probability runs to 0",
    "cox": "are events that come to outrank someone at risk",
}
SEPARATION = {
    "kind": OneOf("complete", "quasi-complete", "overlap"),
    "rows": INTEGERS,
    "coefficients": ByName(ByClass(OneOf("finite", "+inf", "-inf", "either", "aliased"))),
    "direction": ByName(ByClass(INTEGER)),
    "balance": ROW_COMBINATION,
    "free": ListOf(NAMED_WEIGHTS),
    "spanning": INTEGERS,
    "signs": ByName(ROW_COMBINATION),
    "other_directions": ListOf(NAMED_WEIGHTS),
    "aliases": ListOf(NAMED_WEIGHTS),
}


Scoring = Callable[[Entries], Entries]
Terms = list[tuple[int, Entries]]  # multipliers and their rows


@rule(
    "separation",
    {**MODEL, **SEPARATION},
    {**MODEL_OPTIONS, "finite": ByName(ROW_COMBINATION)},
    inequalities,
)
def check_separation(model: Inequalities, answer: Json, units: Units) -> list[Claim]:
    flat = {key: model.by_column(answer[key]) for key in ("coefficients", "direction")}
    return check_cone(model, answer | flat)


def check_cone(model: Inequalities, answer: Json) -> list[Claim]:
    stated = answer["coefficients"]
    need(stated.keys() == set(model.names), "the coefficients are not those of the model")
    tolerant, near_ties = answer.get("within_tolerance", False), "finite" in answer
    need(tolerant or not near_ties, "it ties rows within the tolerance, and does not say so")
    kept = [j for j, name in enumerate(model.names) if stated[name] != "aliased"]
    within = partial(tolerant_scores, model)
    check_aliases(model, answer["aliases"], kept, within if tolerant else model.scores)
    directions = model.vectors([answer["direction"], *answer["other_directions"]])
    free = model.vectors(answer["free"])
    need(set().union(*directions, *free).issubset(kept), "weights use an aliased column")

    scores = within if near_ties else model.scores
    separated = scored_rows(model, scores(directions[0]))
    listed = model.listed(separated)
    need(list(answer["rows"]) == listed, "the rows are not those that the direction scores")
    kind = separation_kind(len(separated), model.observed)
    need(answer["kind"] == kind, f"the rows make the kind {kind}")
    reached = [separated, *(scored_rows(model, scores(other)) for other in directions[1:])]
    check_signs_reached(model, answer, directions, kept)
    if near_ties:
        # On exact values the ranks and the balance imply these two.
        for direction, scored in zip(directions, reached, strict=True):
            need(scored or not direction, "a direction scores no row")
            need(set(scored).issubset(separated), "a direction scores an unlisted row")
        check_near_ties(model, answer, set(separated), kept)
    else:
        check_span(model, answer, directions[0], set(separated), free, kept)
        check_signs_kept(model, answer, transposed(free), kept)

    meaning = ROWS_MEANING.get(model.data.family, "are predicted perfectly")
    rows = f"rows: these {len(listed)} {meaning}, and no others"
    coefficients = f"coefficients: each of the {len(kept)} estimated"
    coefficients += f" and {len(model.names) - len(kept)} aliased"
    if near_ties:
        values = f"within {model.data.tolerance}: each equation holds for some such values"
    elif tolerant:
        values = "the stored values, less the columns that are aliased within "
        values += model.data.tolerance
    else:
        values = "the stored values exactly"
    texts = f"kind: {kind}", rows, coefficients
    return [Claim("checked", text).assuming(str(model), values) for text in texts]


def tolerant_scores(model: Inequalities, vector: Entries) -> Entries:
    clear = model.clear_scores(vector)
    need(model.ties_hold(vector, clear), "near ties add up to more than the tolerance")
    return clear


def separation_kind(separated: int, observed: int) -> str:
    if separated == 0:
        return "overlap"
    return "complete" if separated == observed else "quasi-complete"


def check_aliases(
    model: Inequalities, aliases: Sequence[Json], kept: Sequence[int], scores: Scoring
) -> None:
    unshown = set(range(len(model.names))).difference(kept)
    for vector in map(model.vector, aliases):
        need(not scores(vector), "an alias scores a row")
        need(max(vector, default=None) in unshown, "an alias does not end at a new aliased column")
        unshown.remove(max(vector))
    if unshown:
        # As many independent columns as there are different rows give those rows any scores.
        rows = model.rows(model.observed_rows(), range(len(model.names)))
        different = len({frozenset(row.items()) for row in rows})
        first = min(unshown)
        before = sum(j < first for j in kept)
        need(before == different, "a column is not shown to be aliased")


def scored_rows(model: Inequalities, scores: Entries) -> list[int]:
    margins = map(mul, map(model.sides.__getitem__, scores), scores.values())
    need(min(margins, default=1) > 0, "a direction scores a row against its outcome")
    return sorted(scores)


def sided_terms(
    model: Inequalities,
    combination: Json,
    rows: dict[int, Entries],
    is_tied: Callable[[int], bool] = lambda k: False,
) -> Terms:
    """A positive multiple of the combination, whose sum no direction scores below zero."""
    positions, multipliers = combination["rows"], cleared(combination["multipliers"])
    need(len(positions) == len(multipliers), "rows and multipliers differ in number")
    terms = list(zip(multipliers, positions, strict=True))
    for multiplier, k in terms:
        right = model.sides[k] == 0 or model.sides[k] * multiplier > 0 or is_tied(k)
        need(right, "a multiplier does not have its row's sign")
    return [(multiplier, rows[k]) for multiplier, k in terms]


def rows_in(
    model: Inequalities, combinations: Iterable[Json], kept: Sequence[int]
) -> dict[int, Entries]:
    positions = [k for combination in combinations for k in combination["rows"]]
    return dict(zip(positions, model.rows(positions, kept), strict=True))


def check_span(
    model: Inequalities,
    answer: Json,
    direction: Entries,
    listed: set[int],  # the rows that the direction scores
    free: list[Entries],
    kept: Sequence[int],
) -> None:
    balanced = rows_in(model, [answer["balance"]], kept)
    total = weighted_sum(sided_terms(model, answer["balance"], balanced), model.tick)
    rows = list(balanced.values())
    need(not total, "the balance does not add up to zero")
    independent = independent_vectors(free, len(free), model.tick)
    need(len(independent) == len(free), "the free vectors are not independent")
    rank = len(kept) - len(free)
    basis = [rows[k] for k in independent_vectors(rows, rank, model.tick)]
    need(len(basis) == rank, "the balance leaves more room than the free vectors fill")
    if free:
        check_independent(model, answer, basis, kept)
    if answer["kind"] != "complete":
        # Often the one free vector is the direction or its opposite, which need no second scoring.
        opposite = {j: -weight for j, weight in direction.items()}
        for vector in free:
            if vector not in (direction, opposite):
                scored = model.scores(vector)
                need(listed.issuperset(scored), "a free vector scores an unlisted row")


def check_independent(
    model: Inequalities, answer: Json, basis: list[Entries], kept: Sequence[int]
) -> None:
    rows = basis + model.rows(list(dict.fromkeys(answer["spanning"])), kept)
    full = len(independent_vectors(rows, len(kept), model.tick)) == len(kept)
    need(full, "the columns that are not aliased are not shown to be independent")


def having(answer: Json, statuses: Collection[str]) -> set[str]:
    return {name for name, status in answer["coefficients"].items() if status in statuses}


def check_signs_reached(
    model: Inequalities, answer: Json, directions: Sequence[Entries], kept: Sequence[int]
) -> None:
    """The directions give each coefficient the signs that it is said to run to."""
    signed, weights = having(answer, SIGNS), transposed(directions)
    need(answer["signs"].keys() == signed, "the signs are not those of the infinite coefficients")
    for j in kept:
        status = answer["coefficients"][model.names[j]]
        fault = f"{shown(model.names[j])} is not shown to run"
        if status == "either":
            both = {weight > 0 for weight in weights.get(j, {}).values()}
            need(len(both) == 2, f"{fault} either way")
        elif status in SIGNS:
            reached = SIGNS[status] * directions[0].get(j, 0) > 0
            need(reached, f"{fault} to {status} in the direction")


def check_signs_kept(
    model: Inequalities,
    answer: Json,
    free: dict[int, Entries],  # for each column, its weights in the free vectors
    kept: Sequence[int],
) -> None:
    """No direction gives a coefficient any other sign."""
    rows = rows_in(model, answer["signs"].values(), kept)
    for j in kept:
        name = model.names[j]
        status, fault = answer["coefficients"][name], f"{shown(name)} is not shown to"
        if status == "finite":
            need(j not in free, f"{fault} be finite")
        elif status in SIGNS:
            total = weighted_sum(sided_terms(model, answer["signs"][name], rows), model.tick)
            terms = ((SIGNS[status] * value, free.get(i, {})) for i, value in total.items())
            scores = weighted_sum(terms, model.tick)
            kept_sign = is_positive_multiple(scores, free.get(j, {}), model.tick)
            need(kept_sign, f"{fault} keep its sign")


def check_near_ties(
    model: Inequalities, answer: Json, listed: set[int], kept: Sequence[int]
) -> None:
    """What `check_span` and `check_signs_kept` show, where rows tie within the tolerance."""
    balance, finite = answer["balance"], answer["finite"]
    need(not answer["free"], "free vectors prove nothing within the tolerance")
    need(finite.keys() == having(answer, ["finite"]), "a finite coefficient lacks its combination")
    check_independent(model, answer, [], kept)
    combinations = finite | answer["signs"]
    rows = rows_in(model, [balance, *combinations.values()], kept)

    def clear_sum(combination: Json, tied: Collection[int] = ()) -> Entries:
        terms = sided_terms(model, combination, rows, tied.__contains__)
        placed = [(m, k) for (m, _), k in zip(terms, combination["rows"], strict=True)]
        return model.clear_part(weighted_sum(terms, model.tick), placed)

    unlisted = {k for k, side in enumerate(model.sides) if side} - listed
    need(unlisted.issubset(balance["rows"]), "the balance lacks a row that is not listed")
    need(not clear_sum(balance), "the balance is clear of zero")
    for name, combination in combinations.items():
        if name in finite:
            need(listed.isdisjoint(combination["rows"]), f"{shown(name)} rests on a listed row")
        total = clear_sum(combination, unlisted)
        j, sign = model.places[name], SIGNS.get(answer["coefficients"][name], 1)
        need(total.keys() == {j}, f"the combination for {shown(name)} does not leave it alone")
        need(sign * total[j] > 0, f"the combination for {shown(name)} has the wrong sign")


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
