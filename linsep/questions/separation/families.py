"""The words and the pictures for multinomial, ordinal and Cox regression."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

from linsep.kernel.regression import ComparedScores, class_prefix
from linsep.model.functions import Sample
from linsep.model.numbers import Number, simplest
from linsep.present.blocks import TableBlock
from linsep.present.plots import marks
from linsep.present.plots.canvas import Picture
from linsep.questions.separation.certificate import (
    Classes,
    Counts,
    RegressionModel,
    Separation,
    Weights,
    by_class,
)
from linsep.questions.separation.cross_tables import CrossTableCell
from linsep.questions.separation.present import (
    MEANINGS,
    MOST_PANELS,
    SHOWN_COEFFICIENTS,
    STACKED_PANELS,
    Diagnosis,
    Panel,
    all_of,
    capital,
    some_names,
)

_SHOWN_CLASSES = 5  # side by side in a table, or each with its score in a sentence


class _ComparingDiagnosis(Diagnosis):
    """The inequalities are comparisons, of which a row may have several or none."""

    inequality = "comparison"
    meanings = MEANINGS | {"aliased": "aliased"}  # perhaps with a cut point or the baseline hazard
    cone: ComparedScores
    listed_rows: str  # what is so of a listed row
    nothing_runs = "No combination of the columns drives any fitted probability to 0"

    @property
    def classes(self) -> Classes:
        return cast(Classes, self.model.classes)

    @cached_property
    def outcomes(self) -> list[int]:
        return list(self.classes.values)

    def outcome(self, side: int) -> str:
        return f"{self.sample.name} = {self.classes.names[side]}"

    def look(self, side: int) -> tuple[str, str, bool]:
        return "o", marks.COLOURS[1], True

    @property
    def inequality_word(self) -> str:
        return self.inequality

    def node_name(self, node: int) -> str:
        if node >= self.cone.first_cut:
            return f"cut point {self.cone.names[node - self.cone.first_cut]}"
        return f"{self.row_word} {self.row_name(node)}"

    def inequality_name(self, k: int) -> str:
        upper, lower = self.node_name(self.cone.upper[k]), self.node_name(self.cone.lower[k])
        return f"{upper} {'≥' if self.cone.sides[k] else '='} {lower}"

    def inequality_values(self, name: str, positions: Sequence[int]) -> list[Number]:
        column = self.cone.places[name]
        rows, scale = self.cone.rows(positions, [column]), self.cone.scales[column]
        return [simplest(Fraction(row.get(column, 0), scale)) for row in rows]

    def rows_text(self) -> str:
        rows, total = self.found.rows, self.data.observed
        if len(rows) == total:
            return f"In {all_of(total, 'row')}, {self.listed_rows}."
        return f"In {len(rows):,} of the {total:,} rows, {self.listed_rows}: {self.where()}."

    def causes(self) -> list[str]:
        cells, held = self.cells
        if held == len(self.separated):
            return self.cell_sentences()
        return [*(f"{capital(self.cell_text(c))}." for c in cells[:2]), *self.direction_sentences()]

    def shown_cells(self) -> list[CrossTableCell]:
        return self.cells[0]

    def direction_sentences(self) -> list[str]:
        raise NotImplementedError

    @cached_property
    def slopes(self) -> Weights:
        """The direction without any cut points."""
        return tuple((n, w) for n, w in self.found.direction if n in self.data.places)

    def highest(self) -> tuple[list[str], str, bool]:
        """Any sentence that defines the score; what it is called; and whether high is good."""
        if len(self.slopes) == 1:
            return [], self.slopes[0][0], self.slopes[0][1] > 0
        return [f"Let {self.letter} be {self.sum_of(self.slopes)}."], self.letter, True


class _MultinomialDiagnosis(_ComparingDiagnosis):
    listed_rows = "some class's fitted probability runs to 0"

    @property
    def regression(self) -> str:
        reference = self.classes.names[self.classes.reference]
        what = f"multinomial regression of {self.sample.name} against the reference {reference}"
        return what if self.constant else f"{what}, with no intercept"

    @property
    def meaning(self) -> str:
        return (
            "Give each class weights on the columns, and the reference the weights 0. Compare each "
            "row's own class with each other class: the score of that comparison is the difference "
            "of their weighted sums. Call the weights a direction if no score is below 0. Moving "
            "the coefficients along a direction never lowers the likelihood, and where a score is "
            "not 0, it drives the other class's fitted probability to 0."
        )

    def inequality_name(self, k: int) -> str:
        own, row = divmod(self.cone.upper[k], self.data.height)
        names, other = self.classes.names, self.cone.lower[k] // self.data.height
        return f"{names[own]} ≥ {names[other]} in {self.node_name(row)}"

    def wanted(self) -> dict[int, list[int]]:
        """For each class, the rows in which its probability runs to 0."""
        rows: dict[int, list[int]] = {}
        for i in self.separated:
            other, k = divmod(self.cone.lower[i], self.data.height)
            rows.setdefault(other, []).append(k)
        return rows

    def cell_text(self, cell: CrossTableCell) -> str:
        others = set(range(len(self.classes.names))).difference(cell.outcomes)
        if len(others) == 1:
            return self.all_have(cell.size, cell.condition, others.pop())
        names = [self.classes.names[c] for c in cell.outcomes]
        return f"no row with {cell.condition} has {self._is(names)}"

    @cached_property
    def class_weights(self) -> dict[str, Weights]:
        grouped = by_class(self.model, self.found.direction)
        return {name: tuple(weights.items()) for name, weights in grouped.items() if weights}

    def weights_text(self, direction: Weights) -> str:
        grouped = {name: w for name, w in by_class(self.model, direction).items() if w}
        if len(grouped) > _SHOWN_CLASSES:
            return f"weights for {self._is(list(grouped))}, which the JSON answer holds"
        sums = (f"{self.sum_of(tuple(w.items()))} for {name}" for name, w in grouped.items())
        return f"{'; '.join(sums)}; and 0 for any other class"

    def direction_sentences(self) -> list[str]:
        n, strict = self.data.height, set(self.separated)
        ends = enumerate(zip(self.cone.upper, self.cone.lower, strict=True))
        tied = {node // n for i, nodes in ends if i not in strict for node in nodes}
        apart = [name for c, name in enumerate(self.classes.names) if c not in tied]
        sentences = []
        if not tied:
            sentences.append("The columns tell every class from every other without error.")
        elif apart:
            sentences.append(
                f"The columns tell {some_names(apart)} from every other class without error."
            )
        alike: dict[Weights, list[str]] = {}
        for name, weights in self.class_weights.items():
            alike.setdefault(weights, []).append(name)
        scores = [f"{self.sum_of(w)} for {self._is(names)}" for w, names in alike.items()]
        if len(scores) > _SHOWN_CLASSES:
            scores = [f"as in the JSON direction for {self._is(list(self.class_weights))}"]
        verdict = "no class scores above" if tied else "every other class scores below"
        return [
            *sentences,
            f"Let the score be {'; '.join(scores)}; and otherwise 0. Then in each row, {verdict} "
            "the row's own.",
        ]

    def _is(self, classes: Sequence[str]) -> str:
        return f"{self.sample.name} = {some_names(classes, last='or')}"

    def coefficient_title(self, name: str) -> str:
        for label in self.classes.names:
            if name.startswith(prefix := class_prefix(label)):
                return f"the coefficient of {name.removeprefix(prefix)} for {label}"
        return name

    def coefficient_grid(self) -> TableBlock:
        grouped = by_class(self.model, self.found.coefficients)
        names = list(next(iter(grouped.values())))
        if len(grouped) > _SHOWN_CLASSES or len(names) > SHOWN_COEFFICIENTS:
            return super().coefficient_grid()
        rows = [[name, *(self.meanings[own[name]] for own in grouped.values())] for name in names]
        return TableBlock("l" * (1 + len(grouped)), rows, ["coefficient", *grouped])

    def panels(self, rows: Sequence[int]) -> tuple[list[Panel], str]:
        panels = []
        for name, weights in list(self.class_weights.items())[:MOST_PANELS]:
            title = f"score of {name}"
            if len(self.class_weights) <= STACKED_PANELS:  # so there is room for the sum
                title = self.score_title(weights, title)
            panels.append(Panel(title, self.scores(weights, rows), [0]))
        return panels, (
            "along the direction's score for a class. The reference scores 0, and in no row does "
            "another class score above the row's own."
        )


class _OrdinalDiagnosis(_ComparingDiagnosis):
    listed_rows = "some level's fitted probability runs to 0"

    @property
    def regression(self) -> str:
        names = self.classes.names
        levels = names if len(names) <= 2 * _SHOWN_CLASSES else [*names[:2], "…", names[-1]]
        return f"cumulative-link (ordinal) regression of {self.sample.name}, {' < '.join(levels)}"

    @property
    def meaning(self) -> str:
        return (
            "Take weights on the columns, and a number for each cut point. Compare each row's "
            "weighted sum with the cut point below its level, and the cut point above with that "
            "sum: the score of a comparison is the difference. Call the numbers a direction if no "
            "score is below 0. Moving the coefficients along a direction never lowers the "
            "likelihood, and where a row's sum differs from any cut point, it drives the fitted "
            "probability of the levels beyond that to 0."
        )

    def wanted(self) -> dict[int, list[int]]:
        """For the lowest and the highest level, the rows in which its probability runs to 1."""
        rows = [min(self.cone.upper[i], self.cone.lower[i]) for i in self.separated]
        return {end: [k for k in rows if self.outcomes[k] == end] for end in (0, self.cone.cuts)}

    def cell_text(self, cell: CrossTableCell) -> str:
        (level,) = cell.outcomes
        which = "highest" if level else "lowest"
        return f"{self.all_have(cell.size, cell.condition, level)}, the {which} level"

    def coefficient_title(self, name: str) -> str:
        is_cut = name not in self.data.places
        return f"the cut point {name}" if is_cut else super().coefficient_title(name)

    def direction_sentences(self) -> list[str]:
        sentences, name, rises = self.highest()
        fact = (
            f"The levels do not overlap: no row has a {'higher' if rises else 'lower'} {name} "
            "than any row of a higher level"
        )
        return [*sentences, f"{fact}{self.sole_consequence()}."]

    def panels(self, rows: Sequence[int]) -> tuple[list[Panel], str]:
        weights = dict(self.found.direction)
        cuts: list[Number] = [weights.get(name, 0) for name in self.cone.names[: self.cone.cuts]]
        panel = Panel(self.score_title(self.slopes), self.scores(self.slopes, rows), cuts)
        if len(self.slopes) == 1:
            ((name, weight),) = self.slopes
            cuts = [simplest(Fraction(cut, weight)) for cut in cuts]
            panel = Panel(name, self.values(name, rows), cuts)
        return [panel], "along the direction. No level's rows cross its cut points."


class _CoxDiagnosis(_ComparingDiagnosis):
    nothing_runs = "No combination of the columns ranks every event first among those at risk"

    @property
    def time(self) -> Counts:
        return cast(Counts, self.model.time)

    @cached_property
    def outcomes(self) -> list[int]:
        return [2 * event - 1 for event in self.sample.labels]

    def outcome(self, side: int) -> str:
        return "events" if side > 0 else "censored"

    @property
    def regression(self) -> str:
        strata = f", stratified by {self.model.strata.name}" if self.model.strata else ""
        event = Diagnosis.outcome(self, 1)
        return f"Cox regression of {self.time.name}, where {event} marks an event{strata}"

    @property
    def _peers(self) -> str:
        return f"at risk at its time{' in its stratum' if self.model.strata else ''}"

    @property
    def meaning(self) -> str:
        return (
            "Call weights on the columns a direction if no event has a lower weighted sum than "
            f"anyone {self._peers}. Moving the coefficients along a direction never lowers the "
            "partial likelihood, under Breslow's or Efron's handling of ties. It is enough to "
            "compare each row with the last event before it in the order of time, where events "
            "precede censored rows of the same time. The score of a comparison is the difference "
            "of the two sums. It must be 0 or more, and for events of one time exactly 0."
        )

    @property
    def equations(self) -> str:
        return "of events of one time"

    def wanted(self) -> dict[int, list[int]]:
        """The censored rows that an event outranks."""
        rows = map(self.cone.lower.__getitem__, self.separated)
        return {-1: [k for k in rows if not self.sample.labels[k]]}

    def harmless(self) -> list[int]:
        """Those censored before any event, which are never at risk."""
        compared = set(self.cone.lower)
        return [k for k in self.cone.present if not (self.sample.labels[k] or k in compared)]

    def cell_text(self, cell: CrossTableCell) -> str:
        if len(cell.factors) == 1 and len(cell.factors[0].levels) == 2:
            return f"every event has {cell._replace(levels=(1 - cell.levels[0],)).condition}"
        return f"no row with {cell.condition} has an event"

    def direction_sentences(self) -> list[str]:
        sentences, name, rises = self.highest()
        fact = f"No event has a {'lower' if rises else 'higher'} {name} than anyone {self._peers}"
        return [*sentences, f"{fact}{self.sole_consequence()}."]

    def rows_text(self) -> str:
        count = len(self.found.rows)
        events = sum(self.sample.labels[k] for k in self.cone.present)
        outrank = f"come{'s' if count == 1 else ''} to outrank someone at risk"
        if count == events:
            return f"{capital(all_of(events, 'event'))} {outrank}."
        return f"{count:,} of the {events:,} events {outrank}: {self.where()}."

    def picture(self) -> Picture:
        rows, complete = self.shown_rows()
        strata = list(self.model.strata.values) if self.model.strata else [0] * self.data.height
        if self.found.rows:
            sole = self.slopes[0][0] if len(self.slopes) == 1 else None
            title = sole or self.score_title(self.slopes)
            # Rows of different strata are never compared, so each stratum has its own panel.
            groups = list(dict.fromkeys(strata[k] for k in self.found.rows))[:MOST_PANELS]
            members = [[k for k in self.cone.present if strata[k] == group] for group in groups]
            members = [own[:: 1 + len(own) // marks.MOST_POINTS] for own in members]
            complete = sum(map(len, members)) == self.data.observed
            panels = [
                (title, own, self.values(sole, own) if sole else self.scores(self.slopes, own))
                for own in members
            ]
            where = "above" if self.highest()[2] else "below"
            caption = f"No row lies {where} an event of the same or an earlier time."
            caption += " Each panel is a stratum." if self.model.strata else ""
        else:
            panels = [(n, rows, self.values(n, rows)) for n in self.drawn_columns()[:MOST_PANELS]]
            caption = f"{self.nothing_runs}."

        def draw(figure: Any) -> None:
            grid = figure.subplots(len(panels), squeeze=False)[:, 0]
            for axes, panel in zip(grid, panels, strict=True):
                self._over_time(axes, *panel)
            marks.legend(figure, grid[0])

        which = "The rows" if complete else "Some of the rows"
        return Picture(f"{which} over time. {caption}", (5.6, 1.2 + 1.6 * len(panels)), draw)

    def _over_time(
        self, axes: Any, title: str, rows: Sequence[int], values: Sequence[Number]
    ) -> None:
        times = [simplest(Fraction(self.time.values[k], self.time.scale)) for k in rows]
        across, up = (marks.Scale.fitting(min(v), max(v)) for v in (times, values))
        for side in (-1, 1):
            marker, colour, filled = Diagnosis.look(self, side)
            own = [i for i, k in enumerate(rows) if self.outcomes[k] == side]
            places = [across.place(times[i]) for i in own], [up.place(values[i]) for i in own]
            look = {"color": colour, "mfc": colour if filled else "none", "ms": 4.5}
            axes.plot(*places, marker, label=self.outcome(side), **look)
        axes.set_xlabel(across.title(marks.label(self.time.name, 60)))
        axes.set_ylabel(up.title(marks.label(title, 24)))
        axes.margins(y=0.15)
        if all(value.denominator == 1 for value in values) and not up.power:
            axes.yaxis.get_major_locator().set_params(integer=True)


def diagnosis_of(sample: Sample, model: RegressionModel, found: Separation) -> Diagnosis:
    kinds: dict[str, type[Diagnosis]] = {
        "multinomial": _MultinomialDiagnosis,
        "ordinal": _OrdinalDiagnosis,
        "cox": _CoxDiagnosis,
    }
    return kinds.get(model.family, Diagnosis)(sample, model, found)
