"""Rows, cores and weights laid out for a reader. Nothing here needs SymPy.

A core is shown by the columns that matter, or as two equal weighted averages.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from heapq import nlargest
from itertools import count
from math import lcm
from string import ascii_uppercase
from typing import NamedTuple, Protocol

from linsep.model.answers import Convention, Core, CoreRow, LocatedRow
from linsep.model.functions import Circuit, Function, Row, Sample, Table, ranges
from linsep.model.numbers import Number, counted, number_text, simplest
from linsep.model.rows import are_bits, are_two_valued, located_rows
from linsep.present.blocks import Block, FormulaText, Inline, TableBlock, Text, say, variable
from linsep.present.notation import Style
from linsep.present.printers.text import grid_lines
from linsep.present.wording import (
    ROUNDED,
    SUBSCRIPTS,
    any_rounded,
    has_default_names,
    has_plain_truth,
    output_word,
    rounded,
    short_text,
    typeset_name,
)

_ALWAYS_SHOWN = 4  # inputs; with more, those that never change are set apart
_SHOWN_SINGLY = 8  # inputs; with more, those that move together share a column
_NAMES_IN_A_HEADER = 40  # characters in all

# More columns than these do not fit across a page.
BIT_COLUMNS = 12
NUMBER_COLUMNS = 6
ALL_ROWS = 16  # up to so many, a proof works through every row
# Longer lists are not read, so they are cut short and point to the JSON answer.
SHOWN_ROWS = 32
_NAMED_INPUTS = 80
_LISTED_WEIGHTS = 64
LARGEST = 8  # weights, or rows of a core, that stand for a list that is too long

_IN_A_FORMULA = 8  # weights; more read better as a list
_ONE_TABLE = 60  # characters across
_MERGED_CELLS = 100_000  # a larger core of data is not searched for columns to merge
_EXACT_DIGITS = 24  # of a value in a table

AnyRow = CoreRow | LocatedRow


class CoreColumn(NamedTuple):
    positions: tuple[int, ...]  # of the inputs that have these values
    values: Row  # one for each row
    letter: str = ""  # what a group of inputs is called


class CoreColumns(NamedTuple):
    shown: list[CoreColumn]
    fixed: list[CoreColumn]  # inputs with one value in all the rows, by that value


def columns_of(rows: Sequence[Row], names: Sequence[str]) -> CoreColumns:
    """With many inputs, the fixed ones are set apart, and those that move together are merged."""
    singly = [CoreColumn((i,), values) for i, values in enumerate(zip(*rows, strict=True))]
    if len(singly) <= _ALWAYS_SHOWN or not are_two_valued(rows):
        return CoreColumns(singly, [])
    varying = [column for column in singly if len(set(column.values)) > 1]
    fixed = _merged([column for column in singly if len(set(column.values)) == 1])
    groups = _merged(varying)
    many = len(varying) > _SHOWN_SINGLY and len(groups) < len(varying)
    if many or sum(len(names[column.positions[0]]) for column in varying) > _NAMES_IN_A_HEADER:
        letters = _letters(set(names))
        varying = [group._replace(letter=next(letters)) for group in groups]
    return CoreColumns(varying, sorted(fixed, key=lambda column: -column.values[0]))


def _merged(columns: list[CoreColumn]) -> list[CoreColumn]:
    alike: dict[Row, list[int]] = defaultdict(list)
    for column in columns:
        alike[column.values] += column.positions
    return [CoreColumn(tuple(positions), values) for values, positions in alike.items()]


def _letters(taken: set[str]) -> Iterator[str]:
    candidates = (letter * length for length in count(1) for letter in ascii_uppercase)
    return (letter for letter in candidates if letter not in taken)


def sides(core: Core) -> tuple[list[int], list[int]]:
    """The positions of the false rows and of the true rows."""
    false, true = ([k for k, row in enumerate(core) if row.y == y] for y in (0, 1))
    return false, true


def shares(core: Core, first: int | None = None) -> list[Fraction]:
    """Each row's part in the average of its class; or that of the first few."""
    # With no bias the classes need not weigh the same, and the heavier sets the scale.
    whole = max(sum(row.multiplier for row in core if row.y == y) for y in (0, 1))
    return [Fraction(row.multiplier, whole) for row in core[:first]]


def blend(core: Core, y: int, inputs: Iterable[int] | None = None) -> list[Number]:
    """The average of one side's rows, each counted as often as its multiplier says."""
    side = [row for row in core if row.y == y]
    whole = sum(row.multiplier for row in side)
    average = []
    for i in range(len(core[0].x)) if inputs is None else inputs:
        # In integers, since each sum of two long fractions would cost a greatest common divisor.
        values = [row.x[i] for row in side]
        scale = lcm(*(value.denominator for value in values))
        total = sum(row.multiplier * int(v * scale) for row, v in zip(side, values, strict=True))
        average.append(simplest(Fraction(total, whole * scale)))
    return average


def names_text(names: Iterable[str]) -> str:
    short = ranges(names)
    if len(short) > _NAMED_INPUTS:
        return ", ".join([*short[:_NAMED_INPUTS], f"and {len(short) - _NAMED_INPUTS:,} more"])
    return ", ".join(short) or "none"


def inputs_text(function: Function, positions: Iterable[int]) -> str:
    return names_text(function.inputs[i] for i in positions)


def inputs_on(function: Function, x: Row) -> str:
    return inputs_text(function, (i for i, value in enumerate(x) if value > 0))


def input_heads(function: Function) -> list[Text]:
    """The inputs as variables, to head the columns of a write-up."""
    if len(function.inputs) > 1000:  # too many for their columns to be shown
        return list(function.inputs)
    return [variable(typeset_name(function, i)) for i in range(len(function.inputs))]


def every_row(function: Table | Sample) -> list[LocatedRow]:
    return list(located_rows(function))


def is_vote(function: Function) -> bool:
    """Whether its inputs are better thought of as voters, and its rows as coalitions."""
    circuit = function if isinstance(function, Circuit) else function.origin.circuit
    kinds = {gate.kind for gate in circuit.gates} if circuit else set()
    return "atleast" in kinds and "xor" not in kinds and len(function.inputs) > _IN_A_FORMULA


def output_name(function: Function, *, classes: bool = True) -> str:
    """What heads the column of outputs."""
    if classes and not has_plain_truth(function):
        return "class"
    return next(name for name in ("f", "output", "f(x)") if name not in function.inputs[:1000])


def fits_columns(count: int, rows: Sequence[Row]) -> bool:
    return count <= NUMBER_COLUMNS or (count <= BIT_COLUMNS and are_two_valued(rows))


def value_text(value: Number) -> str:
    """Exact, unless it is too long for a table."""
    exact = number_text(value)
    return exact if len(exact) <= _EXACT_DIGITS else rounded(value)


def row_grid(
    function: Function,
    rows: Sequence[AnyRow],
    names: Sequence[Text] = (),
    columns: CoreColumns | None = None,
) -> TableBlock:
    """The rows with their lines and outputs. A write-up gives `names` to head the inputs."""
    output = output_name(function)
    output_head = variable(output) if names and output == "f" else output
    shown = _input_columns(function, rows, names or function.inputs, columns)
    shown.append(("|c" if shown else "c", output_head, [output_word(function, r.y) for r in rows]))
    aligns, header, cells = zip(*shown, strict=True)
    return TableBlock("".join(aligns), list(zip(*cells, strict=True)), header)


def _input_columns(
    function: Function, rows: Sequence[AnyRow], names: Sequence[Text], columns: CoreColumns | None
) -> list[tuple[str, Text, Sequence[Text]]]:
    """The alignment, head and cells of each."""
    points = [row.x for row in rows]
    located = any(row.line is not None for row in rows)
    shown: list[tuple[str, Text, Sequence[Text]]] = []
    if located:
        shown.append(("r", function.origin.line_word, [str(row.line) for row in rows]))
        if len(index := function.origin.row_names):
            labels = ["" if row.line is None else str(index[row.line])[:40] for row in rows]
            shown.append(("l", "index", labels))
    if fits_columns(len(columns.shown if columns else names), points):
        align = "c" if are_bits(points) else "r"
        if columns:
            heads = [column.letter or names[column.positions[0]] for column in columns.shown]
            values = [column.values for column in columns.shown]
        else:
            heads, values = list(names), list(zip(*points, strict=True)) or [()] * len(names)
        shown += ((align, h, [*map(value_text, v)]) for h, v in zip(heads, values, strict=True))
    elif not (located and len(names) > _NAMED_INPUTS) and are_two_valued(points):
        shown.append(("p", "inputs that are 1", [inputs_on(function, x) for x in points]))
    elif not located:
        starts = [", ".join(rounded(x[i]) for i in range(NUMBER_COLUMNS)) + ", …" for x in points]
        shown.append(("l", "first inputs", starts))
    return shown


def with_column(grid: TableBlock, align: str, head: Text, cells: Iterable[Text]) -> TableBlock:
    rows = [[*row, cell] for row, cell in zip(grid.rows, cells, strict=True)]
    return TableBlock(grid.align + align, rows, [*grid.header, head])


def numbered(grid: TableBlock, numbers: Sequence[int] = ()) -> TableBlock:
    """From 1, unless the rows have `numbers` of their own."""
    pairs = zip(numbers or count(1), grid.rows, strict=False)
    rows = [[f"({k})", *row] for k, row in pairs]
    return TableBlock("r" + grid.align, rows, ["", *grid.header])


def with_working(grid: TableBlock, head: str, cells: Sequence[Text]) -> list[TableBlock]:
    """A numbered table with a column of formulas, which stand apart where it would be too wide."""
    together = with_column(grid, "r", head, cells)
    if max(map(len, grid_lines(together))) <= _ONE_TABLE:
        return [together]
    return [
        grid,
        TableBlock("rr", [[row[0], cell] for row, cell in zip(grid.rows, cells, strict=True)]),
    ]


def more_rows(count: int) -> list[Block]:
    rest = counted(count - SHOWN_ROWS, "more row")
    return [say(f"… and {rest}, which the JSON answer lists.")] if count > SHOWN_ROWS else []


def core_columns(function: Function, core: Core) -> CoreColumns | None:
    """None when even the merged columns are too many to show."""
    if isinstance(function, Sample) and len(function.inputs) * len(core) > _MERGED_CELLS:
        return None
    points = [row.x for row in core]
    columns = columns_of(points, function.inputs)
    return columns if fits_columns(len(columns.shown), points) else None


def column_legend(
    function: Function, columns: CoreColumns, *, typeset: bool = False
) -> list[Block]:
    def members(column: CoreColumn) -> Inline:
        text = inputs_text(function, column.positions)
        if not (typeset and has_default_names(function)) or len(column.positions) > _NAMED_INPUTS:
            return text
        names = {typeset_name(function, i) for i in column.positions}
        return FormulaText.of(text.translate(SUBSCRIPTS), names)

    blocks: list[Block] = [
        say(f"Always {c.values[0]} in these rows: ", members(c), ".") for c in columns.fixed
    ]
    groups: list[list[Text]] = [[c.letter, members(c)] for c in columns.shown if c.letter]
    if groups:
        blocks += [say("Inputs that move together share a column:"), TableBlock("lp", groups)]
    return blocks


class _Counted(Protocol):
    @property
    def multiplier(self) -> int: ...


def has_short_multipliers(core: Iterable[_Counted]) -> bool:
    return all(row.multiplier < 10**9 for row in core)


def with_multipliers(grid: TableBlock, core: Core) -> TableBlock:
    shown = len(grid.rows)
    if has_short_multipliers(core):
        return with_column(grid, "r", "multiplier", (str(row.multiplier) for row in core[:shown]))
    return with_column(grid, "r", "share", map(rounded, shares(core, shown)))


def core_grid(
    function: Function, core: Core, names: Sequence[Text] = (), columns: CoreColumns | None = None
) -> TableBlock:
    """The rows that are shown of a core, with their multipliers unless all are 1."""
    grid = row_grid(function, core[:SHOWN_ROWS], names, columns)
    return grid if all(row.multiplier == 1 for row in core) else with_multipliers(grid, core)


def weight_blocks(style: Style, weights: Sequence[Number], bias: Number) -> list[Block]:
    """Inputs of equal weight share a line. Of hundreds of weights, the largest stand for all."""
    names = style.function.inputs
    constant = [short_text(style.constant(bias)), f"(the {style.constant_name})"]
    last = [constant] if style.has_bias else []
    alike: dict[Number, list[str]] = defaultdict(list)
    for name, weight in zip(names, weights, strict=True):
        alike[weight].append(name)
    if _can_be_listed(alike):
        lines = [[short_text(weight), names_text(group)] for weight, group in alike.items()]
        note = [say(ROUNDED)] if any_rounded([*alike, bias]) else []
        return [TableBlock("rp", [*lines, *last], ["weight", "of each input"]), *note]
    largest = nlargest(LARGEST, range(len(weights)), key=lambda i: max(weights[i], -weights[i]))
    lines = [[value_text(weights[i]), names[i]] for i in largest]
    constant[0] = value_text(style.constant(bias))
    used = len(weights) - len(alike.get(0, ()))
    return [
        TableBlock("rp", [*lines, *last], ["weight", "of each input"]),
        say(
            f"These are the largest of {len(weights):,} weights, which run from "
            f"{rounded(min(alike))} to {rounded(max(alike))}; {used:,} are not 0. "
            "The JSON answer lists them all."
        ),
    ]


def _can_be_listed(alike: dict[Number, list[str]]) -> bool:
    if len(alike) > _LISTED_WEIGHTS or sum(map(len, alike.values())) > 20_000:
        return False
    return sum(len(ranges(group)) for group in alike.values()) <= _NAMED_INPUTS


def is_short(weights: Sequence[Number], bias: Number = 0) -> bool:
    """Whether a unit reads better as a formula than as a list of weights."""
    used = [weight for weight in weights if weight]
    if len(used) > _IN_A_FORMULA or any_rounded([*used, bias]):
        return False
    return sum(len(number_text(w)) for w in used) <= 40


def unit_blocks(
    function: Function, convention: Convention, weights: Sequence[Number], bias: Number
) -> list[Block]:
    """A unit in a report."""
    style = Style(function, convention)
    if not is_short(weights, bias):
        rule = say(f"It outputs 1 when {style.firing_text()}:")
        return [rule, *weight_blocks(style, weights, bias)]
    blocks: list[Block] = [say(f"Output 1 when {style.rule_text(weights, bias)}")]
    if 0 < len(weights) <= 2 * _IN_A_FORMULA:
        pairs = (
            f"{name} = {number_text(w)}" for name, w in zip(function.inputs, weights, strict=True)
        )
        constant = f"{style.constant_name.capitalize()}: {number_text(style.constant(bias))}"
        blocks.append(
            say(f"Weights: {', '.join(pairs)}. {constant if style.has_bias else 'No bias'}.")
        )
    return blocks
