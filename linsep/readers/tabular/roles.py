"""Which columns are inputs and which are outputs. A wrong guess could fake a separable verdict."""

import re
import shlex
from collections.abc import Sequence

from linsep.errors import InputError, did_you_mean, quoted
from linsep.readers.options import ReadOptions
from linsep.readers.tabular.cells import DONT_CARE, MISSING, is_number, truth_values
from linsep.readers.tabular.columns import Column
from linsep.readers.tabular.dataset import is_truth_column
from linsep.readers.tabular.layout import Layout

_ID_WORDS = frozenset(
    "id ids idx index row rowid rownum rowname rownames no nr num number pattern sample case obs "
    "observation record serial example instance item key line sno srno uid unnamed level".split()
)
_ID_ENDINGS = frozenset({"id", "idx", "index", "no", "nr", "number", "num"})
_LABEL_WORDS = frozenset({"label", "target", "output", "outcome", "class"})
_MEASURED = re.compile(
    r"(?i)(mass|heat|price|refractive|glyc[a]?emic|uv|quality|atomic)\W*\w+$|^level$"
)
_FEW_ROWS = 3  # so few may well have a class each
_WHOLE = re.compile(r"[+-]?[0-9]{1,40}(\.0*)?")


def find(columns: Sequence[Column], wanted: str, flag: str) -> Column:
    """The column with this name, or else this number."""
    for matches in (
        [column for column in columns if column.header == wanted],
        [column for column in columns if str(column.number) == wanted],
        [column for column in columns if column.name.casefold() == wanted.casefold()],
    ):
        if len(matches) == 1:
            return matches[0]
    guess = did_you_mean(wanted, (column.header for column in columns))
    raise InputError(
        f"{columns[0].places.source}: {flag} {quoted(wanted)} names no single column.{guess} "
        f"Give a name from the header, or a number from 1 to {len(columns)}."
    )


def assign(layout: Layout, options: ReadOptions) -> tuple[list[Column], list[Column]]:
    """The input columns and the label columns."""
    columns, source = layout.columns, layout.columns[0].places.source
    labels, ignored, named = (
        list(dict.fromkeys(find(columns, wanted, flag) for wanted in given))
        for flag, given in [
            ("--label", options.label),
            ("--ignore", options.ignore),
            ("--inputs", options.inputs or ()),
        ]
    )
    for column in [*labels, *named]:
        if (column in labels) + (column in ignored) + (column in named) > 1:
            raise InputError(f"{source}: {column.title} is given two roles. Name it in one option.")
    used = [column for column in columns if column not in ignored]
    marked = layout.first_output
    _refuse_sideways(layout, options)
    if options.inputs is not None:
        inputs = named
        labels = labels or _outputs_among([c for c in used if c not in named], named, layout)
    elif marked and (
        labels or all(is_truth_column(c, DONT_CARE) for c in used if c.number > marked)
    ):
        inputs = [column for column in used if column.number <= marked and column not in labels]
        labels = labels or [column for column in used if column.number > marked]
        inputs = _without_ids(inputs, layout)
    else:
        labels = labels or _default_label(used, layout, options)
        inputs = _without_ids([column for column in used if column not in labels], layout)
        _refuse_hidden_outputs(inputs, labels)
    if not inputs or not labels:
        raise InputError(f"{source}: no column is left for the {'output' if inputs else 'inputs'}.")
    return inputs, labels


def _refuse_sideways(layout: Layout, options: ReadOptions) -> None:
    """A truth table with a line for each input, and its name in front."""
    names, *rows = layout.columns
    lines = len(names.cells)
    if layout.has_header or lines < 3 or len(rows) != 1 << min(lines - 1, 20) or options.ignore:
        return
    complete = len({tuple(row.cells[:-1]) for row in rows}) == len(rows)
    if complete and _is_id(names, False) and all(is_truth_column(r, DONT_CARE) for r in rows):
        raise InputError(
            f"{names.places.source}: this looks like a truth table on its side. Transpose it; or "
            "if each line is a row, leave the names out with --ignore 1."
        )


def _default_label(used: list[Column], layout: Layout, options: ReadOptions) -> list[Column]:
    """The last column, unless it is a remark or an id, which any unit would "separate"."""
    _refuse_label_elsewhere(used, layout)
    if len(used) < 3 or options.positive is not None or is_truth_column(used[-1], DONT_CARE):
        return used[-1:]
    last = used[-1]
    constant = len(last.distinct) == 1 < len(last.cells)
    if constant or (len(last.cells) > _FEW_ROWS and _is_id(last, layout.has_header)):
        raise InputError(
            f"{last.places.source}: the last column, {last.title}, has "
            f"{'the same' if constant else 'another'} value on every row, so it may not be the "
            f"label. Leave it out with --ignore {last.reference}, or name the label with --label."
        )
    return [last]


def _refuse_label_elsewhere(used: list[Column], layout: Layout) -> None:
    """With `label,x1,x2`, the last column would pose another question than the one meant."""
    for column in used[:-1]:
        last, word = used[-1], column.header.casefold()
        if word not in _LABEL_WORDS or last.header.casefold() in _LABEL_WORDS:
            continue
        # A passenger's class is an input where the last column says who survived.
        feature = word == "class" and len(last.distinct) == 2
        if not (feature or column.as_typed or _is_id(column, layout.has_header)):
            raise InputError(
                f"{last.places.source}: {column.title} sounds like the label, but is not the last. "
                f"Say which is: --label {column.reference} or --label {last.reference}."
            )


def _outputs_among(others: list[Column], inputs: list[Column], layout: Layout) -> list[Column]:
    """Ids, and the features of a data set that were not picked, pose no question."""
    is_data = not all(is_truth_column(column, DONT_CARE) for column in inputs)

    def is_label(column: Column) -> bool:
        measured = all(map(is_number, column.distinct)) and _whole_numbers(column) is None
        feature = is_data and (len(column.distinct) < 2 or (measured and len(column.distinct) > 2))
        return column.as_typed or not (feature or _is_id(column, layout.has_header))

    labels = [*filter(is_label, others[:-1]), *others[-1:]]
    if unused := [column.title for column in others if column not in labels]:
        layout.notes.append(f"Not used: {', '.join(unused)}.")
    return labels


def _without_ids(inputs: list[Column], layout: Layout) -> list[Column]:
    if len(inputs) < 2:
        return inputs
    first = inputs[0]
    if not layout.has_header and first.number == 1 and not first.as_typed and _counts_rows(first):
        raise InputError(
            f"{first.places.source}: column 1 just counts the rows, and as an input it could make "
            "the classes separable. Leave it out with --ignore 1, or use it with --keep 1."
        )
    ids = [column for column in inputs if not column.as_typed and _is_id(column, layout.has_header)]
    if len(ids) == len(inputs):
        ids.pop()
    layout.notes.extend(
        f"Set aside {column.title}, which names the rows; --keep {column.reference} uses it."
        for column in ids
    )
    return [column for column in inputs if column not in ids]


def _whole_numbers(column: Column) -> list[int] | None:
    cells = [cell for cell in column.cells if cell.casefold() not in MISSING]
    return (
        [int(cell.partition(".")[0]) for cell in cells]
        if all(map(_WHOLE.fullmatch, cells))
        else None
    )


def _counts_rows(column: Column) -> bool:
    numbers = _whole_numbers(column) if _all_differ(column) else None
    if not numbers or len(numbers) < 3 or min(numbers) not in (0, 1):
        return False
    # A few small numbers in any order are more likely measurements.
    in_order = sorted(numbers) in (numbers, numbers[::-1]) or len(numbers) >= 8
    return in_order and max(numbers) - min(numbers) == len(numbers) - 1


def _all_differ(column: Column) -> bool:
    gaps = {cell for cell in column.distinct if len(cell) < 5 and cell.casefold() in MISSING}
    present = len(column.cells) - sum(map(column.cells.count, gaps))
    return 1 < present == len(column.distinct) - len(gaps)


def _is_id(column: Column, has_header: bool) -> bool:
    if 2 * sum(map(is_number, column.cells[:200])) >= len(column.cells[:200]):
        named = has_header and _says_id(column.header)
        return named and _all_differ(column) and _whole_numbers(column) is not None
    words = {cell for cell in column.distinct if cell.casefold() not in DONT_CARE}
    return _all_differ(column) and truth_values(words) is None


def _says_id(header: str) -> bool:
    words = re.findall(r"[a-z]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", header).lower())
    if not words:
        return not re.search(r"\w", header) or header == "№"
    if _MEASURED.search(header):
        return False
    return (
        _ID_WORDS.issuperset(words)
        or "".join(words) in _ID_WORDS
        or words[-1] in _ID_ENDINGS
        or words[0] == "id"
    )


def _refuse_hidden_outputs(inputs: list[Column], labels: list[Column]) -> None:
    """With `a, b, carry, sum`, reading carry as an input would make XOR separable."""
    if not all(is_truth_column(column, DONT_CARE) for column in [*inputs, *labels]):
        return
    spelled = []
    for column in inputs:
        cells = {c: str((truth_values({c}) or {}).get(c, c.lstrip("+"))) for c in column.distinct}
        spelled.append([cells[cell] for cell in column.cells])
    rows = set(zip(*spelled, strict=True))
    k = len(rows).bit_length() - 1
    complete = k and len(rows) == 1 << k == len({row[:k] for row in rows})
    two_valued = all(len(set(cells)) == 2 for cells in spelled[:k])
    if complete and two_valued and not all(column.as_typed for column in inputs[k:]):

        def flag(columns: list[Column]) -> str:
            return f"--inputs {shlex.quote(','.join(column.reference for column in columns))}"

        raise InputError(
            f"{inputs[0].places.source}: the first {k} of its columns already hold every row once, "
            f"so {inputs[k].title} may be an output. Say {flag(inputs[:k])} if the other columns "
            f"are outputs, or {flag(inputs)} if these are all inputs."
        )
