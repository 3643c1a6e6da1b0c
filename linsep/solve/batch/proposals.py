"""Certificates for a batch, and the checker's verdicts on them."""

import numpy as np

from linsep.kernel.batch import BatchChecker, NumberedCore, WholeUnit
from linsep.model.arrays import Array

OPEN = -1


class Proposals:
    """Labelling k cites a unit or a core. If it cites neither it is left to be decided alone."""

    def __init__(self, count: int) -> None:
        self.units: list[WholeUnit] = []
        self.cores: list[NumberedCore] = []
        self._unit_of, self._core_of = np.full(count, OPEN), np.full(count, OPEN)

    def add_units(self, places: Array, units: list[WholeUnit]) -> None:
        """One unit for each of these labellings."""
        self._unit_of[places] = len(self.units) + np.arange(len(units))
        self.units += units

    def add_cores(self, places: Array, cores: list[NumberedCore], which: Array) -> None:
        """The labelling at `places[i]` is refuted by `cores[which[i]]`."""
        self._core_of[places] = len(self.cores) + which
        self.cores += cores

    def cited(self) -> Array:
        """Each labelling's certificate, counted through the units and on through the cores."""
        return np.where(self._core_of == OPEN, self._unit_of, len(self.units) + self._core_of)


def accepted(checker: BatchChecker, labellings: list[int], proposals: Proposals) -> Array:
    """1 for separable and 0 for not, as the checker found; and OPEN where nothing was proposed."""
    cited = proposals.cited()
    settled = (cited != OPEN).nonzero()[0]
    if len(settled) < len(cited):
        labellings = [labellings[k] for k in settled.tolist()]
    found = checker.verdicts(labellings, proposals.units, proposals.cores, cited[settled].tolist())
    verdicts = np.full(len(cited), OPEN, dtype=np.int8)
    verdicts[settled] = np.frombuffer(bytes(found), dtype=np.int8)
    return verdicts


def as_keys(labels: Array) -> Array:
    """Each line of a Boolean matrix as one string of bytes, with its first entry the lowest bit."""
    packed = np.ascontiguousarray(np.packbits(labels, axis=1, bitorder="little"))
    return packed.view(f"V{packed.shape[1]}")[:, 0]


def as_row_sets(labels: Array) -> list[int]:
    return [int.from_bytes(key, "little") for key in as_keys(labels).tolist()]


def from_row_sets(row_sets: list[int], height: int) -> Array:
    size = (height + 7) // 8
    packed = np.frombuffer(b"".join([rows.to_bytes(size, "little") for rows in row_sets]), np.uint8)
    unpacked = np.unpackbits(packed.reshape(-1, size), axis=1, count=height, bitorder="little")
    return unpacked.view(bool)
