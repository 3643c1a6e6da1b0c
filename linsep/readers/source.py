"""The way in: recognises what a user passed, and picks among its outputs.

Text, files and data go to their own readers. Columns, callables and SymPy expressions are read
here. Every command loads this module, so NumPy and the formula parser are imported where needed.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import product
from numbers import Real
from os.path import exists, isfile
from typing import TYPE_CHECKING, Any, TypeVar

from linsep.errors import Ambiguous, InputError, did_you_mean, quoted
from linsep.model import bits
from linsep.model.circuits import CircuitBuilder
from linsep.model.functions import FALSE, TRUE, Circuit, Function, Sample, Table, natural_key
from linsep.readers.decoding import STANDARD_INPUT, Stream
from linsep.readers.files import contents, file_of, identified
from linsep.readers.literals import GATES, SIGNED_COLUMN, inputs_for
from linsep.readers.options import LazyFunction, ReadOptions, distinct
from linsep.readers.text import read_text
from linsep.runtime.limits import MAX_TABLE_INPUTS, tick

if TYPE_CHECKING:
    from linsep.readers.tabular.columns import Column
    from linsep.readers.tabular.dataset import LabelledTable


Named = TypeVar("Named", bound="LazyFunction | Column")  # an output, or the column of its labels


_SHORT_COLUMN = 32  # rows, up to which a list is quicker than NumPy
_CODES = {0: 0, 1: 1, None: 2}
_SYMPY_CONSTANTS = {"BooleanFalse": FALSE, "BooleanTrue": TRUE}
_SYMPY_GATES = {name.capitalize(): build for name, build in GATES.items()}
_TRUE, _FALSE = bytes.maketrans(b"\0\1\2", b"010"), bytes.maketrans(b"\0\1\2", b"100")


def outputs_of(source: Any, y: Any, options: ReadOptions) -> list[LazyFunction]:
    """Every function that the source holds, or the one that `options.output` picks."""
    if dataset := dataset_of_python(source, y, options):
        from linsep.readers.tabular.classes import functions_of

        outputs = functions_of(dataset, options)
    elif path := file_of(source):
        outputs = contents(identified(path, options.encoding), options)
    else:
        options.refuse_table_options()
        outputs = [LazyFunction("f", lambda: _function(source, options))]
    return picked(outputs, options)


def dataset_of_python(source: Any, y: Any, options: ReadOptions) -> LabelledTable | None:
    """The data of X and y, or of a frame that holds its labels. None for any other source."""
    if y is not None:
        from linsep.readers.points import read_points

        return read_points(source, y, options)
    if hasattr(source, "columns") and not isinstance(source, Function):
        from linsep.readers.points import read_frame
        from linsep.readers.tabular.frames import is_frame

        return read_frame(source, options) if is_frame(source) else None
    return None


def held(source: Any) -> Any:
    """The source, in a form that can be read more than once."""
    path = file_of(source)
    if path is None or isinstance(path, Stream):
        return source
    is_stream = path == STANDARD_INPUT or (exists(path) and not isfile(path))
    return Stream(str(path)) if is_stream else source


def picked(outputs: Sequence[Named], options: ReadOptions) -> list[Named]:
    """The output that `--output` names, or all of them. It is a name, or a number from 1."""
    if (wanted := options.output) is None:
        return list(outputs)
    for matches in (
        [output for output in outputs if output.name == wanted][:1],
        [output for k, output in enumerate(outputs, 1) if str(k) == wanted],
        [output for output in outputs if output.name.casefold() == wanted.casefold()],
    ):
        if len(matches) == 1:
            return matches
    guess = did_you_mean(wanted, [output.name for output in outputs])
    raise InputError(f"No output is named {quoted(wanted)}.{guess} There are: {_listed(outputs)}.")


def only_output(outputs: Sequence[Named]) -> Named:
    if len(outputs) > 1:
        cause = f"There are {len(outputs)} answers here: {_listed(outputs)}. Pick one."
        raise Ambiguous(cause, [{"output": output.name} for output in outputs])
    return outputs[0]


def _listed(outputs: Sequence[Named]) -> str:
    return ", ".join(quoted(output.name) for output in outputs[:8]) + (", …" if outputs[8:] else "")


def _function(source: Any, options: ReadOptions) -> Function:
    if isinstance(source, str):
        return read_text(source, options)
    if isinstance(source, (list, tuple, set, frozenset)):
        return _read_sequence(source, options)
    if isinstance(source, Function):
        if options.inputs is not None:
            raise InputError("This function is already read. Give inputs= to linsep.read instead.")
        if options.tolerance is not None and isinstance(source, Sample):
            from linsep.readers.radii import restated

            return restated(source, options.tolerance)
        return source
    if hasattr(source, "tocsr"):
        raise InputError("A sparse matrix needs labels for its rows. Call check(X, y).")
    if hasattr(source, "__array__"):
        return _read_array(source, options)
    if hasattr(source, "free_symbols"):
        return _read_sympy(source, options)
    if callable(source):
        return _read_callable(source, options)
    if type(source) is int:
        raise InputError('A bare int does not say how many inputs it has. Write it like "0xe8".')
    raise InputError(
        f"A {type(source).__name__} is not a function. Pass text, a path, a column, a callable, "
        "a SymPy expression, or X and y."
    )


def _read_sequence(column: Collection[Any], options: ReadOptions, name: str = "f") -> Function:
    """A column of 0, 1 and None; or winning coalitions, each a set of members."""
    if isinstance(next(iter(column), None), set | frozenset):
        from linsep.readers.formulas import read_coalitions

        return read_coalitions(column, options)
    if isinstance(column, set | frozenset):
        raise InputError("A set has no order. Pass a column as a list, or coalitions as sets.")
    try:
        codes = bytes(map(_CODES.__getitem__, column))
    except (KeyError, TypeError):
        found = [_code(value) for value in column]
        minus = [isinstance(value, Real) and value == -1 for value in column]
        if any(minus) and 0 not in found:
            as_bits = [0 if false else value for false, value in zip(minus, column, strict=True)]
            return replace(_read_sequence(as_bits, options, name), origin=SIGNED_COLUMN)
        for row, value in enumerate(column):
            if found[row] is None:
                raise _not_a_cell(row, value) from None
        codes = bytes(code for code in found if code is not None)
    inputs = options.input_names(inputs_for(len(codes), "The column"))
    true, false = (int(codes[::-1].translate(side), 2) for side in (_TRUE, _FALSE))
    return Table(inputs, true, false, name)


def _code(value: Any) -> int | None:
    if type(value).__name__ in _SYMPY_CONSTANTS:
        return _SYMPY_CONSTANTS[type(value).__name__]
    try:
        return _CODES.get(value)
    except TypeError:  # it has no hash, or like pandas.NA no truth value
        return None


def _not_a_cell(row: int, value: object) -> InputError:
    message = f"Row {row} of the column is {value!r:.40}, but a column holds 0 and 1, or −1 and 1."
    if isinstance(value, Collection) and not isinstance(value, str):
        message += " For points with labels, call check(X, y). A coalition is a set."
    return InputError(message)


def _read_array(array: Any, options: ReadOptions) -> Function:
    import numpy as np

    from linsep.model.arrays import as_row_set

    column = np.asanyarray(array)
    if column.ndim != 1:
        raise InputError(
            f"A column has one dimension, but this array has the shape {column.shape}. "
            "For points with labels, call check(X, y)."
        )
    if type(column) is np.ndarray and column.dtype.kind in "biuf" and len(column) > _SHORT_COLUMN:
        n = inputs_for(len(column), "The column")
        ones = column if column.dtype == bool else column == 1
        if ones is column or (column == ones).all():
            true = as_row_set(ones)
            return Table(options.input_names(n), true, true ^ bits.all_rows(n))
    return _read_sequence(column.tolist(), options)


def _read_callable(function: Callable[..., Any], options: ReadOptions) -> Function:
    inputs = _parameters(function, options)
    if len(inputs) > MAX_TABLE_INPUTS:
        raise InputError(
            f"A callable is tried on every row, so it can take {MAX_TABLE_INPUTS} inputs at most. "
            "Write a wider function as a formula."
        )
    column = bytearray()
    for row in product((False, True), repeat=len(inputs)):
        tick()
        value = function(*row)
        code = _code(value)
        if code is None or value is None or isinstance(value, float):
            mend = " Is a `return` missing?" if value is None else ""
            mend = " Use `not` in place of `~`." if type(value) is int and value < 0 else mend
            raise InputError(
                f"The callable returns {value!r:.40} on the row {tuple(map(int, row))}, "
                f"but must return a bool, 0 or 1.{mend}"
            )
        column.append(code)
    name = getattr(function, "__name__", "")
    return _read_sequence(column, ReadOptions(inputs), name if name.isidentifier() else "f")


def _parameters(function: Callable[..., Any], options: ReadOptions) -> tuple[str, ...]:
    try:
        signature = inspect.signature(function)
        kinds = {parameter.kind for parameter in signature.parameters.values()}
        own = [
            name
            for name, p in signature.parameters.items()
            if p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty
        ]
        inputs = tuple(own) if options.inputs is None else options.inputs
        signature.bind(*inputs)
    except (TypeError, ValueError) as error:
        raise InputError(f"The callable cannot be given its inputs in order: {error}.") from None
    if options.inputs is None and inspect.Parameter.VAR_POSITIONAL in kinds:
        raise InputError('The callable takes any number of inputs. Name them: inputs=["a", "b"].')
    return options.input_names(len(own), own) if len(own) == len(inputs) else inputs


def _read_sympy(expression: Any, options: ReadOptions) -> Circuit:
    if not hasattr(expression, "args") or not hasattr(expression, "is_Symbol"):
        raise InputError(f"A {type(expression).__name__} is not a Boolean expression.")
    found = distinct([str(symbol) for symbol in expression.free_symbols], "The expression")
    inputs = tuple(sorted(found, key=natural_key)) if options.inputs is None else options.inputs
    if missing := set(found).difference(inputs):
        raise InputError(f"The expression uses {min(missing)!r}, which is not in inputs=.")
    builder = CircuitBuilder(inputs)
    signals = {name: builder.input(i) for i, name in enumerate(inputs)}
    literals: dict[Any, int] = {}
    pending = [expression]
    while pending:
        node = pending[-1]
        if waiting := [argument for argument in node.args if argument not in literals]:
            pending += waiting
            continue
        operands = [literals[argument] for argument in pending.pop().args]
        literals[node] = signals[str(node)] if node.is_Symbol else _gate(builder, node, operands)
    return builder.circuit(literals[expression])


def _gate(builder: CircuitBuilder, node: Any, x: list[int]) -> int:
    kind, both, either = type(node).__name__, builder.all_of, builder.any_of
    if kind in _SYMPY_CONSTANTS:
        return _SYMPY_CONSTANTS[kind]
    if kind in _SYMPY_GATES:
        return _SYMPY_GATES[kind](builder, x)
    if kind == "Equivalent":
        return either([both(x), either(x) ^ 1])
    if kind == "ITE":
        return either([both(x[:2]), both([x[0] ^ 1, x[2]])])
    raise InputError(
        f"{str(node)[:40]} is not Boolean. Build the expression with And, Or, Not, Xor, "
        "Implies, Equivalent and ITE."
    )
