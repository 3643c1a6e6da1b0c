"""Writing a file so that a failure or a kill leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from linsep.errors import InputError


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file at `path` only if the block finishes."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe is written to, never replaced.
            with open(path, "wb") as stream:
                yield stream
        else:
            yield from _through_draft(Path(path).resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def _through_draft(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                # Renaming would get round a read-only file, and would widen a private one.
                target.open("ab").close()
                draft.chmod(target.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: str | Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def refuse_to_replace(source: str, target: str) -> None:
    if os.path.isfile(source) and os.path.isfile(target) and os.path.samefile(source, target):
        raise InputError(f"{target} is the file that is being read. Write to another one.")
