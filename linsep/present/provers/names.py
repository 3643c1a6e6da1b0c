"""The user's names as identifiers and in comments, where they must stay text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from importlib.resources import files

_LONGEST = 60
# The letters beyond ASCII that Coq reads: Latin, Greek, Cyrillic, kana, Han and Hangul.
_LETTERS = "À-ÖØ-öø-žΑ-ΡΣ-Ωά-ώЁА-яёぁ-ゖァ-ヺ一-龥가-힣"
_NOT_IN_A_NAME = re.compile(f"[^A-Za-z0-9_{_LETTERS}]+")


def printable(text: str) -> str:
    """A space in place of each line break, control character and mark that reorders text."""
    return "".join(character if character.isprintable() else " " for character in text)


class Identifiers:
    """A different identifier for each input and definition, as like its name as the prover allows.

    `preludes/PROVER.words` lists the prover's keywords, and then the words of our own that an
    identifier could hide.
    """

    def __init__(self, prover: str, inputs: Sequence[str], defined: Iterable[str] = ()) -> None:
        words = files(__package__).joinpath("preludes", f"{prover}.words").read_text("utf-8")
        self._quotes = {"lean": "«{}»", "coq": "{}", "smt2": "|{}|"}[prover]
        self._words: dict[str, str] = {}
        self._inputs = inputs
        wishes = {name: _word(name) for name in [*inputs, *defined]}
        taken = set(words.split())
        # Those that need no change choose first.
        for name in sorted(wishes, key=lambda name: wishes[name] != name or name in taken):
            word = wishes[name]
            if word in taken:
                word += "_"
            while word in taken:
                word += str(len(taken))
            taken.add(word)
            self._words[name] = word

    def __getitem__(self, name: str) -> str:
        word = self._words[name]
        return word if word.isascii() else self._quotes.format(word)

    @property
    def inputs(self) -> list[str]:
        return [self[name] for name in self._inputs]

    @property
    def renamed(self) -> list[str]:
        """A sentence on the names that had to change, if any did."""
        changes = [f"{word} is {name}" for name, word in self._words.items() if word != name]
        return [f"Renamed: {', '.join(changes)}."] if changes else []


def _word(name: str) -> str:
    pieces = _NOT_IN_A_NAME.split(unicodedata.normalize("NFKC", name))
    word = "_".join(filter(None, pieces))[:_LONGEST]
    return word if word[:1].isalpha() else f"x{word}"
