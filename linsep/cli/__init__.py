"""The command line: the program, the options that commands share, and the exit status."""

import sys


def main() -> None:
    try:
        from linsep.cli.program import run

        sys.exit(run())
    except KeyboardInterrupt:  # while the program was still loading
        sys.exit(130)
