"""`linsep.multiclass`."""

from typing import Any, Unpack

from linsep.errors import Undecided
from linsep.model.answers import Unknown
from linsep.questions.arguments import CHECK_SECONDS
from linsep.questions.multiclass.answer import MulticlassResult
from linsep.questions.multiclass.reading import Labelled, labelled, read_classes
from linsep.questions.multiclass.search import decide_classes
from linsep.questions.reading import Reader, Reading
from linsep.readers.options import ReadOptions
from linsep.readers.tabular.dataset import Dataset
from linsep.runtime.interrupts import dependable_ctrl_c
from linsep.runtime.limits import time_limit


def _decided(data: Labelled) -> MulticlassResult:
    return MulticlassResult(data.sample, data.classes, *decide_classes(data.sample))


def checked_verdict(dataset: Dataset, _: ReadOptions) -> str:
    """Settles the reader's doubts."""
    return _decided(labelled(dataset)).verdict


def multiclass_of(source: Any, y: Any, reader: Reader, timeout: float | None) -> MulticlassResult:
    time_limit(timeout)  # refuses a bad limit before any data is read
    data = read_classes(source, y, reader, checked_verdict)
    with time_limit(timeout), dependable_ctrl_c():
        try:
            return _decided(data)
        except Undecided as error:
            return MulticlassResult(data.sample, data.classes, Unknown(str(error)), "nothing")


def multiclass(
    function: Any,
    y: Any = None,
    *,
    timeout: float | None = CHECK_SECONDS,
    **reading: Unpack[Reading],
) -> MulticlassResult:
    """Can one linear machine tell all the classes apart?

    It has a unit for each class, and on every row the row's own must score strictly highest.
    After `timeout` seconds the verdict is "unknown".

    >>> found = multiclass([[1], [2], [3]], ["low", "middle", "high"])
    >>> found.verdict, found.predict([[0], [2], [9]]).tolist()
    ('separable', ['low', 'middle', 'high'])
    >>> multiclass([[1], [2], [3], [4]], ["a", "b", "c", "a"]).verdict
    'not-separable'
    """
    return multiclass_of(function, y, Reader.of(reading), timeout)
