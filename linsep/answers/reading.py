"""The keyword arguments that all questions share, and reading a function under them."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypedDict, cast

from linsep.errors import InputError, did_you_mean, listed, merged, one_of, quoted, switch
from linsep.inequalities import ALL_CONVENTIONS, CONVENTIONS
from linsep.model.answers import Convention, ConventionName, shared_convention
from linsep.model.functions import Function, Notation
from linsep.model.numbers import Number, parse_number
from linsep.model.rows import as_bipolar
from linsep.readers.options import Choice, LazyFunction, ReadOptions, distinct
from linsep.readers.source import only_output, outputs_of

ColumnName = str | int

# Default time limits, in seconds for each answer.
CHECK_SECONDS = 60.0
SEARCH_SECONDS = 30.0  # shorter, since a search that is stopped still gives its best so far

TRAIN_EPOCHS = 1000  # the default of `train`, whose runs `verify` repeats


def checked_convention(name: ConventionName) -> Convention:
    return unit_convention(one_of(name, "convention=", CONVENTIONS), bias=True)


def unit_convention(name: ConventionName, bias: object) -> Convention:
    """The two options of a question about one unit, checked and joined."""
    if bias is None or type(bias) is int:  # 0 might mean a bias of 0, or none at all
        raise InputError(f"bias= is True or False, not {bias}.")
    one_of(name, "convention=", ALL_CONVENTIONS)
    return shared_convention(str(name), switch(bias, "bias"))


def exact_number(value: object, what: str) -> Number:
    """A float stands for the decimal that it prints as."""
    return parse_number(str(value), what)


def exact_numbers(values: str | Iterable[object], what: str) -> tuple[Number, ...]:
    if isinstance(values, str):
        values = values.strip("[]() ").replace(",", " ").split()
    if not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list of numbers, not {values!r}.")
    return tuple(exact_number(value, what) for value in values)


class Reading(TypedDict, total=False):
    """How to read and show the function. Each key is the command line's option of that name."""

    inputs: str | Sequence[str] | None
    output: ColumnName | None
    label: ColumnName | Sequence[ColumnName] | None
    ignore: ColumnName | Sequence[ColumnName] | None
    keep: ColumnName | Sequence[ColumnName] | None
    categorical: ColumnName | Sequence[ColumnName] | None
    positive: object
    drop_incomplete: bool
    header: bool | None
    comments: bool | None
    day_first: bool | None
    decimal: Literal["point", "comma"] | None
    sheet: str | None
    encoding: str | None
    tolerance: float | Fraction | Decimal | str | None
    notation: Notation
    bipolar: bool


class Reader(NamedTuple):
    """The reading options, once their values are checked. `given` has them as they came."""

    options: ReadOptions = ReadOptions()
    notation: Notation = "bias"
    bipolar: bool = False
    given: Reading | None = None
    own: Choice | None = None  # options of one question alone, which a doubt has changed

    @classmethod
    def of(cls, given: Reading) -> "Reader":
        if not given:
            return cls()
        if unknown := given.keys() - Reading.__annotations__.keys():
            guess = did_you_mean(min(unknown), Reading.__annotations__)
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}.{guess}")
        notation = one_of(given.get("notation", "bias"), "notation=", ("bias", "threshold"))
        return cls(_read_options(given), notation, switch(given.get("bipolar"), "bipolar"), given)

    def changed(self, choice: Choice) -> "Reader":
        if not choice:
            return self
        own = {key: value for key, value in choice.items() if key not in Reading.__annotations__}
        shared = {key: value for key, value in choice.items() if key not in own}
        reader = Reader.of(cast(Reading, merged(self.given or {}, shared)))
        return reader._replace(own=(self.own or {}) | own)

    def all(self, source: Any, y: Any = None) -> list[LazyFunction]:
        """One function for each output of the source, or for each class, with its doubts."""
        return [self._restyled(found) for found in outputs_of(source, y, self.options)]

    def one(self, source: Any, y: Any = None) -> LazyFunction:
        return only_output(self.all(source, y))

    def _restyled(self, found: LazyFunction) -> LazyFunction:
        if self.notation == "bias" and not self.bipolar:
            return found

        def build() -> Function:
            function = as_bipolar(found.build()) if self.bipolar else found.build()
            return replace(function, origin=replace(function.origin, notation=self.notation))

        return found._replace(build=build)


def _read_options(given: Reading) -> ReadOptions:
    inputs, output, positive = given.get("inputs"), given.get("output"), given.get("positive")
    if isinstance(inputs, str):
        inputs = [name.strip() for name in inputs.split(",")]
    if inputs is not None:
        if not isinstance(inputs, Iterable) or isinstance(inputs, set | frozenset):
            raise InputError(
                f'inputs= names the inputs in order, as in "a,b" or ["a", "b"]. It cannot be '
                f"{inputs!r:.40}."
            )
        inputs = distinct(_names(inputs, "inputs"), "--inputs")
        if "" in inputs:
            raise InputError("--inputs has an empty name. Write it like a,b,c.")
    if positive is not None:
        from linsep.readers.tabular.frames import cell_text  # loads NumPy

        positive = cell_text(positive)
    return ReadOptions(
        inputs=inputs,
        output=None if output is None else _name(output, "output"),
        label=_names(given.get("label"), "label"),
        ignore=_names(given.get("ignore"), "ignore"),
        keep=_names(given.get("keep"), "keep"),
        positive=positive,
        drop_incomplete=switch(given.get("drop_incomplete"), "drop_incomplete"),
        categorical=_names(given.get("categorical"), "categorical"),
        header=_stated(given.get("header"), "header"),
        comments=_stated(given.get("comments"), "comments"),
        day_first=_stated(given.get("day_first"), "day_first"),
        decimal=one_of(given.get("decimal"), "decimal=", ("point", "comma", None)),
        sheet=_text(given.get("sheet"), "sheet"),
        encoding=_text(given.get("encoding"), "encoding"),
        tolerance=_tolerance(given.get("tolerance")),
    )


def _tolerance(value: object) -> Number | None:
    if value is None:
        return None
    with suppress(InputError):
        if 0 <= (share := exact_number(value, "")) < 1:
            return share
    raise InputError(
        "--tolerance (tolerance=) is a share of each column's largest magnitude, from 0 to below "
        f"1, such as 1e-6. It cannot be {quoted(str(value))}."
    )


def _stated(value: bool | None, keyword: str) -> bool | None:
    """None leaves it to the reader."""
    return None if value is None else switch(value, keyword)


def _text(value: object, keyword: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise InputError(f"{keyword}= is a name, as text. It cannot be {value!r:.40}.")


def _names(values: Any, keyword: str) -> tuple[str, ...]:
    given = [values] if isinstance(values, bytes) else listed(values)
    return tuple(_name(value, keyword) for value in given)


def _name(value: object, keyword: str) -> str:
    """A frame's columns may be named by numbers, dates or tuples, and a formula's by symbols."""
    if value is None or isinstance(value, bool | bytes) or not isinstance(value, Hashable):
        raise InputError(f"{keyword}= takes names or numbers of columns, not {value!r:.40}.")
    return str(value)
