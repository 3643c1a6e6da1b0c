"""Combinational BLIF files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from linsep.errors import InputError, quoted
from linsep.model.builder import CircuitBuilder
from linsep.model.functions import FALSE
from linsep.readers.cubes import cover_literal
from linsep.readers.netlist import in_order
from linsep.readers.options import LazyFunction, ReadOptions, distinct

_SKIPPED = re.compile(
    r"\.(area|delay|wire\w*|(default_)?(max_)?(input|output)_\w+|cycle|clock_event|attr|cname|param)"
)
_MENDS = {
    ".latch": "makes the circuit sequential. Only combinational circuits can be checked.",
    ".subckt": "needs the circuit to be flattened first, as ABC's or Yosys's write_blif can.",
    ".gate": "needs a cell library. Write the circuit with .names instead.",
}


@dataclass
class _Cover:
    line: int
    operands: list[str]
    cubes: list[str] = field(default_factory=list)
    value: str = ""  # of the signal on these cubes


class _Blif:
    def __init__(self, source: str) -> None:
        self.source = source
        self.ports: dict[str, list[str]] = {".inputs": [], ".outputs": []}
        # The circuit, and after .exdc the network that marks its don't-cares.
        self.networks: list[dict[str, _Cover]] = [{}]

    def fault(self, line: int, message: str) -> InputError:
        return InputError(f"{self.source}:{line}: {message}")

    def read(self, text: str) -> None:
        cover = None
        for line, words in _statements(text):
            keyword = words[0].lower()
            if keyword == ".end" or (keyword == ".model" and self.networks[0]):
                break
            if not keyword.startswith("."):
                self._row(cover, words, line)
            elif keyword == ".names" and len(words) > 1:
                cover = _Cover(line, words[1:-1])
                if self.networks[-1].setdefault(words[-1], cover) is not cover:
                    raise self.fault(line, f"{quoted(words[-1])} is defined twice.")
            else:
                cover = None
                self._directive(keyword, words[1:], line)

    def _directive(self, keyword: str, words: list[str], line: int) -> None:
        if keyword in self.ports:
            self.ports[keyword] += words if len(self.networks) == 1 else []
        elif keyword == ".exdc" and len(self.networks) == 1:
            self.networks.append({})
        elif keyword != ".model" and not _SKIPPED.fullmatch(keyword):
            mend = _MENDS.get(keyword, "is not a complete statement of combinational BLIF.")
            raise self.fault(line, f"{quoted(keyword)} {mend}")

    def _row(self, cover: _Cover | None, words: list[str], line: int) -> None:
        if cover is None:
            raise self.fault(line, f"{quoted(' '.join(words))} stands outside a .names block.")
        cube, value = "".join(words[:-1]), words[-1]
        if len(cube) != len(cover.operands) or cube.strip("01-") or value not in ("0", "1"):
            shape = f"{len(cover.operands)} of 0, 1 and -, a space, and 0 or 1"
            raise self.fault(line, f"{quoted(' '.join(words))} is not a row here. Write {shape}.")
        if cover.value not in ("", value):
            raise self.fault(line, "rows that end in 0 and in 1 are mixed. List one kind only.")
        cover.value = value
        cover.cubes.append(cube)

    def signals(
        self, network: dict[str, _Cover], inputs: tuple[str, ...], builder: CircuitBuilder
    ) -> dict[str, int]:
        def fault(name: str, problem: str) -> InputError:
            return self.fault(network[name].line, f"{quoted(name)} {problem}.")

        literals = {name: builder.input(i) for i, name in enumerate(inputs)}
        uses = {name: cover.operands for name, cover in network.items()}
        for name in in_order(uses, lambda name: fault(name, "depends on itself")):
            cover = network[name]
            if name in literals:
                raise fault(name, "is an input and is also defined")
            if missing := [operand for operand in cover.operands if operand not in literals]:
                raise fault(
                    name, f"uses {quoted(missing[0])}, which is no input and is not defined"
                )
            operands = [literals[operand] for operand in cover.operands]
            literals[name] = cover_literal(builder, cover.cubes, operands) ^ (cover.value == "0")
        return literals


def _statements(text: str) -> Iterator[tuple[int, list[str]]]:
    pending: list[str] = []
    for line, written in enumerate([*text.split("\n"), ""], 1):
        pending.append(written.partition("#")[0].rstrip())
        if not pending[-1].endswith("\\"):
            if words := "".join(part.removesuffix("\\") for part in pending).split():
                yield line + 1 - len(pending), words
            pending = []


def read_blif(text: str, source: str, options: ReadOptions) -> list[LazyFunction]:
    blif = _Blif(source)
    blif.read(text)
    main, *free = blif.networks
    # The format lets a file leave its ports to be inferred.
    used = dict.fromkeys(operand for cover in main.values() for operand in cover.operands)
    inputs = distinct(blif.ports[".inputs"] or [name for name in used if name not in main], source)
    outputs = blif.ports[".outputs"] or [name for name in main if name not in used]
    builder = CircuitBuilder(options.input_names(len(inputs), inputs))
    literals = blif.signals(main, inputs, builder)
    dont_care = {}
    for network in free:
        marks = blif.signals(network, inputs, builder)
        dont_care = {name: marks[name] for name in network}
    if missing := [name for name in outputs if name not in literals]:
        raise InputError(f"{source}: the output {quoted(missing[0])} is not defined by any .names.")
    return [
        LazyFunction(
            name,
            partial(builder.circuit, literals[name], dont_care.get(name, FALSE) ^ 1, name=name),
        )
        for name in dict.fromkeys(outputs)
    ]
