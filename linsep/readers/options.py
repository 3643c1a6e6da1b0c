"""What the user says about how to read a function."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    inputs: tuple[str, ...] | None = None
    output: str | None = None
    # For tables and data files. A column is a name or a 1-based number, as text.
    label: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    positive: object = None  # text from the command line, any label from Python
    drop_incomplete: bool = False


DEFAULT_OPTIONS = ReadOptions()
