"""`check --each`: a function on each line of a file, answered as a stream."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import NamedTuple

from linsep.cli import status, terminal
from linsep.errors import InputError
from linsep.kernel import FORMAT
from linsep.present.wording import visible
from linsep.questions.check.answer import Result
from linsep.questions.check.api import Checking
from linsep.questions.check.bulk import CHUNK, chunks
from linsep.questions.check.summary import closing_count, status_of, summary_line
from linsep.questions.reading import Reader
from linsep.readers.decoding import STANDARD_INPUT, opened
from linsep.runtime.limits import MAX_FILE_BYTES
from linsep.runtime.workers import checked_jobs, in_order


class _Entry(NamedTuple):
    text: str
    verdict: str  # or "error"
    status: int


def _lines(path: str) -> Iterator[tuple[int, str]]:
    with opened(path) as stream:
        lines = TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "replace")
        for number, line in enumerate(iter(partial(lines.readline, MAX_FILE_BYTES), ""), 1):
            if len(line) == MAX_FILE_BYTES:
                raise InputError(
                    f"{path}:{number}: the line passes {MAX_FILE_BYTES >> 20} MB, the limit."
                )
            if text := line.partition("#")[0].strip():
                yield number, text


class Each(NamedTuple):
    checking: Checking
    reader: Reader
    expect: str | None
    as_json: bool

    def _entry(self, result: Result) -> _Entry:
        text = result.to_json() if self.as_json else summary_line(result)
        return _Entry(text, result.verdict, status_of(result, self.expect))

    def _answer(self, number: int, text: str) -> list[_Entry]:
        try:
            if text == STANDARD_INPUT:
                raise InputError("A line cannot name standard input. Write ? for a don't-care.")
            found = self.reader.all(text)
            return [self._entry(self.checking.answer(output)) for output in found]
        except InputError as error:
            entry = {"format": FORMAT, "question": "check", "error": str(error), "line": number}
            said = f"line {number}: error: {visible(str(error).partition(chr(10))[0])}"
            return [_Entry(json.dumps(entry) if self.as_json else said, "error", status.BAD_INPUT)]

    def answer_chunk(self, lines: list[tuple[int, str]]) -> list[_Entry]:
        return [entry for line in lines for entry in self._answer(*line)]

    def run(self, path: str, jobs: int) -> int:
        jobs = checked_jobs(jobs)
        verdicts: Counter[str] = Counter()
        statuses: set[int] = set()
        awaited = not Path(path).is_file()  # a script may wait for each answer before it writes on
        with terminal.progress_bar("functions", beside_output=True) as bar:
            for entries in in_order(
                self.answer_chunk, chunks(_lines(path), CHUNK if jobs > 1 else 1), jobs
            ):
                for entry in entries:
                    sys.stdout.write(entry.text + "\n")
                    verdicts[entry.verdict] += 1
                    statuses.add(entry.status)
                if awaited:
                    sys.stdout.flush()
                bar.update(len(entries))
        sys.stdout.flush()
        if not verdicts:
            raise InputError(f"{path} holds no function. Write one on each line.")
        if not self.as_json:
            terminal.show(closing_count(verdicts))
        return status.worst(statuses)
