"""A matrix with a truth table, or a label for every point, in each row."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from linsep.errors import InputError
from linsep.runtime.limits import tick

_BLOCK_CELLS = 1 << 21  # bounds the memory that one block takes
_BLOCK_ROWS = 1 << 15  # bounds the time between two checks of the time limit


@dataclass(frozen=True)
class LabelMatrix:
    cells: NDArray[Any]
    name: str  # of the argument, for messages

    @classmethod
    def of(cls, source: Any, name: str) -> Self:
        if isinstance(source, Iterator):
            source = list(source)
        if np.ma.is_masked(source):
            raise InputError(f"{name} has masked entries. For don't-cares, call check_many.")
        try:
            cells = np.asarray(source.toarray() if hasattr(source, "toarray") else source)
        except ValueError:
            raise InputError(
                f"The rows of {name} differ in length. For mixed sizes, call check_many."
            ) from None
        if cells.shape == (0,):
            cells = cells.reshape(0, 0)
        if cells.dtype.kind not in "biufO":
            raise InputError(
                f"{name} must hold 0 and 1, as numbers or Booleans. For text, call check_many."
            )
        if cells.ndim != 2:
            mend = " For a single row, wrap it in a list." if cells.ndim == 1 else ""
            raise InputError(f"{name} must be a matrix, but has the shape {cells.shape}.{mend}")
        return cls(cells, name)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    def blocks(self) -> Iterator[NDArray[np.bool_]]:
        """Some rows at a time, as Booleans. False is 0 throughout, or else −1 throughout."""
        step = max(1, min(_BLOCK_ROWS, _BLOCK_CELLS // max(self.width, 1)))
        false = None
        for start in range(0, len(self), step):
            tick()
            block = self.cells[start : start + step]
            if block.dtype == bool:
                yield np.ascontiguousarray(block)
                continue
            try:
                true = np.ascontiguousarray(block == 1)
                if false is None and not true.all():
                    false = -1 if block.flat[true.argmin()] == -1 else 0
                known = true | (block == false) if false is not None else true
            except (TypeError, ValueError):  # an object that does not compare, such as pandas.NA
                raise InputError(f"{self.name} has an entry that is neither 0 nor 1.") from None
            if not known.all():
                raise self._bad_entry(*divmod(start * self.width + int(known.argmin()), self.width))
            yield true

    def _bad_entry(self, row: int, column: int) -> InputError:
        value = self.cells[row].tolist()[column]
        mend = " For don't-cares, call check_many." if value is None else ""
        return InputError(
            f"{self.name}[{row}][{column}] is {value!r:.40}, but the entries must all be 0 and 1, "
            f"or else all −1 and 1.{mend}"
        )
