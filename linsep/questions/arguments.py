"""Checking the keyword arguments that the public functions share."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypedDict

from linsep.errors import InputError
from linsep.model.answers import Convention
from linsep.model.numbers import Number, parse_number
from linsep.readers.options import DEFAULT_OPTIONS, ReadOptions, distinct

# Default time limits, in seconds for each answer.
CHECK_SECONDS = 60.0
SEARCH_SECONDS = 30.0

ColumnName = str | int


class Reading(TypedDict, total=False):
    """How to read the function. Each key is the command line's option of the same name."""

    inputs: str | Sequence[str] | None
    output: ColumnName | None
    label: ColumnName | Sequence[ColumnName] | None
    ignore: ColumnName | Sequence[ColumnName] | None
    keep: ColumnName | Sequence[ColumnName] | None
    positive: object
    drop_incomplete: bool
    header: bool | None
    decimal: Literal["point", "comma"] | None
    sheet: str | None


def read_options(given: Reading) -> ReadOptions:
    if not given:
        return DEFAULT_OPTIONS
    if unknown := given.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if given.get("decimal") not in (None, "point", "comma"):
        raise InputError(f"decimal is 'point' or 'comma', not {given['decimal']!r}.")
    inputs, output, positive = given.get("inputs"), given.get("output"), given.get("positive")
    if isinstance(inputs, str):
        inputs = [name.strip() for name in inputs.split(",")]
    if inputs is not None and "" in (inputs := distinct(_texts(inputs), "--inputs")):
        raise InputError("--inputs has an empty name. Write it like a,b,c.")
    if positive is not None:
        from linsep.readers.tabular.arrays import cell_text

        positive = cell_text(positive)
    options = ReadOptions(
        inputs,
        None if output is None else str(output),
        _texts(given.get("label")),
        _texts(given.get("ignore")),
        _texts(given.get("keep")),
        positive,
        bool(given.get("drop_incomplete")),
        given.get("header"),
        given.get("decimal"),
        given.get("sheet"),
    )
    return DEFAULT_OPTIONS if options == DEFAULT_OPTIONS else options  # readers test for identity


def _texts(values: Any) -> tuple[str, ...]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = () if values is None else [values]
    return tuple(map(str, values))


def checked_convention(convention: str) -> Convention:
    if convention == "ge":
        return "ge"
    if convention == "gt":
        return "gt"
    raise InputError(f"The convention is 'ge' or 'gt', not {convention!r}.")


def exact_number(value: object, what: str) -> Number:
    """A float stands for the decimal that it prints as."""
    return parse_number(str(value), what)


def exact_numbers(values: str | Iterable[object], what: str) -> tuple[Number, ...]:
    if isinstance(values, str):
        values = values.strip("[]() ").replace(",", " ").split()
    if not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list of numbers, not {values!r}.")
    return tuple(exact_number(value, what) for value in values)
