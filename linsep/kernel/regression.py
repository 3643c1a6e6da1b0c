"""A regression, as inequalities on the directions that never lower its likelihood.

The likelihood of a row rises with its score if it has only successes (side 1), and falls if it has
only failures or is a Poisson count of zero (side −1). A row with both, or a positive Poisson count,
is likeliest at a finite score (side 0). A row with no trials or the frequency 0 is not `observed`.
In the other families, each row of the inequalities compares two scores (`ComparedScores`).

Vectors here weigh the stored integers. A column's scale is positive, so it changes no sign.
A sum is *clear* if it is not zero for any values within the tolerance.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress, dropwhile, filterfalse, groupby, pairwise, repeat
from operator import not_, sub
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
from linsep.kernel.values import (
    CertificateError,
    Json,
    Tick,
    cleared,
    longest,
    need,
    need_room,
    roughly,
    shown,
)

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

    def observed_rows(self) -> list[int]:
        return list(filterfalse(self.unobserved.__contains__, range(self.height)))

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
        if unknown := [name for name in weights if name not in self.places]:
            raise CertificateError(f"{shown(unknown[0])} is not a coefficient")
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
        amount = roughly(max(shares, default=0))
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
        most = (len(column) - 1) // 32
        if (rows := few_ones(column.data, most)) is not None:  # a level needs no translating
            thin[j] = dict.fromkeys(rows, 1)
        elif (rows := few_ones(column.data.translate(NONZERO_BYTE), most)) is not None:
            thin[j] = dict(zip(rows, column.at(rows), strict=True))
    return thin


def few_ones(data: bytes, most: int) -> list[int] | None:
    """The places of the bytes that are 1, if there are at most so many and all others are 0."""
    places: list[int] = []
    found, place = bytearray(len(data)), -1
    while len(places) < most and (place := data.find(1, place + 1)) >= 0:
        places.append(place)
        found[place] = 1
    return places if found == data else None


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


# Multinomial, ordinal and Cox regressions, whose inequalities each compare two scores.


class ComparedScores(Inequalities):
    """Row i is the score of the node `upper[i]`, less that of the node `lower[i]`.

    Each block of columns scores the data once: with n rows of data, node b·n + k is row k under
    block b. The nodes after those are the cut points, whose columns come before all others.
    """

    def __init__(
        self, data: Regression, cuts: Sequence[str] = (), prefixes: Sequence[str | None] = ("",)
    ) -> None:
        """Each block's names have a prefix. The block of None has no columns, and scores 0."""
        self.data, self.tick, self.radii, self.cuts = data, data.tick, data.radii, len(cuts)
        need_room(len(prefixes) * (data.height + len(data.names)), 64)
        self.names, self.inputs, self.scales = list(cuts), [None] * len(cuts), [1] * len(cuts)
        self.starts: list[int | None] = []  # the first column of each block
        self.owners: dict[int, tuple[int, int]] = {}  # a column's block, and its place in that
        for block, prefix in enumerate(prefixes):
            self.tick()
            self.starts.append(None if prefix is None else len(self.names))
            if prefix is not None:
                self.owners |= {len(self.names) + c: (block, c) for c in range(len(data.names))}
                self.names += [prefix + name for name in data.names]
                self.inputs += data.inputs
                self.scales += data.scales
        self.places = {name: column for column, name in enumerate(self.names)}
        self.computed = {
            column: data.computed[c] for column, (_, c) in self.owners.items() if c in data.computed
        }
        self.first_cut = len(prefixes) * data.height
        self.present = data.observed_rows()

    def compare(self, upper: list[int], lower: list[int], sides: list[int] | None = None) -> None:
        self.upper, self.lower, self.sides = upper, lower, sides or [1] * len(upper)
        self.height = self.observed = len(upper)
        self.unobserved = set()

    def rows(self, positions: Sequence[int], columns: Iterable[int]) -> list[Entries]:
        need(all(0 <= i < self.height for i in positions), "it names no comparison")
        wanted, n = set(columns), self.data.height
        nodes = {ends[i] for ends in (self.upper, self.lower) for i in positions}
        used = list({node % n for node in nodes if node < self.first_cut})
        own = sorted({self.owners[column][1] for column in wanted & self.owners.keys()})
        need_room(2 * len(positions) * len(own), 64)
        data = dict(zip(used, self.data.rows(used, own), strict=True))

        def entries(node: int) -> Entries:
            if node >= self.first_cut:
                return {node - self.first_cut: 1}
            start = self.starts[node // n]
            return {} if start is None else {start + c: v for c, v in data[node % n].items()}

        rows = []
        for i in positions:
            self.tick()
            row = entries(self.upper[i])
            for column, value in entries(self.lower[i]).items():
                row[column] = row.get(column, 0) - value
            rows.append({c: value for c, value in row.items() if value and c in wanted})
        return rows

    def parts(self, column: int, rows: dict[int, Any]) -> list[Entries]:
        values = self.node_values(
            column, {ends[i] for ends in (self.upper, self.lower) for i in rows}
        )
        return [
            {i: sign * values[ends[i]] for i in rows if ends[i] in values}
            for sign, ends in ((1, self.upper), (-1, self.lower))
        ]

    def node_values(self, column: int, nodes: Iterable[int]) -> Entries:
        """The column's stored integers, at least at those of the nodes that have it."""
        if column < self.cuts:
            return {self.first_cut + column: 1}
        (block, c), n = self.owners[column], self.data.height
        rows = dict.fromkeys(node % n for node in nodes if node // n == block)
        (cells,) = self.data.parts(c, rows)
        return {block * n + k: cells.get(k, 0) for k in rows}

    def summands(self, column: int, multipliers: Entries) -> Iterable[tuple[int, int]]:
        net: Entries = defaultdict(int)
        for i, multiplier in multipliers.items():
            net[self.upper[i]] += multiplier
            net[self.lower[i]] -= multiplier
        return ((net[node], value) for node, value in self.node_values(column, net).items())

    def blocks(self, vector: Entries) -> list[Entries]:
        """Each block's weights, on the columns of the data."""
        blocks: list[Entries] = [{} for _ in self.starts]
        for column in vector.keys() & self.owners.keys():
            block, c = self.owners[column]
            blocks[block][c] = vector[column]
        return blocks

    def node_scores(self, vector: Entries) -> list[int]:
        need_room(self.first_cut + self.height, longest(list(vector.values())))
        n, scores = self.data.height, list[int]()
        known = {frozenset[tuple[int, int]](): [0] * n}  # classes often share their weights
        for weights in self.blocks(vector):
            key = frozenset(weights.items())
            if key not in known:
                known[key] = list(map(self.data.scores(weights).get, range(n), repeat(0)))
            scores += known[key]
        return scores + [vector.get(cut, 0) for cut in range(self.cuts)]

    def scores(self, vector: Entries) -> Entries:
        score = self.node_scores(vector).__getitem__
        gaps = list(map(sub, map(score, self.upper), map(score, self.lower)))
        return dict(compress(enumerate(gaps), gaps))

    def clear_scores(self, vector: Entries) -> Entries:
        scores, radii, n = self.scores(vector), self.radii, self.data.height
        caps = (
            abs(w) * radii.caps[self.computed[c]] for c, w in vector.items() if c in self.computed
        )
        furthest = 2 * sum(caps) // radii.denominator
        near = [i for i, score in scores.items() if abs(score) <= furthest]
        blocks = self.blocks(vector)
        # For the blocks that score each row of the data in a comparison, those comparisons' rows.
        groups: dict[tuple[int, ...], list[tuple[int, int]]] = defaultdict(list)
        for i in near:
            ends = [divmod(e, n) for e in (self.upper[i], self.lower[i]) if e < self.first_cut]
            for k in {k for _, k in ends}:
                groups[tuple(block for block, row in ends if row == k)].append((i, k))
        left = {i: abs(scores[i]) * radii.denominator for i in near}
        for (first, *others), members in groups.items():
            weights = Counter(blocks[first])
            for block in others:
                weights.subtract(blocks[block])
            reaches = self.data.reaches(weights, [k for _, k in members])
            for i, k in members:
                left[i] -= reaches[k]
        return {i: score for i, score in scores.items() if left.get(i, 1) > 0}

    def classes(self, answer: Json) -> list[int]:
        """The class of each row of the data."""
        count, classes = len(answer["outcome"]["names"]), list(answer["outcome"]["values"])
        need(
            len(set(answer["outcome"]["names"])) == count > 1, "the classes are too few, or repeat"
        )
        need(len(classes) == self.data.height, "there is not a class for each row")
        seen = {classes[k] for k in self.present}
        need(seen == set(range(count)), "the classes are not those that the rows have")
        return classes

    def __str__(self) -> str:
        return str(self.data)


def class_prefix(name: str) -> str:
    """What stands before the names of a class's coefficients. No two of those come out alike."""
    return (json.dumps(name) if ":" in name or '"' in name else name) + ": "


def without_classes(stated: Json) -> Json:
    return {class_prefix(c) + name: value for c in stated for name, value in stated[c].items()}


class Multinomial(ComparedScores):
    """Each row in turn scores its own class at least as high as each other class in turn."""

    def __init__(self, data: Regression, answer: Json) -> None:
        names, reference = answer["outcome"]["names"], answer["outcome"].get("reference", 0)
        need(0 <= reference < len(names), "the reference is not a class")
        prefixes = [None if c == reference else class_prefix(n) for c, n in enumerate(names)]
        super().__init__(data, prefixes=prefixes)
        classes, n, count = self.classes(answer), data.height, len(names)
        self.compare(
            [classes[k] * n + k for k in self.present for _ in range(count - 1)],
            [c * n + k for k in self.present for c in range(count) if c != classes[k]],
        )

    def listed(self, scored: Sequence[int]) -> list[int]:
        return sorted({self.upper[i] % self.data.height for i in scored})

    def by_column(self, stated: Json) -> Json:
        need(all(isinstance(v, dict) for v in stated.values()), "a coefficient has no class")
        return without_classes(stated)


class Ordinal(ComparedScores):
    """Each row in turn scores at least the cut point below its level, and at most the one above."""

    def __init__(self, data: Regression, answer: Json) -> None:
        need(not answer["outcome"].get("reference"), "an ordinal regression has no reference class")
        cuts: list[str] = []
        taken = set(data.names)
        for below, above in pairwise(answer["outcome"]["names"]):
            name = f"{below}/{above}"
            while name in taken:
                data.tick()
                name = f"({name})"
            taken.add(name)
            cuts.append(name)
        super().__init__(data, cuts)
        self.levels, upper, lower = self.classes(answer), [], []
        for k in self.present:
            if self.levels[k] > 0:
                upper.append(k)
                lower.append(self.first_cut + self.levels[k] - 1)
            if self.levels[k] < self.cuts:
                upper.append(self.first_cut + self.levels[k])
                lower.append(k)
        self.compare(upper, lower)

    def listed(self, scored: Sequence[int]) -> list[int]:
        """A middle level's row parts two cut points, and then every row is far from one of them."""
        rows = sorted({min(self.upper[i], self.lower[i]) for i in scored})
        return self.present if any(0 < self.levels[k] < self.cuts for k in rows) else rows


class Cox(ComparedScores):
    """Each event scores at least as high as all in its stratum whose time is the same or later.

    A tree of comparisons implies all those. Rows are taken by stratum, then time, then events
    first, then position. The first event of each time is a *leader*, and each row is compared with
    the last leader before it in its stratum: as equal if it is an event of that time.
    If that gives no tie, the first event of a frequency above 1 is compared with itself, last.
    """

    def __init__(self, data: Regression, answer: Json) -> None:
        super().__init__(data)
        times, self.events = list(answer["time"]["values"]), data.sample.labels
        strata = list(answer["strata"]["values"]) if "strata" in answer else [0] * data.height
        need(len(times) == len(strata) == data.height, "a row lacks its time or its stratum")
        order = sorted(self.present, key=self.events.__getitem__, reverse=True)
        for key in (times, strata) if any(strata) else (times,):
            self.tick()
            order.sort(key=key.__getitem__)
        upper, lower, sides = [], [], []
        events = self.events
        for _, members in groupby(order, strata.__getitem__):
            rows = list(dropwhile(lambda k: not events[k], members))
            if not rows:
                continue
            leader = rows.pop(0)
            time = times[leader]
            lower += rows
            for k in rows:
                upper.append(leader)
                if not events[k]:
                    sides.append(1)
                elif times[k] == time:
                    sides.append(0)
                else:
                    sides.append(1)
                    leader, time = k, times[k]
        if data.frequency is not None and all(sides):
            # A repeated event ties with itself. One such tie rules out complete separation.
            often, once = list(data.frequency["values"]), data.frequency["scale"]
            repeated = [k for k in self.present if events[k] and often[k] > once][:1]
            upper, lower, sides = upper + repeated, lower + repeated, sides + [0] * len(repeated)
        self.compare(upper, lower, sides)

    def listed(self, scored: Sequence[int]) -> list[int]:
        """The events from which the tree leads to a comparison that has a score."""
        ahead = {self.upper[i] for i in scored}
        for i in reversed(range(max(scored, default=0))):
            if self.lower[i] in ahead:
                ahead.add(self.upper[i])
        ties = compress(range(self.height), map(not_, self.sides))
        return sorted(ahead | {self.lower[i] for i in ties if self.upper[i] in ahead})

    def ties_hold(self, vector: Entries, clear: Entries) -> bool:
        """Near ties could add up along the tree, so the rows that they join must share a score."""
        scores, reaches = self.node_scores(vector), self.data.reaches(vector, self.present)
        roots: Entries = {}
        for i, (leader, k) in enumerate(zip(self.upper, self.lower, strict=True)):
            if i not in clear:
                roots[k] = roots.setdefault(leader, leader)
        lows, highs = defaultdict(list), defaultdict(list)
        for k, root in roots.items():
            lows[root].append(scores[k] * self.radii.denominator - reaches[k])
            highs[root].append(scores[k] * self.radii.denominator + reaches[k])
        return all(max(lows[root]) <= min(highs[root]) for root in lows)


COMPARING: dict[str, Callable[[Regression, Json], ComparedScores]] = {
    "multinomial": Multinomial,
    "ordinal": Ordinal,
    "cox": Cox,
}


def inequalities(answer: Json, tick: Tick) -> Inequalities:
    family = answer["family"]
    wanted = {"time"} if family == "cox" else {"outcome"} if family in COMPARING else set()
    given = answer.keys() & {"outcome", "time", "strata"}
    fits = given - {"strata"} == wanted and (family == "cox" or "strata" not in given)
    need(fits, f"the outcome is not that of a {family} regression")
    data = Regression(answer, tick)
    return COMPARING[family](data, answer) if family in COMPARING else data
