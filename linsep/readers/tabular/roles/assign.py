"""Which columns are inputs and which are outputs."""

from linsep.errors import InputError
from linsep.readers.options import ReadOptions
from linsep.readers.tabular.cells.dont_cares import is_truth_column
from linsep.readers.tabular.columns import Column, abridged, find_columns
from linsep.readers.tabular.dataset import refuse_uncomputed
from linsep.readers.tabular.doubts import Remarks
from linsep.readers.tabular.grids.layout import Layout
from linsep.readers.tabular.roles import misplaced_labels
from linsep.readers.tabular.roles.ids import integers_of, is_id, is_numeric, without_ids


def assign(
    layout: Layout, options: ReadOptions, remarks: Remarks
) -> tuple[list[Column], list[Column]]:
    """The input columns and the label columns."""
    columns, source = layout.columns, layout.columns[0].places.source
    labels = find_columns(columns, options.label, "--label")
    ignored = set(find_columns(columns, options.ignore, "--ignore"))
    named = find_columns(columns, options.inputs or (), "--inputs")
    for column in [*labels, *named]:
        if column in ignored or (column in labels and column in named):
            raise InputError(f"{source}: {column.title} is given two roles. Name it in one option.")
    used = [column for column in columns if column not in ignored]
    refuse_uncomputed([*named, *labels] if named and labels else used)
    if not (labels or ignored or named):
        misplaced_labels.refuse_sideways(columns, layout.has_header)
    marked = layout.first_output
    if options.inputs is not None:
        inputs, picked = named, set(named)
        others = [column for column in used if column not in picked]
        labels = labels or _outputs_among(others, named, layout, remarks)
    elif marked and (labels or all(is_truth_column(c) for c in used if c.number > marked)):
        inputs = [column for column in used if column.number <= marked and column not in labels]
        labels = labels or [column for column in used if column.number > marked]
        inputs = without_ids(inputs, layout.has_header, remarks)
    else:
        labels = labels or _default_label(used, layout, options)
        inputs = without_ids([c for c in used if c not in labels], layout.has_header, remarks)
        if inputs and not options.observations:
            misplaced_labels.refuse_hidden_outputs(inputs, labels)
    if not inputs or not labels:
        raise InputError(f"{source}: no column is left for the {'output' if inputs else 'inputs'}.")
    return inputs, labels


def _default_label(used: list[Column], layout: Layout, options: ReadOptions) -> list[Column]:
    if used:
        misplaced_labels.refuse_label_elsewhere(used, layout.has_header)
    if len(used) > 2 and options.positive is None:
        misplaced_labels.refuse_remark_as_label(used[-1], layout.has_header)
        misplaced_labels.refuse_dummy_as_label(used)
    return used[-1:]


def _outputs_among(
    others: list[Column], inputs: list[Column], layout: Layout, remarks: Remarks
) -> list[Column]:
    """Ids, and the features of a data set that were not picked, pose no question."""
    is_data = not all(map(is_truth_column, inputs))

    def is_label(column: Column) -> bool:
        fractional = is_numeric(column) and integers_of(column) is None
        count = len(column.distinct)
        measured = (fractional and count > 2) or misplaced_labels.is_measured(column)
        feature = is_data and (count < 2 or measured)
        return column.is_kept or not (feature or is_id(column, layout.has_header))

    labels = [*filter(is_label, others[:-1]), *others[-1:]]
    if unused := [column.title for column in others if column not in labels]:
        remarks.notes.append(f"Not used: {abridged(unused)}.")
    return labels
