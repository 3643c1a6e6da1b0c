"""The JSON form of certificates, derived from their type annotations.

A dataclass or named tuple is an object with a key for each field, in order. A field at its default
is left out, so a new field with a default is one line, and older certificates still open. `Stored`
and `first_keys` state the exceptions. Numbers stay exact until `documents.to_line` prints them.

>>> class Bound(NamedTuple):
...     value: Annotated[Number, Stored("lower_bound")]
...     rows: tuple[int, ...] = ()
>>> to_json(Bound(3))
{'lower_bound': 3}
>>> from_json(Bound, {"lower_bound": "1/2", "rows": [0, 2]})
Bound(value=Fraction(1, 2), rows=(0, 2))

Reading does not validate: it is for documents that the checker has accepted.
"""

from collections.abc import Callable, Iterable
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cache, partial
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from linsep.kernel import Json, integers, natural, number, numbers
from linsep.model.answers import Core, CoreRow, LocatedRow, NearCore, Unit
from linsep.model.functions import SPELLED_INPUTS, Function, Row, Sample, SampleRow
from linsep.model.numbers import Number

Record = TypeVar("Record")

_NO_DEFAULT = object()


@dataclass(frozen=True, eq=False)
class Stored:
    """In `Annotated[...]`, it says how a field or a type departs from the usual form."""

    key: str = ""  # in place of the field's name
    always: bool = False  # written even at its default
    default: Any = _NO_DEFAULT  # for a field that has none in its class
    inline: bool = False  # its keys stand among those of its holder
    never: bool = False  # not stored; without a default, `from_json` must be given it
    keys: tuple[str, ...] = ()  # a plain tuple is an object with these keys
    by_name: bool = False  # pairs of a name and a value are an object
    write: Callable[[Any], Any] | None = None  # with `read`, a form of its own
    read: Callable[[Any], Any] | None = None


ALWAYS = Stored(always=True)
BY_NAME = Stored(by_name=True)
INLINE = Stored(inline=True)
NOT_STORED = Stored(never=True)

_first_keys: dict[type, tuple[str, ...]] = {}


def first_keys(*names: str) -> Callable[[type[Record]], type[Record]]:
    """These attributes are written first. A property is written unless None, and is never read."""

    def decorate(kind: type[Record]) -> type[Record]:
        _first_keys[kind] = names
        return kind

    return decorate


def to_json(record: Any) -> Json:
    document: Json = {}
    for name, key, inline, omitted, write in _written_fields(record.__class__):
        value = getattr(record, name)
        if omitted is not _NO_DEFAULT and value == omitted:
            continue
        if write and value is not None:
            value = write(value)
        if inline:
            document |= value
        else:
            document[key] = value
    return document


def from_json(
    kind: type[Record], document: Json, function: Function | None = None, /, **given: Any
) -> Record:
    """Rows that are stored by their position need the `function`. `given` fields are not read."""
    context = _Context(function, bool(document.get("within_tolerance")))
    return cast(Record, _read_record((kind,), document, context, **given))


# Units, cores and rows are written by hand, since bulk work writes some for every function.


class Abridged(dict[str, Any]):
    """The form that is quickest to check. A file gets the equivalent form that `printed` gives."""

    __slots__ = ("printed",)

    def __init__(self, keys: Json, printed: Callable[[], Any]) -> None:
        self.update(keys)
        self.printed = printed


def unit_to_json(unit: Unit) -> Json:
    return {"weights": unit.weights, "bias": unit.bias}


def unit_from_json(stored: Json) -> Unit:
    return Unit.scaled_up(_numbers(stored["weights"]), number(stored["bias"]))


def core_to_json(rows: Iterable[CoreRow]) -> list[Json]:
    return [_row_to_json(x, {"y": y, "multiplier": m}, line) for x, y, m, line in rows]


def core_from_json(stored: Any, function: Function | None, within_tolerance: bool = False) -> Core:
    located = (_row_from_json(entry, function) for entry in stored)
    return (NearCore if within_tolerance else Core)(
        CoreRow(x, y, natural(entry["multiplier"]), line)
        for (x, y, line), entry in zip(located, stored, strict=True)
    )


def integers_from_json(stored: Any) -> tuple[int, ...]:
    return integers(stored, len(stored))


def _numbers(stored: Any) -> Row:
    return numbers(stored, len(stored))


def _row_to_json(x: Row | SampleRow, keys: Json, line: int | None) -> Json:
    """An entry that names the row and its line in the user's file, with these other keys."""
    if line is not None:
        keys = keys | {"line": line}
    if type(x) is not SampleRow:
        return {"x": x, **keys}
    entry = {"row": x.position, **keys}
    return entry if len(x) > SPELLED_INPUTS else Abridged(entry, lambda: {"x": tuple(x), **entry})


def _row_from_json(entry: Json, function: Function | None) -> LocatedRow:
    line = natural(entry["line"]) if "line" in entry else None
    if "row" in entry and isinstance(function, Sample):
        return LocatedRow(cast(Row, SampleRow(function, natural(entry["row"]))), entry["y"], line)
    return LocatedRow(_numbers(entry["x"]), entry["y"], line)


# From an annotation to its writer and reader. That is worked out once for each class.


class _Context(NamedTuple):
    """What the parts of a document need to know of the whole."""

    function: Function | None
    within_tolerance: bool


class _Form(NamedTuple):
    write: Callable[[Any], Any] | None  # None where the value is written as it is
    read: Callable[[Any, _Context], Any]


def _plain(read: Callable[[Any], Any], write: Callable[[Any], Any] | None = None) -> _Form:
    return _Form(write, lambda stored, _: read(stored))


_FORMS: dict[object, _Form] = {
    object: _plain(lambda stored: stored),
    bool: _plain(bool),
    str: _plain(str),
    float: _plain(float),
    int: _plain(lambda stored: integers([stored], 1)[0]),
    Number: _plain(number),
    tuple[int, ...]: _plain(integers_from_json),
    Row: _plain(_numbers),
    Unit: _plain(unit_from_json, unit_to_json),
    Core: _Form(core_to_json, lambda stored, context: core_from_json(stored, *context)),
    tuple[CoreRow, ...]: _Form(
        core_to_json, lambda stored, context: core_from_json(stored, context.function)
    ),
    LocatedRow: _Form(
        lambda row: _row_to_json(row.x, {"y": row.y}, row.line),
        lambda stored, context: _row_from_json(stored, context.function),
    ),
}


def _form(hint: Any) -> _Form:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _annotated_form(parts[0], parts[-1])
    if hint in _FORMS:
        return _FORMS[hint]
    if origin is Literal:
        return _plain({choice: choice for choice in parts}.__getitem__)
    if origin is tuple and parts[-1] is Ellipsis:
        write, read = _form(parts[0])
        return _Form(
            partial(_write_each, write) if write else None,
            lambda stored, context: tuple([read(item, context) for item in stored]),
        )
    if origin in (Union, UnionType) and NoneType in parts:
        write, read = _form(Union[tuple(p for p in parts if p is not NoneType)])  # noqa: UP007
        return _Form(write, lambda stored, c: None if stored is None else read(stored, c))
    kinds = parts if origin in (Union, UnionType) else (hint,)
    if not all(is_dataclass(kind) or hasattr(kind, "_fields") for kind in kinds):
        raise TypeError(f"{hint} has no JSON form; give it one with Stored(...)")
    return _Form(to_json, partial(_read_record, kinds))


def _write_each(write: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    return list(map(write, items))


def _annotated_form(hint: Any, how: Stored) -> _Form:
    if how.read:
        return _plain(how.read, how.write)
    if how.keys:
        readers = dict(zip(how.keys, (_form(part).read for part in get_args(hint)), strict=True))
        return _Form(
            lambda values: dict(zip(how.keys, values, strict=True)),
            lambda stored, c: tuple([read(stored[key], c) for key, read in readers.items()]),
        )
    if how.by_name:
        pair = get_args(hint)[0]
        write, read = _form(get_args(pair)[1])
        return _Form(
            (lambda pairs: {name: write(value) for name, value in pairs}) if write else dict,
            lambda stored, c: tuple((name, read(value, c)) for name, value in stored.items()),
        )
    return _form(hint)


class _Field(NamedTuple):
    name: str
    key: str
    hint: Any
    how: Stored
    default: Any
    form: _Form


def _field(name: str, hint: Any, default: Any) -> _Field | None:
    how = get_args(hint)[-1] if get_origin(hint) is Annotated else Stored()
    if how.never:
        return None
    default = how.default if default is _NO_DEFAULT else default
    return _Field(name, how.key or name, hint, how, default, _form(hint))


@cache
def _fields(kind: Any) -> list[_Field]:
    if is_dataclass(kind):
        defaults = {
            f.name: _NO_DEFAULT if f.default is MISSING else f.default for f in fields(kind)
        }
    else:
        defaults = dict.fromkeys(kind._fields, _NO_DEFAULT) | kind._field_defaults
    hints = get_type_hints(kind, include_extras=True)
    return list(filter(None, (_field(name, hints[name], defaults[name]) for name in defaults)))


@cache
def _written_fields(kind: Any) -> list[tuple[str, str, bool, Any, Any]]:
    """Each one's name, key, whether it is inline, the value that is left out, and its writer."""
    rest = {field.name: field for field in _fields(kind)}
    first = [rest.pop(name, None) or _property(kind, name) for name in _first_keys.get(kind, ())]
    return [
        (name, key, how.inline, _NO_DEFAULT if how.always else default, form.write)
        for name, key, _, how, default, form in filter(None, [*first, *rest.values()])
    ]


def _property(kind: type, name: str) -> _Field | None:
    hints = get_type_hints(getattr(kind, name).fget, include_extras=True)
    return _field(name, hints["return"], None)


def _read_record(kinds: tuple[Any, ...], stored: Json, context: _Context, /, **values: Any) -> Any:
    kind = kinds[0] if len(kinds) == 1 else next(k for k in kinds if _is_stored_as(k, stored))
    for name, key, _, how, default, form in _fields(kind):
        if name in values:
            continue
        if how.inline:
            values[name] = form.read(stored, context)
        elif key in stored or default is _NO_DEFAULT:
            values[name] = form.read(stored[key], context)
        else:
            values[name] = default
    return kind(**values)


def _is_stored_as(kind: Any, stored: Json) -> bool:
    """The members of a union are told apart by their field `kind`, or else by their first key."""
    for field in _fields(kind):
        if field.name == "kind":
            choices = get_args(field.hint)[0] if field.how.always else field.hint
            return stored["kind"] in get_args(choices)
    return _fields(kind)[0].key in stored
