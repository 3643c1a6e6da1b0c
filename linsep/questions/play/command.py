"""`linsep play`."""

import os
import tempfile
import webbrowser
from pathlib import Path
from typing import Any

import click

from linsep.answers.runner import Runner
from linsep.commands import options, request, terminal
from linsep.model.answers import ConventionName
from linsep.questions.play.answer import (
    PLAY_SECONDS,
    Page,
    first_question,
    page_of,
    refuse_other_format,
)
from linsep.runtime.files import refuse_to_replace


@options.function_command("play")
@options.function
@click.option("-o", "path", metavar="FILE", help="Write the page to FILE, and do not open it.")
@options.convention
@options.timeout(PLAY_SECONDS)
@options.as_json
@options.reading
def command(
    function: str,
    path: str | None,
    convention: ConventionName,
    timeout: float,
    as_json: bool,
    **given: Any,
) -> None:
    """Make a page on which to drag the line and watch it learn.

    \b
    Examples:
      linsep play xor -o xor.html
      linsep play majority:3 --bipolar --notation threshold -o cube.html
    """
    if path is not None:
        refuse_other_format(path)
        refuse_to_replace(function, path)
    checked = Runner(request.take_reader(given), function).answer(
        first_question(convention, timeout)
    )
    request.warn_of(checked.notes)
    page = page_of(checked, timeout)
    if path is not None:
        page.save(path)
    if as_json:
        terminal.show(page.to_json())
    elif path is None:
        _open_in_browser(page)


def _open_in_browser(page: Page) -> None:
    # The browser reads the file after this program has ended, so it must stay.
    descriptor, path = tempfile.mkstemp(prefix="linsep-", suffix=".html")
    os.close(descriptor)
    page.save(path)
    if webbrowser.open(Path(path).as_uri()):
        terminal.show(f"Opened {path} in the browser.")
    else:
        terminal.show(f"No browser was found. The page is in {path}.")
