"""From a file to its bytes, and from bytes to text."""

import sys
from codecs import BOM_UTF8, BOM_UTF16, BOM_UTF32, lookup
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple, cast

from linsep.errors import InputError, did_you_mean, option
from linsep.model.functions import caution
from linsep.runtime.limits import MAX_FILE_BYTES

STANDARD_INPUT = "-"


class Decoded(NamedTuple):
    text: str
    notes: tuple[str, ...] = ()  # where it is not UTF-8, and nobody named its encoding


@contextmanager
def opened(path: str | Path) -> Iterator[BufferedReader]:
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("Cannot read standard input: it is closed.")
        yield cast(BufferedReader, sys.stdin.buffer)
        return
    try:
        stream = Path(path).expanduser().open("rb")
    except FileNotFoundError:
        guess = did_you_mean(Path(path).name, (near.name for near in Path(path).parent.glob("*")))
        raise InputError(f"Cannot read {path}: there is no such file.{guess}") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"Cannot read {path!s:.200}: {getattr(error, 'strerror', error)}."
        ) from None
    with stream:
        yield stream


class Stream:
    """A pipe or standard input. It can be read only once, so its bytes are kept."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __str__(self) -> str:
        return self.name

    @cached_property
    def data(self) -> bytes:
        return file_bytes(self.name)


def file_bytes(path: str | Path | Stream) -> bytes:
    if isinstance(path, Stream):
        return path.data
    with opened(path) as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB, the limit.")
    return data


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # which, unlike the look-up, refuses a codec such as hex
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{encoding!r:.40} is no encoding. Name one like gbk or cp1251.") from None
    return lookup(encoding).name


def decoded(data: bytes, source: str, encoding: str | None = None) -> Decoded:
    r"""The text, with every kind of line end as a newline.

    The library follows a byte-order mark, or else takes the first allowed encoding that fits.

    >>> decoded("p ∧ ¬q\r\n".encode("utf-16"), "a.rule").text
    'p ∧ ¬q\n'
    """
    from bs4 import UnicodeDammit  # slow to load, and only files need it

    allowed = ["utf-8", "cp1252"] if encoding is None else [codec_name(encoding)]
    if data in (b"", BOM_UTF8, BOM_UTF16, BOM_UTF32):  # the library takes empty text for a failure
        return Decoded("")
    # Latin-1 fits any bytes, so the library stops there and never guesses. That result is refused.
    read = UnicodeDammit(data, user_encodings=[*allowed, "iso8859-1"])
    text, used = read.unicode_markup or "", read.original_encoding
    if used not in (*allowed, read.detector.sniffed_encoding) or "\0" in text:
        nul = " It holds NUL bytes, so it may be binary or damaged." if "\0" in text else ""
        raise InputError(
            f"{source} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}.{nul} Name its "
            f"encoding with {option('encoding')}, or save it as UTF-8."
        )
    mend = f"If letters look wrong, name its encoding with {option('encoding')}."
    note = caution(f"the text is not UTF-8, so it is read as Windows-1252. {mend}")
    assumed = used == "cp1252" and encoding is None
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), (note,) if assumed else ())
