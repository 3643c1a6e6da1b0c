"""`multiclass`: a linear machine, or comparisons that no machine can all get right.

A machine has a unit for each class, and is right on a row if the row's own class scores strictly
highest. Each entry of a core names a row and a `rival`, and so demands own score − rival's > 0.
The core balances if, for each class, the rows that it must win add up, in count and in every input,
to those that it must lose. The demands then add up to 0 > 0 (Gordan's theorem).
"""

from collections import defaultdict
from collections.abc import Sequence

from linsep.kernel.claims import Claim
from linsep.kernel.errors import Tick, need, need_room
from linsep.kernel.registry import rule
from linsep.kernel.sample import SAMPLE, Sample, read_sample
from linsep.kernel.schema import COUNT, NATURAL, POSITIVE, TEXTS, ByKind, ListOf, Record
from linsep.kernel.values import Json, common_multiple, longest
from linsep.kernel.verdicts import VERDICT, WHOLE_UNIT, read_unit

COMPARISON = Record(
    {"row": NATURAL, "y": NATURAL, "rival": NATURAL, "multiplier": POSITIVE}, {"line": COUNT}
)


class Classified:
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
        self.points: Sample = read_sample(unlabelled, len(inputs), tick)

    def __str__(self) -> str:
        return f"{len(self.labels)} rows of data in {self.class_count} classes"


@rule(
    "multiclass",
    {"verdict": VERDICT, "classes": TEXTS, "function": ByKind({"sample": SAMPLE})},
    {"units": ListOf(Record(WHOLE_UNIT)), "core": ListOf(COMPARISON)},
    subject=Classified,
)
def check_multiclass(data: Classified, answer: Json, strict: bool) -> list[Claim]:
    separable = answer["verdict"] == "separable"
    need(("units" in answer) == separable, "units go with the verdict separable, and with no other")
    need(("core" in answer) != separable, "a core goes with not-separable, and with no other")
    if separable:
        check_machine(data, answer["units"])
        return [Claim("checked", "separable: on every row its own class's unit scores highest")]
    check_comparisons(data, answer["core"])
    return [Claim("checked", "not separable: the comparisons of the core balance for every class")]


def check_machine(data: Classified, units: Sequence[Json]) -> None:
    need(len(units) == data.class_count, "there is not one unit for each class")
    points = data.points
    common = common_multiple(points.scales)
    own: dict[int, int] = {}
    best_rival: dict[int, int] = {}
    for c, unit in enumerate(units):
        scores, denominator = points.scores(read_unit(unit, points.n))
        factor = common // denominator  # whole, since the weights are
        need_room(len(scores), longest(scores) + factor.bit_length())
        for k, score in enumerate(scores):
            score *= factor
            if data.labels[k] == c:
                own[k] = score
            elif k not in best_rival or score > best_rival[k]:
                best_rival[k] = score
    need(all(own[k] > best_rival[k] for k in own), "on a row another class scores as high")


def check_comparisons(data: Classified, core: Sequence[Json]) -> None:
    need(core, "the core is empty")
    terms: dict[int, list[tuple[int, int]]] = defaultdict(list)  # of each class
    for entry in core:
        k, y, rival = entry["row"], entry["y"], entry["rival"]
        need(k < len(data.labels), "a row's position is past the end of the data")
        need(data.labels[k] == y, "the row at that position is of another class")
        need(rival < data.class_count and rival != y, "a rival is not one of the other classes")
        terms[y].append((k, entry["multiplier"]))
        terms[rival].append((k, -entry["multiplier"]))
    for listed in terms.values():
        rows, signed = zip(*listed, strict=True)
        need(sum(signed) == 0, "a class does not balance in count")
        need(not any(data.points.totals(rows, signed)), "a class does not balance in an input")
