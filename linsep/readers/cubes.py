"""Functions as lists of cubes, and the Espresso PLA files that hold them.

A cube is a row in which `-` stands for both values of an input. In a PLA file each cube is followed
by a symbol for every output.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model import bits
from linsep.model.circuits import SMALL_TABLE_INPUTS, CircuitBuilder, suits_table
from linsep.model.functions import TRUE, Function, Origin, Table, caution, default_inputs
from linsep.model.numbers import counted
from linsep.readers.netlists import is_wide, output_origin
from linsep.readers.options import LazyFunction, ReadOptions, distinct, output_names
from linsep.runtime.limits import MAX_INPUTS, MAX_OUTPUTS, tick

_BLOCK_INPUTS = 14  # a cube changes only the blocks of 2^14 rows that it meets
_FIXED = str.maketrans("0-", "10")


_TYPES = ("f", "fd", "fr", "fdr", "r", "dr")
_SKIPPED = (".p", ".phase", ".pair", ".model", ".name")
_REFUSED = (".mv", ".kiss", ".symbolic", ".symbolic-output", ".label")
_MEANINGFUL = ("type", "ilb", "ob")
_MAX_WARNINGS = 8  # more would bury the answer
_COMPLEMENTED = "By #.phase, the cubes cover the complement of this output."
_SYNONYMS = str.maketrans("243", "-1~")


class Cover(NamedTuple):
    """A row in a `free` cube is a don't-care. A side that is None holds all other rows."""

    on: Sequence[str] | None
    off: Sequence[str] | None
    free: Sequence[str] = ()

    def function(
        self, inputs: tuple[str, ...], name: str, origin: Origin, *, used_inputs_only: bool = False
    ) -> Function:
        n = len(inputs)
        used = self._used(n) if n > SMALL_TABLE_INPUTS or used_inputs_only else range(n)
        if used_inputs_only:
            return self._over(used).function(tuple(inputs[i] for i in used), name, origin)
        if not suits_table(n, len(used)):
            builder = CircuitBuilder(inputs)
            signals = [builder.input(i) for i in range(n)]
            on, off, free = (cover_literal(builder, cubes or (), signals) for cubes in self)
            listed = TRUE if self.on is None or self.off is None else builder.any_of([on, off])
            care = builder.all_of([listed, free ^ 1])
            output = off ^ 1 if self.on is None else on
            return builder.circuit(output, care, name=name, origin=origin)
        on, off, free = (_rows(cubes or (), n) for cubes in self)
        care = bits.all_rows(n) ^ free
        true, false = ~off if self.on is None else on, ~on if self.off is None else off
        return Table(inputs, true & care, false & care, name, origin)

    def _used(self, n: int) -> Sequence[int]:
        """The positions of the inputs that some cube fixes."""
        fixed = 0
        for cubes in self:
            for cube in cubes or ():
                fixed |= int("0" + cube.translate(_FIXED), 2)
        return sorted(n - 1 - k for k in bits.members(fixed))

    def _over(self, used: Sequence[int]) -> "Cover":
        def cut(cubes: Sequence[str]) -> list[str]:
            return ["".join(cube[i] for i in used) for cube in cubes]

        on, off = (None if cubes is None else cut(cubes) for cubes in (self.on, self.off))
        return Cover(on, off, cut(self.free))


def cover_literal(builder: CircuitBuilder, cubes: Sequence[str], signals: Sequence[int]) -> int:
    return builder.any_of(
        builder.all_of(s ^ (c == "0") for s, c in zip(signals, cube, strict=True) if c != "-")
        for cube in cubes
    )


def _rows(cubes: Sequence[str], n: int) -> int:
    """The rows that the cubes cover, as a set of bits."""
    high = max(0, n - _BLOCK_INPUTS)
    blocks = [0] * (1 << high)
    for cube in cubes:
        tick()
        top, low, mask = cube[:high], cube[high:], 1
        for step in _free_steps(low):
            mask |= mask << step
        mask <<= _first_row(low)
        for block in bits.row_sums(_free_steps(top), _first_row(top)):
            blocks[block] |= mask
    return bits.joined(blocks, n - high)


def _first_row(cube: str) -> int:
    return int("0" + cube.replace("-", "0"), 2)


def _free_steps(cube: str) -> list[int]:
    """For each `-`, what a 1 in its place adds to the row's number."""
    return [1 << k for k, symbol in enumerate(cube[::-1]) if symbol == "-"] if "-" in cube else []


def overlap(on: Sequence[str], off: Sequence[str]) -> tuple[int, int] | None:
    """The positions of an on cube and an off cube that share a row."""
    exact = {cube: k for k, cube in enumerate(off)}
    for k, cube in enumerate(on):
        if cube in exact:
            return k, exact[cube]
    reverse = _overlap_of_wide(off, on)
    return reverse[::-1] if reverse else _overlap_of_wide(on, off)


def _overlap_of_wide(cubes: Sequence[str], others: Sequence[str]) -> tuple[int, int] | None:
    wide = [(k, cube) for k, cube in enumerate(cubes) if "-" in cube]
    if not wide or not others:
        return None
    # For each input and value: the other cubes that allow it, as a set of bits.
    columns = ["".join(column)[::-1] for column in zip(*others, strict=True)]
    allowing = {
        symbol: [int(column.translate(table), 2) for column in columns]
        for symbol, table in [("0", str.maketrans("01-", "101")), ("1", str.maketrans("-", "1"))]
    }
    for k, cube in wide:
        left = (1 << len(others)) - 1
        for i, symbol in enumerate(cube):
            if symbol != "-" and not (left := left & allowing[symbol][i]):
                break
        if left:
            return k, bits.lowest(left)
    return None


class _Pla:
    def __init__(self, source: str) -> None:
        self.source, self.type = source, "fd"
        self.sizes: dict[str, int] = {}
        self.names: dict[str, list[str]] = {".ilb": [], ".ob": []}
        self.cubes: list[tuple[str, str, int]] = []  # inputs, outputs and line
        self.notes: list[str] = []
        self._phase = ""  # 0 for each output whose cubes cover its complement
        self._naming = ""  # the list of names that may run on to the next line
        self._partial, self._partial_line = "", 0  # a cube that runs on to the next line
        self._promised = 0  # the number of cubes, by .p

    def fault(self, line: int, message: str) -> InputError:
        return InputError(f"{self.source}:{line}: {message}")

    def read(self, text: str) -> None:
        ended = False
        for line, written in enumerate(text.split("\n"), 1):
            words = written.partition("#")[0].split()
            if not words:
                if phase := re.match(r"\s*#\.phase\s([01\s]*)$", written):
                    self._phase = "".join(phase[1].split())
                continue
            if ended := words[0].lower() in (".e", ".end"):
                break
            if words[0].startswith("."):
                self._directive(words[0].lower(), words[1:], line)
                if self._naming:
                    self._name(written.split()[1:], words[1:])
            elif self._lacking() > 0 and not re.fullmatch("[-~0-4|]*", "".join(words)):
                self._name(written.split(), words)
            else:
                self._add_cubes(words, line)
        if len(self.sizes) < 2:
            raise self.fault(
                1, "a PLA file starts with .i and .o, its numbers of inputs and outputs."
            )
        self._refuse_partial_cube()
        if not ended and len(self.cubes) < self._promised:
            self._warn("there are fewer cubes than .p says, and no .e. Is the file whole?")
        if self._phase and len(self._phase) != self.sizes[".o"]:
            raise InputError(f"{self.source}: #.phase needs one digit for each output.")

    def _warn(self, message: str) -> None:
        if len(self.notes) < _MAX_WARNINGS:
            self.notes.append(caution(message))

    def _refuse_partial_cube(self) -> None:
        if self._partial:
            found, width = len(self._partial), sum(self.sizes.values())
            raise self.fault(
                self._partial_line,
                f"a cube has {found} of its {width} characters. "
                "The file is cut short, or .i and .o do not match its cubes.",
            )

    def _directive(self, keyword: str, words: list[str], line: int) -> None:
        self._refuse_partial_cube()
        self._naming, value = "", " ".join(words).lower()
        if keyword in (".i", ".o"):
            least, most = (0, MAX_INPUTS) if keyword == ".i" else (1, MAX_OUTPUTS)
            if not re.fullmatch("[0-9]{1,9}", value) or not least <= int(value) <= most:
                raise self.fault(
                    line, f"{keyword} needs a number from {least} to {most:,}, the limit."
                )
            if self.sizes.setdefault(keyword, int(value)) != int(value):
                raise self.fault(line, f"{keyword} is given twice. Keep one.")
        elif keyword == ".type":
            if value not in _TYPES:
                raise self.fault(
                    line, f"{quoted(value)} is no type. Use one of {', '.join(_TYPES)}."
                )
            self.type = value
        elif keyword in self.names:
            self._naming = keyword
        elif keyword == ".p" and re.fullmatch("[0-9]{1,9}", value):
            self._promised = int(value)
        elif keyword in _REFUSED:
            raise self.fault(line, f"{keyword} is for inputs of many values. Encode them in bits.")
        elif keyword not in _SKIPPED:
            # Espresso passes over what it does not know, but a misspelt .type changes the function.
            if guess := did_you_mean(keyword[1:40], _MEANINGFUL):
                raise self.fault(line, f"{quoted(keyword)} is not a PLA keyword.{guess}")
            self._warn(f"{quoted(keyword)} on line {line} is no PLA keyword, and is skipped.")

    def _lacking(self) -> int:
        """How many more names the open list needs."""
        return self.sizes.get(self._naming[:2], 0) - len(self.names.get(self._naming, ()))

    def _name(self, words: list[str], before_hash: list[str]) -> None:
        """A # is part of a name such as cs#, unless it stands alone or there are names enough."""
        lacking = self._lacking()
        ends = (k for k, w in enumerate(words) if w == "#" or (w[0] == "#" and k >= lacking))
        names = words[: next(ends, None)]
        self.names[self._naming] += before_hash if 0 < lacking < len(names) else names

    def _add_cubes(self, words: list[str], line: int) -> None:
        symbols = "".join(words).replace("|", "")
        if len(self.sizes) < 2:
            if self.sizes or re.fullmatch("[-~0-4]*", symbols):
                raise self.fault(line, "a cube stands before .i and .o. Put those two first.")
            return  # a title
        self._naming = ""
        n, width = self.sizes[".i"], sum(self.sizes.values())
        if bad := re.search("[^-~0-4]", symbols):
            raise self.fault(line, f"{bad[0]!r} cannot stand in a cube. Write 0, 1 or -.")
        if self._partial and len(self._partial) + len(symbols) > width:
            self._refuse_partial_cube()  # or one short line would shift every later cube
        if not self._partial:
            self._partial_line = line
        stream = self._partial + symbols
        whole = len(stream) - len(stream) % width
        for start in range(0, whole, width):
            cube = stream[start : start + width]
            if bad := re.search("[~34]", cube[:n]):
                raise self.fault(line, f"{bad[0]!r} cannot stand for an input. Write 0, 1 or -.")
            cube = cube.translate(_SYNONYMS)
            self.cubes.append((cube[:n], cube[n:], self._partial_line))
        self._partial = stream[whole:]

    def cover(self, k: int) -> Cover:
        on, off, free = (
            [cube for cube, outputs, _ in self.cubes if outputs[k] == symbol]
            if letter in self.type
            else None
            for letter, symbol in zip("frd", "10-", strict=True)
        )
        if self.is_complemented(k):
            on, off = off, on
        return Cover(on, off, free or ())

    def is_complemented(self, k: int) -> bool:
        return self._phase[k : k + 1] == "0"

    def refuse_overlap(self, k: int, name: str) -> None:
        on, off = ([row for row in self.cubes if row[1][k] == symbol] for symbol in "10")
        if found := overlap([row[0] for row in on], [row[0] for row in off]):
            first, second = sorted([on[found[0]][2], off[found[1]][2]])
            raise self.fault(
                second,
                f"this cube and the one on line {first} make a row of {quoted(name)} both on "
                "and off. Change one of them.",
            )

    def full_names(self, keyword: str, defaults: list[str]) -> tuple[str, ...]:
        given, what = self.names[keyword], "input" if keyword == ".ilb" else "output"
        mismatch = f"{keyword} has {counted(len(given), 'name')} for {counted(len(defaults), what)}"
        if len(given) > len(defaults):
            raise InputError(f"{self.source}: {mismatch}. Remove the extra names.")
        if 0 < len(given) < len(defaults):
            self._warn(f"{mismatch}; the others are numbered.")
        taken = set(given)
        rest = [f"{name}'" if name in taken else name for name in defaults[len(given) :]]
        return distinct([*given, *rest], self.source, what)


def read_pla(text: str, source: str, options: ReadOptions) -> list[LazyFunction]:
    pla = _Pla(source)
    pla.read(text)
    n = pla.sizes[".i"]
    own = pla.full_names(".ilb", list(default_inputs(n))) if pla.names[".ilb"] else ()
    inputs = options.input_names(n, own)
    names = pla.full_names(".ob", output_names(pla.sizes[".o"]))
    if pla.type in ("fr", "fdr"):
        for k, name in enumerate(names):
            pla.refuse_overlap(k, name)
    wide = is_wide(n, len(names), options)

    def build(k: int) -> Function:
        notes = [*pla.notes, _COMPLEMENTED] if pla.is_complemented(k) else pla.notes
        origin = output_origin(notes, wide)
        return pla.cover(k).function(inputs, names[k], origin, used_inputs_only=wide)

    return [LazyFunction(name, partial(build, k)) for k, name in enumerate(names)]
