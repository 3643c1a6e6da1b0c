"""A sheet of exercises, and its key.

Exercises are drawn by rejection sampling. Of the functions to decide, half are separable, and a
glance does not tell the two halves apart. A unit to evaluate has a row on its boundary, and a run
has at least two corrections.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from linsep.answers.contract import Presentable
from linsep.answers.reading import CHECK_SECONDS, Reader, checked_convention
from linsep.errors import InputError, Undecided, one_of, whole_number
from linsep.inequalities import least_firing
from linsep.model import bits
from linsep.model.answers import GIVEN, Convention, ConventionName, Decision, Unit
from linsep.model.functions import Function, Notation, Table, default_inputs
from linsep.model.numbers import counted
from linsep.present.blocks import WriteUp
from linsep.questions.check.answer import Checking, Result
from linsep.questions.exercises.present import key_write_up, sheet_write_up
from linsep.questions.registry import public
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import out_of_time, tick, time_limit
from linsep.runtime.progress import Stage

Kind = Literal["decide", "evaluate", "train", "network"]
# The most inputs and exercises. Nobody works more than 64 rows by hand, or runs and networks of
# more than 16. On two inputs there are not many more than 100 small units.
LIMITS: dict[Kind, tuple[int, int]] = {
    "decide": (6, 1000),
    "evaluate": (6, 100),
    "train": (4, 100),
    "network": (4, 100),
}
_MAX_EPOCHS = 10  # a run is worked by hand
_USUAL_STEPS = 8  # of a run, unless one epoch has more
_USUAL_COUNT = 10  # of exercises on a sheet
_ALL_LISTED = 3  # up to so many inputs there are few enough functions to run out of


@dataclass(frozen=True, repr=False)
class Exercises(Presentable):
    """The sheet, which gives no answer away. Iterating gives each exercise's result, for `verify`.

    That is a result of `train` or `network` for those kinds, and otherwise of `check`.
    """

    answers: tuple[Any, ...]
    seed: int
    kind: Kind = "decide"
    epochs: int = 0  # of each run

    @property
    def key(self) -> Key:
        """The same exercises with their solutions."""
        return Key(self)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.answers)

    def __len__(self) -> int:
        return len(self.answers)

    def __getitem__(self, index: int) -> Any:
        return self.answers[index]

    def to_json(self) -> str:
        """A certificate on a line for each exercise."""
        return "\n".join(answer.to_json() for answer in self)

    def __repr__(self) -> str:
        return f"<Exercises: {len(self)} of {len(self[0].inputs)} inputs, seed {self.seed}>"

    def __str__(self) -> str:
        return self.proof().rstrip("\n")

    def _write_up(self) -> WriteUp:
        return sheet_write_up(self.kind, self.answers, self.epochs)


@dataclass(frozen=True)
class Key(Presentable):
    sheet: Exercises

    def __str__(self) -> str:
        return self.proof().rstrip("\n")

    def _write_up(self) -> WriteUp:
        return key_write_up(self.sheet.kind, self.sheet.answers, self.sheet.seed)


def exercises(
    n: int,
    *,
    kind: Kind = "decide",
    count: int | None = None,
    seed: int = 0,
    rule: str | None = None,
    rate: object = None,
    epochs: int | None = None,
    convention: ConventionName = "ge",
    notation: Notation = "bias",
    bipolar: bool = False,
    timeout: float | None = CHECK_SECONDS,
) -> Exercises:
    """A sheet of different exercises on `n` inputs, with its `.key`.

    The `kind` is to "decide" whether a function is separable, as half of them are; to "evaluate" a
    given unit; to "train" a unit, by the `rule`, `rate` and `epochs` of `train`; or to build a
    "network". The same seed gives the same sheet. `count` is 10 unless given, or fewer where two
    inputs have too few functions.

    >>> sheet = exercises(3, count=4, seed=7)
    >>> sum(answer.separable for answer in sheet)
    2
    >>> sheet.key.save("key.md")
    """
    most_inputs, most = LIMITS[one_of(kind, "--kind (kind=)", tuple(LIMITS))]
    n = whole_number(n, "The number of inputs", 2, most_inputs)
    if count is not None:
        count = whole_number(count, "--count (count=)", 1, most)
    seed = whole_number(seed, "--seed (seed=)", 0)
    given = {"rule": rule, "rate": rate, "epochs": epochs}
    settings: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if kind == "train":
        asked = settings.get("epochs", max(1, _USUAL_STEPS >> n))
        settings["epochs"] = whole_number(asked, "--epochs (epochs=)", 1, _MAX_EPOCHS)
    elif settings:
        key = min(settings)
        raise InputError(f"--{key} ({key}=) goes with --kind train (kind='train').")
    reader = Reader.of({"notation": notation, "bipolar": bipolar})
    setter = _Setter(n, random.Random(seed), reader, checked_convention(convention))
    with time_limit(timeout), Stage("exercises", counted(n, "input")) as stage:
        if kind == "decide":
            answers = setter.verdicts(count)
        elif kind == "evaluate":
            answers = setter.units(count or _USUAL_COUNT)
        elif kind == "train":
            answers = setter.runs(count or _USUAL_COUNT, settings)
        else:
            answers = setter.networks(count)
        stage.outcome = f"{len(answers):,} drawn and solved"
    return Exercises(tuple(answers), seed, kind, settings.get("epochs", 0))


@dataclass(frozen=True)
class _Setter:
    """Draws the exercises of each kind, and solves them."""

    n: int
    rng: random.Random
    reader: Reader
    convention: Convention

    def _function(self, table: Table, number: int) -> Function:
        return self.reader.one(replace(table, name=f"exercise {number}")).build()

    def _ask(self, question: str, function: Function, **options: Any) -> Any:
        answer = public(question)(
            function, convention=self.convention.name, timeout=None, **options
        )
        if answer.reason or not answer.finished:
            raise Undecided(answer.reason) if answer.reason else out_of_time()
        return answer

    def verdicts(self, count: int | None) -> list[Any]:
        tables = enumerate(_chosen_tables(self.n, count, self.rng), 1)
        return [self._ask("check", self._function(table, k)) for k, table in tables]

    def networks(self, count: int | None) -> list[Any]:
        tables: Iterable[Table] = _drawn(self.n, self.rng, separable=False)
        if self.n <= _ALL_LISTED:
            tables = _all_by_verdict(self.n, self.rng)[1]
        chosen = list(islice(tables, count or _USUAL_COUNT))
        if count and count > len(chosen):
            raise InputError(
                f"Only {len(chosen)} functions of {counted(self.n, 'input')} need a network, so "
                f"--count (count=) can be at most {len(chosen)}."
            )
        return [self._ask("network", self._function(t, k)) for k, t in enumerate(chosen, 1)]

    def units(self, count: int) -> list[Any]:
        found: dict[Unit, Result] = {}
        convention = self.convention
        while len(found) < count:
            tick()
            weights = _weights(self.n, self.rng, self.n + 2)
            # On s = 2x − 1, the sum w·s is 2w·x − Σw.
            factor, shift = (2, sum(weights)) if self.reader.bipolar else (1, 0)
            on_bits = [factor * weight for weight in weights]
            tie = self.rng.choice(bits.row_sums(on_bits))
            true = bits.unit_mask(on_bits, -tie - least_firing(convention))
            unit = Unit(tuple(weights), shift - tie)
            if unit not in found and 0 < true < bits.all_rows(self.n):
                function = self._function(_table(self.n, true), len(found) + 1)
                found[unit] = Result._under(function, convention, Decision(unit, GIVEN))
        return list(found.values())

    def runs(self, count: int, settings: dict[str, Any]) -> list[Any]:
        found: dict[object, Any] = {}
        while len(found) < count:
            table = next(_drawn(self.n, self.rng, separable=True))
            start = tuple(self.rng.randint(-2, 2) for _ in range(self.n + 1))
            function = self._function(table, len(found) + 1)
            run = self._ask("train", function, start=start, trace=True, **settings)
            if run.outcome == "stopped" and run.epochs < settings["epochs"]:
                raise out_of_time()
            if sum(run.run.errors) >= 2:
                found.setdefault((table, start), run)
        return list(found.values())


def _weights(n: int, rng: random.Random, largest: int) -> list[int]:
    return [rng.choice((-1, 1)) * rng.randint(1, largest) for _ in range(n)]


def _chosen_tables(n: int, count: int | None, rng: random.Random) -> list[Table]:
    """With an odd count, the odd one is separable."""
    separable, others = _drawn(n, rng, separable=True), _drawn(n, rng, separable=False)
    usual = _USUAL_COUNT
    if n <= _ALL_LISTED:
        yes, no = _all_by_verdict(n, rng)
        most = 2 * len(no) + 1 if len(yes) > len(no) else 2 * len(yes)
        if count and count > most:
            raise InputError(
                f"Of the functions of {counted(n, 'input')}, {len(yes)} are separable and "
                f"{len(no)} are not. With half of each, --count (count=) can be at most {most}."
            )
        separable, others, usual = iter(yes), iter(no), min(usual, 2 * len(no))
    count = count or usual
    tables = [*islice(separable, count - count // 2), *islice(others, count // 2)]
    rng.shuffle(tables)
    return tables


def _table(n: int, true: int) -> Table:
    return Table(default_inputs(n), true, bits.all_rows(n) ^ true)


def _is_separable(table: Table) -> bool:
    return Checking(timeout=None, bulk=True).answer(LazyFunction.of(table)).separable


def _unused_inputs(table: Table) -> int:
    return sum(not table.depends_on(i) for i in range(len(table.inputs)))


def _all_by_verdict(n: int, rng: random.Random) -> tuple[list[Table], list[Table]]:
    """Those that use every input come first, since the others are exercises on fewer inputs."""
    tables = [_table(n, true) for true in range(bits.all_rows(n) + 1)]
    rng.shuffle(tables)
    tables.sort(key=_unused_inputs)
    separable = set(filter(_is_separable, tables))
    return [t for t in tables if t in separable], [t for t in tables if t not in separable]


def _drawn(n: int, rng: random.Random, *, separable: bool) -> Iterator[Table]:
    """A random threshold function; or one with two rows swapped, which keeps its count of ones."""
    seen: set[Table] = set()
    while True:
        tick()
        weights = _weights(n, rng, n + 1)
        true = bits.unit_mask(weights, -rng.choice(bits.row_sums(weights)))
        if not separable and 0 < true < bits.all_rows(n):
            sides = (list(bits.members(side)) for side in (true, bits.all_rows(n) ^ true))
            true ^= sum(1 << rng.choice(side) for side in sides)
        table = _table(n, true)
        if table not in seen and not _unused_inputs(table) and _is_separable(table) == separable:
            seen.add(table)
            yield table
