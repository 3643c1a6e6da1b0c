"""The outcome of a regression: two classes, counts, classes in order, or survival times."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self, get_args

import numpy as np

from linsep.errors import InputError, did_you_mean, one_of, option, quoted, spelled
from linsep.model.arrays import packed, unpacked
from linsep.model.functions import Packed
from linsep.model.numbers import counted, number_text, parse_number
from linsep.questions.separation.certificate import (
    Classes,
    Counts,
    Family,
    RegressionModel,
    Strata,
)
from linsep.readers.tabular.classes import MAX_CLASSES, class_name, label_values, targets
from linsep.readers.tabular.columns import PLAIN_NUMBER, Column, abridged
from linsep.readers.tabular.dataset import Values

MAX_COMPARISONS = 10_000_000  # each takes some 300 bytes
_OUTCOMES = {"binomial": "one label, or successes and failures", "poisson": "one count"}
_FAMILY_OF = {"reference": "multinomial", "order": "ordinal", "time": "cox", "strata": "cox"}


class Outcome(NamedTuple):
    """What the user says of the outcome."""

    family: Family = "binomial"
    reference: str | None = None
    order: tuple[str, ...] | None = None
    time: Any = None  # the name of a column, or an array
    strata: Any = None

    @classmethod
    def of(
        cls,
        family: Family,
        reference: object = None,
        order: str | Iterable[object] | None = None,
        time: Any = None,
        strata: Any = None,
    ) -> Self:
        if isinstance(order, str):
            order = [level.strip() for level in order.split(",")]
        elif not isinstance(order, Iterable | None) or isinstance(order, set | frozenset):
            raise InputError("order= takes a list of the levels, from the lowest to the highest.")
        outcome = cls(
            one_of(family, "family=", get_args(Family)),
            None if reference is None else str(reference),
            None if order is None else tuple(map(str, order)),
            time,
            strata,
        )
        for name, owner in _FAMILY_OF.items():
            if getattr(outcome, name) is not None and family != owner:
                raise InputError(f"{option(name)} is for {spelled({'family': owner})}.")
        return outcome

    @classmethod
    def stored(cls, model: RegressionModel) -> Self:
        """What reads this model from its source again."""
        classes = model.classes
        return cls(
            model.family,
            classes.names[classes.reference] if classes and model.family == "multinomial" else None,
            classes.names if classes and model.family == "ordinal" else None,
            model.time.name if model.time else None,
            model.strata.name if model.strata else None,
        )

    @property
    def compares(self) -> bool:
        """Whether `with_outcome` reads it, as it does all but labels and counts."""
        return self.family not in ("binomial", "poisson")

    @property
    def has_intercept(self) -> bool:
        """Cut points, or the baseline hazard, take the intercept's place."""
        return self.family not in ("ordinal", "cox")


def with_outcome(
    model: RegressionModel,
    outcome: Outcome,
    label: Column,
    time: Column | None = None,
    strata: Column | None = None,
    positive: str | None = None,
) -> tuple[RegressionModel, Any, tuple[str, str] | None]:
    """The model with its outcome; the sample's labels, as Booleans; and what those are called.

    `model` has its frequencies already, since a class that only absent rows have is no class.
    """
    height = len(label.cells)
    present = unpacked(model.frequency.values) != 0 if model.frequency else np.ones(height, bool)
    if outcome.family != "cox":
        if positive is not None:
            raise InputError(
                f"{option('positive')} names one class of two, but the {outcome.family} family "
                "takes them all. Leave it out."
            )
        classes = _classes(label, outcome, present)
        if outcome.family == "multinomial" and height * (len(classes.names) - 1) > MAX_COMPARISONS:
            raise InputError(
                f"{label.places.source}: {height:,} rows of {len(classes.names):,} classes make "
                f"more than {MAX_COMPARISONS:,} comparisons, the limit. Merge rare classes."
            )
        return model._replace(classes=classes), np.zeros(height, bool), None
    if time is None:
        raise InputError(f"A Cox regression needs the survival times. Give {option('time')}.")
    events, names = _events(label, positive, present)
    model = model._replace(time=_times(time), strata=_strata(strata) if strata else None)
    return model, events, names


def _classes(column: Column, outcome: Outcome, present: Any) -> Classes:
    values = label_values(column)
    codes = unpacked(values.codes)
    distinct = np.unique(codes[present]).tolist()
    place = f"{column.places.source}: {column.title}"
    if len(distinct) > MAX_CLASSES:
        raise InputError(
            f"{place} has {len(distinct):,} classes, and the limit is {MAX_CLASSES:,}. If the "
            f"outcome is another column, name it with {option('label')}."
        )
    names = {code: class_name(values, code) for code in distinct}
    if len(names) < 2:
        raise InputError(f"{place} has one class alone. A regression needs two or more.")
    stated = outcome.order or column.levels
    if stated:
        distinct = _in_order(stated, names, place)
    elif values.words and not values.truth:
        distinct.sort(key=names.__getitem__)  # by code point, as in statsmodels
    is_ordered = outcome.order or column.ordered or not values.words or values.truth
    if outcome.family == "ordinal" and not is_ordered:
        raise InputError(
            f"{place} has the levels {abridged([quoted(names[code]) for code in distinct])}, and "
            f"nothing says their order. List them from lowest to highest with {option('order')}."
        )
    reference = distinct[0] if outcome.reference is None else _code(outcome.reference, names)
    if reference is None:
        raise InputError(
            f"{place} has no row of the reference class {quoted(str(outcome.reference))}."
            f"{did_you_mean(str(outcome.reference), names.values())} The classes are "
            f"{abridged([quoted(names[code]) for code in distinct])}."
        )
    # A category's levels keep their spelling, such as 1.0, as in the names of a fit's cut points.
    names |= {code: level for level in column.levels if (code := _code(level, names)) is not None}
    position = {code: k for k, code in enumerate(distinct)}
    of_row = np.array([position.get(code, 0) for code in codes.tolist()])
    return Classes(tuple(names[code] for code in distinct), packed(of_row), position[reference])


def _code(wanted: str, names: dict[int, str]) -> int | None:
    """Of the class with this name, as typed, as a number, or in another letter case."""
    number = number_text(parse_number(wanted, "a class")) if PLAIN_NUMBER.fullmatch(wanted) else ""
    for alike in (
        [code for code, name in names.items() if name == wanted],
        [code for code, name in names.items() if name == number],
        [code for code, name in names.items() if name.casefold() == wanted.casefold()],
    ):
        if len(alike) == 1:
            return alike[0]
    return None


def _in_order(stated: Sequence[str], names: dict[int, str], place: str) -> list[int]:
    """A stated level that no row has is left out, as fitting programs do."""
    codes = [code for level in stated if (code := _code(level, names)) is not None]
    for code, name in names.items():
        if codes.count(code) != 1:
            fault = "lists more than once" if code in codes else "does not list"
            raise InputError(
                f"{place} has the level {quoted(name)}, which {option('order')} {fault}."
            )
    return codes


def _events(column: Column, positive: str | None, present: Any) -> tuple[Any, tuple[str, str]]:
    """Which rows are events, and the words for a censored row and for an event."""
    values = label_values(column)
    codes, place = unpacked(values.codes), f"{column.places.source}: {column.title}"
    names = [class_name(values, code) for code in np.unique(codes).tolist()]
    # R's survival package takes 1 and 2 as well, but so would a user whose 1 means death.
    if positive is None and not values.truth and not {"0", "1"}.issuperset(names):
        raise InputError(
            f"{place} has {abridged(list(map(quoted, names)))}, and should say whether the event "
            f"was seen. Name the value that marks an event with {option('positive')}, or another "
            f"column with {option('label')}."
        )
    (target,) = targets(column, values, positive, alone=True)
    events = codes == target.code
    if not (events & present).any():
        raise InputError(f"{place} marks no event, so there is nothing to fit.")
    return events, target.classes


def _times(column: Column) -> Counts:
    values = label_values(column)
    if values.words:
        k = next((k for k, t in enumerate(column.texts) if not PLAIN_NUMBER.fullmatch(t)), 0)
        raise column.fault(k, f"{quoted(column.texts[k])} is not a time. Times are numbers.")
    times = values.codes if isinstance(values.codes, Packed) else packed(unpacked(values.codes))
    return Counts(column.name, times, values.scale)


def _strata(column: Column) -> Strata:
    codes = unpacked(label_values(column).codes)
    return Strata(column.name, packed(np.unique(codes, return_inverse=True)[1]))


def outcome_counts(
    columns: Sequence[Column], outcome: Outcome, positive: str | None
) -> tuple[Counts, ...]:
    source, family = columns[0].places.source, outcome.family
    if len(columns) > (2 if family == "binomial" else 1):
        wanted = _OUTCOMES.get(family, "one label")
        raise InputError(
            f"{source}: {abridged([quoted(column.name) for column in columns])} are given as the "
            f"outcome, but the {family} family takes {wanted}. Say which with --label (label=)."
        )
    if outcome.compares:
        return ()
    if family == "binomial" and len(columns) == 1:
        return _proportion(columns[0]) if positive is None else ()
    if positive is not None:
        raise InputError("--positive (positive=) names a class, but the outcome here is counts.")
    return tuple(map(_count_column, columns))


def _proportion(column: Column) -> tuple[Counts, ...]:
    """Numbers from 0 to 1, of which some lie between, as the shares of successes and failures."""
    values = label_values(column)
    if values.words or values.scale == 1 or column.categorical:
        return ()
    codes = unpacked(values.codes).astype(object)
    if codes.min() < 0 or codes.max() > values.scale or not (codes % values.scale).any():
        return ()
    successes = Counts(column.name, packed(codes), values.scale)
    return successes, Counts(successes.rest_name, packed(values.scale - codes), values.scale)


def frequency_counts(column: Column) -> Counts:
    return _count_column(column, "there is no row")


def _count_column(column: Column, if_none: str = "there is one class alone") -> Counts:
    values = label_values(column)
    if values.words and not values.truth:
        raise column.fault(0, f"{quoted(column.texts[0])} is not a count.")
    codes = unpacked(values.codes)
    if (negative := codes < 0).any():
        k = int(negative.argmax())
        count = number_text(values.number(int(codes[k])))
        raise column.fault(k, f"the count {count} is negative. Counts are 0 or more.")
    if not codes.any():
        raise InputError(
            f"{column.places.source}: every count in {column.title} is 0, so {if_none}, and "
            "nothing to fit."
        )
    return Counts(column.name, packed(codes), values.scale)


def two_classes(column: Column, positive: str | None) -> tuple[Any, tuple[str, str]]:
    """Which rows are successes, and the names of failure and success."""
    values = label_values(column)
    codes, distinct = unpacked(values.codes), sorted(set(values.codes))
    place = f"{column.places.source}: {column.title}"
    if len(distinct) == 1:
        raise InputError(
            f"{place} has one class alone, {quoted(column.texts[0])}. A regression needs rows of "
            "both classes."
        )
    if len(distinct) > 2 and positive is None:
        raise InputError(f"{place} has {_too_many_classes(values, distinct)}")
    if positive is None and not values.truth and len(column.levels) == 2:
        positive = column.levels[1]  # as in R, the first level is failure
    (target,) = targets(column, values, positive, alone=True)
    return codes == target.code, target.classes


def _too_many_classes(values: Values, codes: Sequence[int]) -> str:
    words = [class_name(values, code) for code in codes[:4]]
    shown = ", ".join([*map(quoted, words), *(["…"] if len(codes) > 4 else [])])
    return (
        f"{counted(len(codes), 'class', 'classes')} ({shown}), and a binomial regression has two. "
        "Set one against the rest with --positive (positive=), or name another column with "
        "--label (label=). For counts say --family poisson (family='poisson'), or give two "
        "columns, of successes and failures. To keep all the classes, say --family multinomial "
        "(family='multinomial') or --family ordinal (family='ordinal')."
    )
