"""A doubt is settled by the verdict: it matters only if the other reading has another one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from linsep.errors import InputError, Undecided
from linsep.readers.options import ReadOptions, offer
from linsep.readers.tabular.dataset import Dataset
from linsep.readers.tabular.doubts import Doubt
from linsep.runtime.interrupts import dependable_ctrl_c
from linsep.runtime.limits import time_limit

SETTLING_SECONDS = 10

# A question's checked verdict on a dataset, in any form that can be compared.
Verdicts = Callable[[Dataset, ReadOptions], object]


def settled(dataset: Dataset, options: ReadOptions, verdicts: Verdicts) -> Dataset:
    """The dataset with its doubts turned into notes. It is refused if one changes the verdict."""
    doubts = dataset.doubts
    if not doubts or dataset.reread is None:
        return dataset
    # Two doubtful columns may each separate the rows, so they are also left out together.
    groups = [doubts] if len(doubts) == 1 else [*([doubt] for doubt in doubts[:8]), doubts]
    taken, compared = None, []
    with time_limit(SETTLING_SECONDS), dependable_ctrl_c():
        for group in groups:
            changed = reduce(lambda so_far, doubt: doubt.other.applied(so_far), group, options)
            try:
                other = dataset.reread(changed)
            except InputError:
                # The cells can rule out a row or a notation, but any column can be left out.
                if any(doubt.other.name == "ignore" for doubt in group):
                    raise _refusal(group, "the verdict may depend on it") from None
                continue
            except Undecided:
                raise _refusal(group, "the verdict may depend on it") from None
            try:
                taken = verdicts(dataset, options) if taken is None else taken
                same = verdicts(other, changed) == taken
            except Undecided:
                raise _refusal(group, "the verdict may depend on it") from None
            if not same:
                raise _refusal(group, "the verdict depends on it")
            compared.append(list(group))
    notes = [_note(doubt, compared=[doubt] in compared) for doubt in doubts]
    return replace(dataset, notes=(*dataset.notes, *notes), doubts=())


def _note(doubt: Doubt, *, compared: bool) -> str:
    """It speaks of the other reading's verdict only if that was found."""
    said = f"{doubt.reason[0].upper()}{doubt.reason[1:]}. It is read as with {doubt.taken.flag}"
    return f"{said}; {doubt.other.flag} gives the same verdict." if compared else f"{said}."


def _refusal(doubts: Sequence[Doubt], consequence: str) -> InputError:
    shown = doubts[:3]
    reasons = "; ".join(doubt.reason for doubt in shown)
    other = list(dict.fromkeys(doubt.other for doubt in shown))
    taken = list(dict.fromkeys(doubt.taken for doubt in shown))
    return InputError(f"{shown[0].place}: {reasons}, and {consequence}. Say {offer(other, taken)}.")
