"""What the runner and the readers exchange: options go in; functions, notes and doubts come out.

A doubt has the runner read the source again with other options, and `reused` keeps the work that
those readings share. Every command loads this module, so it imports no NumPy.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from linsep.errors import Ambiguous, InputError, option, quoted, spelled
from linsep.model.functions import Function, default_inputs
from linsep.model.numbers import Number, counted

_FOR_ANY_SOURCE = ("inputs", "output", "encoding", "tolerance", "observations", "needed")
_FOR_LAYOUT = ("header", "sheet", "comments")  # they say where a file's rows and columns are

Choice = dict[str, Any]  # reading options, as keywords


Value = TypeVar("Value")
Memo = dict[Hashable, Any]

_memo: ContextVar[Memo | None] = ContextVar("memo", default=None)


@dataclass(frozen=True)
class ReadOptions:
    inputs: tuple[str, ...] | None = None
    output: str | None = None
    encoding: str | None = None  # of a text file
    tolerance: Number | None = None  # replaces the default tolerance of computed values
    # For tables and data files. A column is a name or a 1-based number, as text.
    label: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    positive: str | None = None
    drop_incomplete: bool = False
    header: bool | None = None
    decimal: Literal["point", "comma"] | None = None
    sheet: str | None = None
    categorical: tuple[str, ...] = ()
    comments: bool | None = None  # whether a row that starts with # is skipped
    day_first: bool | None = None
    # Set by a question, not by the user: the rows are observations, even if all cells are bits.
    observations: bool = False
    # Also set by a question: the only columns that it uses. Others may hold anything.
    needed: tuple[str, ...] | None = None

    def refuse_table_options(self, their_use: str = "tables and data") -> None:
        """For input that is not a table, where these options would be silently ignored."""
        if name := self.first_table_option:
            flag = option(name, getattr(self, name) is not False)
            raise InputError(f"{flag} is for {their_use}. Leave it out here.")

    @property
    def for_layout(self) -> "ReadOptions":
        """Only the options that say where a file's rows and columns are."""
        return ReadOptions(**{name: getattr(self, name) for name in _FOR_LAYOUT})

    @cached_property  # `check_many` asks once for every function
    def first_table_option(self) -> str | None:
        given = (f.name for f in fields(self) if getattr(self, f.name) != f.default)
        return next((name for name in given if name not in _FOR_ANY_SOURCE), None)

    def input_names(self, n: int, own: Sequence[str] = ()) -> tuple[str, ...]:
        """The names for a function whose inputs stand in a fixed order."""
        if self.inputs is None:
            return tuple(own) or default_inputs(n)
        if len(self.inputs) != n:
            given = counted(len(self.inputs), "name")
            raise InputError(f"--inputs gives {given}, but the function has {counted(n, 'input')}.")
        if own and self.inputs != tuple(own) and set(own) & set(self.inputs):
            raise InputError("--inputs can rename these inputs, but not reorder them.")
        return self.inputs


class Setting(NamedTuple):
    """An option with its value, as a message offers it."""

    name: str
    value: str | bool = True

    @property
    def flag(self) -> str:
        return spelled({self.name: self.value})


class Doubt(NamedTuple):
    """Something that was read in one way, and could be read in another."""

    place: str
    reason: str  # a clause
    taken: Setting
    other: Setting
    suspect: bool = False  # if the two readings differ, the other is the likelier

    @property
    def note(self) -> str:
        return f"{self.reason[0].upper()}{self.reason[1:]}. It is read as with {self.taken.flag}."


class LazyFunction(NamedTuple):
    """One function of a file. It is built on demand, since a wide table takes time and memory."""

    name: str
    build: Callable[[], Function]
    doubts: Sequence[Doubt] = ()

    @classmethod
    def of(cls, function: Function) -> "LazyFunction":
        return cls(function.name, lambda: function)


def distinct(names: Sequence[str], place: str, what: str = "input") -> tuple[str, ...]:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{place}: two {what}s are named {quoted(name)}. Rename one of them.")
    return tuple(names)


def output_names(count: int) -> list[str]:
    return ["f"] if count == 1 else [f"f{k}" for k in range(1, count + 1)]


class Gaps(Ambiguous):
    """A refusal of missing cells. A verdict may still follow from the complete rows or columns."""

    labels: tuple[int, ...] = ()  # their places in the table
    columns: tuple[str, ...] = ()  # those with gaps, if all can be left out
    keeps_classes: bool = False  # whether every class has a complete row


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    # What the cells showed, which holds for new rows too.
    decimal: Literal["point", "comma"] | None = None
    day_first: bool | None = None


def reusing(memo: Memo, read: Callable[[], Value]) -> Value:
    """While `read` runs, `reused` keeps its values in `memo`. Its owner decides for how long."""
    token = _memo.set(memo)
    try:
        return read()
    finally:
        _memo.reset(token)


def reused(key: Hashable, make: Callable[[], Value]) -> Value:
    """Memoises `make`. The key must hold all that it depends on; the value must not be changed."""
    if (memo := _memo.get()) is None:
        return make()
    if key not in memo:
        memo[key] = make()
    value: Value = memo[key]
    return value
