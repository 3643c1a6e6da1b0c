"""`check_many`: deciding many functions, as a stream.

Small complete tables are decided and checked a batch at a time. Each gets the certificate that it
would get alone. NumPy loads with the first batch, so a short run starts quickly.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sized
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeVar, Unpack, cast

from linsep.answers.reading import CHECK_SECONDS, Reader, Reading, unit_convention
from linsep.answers.runner import Question, settled_outputs
from linsep.errors import Ambiguous, InputError, Undecided, switch
from linsep.inequalities import from_ge, is_strict
from linsep.kernel.batch import BatchChecker, NumberedCore, cube_columns
from linsep.model.answers import Convention, ConventionName, Core, Decision, Unit, Unknown
from linsep.model.bits import index_of
from linsep.model.functions import Function, Table
from linsep.questions.check.answer import Checking, Result, accepted_result
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import tick, time_limit
from linsep.runtime.workers import checked_jobs, map_in_order
from linsep.solve.decide import MAX_BATCH_INPUTS, decide
from linsep.solve.screens import numbered_core

_CHUNK = 256  # functions that a worker takes at a time
_MOST_TABLES = 2048  # in a batch, which bounds the memory and how far it reads ahead
_FEWEST_TABLES = 16  # fewer do not repay setting a batch up

Item = TypeVar("Item")
Read = Function | Result | InputError  # a table with doubts or gaps is answered as it is read
Answered = Result | InputError


def chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    stream = iter(items)
    return iter(lambda: list(islice(stream, _CHUNK)), [])


def check_many(
    functions: Iterable[Any],
    *,
    convention: ConventionName = "ge",
    bias: bool = True,
    minimal: bool = False,
    jobs: int = 1,
    timeout: float | None = CHECK_SECONDS,
    progress: bool = False,
    keep_errors: bool = False,
    **reading: Unpack[Reading],
) -> Iterator[Result]:
    """A certified result for each function, in order, lazily and in constant memory.

    An item is whatever `check` takes, or a pair `(X, y)`. Small tables in a list or an array are
    decided a batch at a time, which is several times quicker than from an iterator.
    A bad item raises `InputError` when its turn comes; with `keep_errors` that error is yielded in
    its place and the rest go on. `timeout` is for each function. `progress` shows a bar.

    >>> [result.verdict for result in check_many(["and", ([[0.5], [0.5]], [0, 1])])]
    ['separable', 'not-separable']
    """
    if isinstance(functions, str | bytes) or not isinstance(functions, Iterable):
        raise InputError("check_many takes an iterable of functions. For one, call check.")
    jobs = checked_jobs(jobs)
    checking = Checking(unit_convention(convention, bias), timeout, minimal, bulk=True)
    reader = Reader.of(reading)
    keep_errors = switch(keep_errors, "keep_errors")
    # An iterator may be waiting for one answer to make its next item, so it is never read ahead.
    at_hand = isinstance(functions, Sized)
    if switch(progress, "progress"):
        from tqdm import tqdm

        functions = tqdm(functions, unit=" functions")
    # Reading stays in this process, since a lambda or a generator cannot be sent to another.
    read = map(partial(_read, reader, checking.question), functions)
    if jobs > 1:
        answered = map_in_order(partial(_answer_chunk, checking), chunks(read), jobs)
        return _numbered(chain.from_iterable(answered), keep_errors)
    if at_hand:
        return _numbered(answer_all(checking, read), keep_errors)
    return _numbered(map(partial(answer_one, checking), read), keep_errors)


def _arguments(item: Any) -> tuple[Any, Any]:
    """A pair of points and labels. A column or a list of coalitions holds no sequences."""
    if type(item) is tuple and len(item) == 2:
        points = item[0]
        if isinstance(points, list | tuple) or len(getattr(points, "shape", ())) > 0:
            return item
    return item, None


def _read(reader: Reader, question: Question[Result], item: Any) -> Read:
    try:
        return cast(Read, settled_outputs(question, reader, *_arguments(item), one=True)[0].build())
    except InputError as error:
        return error


def _numbered(answers: Iterable[Answered], keep_errors: bool) -> Iterator[Any]:
    for index, answer in enumerate(answers):
        if isinstance(answer, InputError):
            if isinstance(answer, Ambiguous):
                answer = Ambiguous(f"Item {index}: {answer.cause}", answer.choices)
            else:
                answer = InputError(f"Item {index}: {answer}")
            if not keep_errors:
                raise answer
        yield answer


def _answer_chunk(checking: Checking, functions: list[Read]) -> list[Answered]:
    return list(answer_all(checking, functions))


def answer_all(checking: Checking, functions: Iterable[Read]) -> Iterator[Answered]:
    """An answer for each function, in order. It reads ahead only over tables that suit a batch."""
    waiting: list[Table] = []
    for function in functions:
        if isinstance(function, Table) and _suits_a_batch(checking, function):
            waiting.append(function)
            if len(waiting) == _MOST_TABLES:
                yield from _answer_tables(checking, waiting)
                waiting = []
        else:
            yield from _answer_tables(checking, waiting)
            waiting = []
            yield answer_one(checking, function)
    yield from _answer_tables(checking, waiting)


def answer_one(checking: Checking, function: Read) -> Answered:
    """For a stream that must not be read ahead. A small table is checked as a batch of one."""
    if isinstance(function, InputError | Result):
        return function
    if isinstance(function, Table) and _suits_a_batch(checking, function):
        try:
            with time_limit(checking.timeout):
                return _checked_result(function, checking.convention)
        except Undecided as error:
            return Result._under(
                function, checking.convention, Decision(Unknown(str(error)), "nothing")
            )
    try:
        return checking.answer(LazyFunction.of(function))
    except InputError as error:
        return error


def _suits_a_batch(checking: Checking, table: Table) -> bool:
    if not checking.bulk or checking.solver != "auto" or checking.minimal:
        return False
    if checking.convention.is_restricted:
        return False
    return len(table.inputs) <= MAX_BATCH_INPUTS and table.complete and not table.origin.lines


def _answer_tables(checking: Checking, tables: list[Table]) -> Iterator[Answered]:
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
        yield answer_one(checking, table) if result is None else result


def _checked_results(tables: list[Table], convention: Convention) -> list[Result | None]:
    """None for a table that the batch leaves open."""
    from linsep.solve.batch import OPEN, accepted, from_row_sets, propose_for_tables

    n, row_sets = len(tables[0].inputs), [table.true for table in tables]
    proposals = propose_for_tables(from_row_sets(row_sets, 1 << n))
    units = [from_ge(Unit(tuple(weights), bias), convention) for weights, bias in proposals.units]
    proposals.units = [(unit.weights, unit.bias) for unit in units]
    accepted(_checker(n, is_strict(convention)), row_sets, proposals)
    decisions = [Decision(unit, "simplex") for unit in units]
    decisions += [_refutation(core, n) for core in proposals.cores]
    return [
        None if k == OPEN else accepted_result(table, convention, decisions[k])
        for table, k in zip(tables, proposals.cited().tolist(), strict=True)
    ]


def _checked_result(table: Table, convention: Convention) -> Result:
    tick()
    decision = decide(table, convention, bulk=True)
    checker, certificate = _checker(len(table.inputs), is_strict(convention)), decision.certificate
    if isinstance(certificate, Unit):
        checker.verdicts([table.true], [(certificate.weights, certificate.bias)], [], [0])
    else:
        checker.verdicts([table.true], [], [_numbered_core(cast(Core, certificate))], [0])
    return accepted_result(table, convention, decision)


@cache
def _checker(n: int, strict: bool) -> BatchChecker:
    return BatchChecker(cube_columns(n), 1 << n, strict, tick)


@lru_cache(4096)
def _numbered_core(core: Core) -> NumberedCore:
    return tuple((index_of(row.x), row.y, row.multiplier) for row in core)


@lru_cache(4096)
def _refutation(core: NumberedCore, n: int) -> Decision:
    return Decision(numbered_core(core, n), "screen")
