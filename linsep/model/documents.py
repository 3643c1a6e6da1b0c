"""Whole answers as the documents that the checker reads and `--json` prints."""

import json
import logging
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, cast

from linsep import kernel
from linsep.errors import InputError, Undecided
from linsep.kernel import Claim, Json, natural, row_set
from linsep.kernel.sample import (
    COLUMN,
    SAMPLE,
    TOLERANCE,
    PackedIntegers,
    StoredSample as KernelSample,
    read_radii,
    read_sample,
)
from linsep.model import bits
from linsep.model.answers import Convention, Core, Decision, Unit, Unknown
from linsep.model.codec import (
    Abridged,
    Stored,
    core_from_json,
    core_to_json,
    from_json,
    integers_from_json,
    to_json,
    unit_from_json,
    unit_to_json,
)
from linsep.model.functions import (
    NO_ORIGIN,
    Circuit,
    Columns,
    Encoding,
    Function,
    Gate,
    Origin,
    Packed,
    Row,
    Sample,
    SampleRow,
    SparseColumns,
    Table,
    Tolerance,
    Typed,
)
from linsep.model.numbers import Number, number_text, parse_number
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage, logger

_EXACT_IN_JSON = 1 << 53  # JavaScript and others read numbers as doubles
_LONG_INTEGER = re.compile(r"[\[ -][0-9]{16}")
_PLAIN = {int}


def accept(document: Json) -> list[Claim]:
    """Run the checker. A certificate past its size limits is neither accepted nor rejected."""
    try:
        if not logger.isEnabledFor(logging.INFO):  # bulk work checks millions of answers
            return kernel.check(document, tick)
        with Stage("checker") as stage:
            claims = kernel.check(document, tick)
            stage.outcome = "accepted"
        return claims
    except kernel.TooLarge as error:
        raise Undecided(f"the answer cannot be checked: {error}") from None


def to_line(document: Json) -> str:
    if (table := document.get("function", {})).get("kind") == "table":
        masks = {key: f"{table[key]:x}" for key in ("true", "dont_care")}
        document = document | {"function": table | masks}
    # Most answers on tables hold only short integers, and need no walk through all their values.
    with suppress(TypeError, ValueError):
        if table.get("kind") != "sample" and not _LONG_INTEGER.search(line := json.dumps(document)):
            return line
    return json.dumps(_portable(document))


def _portable(value: Any) -> Any:
    """Fractions, and integers that other JSON readers would round, become strings."""
    if type(value) is Fraction:
        return _portable(value.numerator) if value.denominator == 1 else number_text(value)
    if type(value) is int:
        return value if abs(value) <= _EXACT_IN_JSON else number_text(value)
    if type(value) is bytes:
        return b64encode(value).decode()
    if type(value) is Packed:
        value = tuple(value)
    if isinstance(value, Abridged):
        value = value.printed()
    if isinstance(value, dict):
        return {key: _portable(item) for key, item in value.items()}
    if not isinstance(value, list | tuple):
        return value
    if _PLAIN.issuperset(map(type, value)) and max(map(abs, value), default=0) <= _EXACT_IN_JSON:
        return value
    return [_portable(item) for item in value]


def answer_to_json(
    question: str, function: Function, convention: Convention, decision: Decision
) -> Json:
    document = {
        "format": kernel.FORMAT,
        "question": question,
        "name": function.name,
        "inputs": function.inputs,
        "convention": convention.name,
        **verdict_to_json(decision.certificate),
        "decided_by": decision.decided_by,
        "assurance": "checked",
        "function": function_to_json(function),
    }
    if not convention.has_bias:
        document["no_bias"] = True
    if decision.order:
        document["order"] = decision.order
    if decision.adders:
        document["adders"] = decision.adders
    if isinstance(decision.certificate, Unknown):
        del document["assurance"]
    if function.origin is not NO_ORIGIN:
        document |= origin_to_json(function.origin)
    return document


def verdict_to_json(certificate: Unit | Core | Unknown) -> Json:
    if isinstance(certificate, Core):
        near = {"within_tolerance": True} if certificate.within_tolerance else {}
        return {"verdict": "not-separable", **near, "core": core_to_json(certificate)}
    if isinstance(certificate, Unit):
        return {"verdict": "separable", **unit_to_json(certificate)}
    return {"verdict": "unknown", "reason": certificate.reason}


def convention_from_json(document: Json) -> Convention:
    return Convention(document["convention"], has_bias=not document.get("no_bias"))


def decision_from_json(document: Json) -> Decision:
    """The verdict of a document that the checker has accepted."""
    evidence = document.get("check", document)
    certificate: Unit | Core
    if evidence["verdict"] == "separable":
        certificate = unit_from_json(evidence)
    else:
        by_position = any("row" in entry for entry in evidence["core"])
        function = function_from_json(document) if by_position else None
        near = bool(document.get("within_tolerance"))
        certificate = core_from_json(evidence["core"], function, near)
    order = integers_from_json(document.get("order", ()))
    return Decision(certificate, str(document.get("decided_by", "")), order, document.get("adders"))


# A function and its origin as a certificate stores them. Small data is spelled out in full.


_LISTED_CELLS = 1 << 17  # more are stored packed
_TUPLE_CELLS = 256  # more become views of their sample


def sample_to_json(sample: Sample) -> Json:
    stored = _columns_to_json(sample.columns, sample.row_count)
    if sample.tolerance:
        stored["tolerance"] = _tolerance_to_json(sample.tolerance)
    return {"kind": "sample", **stored, "scales": sample.scales, "labels": sample.labels}


def _tolerance_to_json(tolerance: Tolerance) -> Json:
    listed: Json = to_json(tolerance)
    if len(tolerance.caps) <= _TUPLE_CELLS:
        return listed
    return Abridged(listed, partial(_packed_tolerance, tolerance))


def _packed_tolerance(tolerance: Tolerance) -> Json:
    """Packed zeros are as long as any other value, so exact inputs are left out."""
    caps, relative = tolerance.caps, tolerance.relative
    positions = [j for j, cap in enumerate(caps) if cap or (relative and relative[j])]
    parts = {"caps": [caps[j] for j in positions]}
    if relative is not None:
        parts["relative"] = [relative[j] for j in positions]
    if len(positions) < len(caps):
        parts["positions"] = positions
    return {"denominator": tolerance.denominator} | {k: _packed(v) for k, v in parts.items()}


def _packed(values: list[int]) -> Json:
    width = max(values, default=0).bit_length() // 8 + 1
    data = b"".join(value.to_bytes(width, "little") for value in values)
    return _packed_to_json(Packed(data, width, signed=False))


def _tolerance_from_json(stored: Json) -> Tolerance:
    radii = read_radii(TOLERANCE.read(stored["tolerance"], tick), len(stored["scales"]))
    relative = None if radii.relative is None else tuple(radii.relative)
    return Tolerance(radii.denominator, tuple(radii.caps), relative)


def _columns_to_json(columns: Columns, height: int) -> Json:
    """The key `columns`, or the key `sparse`."""
    if isinstance(columns, SparseColumns):
        parts = {"starts": columns.starts, "positions": columns.positions, "values": columns.values}
        listed = len(columns.values) <= _TUPLE_CELLS
        return {"sparse": {key: _column(part, listed) for key, part in parts.items()}}
    listed = len(columns) * height <= _LISTED_CELLS
    return {"columns": [_column(column, listed) for column in columns]}


def _column(column: Sequence[int], listed: bool) -> Any:
    if not isinstance(column, Packed):
        return tuple(column)
    if listed:  # the checker takes it as it is, and a file gets its integers
        return column
    return _packed_to_json(column)


def _packed_to_json(column: Packed) -> Json:
    return {"width": column.width, "signed": column.signed, "data": column.data}


def _columns_from_json(stored: Json) -> Columns:
    """The columns of data that the checker has accepted."""
    if "columns" in stored:
        return tuple(map(_read_column, stored["columns"]))
    parts = (_read_column(stored["sparse"][key]) for key in ("starts", "positions", "values"))
    return SparseColumns(len(stored["scales"]), *parts)


def _read_column(stored: Any) -> Sequence[int]:
    column = COLUMN.read(stored, tick)
    if isinstance(column, PackedIntegers):
        return Packed(column.data, column.width, column.signed)
    return tuple(column)


# The type of a certificate's field that holds a value for each row of data.
Column = Annotated[
    Sequence[int],
    Stored(write=lambda column: _column(column, len(column) <= _LISTED_CELLS), read=_read_column),
]


def exact_scores(sample: Sample, weights: Sequence[Number], bias: Number) -> tuple[list[int], int]:
    """w·x + b on every row, as numerators and their positive denominator. Quick on any data.

    >>> exact_scores(Sample(("a",), ((5, 15),), (10,), (0, 1)), [2], -2)
    ([-10, 10], 10)
    """
    return kernel_sample(sample).scores((weights, bias))


def kernel_sample(sample: Sample) -> KernelSample:
    """The data as the checker holds it, for exact arithmetic. Its cores may use the tolerance."""
    stored = SAMPLE.read(sample_to_json(sample), tick)
    return read_sample(stored, len(sample.inputs), tick, within_tolerance=True)


def rows_at(sample: Sample, positions: Sequence[int]) -> list[Row]:
    """Rows for a certificate: tuples where all is small, and else left in the sample."""
    width = len(sample.inputs)
    if len(positions) * width <= _TUPLE_CELLS and sample.row_count * width <= _LISTED_CELLS:
        return list(map(sample.row, positions))
    return cast("list[Row]", [SampleRow(sample, k) for k in positions])


def function_to_json(function: Function) -> Json:
    if isinstance(function, Table):
        free = bits.all_rows(len(function.inputs)) ^ function.true ^ function.false
        return {"kind": "table", "true": function.true, "dont_care": free}
    if isinstance(function, Sample):
        return sample_to_json(function)
    gates = [gate_to_json(gate) for gate in function.gates]
    return {"kind": "circuit", "gates": gates, "output": function.output, "care": function.care}


def gate_to_json(gate: Gate) -> Json:
    votes = {"weights": gate.weights, "quota": gate.quota} if gate.kind == "atleast" else {}
    return {"kind": gate.kind, "of": gate.operands, **votes}


def _gate_from_json(stored: Json) -> Gate:
    operands, weights = (integers_from_json(stored.get(key, ())) for key in ("of", "weights"))
    return Gate(stored["kind"], operands, weights, natural(stored.get("quota", 0)))


def function_from_json(document: Json) -> Function:
    stored, inputs = document["function"], tuple(document["inputs"])
    name, origin = str(document.get("name", "f")), _origin_from_json(document)
    if stored["kind"] == "table":
        true, free = row_set(stored["true"]), row_set(stored["dont_care"])
        return Table(inputs, true, bits.all_rows(len(inputs)) ^ true ^ free, name, origin)
    if stored["kind"] == "sample":
        scales, labels = integers_from_json(stored["scales"]), integers_from_json(stored["labels"])
        tolerance = _tolerance_from_json(stored) if "tolerance" in stored else None
        return Sample(inputs, _columns_from_json(stored), scales, labels, name, origin, tolerance)
    gates = tuple(map(_gate_from_json, stored["gates"]))
    return Circuit(inputs, gates, natural(stored["output"]), natural(stored["care"]), name, origin)


def origin_to_json(origin: Origin) -> Json:
    formula = origin.formula or origin.unconfirmed_formula
    said = {"formula": formula, "notes": origin.notes, "classes": origin.classes}
    keys: Json = {key: value for key, value in said.items() if value}
    if origin.line_word != "line":
        keys["line_word"] = origin.line_word
    if origin.notation != "bias":
        keys["notation"] = origin.notation
    if origin.encoding is not None:
        labels = tuple(map(_label_to_json, origin.encoding.labels))
        keys["encoding"] = to_json(replace(origin.encoding, labels=labels))
    return keys


def _origin_from_json(document: Json) -> Origin:
    classes, encoding = document.get("classes"), document.get("encoding")
    return Origin(
        notes=tuple(map(str, document.get("notes", ()))),
        line_word=str(document.get("line_word", "line")),
        classes=(str(classes[0]), str(classes[1])) if classes else None,
        notation="threshold" if document.get("notation") == "threshold" else "bias",
        encoding=None if encoding is None else _encoding_from_json(encoding),
        unconfirmed_formula=str(document.get("formula", "")),
    )


def _encoding_from_json(stored: Any) -> Encoding:
    try:
        labels = tuple(_label_from_json(*label) for label in stored.get("labels", ()))
        return from_json(Encoding, stored, labels=labels)
    except (ArithmeticError, AttributeError, KeyError, TypeError, ValueError):
        raise InputError("The answer's 'encoding' is damaged. Remove that key.") from None


# A label is stored with its type. One of any other type comes back as its text.
_LABEL_TYPES: dict[str, Callable[[str], object]] = {
    "str": str,
    "bool": lambda text: text == "True",
    "int": lambda text: int(parse_number(text, "A stored label")),
    "float": float,
    "Fraction": lambda text: Fraction(parse_number(text, "A stored label")),
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "Timestamp": datetime.fromisoformat,
    "datetime64": datetime.fromisoformat,
    "time": time.fromisoformat,
}


def _label_to_json(label: object) -> list[str]:
    if isinstance(label, Typed):
        return [*_label_to_json(label.value), label.text]
    return [type(label).__name__, str(label)]


def _label_from_json(kind: str, text: str, typed: str | None = None) -> object:
    value = _LABEL_TYPES.get(kind, str)(text)
    return value if typed is None else Typed(value, str(typed))
