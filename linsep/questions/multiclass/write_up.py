"""The write-up of a machine, or of why there is none. Unlike the report, it loads SymPy."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from linsep.model.answers import LocatedRow
from linsep.model.functions import Sample
from linsep.model.numbers import Number, counted
from linsep.model.rows import line_at
from linsep.present import rows
from linsep.present.algebra import exact, input_symbol, product, total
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
from linsep.present.reports import for_all_values, rows_text, tolerance_text
from linsep.present.subject import Subject, small_table
from linsep.present.wording import CHECKER, listed, rounded
from linsep.questions.multiclass.present import (
    SHOWN_CLASSES,
    all_classes,
    class_grid,
    comparison_grid,
    has_short_scores,
    involved,
    machine_blocks,
)
from linsep.questions.multiclass.search import Comparison, Comparisons, Machine, unlabelled

_MACHINE = (
    "A linear machine gives each class a score: a weighted sum of the inputs, plus a bias. It is "
    "right on a row if that row's own class scores strictly highest."
)
_TIGHTEST = 6  # rows shown of many


def multiclass_proof(
    sample: Sample, classes: Sequence[str], certificate: Machine | Comparisons
) -> WriteUp:
    subject = Subject(sample)
    renamed = subject.function.inputs != sample.inputs
    names: list[Block] = [say("The inputs are:"), _input_names(subject, sample)] if renamed else []
    sample = replace(sample, inputs=subject.function.inputs)
    data = (
        f"all {rows_text(sample)} of the given data, which has "
        f"{counted(len(sample.inputs), 'input')} and {len(classes):,} classes"
    )
    if isinstance(certificate, Machine):
        checked = f"{CHECKER} confirmed the machine on every row, in exact arithmetic."
        return WriteUp(
            f"One linear machine fits {all_classes(classes)}",
            [
                Theorem([say(f"A linear machine is right on {data}."), say(_MACHINE), *names]),
                Proof(_machine_is_right(sample, classes, certificate)),
                Figure(),
                subject.closing(checked),
            ],
        )
    near = for_all_values(certificate.within_tolerance)
    checked = (
        f"{CHECKER} confirmed in exact arithmetic that these rows have these classes, and that the "
        f"totals agree{near and ' within the tolerance'}."
    )
    return WriteUp(
        f"No linear machine fits {all_classes(classes)}",
        [
            Theorem(
                [
                    say(f"No linear machine is right on {data}{near and ','}{near}."),
                    say(_MACHINE),
                    *names,
                ]
            ),
            Proof(_refutation(sample, classes, certificate)),
            Remark([say(_why(classes, certificate))], "Why"),
            Figure(),
            subject.closing(checked),
        ],
    )


def class_table(sample: Sample, classes: Sequence[str]) -> TableBlock | None:
    """Every row with the name of its class, if they fit beside a slide's picture."""
    if small_table(unlabelled(sample)) is None:
        return None
    heads = rows.input_heads(Subject(sample).function)
    return class_grid(sample, classes, _located(sample, range(sample.row_count)), heads)


def _located(sample: Sample, positions: Sequence[int]) -> list[LocatedRow]:
    return [LocatedRow(sample.row(k), sample.labels[k], line_at(sample, k)) for k in positions]


def _input_names(subject: Subject, sample: Sample) -> TableBlock:
    heads = rows.input_heads(subject.function)
    return TableBlock("rp", [[head, name] for head, name in zip(heads, sample.inputs, strict=True)])


def _scores(sample: Sample, classes: Sequence[str], machine: Machine) -> list[Block]:
    if not has_short_scores(machine):
        return machine_blocks(sample, classes, machine, rows.input_heads(sample))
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
    grid = class_grid(sample, classes, _located(sample, chosen), rows.input_heads(sample))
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
    grid = comparison_grid(sample, classes, core, rows.input_heads(sample))
    weighing = "multiplier" if rows.has_short_multipliers(core) else "share"
    if len(core) > rows.SHOWN_ROWS:
        listing: list[Block] = [
            grid,
            say(f"These weigh most of {len(core):,} such demands, which the JSON answer lists."),
        ]
    else:
        listing = [rows.numbered(grid)]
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
    if len(core) > rows.SHOWN_ROWS or len(core.classes) > SHOWN_CLASSES:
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
        f"The conflict runs through {involved(classes, core)}. A machine's boundaries are not "
        "independent: where one class ties with two others, those two tie as well. So there may "
        "be no machine even where every two classes can be separated."
    )
