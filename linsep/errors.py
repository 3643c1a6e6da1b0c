"""The exceptions that users meet, and the wording of their messages.

The checker has its own exception, `CertificateError`.
"""

import re
import shlex
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from functools import wraps
from numbers import Integral
from os import PathLike, fspath
from typing import Any, ParamSpec, TypeVar

Choice = TypeVar("Choice")
Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

# What followed `linsep` on the command line. None in a call from Python.
command_line: ContextVar[Sequence[str] | None] = ContextVar("command_line", default=None)

_OPPOSITE_FLAGS = {"header": "no-header", "comments": "no-comments", "day_first": "month-first"}
_FLAG_AND_KEYWORD = re.compile(r"(--[a-z-]+(?: [a-z]+)?) \((\w+=[^(),]*?)(?: in Python)?\)")
_READING_FLAG = re.compile(
    r"(?<!\S)--(inputs|output|label|ignore|keep|categorical|positive|header|sheet|encoding)\b"
)
_ADDED_UP = ("ignore", "keep", "categorical")


class InputError(ValueError):
    """Bad input. The message gives the place, the cause and how to fix it.

    It may write an option as `--rate (rate=)`, or a reading option by its flag alone. The user
    sees the flag on the command line and the keyword in Python.

    >>> str(InputError("--rate (rate=) is 0, and --label is missing."))
    'rate= is 0, and label= is missing.'
    """

    def __str__(self) -> str:
        if command_line.get() is not None:
            return _FLAG_AND_KEYWORD.sub(r"\1", super().__str__())
        return _READING_FLAG.sub(r"\1=", _FLAG_AND_KEYWORD.sub(r"\2", super().__str__()))


class Ambiguous(InputError):
    """A table can be read in several ways. `.choices` lists the options that would settle it.

    Each of the `choices` is one set of keywords that does, the likeliest first. The message gives
    the cause only, since whoever shows it adds the commands or calls.

    >>> Ambiguous("Which column is the label?", choices=[{"label": "Survived"}]).choices
    [{'label': 'Survived'}]
    """

    def __init__(self, message: str, choices: Iterable[Mapping[str, object]] = ()) -> None:
        super().__init__(message)
        self.choices = [dict(choice) for choice in choices]
        self.offers: list[str] = []  # the whole command or call for each choice

    @property
    def cause(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        if self.offers:
            lead = "this" if len(self.offers) == 1 else "one of these, the likeliest first"
            return "\n".join([self.cause, f"Run {lead}:", *self.offers])
        options = " or ".join(map(spelled, self.choices))
        return f"{self.cause} Say {options}." if options else self.cause


class Undecided(Exception):
    """Raised in place of a verdict when time or memory ran out. The message says which."""


def merged(given: Mapping[str, Any], choice: Mapping[str, Any]) -> dict[str, Any]:
    """Options with a choice made. Columns to ignore, keep or read as categories are added up."""
    options = {**given, **choice}
    for key in _ADDED_UP:
        if key in choice:
            options[key] = list(dict.fromkeys([*listed(given.get(key)), *listed(choice[key])]))
    return options


def listed(values: Any) -> list[Any]:
    """The values of an option that takes one or several."""
    if values is None:
        return []
    return [values] if isinstance(values, str) or not isinstance(values, Iterable) else list(values)


def flags(choice: Mapping[str, Any]) -> list[str]:
    """Options as the arguments of a command."""
    words = []
    for key, value in choice.items():
        flag = f"--{key.replace('_', '-')}"
        if isinstance(value, bool):
            words.append(flag if value else f"--{_OPPOSITE_FLAGS[key]}")
        elif key == "inputs":
            words += [flag, ",".join(map(str, listed(value)))]
        else:
            words += [word for each in listed(value) for word in (flag, str(each))]
    return words


def spelled(choice: Mapping[str, Any]) -> str:
    """Options as the user would type them: flags in a command, and keywords in Python.

    >>> spelled({"ignore": ["id"], "header": False})
    "ignore='id', header=False"
    """
    if command_line.get() is not None:
        return shlex.join(flags(choice))
    lists = {k: v for k, v in choice.items() if k in _ADDED_UP and isinstance(v, list)}
    single = {k: v[0] for k, v in lists.items() if len(v) == 1}
    return ", ".join(f"{key}={value!r}" for key, value in {**choice, **single}.items())


def option(name: str, on: bool = True) -> str:
    """The name of an option, as the user would type it."""
    return f"{name}=" if command_line.get() is None else flags({name: on})[0]


def offers_calls(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Makes a public function's refusals end with the calls that would be answered."""

    @wraps(function)
    def offering(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        try:
            return function(*arguments, **keywords)
        except Ambiguous as refusal:
            if command_line.get() is not None:  # the program offers whole commands
                raise
            data = ["X", "y"] if len(arguments) > 1 or "y" in keywords else ["data"]
            own = [repr(_shown(value, name)) for value, name in zip(arguments, data, strict=False)]
            shown = {key: _shown(value, key) for key, value in keywords.items()}
            refusal.offers = [
                f"linsep.{function.__name__}({', '.join([*own, spelled(merged(shown, choice))])})"
                for choice in refusal.choices
            ]
            raise

    return offering


class _Variable:
    """Stands for an argument that cannot be typed out, and prints as its bare name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


def _shown(value: Any, name: str) -> Any:
    """An argument for an offered call: itself if it can be typed, and otherwise a name for it."""
    if isinstance(value, PathLike):
        return fspath(value)
    if value is None or type(value) in (str, int, float, bool):
        return value
    if name not in ("X", "y", "data") and isinstance(value, list | tuple):
        return value
    return _Variable(name)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest known word; or nothing."""
    from difflib import get_close_matches  # only a failing run pays for this import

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


def whole_number(value: object, option: str, least: int, most: int | None = None) -> int:
    """An option that is an integer of Python or NumPy, within its range."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    allowed = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
    raise InputError(f"{option} must be a whole number {allowed}, not {value!r:.40}.")


def switch(value: object, keyword: str) -> bool:
    """An option that is on or off. Any word would pass as true, so none is allowed."""
    if type(value) is bool or (isinstance(value, Hashable) and value in (True, False, None)):
        return bool(value)
    raise InputError(f"{keyword}= is True or False, not {value!r:.40}.")


def one_of(value: Choice, option: str, choices: Sequence[Choice]) -> Choice:
    if (type(value) is str or isinstance(value, Hashable)) and value in choices:
        return value
    *others, last = map(repr, choices)
    raise InputError(f"{option} is {', '.join(others)} or {last}, not {value!r:.40}.")
