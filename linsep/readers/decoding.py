"""From a file to its bytes, and from bytes to text."""

import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import cast

from linsep.errors import InputError, did_you_mean
from linsep.runtime.limits import MAX_FILE_BYTES

STANDARD_INPUT = "-"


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


def file_bytes(path: str | Path) -> bytes:
    with opened(path) as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB, the limit.")
    return data


def decoded(data: bytes, source: str) -> str:
    r"""The text, with every kind of line end as a newline.

    >>> decoded("p ∧ ¬q\r\n".encode("utf-16"), "a.rule")
    'p ∧ ¬q\n'
    """
    import logging

    from bs4 import UnicodeDammit

    if data in (b"", BOM_UTF8):  # the library takes empty text for a failure
        return ""
    # With no handler, its own complaint would be printed above the error below.
    logger = logging.getLogger("bs4.dammit")
    if not logger.hasHandlers():
        logger.addHandler(logging.NullHandler())
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = read.unicode_markup
    if text is None or read.contains_replacement_characters or "\0" in text:
        raise InputError(
            f"{source} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")
