"""The exceptions that users meet. The checker has its own, `CertificateError`."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message gives the place, the cause and the mend."""


class Undecided(Exception):
    """No verdict: time or memory ran out. The message says which."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest known word; or nothing."""
    from difflib import get_close_matches

    spelling = {name.casefold(): name for name in known}
    folded = word.casefold()
    # Swapped letters are the commonest typo, and difflib ranks them low in short words.
    near = [name for name in spelling if sorted(name) == sorted(folded)]
    near = near or get_close_matches(folded, spelling, n=1)
    return f" Did you mean {spelling[near[0]]!r}?" if near else ""


def quoted(text: str, width: int = 40) -> str:
    """The user's text as a message shows it: in quotes, escaped and cut short."""
    return repr(text if len(text) <= width else text[: width - 3] + "...")


def missing_package(package: str, purpose: str) -> InputError:
    return InputError(
        f"{purpose} needs a package that is not installed. Run: pip install {package}"
    )
