"""Netlists, whose gates may stand in any order, as one circuit for each output.

First comes what all readers of circuit files share. Then follow two combinational formats: BENCH,
with the gates of the ISCAS circuits and ABC's LUTs, and AIGER, binary and ASCII.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from io import BytesIO
from typing import NamedTuple, TypeVar

from linsep.errors import InputError, quoted
from linsep.model import bits
from linsep.model.circuits import CircuitBuilder
from linsep.model.functions import FALSE, TRUE, Circuit, Origin, default_inputs
from linsep.model.numbers import counted
from linsep.readers.decoding import decoded
from linsep.readers.literals import GATES, Build
from linsep.readers.options import LazyFunction, ReadOptions, distinct, output_names
from linsep.runtime.limits import MAX_GATES, MAX_INPUTS, MAX_OUTPUTS, tick

Signal = TypeVar("Signal", bound=Hashable)

# Inputs times outputs. Past this, a weight for every input in every answer is most of the cost.
_MAX_WEIGHTS = 2_000_000
SEQUENTIAL = "makes the circuit sequential. Only combinational circuits can be checked."
_OWN_INPUTS = "The file is wide, so each output is given over only the inputs that it uses."


class Wire(NamedTuple):
    name: str
    instance: int = 0  # each use of a submodule has wires of its own


class Cell(NamedTuple):
    """What drives a wire."""

    line: int
    operands: Sequence[Wire]
    build: Build


class NetlistOutput(NamedTuple):
    name: str
    literal: int
    care: int = TRUE
    notes: tuple[str, ...] = ()


def topological_order(
    uses: Mapping[Signal, Iterable[Signal]], looping: Callable[[Signal], InputError]
) -> list[Signal]:
    """The signals, each after those that it uses."""
    try:
        return [signal for signal in TopologicalSorter(uses).static_order() if signal in uses]
    except CycleError as error:
        raise looping(error.args[1][0]) from None


def fan_in_cone(cells: Mapping[Wire, Cell], ends: list[Wire]) -> dict[Wire, Sequence[Wire]]:
    """The wires that these depend on, each with its operands."""
    cone, pending = {}, list(ends)
    while pending:
        if (wire := pending.pop()) not in cone:
            cone[wire] = cells[wire].operands if wire in cells else ()
            pending += cone[wire]
    return cone


def wired(
    builder: CircuitBuilder,
    cells: Mapping[Wire, Cell],
    given: Mapping[Wire, int],
    outputs: Sequence[str],
    source: str,
) -> list[int]:
    """A literal for each output. Cells that no output uses are ignored, since tools leave many."""

    def fault(wire: Wire, problem: str) -> InputError:
        return InputError(f"{source}:{cells[wire].line}: {quoted(wire.name)} {problem}.")

    for wire in given:
        if wire in cells:
            raise fault(wire, "is an input and is also defined")
    ends = [Wire(name) for name in outputs]
    for wire in ends:
        if wire not in cells and wire not in given:
            raise InputError(f"{source}: the output {quoted(wire.name)} is not defined.")
    needed = {wire: used for wire, used in fan_in_cone(cells, ends).items() if wire in cells}
    literals = dict(given)
    for wire in topological_order(needed, lambda wire: fault(wire, "depends on itself")):
        tick()
        if missing := [operand.name for operand in needed[wire] if operand not in literals]:
            raise fault(wire, f"uses {quoted(missing[0])}, which is no input and is not defined")
        literals[wire] = cells[wire].build(builder, [literals[used] for used in needed[wire]])
    return [literals[wire] for wire in ends]


def is_wide(inputs: int, outputs: int, options: ReadOptions) -> bool:
    """Whether each output of a file is to be given over only the inputs that it uses."""
    return options.output is None and inputs * outputs > _MAX_WEIGHTS


def output_origin(notes: Sequence[str], wide: bool) -> Origin:
    return Origin(notes=(*notes, _OWN_INPUTS) if wide else tuple(notes), used_inputs_only=wide)


def functions(
    builder: CircuitBuilder, outputs: Sequence[NetlistOutput], options: ReadOptions
) -> list[LazyFunction]:
    wide = is_wide(len(builder.inputs), len(outputs), options)

    def build(output: NetlistOutput) -> Circuit:
        origin = output_origin(output.notes, wide)
        return builder.circuit(
            output.literal, output.care, name=output.name, origin=origin, used_inputs_only=wide
        )

    return [LazyFunction(output.name, partial(build, output)) for output in outputs]


_BENCH_PORT = re.compile(r"(?i)(input|output)\s*\(\s*(\S+?)\s*\)")
_BENCH_CELL = re.compile(r"([^\s=]+)\s*=\s*(\w+)\s*(?:0[xX]([0-9a-fA-F]+)\s*)?(?:\((.*)\))?")
_CONSTANT, _ONE, _ANY = range(1), range(1, 2), range(1, 1 << 30)
_BENCH_GATES: dict[str, tuple[range, Build]] = {
    **{name.upper(): (_ANY, GATES[name]) for name in ("and", "nand", "or", "nor", "xor", "xnor")},
    "NOT": (_ONE, GATES["not"]),
    "BUF": (_ONE, lambda c, x: x[0]),
    "BUFF": (_ONE, lambda c, x: x[0]),
    "VDD": (_CONSTANT, lambda c, x: TRUE),
    "GND": (_CONSTANT, lambda c, x: FALSE),
}


def read_bench(text: str, source: str, options: ReadOptions) -> list[LazyFunction]:
    ports: dict[str, list[str]] = {"input": [], "output": []}
    cells: dict[Wire, Cell] = {}
    for line, written in enumerate(text.split("\n"), 1):
        tick()
        content, place = written.partition("#")[0].strip(), f"{source}:{line}"
        if port := _BENCH_PORT.fullmatch(content):
            ports[port[1].lower()].append(port[2])
        elif gate := _BENCH_CELL.fullmatch(content):
            operands = [Wire(name) for name in (gate[4] or "").replace(",", " ").split()]
            cell = Cell(line, operands, _bench_gate(gate[2].upper(), gate[3], len(operands), place))
            if cells.setdefault(Wire(gate[1]), cell) is not cell:
                raise InputError(f"{place}: {quoted(gate[1])} is defined twice.")
        elif content:
            raise InputError(
                f"{place}: {quoted(content)} is not a line of BENCH. Write it like INPUT(a), "
                "OUTPUT(y) or y = NAND(a, b)."
            )
    inputs, names = distinct(ports["input"], source), list(dict.fromkeys(ports["output"]))
    builder = CircuitBuilder(options.input_names(len(inputs), inputs))
    given = {Wire(name): builder.input(i) for i, name in enumerate(inputs)}
    literals = wired(builder, cells, given, names, source)
    return functions(builder, list(map(NetlistOutput, names, literals)), options)


def _bench_gate(kind: str, table: str | None, count: int, place: str) -> Build:
    if kind == "LUT" and table:
        if (int(table, 16).bit_length() - 1) >> count > 0:
            raise InputError(f"{place}: the LUT's number has more rows than its inputs give.")
        return partial(_lookup, int(table, 16))
    if kind.startswith("DFF"):
        raise InputError(f"{place}: {quoted(kind)} {SEQUENTIAL}")
    if kind not in _BENCH_GATES or table:
        known = ", ".join(_BENCH_GATES)
        raise InputError(f"{place}: {quoted(kind)} is no gate. Use {known} or LUT 0x8.")
    counts, build = _BENCH_GATES[kind]
    if count not in counts:
        raise InputError(f"{place}: {kind} cannot take {count} signals.")
    return build


def _lookup(table: int, builder: CircuitBuilder, operands: list[int]) -> int:
    """The first operand is the lowest bit of a row's number."""
    return builder.any_of(
        builder.all_of(operand ^ (~row >> i & 1) for i, operand in enumerate(operands))
        for row in bits.members(table)
    )


class _AigerCursor:
    def __init__(self, data: bytes, source: str) -> None:
        self.bytes, self.source, self.line = BytesIO(data), source, 0

    def fault(self, message: str) -> InputError:
        return InputError(f"{self.source}:{self.line}: {message}")

    def words(self) -> list[bytes]:
        while written := self.bytes.readline():
            self.line += 1
            if words := written.split():
                return words
        raise self.fault("the file ends before all that its header promises. Is it whole?")

    def numbers(self, count: int, words: list[bytes] | None = None) -> list[int]:
        words = words or self.words()
        if len(words) != count or not all(word.isdigit() and len(word) < 19 for word in words):
            found = quoted(b" ".join(words).decode("latin-1"))
            raise self.fault(f"expected {counted(count, 'whole number')}, found {found}.")
        return [int(word) for word in words]

    def packed(self) -> int:
        """An unsigned LEB128 number: groups of seven bits, low group first."""
        value = 0
        for shift in range(0, 63, 7):
            if not (byte := self.bytes.read(1)):
                break
            value |= (byte[0] & 127) << shift
            if byte[0] < 128:
                return value
        raise InputError(
            f"{self.source}: byte {self.bytes.tell()}: the gates are cut short or damaged."
        )

    def header(self) -> list[int]:
        """The numbers of inputs, outputs and gates."""
        kind, *words = self.words()
        if kind.lower() not in (b"aig", b"aag") or not 5 <= len(words) <= 9:
            raise self.fault("an AIGER file starts with aig or aag and the five numbers M I L O A.")
        _, inputs, latches, outputs, gates, *properties = self.numbers(len(words), words)
        if latches or any(properties):
            raise self.fault(
                "the file has latches or properties. Only combinational logic is read."
            )
        if inputs > MAX_INPUTS or outputs > MAX_OUTPUTS or gates > MAX_GATES:
            limits = f"{MAX_INPUTS:,} inputs, {MAX_OUTPUTS:,} outputs and {MAX_GATES:,} gates"
            raise self.fault(f"the circuit is too large: the limit is {limits}.")
        return [inputs, outputs, gates]

    def symbols(self, names: dict[str, list[str]], encoding: str | None) -> None:
        table = re.split(rb"(?m)^c", self.bytes.read(), maxsplit=1)[0]
        for written in filter(str.strip, decoded(table, self.source, encoding).text.split("\n")):
            match = re.fullmatch(r"([io])([0-9]{1,9})\s+(.+)", written.strip())
            if not match or int(match[2]) >= len(names[match[1]]):
                raise InputError(
                    f"{self.source}: {quoted(written)} follows the gates, but names no input or "
                    "output. Do the counts in the header match the file?"
                )
            names[match[1]][int(match[2])] = match[3]


def read_aiger(content: str | bytes, source: str, options: ReadOptions) -> list[LazyFunction]:
    binary = isinstance(content, bytes)
    cursor = _AigerCursor(content if isinstance(content, bytes) else content.encode(), source)
    n, m, count = cursor.header()
    ports = [2 * i + 2 if binary else cursor.numbers(1)[0] for i in range(n)]
    outputs = [cursor.numbers(1)[0] for _ in range(m)]
    defined, gates = list(ports), {}
    for k in range(count):
        if binary:
            literal = 2 * (n + k + 1)
            first = literal - cursor.packed()
            operands = [first, first - cursor.packed()]
        else:
            literal, *operands = cursor.numbers(3)
        defined.append(literal)
        gates[literal >> 1] = operands
    if len(set(defined)) < len(defined) or any(k & 1 or not k for k in defined):
        raise InputError(
            f"{source}: each input and gate needs an even literal of its own, above 0."
        )
    names = {"i": list(default_inputs(n)), "o": output_names(m)}
    cursor.symbols(names, options.encoding if binary else None)
    own = distinct(names["i"], source)
    builder = CircuitBuilder(options.input_names(n, () if own == default_inputs(n) else own))
    literals = {0: FALSE} | {port >> 1: builder.input(i) for i, port in enumerate(ports)}

    def value(literal: int) -> int:
        if literal >> 1 not in literals:
            raise InputError(f"{source}: literal {literal} is used, but is no input and no gate.")
        return literals[literal >> 1] ^ literal & 1

    uses = {node: [literal >> 1 for literal in operands] for node, operands in gates.items()}
    for node in topological_order(
        uses, lambda k: InputError(f"{source}: gate {2 * k} depends on itself.")
    ):
        literals[node] = builder.all_of([value(literal) for literal in gates[node]])
    return functions(builder, list(map(NetlistOutput, names["o"], map(value, outputs))), options)
