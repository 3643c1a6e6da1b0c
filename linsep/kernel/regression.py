"""A regression, as inequalities on the directions that never lower its likelihood.

The likelihood of a row rises with its score if it has only successes (side 1), and falls if it has
only failures or is a Poisson count of zero (side −1). A row with both, or a positive Poisson count,
is likeliest at a finite score (side 0). A row with no trials or the frequency 0 is not `observed`.
In the other families, the rows of the inequalities compare two scores: see comparisons.py.

Vectors here weigh the stored integers. A column's scale is positive, so it changes no sign.
A sum is *clear* if it is not zero for any values within the tolerance.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import Any

from linsep.kernel.functions import read_function
from linsep.kernel.sample import COLUMN, PackedIntegers, Radii, StoredSample, StoredSparseSample
from linsep.kernel.schema import (
    INTEGER,
    POSITIVE,
    TEXT,
    TEXTS,
    ListOf,
    OneOf,
    OrNull,
    Record,
    Shape,
)
from linsep.kernel.values import Json, Tick, cleared, longest, need, need_room, shown

Entries = dict[int, int]  # a vector, by the positions where it is not zero

COUNTS = Record({"name": TEXT, "values": COLUMN, "scale": POSITIVE})
MODEL: dict[str, Shape] = {
    "family": OneOf("binomial", "poisson", "multinomial", "ordinal", "cox"),
    "counts": ListOf(COUNTS),
    "intercept": OrNull(TEXT),  # the name of an added column of ones
    "reference_levels": TEXTS,  # inputs that get no coefficient
}
MODEL_OPTIONS: dict[str, Shape] = {
    "constant": TEXT,  # an input that serves as the intercept
    "frequency": COUNTS,  # a row of frequency 0 is absent
    "outcome": Record({"names": TEXTS, "values": COLUMN}, {"reference": INTEGER}),
    "time": COUNTS,
    "strata": Record({"name": TEXT, "values": COLUMN}),
    # The categories behind a formula's columns. They word the report, and no claim rests on them.
    "factors": ListOf(Record({"name": TEXT, "levels": TEXTS, "values": COLUMN})),
}
NAMED_LEVELS = 12  # in a claim, which should stay short enough to read
NONZERO_BYTE = bytes(map(bool, range(256)))


class Inequalities:
    """The rows whose scores a direction must keep on their sides. Each family builds its own."""

    tick: Tick
    data: "Regression"
    height: int
    sides: list[int]
    unobserved: set[int]
    observed: int
    names: list[str]  # of the columns
    places: dict[str, int]
    inputs: list[int | None]  # for each column; None for an intercept or a cut point
    scales: list[int]
    radii: Radii
    computed: dict[int, int]  # the columns that are known only within the tolerance: their inputs

    def rows(self, positions: Sequence[int], columns: Iterable[int]) -> list[Entries]:
        """These observed rows, within these columns."""
        raise NotImplementedError

    def parts(self, column: int, rows: dict[int, Any]) -> list[Entries]:
        """Stored integers of the data, each with its own radius, that add up to this column."""
        raise NotImplementedError

    def scores(self, vector: Entries) -> Entries:
        """The score of each observed row on which it is not zero."""
        raise NotImplementedError

    def clear_scores(self, vector: Entries) -> Entries:
        """The scores that are clear. The other rows tie for some values within their radii."""
        raise NotImplementedError

    def ties_hold(self, vector: Entries, clear: Entries) -> bool:
        """Whether the rows whose scores are not `clear` can tie together."""
        return True

    def clear_part(self, total: Entries, terms: Sequence[tuple[int, int]]) -> Entries:
        """The columns in which `total`, the sum of multipliers times rows, is clear."""
        multipliers: Entries = defaultdict(int)
        for multiplier, k in terms:
            multipliers[k] += multiplier
        clear = {}
        for column, value in total.items():
            self.tick()
            j = self.computed.get(column)
            if j is None or not self.radii.cover(j, value, self.summands(column, multipliers)):
                clear[column] = value
        return clear

    def summands(self, column: int, multipliers: Entries) -> Iterable[tuple[int, int]]:
        """The stored integers in that sum, each once, with their multipliers."""
        raise NotImplementedError

    def listed(self, scored: Sequence[int]) -> list[int]:
        """The rows of the data that are separated, if just these rows have a score."""
        return list(scored)

    def by_column(self, stated: Json) -> Json:
        """The answer's `coefficients` or `direction`, by the names of the columns."""
        need(not any(isinstance(v, dict) for v in stated.values()), "this family has no classes")
        return stated

    def vectors(self, listed: Sequence[dict[str, int]]) -> list[Entries]:
        """Clearing one long scale lengthens the other weights, so the room they take is counted."""
        vectors, words = [], 0
        for weights in listed:
            self.tick()
            vectors.append(self.vector(weights))
            words += sum(map(int.bit_length, vectors[-1].values())) // 64
            need_room(words, 64)
        return vectors

    def vector(self, weights: dict[str, int]) -> Entries:
        """A positive multiple of these weights on the named columns."""
        for name in weights:
            need(name in self.places, f"{shown(name)} is not a coefficient")
        used = {self.places[name]: weight for name, weight in weights.items() if weight}
        whole = cleared([Fraction(weight, self.scales[j]) for j, weight in used.items()])
        return dict(zip(used, whole, strict=True))


class Regression(Inequalities):
    """The data and its columns. For labels and counts, its rows are the inequalities too."""

    def __init__(self, answer: Json, tick: Tick) -> None:
        need(answer["function"]["kind"] == "sample", "a regression needs rows of data")
        self.sample: StoredSample = read_function(answer, tick).sample()
        self.tick, self.family, self.height = tick, answer["family"], len(self.sample.labels)
        self.sides, self.unobserved = row_sides(self.family, answer["counts"], self.sample.labels)
        self.data, self.answer = self, answer
        self.frequency = answer.get("frequency")
        if self.frequency is not None:
            frequencies = list(self.frequency["values"])
            need(len(frequencies) == self.height, "there is not a frequency for each row")
            need(min(frequencies, default=0) >= 0, "a frequency is negative")
            self.unobserved |= {k for k, times in enumerate(frequencies) if not times}
            self.sides = [
                s if times else 0 for s, times in zip(self.sides, frequencies, strict=True)
            ]
        self.observed = self.height - len(self.unobserved)
        self.left_out = set(answer["reference_levels"])
        need(self.left_out.issubset(answer["inputs"]), "a reference level is not an input")
        # For each column of the model, its input; or None for the intercept, which comes first.
        self.inputs: list[int | None] = [
            j for j, name in enumerate(answer["inputs"]) if name not in self.left_out
        ]
        self.names: list[str] = [name for name in answer["inputs"] if name not in self.left_out]
        self.intercept, self.constant = answer["intercept"], answer.get("constant")
        if self.constant is not None:
            need(self.constant in self.names, "the constant is not a coefficient")
            place = self.names.index(self.constant)
            self.inputs.insert(0, self.inputs.pop(place))
            self.names.insert(0, self.names.pop(place))
        if self.intercept is not None:
            need(answer["intercept"] not in answer["inputs"], "an input has the intercept's name")
            self.inputs.insert(0, None)
            self.names.insert(0, answer["intercept"])
        self.scales = [1 if j is None else self.sample.scales[j] for j in self.inputs]
        self.places = {name: column for column, name in enumerate(self.names)}
        self.thin = thin_columns(self.sample)
        if self.constant is not None:
            values = self.scores({self.places[self.constant]: 1})
            same = len(values) == self.observed and len(set(values.values())) == 1
            need(same, "the constant is zero or varies")
        self.radii = self.sample.radii or Radii(1, [0] * self.sample.n, None)
        self.computed = {
            c: j for c, j in enumerate(self.inputs) if j is not None and self.radii.caps[j]
        }

    def rows(self, positions: Sequence[int], columns: Iterable[int]) -> list[Entries]:
        rows: dict[int, Entries] = {k: {} for k in positions}
        for k in rows:
            need(0 <= k < self.height and k not in self.unobserved, "it names no observed row")
        for column in columns:
            self.tick()
            for k, value in self.cells(self.inputs[column], rows):
                if value:
                    rows[k][column] = value
        return [rows[k] for k in positions]

    def cells(self, j: int | None, rows: dict[int, Any]) -> Iterable[tuple[int, int]]:
        if j is None:
            return ((k, 1) for k in rows)
        if j in self.thin:
            return ((k, self.thin[j][k]) for k in self.thin[j].keys() & rows.keys())
        column = self.sample.columns[j]
        if isinstance(column, PackedIntegers):
            return zip(rows, column.at(list(rows)), strict=True)
        return ((k, column[k]) for k in rows)

    def scores(self, vector: Entries) -> Entries:
        weights = {self.inputs[column]: weight for column, weight in vector.items()}
        constant = weights.get(None, 0)
        return self.input_scores({j: w for j, w in weights.items() if j is not None}, constant)

    def input_scores(self, weights: Entries, constant: int = 0) -> Entries:
        full = {j: weight for j, weight in weights.items() if j not in self.thin}
        thin = self.thin.keys() & weights.keys()
        reached = self.height if full or constant else sum(len(self.thin[j]) for j in thin)
        need_room(min(reached, self.height), longest([constant, *weights.values()]))
        self.tick()
        totals: Any = defaultdict(int)
        if full:
            blocks = self.sample.sums([full.get(j, 0) for j in range(self.sample.n)])
            totals = [total + constant for block in blocks for total in block]
        elif constant:
            totals = [constant] * self.height
        for j in thin:
            self.tick()
            for k, value in self.thin[j].items():
                totals[k] += weights[j] * value
        if isinstance(totals, list):
            scores = dict(compress(enumerate(totals), totals))
        else:
            scores = {k: total for k, total in totals.items() if total}
        for k in self.unobserved & scores.keys():
            del scores[k]
        return scores

    def clear_scores(self, vector: Entries) -> Entries:
        scores, radii = self.scores(vector), self.radii
        sizes = {self.computed[c]: abs(w) for c, w in vector.items() if c in self.computed}
        need_room(len(scores), longest([*vector.values(), *radii.caps, radii.denominator]))
        reaches = {j: size * radii.caps[j] for j, size in sizes.items()}
        furthest = sum(reaches.values()) // radii.denominator
        # How far each score that the caps could bring to zero has still to move.
        left = {k: abs(s) * radii.denominator for k, s in scores.items() if abs(s) <= furthest}
        if radii.relative is None:
            return {k: score for k, score in scores.items() if k not in left}
        for j in sorted(reaches, key=reaches.__getitem__, reverse=True):
            self.tick()
            for k, value in list(self.cells(j, left)) if left else ():
                left[k] -= sizes[j] * int(radii.of(j, value))
                if left[k] <= 0:
                    del left[k], scores[k]
        return scores

    def parts(self, column: int, rows: dict[int, Any]) -> list[Entries]:
        return [dict(self.cells(self.inputs[column], rows))]

    def summands(self, column: int, multipliers: Entries) -> Iterable[tuple[int, int]]:
        (cells,) = self.parts(column, multipliers)
        return ((multiplier, cells.get(k, 0)) for k, multiplier in multipliers.items())

    def reaches(self, vector: Entries, rows: Collection[int]) -> Entries:
        """How far the radii can move the scores of these rows, times the radii's denominator."""
        reaches = dict.fromkeys(rows, 0)
        need_room(len(rows), longest([*vector.values(), *self.radii.caps]))
        for column in vector.keys() & self.computed.keys():
            self.tick()
            j, size = self.computed[column], abs(vector[column])
            (cells,) = self.parts(column, reaches)
            for k in reaches:
                reaches[k] += size * int(self.radii.of(j, cells.get(k, 0)))
        return reaches

    @cached_property
    def tolerance(self) -> str:
        """The widest radius in words. A centred column's is not in proportion to each value."""
        shares = []
        for j, size in enumerate(self.sample.largest_values()):
            if radius := self.radii.of(j, size):
                need(size, "a column of zeros has a tolerance")
                shares.append(Fraction(radius, size * self.radii.denominator))
        share = max(shares, default=Fraction(0))
        amount = f"{float(share):.3g}" if 1e-300 < share < 1e300 else shown(share)
        return f"a tolerance of up to about {amount} of each column's largest magnitude"

    def __str__(self) -> str:
        """Every assumption of the model."""
        parts = [outcome_text(self.answer)]
        if formula := self.answer.get("formula"):  # only `verify --against` evaluates it
            text = formula if len(formula) <= 300 else f"{formula[:300]}..."
            parts.append(f"columns said to come from the formula {text!r}")
        if self.frequency is not None:
            parts.append(f"the frequencies {shown(self.frequency['name'])}")
        if self.intercept is not None:
            parts.append("an added intercept")
        elif self.constant is not None:
            parts.append(f"the constant {shown(self.constant)} as its intercept")
        else:
            parts.append("no added intercept")
        levels = some_names(sorted(self.left_out))
        last = f"the reference levels ({levels})" if levels else "no reference levels"
        article = "an" if self.family == "ordinal" else "a"
        model = f"{article} {self.family} regression on {self.height} rows of data"
        return f"{model} with {', '.join(parts)} and {last}"


def row_sides(family: str, counts: Sequence[Json], labels: bytes) -> tuple[list[int], set[int]]:
    """The side of each row, and the rows with no trials."""
    if family != "poisson" and not counts:
        return [2 * label - 1 for label in labels], set()
    wanted = {"poisson": 1, "binomial": 2}.get(family, 0)
    need(len(counts) == wanted, f"a {family} regression has another number of count columns")
    columns = [list(column["values"]) for column in counts]
    for column in columns:
        need(len(column) == len(labels), "a column of counts does not have a value for each row")
        need(min(column, default=0) >= 0, "a count is negative")
    need(bytes(map(bool, columns[0])) == labels, "the labels do not mark the positive counts")
    if family == "poisson":
        return [label - 1 for label in labels], set()
    pairs = list(zip(labels, map(bool, columns[1]), strict=True))
    sides = [succeeds - fails for succeeds, fails in pairs]
    return sides, {k for k, pair in enumerate(pairs) if not any(pair)}


def thin_columns(sample: StoredSample) -> dict[int, Entries]:
    """The inputs that are mostly zero, as the levels of a category are, with their other cells."""
    thin: dict[int, Entries] = {}
    if isinstance(sample, StoredSparseSample):
        thin = {j: {} for j in range(sample.n)}
        for k in range(len(sample.labels)):
            for j, value in zip(*sample.entries(k), strict=True):
                thin[j][k] = value
        return thin
    for j, column in enumerate(sample.columns):
        sample.tick()
        if not (isinstance(column, PackedIntegers) and column.width == 1):
            continue
        if (rows := few_nonzero(column.data, (len(column) - 1) // 32)) is not None:
            thin[j] = dict(zip(rows, column.at(rows), strict=True))
    return thin


def few_nonzero(data: bytes, most: int) -> list[int] | None:
    """The places of the bytes that are not zero, unless there are more than so many."""
    flags, places = data.translate(NONZERO_BYTE), [-1]
    while (place := flags.find(1, places[-1] + 1)) >= 0:
        if len(places) > most:
            return None
        places.append(place)
    return places[1:]


def outcome_text(answer: Json) -> str:
    if "outcome" in answer:
        names = answer["outcome"]["names"]
        classes = some_names(names)
        if answer["family"] == "ordinal":
            return f"the rising levels ({classes}), a cumulative link"
        reference = names[answer["outcome"].get("reference", 0)]
        return f"the classes ({classes}) against the reference {shown(reference)}"
    if "time" in answer:
        strata = (
            f"the strata {shown(answer['strata']['name'])}" if "strata" in answer else "no strata"
        )
        times = f"the times {shown(answer['time']['name'])}, {strata}"
        return f"its labels as the events, {times}, Breslow's or Efron's handling of ties"
    counts = " against ".join(shown(column["name"]) for column in answer["counts"])
    return f"the counts {counts}" if counts else "its labels as the outcome"


def some_names(names: Sequence[str]) -> str:
    more = [f"... {len(names)} in all"] if len(names) > NAMED_LEVELS else []
    return ", ".join([*map(shown, names[:NAMED_LEVELS]), *more])
