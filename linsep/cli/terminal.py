"""Standard output and standard error."""

import codecs
import sys
import unicodedata
from io import TextIOWrapper
from typing import Any

from linsep.present.wording import visible

_PLAIN = {"≥": ">=", "≤": "<=", "≈": "~", "·": "*", "×": "x", "│": "|", "–": "-", "′": "'"}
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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="linsep")


def show(text: object) -> None:
    print(text, flush=True)


def complain(message: object, word: str = "Error") -> None:
    lines = map(visible, f"{word}: {message}".split("\n"))
    print(*lines, sep="\n", file=sys.stderr, flush=True)


def progress_bar(unit: str, *, beside_output: bool = False) -> Any:
    """It shows only on a terminal, and only once the work has taken a while."""
    from tqdm import tqdm

    # Lines that scroll on the same terminal show the progress, and a bar would cut through them.
    hidden = not sys.stderr.isatty() or (beside_output and sys.stdout.isatty())
    return tqdm(unit=f" {unit}", disable=hidden, delay=0.2, leave=False)
