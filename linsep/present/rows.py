"""Rows, cores and weights laid out for a reader. Nothing here needs SymPy."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from linsep.model.answers import Convention, Core, CoreRow, LocatedRow
from linsep.model.functions import Circuit, Function, Row, Sample, Table
from linsep.model.lines import line_at, line_of
from linsep.model.names import ranges
from linsep.model.numbers import Number, counted, number_text
from linsep.present.blocks import Block, Grid, Text, say
from linsep.present.core_views import Column, Columns, are_bits, columns_of, shares
from linsep.present.wording import (
    FIRES,
    SUBSCRIPTS,
    class_words,
    free_stem,
    has_default_names,
    rounded,
    score_text,
)

BIT_COLUMNS = 12  # more than these do not fit a page
NUMBER_COLUMNS = 6
SHOWN_ROWS = 200
_NAMED_INPUTS = 80
_IN_A_FORMULA = 8

AnyRow = CoreRow | LocatedRow


def names_text(names: Iterable[str]) -> str:
    short = ranges(names)
    more = [f"and {len(short) - _NAMED_INPUTS:,} more"] * (len(short) > _NAMED_INPUTS)
    return ", ".join([*short[:_NAMED_INPUTS], *more]) or "none"


def inputs_text(function: Function, positions: Iterable[int]) -> str:
    return names_text(function.inputs[i] for i in positions)


def inputs_on(function: Function, x: Row) -> str:
    return inputs_text(function, (i for i, value in enumerate(x) if value))


def unknown_stems(function: Function) -> tuple[str, str]:
    """The letters for the weights and for the bias."""
    return free_stem(function, "wvω"), free_stem(function, "bβ")


def every_row(function: Table | Sample) -> list[LocatedRow]:
    if isinstance(function, Table):
        return [LocatedRow(x, y, line_of(function, x)) for x, y in function.rows()]
    return [LocatedRow(x, y, line_at(function, k)) for k, (x, y) in enumerate(function.rows())]


def is_vote(function: Function) -> bool:
    """Whether its inputs are better thought of as voters, and its rows as coalitions."""
    circuit = function if isinstance(function, Circuit) else function.origin.circuit
    kinds = {gate.kind for gate in circuit.gates} if circuit else set()
    return "atleast" in kinds and "xor" not in kinds and len(function.inputs) > _IN_A_FORMULA


def output_name(function: Function) -> str:
    """What heads the column of outputs."""
    if class_words(function) != ("false", "true"):
        return "class"
    return next(name for name in ("f", "output", "f(x)") if name not in function.inputs[:1000])


def fits_columns(count: int, rows: Sequence[Row]) -> bool:
    return count <= (BIT_COLUMNS if are_bits(rows) else NUMBER_COLUMNS)


def row_grid(
    function: Function,
    rows: Sequence[AnyRow],
    names: Sequence[Text] = (),
    columns: Columns | None = None,
) -> Grid:
    """The rows with their lines and outputs. `names` head the columns of the inputs."""
    names, points = names or function.inputs, [row.x for row in rows]
    located = any(row.line is not None for row in rows)
    shown: list[tuple[str, Text, Sequence[Text]]] = []
    if located:
        shown.append(("r", function.origin.line_word, [str(row.line) for row in rows]))
    if fits_columns(len(columns.shown if columns else names), points):
        align = "c" if are_bits(points) else "r"
        if columns:
            heads = [column.letter or names[column.positions[0]] for column in columns.shown]
            values = [column.values for column in columns.shown]
        else:
            heads, values = list(names), list(zip(*points, strict=True))
        shown += ((align, h, [*map(number_text, v)]) for h, v in zip(heads, values, strict=False))
    elif are_bits(points) and not (located and len(names) > _NAMED_INPUTS):
        shown.append(("p", "inputs that are 1", [inputs_on(function, x) for x in points]))
    elif not located:
        starts = [", ".join(map(rounded, x[:NUMBER_COLUMNS])) + ", …" for x in points]
        shown.append(("l", "first inputs", starts))
    words = class_words(function)
    outputs = [str(row.y) if words == ("false", "true") else words[row.y] for row in rows]
    shown.append(("|c" if shown else "c", output_name(function), outputs))
    aligns, header, cells = zip(*shown, strict=True)
    return Grid("".join(aligns), list(zip(*cells, strict=True)), header)


def with_column(grid: Grid, align: str, head: Text, cells: Iterable[Text]) -> Grid:
    rows = [[*row, cell] for row, cell in zip(grid.rows, cells, strict=True)]
    return Grid(grid.align + align, rows, [*grid.header, head])


def numbered(grid: Grid) -> Grid:
    rows = [[f"({k})", *row] for k, row in enumerate(grid.rows, 1)]
    return Grid("r" + grid.align, rows, ["", *grid.header])


def more_rows(count: int) -> list[Block]:
    rest = counted(count - SHOWN_ROWS, "more row")
    return [say(f"… and {rest}, which the JSON answer lists.")] if count > SHOWN_ROWS else []


def core_columns(function: Function, core: Core) -> Columns | None:
    """None when even the merged columns are too many to show."""
    points = [row.x for row in core]
    columns = columns_of(points, function.inputs)
    return columns if fits_columns(len(columns.shown), points) else None


def column_legend(function: Function, columns: Columns, *, typeset: bool = False) -> list[Block]:
    digits = SUBSCRIPTS if typeset and has_default_names(function) else {}

    def members(column: Column) -> str:
        text = inputs_text(function, column.positions)
        return text if text.endswith("more") else text.translate(digits)

    blocks: list[Block] = [
        say(f"Always {c.values[0]} in these rows: {members(c)}.") for c in columns.fixed
    ]
    if groups := [[column.letter, members(column)] for column in columns.shown if column.letter]:
        blocks += [say("Inputs that move together share a column:"), Grid("lp", groups)]
    return blocks


def has_short_multipliers(core: Core) -> bool:
    return all(row.multiplier < 10**9 for row in core)


def with_multipliers(grid: Grid, core: Core) -> Grid:
    shown = len(grid.rows)
    if has_short_multipliers(core):
        return with_column(grid, "r", "multiplier", (str(row.multiplier) for row in core[:shown]))
    return with_column(grid, "r", "share", map(rounded, shares(core)[:shown]))


def weight_grid(names: Sequence[str], weights: Sequence[Number], bias: Number) -> Grid:
    """Inputs of equal weight share a line."""
    alike: dict[Number, list[str]] = defaultdict(list)
    for name, weight in zip(names, weights, strict=True):
        alike[weight].append(name)
    rows = [[number_text(weight), names_text(group)] for weight, group in alike.items()]
    return Grid("rp", [*rows, [number_text(bias), "(the bias)"]], ["weight", "of each input"])


def is_short(weights: Sequence[Number]) -> bool:
    """Whether a unit reads better as a formula than as a list of weights."""
    used = [weight for weight in weights if weight]
    return len(used) <= _IN_A_FORMULA and sum(len(number_text(w)) for w in used) <= 40


def unit_blocks(
    function: Function, convention: Convention, weights: Sequence[Number], bias: Number
) -> list[Block]:
    fires = f"{FIRES[convention]} 0"
    if not is_short(weights):
        rule = say(f"It outputs 1 when the bias plus the weighted sum of the inputs is {fires}:")
        return [rule, weight_grid(function.inputs, weights, bias)]
    blocks: list[Block] = [
        say(f"Output 1 when {score_text(weights, function.inputs, bias)} {fires}")
    ]
    if 0 < len(weights) <= 2 * _IN_A_FORMULA:
        pairs = (
            f"{name} = {number_text(w)}" for name, w in zip(function.inputs, weights, strict=True)
        )
        blocks.append(say(f"Weights: {', '.join(pairs)}. Bias: {number_text(bias)}."))
    return blocks
