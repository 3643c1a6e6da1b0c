"""The models of a BLIF file, as they are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from linsep.errors import InputError, quoted
from linsep.runtime.limits import tick

SEQUENTIAL = "makes the circuit sequential. Only combinational circuits can be checked."
_SKIPPED = re.compile(
    r"\.(area|delay|wire\w*|(default_)?(max_)?(input|output)_\w+|cycle|clock(_event)?|attr|cname"
    r"|param)"
)
_REFUSED = {
    **dict.fromkeys((".latch", ".mlatch", ".start_kiss"), SEQUENTIAL),
    ".search": "names another file. Put its models in this one.",
}


@dataclass
class NamesBlock:
    """One `.names` block."""

    line: int
    operands: list[str]
    cubes: list[str] = field(default_factory=list)
    value: str = ""  # of the signal on these cubes


class Instance(NamedTuple):
    line: int
    model: str
    ports: dict[str, str]  # the signal outside, for each port of the model


@dataclass
class BlifModel:
    name: str
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    signals: dict[str, NamesBlock] = field(default_factory=dict)
    instances: list[Instance] = field(default_factory=list)
    blackbox: bool = False
    dont_cares: "BlifModel | None" = None  # the network after .exdc


def read_models(text: str, source: str) -> dict[str, BlifModel]:
    reader = _Reader(source)
    for line, words in _statements(text):
        tick()
        reader.statement(words, line)
    return reader.models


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


class _Reader:
    def __init__(self, source: str) -> None:
        self._source = source
        self.models: dict[str, BlifModel] = {}
        self._model: BlifModel | None = None
        self._names: NamesBlock | None = None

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
        self._model = self.models[name] = BlifModel(name)

    def _directive(self, model: BlifModel, keyword: str, words: list[str], line: int) -> None:
        match keyword, words:
            case ".inputs", _:
                model.inputs += words
            case ".outputs", _:
                model.outputs += words
            case ".names", [*operands, signal]:
                self._names = NamesBlock(line, operands)
                self._define(model, signal, self._names)
            case ".conn" | ".barbuf", [driver, signal]:
                self._define(model, signal, NamesBlock(line, [driver], ["1"], "1"))
            case ".subckt" | ".gate", [name, *pairs] if all("=" in pair for pair in pairs):
                ports = dict(pair.split("=", 1) for pair in pairs)
                model.instances.append(Instance(line, name, ports))
            case ".exdc", _ if model is self.models.get(model.name):
                self._model = model.dont_cares = BlifModel(model.name)
            case ".blackbox", _:
                model.blackbox = True
            case ".end", _:
                self._model = None
            case _ if keyword != ".model" and not _SKIPPED.fullmatch(keyword):
                mend = _REFUSED.get(keyword, "is not a complete statement of combinational BLIF.")
                raise self._fault(line, f"{quoted(keyword)} {mend}")

    def _define(self, model: BlifModel, signal: str, names: NamesBlock) -> None:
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
