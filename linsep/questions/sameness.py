"""Whether a stored function is the one that the user means."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from math import gcd
from typing import Literal

from linsep.model import bits
from linsep.model.convert import as_table
from linsep.model.functions import Circuit, Function, Sample, Table, renumbered
from linsep.model.simulate import tabulated
from linsep.questions.reading import Reader
from linsep.readers.options import LazyFunction

Sameness = Literal["same", "same by Z3", "different"]


@dataclass(frozen=True)
class Against:
    """What `verify --against` names. It is read once, however many answers there are."""

    source: str
    reader: Reader

    @cached_property
    def functions(self) -> dict[str, LazyFunction]:
        return {found.name: found for found in self.reader.all(self.source)}

    def named(self, name: str, width: int) -> Function | None:
        """Of several outputs, an answer must be about the one whose name it bears."""
        if len(self.functions) == 1:
            return next(iter(self.functions.values())).build()
        if name not in self.functions:
            return None
        function = self.functions[name].build()
        if len(function.inputs) < width:  # a wide file gives all its inputs to an output picked
            picking = self.reader._replace(options=replace(self.reader.options, output=name))
            return picking.one(self.source).build()
        return function


def compare(stored: Function, meant: Function, *, count_repeats: bool = False) -> Sameness:
    """Inputs are matched by name where both have the same names, and otherwise by position."""
    if len(stored.inputs) != len(meant.inputs):
        return "different"
    stored, meant = tabulated(stored), tabulated(meant)
    if stored.inputs != meant.inputs and set(stored.inputs) == set(meant.inputs):
        position = {name: i for i, name in enumerate(meant.inputs)}
        meant = _permuted(meant, [position[name] for name in stored.inputs])
    meant = replace(meant, inputs=stored.inputs)
    if stored == meant:
        return "same"
    if isinstance(stored, Circuit) and isinstance(meant, Circuit):
        from linsep.solve.circuits.formulas import equivalent

        return "same by Z3" if equivalent(stored, meant) else "different"
    same = _content(stored, count_repeats) == _content(meant, count_repeats)
    return "same" if same else "different"


def _content(function: Function, count_repeats: bool) -> object:
    if not isinstance(function, Sample):
        return function
    table = as_table(function, however_sparse=True)
    if table and not (count_repeats and table.row_count < function.row_count):
        return table
    pairs = list(zip(function.columns, function.scales, strict=True))
    commons = [gcd(scale, *column) for column, scale in pairs]
    columns = (
        [v // common for v in column] for (column, _), common in zip(pairs, commons, strict=True)
    )
    rows = Counter(zip(*columns, function.labels, strict=True))
    scales = [scale // common for (_, scale), common in zip(pairs, commons, strict=True)]
    return scales, rows if count_repeats else set(rows)


def _permuted(function: Function, order: list[int]) -> Function:
    if isinstance(function, Table):
        true, false = (bits.permute_inputs(mask, order) for mask in (function.true, function.false))
        return replace(function, true=true, false=false)
    if isinstance(function, Sample):
        return function.with_inputs(order)
    node = {old + 1: new + 1 for new, old in enumerate(order)}

    gates = tuple(gate.renumbered(node) for gate in function.gates)
    output, care = renumbered(function.output, node), renumbered(function.care, node)
    return replace(function, gates=gates, output=output, care=care)
