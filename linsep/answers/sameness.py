"""Whether a stored function is the one that the user means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import gcd
from typing import Any, Literal

from linsep.answers.reading import Reader
from linsep.answers.runner import CustomOutput, Question, Read, Runner, gapless_parts
from linsep.errors import Ambiguous, InputError, spelled
from linsep.kernel import CertificateError
from linsep.model import bits
from linsep.model.circuits import tabulated
from linsep.model.functions import Circuit, Function, Sample, Table, renumbered
from linsep.model.moved import has_tolerance, radius
from linsep.model.rows import as_table
from linsep.readers.options import Choice, Doubt, Gaps, LazyFunction
from linsep.readers.source import held
from linsep.runtime.limits import tick

Sameness = Literal["same", "same by Z3", "same, taken more exactly", "different"]


class Against:
    """What `verify --against` names. It is read once, however many answers there are."""

    def __init__(self, source: str, reader: Reader) -> None:
        self.source, self.reader = held(source), reader
        self.doubts: Sequence[Doubt] = ()  # of what was last read
        self.assumed: Choice = {}  # options that the last answer itself gave, and no check states
        self._outputs: dict[Read, list[Any]] = {}
        self._changed: dict[str, Against] = {}

    def read(self, read: Read) -> list[Any]:
        if read not in self._outputs:
            self._outputs[read] = read(self.reader, self.source, None)
        self.doubts = self._outputs[read][0].doubts
        return self._outputs[read]

    @cached_property
    def functions(self) -> dict[str, LazyFunction]:
        return {found.name: found for found in self.read(Reader.all)}

    def changed(self, choice: Choice) -> Against:
        if choice and repr(choice) not in self._changed:
            self._changed[repr(choice)] = Against(self.source, self.reader.changed(choice))
        return self._changed.get(repr(choice), self)

    def confirmed(
        self, compared: Callable[[Against], Sameness], verdict: str | None
    ) -> tuple[Sameness, str]:
        """Whether an answer is about this source, and in which sense.

        `verdict` is given for an answer that claims nothing else, since only that can pass from a
        part of a table to the whole.
        """
        self.assumed = {}
        try:
            return compared(self), f"it is the function given with --against{self._reading}"
        except Ambiguous as refusal:
            for part, holds in gapless_parts(refusal) if isinstance(refusal, Gaps) else ():
                with suppress(InputError):
                    if holds == verdict and (found := compared(self.changed(part))) != "different":
                        which = "columns" if verdict == "separable" else "rows"
                        return found, (
                            f"it is the complete {which} of the table given with --against"
                            f"{self.changed(part)._reading}, so the verdict holds whatever fills "
                            "the gaps"
                        )
            raise self._with_choices(compared) from None

    def _with_choices(self, compared: Callable[[Against], Sameness]) -> InputError:
        """The refusal of the source. It offers only options under which the answer is about it."""

        def read(reader: Reader, source: str, _: None) -> list[CustomOutput]:
            if compared(Against(source, reader)) == "different":
                raise InputError("Under other options, it is another table than the answer's.")
            return [CustomOutput("", list, ())]

        try:
            Runner(self.reader, self.source, None, read).answer(Question(id))
        except InputError as refusal:
            return refusal
        return InputError(f"{self.source} changed while it was read.")

    @property
    def _reading(self) -> str:
        """Where a table can be read in two ways, the answer is about one of them."""
        assumed = [spelled(self.assumed)] if self.assumed else []
        taken = dict.fromkeys([*assumed, *(doubt.taken.flag for doubt in self.doubts)])
        return f", read as with {' '.join(taken)}" if taken else ""

    def named(self, name: str, width: int) -> Function | None:
        """Of several outputs, an answer must be about the one whose name it bears."""
        if len(self.functions) == 1:
            return next(iter(self.functions.values())).build()
        if name not in self.functions:
            return None
        function = self.functions[name].build()
        if len(function.inputs) < width:  # a wide file gives all its inputs to an output picked
            return self.reader.changed({"output": name}).one(self.source).build()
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
        from linsep.solve.circuits.formulas import equivalent  # loads Z3

        return "same by Z3" if equivalent(stored, meant) else "different"
    same = _content(stored, count_repeats) == _content(meant, count_repeats)
    return _by_tolerance(stored, meant) if same else "different"


def _by_tolerance(stored: Function, meant: Function) -> Sameness:
    """For the same values. With wider radii an answer could call any data not separable."""
    if not has_tolerance(stored):
        return "same, taken more exactly" if has_tolerance(meant) else "same"
    found: Sameness = "same"
    for j, (column, scale) in enumerate(zip(stored.columns, stored.scales, strict=True)):
        tick()
        # A radius rises in proportion and then stays level, so the extremes show any difference.
        sizes = set(map(abs, column))
        for size in {min(sizes, default=0), min(sizes - {0}, default=0), max(sizes, default=0)}:
            own, allowed = (radius(data, j, Fraction(size, scale)) for data in (stored, meant))
            if own > allowed:
                raise CertificateError(
                    "its tolerance is wider than that with which the data given with --against is "
                    "read. If it was made with --tolerance, repeat that"
                )
            if own < allowed:
                found = "same, taken more exactly"
    return found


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
