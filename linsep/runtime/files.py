"""Writing a file so that a failure or a kill leaves the old one whole."""

import os
import re
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from linsep.errors import InputError

_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/([0-9]+)")
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_drafts: set[Path] = set()


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file at `path` only if the block finishes."""
    target = os.path.expanduser(path)
    try:
        with _opened(target) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


@contextmanager
def _opened(target: str) -> Iterator[BinaryIO]:
    try:
        found = os.stat(target)
    except FileNotFoundError:
        found = None
    if found and (descriptor := _open_descriptor(target, found)) is not None:
        # The shell opened it, perhaps to append, so it is written where it stands.
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
    elif found and not stat.S_ISREG(found.st_mode):
        with open(target, "wb") as stream:
            yield stream
    else:
        yield from _through_draft(Path(os.path.realpath(target)))


def _open_descriptor(target: str, found: os.stat_result) -> int | None:
    if match := _DESCRIPTOR.fullmatch(os.path.abspath(target)):
        return int(match[1])
    return next((descriptor for descriptor in (1, 2) if _is_open_as(descriptor, found)), None)


def _is_open_as(descriptor: int, found: os.stat_result) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), found)
    except OSError:
        return False


def _through_draft(target: Path) -> Iterator[BinaryIO]:
    with _draft_beside(target) as draft:
        with draft.open("xb") as stream:
            if target.exists():
                # Renaming would get round a read-only file, and would widen a private one.
                target.open("ab").close()
                draft.chmod(target.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """A name that is removed afterwards, even when the process is told to end."""
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    caught = []
    if threading.current_thread() is threading.main_thread():
        caught = [s for s in _ENDING_SIGNALS if signal.getsignal(s) is signal.SIG_DFL]
    _drafts.add(draft)
    try:
        for number in caught:
            signal.signal(number, _remove_drafts_and_end)
        yield draft
    finally:
        with suppress(OSError):  # there is none where it could not be made
            draft.unlink()
        _drafts.discard(draft)
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def _remove_drafts_and_end(number: int, frame: object) -> None:
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def write_file(path: str | Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def refuse_to_replace(source: str, target: str) -> None:
    """`source` is a FUNCTION as it was typed: a path, `-` for standard input, or any other text."""
    try:
        written = os.stat(os.path.expanduser(target))
        read = os.fstat(0) if source == "-" else os.stat(os.path.expanduser(source))
    except (OSError, ValueError):
        return
    if stat.S_ISREG(written.st_mode) and os.path.samestat(read, written):
        raise InputError(f"{target} is the file that is being read. Write to another one.")
