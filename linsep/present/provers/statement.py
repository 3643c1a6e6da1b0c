"""What a theorem states, whichever prover gets it: the function in one of three forms."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from importlib.resources import files
from math import lcm
from string import Template
from typing import NamedTuple

from linsep.errors import InputError
from linsep.model import bits
from linsep.model.answers import Convention, Core, Unit
from linsep.model.functions import Circuit, Function, Row, Sample, Table
from linsep.model.names import ranges
from linsep.model.numbers import number_text

MAX_TABLE_INPUTS = 20
MAX_CELLS = 125_000
MAX_WIRES = 50_000
MAX_CIRCUIT_INPUTS = 2_000
_ALWAYS_LISTED = 64  # rows
_LISTED_WHEN_SPARSE = 1_024
_SAFE = set(" _.,:;[]+=-")


class Listed(NamedTuple):
    """Every row, times a common denominator."""

    rows: list[tuple[tuple[int, ...], int]]
    scale: int


@dataclass(frozen=True)
class Statement:
    function: Function
    form: Listed | Table | Circuit
    convention: Convention
    certificate: Unit | Core

    @property
    def n(self) -> int:
        return len(self.function.inputs)

    def scaled(self, bias: str) -> str:
        """The bias in the scale of the listed values."""
        scale = self.form.scale if isinstance(self.form, Listed) else 1
        return bias if scale == 1 else f"{bias} * {number_text(scale)}"

    def core_keys(self, core: Core) -> list[tuple[int, int]]:
        """Each multiplier, with its row's place in the list or else its row number."""
        if not isinstance(self.form, Listed):
            return [(row.multiplier, bits.index_of(row.x)) for row in core]
        place = {row: k for k, row in enumerate(self.form.rows)}
        return [(row.multiplier, place[_scaled(row.x, self.form.scale), row.y]) for row in core]

    def heading(self, command: str) -> list[str]:
        """The opening comment. The user's names appear only here."""
        verdict = "is" if isinstance(self.certificate, Unit) else "is not"
        names = ", ".join(
            "..".join(map(_plain, run.split("–"))) for run in ranges(self.function.inputs)
        )
        lines = [
            f"{_plain(self.function.name)} {verdict} linearly separable. Check with: {command}"
        ]
        lines += [f"The inputs, in order: {names or 'none'}."]
        if isinstance(self.form, Listed) and self.form.scale != 1:
            lines += ["Each value is listed times one common denominator, and so is the bias."]
        return [line for text in lines for line in textwrap.wrap(text, 94, break_on_hyphens=False)]

    def prelude(self, name: str, fires: tuple[str, str]) -> str:
        """`fires` is how the prover writes ≤ and <."""
        strict = self.convention == "gt"
        text = files("linsep.present.provers").joinpath("preludes", name).read_text("utf-8")
        return Template(text).substitute(fires=fires[strict], strict_side=str(strict).lower())


def statement(function: Function, convention: Convention, certificate: Unit | Core) -> Statement:
    return Statement(
        function, _form(function, isinstance(certificate, Unit)), convention, certificate
    )


def _form(function: Function, separable: bool) -> Listed | Table | Circuit:
    n = len(function.inputs)
    if isinstance(function, Sample):
        return _listed(function, lcm(*function.scales))
    circuit = function if isinstance(function, Circuit) else function.origin.circuit
    if isinstance(function, Table):
        sparse = function.row_count <= min(_LISTED_WHEN_SPARSE, 1 << n >> 3)
        if function.row_count <= _ALWAYS_LISTED or sparse:
            return _listed(function, 1)
    wires = sum(len(gate.operands) for gate in circuit.gates) if circuit else 0
    if circuit and not separable and n <= MAX_CIRCUIT_INPUTS and wires <= MAX_WIRES:
        return circuit
    if isinstance(function, Table):
        return function if n <= MAX_TABLE_INPUTS else _listed(function, 1)
    raise _too_large()


def _too_large() -> InputError:
    return InputError(
        f"This is too large to export. The limits are tables of {MAX_TABLE_INPUTS} inputs, data of "
        f"{MAX_CELLS:,} values, and for refutations alone, circuits of {MAX_CIRCUIT_INPUTS:,} "
        f"inputs and {MAX_WIRES:,} wires. `linsep check --json` gives a certificate at any size."
    )


def _listed(function: Table | Sample, scale: int) -> Listed:
    if function.row_count * len(function.inputs) > MAX_CELLS:
        raise _too_large()
    return Listed([(_scaled(x, scale), y) for x, y in function.rows()], scale)


def _scaled(x: Row, scale: int) -> tuple[int, ...]:
    return tuple(int(value * scale) for value in x)


def _plain(text: str) -> str:
    """No character is left that could open or close a comment or a string in any prover."""
    kept = (c if c.isalnum() or c in _SAFE else f"<U+{ord(c):04X}>" for c in text)
    return "".join(kept)
