"""Naming many inputs briefly."""

import re
from collections.abc import Iterable

_NUMBERED = re.compile(r"(.*?)(0|[1-9][0-9]{0,8})(\D*)", re.DOTALL)


def runs(names: Iterable[str]) -> list[list[str]]:
    """The names in order, with neighbours that count up by one (h1, h2, h3) kept together."""
    found: list[list[str]] = []
    expected = None
    for name in names:
        if name == expected:
            found[-1].append(name)
        else:
            found.append([name])
        match = _NUMBERED.fullmatch(name) if len(name) < 200 else None
        expected = f"{match[1]}{int(match[2]) + 1}{match[3]}" if match else None
    return found


def ranges(names: Iterable[str]) -> list[str]:
    """The names with each run of four or more written as a range, such as h1–h218."""
    return [
        text for run in runs(names) for text in ([f"{run[0]}–{run[-1]}"] if len(run) > 3 else run)
    ]


def natural_key(name: str) -> list[tuple[int, str]]:
    """A sort key that puts x2 before x10."""
    parts = re.split(r"([0-9]+)", name)
    return [(len(p.lstrip("0")), p.lstrip("0")) if k % 2 else (0, p) for k, p in enumerate(parts)]
