"""The result of `multiclass`, the public function, and the reading of data with all its classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self, Unpack, cast

from linsep.answers.contract import Answer, Predicting
from linsep.answers.reading import CHECK_SECONDS, Reader, Reading
from linsep.answers.runner import CustomOutput, Question, Runner
from linsep.answers.sameness import Against, Sameness, compare
from linsep.errors import InputError, Undecided, offers_calls, quoted
from linsep.kernel import FORMAT, Json
from linsep.model.answers import Unknown, Verdict
from linsep.model.documents import function_from_json, function_to_json, origin_to_json
from linsep.model.functions import Function, Sample
from linsep.model.numbers import counted
from linsep.present.blocks import WriteUp
from linsep.present.plots.canvas import Picture
from linsep.questions.multiclass.present import (
    class_table,
    multiclass_picture,
    multiclass_proof,
    multiclass_report,
)
from linsep.questions.multiclass.search import (
    Comparisons,
    Evidence,
    Machine,
    decide_classes,
    evidence_from_json,
    evidence_to_json,
)
from linsep.readers.datasets import origin_of, read_dataset
from linsep.readers.source import only_output
from linsep.readers.tabular.classes import classes_of
from linsep.readers.tabular.columns import abridged
from linsep.readers.tabular.dataset import LabelledTable
from linsep.runtime.limits import dependable_ctrl_c, time_limit


@dataclass(frozen=True, repr=False)
class MulticlassResult(Answer, Predicting):
    """A unit for each class, or a core of comparisons, or unknown."""

    function: Sample  # its labels are positions in `classes`
    classes: tuple[str, ...]  # their names, in order of first appearance
    evidence: Evidence
    decided_by: str

    question = "multiclass"

    def _document(self) -> Json:
        return {
            "format": FORMAT,
            "question": self.question,
            "name": self.name,
            "inputs": self.inputs,
            "convention": "gt",  # a class must score strictly above the others
            "classes": self.classes,
            **evidence_to_json(self.evidence),
            "decided_by": self.decided_by,
            **({} if self.reason else {"assurance": "checked"}),
            "function": function_to_json(self.function),
            **origin_to_json(self.function.origin),
        }

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        sample = replace(cast(Sample, function), origin=replace(function.origin, classes=None))
        evidence = evidence_from_json(document, sample)
        return cls(sample, tuple(document["classes"]), evidence, document.get("decided_by", ""))

    @classmethod
    def _compared(cls, document: Json, against: Against) -> Sameness:
        """For `verify --against`. Classes are matched by name, and rows in any order."""
        meant, names = against.read(read_classes)[0].build()
        stored = cast(Sample, function_from_json({k: document[k] for k in ("function", "inputs")}))
        if set(names) != set(document["classes"]):
            return "different"
        places = [document["classes"].index(name) for name in names]
        meant = replace(meant, labels=tuple(places[label] for label in meant.labels))
        if stored == meant:
            return "same"
        for label in range(len(names)):
            found = compare(_one_class(stored, label), _one_class(meant, label))
            if found == "different":
                break
        return found

    @property
    def verdict(self) -> Verdict:
        return self.evidence.verdict

    @property
    def reason(self) -> str | None:
        """Why there is no answer, or None when there is one."""
        return self.evidence.reason if isinstance(self.evidence, Unknown) else None

    @property
    def finished(self) -> bool:
        return self.reason is None

    @property
    def certificate(self) -> Machine | Comparisons:
        """The units or the core. Raises `Undecided` when the verdict is unknown."""
        if isinstance(self.evidence, Unknown):
            raise self._undecided()
        return self.evidence

    @property
    def separable(self) -> bool:
        """Raises `Undecided` when the verdict is unknown."""
        return isinstance(self.certificate, Machine)

    @property
    def units(self) -> Machine | None:
        """One for each class, with its `weights` and `bias`."""
        return self.evidence if isinstance(self.evidence, Machine) else None

    @property
    def core(self) -> Comparisons | None:
        return self.evidence if isinstance(self.evidence, Comparisons) else None

    def _labels(self) -> Sequence[object]:
        encoding = self.function.origin.encoding
        given = encoding.labels if encoding else ()
        return given if len(given) == len(self.classes) else self.classes

    def _outputs(self, rows: Sample) -> Sequence[int]:
        if not isinstance(machine := self.certificate, Machine):
            raise InputError(f"No machine fits {self.name}, so there is none to predict with.")
        return machine.winners(rows)

    def __str__(self) -> str:
        return multiclass_report(self.function, self.classes, self.evidence)

    def __repr__(self) -> str:
        return f"<MulticlassResult {self.name!r}, {len(self.classes)} classes: {self.verdict}>"

    def _write_up(self) -> WriteUp:
        return multiclass_proof(self.function, self.classes, self.certificate)

    def _slides(self) -> WriteUp:
        return replace(self._write_up(), table=class_table(self.function, self.classes))

    def _theorem(self, prover: str) -> str:
        from linsep.questions.multiclass.theorem import machine_theorem  # loads the provers

        return machine_theorem(prover, self.function, self.classes, self.certificate)

    def _picture(self) -> Picture:
        return multiclass_picture(self.function, self.classes, self.certificate)


def multiclass_of(output: CustomOutput, timeout: float | None) -> MulticlassResult:
    data: NamedClasses = output.build()
    with time_limit(timeout), dependable_ctrl_c():
        try:
            return MulticlassResult(data.sample, data.classes, *decide_classes(data.sample))
        except Undecided as error:
            return MulticlassResult(data.sample, data.classes, Unknown(str(error)), "nothing")


@offers_calls
def multiclass(
    function: Any,
    y: Any = None,
    *,
    timeout: float | None = CHECK_SECONDS,
    **reading: Unpack[Reading],
) -> MulticlassResult:
    """Can one linear classifier separate all the classes?

    It has a unit for each class. On every row, the unit of the row's class must score highest, with
    no tie.
    After `timeout` seconds the verdict is "unknown".

    >>> found = multiclass([[1], [2], [3]], ["low", "middle", "high"])
    >>> found.verdict, found.predict([[0], [2], [9]]).tolist()
    ('separable', ['low', 'middle', 'high'])
    >>> multiclass([[1], [2], [3], [4]], ["a", "b", "c", "a"]).verdict
    'not-separable'
    """
    question = Question(partial(multiclass_of, timeout=timeout), timeout, verdict_only=True)
    return Runner(Reader.of(reading), function, y, read_classes).answer(question)


class NamedClasses(NamedTuple):
    sample: Sample  # its labels are positions in `classes`
    classes: tuple[str, ...]


def read_classes(reader: Reader, source: Any, y: Any) -> list[CustomOutput]:
    if reader.options.positive is not None:
        raise InputError(
            "multiclass fits all classes at once, so it takes no --positive (positive=). "
            "`check` sets one class against the rest."
        )
    if reader.bipolar or reader.notation != "bias":
        raise InputError(
            "A machine compares scores and has no threshold, so multiclass takes neither "
            "--bipolar (bipolar=) nor --notation threshold (notation=)."
        )
    dataset = read_dataset(source, y, reader.options)
    data = _named_classes(dataset)
    return [CustomOutput(data.sample.name, lambda: data, dataset.doubts)]


def _named_classes(dataset: LabelledTable) -> NamedClasses:
    column, features = only_output(dataset.labels), dataset.features
    classes = classes_of(column)
    if len(classes.names) < 2:
        raise InputError(
            f"{column.places.source} has {'only one' if classes.names else 'no'} class, and a "
            "machine needs two or more."
        )
    count = counted(len(classes.names), "class", "classes")
    lead = f"The label is {column.title}, with" if column.number else "There are"
    note = f"{lead} {count}: {abridged([*map(quoted, classes.names)])}."
    origin = origin_of(dataset, note, labels=classes.labels)
    if not column.number and origin.line_word == "line" and isinstance(origin.lines, range):
        origin = replace(origin, lines=())  # the rows of a formula stand on no lines
    return NamedClasses(
        features.sample(classes.of_row, column.header or "f", origin), classes.names
    )


def _one_class(sample: Sample, label: int) -> Sample:
    return replace(sample, labels=tuple(int(y == label) for y in sample.labels))
