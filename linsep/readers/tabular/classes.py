"""From label columns to their classes, and to a function for each class against the others."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.functions import REST, Function, Origin, Typed, caution
from linsep.model.numbers import number_text, parse_number
from linsep.model.rows import as_table
from linsep.readers.cubes import Cover, overlap
from linsep.readers.options import LazyFunction, ReadOptions
from linsep.readers.tabular.columns import NO_MARKS, PLAIN_NUMBER, Column, truth_values
from linsep.readers.tabular.dataset import Features, LabelledTable, Values, level_key, read_values

MAX_CLASSES = 1_000  # each class poses a question of its own

_TRUE_LIKE = ("positive", "pos", "+", "true", "yes", "pass", "high")
_FALSE_LIKE = ("negative", "neg", "-", "false", "no", "fail", "low")


class Target(NamedTuple):
    """One question about a label column: its positive class against the others."""

    name: str
    code: int  # of the positive class
    classes: tuple[str, str]  # what the outputs 0 and 1 are called
    labels: tuple[object, object]  # the same, as the user gave them


class LabelClasses(NamedTuple):
    """The classes of a label column, in order of first appearance."""

    names: tuple[str, ...]
    labels: tuple[object, ...]  # as the user gave them
    of_row: tuple[int, ...]  # for each row, its class's position


def label_values(column: Column) -> Values:
    """The labels. Numbers and truth values stay so in a category, as they show the positive one."""
    objects = column.given is not None and not (column.from_text or column.is_array)
    if objects and not column.categorical and column.plain_decimals:
        _refuse_texts_of_one_number(column)
    cells = column.distinct if column.categorical else set()
    if cells and (truth_values(cells) or all(map(PLAIN_NUMBER.fullmatch, cells))):
        values = read_values(replace(column, categorical=False, levels=()))
        # Stated classes such as y and Y, or 1.1 and 1.10, are two.
        if len(set(values.codes)) == len(cells) or not column.levels:
            return values
    return read_values(replace(column, as_typed=True) if cells else column)


def _refuse_texts_of_one_number(labels: Column) -> None:
    """Codes such as "1.1" and "1.10" are two classes, and as numbers they would become one."""
    first: dict[object, str] = {}
    for cell in sorted(labels.written):
        if (other := first.setdefault(level_key(cell, as_typed=False), cell)) != cell:
            raise InputError(
                f"{labels.name} holds the texts {quoted(other)} and {quoted(cell)}, which are the "
                "same number. If they are one class, make them numbers; if two, a category."
            )


def classes_of(column: Column) -> LabelClasses:
    values = label_values(column)
    first_row = _first_rows(values)
    position = {code: k for k, code in enumerate(first_row)}
    _refuse_too_many(column, len(position))
    labels = _as_given(column, values, first_row)
    return LabelClasses(
        tuple(class_name(values, code) for code in position),
        tuple(labels(code) for code in position),
        tuple(map(position.__getitem__, values.codes)),
    )


def class_name(values: Values, code: int) -> str:
    if values.words:
        return values.words[code]
    return number_text(code if values.scale == 1 else values.number(code))


def _first_rows(values: Values) -> dict[int, int]:
    """Each code with the row where it first appears, in that order."""
    codes, found, k = list(values.codes), {}, 0
    for code in dict.fromkeys(codes):
        found[code] = k = codes.index(code, k)
    return found


def _as_given(column: Column, values: Values, first_row: dict[int, int]) -> Callable[[int], object]:
    """From a code to its label: the user's own object, or for a file a number or a word."""
    given = column.cells if column.given is None and column.is_array else column.given
    objects = None if column.from_text else given

    def typed(code: int) -> str:
        k = first_row[code]
        if column.is_array:
            return number_text(values.number(code))
        return str((column.cells if column.given is None else column.given)[k])

    # A leading zero marks a code, such as a postcode, which is no amount.
    are_codes = objects is None and any(re.match("0[0-9]", typed(code)) for code in first_row)

    def label(code: int) -> object:
        if objects is not None and code in first_row:
            found = objects[first_row[code]]
            is_time = isinstance(found, np.datetime64 | np.timedelta64)  # item() may give an int
            return found.item() if isinstance(found, np.generic) and not is_time else found
        if values.words:
            return str(values.words[code])
        if objects is not None and first_row:  # a class that no row has takes the other's type
            kind = type(label(next(iter(first_row))))
            return kind(code) if kind in (bool, float, str) else code
        number = values.number(code)
        value = float(number) if isinstance(number, Fraction) and abs(number) < 1e300 else number
        text = typed(code) if code in first_row else str(value)
        return text if are_codes else value if text == str(value) else Typed(value, text)

    return label


def _refuse_too_many(column: Column, count: int) -> None:
    if count > MAX_CLASSES:
        raise InputError(
            f"{column.places.source}: {column.title} has {count:,} different labels, and the "
            f"limit is {MAX_CLASSES:,}. If the label is another column, name it with --label "
            "(label=)."
        )


def targets(column: Column, values: Values, positive: str | None, *, alone: bool) -> list[Target]:
    first_row = _first_rows(values)
    codes = list(first_row)
    binary = values.truth or (not values.words and values.scale == 1 and set(codes) <= {0, 1})
    if binary:
        codes = [0, 1]

    word, label = partial(class_name, values), _as_given(column, values, first_row)
    if positive is not None:
        chosen = [_code_of(positive, codes, column, values, binary=binary)]
    elif len(codes) == 2:
        chosen = [max(codes, key=lambda code: (_leaning(word(code)), code))]
    elif len(codes) == 1 and word(codes[0]) == "-1":
        return [Target(column.header or "f", 1, ("-1", "1"), (label(-1), label(1)))]
    else:
        _refuse_too_many(column, len(codes))
        chosen = codes
    found = []
    for code in chosen:
        others = [other for other in codes[:3] if other != code]
        name = column.header or ("f" if alone else f"column {column.number}")
        if len(codes) > 2:
            name = word(code) if alone else f"{name}={word(code)}"
        rest = (word(others[0]), label(others[0])) if len(codes) == 2 else (REST, REST)
        found.append(Target(name, code, (rest[0], word(code)), (rest[1], label(code))))
    return found


def _leaning(word: str) -> int:
    """1 for a word that sounds true, and −1 for one that sounds false."""
    return (word.casefold() in _TRUE_LIKE) - (word.casefold() in _FALSE_LIKE)


def _code_of(wanted: str, codes: list[int], column: Column, values: Values, *, binary: bool) -> int:
    words = {class_name(values, code): code for code in codes}
    if not values.words and PLAIN_NUMBER.fullmatch(wanted):
        wanted = number_text(parse_number(wanted, "--positive"))
    if binary and (truth := truth_values({wanted})):
        return truth[wanted]
    alike = [wanted] if wanted in words else [w for w in words if w.casefold() == wanted.casefold()]
    if len(alike) != 1:
        known = ", ".join(map(quoted, list(words)[:10]))
        raise InputError(
            f"{column.places.source}: no row has the label {quoted(wanted)}."
            f"{did_you_mean(wanted, words)} The labels are {known}."
        )
    return words[alike[0]]


def functions_of(dataset: LabelledTable, options: ReadOptions) -> list[LazyFunction]:
    pairs = zip(dataset.labels, dataset.dont_cares or repeat(NO_MARKS), strict=False)
    return [f for label, marks in pairs for f in _outputs(dataset, label, marks, options.positive)]


def _outputs(
    dataset: LabelledTable, column: Column, dont_care: frozenset[str], positive: str | None
) -> list[LazyFunction]:
    features, alone = dataset.features, len(dataset.labels) == 1
    if dont_care and any(cell.casefold() in dont_care for cell in column.distinct):
        kept = [cell.casefold() not in dont_care for cell in column.cells]
        column = column.only(kept, column.places.only(kept))
        features = replace(
            features,
            columns=tuple(tuple(compress(values, kept)) for values in features.columns),
            cubes=features.cubes and list(compress(features.cubes, kept)),
        )
    values = label_values(column)
    class_count = len(set(values.codes))
    label = f"The label is {column.title}." if column.number else "The labels are y."
    read = [*dataset.notes, *(doubt.note for doubt in dataset.doubts)]
    notes = [_one_class_note(column, class_count, alone=alone), *read, values.note, label]
    outputs = []
    for target in targets(column, values, positive, alone=alone):
        false, true = (word if word == REST else quoted(word) for word in target.classes)
        sides = f"The positive class is {true}, against {false}."
        origin = Origin(
            notes=(*filter(None, notes), sides),
            rest_note=sides if class_count > 2 else "",
            lines=column.places.lines,
            line_word=column.places.line_word,
            row_names=column.places.row_names,
            classes=target.classes,
            encoding=replace(features.encoding, labels=target.labels),
        )
        build = partial(_function, features, column, values.codes, target, origin)
        outputs.append(LazyFunction(target.name, build, dataset.doubts))
    return outputs


def _one_class_note(column: Column, class_count: int, *, alone: bool) -> str:
    """With fewer than two classes any data is separable, which the user must hear first."""
    if class_count > 1:
        return ""
    where = column.title if column.number else "y"
    left = "Only one class" if class_count else "No defined row"
    note = f"{left} is left in {where}, so there is nothing to separate."
    return caution(note) if alone else note


def _function(
    features: Features, column: Column, codes: Sequence[int], target: Target, origin: Origin
) -> Function:
    positive = target.code
    labels = tuple([1 if code == positive else 0 for code in codes])
    if features.cubes is None:
        sample = features.sample(labels, target.name, origin)
        table = as_table(sample)
        # Repeated rows stay, since each of them counts in `closest` and `train`.
        return table if table and table.row_count == sample.row_count else sample
    off, on = ([k for k, label in enumerate(labels) if label == y] for y in (0, 1))
    cover = Cover([features.cubes[k] for k in on], [features.cubes[k] for k in off])
    if found := overlap(cover.on or (), cover.off or ()):
        first, second = sorted([on[found[0]], off[found[1]]])
        other = f"{origin.line_word} {column.places.lines[first]}"
        raise column.fault(second, f"this row and {other} overlap but differ in their output.")
    return cover.function(features.names, target.name, replace(origin, lines=()))
