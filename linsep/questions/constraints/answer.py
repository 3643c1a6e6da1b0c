"""The inequalities of a function, undecided, with their report and write-up.

Z3, SymPy and NumPy load only where they are used, so the picture has a file of its own.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import Any, Unpack, overload

from linsep.answers.contract import Presentable, UnderConvention
from linsep.answers.reading import Reading, unit_convention
from linsep.answers.runner import Question, run
from linsep.errors import InputError, offers_calls
from linsep.inequalities import Inequality, inequality, unknowns
from linsep.kernel import FORMAT
from linsep.model import documents
from linsep.model.answers import Convention, ConventionName
from linsep.model.circuits import tabulated
from linsep.model.functions import Circuit, Row, Sample, Table
from linsep.model.moved import has_tolerance, radii_of
from linsep.model.numbers import Number, counted
from linsep.model.rows import located_rows
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    Figure,
    FormulaText,
    Inline,
    TableBlock,
    WriteUp,
    say,
    variable,
)
from linsep.present.notation import Style
from linsep.present.plots.canvas import Picture
from linsep.present.printers.text import as_prose
from linsep.present.reports import restriction, tolerance_text, what_was_read
from linsep.present.subject import Subject
from linsep.present.wording import any_rounded, rounded
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import tick

# Each inequality is an object, and each coefficient is printed. These bound memory and time.
_MAX_CONSTRAINTS = 1 << 18
_MAX_COEFFICIENTS = 20_000_000

_SHOWN = 64  # rows; a longer list is not read on a page
_WRITTEN_OUT = 4  # inputs, up to which the rule is written in full
_TERMS = 16  # inputs, up to which a row's inequality is written in full


@dataclass(frozen=True, repr=False)
class Constraints(UnderConvention, Sequence[Inequality], Presentable):
    """One inequality for each defined row, over the real unknowns w1, w2, … and b.

    Where the data has a tolerance, each must hold for all values within its `radii`.
    """

    function: Table | Sample

    finished = True

    @cached_property
    def _inequalities(self) -> tuple[Inequality, ...]:
        function, near = self.function, has_tolerance(self.function)
        return tuple(
            inequality(x, y, self._convention, radii_of(function, x) if near else ())
            for x, y in function.rows()
        )

    @overload
    def __getitem__(self, index: int) -> Inequality: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Inequality]: ...
    def __getitem__(self, index: int | slice) -> Inequality | Sequence[Inequality]:
        return self._inequalities[index]

    def __iter__(self) -> Iterator[Inequality]:
        return iter(self._inequalities)

    def __len__(self) -> int:
        return self.function.row_count

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.function.inputs

    @property
    def unknowns(self) -> list[str]:
        """The names of the weights, in the order of the inputs, and then that of any bias."""
        names = unknowns(len(self.inputs))
        return names if self._convention.has_bias else names[:-1]

    def to_z3(self) -> list[Any]:
        """Z3 formulas over `z3.Real("w1")`, … and `z3.Real("b")`, for `Solver.add`.

        >>> import linsep, z3
        >>> solver = z3.Solver()
        >>> solver.add(linsep.constraints("xor").to_z3())
        >>> solver.check()
        unsat
        """
        from linsep.solve.backends.z3 import z3_terms

        names = self.unknowns
        return z3_terms(names, (row.smt(names[: len(self.inputs)]) for row in self))

    def to_sympy(self) -> list[Any]:
        """SymPy relations over `Symbol("w1")`, … and `Symbol("b")`.

        >>> import linsep
        >>> linsep.constraints("xor").to_sympy()[1]
        b + w2 >= 0
        """
        from sympy import Symbol

        *weights, bias = map(Symbol, unknowns(len(self.inputs)))
        return [row.sympy(weights, bias) for row in self]

    def to_json(self) -> str:
        rows = zip(self, self.function.rows(), strict=True)
        return documents.to_line(
            {
                "format": FORMAT,
                "question": "constraints",
                "name": self.function.name,
                "inputs": self.inputs,
                "convention": self.convention,
                **({} if self._has_bias else {"no_bias": True}),
                "constraints": [
                    {"x": x, "y": y, "relation": row.relation}
                    | ({"radii": row.radii} if row.radii else {})
                    for row, (x, y) in rows
                ],
            }
        )

    def _findings(self) -> dict[str, object]:
        return {"answer": self.function}  # it restates the table

    def __str__(self) -> str:
        return _report(self.function, self._convention)

    def __repr__(self) -> str:
        return f"<Constraints {self.function.name!r}: {len(self):,} inequalities>"

    def _write_up(self) -> WriteUp:
        return _write_up(self.function, self._convention)

    def _picture(self) -> Picture:
        from linsep.questions.constraints.picture import constraints_picture

        return constraints_picture(self.function, self._convention)


def constraints_of(output: LazyFunction, convention: Convention) -> Constraints:
    function = tabulated(output.build())
    if isinstance(function, Circuit) or function.row_count > _MAX_CONSTRAINTS:
        raise InputError(
            f"{function.name} has more than {_MAX_CONSTRAINTS:,} rows, too many to list as "
            "inequalities. `linsep prove` shows those that matter."
        )
    if function.row_count * len(function.inputs) > _MAX_COEFFICIENTS:
        raise InputError(
            f"The inequalities of {function.name} have more than {_MAX_COEFFICIENTS:,} "
            "coefficients, too many to list. `linsep prove` shows those that matter."
        )
    return Constraints._under(function, convention)


@offers_calls
def constraints(
    function: Any,
    y: Any = None,
    *,
    convention: ConventionName = "ge",
    bias: bool = True,
    **reading: Unpack[Reading],
) -> Constraints:
    """The inequalities that a perceptron must meet, with `.to_z3()` and `.to_sympy()`.

    With `bias=False` there is no unknown b.

    >>> constraints("not").to_sympy()
    [b >= 0, b + w1 < 0]
    """
    ask = partial(constraints_of, convention=unit_convention(convention, bias))
    return run(Question(ask), function, y, reading)


def _report(function: Table | Sample, convention: Convention) -> str:
    """Plain sums, since SymPy would take minutes over the longest lists."""
    style, listed = Style(function, convention), rows.every_row(function)
    weights = style.weight_names

    def demand(x: Row, y: int) -> str:
        tick()
        return style.demand_text(x, y)

    demands = counted(len(listed), "inequality", "inequalities")
    blocks, kind = what_was_read(function), f"perceptron{restriction(convention)}"
    blocks.append(say(f"A {kind} computes {function.name} exactly when it meets {demands}."))
    if near := tolerance_text(function):
        blocks.append(say(f"It must meet each for all values within {near}."))
    if listed:
        sums = (demand(x, y) for x, y, _ in listed)
        if isinstance(function, Table) and len(weights) > rows.BIT_COLUMNS:
            cells = [["".join(map(str, x)), str(y)] for x, y, _ in listed]
            grid = TableBlock("l|c", cells, ["inputs", rows.output_name(function)])
        else:
            grid = rows.row_grid(function, listed)
        blocks.append(rows.numbered(rows.with_column(grid, "r", "", sums)))
    legend = [
        [w, f"the weight of {name}"] for w, name in zip(weights, function.inputs, strict=True)
    ]
    if style.has_bias:
        legend.append([style.constant_letter, f"the {style.constant_name}"])
    return as_prose([*blocks, TableBlock("ll", legend)]).rstrip("\n")


def _write_up(function: Table | Sample, convention: Convention) -> WriteUp:
    subject = Subject(function)
    style = Style(subject.function, convention)
    demands = counted(function.row_count, "inequality", "inequalities")
    blocks: list[Block] = [
        say(f"Is there a perceptron{restriction(convention)} that ", *subject.computes, "?"),
        *subject.definitions,
        say(*_rule(style), f" Each row asks for one inequality, which makes {demands}:"),
    ]
    shown = list(islice(located_rows(function), _SHOWN))
    grid = rows.row_grid(style.function, shown, rows.input_heads(style.function))
    if shown and len(function.inputs) <= _TERMS:
        asked = [style.demand(tuple(map(_as_printed, row.x)), row.y) for row in shown]
        blocks += rows.with_working(rows.numbered(grid), "", asked)
        if any_rounded(value for row in shown for value in row.x):
            blocks.append(say("Long coefficients are rounded; the JSON answer has the exact ones."))
    elif shown:
        signs = [style.sign(row.y) for row in shown]
        bound = style.constant_letter if style.has_threshold else "0"
        cells = (FormulaText.of(f"{sign} {bound}", {style.constant_letter}) for sign in signs)
        blocks.append(rows.numbered(rows.with_column(grid, "r", style.score_head, cells)))
    if function.row_count > _SHOWN:
        blocks.append(say(f"These are the first {_SHOWN}; the JSON answer lists them all."))
    near = tolerance_text(function)
    near = f" that meets them for all values within {near}" if near else ""
    blocks += [
        say(f"There is one exactly when these inequalities have a common solution{near}."),
        Figure(),
        subject.closing("The inequalities are only stated here, and not decided."),
    ]
    return WriteUp(f"The inequalities of {subject.short}", blocks)


def _as_printed(value: Number) -> Number:
    return Fraction(rounded(value).lstrip("≈")) if any_rounded([value]) else value


def _rule(style: Style) -> list[Inline]:
    lead = f"Let it output {style.output(1)} exactly when "
    if len(style.function.inputs) <= _WRITTEN_OUT:
        return [lead, style.general_rule(), "."]
    first, second = map(variable, style.weight_names[:2])
    words: list[Inline] = [f"{lead}{style.firing_text()}. Call the weights of the inputs "]
    words += [first, ", ", second, " and so on"]
    if style.has_bias:
        words += [f", and the {style.constant_name} ", variable(style.constant_letter)]
    return [*words, "."]
