"""`multiclass`: a linear machine, or comparisons that no machine can all get right.

A machine has a unit for each class, and is right on a row if the row's own class scores strictly
highest. Each entry of a core names a row and a `rival`, and so demands own score − rival's > 0.
The core balances if, for each class, the rows that it must win add up, in count and in every input,
to those that it must lose. The demands then add up to 0 > 0 (Gordan's theorem).

On data with a tolerance a machine must be right on each row's box. A core may then balance once its
rows are moved, where moving a row adds to its own class's total what it takes from its rival's.
"""

from collections import defaultdict
from collections.abc import Sequence
from operator import add, mul, sub

from linsep.kernel.answers import Claim, Units, rule
from linsep.kernel.sample import SAMPLE, StoredSample, read_sample
from linsep.kernel.schema import COUNT, NATURAL, POSITIVE, TEXTS, ByKind, ListOf, Record
from linsep.kernel.values import Json, Tick, Unit, common_multiple, dot, longest, need, need_room
from linsep.kernel.verdicts import (
    VERDICT,
    WHOLE_UNIT,
    assuming_tolerance,
    for_all_values,
    read_unit,
)

COMPARISON = Record(
    {"row": NATURAL, "y": NATURAL, "rival": NATURAL, "multiplier": POSITIVE}, {"line": COUNT}
)


class StoredClasses:
    """Data whose labels are positions in the answer's `classes`."""

    def __init__(self, answer: Json, tick: Tick) -> None:
        stored, inputs = answer["function"], answer["inputs"]
        self.labels: Sequence[int] = stored["labels"]
        self.class_count = len(answer["classes"])
        need(len(set(inputs)) == len(inputs), "two inputs have the same name")
        need(len(set(answer["classes"])) == self.class_count, "two classes have the same name")
        need(self.class_count >= 2, "there are fewer than two classes")
        need(set(self.labels) == set(range(self.class_count)), "the labels are not the classes")
        unlabelled = stored | {"labels": bytes(len(self.labels))}
        near = answer.get("within_tolerance", False)
        self.points: StoredSample = read_sample(unlabelled, len(inputs), tick, near)

    def __str__(self) -> str:
        return f"{len(self.labels)} rows of data in {self.class_count} classes"


@rule(
    "multiclass",
    {"verdict": VERDICT, "classes": TEXTS, "function": ByKind({"sample": SAMPLE})},
    {"units": ListOf(Record(WHOLE_UNIT)), "core": ListOf(COMPARISON)},
    subject=StoredClasses,
)
def check_multiclass(data: StoredClasses, answer: Json, units: Units) -> list[Claim]:
    separable = answer["verdict"] == "separable"
    need(("units" in answer) == separable, "units go with the verdict separable, and with no other")
    need(("core" in answer) != separable, "a core goes with not-separable, and with no other")
    if separable:
        need(len(answer["units"]) == data.class_count, "there is not one unit for each class")
        machine = [read_unit(unit, data.points.n) for unit in answer["units"]]
        fits = machine_fits(data.points, data.labels, machine)
        need(fits, "on a row another class scores as high")
        claim = Claim("checked", "separable: on every row its own class's unit scores highest")
        return [for_all_values(claim, data.points)]
    check_comparisons(data, answer["core"])
    claim = Claim("checked", "not separable: the comparisons of the core balance for every class")
    return [assuming_tolerance(claim, data.points)]


def machine_fits(points: StoredSample, labels: Sequence[int], units: Sequence[Unit]) -> bool:
    """The units must be whole."""
    common = common_multiple(points.scales)
    own: dict[int, int] = {}
    best_rival: dict[int, int] = {}
    for c, unit in enumerate(units):
        scores, denominator = points.scores(unit)
        factor = common // denominator  # whole, since the weights are
        need_room(len(scores), longest(scores) + factor.bit_length())
        for k, score in enumerate(scores):
            score *= factor
            if labels[k] == c:
                own[k] = score
            elif k not in best_rival or score > best_rival[k]:
                best_rival[k] = score
    if not all(own[k] > best_rival[k] for k in own):
        return False
    if (radii := points.radii) is None:
        return True
    need_room(len(units) * points.n, common.bit_length())
    steps = [common // scale for scale in points.scales]
    lines = [[*map(int, map(mul, weights, steps))] for weights, _ in units]
    furthest = max(dot([*map(abs, line)], radii.caps, points.tick) for line in lines)
    for k, y in enumerate(labels):
        if (own[k] - best_rival[k]) * radii.denominator > 2 * furthest:
            continue
        entries = list(zip(*points.entries(k), strict=True))
        for rival in set(range(len(units))) - {y}:
            gaps = list(map(sub, lines[y], lines[rival]))
            lead = sum(gaps[j] * v for j, v in entries) + (units[y][1] - units[rival][1]) * common
            sizes = list(map(abs, gaps))
            reach = (
                points.reach(k, sizes) if radii.relative else dot(sizes, radii.caps, points.tick)
            )
            if lead * radii.denominator <= reach:
                return False
    return True


def check_comparisons(data: StoredClasses, core: Sequence[Json]) -> None:
    need(core, "the core is empty")
    for entry in core:
        k, y, rival = entry["row"], entry["y"], entry["rival"]
        need(k < len(data.labels), "a row's position is past the end of the data")
        need(data.labels[k] == y, "the row at that position is of another class")
        need(rival < data.class_count and rival != y, "a rival is not one of the other classes")
    need(comparisons_balance(data.points, core), "a class does not balance in an input")


def comparisons_balance(points: StoredSample, core: Sequence[Json]) -> bool:
    terms: dict[int, list[tuple[int, int]]] = defaultdict(list)  # of each class
    between: dict[frozenset[int], list[tuple[int, int]]] = defaultdict(list)
    for entry in core:
        k, y, rival, multiplier = entry["row"], entry["y"], entry["rival"], entry["multiplier"]
        terms[y].append((k, multiplier))
        terms[rival].append((k, -multiplier))
        between[frozenset((y, rival))].append((k, multiplier))
    radii, totals = points.core_radii, {}
    for c, listed in terms.items():
        rows, signed = zip(*listed, strict=True)
        need(sum(signed) == 0, "a class does not balance in count")
        if radii:
            need_room(len(terms) * points.n, longest(signed))
            totals[c] = list(points.totals(rows, signed))
        elif any(points.totals(rows, signed)):
            return False
    if radii is None:
        return True
    # From the leaves of a tree inwards, each class passes its excess on by moving the rows that
    # it shares with the next. All totals add up to 0, so nothing is left at the root.
    weights = {pair: sum(m for _, m in listed) for pair, listed in between.items()}
    for c, parent in reversed(heaviest_tree(weights, points.tick)):
        pair = frozenset((c, parent))
        rows, multipliers = zip(*between[pair], strict=True)
        values = points.values_at(rows)
        for j, total in enumerate(totals[c]):
            points.tick()
            shared = ((multipliers[i], value) for i, value in values(j))
            if not radii.cover(j, total, shared if radii.relative else [(weights[pair], 0)]):
                return False
        totals[parent] = list(map(add, totals[parent], totals[c]))
    return True


def heaviest_tree(weights: dict[frozenset[int], int], tick: Tick) -> list[tuple[int, int]]:
    """Each class but the roots with its parent, which comes before it (Prim's method)."""
    left, tree = {c for pair in weights for c in pair}, []
    while left:
        tick()
        if crossing := [pair for pair in weights if len(pair & left) == 1]:
            pair = max(crossing, key=weights.__getitem__)
            tree.append((min(pair & left), min(pair - left)))
        left.remove(tree[-1][0] if crossing else min(left))
    return tree
