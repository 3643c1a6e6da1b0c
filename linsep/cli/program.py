"""The `linsep` command. It turns every expected failure into a message and an exit status."""

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from linsep.cli import status, terminal
from linsep.errors import InputError, Undecided, did_you_mean
from linsep.runtime.interrupts import dependable_ctrl_c

_COMMANDS = (
    "check prove constraints verify plot train network degree closest census rosenblatt list"
)
_ELSEWHERE = {
    "prove": "linsep.questions.check.prove_command",
    "plot": "linsep.questions.check.plot_command",
    "list": "linsep.cli.named_functions",
}


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS.split()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS.split():
            guess = did_you_mean(cmd_name, _COMMANDS.split())
            ctx.fail(
                "No such command "
                f"{cmd_name!r}.{guess or ' To decide a function, run: linsep check'}"
            )
        command: click.Command = import_module(
            _ELSEWHERE.get(cmd_name, f"linsep.questions.{cmd_name}.command")
        ).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # Python flushes once more as it exits, and would complain then.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return status.CLOSED_PIPE


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="linsep")
def _program() -> None:
    """Can a single perceptron compute this? Exact answers, with proofs.

    \b
    Examples:
      linsep prove xor
      linsep check majority:5 "a and not b" 0110
      linsep check iris.csv --json > answers.json
      linsep verify answers.json

    \b
    Exit status:
      0  answered, either way
      1  --expect was not met, or verify rejected
      2  bad input or usage
      3  undecided in the time allowed
    """


def run(arguments: Sequence[str] | None = None) -> int:
    terminal.prepare()
    try:
        with warnings.catch_warnings(), dependable_ctrl_c():
            warnings.showwarning = lambda message, *_: terminal.complain(message, "Warning")
            return int(_program.main(arguments, "linsep", standalone_mode=False) or status.ANSWERED)
    except click.ClickException as error:
        error.show()
        return status.BAD_INPUT
    except InputError as error:
        terminal.complain(error)
        return status.BAD_INPUT
    except Undecided as error:
        terminal.complain(error, "Undecided")
        return status.UNDECIDED
    except MemoryError:
        terminal.complain("memory ran out.", "Undecided")
        return status.UNDECIDED
    except click.Abort:
        terminal.complain("no verdict was reached.", "Interrupted")
        return status.INTERRUPTED
    except OSError as error:
        terminal.complain(error)
        return status.BAD_INPUT


def main() -> None:
    sys.exit(run())
