"""Writes docs/api.md from the docstrings: python tools/build_api_page.py"""

import ast
import dataclasses
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import linsep
from linsep.answers.reading import Reading
from linsep.errors import Ambiguous
from linsep.sklearn import LinearSeparator

PAGE = Path(__file__).parent.parent / "docs/api.md"
OPENING = """\
<!-- Made from the docstrings by tools/build_api_page.py. Edit those, and run it. -->
# Python API

Every name here is in `linsep`, unless its heading gives another module. For an introduction, see
[research scripts](research.md).

A *unit* is one perceptron. A *core* is a set of rows which shows that the convex hulls of the two
classes meet. A score of exactly 0 gives 1 under `convention="ge"`, and 0 under `"gt"`.

`function` is any [function](inputs.md) or [table](data.md), or the points `X` with labels `y`.
`**reading` stands for the keywords that say how to [read](data.md#options) and
[show](teaching.md#match-your-textbook) it: {reading}.

The examples assume these imports:

```pycon
>>> import linsep, pathlib
>>> from linsep.sklearn import LinearSeparator

```
"""
# Fields that hold a search's raw findings. Users read the properties that are built on them.
INTERNAL = {"attempt", "bound", "decision", "evidence", "experiment", "failures", "found", "model"}
INTERNAL |= {"has_write_up", "run", "stopped"}
PUBLIC_CALL = re.compile(rf"(?<![\w.])({'|'.join(filter(str.islower, linsep.__all__))})\(")


def source_of(thing: Any) -> Any:
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def signature(name: str, function: Any) -> str:
    """Without annotations and without `self`."""
    parameters = [
        p.replace(annotation=p.empty, default=... if inspect.isfunction(p.default) else p.default)
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]
    return f"{name}{inspect.Signature(parameters)}".replace("=Ellipsis", "=...")


def described(thing: Any) -> str:
    """The docstring as Markdown. Examples and NumPy-style sections are set as code."""
    text = ast.get_docstring(source_of(thing)) or ""  # `__doc__` may be generated
    text, _, example = text.partition(">>> ")
    text, *sections = re.split(
        r"\n(?=\w+\n---)", text.removesuffix("Examples\n--------\n"), maxsplit=1
    )
    parts = [text.strip(), *(f"```text\n{section.strip()}\n```" for section in sections)]
    if example:
        example = re.sub(r">>> import linsep(, pathlib)?\n", "", f">>> {example}")
        example = PUBLIC_CALL.sub(r"linsep.\1(", example)
        parts.append(f"```pycon\n{example}\n\n```")
    return "\n\n".join(filter(None, parts))


def members(kind: type) -> dict[str, tuple[str, str]]:
    """Each public field, property and method that linsep defines, with its usage and summary."""
    found = {}
    if dataclasses.is_dataclass(kind):
        found = {field.name: (field.name, "") for field in dataclasses.fields(kind)}
    for base in reversed(kind.__mro__):
        for name, value in vars(base).items() if base.__module__.startswith("linsep") else ():
            if isinstance(value, property | cached_property):
                usage = name
            elif inspect.isfunction(value) and value.__module__.startswith("linsep"):
                usage = signature(name, value) if name[0] != "_" else name
            else:
                continue
            summary = " ".join(inspect.cleandoc(value.__doc__ or "").partition(">>> ")[0].split())
            found[name] = usage, summary or found.get(name, ("", ""))[1]
    return {name: found[name] for name in sorted(found.keys() - INTERNAL) if name[0] != "_"}


def table(entries: list[tuple[str, str]]) -> Iterator[str]:
    rows = [
        f"| `.{usage}` | {summary.replace('|', '&#124;')} |"
        for usage, summary in entries
        if summary
    ]
    if rows:
        yield "\n".join(["| member | meaning |", "| --- | --- |", *rows])
    if bare := [f"`.{usage}`" for usage, summary in entries if not summary]:
        yield f"{'Also' if rows else 'Members'}: {', '.join(bare)}."


def results(kinds: list[type]) -> Iterator[str]:
    """A member that most results have, with one meaning, is described once."""
    each = [list(members(kind).values()) for kind in kinds]
    shared = {e for entries in each for e in entries if e[1] and sum(e in o for o in each) >= 4}
    yield "## Results\n\nMany results share the members in this table."
    yield "A member described nowhere here is the [JSON key](certificates.md) of the same name."
    yield from table(sorted(shared))
    for kind, entries in zip(kinds, each, strict=True):
        yield f"### `{kind.__name__}`"
        yield described(kind)
        yield from table([(e[0].partition("(")[0], "") if e in shared else e for e in entries])


def blocks() -> Iterator[str]:
    public = [getattr(linsep, name) for name in linsep.__all__]
    reading = Reading.__annotations__
    yield OPENING.format(reading=", ".join(f"`{name}`" for name in reading)).strip()
    yield "## Functions"
    for function in filter(inspect.isfunction, public):
        yield f"### `{function.__name__}`"
        yield f"`{signature(f'linsep.{function.__name__}', function)}`"
        yield described(function)
    kinds = list(filter(inspect.isclass, public))
    errors = [kind for kind in kinds if issubclass(kind, Exception)]
    yield from results([kind for kind in kinds if kind not in errors])
    yield "## Errors"
    for error in (*errors, Ambiguous):
        yield f"### `{'linsep.errors.' if error is Ambiguous else ''}{error.__name__}`"
        summary = described(error).partition("\n\n")[0]  # the rest is for code that raises it
        yield f"{summary} A subclass of `{error.__mro__[1].__name__}`."
    yield "## scikit-learn\n\n### `linsep.sklearn.LinearSeparator`"
    yield described(LinearSeparator)
    yield from table([entry for entry in members(LinearSeparator).values() if entry[1]])


def text() -> str:
    return "\n\n".join(filter(None, blocks())) + "\n"


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
