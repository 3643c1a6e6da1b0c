import io
import random

import openpyxl
import pytest

import linsep
from tests.readers.samples import HALF_ADDERS


def workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [["u", "f"], [0.5, 0], [1.5, 1]]:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


SEEDS = HALF_ADDERS | {
    "data.csv": 'id;size;colour;kind\n1;1,5;red;a\n2;-2e3;"dark; red";b\n3;7;red;c\n4;8;blue;a\n',
    "table.md": "| a | b | f |\n|---|---|---|\n| 0 | - | T |\n| 1 | 0 | F |\n",
    "vote.rule": "most = atleast(3, 2*a, s1..s3)  # votes\n(most -> b') xor not c\n",
    "vote.txt": "[3; 2, 1.5, 1/2]",
    "book.xlsx": workbook(),
}
PIECES = [
    *b'01-9 \n\t,;.|"\\#()e\0\xff',
    *(b"\r", b"-1", b"99999999999", b"\xc2\xb2", b".e", b"nan"),
]


def mutated(rng, content):
    data = bytearray(content.encode() if isinstance(content, str) else content)
    for _ in range(rng.randint(1, 4)):
        start, piece = (
            rng.randrange(len(data) + 1),
            rng.choice([*PIECES, b"", b"", data[: rng.randrange(20)]]),
        )
        data[start : start + rng.choice([0, 0, 1, 1, 3, 30])] = (
            [piece] if isinstance(piece, int) else piece
        )
    return bytes(data)


@pytest.mark.parametrize("name", SEEDS)
def test_any_file_gives_an_answer_or_an_input_error(write, name):
    rng, outcomes = random.Random(name), set()
    for _ in range(400):
        try:
            functions = linsep.read(write(name, mutated(rng, SEEDS[name])))
            outcomes.update(result.verdict for result in linsep.check_many(functions))
        except linsep.InputError:
            outcomes.add("refused")
    assert {"refused"} < outcomes <= {"refused", "separable", "not-separable"}
