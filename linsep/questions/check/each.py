"""`check --each`: a function on each line of a file, answered as a stream."""

import json
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import partial
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from linsep.answers.reading import Reader
from linsep.answers.runner import settled_outputs
from linsep.commands import terminal
from linsep.errors import Ambiguous, InputError, command_line
from linsep.kernel import FORMAT
from linsep.model.numbers import counted
from linsep.present.wording import visible
from linsep.questions.check.answer import Checking, Result
from linsep.questions.check.bulk import Answered, Read, answer_all, answer_one, chunks
from linsep.questions.check.summary import closing_count, status_of, summary_line
from linsep.readers.decoding import STANDARD_INPUT, codec_name, opened
from linsep.runtime.limits import MAX_FILE_BYTES
from linsep.runtime.progress import Stage
from linsep.runtime.workers import checked_jobs, map_in_order

_Line = tuple[int, str]  # its number and its text


class _Entry(NamedTuple):
    text: str
    verdict: str  # or "error"
    status: int


def _lines(path: str, encoding: str | None) -> Iterator[_Line]:
    with opened(path) as stream:
        found = json.detect_encoding(stream.peek(4))  # which shows UTF-16 and UTF-32 for certain
        named = codec_name(encoding or found)
        plain = found == "utf-8" and not named.startswith("utf")
        lines = TextIOWrapper(stream, named if plain else found, "replace")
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

    def _read(self, lines: Iterable[_Line]) -> Iterator[tuple[int, Read]]:
        """Each function with the number of its line, which may name a file of several."""
        question = self.checking.question
        for number, text in lines:
            try:
                if text == STANDARD_INPUT:
                    raise InputError("A line cannot name standard input. Write ? for a don't-care.")
                for output in settled_outputs(question, self.reader, text):
                    yield number, output.build()
            except InputError as error:
                yield number, error

    def _entry(self, number: int, answer: Answered) -> _Entry:
        if isinstance(answer, Result):
            text = answer.to_json() if self.as_json else summary_line(answer)
            return _Entry(text, answer.verdict, status_of(answer, self.expect))
        if self.as_json:
            entry = {"format": FORMAT, "question": "check", "error": str(answer), "line": number}
            return _Entry(json.dumps(entry), "error", terminal.BAD_INPUT)
        message = str(answer)
        first_line = (
            message.replace("\n", " ")
            if isinstance(answer, Ambiguous)
            else message.partition("\n")[0]
        )
        return _Entry(f"line {number}: error: {visible(first_line)}", "error", terminal.BAD_INPUT)

    def _one_by_one(self, lines: Iterable[_Line]) -> Iterator[_Entry]:
        for number, function in self._read(lines):
            yield self._entry(number, answer_one(self.checking, function))

    def _in_batches(self, lines: Iterable[_Line]) -> Iterator[_Entry]:
        numbers: deque[int] = deque()  # of the functions that are read and not yet answered

        def functions() -> Iterator[Read]:
            for number, function in self._read(lines):
                numbers.append(number)
                yield function

        for answer in answer_all(self.checking, functions()):
            yield self._entry(numbers.popleft(), answer)

    def answer_chunk(self, lines: list[_Line]) -> list[_Entry]:
        command_line.set(command_line.get() or ())  # a worker's messages name flags too
        return list(self._in_batches(lines))

    def run(self, path: str, jobs: int) -> int:
        jobs, lines = checked_jobs(jobs), _lines(path, self.reader.options.encoding)
        awaited = not Path(path).is_file()  # a script may wait for each answer before it writes on
        entries = self._one_by_one(lines) if awaited else self._in_batches(lines)
        if jobs > 1:
            entries = chain.from_iterable(map_in_order(self.answer_chunk, chunks(lines), jobs))
        verdicts: Counter[str] = Counter()
        statuses: set[int] = set()
        # The stages of each function are inside this one, and so stay out of the log.
        with (
            Stage("each", path) as stage,
            terminal.progress_bar("functions", beside_output=True) as bar,
        ):
            for entry in entries:
                sys.stdout.write(entry.text + "\n")
                verdicts[entry.verdict] += 1
                statuses.add(entry.status)
                if awaited:
                    sys.stdout.flush()
                bar.update(1)
            stage.outcome = counted(verdicts.total(), "function")
        sys.stdout.flush()
        if not verdicts:
            raise InputError(f"{path} holds no function. Write one on each line.")
        if not self.as_json:
            terminal.show(closing_count(verdicts))
        return terminal.worst_status(statuses)
