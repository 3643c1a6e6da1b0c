"""Values whose type their source states: Python objects, NumPy arrays, data frames and Parquet.

Frames other than those of pandas are read through narwhals. It is slow to load and pyarrow is
optional, so both are imported where they are used.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

from linsep.errors import InputError, missing_package
from linsep.model.arrays import Array
from linsep.model.numbers import number_text
from linsep.readers.tabular.columns import Column, Places, check_size

_FLOAT_TYPES = (float, np.floating)
_TEXT_TYPES = (str, bytes, Enum)


def stated_column(number: int, header: str, values: Any, places: Places) -> Column:
    """A column from an array or from objects."""
    column = Column(number, header, values, places)
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return column
    kinds = set(map(type, values))
    if kinds == {str}:
        return replace(column, cells=list(map(str.strip, values)), given=values)
    if (floats := _as_floats(values, kinds)) is not None:
        return replace(column, cells=floats, given=values)
    cells = []
    for k, value in enumerate(values):
        try:
            cells.append(cell_text(value))
        except InputError as error:
            raise column.fault(k, str(error)) from None
    return replace(column, cells=cells, given=values, stated=list(map(_is_stated, cells, values)))


def category_column(
    number: int, header: str, levels: Sequence[object], codes: Iterable[int], places: Places
) -> Column:
    """Each code is the position of a level, or −1 for a gap. No two levels become one."""
    texts = list(map(_level_text, levels))
    counts = Counter([*texts, ""])
    names = [t if counts[t] == 1 else repr(v) for t, v in zip(texts, levels, strict=True)]
    positions, objects, words = list(codes), [*levels, None], [*names, ""]
    column = Column(number, header, [words[k] for k in positions], places, as_typed=True)
    given = [objects[k] for k in positions]
    marks = list(map(_is_stated, words, objects))
    stated = [marks[k] for k in positions] if any(marks) else ()
    return replace(column, categorical=True, levels=tuple(names), given=given, stated=stated)


def _is_stated(cell: str, value: object) -> bool:
    return bool(cell) and not isinstance(value, _TEXT_TYPES)


def _as_floats(values: Any, kinds: set[type]) -> Any:
    """An array, if the values are floats of one type, perhaps with gaps and small integers."""
    floats = kinds - {int, type(None)}
    if len(floats) != 1 or not issubclass(kind := floats.pop(), _FLOAT_TYPES):
        return None
    kind = kind if issubclass(kind, np.floating) else float
    limit = 2 ** np.finfo(kind).nmant
    if int in kinds and any(type(value) is int and abs(value) > limit for value in values):
        return None
    return np.array(list(values), dtype=kind)


def _level_text(value: Any) -> str:
    """The text of a category's level, which may be any object, such as an interval."""
    try:
        return cell_text(value)
    except InputError:
        return str(value)


def cell_text(value: Any) -> str:
    """The text that stands for a value exactly. It is empty for a gap.

    >>> cell_text(True), cell_text(Fraction(1, 4)), cell_text(timedelta(minutes=2))
    ('1', '0.25', '120 s')
    """
    if isinstance(value, Enum) and not isinstance(value, int | str):
        return value.name
    if isinstance(value, str):
        return str.strip(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").strip()
    return "" if _is_gap(value) else _ordered_text(value)


def _is_gap(value: Any) -> bool:
    if value is None or value is np.ma.masked:
        return True
    if (pandas := sys.modules.get("pandas")) and (value is pandas.NA or value is pandas.NaT):
        return True
    if isinstance(value, np.datetime64 | np.timedelta64):
        return bool(np.isnat(value))
    return isinstance(value, _FLOAT_TYPES) and bool(value != value)


def _ordered_text(value: Any) -> str:
    """The text of a number, a truth value, a date or a duration."""
    if isinstance(value, np.timedelta64 | timedelta):
        return f"{number_text(_seconds(value))} s"
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, Rational):
        return number_text(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, (*_FLOAT_TYPES, Decimal)):
        if abs(value) == float("inf"):
            raise InputError("an infinite value cannot be weighed.")
        return str(value).removesuffix(".0")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, np.datetime64):
        if not 1 <= 1970 + value.astype("datetime64[Y]").astype(int) <= 9999:
            raise InputError(f"{value} is not in the years from 1 to 9999. Is its unit right?")
        return str(value + np.timedelta64(0, "s"))
    if sympy := sys.modules.get("sympy"):
        if value is sympy.true or value is sympy.false:
            return str(int(bool(value)))
        if isinstance(value, sympy.Float):
            return str(value)
    raise InputError(
        f"{value!r:.40} is of the type {type(value).__name__}, which is no number, date or word. "
        "Convert it to one."
    )


def _seconds(value: Any) -> Fraction:
    if isinstance(value, timedelta):
        # A pandas Timedelta has nanoseconds too.
        nanoseconds = 1000 * value.microseconds + getattr(value, "nanoseconds", 0)
        return 86_400 * value.days + value.seconds + Fraction(nanoseconds, 10**9)
    try:
        whole, rest = divmod(value, np.timedelta64(1, "s"))
    except TypeError:
        raise InputError(f"{value} has no fixed length. Give it in days.") from None
    return int(whole) + Fraction(int(rest // np.timedelta64(1, "ns")), 10**9)


def is_frame(data: Any) -> bool:
    is_batch = type(data).__name__ == "RecordBatch"  # of Arrow, which `as_stated` makes a table
    return hasattr(data, "columns") and (is_batch or _wrapped(data, "DataFrame"))


def is_series(data: Any) -> bool:
    return hasattr(data, "name") and _wrapped(data, "Series")


def _wrapped(data: Any, kind: str) -> bool:
    if _is_pandas(data):
        return bool(data.ndim == (2 if kind == "DataFrame" else 1))
    import narwhals

    try:
        wrapped = narwhals.from_native(data, allow_series=True, pass_through=True)
    except narwhals.exceptions.DuplicateError:
        raise InputError("Two columns of the frame have the same name. Rename one.") from None
    if isinstance(wrapped, narwhals.LazyFrame):
        raise InputError("This frame is lazy, and holds no rows yet. Collect it first.")
    return isinstance(wrapped, getattr(narwhals, kind))


def _is_pandas(data: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.DataFrame | pandas.Series)


def as_stated(data: Any) -> Any:
    """Data in a form that keeps its types, and without the columns that hold a pandas index."""
    if (pandas := sys.modules.get("pandas")) and isinstance(data, pandas.Categorical):
        return pandas.Series(data)
    index: Any = ()
    if arrow := sys.modules.get("pyarrow"):
        if isinstance(data, arrow.Array | arrow.ChunkedArray):
            return arrow.table([data], ["0"])
        if isinstance(data, arrow.Table | arrow.RecordBatch):
            data = arrow.table(data)
            index = (data.schema.pandas_metadata or {}).get("index_columns", ())
    if _is_pandas(data) or not is_frame(data):
        return data
    # Polars drops the metadata, but an index that had no name still shows by this one.
    hidden = [n for n in headers(data) if n in index or re.fullmatch(r"__index_level_\d+__", n)]
    return data.drop(hidden) if hidden else data


def headers(frame: Any) -> list[str]:
    """The names of the columns, or none where pandas has merely numbered them."""
    if len(frame.shape) == 1:
        return [] if frame.name in (None, "") else [str(frame.name)]
    names = list(map(str, getattr(frame, "column_names", frame.columns)))
    return [] if names == list(map(str, range(len(names)))) else names


def places_of(data: Any, source: str) -> Places:
    """Rows count from 0, and are also named by an index that says more than that."""
    index = data.index if _is_pandas(data) else None
    counts = index is None or index.equals(sys.modules["pandas"].RangeIndex(len(index)))
    height = len(data) if isinstance(data, list) else data.shape[0]
    return Places(source, range(height), "row", () if counts else data.index)


def numeric_matrix(frame: Any) -> Array | None:
    """The frame as one array, where all its columns have the same type of NumPy number."""
    if not _is_pandas(frame) or len(types := set(frame.dtypes)) != 1:
        return None
    (dtype,) = types
    return frame.to_numpy() if isinstance(dtype, np.dtype) and dtype.kind in "biuf" else None


def frame_columns(frame: Any, source: str, needed: Sequence[str] | None = None) -> list[Column]:
    """Each column with the type that the frame states for it.

    One that cannot be read comes back empty, if it is not among those `needed`.
    """
    height, width = frame.shape
    check_size(height, width, height * width, source)
    if _is_pandas(frame):
        # narwhals takes neither repeated names nor every object that pandas can hold.
        series = [column for _, column in frame.items()]
    else:
        import narwhals

        series = list(narwhals.from_native(frame, eager_only=True).iter_columns())
    names, places = headers(frame) or [""] * width, places_of(frame, source)
    columns = []
    for number, (name, values) in enumerate(zip(names, series, strict=True), 1):
        try:
            columns.append(series_column(values, number, name, places))
        except InputError:
            if needed is None or name in needed:
                raise
            columns.append(Column(number, name, [""] * height, places))
    return columns


def series_column(series: Any, number: int, header: str, places: Places) -> Column:
    if not _is_pandas(series):
        import narwhals

        series = narwhals.from_native(series, series_only=True)
    try:
        if category := _category(series):
            levels, codes, ordered = category
            return replace(category_column(number, header, levels, codes, places), ordered=ordered)
        values = _of_pandas(series) if _is_pandas(series) else _of_narwhals(series)
    except (OverflowError, TypeError) as error:  # a date past the year 9999, or lists as levels
        column = Column(number, header, (), places)
        raise InputError(f"{places.source}: {column.title} cannot be read: {error}.") from None
    return stated_column(number, header, values, places)


def _category(series: Any) -> tuple[list[Any], list[int], bool] | None:
    """A category's levels (as stated, or else sorted), its codes, and whether the levels rise."""
    if _is_pandas(series):
        if series.dtype.name == "category":
            return list(series.cat.categories.array), series.cat.codes.tolist(), series.cat.ordered
        if not hasattr(getattr(series.dtype, "pyarrow_dtype", None), "index_type"):
            return None
        native = series.array.__arrow_array__()
    else:
        native = series.to_native()
    if hasattr(getattr(native, "type", None), "index_type"):  # a dictionary of Arrow
        stated = [_hashable(v) for chunk in native.chunks for v in chunk.dictionary.to_pylist()]
        values = list(map(_hashable, native.to_pylist()))
        ordered = native.type.ordered
    elif type(series.dtype).__name__ in ("Categorical", "Enum"):
        values, ordered = series.to_list(), type(series.dtype).__name__ == "Enum"
        stated = getattr(series.dtype, "categories", None) or sorted(set(values) - {None})
    else:
        return None
    levels = [level for level in dict.fromkeys(stated) if level is not None]
    codes = {level: k for k, level in enumerate(levels)}
    return levels, [codes.get(value, -1) for value in values], ordered


def _hashable(value: Any) -> Any:
    return tuple(value.values()) if isinstance(value, dict) else value  # the ends of an interval


def _of_pandas(series: Any) -> Any:
    dtype = getattr(series.dtype, "numpy_dtype", series.dtype)
    if series.dtype.kind == "f":
        return series.to_numpy(dtype if isinstance(dtype, np.dtype) else None, na_value=np.nan)
    gaps = series.isna().to_numpy()
    if series.dtype.kind in "biu" and not gaps.any():
        return series.to_numpy()
    if series.dtype.kind == "O":
        return np.where(gaps, np.array(None), series.to_numpy(object)).tolist()
    # Through floats, a column of large integers with a gap in it would lose digits.
    return [None if gap else value for value, gap in zip(series.array, gaps, strict=True)]


def _of_narwhals(series: Any) -> Any:
    import narwhals

    dtype, whole = series.dtype, not series.null_count()
    small = dtype.is_integer() and dtype not in (narwhals.Int128, narwhals.UInt128)
    if dtype.is_float() or (whole and (small or dtype == narwhals.Boolean)):
        return series.to_numpy()
    if dtype in (narwhals.Datetime, narwhals.Duration):
        # Python's own dates would drop nanoseconds.
        if getattr(dtype, "time_zone", None):
            series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        return series.to_numpy()
    if dtype == narwhals.Time and whole:
        nanoseconds = series.cast(narwhals.Time).cast(narwhals.Int64).to_numpy()
        if (nanoseconds % 1000).any():
            return nanoseconds.astype("timedelta64[ns]")
    return series.to_list()


def refuse_other_order(x: Any, y: Any, name: str = "y") -> None:
    """Refuses labels with X's index in another order, since they are matched by position."""
    if not (_is_pandas(x) and _is_pandas(y)) or x.index.equals(y.index):
        return
    if set(x.index) == set(y.index):
        k = next(k for k, (a, b) in enumerate(zip(x.index, y.index, strict=True)) if a != b)
        raise InputError(
            f"{name} has the index of X in another order: row {k} is {x.index[k]!s:.40} in X, but "
            f"{y.index[k]!s:.40} in {name}. Pass {name}.loc[X.index] to match them by index, or "
            f"{name}.to_numpy() to match them by position."
        )


def read_parquet(data: bytes, source: str, needed: tuple[str, ...] | None) -> list[Column]:
    try:
        import pyarrow.compute
        import pyarrow.parquet
    except ImportError:
        raise missing_package("pyarrow", "Reading Parquet") from None

    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        rows, width = file.metadata.num_rows, file.metadata.num_columns
        check_size(rows, width, rows * width, source)
        table = as_stated(file.read())
        # Parquet keeps a dictionary only of text. Of other categories, only pandas's note tells.
        for stated in (file.schema_arrow.pandas_metadata or {}).get("columns", ()):
            j = table.schema.get_field_index(str(stated.get("field_name")))
            is_category = j >= 0 and stated.get("pandas_type") == "categorical"
            if is_category and not pyarrow.types.is_dictionary(table[j].type):
                levels = table[j].unique().drop_null().sort()
                codes = pyarrow.compute.index_in(table[j], levels).combine_chunks()
                category = pyarrow.DictionaryArray.from_arrays(codes, levels)
                table = table.set_column(j, table.column_names[j], category)
    except InputError:
        raise
    except (pyarrow.ArrowException, AttributeError, OSError, TypeError, ValueError) as error:
        raise InputError(f"{source} cannot be read as Parquet: {error!s:.200}") from None
    if not rows or not table.num_columns:
        raise InputError(f"{source} holds no table: it needs a row and a column.")
    return frame_columns(table, source, needed)
