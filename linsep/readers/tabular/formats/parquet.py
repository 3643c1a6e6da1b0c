"""Parquet files, which are read as the frames that they hold."""

from linsep.errors import InputError, missing_package
from linsep.readers.tabular.columns import Column
from linsep.readers.tabular.sizes import check_size


def read_parquet(data: bytes, source: str) -> list[Column]:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise missing_package("pyarrow", "Reading Parquet") from None
    from linsep.readers.arrays.frames import frame_columns

    try:
        file = ParquetFile(pyarrow.BufferReader(data))
        rows, width = file.metadata.num_rows, file.metadata.num_columns
        check_size(rows, width, rows * width, source)
        # pandas stores its index as last columns, where they would pass for the label.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", ())
        table = file.read([name for name in file.schema_arrow.names if name not in index])
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{source} cannot be read as Parquet: {error!s:.200}") from None
    if not rows or table.num_columns < 2:
        raise InputError(f"{source} holds no table: it needs a row, an input and a label.")
    return frame_columns(table, source)
