"""The command line: arguments, printing and exit status."""

from linsep.cli.program import main

__all__ = ["main"]
