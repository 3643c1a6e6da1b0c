"""The report, the write-up and the picture of `separation`.

`Diagnosis` puts a checked answer in the user's terms, for all three.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from linsep.model.arrays import unpacked
from linsep.model.functions import REST, Sample
from linsep.model.numbers import Number, counted, number_text, simplest
from linsep.model.rows import line_at
from linsep.present.blocks import Block, Figure, Proof, Remark, TableBlock, Theorem, WriteUp, say
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.printers.text import as_report
from linsep.present.reports import headline, how_to_be_exact, what_was_read
from linsep.present.wording import listed, rounded, sum_text, typeset_quotes
from linsep.questions.separation.certificate import (
    RegressionModel,
    Separation,
    Status,
    WeightedRows,
    Weights,
    regression_of,
)
from linsep.questions.separation.cross_tables import (
    CountColumn,
    CrossTableCell,
    CrossTables,
    equals,
    factors_of,
)

# As much as a reader takes in. The JSON answer holds the rest.
_SHOWN_ITEMS = 12  # names, rows or terms in one list
_SHOWN_CAUSES = 6
SHOWN_COEFFICIENTS = 30  # each on a line of its own
_LONGEST_WEIGHT = 40  # in binary digits
_NAMED_FINITE = 6  # in the proof. The claim lists them already
_SHOWN_ROWS, _SHOWN_COLUMNS, _SHOWN_DIRECTIONS = 20, 7, 4  # in the proof
MEANINGS: dict[Status, str] = {
    "+inf": "runs to +∞",
    "-inf": "runs to −∞",
    "either": "may run either way",
    "aliased": "aliased with earlier columns",
    "finite": "finite",
}
# As much as a picture shows legibly.
_MOST_ROWS = 300  # of each outcome, both among the separated rows and among the others
MOST_PANELS = 4
STACKED_PANELS = 2  # more stand in two columns, or they would be too small on a slide
_MOST_LANES = 8  # more get no more height
_COUNTED_VALUES = 12  # up to so many, each mark says how many rows it stands for
_LONGEST_TITLE, _LONGEST_LABEL = 50, 60  # characters
_LOOKS = {-1: ("s", marks.COLOURS[0]), 0: ("D", marks.GREY), 1: ("o", marks.COLOURS[1])}


class _Cause(NamedTuple):
    """An input that is not zero only in rows of one outcome."""

    name: str
    condition: str
    side: int
    rows: frozenset[int]


class Panel(NamedTuple):
    title: str
    values: Sequence[Number]  # of the rows that are drawn
    boundaries: Sequence[Number] = ()


class Diagnosis:
    """For labels and counts, where each row is one inequality. families.py has the others."""

    inequality = "row"  # what one is called
    meanings = MEANINGS
    nothing_runs = "No combination of the columns predicts any row perfectly"

    def __init__(self, sample: Sample, model: RegressionModel, found: Separation) -> None:
        self.sample, self.model, self.found = sample, model, found
        self.statuses = dict(found.coefficients)
        self.cone = regression_of(sample, model)
        self.data = self.cone.data

    @cached_property
    def separated(self) -> Sequence[int]:
        """The inequalities that the direction makes strict."""
        if self.cone is self.data:
            return self.found.rows
        scores = self.cone.scores if self.found.finite is None else self.cone.clear_scores
        return sorted(scores(self.cone.vector(dict(self.found.direction))))

    @cached_property
    def outcomes(self) -> list[int]:
        """Of each row, as `outcome` takes them."""
        return self.data.sides

    @property
    def kind(self) -> str:
        return "overlap" if self.found.kind == "overlap" else f"{self.found.kind} separation"

    def outcome(self, side: int) -> str:
        """What the rows of a side have."""
        counts = self.model.counts
        if not counts:
            false, true = self.sample.origin.classes or ("0", "1")
            if side < 0 and false == REST:
                return f"{self.sample.name} ≠ {true}"
            return f"{self.sample.name} = {true if side > 0 else false}"
        if self.model.family == "poisson":
            return f"{counts[0].name} {'=' if side else '>'} 0"
        if self.model.is_proportion:
            return f"{counts[0].name} = {int(side > 0)}" if side else f"0 < {counts[0].name} < 1"
        return f"{counts[side > 0].name} = 0" if side else "both counts above 0"

    @property
    def regression(self) -> str:
        counts = [column.name for column in self.model.counts]
        if self.model.family == "poisson":
            what = f"Poisson regression of {counts[0]}"
        elif self.model.is_proportion:
            what = f"binomial regression of the proportion {counts[0]}"
        elif counts:
            what = f"binomial regression of {counts[0]} (successes) against {counts[1]} (failures)"
        else:
            what = f"binomial regression for {self.outcome(1)}"
        constant = self.model.intercept or self.constant
        return what if constant else f"{what}, with no intercept"

    @cached_property
    def constant(self) -> str | None:
        """The intercept, or the user's own column that serves as one."""
        if self.model.intercept is not None:
            return self.model.intercept
        row = min(set(range(len(self.data.unobserved) + 1)) - self.data.unobserved)
        for j in self.data.rows([row], range(len(self.data.names)))[0]:
            scores = self.data.scores({j: 1})
            if len(scores) == self.data.observed and len(set(scores.values())) == 1:
                return self.data.names[j]
        return None

    def values(self, name: str, rows: Sequence[int]) -> list[Number]:
        if name == self.model.intercept:
            return [1] * len(rows)
        j = self.sample.inputs.index(name)
        cells = dict(self.data.cells(j, dict.fromkeys(rows)))
        return [simplest(Fraction(cells.get(k, 0), self.sample.scales[j])) for k in rows]

    def sum_of(self, weights: Weights) -> str:
        """With the intercept last, as a plain number."""
        ordered = sorted(weights, key=lambda term: term[0] == self.model.intercept)
        if not _is_short_direction(weights):
            return f"a weighted sum of {some_names([name for name, _ in ordered])}"
        return sum_text((w, [] if name == self.model.intercept else [name]) for name, w in ordered)

    def weights_text(self, direction: Weights) -> str:
        return self.sum_of(direction)

    @cached_property
    def cut(self) -> tuple[str, int, Number] | None:
        """For a direction on one column: its name, its sign, and its value at the boundary."""
        weights = dict(self.found.direction)
        offset: Number = 0
        if self.constant in weights:
            offset = weights.pop(self.constant) * self.values(self.constant, self.found.rows[:1])[0]
        if len(weights) != 1:
            return None
        ((name, weight),) = weights.items()
        return name, 1 if weight > 0 else -1, simplest(Fraction(-offset, weight))

    def explanation(self) -> list[str]:
        if self.found.rows:
            return self.causes()
        return [
            f"{self.nothing_runs}, so every coefficient "
            f"{'that is not aliased ' if 'aliased' in self.statuses.values() else ''}has a "
            "finite estimate."
        ]

    @cached_property
    def _cross_tables(self) -> CrossTables:
        present = np.ones(self.data.height, bool)
        present[list(self.data.unobserved)] = False
        return CrossTables(factors_of(self.sample, self.model, self.data), present)

    def wanted(self) -> dict[int, list[int]]:
        """For an outcome, the rows that an empty cell could account for."""
        return {side: [k for k in self.separated if self.outcomes[k] == side] for side in (1, -1)}

    def harmless(self) -> list[int]:
        """Rows that such a cell may hold as well."""
        return []

    @cached_property
    def cells(self) -> tuple[list[CrossTableCell], int]:
        """Cells that are a cause, and how many of the separated inequalities they account for."""
        return self._cross_tables.covering(self.wanted(), self.harmless())

    def cell_text(self, cell: CrossTableCell) -> str:
        return self.all_have(cell.size, cell.condition, cell.outcomes[0])

    def cell_sentences(self) -> list[str]:
        cells = self.cells[0]
        consequence = self.sole_consequence() if len(cells) == 1 else ""
        sentences = [f"{capital(self.cell_text(c))}{consequence}." for c in cells[:_SHOWN_CAUSES]]
        if more := len(cells[_SHOWN_CAUSES:]):
            sentences.append(f"The like holds for {counted(more, 'more group')} of rows.")
        return sentences

    @cached_property
    def _cells_explain(self) -> bool:
        """Whether cells say it better than single inputs do. A formula's inputs are contrasts."""
        cells, held = self.cells
        if held < len(self.separated):
            return False
        crossed = any(len(cell.factors) > 1 for cell in cells)
        is_few = len(cells) <= _SHOWN_CAUSES and self.found.kind != "complete" and not self.cut
        return bool(self.model.factors) or (crossed and is_few)

    def shown_cells(self) -> list[CrossTableCell]:
        return [cell for cell in self.cells[0] if self._cells_explain or len(cell.factors) == 1]

    def cross_table(self) -> list[TableBlock]:
        cells = self.shown_cells() if self.found.rows else []
        return self._cross_tables.table(cells, self._tallies()) if cells else []

    def _tallies(self) -> list[CountColumn]:
        frequency = self.model.frequency
        times = unpacked(frequency.values).astype(object) if frequency else 1
        scale = frequency.scale if frequency else 1
        if len(self.model.counts) == 2 and not self.model.is_proportion:
            return [
                CountColumn(c.name, unpacked(c.values) * times, c.scale * scale)
                for c in self.model.counts
            ]
        outcomes = np.array(self.outcomes)
        seen = np.unique(outcomes[self._cross_tables.present]).tolist()
        return [CountColumn(self.outcome(o), (outcomes == o) * times, scale) for o in seen]

    def causes(self) -> list[str]:
        if self._cells_explain:
            return self.cell_sentences()
        causes: list[_Cause] = []
        explained: set[int] = set()
        for cause in self._causes():
            if not cause.rows <= explained:
                causes.append(cause)
                explained |= cause.rows
        if len(explained) < len(self.found.rows):
            others = [cause for cause in causes if not self.cut or cause.name != self.cut[0]]
            return [*map(self._cause_text, others[:2]), self._direction_text()]
        sentences = [self._cause_text(cause) for cause in causes[:_SHOWN_CAUSES]]
        if more := [cause.name for cause in causes[_SHOWN_CAUSES:]]:
            sentences.append(f"The rows of {some_names(more)} each have one outcome too.")
        return sentences

    def _causes(self) -> list[_Cause]:
        """Indicators that separate rows on their own: reference levels, then by their rows."""
        separated, causes = set(self.found.rows), []
        first = self.found.rows[:_SHOWN_ITEMS]  # they rule out most columns of measurements
        for j, name in enumerate(self.sample.inputs):
            if self.statuses.get(name) == "finite" or len({*self.values(name, first)} - {0}) > 1:
                continue
            cells = self.data.input_scores({j: 1})
            if not (cells and separated.issuperset(cells)):
                continue
            sides, values = {self.data.sides[k] for k in cells}, set(cells.values())
            if len(sides) == len(values) == 1:
                condition = self._equals(name, Fraction(values.pop(), self.sample.scales[j]))
                causes.append(_Cause(name, condition, sides.pop(), frozenset(cells)))
        return sorted(causes, key=lambda cause: (cause.name in self.statuses, -len(cause.rows)))

    @cached_property
    def _words(self) -> dict[str, tuple[str, Sequence[str]]]:
        """For an input that stands for words: its column, and the words for 0 and 1."""
        encoding = self.sample.origin.encoding
        words: dict[str, tuple[str, Sequence[str]]] = {}
        for source in encoding.sources if encoding else ():
            if source.kind == "category":
                for level in source.levels:
                    words[f"{source.name}={level}"] = source.name, (f"not {level}", level)
            elif len(source.levels) == 2:
                words[source.name] = source.name, source.levels
        return words

    def _equals(self, name: str, value: Number) -> str:
        if name in self._words and value in (0, 1):
            column, words = self._words[name]
            return f"{column} = {words[int(value)]}"
        return equals(name, rounded(value))

    def _cause_text(self, cause: _Cause) -> str:
        fact = self.all_have(len(cause.rows), cause.condition, cause.side)
        if cause.name in self.model.reference_levels:
            return f"{capital(fact)}, and the other levels are measured against that one."
        return f"{capital(fact)}{self._consequence([cause.name])}."

    def all_have(self, count: int, condition: str, side: int) -> str:
        verb = "has" if count == 1 else "have"
        return f"{all_of(count, 'row')} with {condition} {verb} {self.outcome(side)}"

    def coefficient_title(self, name: str) -> str:
        return "the intercept" if name == self.model.intercept else f"{name}'s coefficient"

    def sole_consequence(self) -> str:
        """The clause for a cause that accounts for everything."""
        return "" if self.having("either") else self._consequence(list(self.statuses))

    def _consequence(self, names: Sequence[str]) -> str:
        clauses = []
        for name in names:
            if self.statuses.get(name) in ("+inf", "-inf"):
                clauses.append(f"{self.coefficient_title(name)} {MEANINGS[self.statuses[name]]}")
        return f", so {listed(clauses)}" if 0 < len(clauses) <= 3 else ""

    def _direction_text(self) -> str:
        counts = Counter(self.data.sides[k] for k in self.found.rows)
        facts = [self.all_have(counts[s], self._condition(s), s) for s in (1, -1) if counts[s]]
        names = sorted(dict(self.found.direction), key=lambda name: name == self.constant)
        # Where other directions serve too, this one says little about any coefficient.
        consequence = "" if set(names) & set(self.having("either")) else self._consequence(names)
        text = f"{capital(', and '.join(facts))}{consequence}."
        if self.cut:
            return text
        return f"Let {self.letter} be {self.sum_of(self.found.direction)}. {text}"

    @property
    def letter(self) -> str:
        """What the direction's score is called."""
        letter = "s"
        while letter in self.data.places or letter == self.sample.name:
            letter += "′"
        return letter

    def _condition(self, side: int) -> str:
        if self.cut is None:
            return f"{self.letter} {'>' if side > 0 else '<'} 0"
        name, sign, boundary = self.cut
        rows = [k for k in self.found.rows if self.data.sides[k] == side]
        values, above = self.values(name, rows), side * sign > 0
        if len(set(values)) == 1:
            return self._equals(name, values[0])
        if self.found.kind == "complete":  # the boundary is then anywhere in a gap
            return (
                f"{name} ≥ {rounded(min(values))}" if above else f"{name} ≤ {rounded(max(values))}"
            )
        return f"{name} {'>' if above else '<'} {rounded(boundary)}"

    def row_name(self, k: int) -> str:
        origin, line = self.sample.origin, line_at(self.sample, k)
        if line is None:
            return str(k)
        return str(origin.row_names[line] if len(origin.row_names) else line)

    @property
    def row_word(self) -> str:
        return self.sample.origin.line_word if self.sample.origin.lines else "position"

    @property
    def inequality_word(self) -> str:
        """What stands before the name of an inequality."""
        return self.row_word

    def inequality_name(self, k: int) -> str:
        return self.row_name(k)

    def inequality_values(self, name: str, positions: Sequence[int]) -> list[Number]:
        return self.values(name, positions)

    @property
    def equations(self) -> str:
        """Which inequalities are equations."""
        return f"with {self.outcome(0)}"

    @property
    def meaning(self) -> str:
        demands = {1: "0 or more", -1: "0 or less", 0: "exactly 0"}
        seen = {side for k, side in enumerate(self.outcomes) if k not in self.data.unobserved}
        rules = ", and ".join(
            f"{demands[side]} on each row with {self.outcome(side)}"
            for side in demands
            if side in seen
        )
        return (
            "Call weights on the columns a direction if their weighted sum, the score, is "
            f"{rules}. Moving the coefficients along a direction never lowers the likelihood, and "
            "drives each row whose score is not 0 to a perfect prediction."
        )

    def where(self) -> str:
        rows = self.found.rows
        most = 2 * _SHOWN_ITEMS
        names = some_names([self.row_name(k) for k in rows[:most]], len(rows), most)
        return f"{self.row_word}{'' if len(rows) == 1 else 's'} {names}"

    def rows_text(self) -> str:
        count, total = len(self.found.rows), self.data.observed
        verb = "is" if count == 1 else "are"
        if count == total:
            return f"{capital(all_of(total, 'row'))} {verb} predicted perfectly."
        return f"{count:,} of the {total:,} rows {verb} predicted perfectly: {self.where()}."

    def coefficient_grid(self) -> TableBlock:
        if len(self.statuses) <= SHOWN_COEFFICIENTS:
            rows = [[name, self.meanings[status]] for name, status in self.statuses.items()]
            return TableBlock("ll", rows, ["coefficient", "estimate"])
        groups = [(meaning, self.having(status)) for status, meaning in self.meanings.items()]
        rows = [[meaning, f"{len(own):,}", some_names(own)] for meaning, own in groups if own]
        return TableBlock("lrp", rows, ["estimate", "count", "coefficients"])

    def having(self, *statuses: Status) -> list[str]:
        return [name for name, status in self.statuses.items() if status in statuses]

    def remedies(self) -> list[str]:
        if not self.found.rows:
            return []
        remedies = [
            "fit with a penalty (Firth's) or a weakly informative prior",
            "merge rare levels or leave out a column",
        ]
        if self.having("finite") and self.cone is self.data:
            remedies.append("drop these rows and report only the finite coefficients")
        return [f"The usual remedies: {'; or '.join(remedies)}."]

    def tolerance(self) -> list[str]:
        """The sentence for an answer that is not claimed for the stored values."""
        if not self.found.within_tolerance:
            return []
        what = "A column counts as aliased" if self.found.finite is None else "A sum counts as 0"
        return [
            f"{what} here if it is so within {self.data.tolerance}, which allows for rounding. "
            + how_to_be_exact()
        ]

    def how_rows_count(self) -> list[str]:
        count, frequency = len(self.data.unobserved), self.model.frequency
        reasons = ["no trials"] if len(self.model.counts) == 2 else []
        sentences = []
        if frequency:
            reasons.append(f"{frequency.name} = 0")
            sentences.append(f"Each row's frequency is given by {frequency.name}.")
        if count:
            sentences.append(f"Set aside {counted(count, 'row')} with {' or '.join(reasons)}.")
        return sentences

    def look(self, side: int) -> tuple[str, str, bool]:
        """An outcome's marker and colour, and whether it is filled."""
        return *_LOOKS[side], side >= 0

    def shown_rows(self) -> tuple[list[int], bool]:
        """Those to draw, and whether that is all."""
        separated = set(self.found.rows)
        groups: dict[tuple[int, bool], list[int]] = {}
        for k, side in enumerate(self.outcomes):
            if k not in self.data.unobserved:
                groups.setdefault((side, k in separated), []).append(k)
        rows = [k for group in groups.values() for k in group[:: 1 + len(group) // _MOST_ROWS]]
        return rows, len(rows) == self.data.observed

    def scores(self, weights: Weights, rows: Sequence[int]) -> list[Number]:
        scores: list[Number] = [0] * len(rows)
        for name, weight in weights:
            scores = [s + weight * v for s, v in zip(scores, self.values(name, rows), strict=True)]
        return scores

    def score_title(self, weights: Weights, what: str = "score") -> str:
        score = self.sum_of(weights)
        return f"{what}: {score}" if len(score) < _LONGEST_TITLE else f"the direction's {what}"

    def panels(self, rows: Sequence[int]) -> tuple[list[Panel], str]:
        """The rows along the direction, and the end of the caption."""
        boundary: Number = 0
        if self.cut:
            title, _, boundary = self.cut
            values = self.values(title, rows)
        else:
            title = self.score_title(self.found.direction)
            values = self.scores(self.found.direction, rows)
        # A row that ties within the tolerance is counted with the others on the line.
        separated = set(self.found.rows)
        values = [v if k in separated else boundary for k, v in zip(rows, values, strict=True)]
        caption = "along the direction. Those off the line are predicted perfectly."
        return [Panel(title, values, [boundary])], caption

    def drawn_columns(self) -> Sequence[str]:
        """Where no direction says which to draw."""
        names = [name for name in self.data.names if self.statuses.get(name) != "aliased"]
        varying = [name for name in names if name != self.constant]
        return varying or self.data.names[:1] or self.sample.inputs[:1]

    def picture(self) -> Picture:
        rows, complete = self.shown_rows()
        if self.found.rows:
            panels, caption = self.panels(rows)
        else:
            names = self.drawn_columns()
            panels = [Panel(name, self.values(name, rows)) for name in names[:MOST_PANELS]]
            some = f"the first {MOST_PANELS} columns" if names[MOST_PANELS:] else "each column"
            caption = f"along {some}. {self.nothing_runs}."

        def draw(figure: Any) -> None:
            grid = figure.subplots(down, across, squeeze=False, sharey=True).ravel()
            for axes, panel in zip(grid, panels, strict=False):
                _lanes(axes, self, rows, panel, complete, _LONGEST_LABEL // across)
            for axes in grid[len(panels) :]:
                axes.remove()
            marks.legend(figure, grid[0])

        across = 1 if len(panels) <= STACKED_PANELS else 2
        down = -(-len(panels) // across)
        lanes = min(max(3, len({self.outcomes[k] for k in rows})), _MOST_LANES)
        height = (0.95 if self.found.rows else 0.3) + 0.45 * lanes * down
        which = "The rows" if complete else "Some of the rows"
        return Picture(f"{which} {caption}", (4.4 + 1.2 * across, height), draw)


def _is_short_direction(weights: Weights) -> bool:
    return len(weights) <= _SHOWN_ITEMS and all(
        w.bit_length() <= _LONGEST_WEIGHT for _, w in weights
    )


def some_names(
    names: Sequence[str], total: int | None = None, most: int = _SHOWN_ITEMS, last: str = "and"
) -> str:
    more = (total or len(names)) - most
    return listed([*names[:most], f"{more:,} more"] if more > 0 else names, last)


def all_of(count: int, noun: str) -> str:
    """
    >>> all_of(1, "row"), all_of(2, "row"), all_of(3, "row")
    ('the one row', 'both rows', 'all 3 rows')
    """
    return {1: f"the one {noun}", 2: f"both {noun}s"}.get(count, f"all {count:,} {noun}s")


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def separation_report(diagnosis: Diagnosis) -> str:
    sentences = [
        *diagnosis.how_rows_count(),
        f"The model is a {diagnosis.regression}.",
        *diagnosis.explanation(),
    ]
    blocks = [
        *what_was_read(diagnosis.sample),
        *map(say, sentences),
        *diagnosis.cross_table(),
        *([say(diagnosis.rows_text())] if diagnosis.found.rows else []),
        diagnosis.coefficient_grid(),
        *map(say, [*diagnosis.tolerance(), *diagnosis.remedies()]),
        say("The checker confirmed the kind, the rows and every coefficient."),
    ]
    return as_report(headline(diagnosis.sample, diagnosis.kind), blocks)


def undecided_report(sample: Sample, reason: str) -> str:
    blocks = [*what_was_read(sample), say(f"No verdict: {reason}.")]
    return as_report(headline(sample, "unknown"), blocks)


def _lanes(
    axes: Any, diagnosis: Diagnosis, rows: Sequence[int], panel: Panel, complete: bool, width: int
) -> None:
    """A lane for each outcome. Where few values occur, each shows how many rows have it."""
    values = [*panel.values, *panel.boundaries]
    scale = marks.Scale.fitting(min(values), max(values))
    lanes: dict[int, Counter[Number]] = {}
    frequency = diagnosis.model.frequency
    for k, value in zip(rows, panel.values, strict=True):
        times = frequency.values[k] if frequency else 1
        lanes.setdefault(diagnosis.outcomes[k], Counter())[value] += times
    sides, few = sorted(lanes), len(set(values)) <= _COUNTED_VALUES
    for lane, side in enumerate(sides):
        counts, (marker, colour, filled) = lanes[side], diagnosis.look(side)
        look = {"color": colour, "mfc": colour if filled else "none", "ms": 7 if few else 4.5}
        axes.plot(list(map(scale.place, counts)), [lane] * len(counts), marker, zorder=3, **look)
        for value, count in counts.items() if few and complete else ():
            place = (scale.place(value), lane)
            total = simplest(Fraction(count, frequency.scale if frequency else 1))
            text = f"{total:,}" if isinstance(total, int) else rounded(total)
            axes.annotate(text, place, (5, 5), textcoords="offset points", fontsize=8)
    for k, boundary in enumerate(dict.fromkeys(panel.boundaries)):
        axes.axvline(scale.place(boundary), color=INK, lw=1, label=None if k else "boundary")
    axes.set(xlabel=scale.title(marks.label(panel.title, width)), ylim=(-0.6, len(sides) - 0.3))
    named = range(0, len(sides), 1 + len(sides) // (2 * _MOST_LANES))
    axes.set_yticks(named, [marks.label(diagnosis.outcome(sides[lane])) for lane in named])
    axes.margins(x=0.08)
    axes.locator_params(axis="x", nbins=6)
    if all(value.denominator == 1 for value in values) and not scale.power:
        axes.xaxis.get_major_locator().set_params(integer=True)


# The write-up: the direction, the rows that balance, and each coefficient.


def separation_write_up(diagnosis: Diagnosis) -> WriteUp:
    size = counted(diagnosis.data.observed, "row")
    claim = f"The {diagnosis.regression}, on {size}, has {diagnosis.kind}. "
    claim += diagnosis.rows_text() if diagnosis.found.rows else f"{diagnosis.nothing_runs}."
    proof = [
        say(f"{diagnosis.meaning} Along any other line the likelihood falls in the end."),
        *_separated(diagnosis),
        *_balanced(diagnosis),
        *_coefficients(diagnosis),
    ]
    theorem = Theorem([say(claim), diagnosis.coefficient_grid(), *map(say, diagnosis.tolerance())])
    blocks: list[Block] = [theorem, Proof(proof), Figure()]
    if remedies := diagnosis.remedies():
        blocks.append(Remark([*map(say, remedies)], "What to do"))
    notes = [*map(typeset_quotes, diagnosis.sample.origin.notes), *diagnosis.how_rows_count()]
    checked = (
        "linsep's checker confirmed the kind, the rows and every coefficient in exact arithmetic. "
        "The JSON answer holds every number that it used."
    )
    blocks.append(Remark([say(" ".join([checked, *notes]))]))
    title = f"{capital(diagnosis.kind)} in the regression for {diagnosis.sample.name}"
    return WriteUp(title, blocks)


def _separated(diagnosis: Diagnosis) -> list[Block]:
    if not diagnosis.found.rows:
        return []
    others = diagnosis.cone.observed - len(diagnosis.separated)
    zero = "exactly 0" if diagnosis.found.finite is None else "as 0, within the tolerance"
    rest = f", and the other {f'{others:,}' if others > 1 else 'one'} {zero}" if others else ""
    return [
        say(" ".join(diagnosis.explanation())),
        *diagnosis.cross_table(),
        say(
            f"So a direction is given by {diagnosis.weights_text(diagnosis.found.direction)}. It "
            f"scores {counted(len(diagnosis.separated), diagnosis.inequality)} away from 0{rest}."
        ),
    ]


def _balanced(diagnosis: Diagnosis) -> list[Block]:
    balance, noun = diagnosis.found.balance, diagnosis.inequality
    if diagnosis.found.kind == "complete":
        return []
    if diagnosis.found.finite is not None:
        return _balanced_nearly(diagnosis)
    if not balance.rows:
        return [say(f"The remaining {noun}s are 0 in every column, so no direction scores them.")]
    taken, these = counted(len(balance.rows), noun), f"these {noun}s"
    if len(balance.rows) == 1:
        these = f"this {noun}"
    if not any(balance.multipliers):
        reason = f"Take {taken} {diagnosis.equations}. Every direction scores {these} 0."
    elif len(balance.rows) == 1:
        reason = f"Take {taken} that is 0 in every column. Every direction scores {these} 0."
    else:
        reason = (
            f"Take {taken}, each times a multiplier of the sign that its score may have, so that "
            "they add up to 0 in every column. Then their scores, so multiplied, add up to 0 as "
            f"well. None of those terms is negative, so every direction scores {these} 0."
        )
    rank = len(diagnosis.statuses) - len(diagnosis.having("aliased")) - len(diagnosis.found.free)
    which = "that the direction scores 0" if diagnosis.found.rows else "of the data"
    have, spanned = ("They have", "combination of them")
    if len(balance.rows) == 1:
        have, spanned = "It has", "multiple of it"
    span = f"{have} rank {rank:,}, and each {noun} {which} is a {spanned}, so it always scores 0."
    return [say(reason), *_grid(diagnosis, balance), say(span)]


def _balanced_nearly(diagnosis: Diagnosis) -> list[Block]:
    balance, which = diagnosis.found.balance, "other " if diagnosis.found.rows else ""
    noun = diagnosis.inequality
    if not balance.rows:
        return [say(f"Each {which}{noun} is one {diagnosis.equations}, so it always scores 0.")]
    reason = (
        f"Take the {which}{noun}s, each times a multiplier of the sign that its score may have. "
        "For some values within the tolerance they add up to 0 in every column, and then so do "
        f"their scores. None of those terms is negative, so every direction scores these {noun}s 0."
    )
    return [say(reason), *_grid(diagnosis, balance)]


def _grid(diagnosis: Diagnosis, balance: WeightedRows) -> list[Block]:
    names = [name for name, status in diagnosis.statuses.items() if status != "aliased"]
    if len(balance.rows) > _SHOWN_ROWS or len(names) > _SHOWN_COLUMNS:
        return []
    pairs = sorted(zip(balance.rows, balance.multipliers, strict=True))
    rows = [k for k, _ in pairs]
    columns = [
        [diagnosis.inequality_name(k) for k in rows],
        *(list(map(rounded, diagnosis.inequality_values(name, rows))) for name in names),
    ]
    header, align = [diagnosis.inequality_word, *names], f"r|{'r' * len(names)}"
    if diagnosis.cone is diagnosis.data:
        columns.append([diagnosis.outcome(diagnosis.outcomes[k]) for k in rows])
        header, align = [*header, "outcome"], f"{align}|l"
    if any(balance.multipliers):
        short = all(m.numerator.bit_length() <= _LONGEST_WEIGHT for m in balance.multipliers)
        columns.append([number_text(m) if short else rounded(m) for _, m in pairs])
        header, align = [*header, "multiplier"], f"{align}r"
    return [TableBlock(align, list(zip(*columns, strict=True)), header)]


def _coefficients(diagnosis: Diagnosis) -> list[Block]:
    sentences = []
    if finite := diagnosis.having("finite"):
        noun, which = diagnosis.inequality, some_names(finite)
        is_one = diagnosis.cone.observed - len(diagnosis.separated) == 1
        those = f"that {noun}" if is_one else f"those {noun}s"
        if len(finite) > _NAMED_FINITE:
            which = f"the {len(finite):,} coefficients that the claim calls finite"
        sentences.append(
            f"Weights that score {those} 0 are 0 on {which}. No direction moves "
            f"{'this coefficient, so it is' if len(finite) == 1 else 'these, so they are'} finite."
        )
    separated = set(diagnosis.separated)
    for name, combination in diagnosis.found.signs[:_SHOWN_ITEMS]:
        rows = sorted(separated.intersection(combination.rows))
        where = some_names([diagnosis.inequality_name(k) for k in rows])
        sign = "positive" if diagnosis.statuses[name] == "+inf" else "negative"
        source = (
            f"combination of the absolute scores at {diagnosis.inequality_word}s"
            if len(rows) > 1
            else f"multiple of the absolute score at {diagnosis.inequality_word}"
        )
        sentences.append(
            f"In every direction, the weight of {name} is the same {sign} {source} {where}. So it "
            f"{MEANINGS[diagnosis.statuses[name]]}."
        )
    if more := [name for name, _ in diagnosis.found.signs[_SHOWN_ITEMS:]]:
        sentences.append(f"The same holds for {some_names(more)}.")
    if either := diagnosis.having("either"):
        others = diagnosis.found.other_directions
        shown = ""
        if len(others) <= _SHOWN_DIRECTIONS and all(map(_is_short_direction, others)):
            shown = f" ({'; '.join(map(diagnosis.sum_of, others))})"
        sentences.append(
            f"The first direction and {counted(len(others), 'other')}{shown} give both signs to "
            f"{some_names(either)}, which may therefore run either way."
        )
    if aliased := diagnosis.having("aliased"):
        sentences.append(
            f"Left out throughout, as a combination of earlier columns: {some_names(aliased)}."
        )
    return [say(sentence) for sentence in sentences]
