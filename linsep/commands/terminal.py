"""What a command gives back: its exit status, standard output and standard error."""

import codecs
import logging
import os
import shlex
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Any

from linsep.errors import Ambiguous, InputError, command_line, flags
from linsep.present.wording import visible
from linsep.runtime import progress

ANSWERED, UNMET, BAD_INPUT, UNDECIDED = 0, 1, 2, 3
INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports these two signals

_RANK = [ANSWERED, UNMET, UNDECIDED, BAD_INPUT]


def worst_status(statuses: Iterable[int]) -> int:
    return max(statuses, key=_RANK.index, default=ANSWERED)


_PATIENCE_SECONDS = 0.5  # a quicker run shows no status line, which would only flicker
_STATUS_WIDTH = 72  # a line that wraps cannot be overwritten

_PLAIN = {"θ": "theta", "∞": "inf", "−": "-", "…": "...", "±": "+/-"}
_PLAIN |= {"≥": ">=", "≤": "<=", "≈": "~", "·": "*", "×": "x", "│": "|", "–": "-", "′": "'"}
_PLAIN |= {"∧": "&", "∨": "|", "¬": "~", "⊕": "^", "→": "->", "↔": "<->", "∎": "QED"}
_PLAIN |= {"“": '"', "”": '"', "β": "beta", "ω": "omega", "σ": "sigma", "γ": "gamma", "η": "eta"}
_PLAIN |= {raised: f"^{k}" for k, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}


def _plainly(error: UnicodeError) -> tuple[str, int]:
    """Our own symbols in ASCII, and any other character by its code."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    character = error.object[error.start]
    plain = _PLAIN.get(character) or unicodedata.normalize("NFKC", character)
    return plain.encode("ascii", "backslashreplace").decode(), error.start + 1


def prepare() -> None:
    codecs.register_error("linsep", _plainly)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # the shell closed it
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="linsep")


class _StatusLine:
    """One line of standard error that says what a search is doing, once it has taken a while."""

    def __init__(self) -> None:
        self._width, self._quiet_since = 0, time.monotonic()

    def write(self, text: str) -> None:
        if time.monotonic() - self._quiet_since > _PATIENCE_SECONDS:
            text = visible(text)[:_STATUS_WIDTH]
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(text)

    def clear(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
        self._width, self._quiet_since = 0, time.monotonic()


_status = _StatusLine()


@contextmanager
def status_line() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    try:
        with progress.listening(_status.write):
            yield
    finally:
        _status.clear()


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _status.clear()
        print(visible(record.getMessage()), file=sys.stderr, flush=True)


@contextmanager
def showing_log() -> Iterator[None]:
    """Show each stage of the run on standard error."""
    handler, level = _LogHandler(), progress.logger.level
    progress.logger.addHandler(handler)
    progress.logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        progress.logger.setLevel(level)
        progress.logger.removeHandler(handler)


def show(text: object, *, flush: bool = True) -> None:
    _status.clear()
    print(text, flush=flush)


def complain(message: object, word: str = "Error") -> None:
    _status.clear()
    lines = map(visible, f"{word}: {message}".split("\n"))
    print(*lines, sep="\n", file=sys.stderr, flush=True)


def refuse(error: InputError, without: Sequence[str] = ()) -> None:
    """Show the error, with a whole command for each choice. These lack the arguments `without`."""
    if isinstance(error, Ambiguous):
        error.offers = [_command(choice, without) for choice in error.choices]
    complain(error)


def _command(choice: Mapping[str, object], without: Sequence[str]) -> str:
    typed = list(command_line.get() or ())
    for word in without:
        # The same word may also be the value of an option.
        places = [k for k in range(1, len(typed)) if typed[k] == word]
        del typed[min(places, key=lambda k: typed[k - 1].startswith("--"))]
    end = typed.index("--") if "--" in typed else len(typed)
    own = typed[:end]
    if "label" in choice:  # a second --label would add to the first
        pairs = zip(own, ["", *own], strict=False)
        own = [a for a, before in pairs if "--label" not in (a.partition("=")[0], before)]
    words = ["linsep", *own, *flags(choice), *typed[end:]]
    if os.name == "nt":
        from subprocess import list2cmdline  # other systems need not load it

        return list2cmdline(words)
    return shlex.join(words)


def progress_bar(unit: str, *, beside_output: bool = False) -> Any:
    """It shows only on a terminal, and only once the work has taken a while."""
    from tqdm import tqdm  # slow to load, and few commands need it

    # Lines that scroll on the same terminal show the progress, and a bar would cut through them.
    hidden = not sys.stderr.isatty() or (beside_output and sys.stdout.isatty())
    return tqdm(unit=f" {unit}", disable=hidden, delay=0.2, leave=False)
