"""Reading files of answers, and the checker as a program of its own."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from io import TextIOWrapper
from typing import Any

from linsep.kernel.answers import check, describe
from linsep.kernel.errors import CertificateError, TooLarge, need

ACCEPTED, REJECTED, MISUSED, UNDECIDED = 0, 1, 2, 3
DECODER = json.JSONDecoder(parse_float=str)  # a decimal keeps its exact value
NOT_BLANK = re.compile(r"\S")


def json_values(lines: TextIOWrapper) -> Iterator[Any]:
    """A line at a time while each holds a whole value, and from then on all the rest at once."""
    for line in lines:
        if line.isspace():
            continue
        try:
            value = DECODER.decode(line)
        except json.JSONDecodeError:
            text, position = line + lines.read(), 0
            while start := NOT_BLANK.search(text, position):
                value, position = DECODER.raw_decode(text, start.start())
                yield value
        else:
            yield value


def read_answers(stream: Any) -> Iterator[Any]:
    """The answers in a binary stream: one on each line, laid out over several, or in a list."""
    lines = TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "replace")
    empty = True
    try:
        for value in json_values(lines):
            for answer in value if isinstance(value, list) else [value]:
                empty = False
                yield answer
    except (ValueError, RecursionError) as error:
        raise CertificateError(f"this is not JSON ({error})") from None
    need(not empty, "the file holds no answer")


def check_file(path: str) -> int:
    status = ACCEPTED
    with open(path, "rb") as stream:
        for answer in read_answers(stream):
            try:
                claims = check(answer)
            except TooLarge as error:
                print(f"undecided: too large to check: {error}")
                status = UNDECIDED
                continue
            print(f"accepted: {describe(answer)}")
            for claim in claims:
                print(f"  {claim}")
    return status


def main(paths: Sequence[str]) -> int:
    if not paths:
        print("usage: python checker.py ANSWER.json ...", file=sys.stderr)
        return MISUSED
    try:
        return max(check_file(path) for path in paths)
    except CertificateError as error:
        print(f"rejected: {error}".encode("ascii", "backslashreplace").decode())
        return REJECTED
    except OSError as error:
        print(error, file=sys.stderr)
        return MISUSED
