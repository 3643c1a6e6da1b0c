"""`check_many` on small complete tables, which are decided and checked a batch at a time.

Each gets the certificate that it would get alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from linsep.errors import InputError, Undecided
from linsep.inequalities import from_ge, is_strict
from linsep.kernel.batch import BatchChecker, NumberedCore, cube_columns
from linsep.model.answers import Convention, Decision, Unit
from linsep.model.functions import Function, Table
from linsep.questions.check.answer import Result
from linsep.questions.check.api import Checking
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import tick, time_limit
from linsep.solve.batch import MAX_BATCH_INPUTS
from linsep.solve.tables.screens import numbered_core

_MOST_TABLES = 2048
_FEWEST_TABLES = 16  # fewer do not repay setting a batch up


def answer_all(
    checking: Checking, functions: Iterable[Function | InputError]
) -> Iterator[Result | InputError]:
    """An answer for each function, in order. It reads ahead only over tables that suit a batch."""
    waiting: list[Table] = []
    for function in functions:
        if isinstance(function, Table) and _suits_a_batch(function) and not checking.minimal:
            waiting.append(function)
            if len(waiting) == _MOST_TABLES:
                yield from _answer_tables(checking, waiting)
                waiting = []
            continue
        yield from _answer_tables(checking, waiting)
        waiting = []
        if isinstance(function, InputError):
            yield function
        else:
            yield _answer_alone(checking, function)
    yield from _answer_tables(checking, waiting)


def _suits_a_batch(table: Table) -> bool:
    return len(table.inputs) <= MAX_BATCH_INPUTS and table.complete and not table.origin.lines


def _answer_alone(checking: Checking, function: Function) -> Result | InputError:
    try:
        return checking.answer(LazyFunction.of(function))
    except InputError as error:
        return error


def _answer_tables(checking: Checking, tables: list[Table]) -> Iterator[Result | InputError]:
    places_by_width = defaultdict(list)
    for k, table in enumerate(tables):
        places_by_width[len(table.inputs)].append(k)
    results: dict[int, Result | None] = {}
    for places in places_by_width.values():
        if len(places) >= _FEWEST_TABLES:
            # If the batch runs out of time, each table still gets the whole limit to itself.
            with suppress(Undecided), time_limit(checking.timeout):
                found = _checked_results([tables[k] for k in places], checking.convention)
                results.update(zip(places, found, strict=True))
    for k, table in enumerate(tables):
        result = results.get(k)
        yield _answer_alone(checking, table) if result is None else result


def _checked_results(tables: list[Table], convention: Convention) -> list[Result | None]:
    """None for a table that the batch leaves open."""
    from linsep.solve.batch.proposals import OPEN, accepted, from_row_sets
    from linsep.solve.batch.tables import propose_for_tables

    n, row_sets = len(tables[0].inputs), [table.true for table in tables]
    proposals = propose_for_tables(from_row_sets(row_sets, 1 << n))
    units = [from_ge(Unit(tuple(weights), bias), convention) for weights, bias in proposals.units]
    proposals.units = [(unit.weights, unit.bias) for unit in units]
    accepted(BatchChecker(_cube(n), 1 << n, is_strict(convention), tick), row_sets, proposals)
    decisions = [Decision(unit, "simplex") for unit in units]
    decisions += [_refutation(core, n) for core in proposals.cores]
    return [
        None if k == OPEN else _accepted_result(table, convention, decisions[k])
        for table, k in zip(tables, proposals.cited().tolist(), strict=True)
    ]


_cube = lru_cache(cube_columns)


@lru_cache(4096)
def _refutation(core: NumberedCore, n: int) -> Decision:
    return Decision(numbered_core(core, n), "screen")


def _accepted_result(table: Table, convention: Convention, decision: Decision) -> Result:
    """The checker has just accepted this certificate, so the constructor's check is passed over."""
    result = object.__new__(Result)
    vars(result).update(function=table, convention=convention, decision=decision)
    return result
