"""Combinational BLIF files, with submodules and with what Yosys adds to the format.

The models are read as they are written, then flattened into cells, then wired into a circuit.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import NamedTuple

from linsep.errors import InputError, quoted
from linsep.model.circuits import CircuitBuilder
from linsep.model.functions import FALSE, TRUE
from linsep.readers.cubes import cover_literal
from linsep.readers.netlists import (
    SEQUENTIAL,
    Cell,
    NetlistOutput,
    Wire,
    fan_in_cone,
    functions,
    topological_order,
    wired,
)
from linsep.readers.options import LazyFunction, ReadOptions, distinct
from linsep.runtime.limits import MAX_GATES, tick

_SKIPPED = re.compile(
    r"\.(area|delay|wire\w*|(default_)?(max_)?(input|output)_\w+|cycle|clock(_event)?|attr|cname"
    r"|param)"
)
_REFUSED = {
    **dict.fromkeys((".latch", ".mlatch", ".start_kiss"), SEQUENTIAL),
    ".search": "names another file. Put its models in this one.",
}

_UNDEFINED = "$undef"
_CONSTANTS = ("$false", "$true", _UNDEFINED)
_MOST_UNDEFINED = 10  # all combinations of their values are tried, so each doubles the work
_UNDEFINED_NOTE = "A row whose output changes with $undef is a don't-care."

# Yosys's own cells of one bit: their names, their input ports, and the cubes where Y is 1.
_YOSYS_CELLS = [
    ("$_BUF_ $pos", "A", "1"),
    ("$_NOT_ $not $logic_not", "A", "0"),
    ("$_AND_ $and $logic_and", "AB", "11"),
    ("$_NAND_", "AB", "0- -0"),
    ("$_OR_ $or $logic_or", "AB", "1- -1"),
    ("$_NOR_", "AB", "00"),
    ("$_XOR_ $xor $ne", "AB", "10 01"),
    ("$_XNOR_ $xnor $eq", "AB", "11 00"),
    ("$_ANDNOT_", "AB", "10"),
    ("$_ORNOT_", "AB", "1- -0"),
    ("$_MUX_ $mux", "ABS", "1-0 -11"),
    ("$_NMUX_", "ABS", "0-0 -01"),
]


@dataclass
class _NamesBlock:
    """One `.names` block."""

    line: int
    operands: list[str]
    cubes: list[str] = field(default_factory=list)
    value: str = ""  # of the signal on these cubes


class _Instance(NamedTuple):
    line: int
    model: str
    ports: dict[str, str]  # the signal outside, for each port of the model


@dataclass
class _Model:
    name: str
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    signals: dict[str, _NamesBlock] = field(default_factory=dict)
    instances: list[_Instance] = field(default_factory=list)
    blackbox: bool = False
    dont_cares: "_Model | None" = None  # the network after .exdc


def _statements(text: str) -> Iterator[tuple[int, list[str]]]:
    words: list[str] = []
    start = 0
    for line, written in enumerate([*text.split("\n"), ""], 1):
        content = written.partition("#")[0].rstrip()
        if not words:
            start = line
        words += content.removesuffix("\\").split()
        if words and not content.endswith("\\"):
            yield start, words
            words = []


class _ModelReader:
    def __init__(self, source: str) -> None:
        self._source = source
        self.models: dict[str, _Model] = {}
        self._model: _Model | None = None
        self._names: _NamesBlock | None = None

    def _fault(self, line: int, message: str) -> InputError:
        return InputError(f"{self._source}:{line}: {message}")

    def statement(self, words: list[str], line: int) -> None:
        keyword = words[0].lower()
        if keyword == ".model" or not self.models:
            self._start(" ".join(words[1:]) if keyword == ".model" else "", line)
        if self._model is None:
            if keyword.startswith(".") and keyword != ".end":
                raise self._fault(line, f"{quoted(keyword)} follows .end. Move it above.")
        elif not keyword.startswith("."):
            self._row(words, line)
        else:
            self._names = None
            self._directive(self._model, keyword, words[1:], line)

    def _start(self, name: str, line: int) -> None:
        if name in self.models:
            raise self._fault(line, f"two models are named {quoted(name)}. Rename one of them.")
        self._model = self.models[name] = _Model(name)

    def _directive(self, model: _Model, keyword: str, words: list[str], line: int) -> None:
        match keyword, words:
            case ".inputs", _:
                model.inputs += words
            case ".outputs", _:
                model.outputs += words
            case ".names", [*operands, signal]:
                self._names = _NamesBlock(line, operands)
                self._define(model, signal, self._names)
            case ".conn" | ".barbuf", [driver, signal]:
                self._define(model, signal, _NamesBlock(line, [driver], ["1"], "1"))
            case ".subckt" | ".gate", [name, *pairs] if all("=" in pair for pair in pairs):
                ports = dict(pair.split("=", 1) for pair in pairs)
                model.instances.append(_Instance(line, name, ports))
            case ".exdc", _ if model is self.models.get(model.name):
                self._model = model.dont_cares = _Model(model.name)
            case ".blackbox", _:
                model.blackbox = True
            case ".end", _:
                self._model = None
            case _ if keyword != ".model" and not _SKIPPED.fullmatch(keyword):
                mend = _REFUSED.get(keyword, "is not a complete statement of combinational BLIF.")
                raise self._fault(line, f"{quoted(keyword)} {mend}")

    def _define(self, model: _Model, signal: str, names: _NamesBlock) -> None:
        if model.signals.setdefault(signal, names) is not names:
            raise self._fault(names.line, f"{quoted(signal)} is defined twice.")

    def _row(self, words: list[str], line: int) -> None:
        names = self._names
        if names is None:
            raise self._fault(line, f"{quoted(' '.join(words))} stands outside a .names block.")
        cube, value = "".join(words[:-1]), words[-1]
        if len(cube) != len(names.operands) or cube.strip("01-") or value not in ("0", "1"):
            shape = f"{len(names.operands)} of 0, 1 and -, a space, and 0 or 1"
            raise self._fault(line, f"{quoted(' '.join(words))} is not a row here. Write {shape}.")
        if names.value not in ("", value):
            raise self._fault(line, "rows that end in 0 and in 1 are mixed. List one kind only.")
        names.value = value
        names.cubes.append(cube)


_LIBRARY = {
    name: _Model(name, list(ports), ["Y"], {"Y": _NamesBlock(0, list(ports), cubes.split(), "1")})
    for names, ports, cubes in _YOSYS_CELLS
    for name in names.split()
}


def read_blif(text: str, source: str, options: ReadOptions) -> list[LazyFunction]:
    """The outputs of each model that no other uses."""
    reader = _ModelReader(source)
    for line, words in _statements(text):
        tick()
        reader.statement(words, line)
    hierarchy = _Hierarchy(reader.models, source)
    found: list[LazyFunction] = []
    for design in hierarchy.designs:
        prefix = f"{design.name}." if len(hierarchy.designs) > 1 else ""
        found += _outputs(design, hierarchy, prefix, options)
    return found


def _outputs(
    design: _Model, hierarchy: "_Hierarchy", prefix: str, options: ReadOptions
) -> list[LazyFunction]:
    source, (cells, undefined) = hierarchy.source, hierarchy.flattened(design)
    inputs, names = _ports(design, cells)
    builder = CircuitBuilder(options.input_names(len(inputs), distinct(inputs, source)))
    given = {Wire(name): builder.input(i) for i, name in enumerate(inputs)}
    given = {Wire("$false"): FALSE, Wire("$true"): TRUE} | given
    literals = wired(builder, cells, given | dict.fromkeys(undefined, FALSE), names, source)
    bounds = [(literal, literal) for literal in literals]
    if undefined:
        bounds = [_bounds(builder, cells, given, Wire(name), source) for name in names]
    free = {}
    if design.dont_cares:
        marks, undefined = hierarchy.flattened(design.dont_cares)
        given |= dict.fromkeys(undefined, FALSE)
        marked = [name for name in names if Wire(name) in marks]
        free = dict(zip(marked, wired(builder, marks, given, marked, source), strict=True))
    outputs = []
    for name, (low, high) in zip(names, bounds, strict=True):
        care = builder.all_of([builder.odd([low, high]) ^ 1, free.get(name, FALSE) ^ 1])
        notes = () if low == high else (_UNDEFINED_NOTE,)
        outputs.append(NetlistOutput(prefix + name, low, care, notes))
    return functions(builder, outputs, options)


def _bounds(
    builder: CircuitBuilder, cells: dict[Wire, Cell], given: dict[Wire, int], end: Wire, source: str
) -> tuple[int, int]:
    """The least and the greatest value of a wire, over the values of each use of $undef.

    This is interval arithmetic, which is exact where a cell's operands vary independently. A use
    that reaches the wire by several paths (reconvergent fan-out) is set to 0 and to 1 in turn.
    """
    cone = fan_in_cone(cells, [end])
    order = topological_order(cone, lambda _: InputError(source))  # `wired` has refused cycles
    paths = Counter([end])
    for wire in reversed(order):
        for operand in cone[wire]:
            paths[operand] = min(2, paths[operand] + paths[wire])
    undefined = [wire for wire in order if wire.name == _UNDEFINED]
    shared = [wire for wire in undefined if paths[wire] > 1]

    def over(choices: list[set[int]]) -> "product[tuple[int, ...]]":
        if sum(len(values) > 1 for values in choices) > _MOST_UNDEFINED:
            raise InputError(
                f"{source}: {quoted(end.name)} mixes more than {_MOST_UNDEFINED} undefined values, "
                "the limit. Run Yosys's setundef, or give the don't-cares after .exdc."
            )
        return product(*choices)

    def extremes(found: list[int]) -> tuple[int, int]:
        return builder.all_of(found), builder.any_of(found)

    ends: list[int] = []
    for fixed in over([{FALSE, TRUE}] * len(shared)):
        values = {wire: {given[wire]} for wire in order if wire in given}
        values |= {wire: {FALSE, TRUE} for wire in undefined}
        values |= {wire: {value} for wire, value in zip(shared, fixed, strict=True)}
        for wire in filter(cells.__contains__, order):
            tick()
            choices = over([values[operand] for operand in cone[wire]])
            values[wire] = set(extremes([cells[wire].build(builder, [*c]) for c in choices]))
        ends += values[end]
    return extremes(ends)


def _ports(design: _Model, cells: dict[Wire, Cell]) -> tuple[list[str], list[str]]:
    """The inputs and outputs. The format lets a file leave them to be inferred."""
    inputs, outputs = design.inputs, design.outputs
    if not inputs or not outputs:
        used = dict.fromkeys(wire for cell in cells.values() for wire in cell.operands)
        undriven = [wire for wire in used if wire not in cells and wire.name not in _CONSTANTS]
        inputs = inputs or [wire.name for wire in undriven if not wire.instance]
        outputs = outputs or [wire.name for wire in cells if wire not in used and not wire.instance]
    return inputs, list(dict.fromkeys(outputs))


def _cover(names: _NamesBlock, builder: CircuitBuilder, operands: list[int]) -> int:
    listed = cover_literal(builder, names.cubes, operands)
    return listed ^ 1 if names.value == "0" else listed


def _same(_: CircuitBuilder, operands: list[int]) -> int:
    return operands[0]


def _wire(name: str, instance: int, undefined: list[Wire]) -> Wire:
    if name == _UNDEFINED:
        undefined.append(Wire(name, len(undefined)))
        return undefined[-1]
    return Wire(name, 0 if name in _CONSTANTS else instance)


class _Hierarchy:
    def __init__(self, models: dict[str, _Model], source: str) -> None:
        self.source, self._models = source, _LIBRARY | models
        uses = {name: [part.model for part in model.instances] for name, model in models.items()}
        sizes: dict[str, int] = {}
        for name in topological_order(uses, self._holds_itself):
            parts = models[name].instances
            inner = sum(1 + len(part.ports) + sizes.get(part.model, 1) for part in parts)
            sizes[name] = len(models[name].signals) + inner
            if inner > 4 * MAX_GATES:  # a gate in a submodule comes with its ports
                raise InputError(
                    f"{source}: with its submodules written out, {quoted(name)} is too large: "
                    f"the limit is {MAX_GATES:,} gates."
                )
        used = {name for names in uses.values() for name in names}
        self.designs = [
            model for name, model in models.items() if name not in used and not model.blackbox
        ]

    def _holds_itself(self, name: str) -> InputError:
        return InputError(f"{self.source}: the model {quoted(name)} holds itself as a submodule.")

    def flattened(self, design: _Model) -> tuple[dict[Wire, Cell], list[Wire]]:
        """The cells of a model and of every submodule in it, and a wire for each use of $undef."""
        cells: dict[Wire, Cell] = {}
        undefined: list[Wire] = []

        def drive(target: Wire, cell: Cell) -> None:
            if cells.setdefault(target, cell) is not cell:
                raise self._fault(cell.line, f"{quoted(target.name)} is defined twice.")

        instances = [(design, 0)]
        for number, (model, line) in enumerate(instances):
            tick()
            for name, names in model.signals.items():
                if name not in _CONSTANTS:
                    operands = [_wire(operand, number, undefined) for operand in names.operands]
                    cell = Cell(names.line or line, operands, partial(_cover, names))
                    drive(Wire(name, number), cell)
            for part in model.instances:
                inner = self._model_of(part)
                inputs, outputs = set(inner.inputs), set(inner.outputs)
                for port, signal in part.ports.items():
                    outside, inside = _wire(signal, number, undefined), Wire(port, len(instances))
                    if port in inputs:
                        drive(inside, Cell(part.line, [outside], _same))
                    elif port in outputs:
                        drive(outside, Cell(part.line, [inside], _same))
                    elif inner.name in _LIBRARY:
                        raise self._unknown(part)
                    else:
                        problem = f"{quoted(part.model)} has no port {quoted(port)}."
                        raise self._fault(part.line, problem)
                instances.append((inner, part.line))
        return cells, undefined

    def _model_of(self, part: _Instance) -> _Model:
        if part.model not in self._models or self._models[part.model].blackbox:
            raise self._unknown(part)
        return self._models[part.model]

    def _unknown(self, part: _Instance) -> InputError:
        if re.match(r"(?i)\$.*(ff|latch)", part.model):
            mend = SEQUENTIAL
        elif part.model.startswith("$"):
            mend = "is a cell of Yosys. Run synth before write_blif, which turns it into .names."
        else:
            mend = (
                "is not defined in this file. Add its .model, or for a cell of a library run "
                "ABC's unmap before write_blif."
            )
        return self._fault(part.line, f"{quoted(part.model)} {mend}")

    def _fault(self, line: int, message: str) -> InputError:
        return InputError(f"{self.source}:{line}: {message}")
