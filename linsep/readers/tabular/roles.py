"""Which columns are inputs and which are labels.

Each column gets one role, from its cells and its header. The label is then the last column, unless
the roles and headers speak for another. Another label poses another question, so where it is not
plain the user is asked.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise, takewhile
from pathlib import PurePath
from statistics import median_low
from typing import cast

import numpy as np

from linsep.errors import Ambiguous, InputError, option, spelled
from linsep.model.arrays import Array
from linsep.readers.options import Doubt, ReadOptions, Remarks, Setting
from linsep.readers.tabular.columns import (
    FEW_VALUES,
    SIGNS,
    Column,
    abridged,
    canonical,
    find_columns,
    integer_in,
    is_number,
    is_truth_column,
    is_value,
    per_column,
    truth_values,
    without_gaps,
)
from linsep.readers.tabular.dataset import refuse_uncomputed
from linsep.readers.tabular.layout import LABEL_NAMES, Layout
from linsep.readers.tabular.quantities import holds_dates, holds_quantities, holds_unread

_FEW_ROWS = 3  # so few rows may well have a class each

_ID_WORDS = frozenset(
    "id ids idx index row rowid rownum rowname rownames no nr num number pattern sample case obs "
    "observation record serial example instance item key line sno srno uid unnamed".split()
)
# Under such a header, integers more often name a thing than measure it.
_THINGS = frozenset(
    "subject subj patient participant respondent person student customer client user member "
    "employee animal specimen account ticket order invoice phone roll code sn".split()
)
_TEXTS = frozenset("id name surname lastname ticket cabin address comment description".split())
_NEARLY_ALL = 0.9  # real ids have a few repeats and holes
_LABELS = frozenset(
    "label labels target output outcome class classification diagnosis survived survival species "
    "churn churned exited attrition fraud result decision prognosis classe clase klasse "
    "diagnose".split()
)
_PERHAPS_LABELS = frozenset(
    "y type category kind group status variety quality grade response risk disease event left "
    "alive died death dead approved purchased admit admitted passed spam party num default".split()
)
# These say who, where or when, and are seldom what a table is about.
_TRAITS = frozenset("sex gender male female age race married region country year month day".split())
_FILE_WORDS = frozenset("data dataset train training test prediction classification".split())
_SPLIT = re.compile(r"is (train|test|val)\w*|train(ing)?( test| set)?|(data )?split|k?fold")
_PARTICIPLE = re.compile(r"[a-z]{2,}[^e]ed|quit|left|won|lost|sold|paid|bought", re.IGNORECASE)
_SIGNED = {"-1", "1"}
_WIDE = 5  # in fewer columns, shared values say nothing about which is the label
_GRADES = 5  # more numbers than these, under no label's name, are more likely a count


class Role(Enum):
    ID = auto()  # names the rows. As an input it could make any labels separable
    CODE = auto()  # free text, codes or a counter: most likely the same, but that is a doubt
    UNSURE = auto()  # could name the rows, but more likely describes them
    MEASUREMENT = auto()
    CATEGORY = auto()  # few values, so it could be the label
    CONSTANT = auto()
    EMPTY = auto()


_LEFT_OUT = (Role.ID, Role.CODE, Role.EMPTY)
_OBJECTIONS = {
    Role.MEASUREMENT: "has values that look like measurements and not like classes",
    Role.CONSTANT: "has the same value on every row",
    Role.EMPTY: "is empty",
    Role.CATEGORY: "looks like a level of a one-hot category",
}


def inputs_and_labels(
    layout: Layout, options: ReadOptions, remarks: Remarks
) -> tuple[list[Column], list[Column]]:
    """Options decide first, then a mark before the outputs, and then the roles."""
    columns, source = layout.columns, layout.columns[0].places.source
    options = layout.with_stated_roles(options)
    labels = find_columns(columns, options.label, "--label")
    ignored = set(find_columns(columns, options.ignore, "--ignore"))
    named = find_columns(columns, options.inputs or (), "--inputs")
    for column in [*labels, *named]:
        if column in ignored or (column in labels and column in named):
            raise InputError(f"{source}: {column.title} is given two roles. Name it in one option.")
    used = [column for column in columns if column not in ignored]
    refuse_uncomputed([*named, *labels] if named and labels else used)
    if not (labels or ignored or named):
        _refuse_sideways(layout)
    given = {*named, *labels}
    roles = {column: _role_of(column, used) for column in used if column not in given}
    marked = layout.first_output
    if options.inputs is not None:
        inputs, labels = named, labels or _outputs_among(roles, named, options, remarks)
    elif marked and (labels or all(is_truth_column(c) for c in used if c.number > marked)):
        labels = labels or [column for column in used if column.number > marked]
        inputs = _inputs({c: role for c, role in roles.items() if c.number <= marked}, remarks)
    else:
        labels = labels or ([_chosen_label(roles, options)] if roles else [])
        roles = {column: role for column, role in roles.items() if column not in labels}
        if labels and not options.observations:
            roles |= {column: Role.CODE for column in roles if _restates(column, labels[0])}
        inputs = _inputs(roles, remarks)
        if inputs and not options.observations:
            _refuse_hidden_outputs(inputs, labels)
    if not inputs or not labels:
        raise InputError(f"{source}: no column is left for the {'output' if inputs else 'inputs'}.")
    return inputs, labels


def _inputs(roles: Mapping[Column, Role], remarks: Remarks) -> list[Column]:
    """The columns that are inputs, with a note or a doubt for each that may be an id."""
    left_out = [c for c, role in roles.items() if role in _LEFT_OUT]
    if len(left_out) == len(roles):  # some input must remain
        left_out = left_out[:-1]
    inputs = [column for column in roles if column not in left_out]
    for column in left_out:
        if roles[column] is Role.EMPTY:
            remarks.notes.append(f"Set aside {column.title}, which is empty.")
        elif roles[column] is Role.ID:
            keep = Setting("keep", column.reference).flag
            remarks.notes.append(f"Set aside {column.title}, which names the rows; {keep} uses it.")
        else:
            remarks.doubts.append(_doubt(column, "ignore", "keep"))
    unsure = [column for column in inputs if roles[column] is Role.UNSURE]
    remarks.doubts.extend(_doubt(column, "keep", "ignore") for column in unsure[: len(inputs) - 1])
    return inputs


def _doubt(column: Column, taken: str, other: str) -> Doubt:
    varied = len(column.distinct) > FEW_VALUES or 2 * len(column.distinct) > len(column.cells)
    reason = f"{column.title} {'may only name the rows' if varied else 'repeats the label'}"
    settings = Setting(taken, column.reference), Setting(other, column.reference)
    # An `Octane number` in no order is more likely measured.
    measured = words_of(column.header)[-1:] == ["number"] and sorted(column.head) != [*column.head]
    suspect = other == "ignore" and not measured
    return Doubt(column.places.source, reason, *settings, suspect)


def _role_of(column: Column, table: Sequence[Column]) -> Role:
    # What the user has asked for by name is never taken to name the rows.
    is_open = not column.is_kept and (bool(column.levels) or not column.categorical)
    numeric = column.plain_decimals and not column.categorical
    if numeric and is_open and (role := _role_of_integers(column, table)):
        return role
    if numeric and column is not table[-1] and not column.has_few_values:
        return Role.MEASUREMENT
    cells = column.present
    if len(cells) < 2 and len(column.cells) > 1:
        blank = not cells and not column.distinct & {"-", "None", "none"}
        return Role.EMPTY if blank and is_open else Role.CONSTANT
    if is_open and not numeric and not is_truth_column(column):
        role = _role_of_integers(column, table) if all(map(is_number, cells)) else None
        if role := role or _role_of_words(column):
            return role
    return Role.MEASUREMENT if is_measured(column) else Role.CATEGORY


def words_of(header: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", header).casefold())


@per_column
def is_measured(column: Column) -> bool:
    """Whether the values look like measurements, and not like classes."""
    cells, rows = column.present, len(column.cells)
    count = len(cells)
    if column.categorical or count <= 2 or (count <= 5 and rows >= 5 * count):
        return False
    scattered = count > FEW_VALUES or (count > _FEW_ROWS and 2 * count > rows)
    if not column.plain_decimals and 2 * sum(map(is_number, cells)) <= count:
        return scattered and (holds_dates(column) or holds_quantities(column))
    if any(is_number(cell) and integer_in(cell) is None for cell in cells):
        return not is_truth_column(column)
    # Classes are numbered from 0 or 1, with few numbers left out.
    numbers = [number for number in map(integer_in, cells) if number is not None] or [0]
    return scattered and not (-1 <= min(numbers) <= 1 and max(numbers) <= 1.1 * count + 1)


@per_column
def _role_of_words(column: Column) -> Role | None:
    """The role of a column of text, if many of its values occur only once."""
    cells = column.present
    words = [cell for cell in cells if not is_number(cell)]
    stated = not column.categorical and any(column.stated[: len(column.head)])
    if not words or stated or holds_quantities(column) or holds_unread(column):
        return None
    counts = Counter(cell for cell in column.texts if cell in cells)
    once, rows = list(counts.values()).count(1), counts.total()
    if holds_dates(column):  # dates that repeat are measured, while one for each row names it
        return Role.ID if once == len(column.cells) else None
    many = len(cells) > FEW_VALUES and 2 * once >= len(cells)
    unique = len(cells) >= _NEARLY_ALL * rows and (len(cells) > 2 or rows == len(column.cells))
    if len(cells) > FEW_VALUES and "id" in words_of(column.header)[-1:] and not unique:
        return Role.UNSURE if column.categorical else Role.CODE  # a patient with several visits
    if not (many or unique or (len(cells) > 2 and 2 * once >= rows)):
        return None
    if column.categorical:
        return Role.UNSURE
    if (many or unique) and not _TEXTS.isdisjoint(words_of(column.header)[-1:]):
        return Role.ID
    if 2 * len(words) > len(cells):
        return Role.ID if unique else Role.CODE if many else Role.UNSURE
    # A stray word among numbers is a typo, and so is any word among fractions.
    whole = all(cell.isdecimal() for cell in cells.difference(words))
    codes = sum(word[0].isalpha() and not word.isalpha() for word in words)
    return Role.CODE if whole and codes > max(1, len(cells) // 20) else None


def _role_of_integers(column: Column, table: Sequence[Column]) -> Role | None:
    """The role of a column of numbers, if they are whole and seem to number the rows."""
    head = without_gaps(column.head)
    words = words_of(column.header)
    says_id = _says_id(column, words, table)
    # `Batch number` and `Reynolds number` look alike.
    may_be_id = bool(words) and (
        words[-1] in ("number", "num", "code") or _THINGS.issuperset(words)
    )
    varied = says_id or may_be_id or len(set(head)) >= max(3, 0.8 * len(head) - 1)
    if not varied or any(integer_in(cell) is None for cell in head) or is_truth_column(column):
        return None
    in_front, firsts = column is table[0], [integer_in(cell) or 0 for cell in head] or [0]
    if not (says_id or may_be_id or in_front) and max(firsts) - min(firsts) > 2 * len(column.cells):
        return None
    counts = Counter(numbers := _integers(column))
    if len(counts) < 2:
        return None
    repeats = len(numbers) - len(counts)
    if says_id and (len(counts) >= _NEARLY_ALL * len(numbers) or repeats == 1 < len(counts) - 1):
        return Role.ID
    # A counter starts afresh where training and test rows were put in one file.
    steps = (after == before + 1 for before, after in pairwise(numbers))
    if says_id and len(counts) > FEW_VALUES and sum(steps) >= _NEARLY_ALL * (len(numbers) - 1):
        return Role.CODE
    mostly_once = len(counts) > 2 and 2 * list(counts.values()).count(1) >= len(numbers)
    if says_id and (mostly_once or (len(counts) > FEW_VALUES and column is not table[-1])):
        return Role.UNSURE
    uneven = 2 * sum(n % 10 == 0 for n in numbers) < len(numbers)  # round numbers measure
    rising = numbers == sorted(numbers)
    if mostly_once and may_be_id and (uneven or rising or words[-1] in _THINGS):
        return Role.UNSURE
    # Ids stand first, and are long. It takes less to suspect one that has no header.
    size = median_low(numbers) if mostly_once and uneven and in_front and min(numbers) > 1 else 0
    if size >= 100_000 and (rising or not column.header):
        return Role.UNSURE if column.header else Role.CODE
    if size >= (1000 if rising else 10_000) and not column.header:
        return Role.UNSURE
    if not _counts_rows(numbers):
        return None
    if in_front and not column.header and min(numbers) in (0, 1) and len(numbers) > 2:
        return Role.CODE
    # A run of four is chance, unless it stands in front or among truth values.
    others = (other for other in table[:-1] if other is not column)
    telling = len(numbers) == 4 and (in_front or all(map(is_truth_column, others)))
    return Role.UNSURE if telling or len(numbers) > 4 else None


@per_column
def _integers(column: Column) -> list[int]:
    """The cells that are not missing, if all of them are integers."""
    found = list(map(integer_in, without_gaps(column.texts)))
    return [] if None in found else cast(list[int], found)


def _counts_rows(numbers: list[int]) -> bool:
    """Whether nearly all the numbers differ, and they nearly fill their range."""
    count, span = len(set(numbers)), max(numbers) - min(numbers) + 1
    distinct = count >= min(_NEARLY_ALL * len(numbers), len(numbers) - (count >= 4))
    # A few small numbers in any order are more likely measurements.
    in_order = len(numbers) >= 8 or sorted(numbers) in (numbers, numbers[::-1])
    return distinct and in_order and (count >= _NEARLY_ALL * span or 6 <= count == span - 1)


def _says_id(column: Column, words: list[str], table: Sequence[Column]) -> bool:
    if not words:  # such as #, or the blank above a frame's index
        has_header = any(c.header for c in [*table[:3], table[-1]])
        return has_header and not re.search(r"\w", column.header)
    if re.search("[A-Za-z][0-9]", column.header) and "id" not in words:  # NO2, or item3 of a test
        return False
    if words[-1] in _ID_WORDS and (_ID_WORDS | _THINGS).issuperset(words):
        return True
    joined = "".join(words)
    glued = joined in _ID_WORDS or joined.removesuffix("id") in _THINGS - {joined}
    ends = words[0] == "id" or words[-1] in ("id", "idx", "no", "nr")
    return glued or ends or column.header == "level_0"


def _restates(column: Column, label: Column) -> bool:
    """Whether the column repeats the label, as `alive` does `survived`."""
    if len(column.cells) <= 2 * FEW_VALUES or column.as_typed or column.categorical:
        return False
    stem = "".join(words_of(label.header)[:1])
    same_stem = len(stem) > 2 and stem in words_of(column.header)
    alike = (same_stem or _header_claim(column, label) > 0) and column.distinct != label.distinct
    related = alike or bool(label.header and not column.header)
    # Just before the label, words may group its classes, as `sick` does four stages.
    beside = column.number == label.number - 1 and not column.plain_decimals
    if not (related or beside) or not column.has_few_values or not label.has_few_values:
        return False
    pairs, count = set(zip(column.texts, label.texts, strict=True)), len(column.distinct)
    follows = count > 1 and len(pairs) == len(label.distinct)
    return follows and (related if count == len(pairs) else beside)


def _outputs_among(
    roles: Mapping[Column, Role], inputs: list[Column], options: ReadOptions, remarks: Remarks
) -> list[Column]:
    """The labels where `--inputs` is given: the other columns, except ids and measurements."""
    unasked = {*_LEFT_OUT}
    if not all(map(is_truth_column, inputs)):
        unasked |= {Role.MEASUREMENT, Role.CONSTANT}
    labels = [column for column, role in roles.items() if column.is_kept or role not in unasked]
    for last in list(roles)[-1:]:
        counted = roles[last] is Role.MEASUREMENT and options.observations
        if last not in labels and (not labels or counted):
            labels.append(last)
    if unused := [column.title for column in roles if column not in labels]:
        remarks.notes.append(f"Not used: {abridged(unused)}.")
    return labels


def _chosen_label(roles: Mapping[Column, Role], options: ReadOptions) -> Column:
    """The last column, unless it cannot be the label or another has a better claim."""
    *others, last = roles
    claim = {column: _header_claim(column, last, roles) for column in roles}
    while len(others) > 1 and _is_appended(last, roles[last], claim[others[-1]]):
        last = others.pop()
    first = next((c for c in others if roles[c] not in _LEFT_OUT), last)
    rivals = [c for c in others if not c.is_kept and _holds_classes(c, roles[c], claim[c])]
    plain = [column for column in rivals if claim[column] == 2]
    # A remark at the end leaves the column before it in the last place.
    ends = [last] if roles[last] in (Role.CATEGORY, Role.MEASUREMENT) else [last, *others[-1:]]

    def rank(column: Column) -> int:
        place = 2 if column in ends else (column is first) * (1 if column.header else 3)
        return -(3 * claim[column] + place + _resemblance(column))

    count = len(last.distinct)
    if _may_be_label(last, roles[last], claim[last], others, options):
        if claim[last] >= 0 and all(is_truth_column(c) or roles[c] in _LEFT_OUT for c in others):
            rivals = [c for c in rivals if claim[c] > 0]  # among bits, two values mean nothing
        rivals = [c for c in rivals if _is_rival(c, last, others, claim, first=c is first)]
        if len(others) > 1 and _is_complete([*others[1:], last]) and not _is_complete(others):
            rivals, ends = [first], [first]  # a truth table with its output in front
        if not rivals:
            return last
        # A count with many values, such as years of service, is a label only for want of another.
        most = _GRADES if [len(c.present) for c in plain] == [2] else FEW_VALUES // 2
        counts = count > most and all(map(is_number, last.present))
        unlikely = counts and claim[last] < 1 and not options.observations
        ranked = sorted([last, *sorted(rivals, key=rank)[:2]], key=rank)
        cause = f"{min(rivals, key=rank).title} may be the label, but is not the last column"
    else:
        unlikely, ranked = True, sorted(rivals, key=rank)[:3]
        few = 0 < len(last.present) <= min(FEW_VALUES, max(3, len(last.cells) // 2))
        if few and roles[last] in _OBJECTIONS:
            ranked[2:] = [last]
        elif _may_be_classes(last) and all(is_truth_column(c) and claim[c] < 1 for c in others):
            ranked = [last, *ranked[:2]]  # an example of each class, as in a table of symptoms
        # The other usual place is the front, where a name or the values -1 and 1 confirm it.
        signs = ranked == [first] and {canonical(c).lstrip("+") for c in first.distinct} == _SIGNED
        named = [c for c in rivals if claim[c] > 0]
        # Elsewhere, it takes a name, two values, and no other column that holds classes.
        alone = named == rivals and [len(c.present) for c in named] == [2]
        if roles[last] is Role.MEASUREMENT and (signs or named == [first] or alone):
            return ranked[0] if alone else first
        objection = _OBJECTIONS.get(roles[last], "has another value on most rows, as an id has")
        cause = f"the last column, {last.title}, {objection}"
    if unlikely and len(plain) == 1 and _is_unrivalled(plain[0], first, rivals, claim):
        return plain[0]
    if not ranked:
        mend = f"Add a column of labels, or name one with {option('label')}."
        raise InputError(f"{last.places.source}: {cause}, and no other holds classes. {mend}")
    choices = [{"label": column.reference} for column in ranked]
    raise Ambiguous(f"{last.places.source}: {cause}. Which is the label?", choices)


def _header_claim(column: Column, last: Column, table: Iterable[Column] = ()) -> int:
    """How strongly a header says "label": 2 plainly, 1 perhaps, 0 not, and -1 the opposite."""
    words = words_of(column.header)
    if words == ["y"]:  # beside x it is a coordinate
        return int(column is last or all(other.header.casefold() != "x" for other in table))
    if _SPLIT.fullmatch(" ".join(words)):
        return -1
    in_file, stems = _words_of_file(column.places.source), [w.removesuffix("s") for w in words]
    names_file = len("".join(words)) > 2 and set(stems) <= set(in_file)
    if (names_file and stems == in_file) or (words and _LABELS.issuperset(words)):
        return 2
    if not _LABELS.isdisjoint(words):
        return 2 if names_file or words[0] in ("is", "has") or column is last else 1
    names_file |= column is last and any(len(stem) > 3 and stem in in_file for stem in stems)
    if names_file or not _PERHAPS_LABELS.isdisjoint(words[-1:]):
        return 1
    return 0 if _TRAITS.isdisjoint(words[:1]) else -1


def _is_unrivalled(
    column: Column, first: Column, rivals: list[Column], claim: Mapping[Column, int]
) -> bool:
    """A `class` with several values, in the middle of a table, yields to a column of yes and no."""
    least = int(column is first or len(column.present) == 2)
    return not any(claim[c] >= least and len(c.present) == 2 for c in rivals if c is not column)


def _resemblance(column: Column) -> int:
    """A score for looking like a label: two values, a header such as `Converted`, few gaps."""
    two = len(column.present) == 2
    happened = two and bool(_PARTICIPLE.fullmatch(column.header))
    gappy = 4 * len(without_gaps(column.head)) < 3 * len(column.head)
    return 2 * two + happened - 3 * gappy


def _is_appended(last: Column, role: Role, claim_before: int) -> bool:
    """Whether the last column is empty or an id. Names, or a `number`, could still be classes."""
    header = last.header.casefold()
    if role is Role.EMPTY:  # under a name, it may be an output that is yet to be filled in
        return claim_before > 0 or words_of(header) in ([], ["unnamed"])
    is_id = "id" in (header[-2:], *words_of(header)) or last.plain_decimals
    return role is Role.ID and is_id and header != "number"


@lru_cache(maxsize=1)
def _words_of_file(source: str) -> list[str]:
    return [w.removesuffix("s") for w in words_of(PurePath(source).stem) if w not in _FILE_WORDS]


def _may_be_classes(column: Column) -> bool:
    """Whether the cells are words with no digits, under a header that does not call them ids."""
    words = words_of(column.header)
    says_id = not (_ID_WORDS | _THINGS | _TEXTS).isdisjoint(words)
    return bool(words and column.present) and not says_id and not re.search("[0-9]", column.lines)


def _holds_classes(column: Column, role: Role, claim: int) -> bool:
    if role is Role.MEASUREMENT and claim == 2:  # classes may have any numbers
        count, rows = len(column.distinct), len(column.cells)
        whole = all(canonical(cell).isdecimal() for cell in column.present)
        if not whole and _LABELS.isdisjoint(words_of(column.header)):
            return False  # a file is often named for what it measures
        return count <= _FEW_ROWS or (2 * count <= rows and (whole or count <= FEW_VALUES))
    return role is Role.CATEGORY


def _may_be_label(
    last: Column, role: Role, claim: int, others: Sequence[Column], options: ReadOptions
) -> bool:
    asked = options.positive and canonical(options.positive) in map(canonical, last.distinct)
    if last.is_kept or asked or role is Role.EMPTY:
        return role is not Role.EMPTY or claim > 0
    if role is Role.CATEGORY:
        return not _is_dummy(last, others)
    if role is Role.MEASUREMENT:
        return options.observations or _holds_classes(last, role, claim)
    if role is Role.CONSTANT:
        return is_truth_column(last) or claim > 0 or len(others) < 2
    # A class for each row: a few examples, or the digits of a display.
    few = len(last.cells) <= (FEW_VALUES if role is Role.UNSURE else _FEW_ROWS)
    return (few or claim == 2 or len(others) < 2) and not is_measured(last)


def _is_rival(
    column: Column, last: Column, others: list[Column], claim: Mapping[Column, int], *, first: bool
) -> bool:
    """Whether a column's claim is good enough to ask about, though the last could be the label."""
    count, last_count = len(column.present), len(last.present)
    # In sites.csv, `site` is what the rows are grouped by, if a last column `y` says yes or no.
    by_file_alone = count > 2 and _LABELS.isdisjoint(words_of(column.header))
    if by_file_alone and last.header.casefold() == "y" and is_truth_column(last):
        return False
    # A passenger's class is an input beside a last column that says yes or no.
    passenger = column.header.casefold() == "class" and is_truth_column(last)
    if claim[column] == 2 and not (passenger and (count > 2 or claim[last] == 2)):
        words = words_of(last.header)
        return words != words_of(column.header) and {"label", "target"}.isdisjoint(words)
    if claim[column] > max(claim[last], 0):
        return claim[last] < 0 or last_count > 2 or (first and count == 2)
    if claim[last] or claim[column] < 0:
        return claim[last] < 0 <= claim[column] and (count == 2 or first)
    if len(others) + 1 < _WIDE:
        return False
    # Of many flags at the end, nothing marks the last as the label.
    flags = others[-_WIDE:] if count == last_count == 2 and last.header else []
    run = [*takewhile(lambda c: _shares_values(last, [c]), reversed(flags))]
    if 3 <= len(run) < len(flags) and column is run[-1]:
        return True
    # A label's values stand out, while inputs often share theirs with a neighbour.
    apart = first and not _shares_values(column, [*others, last])
    if count == 2 < last_count:
        return apart or bool(last.header)
    beside = others[-1:] if last.header else others
    return apart and count <= last_count and _shares_values(last, beside)


def _shares_values(column: Column, others: Iterable[Column]) -> bool:
    values = column.present
    return any(c is not column and c.has_few_values and c.present == values for c in others)


def _is_dummy(last: Column, others: Sequence[Column]) -> bool:
    """`get_dummies` puts `port_Q, port_S` last, and may drop the level that completes the group."""
    stem = others[-1].header.rpartition("_")[0] if len(others) > 1 else ""
    if not stem or not last.header.startswith(f"{stem}_") or len(last.cells) <= _FEW_ROWS:
        return False
    if all(map(is_truth_column, others)) or not all(map(is_truth_column, (others[-1], last))):
        return False
    pairs = set(zip(_bits(others[-1]).tolist(), _bits(last).tolist(), strict=True))
    return pairs == {(0, 0), (0, 1), (1, 0)} and not _one_hot_inputs(others, [last])


def _refuse_sideways(layout: Layout) -> None:
    """Refuses a transposed table: a line for each input, and a last one for the labels."""
    first, last = layout.columns[0], layout.columns[-1]
    lines, name = len(first.cells), str(first.cells[-1]).casefold()
    named = not all(map(is_value, first.head)) and len(first.distinct) == lines
    points = layout.columns[named:]
    # A header names the points if it only numbers them, the last one too.
    stems = {re.sub("[0-9]+", "", column.header) for column in points}
    wide = len(points) > lines
    if lines < 2 or len(points) < 4 or not (wide or named):
        return
    labels = Counter(str(column.cells[-1]) for column in points)
    label_name = name in LABEL_NAMES or (name == "y" and first.head[0][:1] in "xX")
    sideways = False
    if named and label_name and last.header.casefold() not in LABEL_NAMES:
        sideways = 2 * len(labels) <= len(points) and (wide or len(stems) == 1)
    elif wide and len(stems) == 1 and 2 <= len(labels) <= 3:
        *inputs, _ = zip(*(column.texts for column in points), strict=True)
        if all(map(is_truth_column, points)):
            complete = len(points) == len(set(zip(*inputs, strict=True))) == 1 << len(inputs)
            sideways = named and (complete or layout.has_header)
        elif min(labels.values()) > 1 and not is_truth_column(last):
            varied = [line for line in inputs if len(set(line)) > 1]  # not the bias's line of ones
            sideways = bool(varied) and all(
                len(set(line)) > 3 and all(map(is_number, line)) for line in varied
            )
    if sideways:  # no command is offered, since none would read such a table rightly
        raise InputError(
            f"{first.places.source}: this looks like a table on its side, with the labels in its "
            "last line. Transpose it; or if each line is a row, say "
            f"{spelled({'label': last.reference})}."
        )


def _refuse_hidden_outputs(inputs: list[Column], labels: list[Column]) -> None:
    """Reading an output as an input would make XOR separable, as with `a, b, carry, sum`."""
    if complete := _complete_inputs(inputs, labels):
        first, reason = complete, f"the first {complete} of its columns already hold every row once"
    elif one_hot := _one_hot_inputs(inputs, labels):
        first = len(inputs) - one_hot
        reason = "each row has a single 1 in the last columns, as one-hot labels do"
    else:
        first = len(inputs) - _bits_after_measurements(inputs, labels)
        reason = "several unnamed columns of bits follow the measurements"
    if not all(column.is_kept for column in inputs[first:]):
        raise Ambiguous(
            f"{inputs[0].places.source}: {reason}, so {inputs[first].title} may be an output. "
            "Which are the inputs?",
            [{"inputs": _references(inputs[:first])}, {"inputs": _references(inputs)}],
        )


def _references(columns: Sequence[Column]) -> str:
    """The columns as `--inputs` takes them, with ranges where the names would run long."""
    names = ",".join(column.reference for column in columns)
    if len(names) <= 60:
        return names
    numbers = {column.number for column in columns}
    starts, ends = (sorted(k for k in numbers if k + step not in numbers) for step in (-1, 1))
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))


def _bits(column: Column) -> Array:
    """The cells of a truth column: 1 for true, 0 for false, and 2 where it is open."""
    if column.is_array:
        return np.where(np.isnan(column.cells), 2, column.cells == 1)
    known = {"-1": 0, "+1": 1, **(SIGNS if "+" in column.distinct else {})}
    bits = {cell: known.get(canonical(cell), 2) for cell in column.distinct}
    for cell in column.distinct:
        bits |= truth_values({cell}) or {}
    return np.array([bits[cell] for cell in column.cells])


def _complete_inputs(inputs: list[Column], labels: list[Column]) -> int:
    """How many leading columns hold each row of a truth table once, or else 0.

    Each of those doubles the number of different rows, and no later column adds to it.
    """
    if not all(map(is_truth_column, [*labels, *inputs])):
        return 0
    groups, count, leading = np.zeros(len(inputs[0].cells), np.int64), 1, 0
    for position, column in enumerate(inputs):
        bits = _bits(column)
        different, groups = np.unique(3 * groups + bits, return_inverse=True)
        if position == leading and len(different) == 2 * count and len(np.unique(bits)) == 2:
            count, leading = 2 * count, leading + 1
        elif len(different) != count:
            return 0
    return leading


def _is_complete(inputs: list[Column]) -> bool:
    rows = len(inputs[0].cells)
    even = rows == 1 << len(inputs) and 2 * np.sum(_bits(inputs[-1]) == 1) == rows
    return even and _complete_inputs(inputs, []) == len(inputs)


def _bits_after_measurements(inputs: list[Column], labels: list[Column]) -> int:
    """How many of the last inputs look just like the label, where no header tells them apart."""
    label = labels[0]
    if label.header or label.number < inputs[-1].number or len(label.cells) <= FEW_VALUES // 2:
        return 0
    alike = takewhile(lambda c: c.has_few_values and c.distinct == label.distinct, inputs[::-1])
    count = len([*alike]) if is_truth_column(label) else 0
    return count if 0 < count < len(inputs) - 1 and all(map(is_measured, inputs[:-count])) else 0


def _one_hot_inputs(inputs: Sequence[Column], labels: list[Column]) -> int:
    """How many of the last inputs form a one-hot group with the labels, or else 0."""
    if len(labels[0].cells) <= _FEW_ROWS or not all(map(is_truth_column, [*labels, inputs[-1]])):
        return 0
    ones = sum(_bits(label) for label in labels)
    if np.all(ones == 1) or min(label.number for label in labels) < inputs[0].number:
        return 0
    for count, column in enumerate(reversed(inputs[1:]), 1):
        if not is_truth_column(column) or np.any(ones > 1):
            break
        ones = ones + _bits(column)
        if np.all(ones == 1):
            return count
    return 0
