"""How an answer of `multiclass` is shown: the report, the picture and the written proof."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil
from typing import Any

import numpy as np

from linsep.model.answers import LocatedRow, Unknown
from linsep.model.arrays import Array
from linsep.model.functions import Sample
from linsep.model.numbers import Number, counted
from linsep.model.rows import located_row, located_rows
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    Figure,
    Math,
    Proof,
    Remark,
    TableBlock,
    Text,
    Theorem,
    WriteUp,
    say,
)
from linsep.present.notation import exact, input_symbol, product, total
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.marks import Scale
from linsep.present.printers.text import as_report
from linsep.present.reports import (
    for_all_values,
    headline,
    needs_tolerance,
    rows_text,
    tolerance_text,
    what_was_read,
)
from linsep.present.subject import Subject, small_table
from linsep.present.wording import CHECKER, listed, rounded, score_text
from linsep.questions.multiclass.search import (
    Comparison,
    Comparisons,
    Evidence,
    Machine,
    ScaledClasses,
    unlabelled,
)

_SHOWN_CLASSES = 12  # there are so many colours and shapes
_HEAVIEST = 8  # comparisons shown of a long core
_COLOURS = [
    *reversed(marks.COLOURS),
    *["#2e9e6b", "#c4478a", "#8a6fd6", "#a38a00", "#1aa3b8", "#c9463d", "#7d9440", "#9c6b4e"],
    *["#5f7f9c", "#d67ab8"],
]
_SHAPES = "os^Dv<>phP*X"
_ROOM = 0.08  # around the points, as a share of their range
_FITTED_ROWS, _FITTING_STEPS = 5000, 50  # a view need not be exact
_MACHINE = (
    "A linear machine gives each class a score: a weighted sum of the inputs, plus a bias. It is "
    "right on a row if that row's own class scores strictly highest."
)
_TIGHTEST = 6  # rows shown of many


# The report.


def multiclass_report(sample: Sample, classes: Sequence[str], evidence: Evidence) -> str:
    blocks, which = what_was_read(sample), _all_classes(classes)
    if isinstance(evidence, Unknown):
        blocks.append(say(f"No verdict: {evidence.reason}."))
        return as_report(headline(sample, "unknown"), blocks)
    if isinstance(evidence, Machine):
        blocks += [
            say("The class with the highest score wins:"),
            *_machine_blocks(sample, classes, evidence),
            say(f"The checker confirmed this on {rows_text(sample)}, with no ties."),
        ]
        return as_report(headline(sample, f"one machine fits {which}"), blocks)
    names = _involved(classes, evidence)
    if len(evidence.classes) == 2:
        equals = "meets" if evidence.within_tolerance else "equals"
        lead = f"No boundary parts {names}: a blend of rows of one {equals} a blend of the other's."
    else:
        lead = f"For each of {names}, the rows it must win add up to those it must lose."
    blocks += [say(lead), _comparison_grid(sample, classes, evidence)]
    if (count := len(evidence)) > rows.SHOWN_ROWS:
        blocks += [say(f"These weigh most of {count:,} comparisons, which the JSON answer lists.")]
    blocks += needs_tolerance(unlabelled(sample), "That", evidence.within_tolerance)
    blocks.append(say("The checker accepted this core."))
    return as_report(headline(sample, f"no machine fits {which}"), blocks)


def _all_classes(classes: Sequence[str]) -> str:
    return "both classes" if len(classes) == 2 else f"all {len(classes):,} classes"


def _involved(classes: Sequence[str], core: Comparisons) -> str:
    if len(core.classes) > _SHOWN_CLASSES:
        return f"{len(core.classes):,} classes"
    return f"the classes {listed([classes[c] for c in core.classes])}"


def _has_short_scores(machine: Machine) -> bool:
    return len(machine) <= _SHOWN_CLASSES and all(rows.is_short(unit.weights) for unit in machine)


def _machine_blocks(
    sample: Sample, classes: Sequence[str], machine: Machine, names: Sequence[Text] = ()
) -> list[Block]:
    """The scores as formulas, or a table of the weights, or a summary."""
    if _has_short_scores(machine):
        scores = (score_text(unit.weights, sample.inputs, unit.bias) for unit in machine)
        return [TableBlock("lp", list(zip(classes, scores, strict=True)), ["class", "score"])]
    if len(machine) <= rows.NUMBER_COLUMNS and len(sample.inputs) <= rows.SHOWN_ROWS:
        numbers = zip(*((*unit.weights, unit.bias) for unit in machine), strict=True)
        heads: list[Text] = [*(names or sample.inputs), "(the bias)"]
        named = zip(heads, numbers, strict=True)
        lines: list[list[Text]] = [[name, *map(rows.value_text, line)] for name, line in named]
        return [TableBlock("l|" + "r" * len(machine), lines, ["weight of", *classes])]
    lines = [
        [name, *map(rounded, (min(unit.weights), max(unit.weights), unit.bias))]
        for name, unit in zip(classes[:_SHOWN_CLASSES], machine, strict=False)
    ]
    return [
        TableBlock("lrrr", lines, ["class", "least weight", "greatest weight", "bias"]),
        say(
            f"The JSON answer lists the {counted(len(sample.inputs), 'weight')} of each of the "
            f"{len(machine):,} classes."
        ),
    ]


def _class_grid(
    sample: Sample, classes: Sequence[str], shown: Sequence[LocatedRow], names: Sequence[Text] = ()
) -> TableBlock:
    """The rows with their lines, inputs and classes."""
    grid = rows.row_grid(unlabelled(sample), [row._replace(y=0) for row in shown], names)
    lines = [[*line[:-1], classes[row.y]] for line, row in zip(grid.rows, shown, strict=True)]
    return TableBlock(grid.align[:-1] + "l", lines, [*grid.header[:-1], "class"])


def _comparison_grid(
    sample: Sample, classes: Sequence[str], core: Comparisons, names: Sequence[Text] = ()
) -> TableBlock:
    """All of a short core, and of a long one the heaviest."""
    shown = list(core)
    if len(core) > rows.SHOWN_ROWS:
        shown = sorted(core, key=lambda entry: -entry.multiplier)[:_HEAVIEST]
    located = [LocatedRow(e.x, e.y, e.row if e.line is None else e.line) for e in shown]
    if all(entry.line is None for entry in shown) and len(sample.inputs) <= rows.NUMBER_COLUMNS:
        located = [row._replace(line=None) for row in located]
    grid = _class_grid(sample, classes, located, names)
    grid = rows.with_column(grid, "l", "must beat", (classes[entry.rival] for entry in shown))
    if rows.has_short_multipliers(core):
        return rows.with_column(grid, "r", "multiplier", (str(e.multiplier) for e in shown))
    total = sum(entry.multiplier for entry in core)
    shares = (rounded(Fraction(entry.multiplier, total)) for entry in shown)
    return rows.with_column(grid, "r", "share", shares)


# The picture.


def multiclass_picture(
    sample: Sample, classes: Sequence[str], certificate: Machine | Comparisons
) -> Picture:
    if isinstance(certificate, Comparisons):
        return _core_picture(sample, classes, certificate)
    if len(sample.inputs) == 2 and len(classes) <= _SHOWN_CLASSES:
        return _regions(sample, classes, certificate)
    return _leads(sample, classes, certificate)


def _scatter(axes: Any, points: Array, place: int, name: str) -> None:
    shown = points[marks.drawn_places(len(points))]
    look = {"marker": _SHAPES[place], "color": _COLOURS[place], "ms": 4.5, "mfc": "none"}
    # Without the space, matplotlib would hide a class whose name starts with an underscore.
    axes.plot(*shown.T, ls="", mew=1, label=" " + marks.label(name, 20), zorder=3, **look)


def _placed(sample: Sample) -> tuple[Array, list[Scale], list[str]]:
    """Each row's inputs as floats, with the scale and the title of each axis."""
    scales, places = [], []
    for column, bottom in zip(sample.columns, sample.scales, strict=True):
        scales.append(Scale.fitting(Fraction(min(column), bottom), Fraction(max(column), bottom)))
        places.append([scales[-1].place(Fraction(top, bottom)) for top in column])
    return np.array(places).T, scales, list(map(Scale.title, scales, marks.axis_names(sample)))


def _regions(sample: Sample, classes: Sequence[str], machine: Machine) -> Picture:
    points, scales, titles = _placed(sample)
    room = np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1) * _ROOM
    (left, bottom), (right, top) = points.min(axis=0) - room, points.max(axis=0) + room

    def lead(c: int, rival: int, corners: Array) -> Array:
        rows = [
            tuple(Fraction(v) * s.unit + s.origin for v, s in zip(corner, scales, strict=True))
            for corner in corners.tolist()
        ]
        leads = [machine[c].score(x) - machine[rival].score(x) for x in rows]
        return np.array([float(value / (max(*leads, -min(leads)) or 1)) for value in leads])

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        for c, name in enumerate(classes):
            region = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
            for rival in range(len(classes)):
                region = marks.clipped(region, lead(c, rival, region))
            axes.fill(*region.T, color=_COLOURS[c], alpha=0.16, lw=0)
            axes.plot(*np.vstack([region, region[:1]]).T, color=INK, lw=0.7)
            _scatter(axes, points[np.array(sample.labels) == c], c, name)
        axes.set(xlim=(left, right), ylim=(bottom, top), xlabel=titles[0], ylabel=titles[1])
        marks.legend(figure, axes, 4)

    return Picture("Each class has the region where its score is highest.", (5.2, 4.0), draw)


def _leads(sample: Sample, classes: Sequence[str], machine: Machine) -> Picture:
    lanes: list[set[Fraction]] = [set() for _ in classes]
    for label, lead in zip(sample.labels, machine.leads(sample), strict=True):
        lanes[label].add(lead)
    shown = sorted(sorted(range(len(classes)), key=lambda c: min(lanes[c]))[:_SHOWN_CLASSES])
    scale = Scale.fitting(0, max(max(lanes[c]) for c in shown))

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        for place, c in enumerate(shown):
            leads = sorted(map(scale.place, lanes[c]))
            _scatter(axes, np.column_stack([leads, [place] * len(leads)]), place, classes[c])
        axes.axvline(0, color=INK, lw=1)
        axes.set_yticks(range(len(shown)), [marks.label(classes[c], 16) for c in shown])
        title = scale.title("own score minus the best other score")
        axes.set(xlabel=title, ylim=(len(shown) - 0.4, -0.6))

    caption = "By how much each row's own class wins. No row reaches the line of a tie."
    if len(shown) < len(classes):
        caption += f" These are the {len(shown)} classes with the narrowest wins."
    return Picture(caption, (5.6, 0.9 + 0.32 * len(shown)), draw)


def _core_picture(sample: Sample, classes: Sequence[str], core: Comparisons) -> Picture:
    others = [c for c in range(len(classes)) if c not in core.classes]
    shown, y = sorted([*core.classes, *others][:_SHOWN_CLASSES]), np.array(sample.labels)
    caption = f"No machine is right on all the ringed rows{for_all_values(core.within_tolerance)}."
    if len(sample.inputs) > 2:
        points = _projected(sample, core)
        titles = ["one weighted sum of the inputs", "another weighted sum"]
        caption += " The rows are projected onto a plane."
    else:
        points, _, titles = _placed(sample)
    in_lanes = len(sample.inputs) == 1
    if in_lanes:
        points = np.column_stack([points, np.searchsorted(shown, y)])
    ringed = [entry for entry in core if entry.y in shown]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        for place, c in enumerate(shown):
            _scatter(axes, points[y == c], place, classes[c])
        marks.ring(axes, points[[entry.row for entry in ringed]], "rows of the proof")
        if len(core.classes) == 2 and not in_lanes:
            side = [entry for entry in core if entry.y == core[0].y]
            total = sum(entry.multiplier for entry in side)
            shared = sum(points[entry.row] * (entry.multiplier / total) for entry in side)
            marks.cross(axes, np.asarray(shared).tolist(), "shared point")
        axes.set(xlabel=titles[0], ylabel="" if in_lanes else titles[1])
        if in_lanes:
            axes.set_yticks(range(len(shown)), [marks.label(classes[c], 16) for c in shown])
        axes.margins(_ROOM)
        marks.legend(figure, axes, 3)

    return Picture(caption, (5.2, 2.6 if in_lanes else 4.2), draw)


def _projected(sample: Sample, core: Comparisons) -> Array:
    """Two linear views of the rows: between two classes of the core, and of one more class."""
    from scipy.sparse.linalg import lsqr  # a report on two classes may need no SciPy

    rows = ScaledClasses(sample)
    first, second, *more = core.classes
    third = next((c for c in [*more, *range(rows.class_count)] if c not in (first, second)), None)
    some = np.arange(0, len(rows.y), ceil(len(rows.y) / _FITTED_ROWS))
    pair = np.union1d(some[np.isin(rows.y[some], (first, second))], [e.row for e in core])
    across = lsqr(rows.points[pair], (rows.y[pair] == second) - 0.5, iter_lim=_FITTING_STEPS)[0]
    if third is None:  # one step of the power method, towards the widest spread
        up = np.asarray(rows.points[some].T @ (rows.points[some] @ np.ones(len(across))))
        up /= np.abs(up).max() or 1
    else:
        up = lsqr(rows.points[some], (rows.y[some] == third) - 0.5, iter_lim=_FITTING_STEPS)[0]
    return np.asarray(rows.points @ np.column_stack([across, up]))


# The write-up.


def multiclass_proof(
    sample: Sample, classes: Sequence[str], certificate: Machine | Comparisons
) -> WriteUp:
    subject = Subject(sample)
    meaning: list[Block] = [say(_MACHINE)]
    if subject.function.inputs != sample.inputs:
        names = zip(rows.input_heads(subject.function), sample.inputs, strict=True)
        meaning += [say("The inputs are:"), TableBlock("rp", list(names))]
    sample = replace(sample, inputs=subject.function.inputs)
    data = (
        f"all {rows_text(sample)} of the given data, which has "
        f"{counted(len(sample.inputs), 'input')} and {len(classes):,} classes"
    )
    if isinstance(certificate, Machine):
        how_many, claim = "One", f"A linear machine is right on {data}."
        proof: list[Block] = [Proof(_machine_is_right(sample, classes, certificate))]
        checked = f"{CHECKER} confirmed the machine on every row, in exact arithmetic."
    else:
        near = for_all_values(certificate.within_tolerance)
        how_many, claim = "No", f"No linear machine is right on {data}{near and ','}{near}."
        why = Remark([say(_why(classes, certificate))], "Why")
        proof = [Proof(_refutation(sample, classes, certificate)), why]
        checked = (
            f"{CHECKER} confirmed in exact arithmetic that these rows have these classes, and that "
            f"the totals agree{near and ' within the tolerance'}."
        )
    blocks = [Theorem([say(claim), *meaning]), *proof, Figure(), subject.closing(checked)]
    return WriteUp(f"{how_many} linear machine fits {_all_classes(classes)}", blocks)


def class_table(sample: Sample, classes: Sequence[str]) -> TableBlock | None:
    """Every row with the name of its class, if they fit beside a slide's picture."""
    if small_table(unlabelled(sample)) is None:
        return None
    heads = rows.input_heads(Subject(sample).function)
    return _class_grid(sample, classes, list(located_rows(sample)), heads)


def _scores(sample: Sample, classes: Sequence[str], machine: Machine) -> list[Block]:
    if not _has_short_scores(machine):
        return _machine_blocks(sample, classes, machine, rows.input_heads(sample))
    lines: list[list[Text]] = []
    for name, unit in zip(classes, machine, strict=True):
        terms = [
            product(exact(w), input_symbol(sample, j)) for j, w in enumerate(unit.weights) if w
        ]
        if unit.bias:
            terms.append(exact(unit.bias))
        lines.append([name, Math(total(terms))])
    return [TableBlock("ll", lines, ["class", "score"])]


def _machine_is_right(sample: Sample, classes: Sequence[str], machine: Machine) -> list[Block]:
    scores, denominator = machine.scores(sample)
    labels, by_row = sample.labels, list(zip(*scores, strict=True))

    def rival(k: int) -> int:
        return max((c for c in range(len(classes)) if c != labels[k]), key=by_row[k].__getitem__)

    chosen = list(range(sample.row_count))
    lead = "Here is every row, with the score of its own class and the best of the others:"
    end = "On every row its own class scores strictly highest."
    if len(chosen) > rows.ALL_ROWS:
        chosen.sort(key=lambda k: by_row[k][labels[k]] - by_row[k][rival(k)])
        chosen = chosen[:_TIGHTEST]
        lead = "On these rows the own class wins most narrowly:"
        end = (
            "That proves nothing of the others, which are too many to check by eye. A machine "
            f"computation shows that the own class wins on all {rows_text(sample)}."
        )
    shown = [located_row(sample, k) for k in chosen]
    grid = _class_grid(sample, classes, shown, rows.input_heads(sample))
    own, best = (
        [rounded(Fraction(by_row[k][pick(k)], denominator), 8) for k in chosen]
        for pick in (labels.__getitem__, rival)
    )
    grid = rows.with_column(grid, "r", "its score", own)
    grid = rows.with_column(grid, "l", "next best", (classes[rival(k)] for k in chosen))
    return [
        say("Take these scores:"),
        *_scores(sample, classes, machine),
        say(lead),
        rows.with_column(grid, "r", "with", best),
        say(end),
    ]


def _refutation(sample: Sample, classes: Sequence[str], core: Comparisons) -> list[Block]:
    grid = _comparison_grid(sample, classes, core, rows.input_heads(sample))
    weighing = "multiplier" if rows.has_short_multipliers(core) else "share"
    rest = f"These weigh most of {len(core):,} such demands, which the JSON answer lists."
    is_long = len(core) > rows.SHOWN_ROWS
    listing: list[Block] = [grid, say(rest)] if is_long else [rows.numbered(grid)]
    moved = ""
    if core.within_tolerance:
        moved = (
            f" That is so once their values are moved within {tolerance_text(unlabelled(sample))}. "
            "The machine is right on the moved rows too, so take those."
        )
    return [
        say(
            "Suppose that a machine is right on every row. Then on each of these rows, the score "
            "of its class minus that of the class it must beat is above 0:"
        ),
        *listing,
        say(
            f"Multiply each of these differences by its {weighing}, and add them up. The sum is "
            "above 0. Now gather it by class. A class's score is added on the rows that it must "
            f"win, and subtracted on those that it must lose. Weighted by their {weighing}s, the "
            f"two sets of rows have the same total, in count and in every input.{moved}"
        ),
        *_totals(sample, classes, core),
        say(
            "The total of a class's scores is its weights applied to the totals of the inputs, "
            "plus its bias times the count. So for every class, what is added equals what is "
            "subtracted, and the sum is 0. It cannot also be above 0, so there is no such machine."
        ),
    ]


def _totals(sample: Sample, classes: Sequence[str], core: Comparisons) -> list[Block]:
    if len(core) > rows.SHOWN_ROWS or len(core.classes) > _SHOWN_CLASSES:
        return [say("That is too much to add up by hand, and was confirmed by computation.")]
    if core.within_tolerance:
        return [say("That there are such moves was confirmed by computation.")]
    width = min(len(sample.inputs), rows.NUMBER_COLUMNS)
    whole = 1 if rows.has_short_multipliers(core) else sum(entry.multiplier for entry in core)

    def line(name: str, side: str, entries: list[tuple[int, Comparison]]) -> list[Text]:
        sums: list[Number] = [sum(e.multiplier for _, e in entries)]
        sums += (sum(e.multiplier * e.x[j] for _, e in entries) for j in range(width))
        texts = (rows.value_text(s) if whole == 1 else rounded(Fraction(s, whole)) for s in sums)
        return [name, side, " ".join(f"({number})" for number, _ in entries), *texts]

    lines = []
    # With two classes, the totals of the second are those of the first, swapped.
    for c in core.classes[:1] if len(core.classes) == 2 else core.classes:
        numbered = list(enumerate(core, 1))
        lines.append(line(classes[c], "win", [(n, e) for n, e in numbered if e.y == c]))
        lines.append(line("", "lose", [(n, e) for n, e in numbered if e.rival == c]))
    header: list[Text] = ["class", "must", "rows", "count", *rows.input_heads(sample)[:width]]
    blocks: list[Block] = [TableBlock("llp|r" + "r" * width, lines, header)]
    if len(core.classes) == 2:
        blocks.append(say(f"For {classes[core.classes[1]]} the two lines change places."))
    if rest := len(sample.inputs) - width:
        blocks.append(say(f"The totals agree in the remaining {counted(rest, 'input')} too."))
    return blocks


def _why(classes: Sequence[str], core: Comparisons) -> str:
    if len(core.classes) == 2:
        near = " within the tolerance" if core.within_tolerance else ""
        return (
            f"The classes {listed([classes[c] for c in core.classes])} overlap{near}: a weighted "
            "average of rows of one is also one of rows of the other. A machine gives each class a "
            "convex region, which holds all such averages, so that point would lie in both regions."
        )
    return (
        f"The conflict runs through {_involved(classes, core)}. A machine's boundaries are not "
        "independent: where one class ties with two others, those two tie as well. So there may "
        "be no machine even where every two classes can be separated."
    )
