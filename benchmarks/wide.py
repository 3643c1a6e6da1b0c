"""Functions too wide to tabulate.

Set LINSEP_CORPUS to a folder with public circuits in wide/ to time those too.
"""

import json
import os
import random
import tempfile
from collections import Counter
from pathlib import Path

from measure import duration, header, process, row, run, target

ROOT = Path(__file__).parent.parent
FUNCTIONS: list[Path | str] = [
    ROOT / "proofs/security-council/security-council.rule",
    ROOT / "proofs/united-states/united-states.rule",
    ROOT / "benchmarks/nice.rule",
    "comparator:64",
    "comparator:1000",
    "parity:500",
    "majority:501",
    "king and atleast(151, m1..m300)",
]


def fund(members: int) -> str:
    """Three fifths of the members, holding 85% of the votes, which fall off steeply."""
    votes = ", ".join(f"{round(830_000 / k**1.07) + 1_300}*m{k}" for k in range(1, members + 1))
    return f"atleast(60%, m1..m{members}) and atleast(85%, {votes})\n"


def wires(n: int) -> str:
    """An AIGER file with each input wired to an output."""
    return f"aig {n} {n} 0 {n} 0\n" + "".join(f"{2 * k}\n" for k in range(1, n + 1))


def sparse_pla(n: int, outputs: int) -> str:
    """Each output is one input."""
    cubes = [
        f"{'-' * k}1{'-' * (n - 1 - k)} {'0' * k}1{'0' * (outputs - 1 - k)}" for k in range(outputs)
    ]
    return "\n".join([f".i {n}", f".o {outputs}", *cubes, ".e\n"])


def add_up(columns: list[list[str]], lines: list[str]) -> list[str]:
    """Adds full adders in BLIF to `lines`, and returns the bits of the sum, lowest first."""
    lines.append(".names zero")
    for column, following in zip(columns, [*columns[1:], []], strict=True):
        while len(column) > 1:
            three, name = " ".join([*column, "zero"][:3]), f"n{len(lines)}"
            lines.append(f".names {three} {name}s\n100 1\n010 1\n001 1\n111 1")
            lines.append(f".names {three} {name}c\n11- 1\n1-1 1\n-11 1")
            column[:] = [*column[3:], f"{name}s"]
            following.append(f"{name}c")
    return [column[0] for column in columns]


def majority_of_adders(n: int) -> str:
    inputs = [f"x{i}" for i in range(n)]
    lines = [f".inputs {' '.join(inputs)}", ".outputs y", ".names r0\n1"]
    random.Random(0).shuffle(inputs)
    total = add_up([inputs, *([] for _ in range(n.bit_length() - 1))], lines)
    for k, bit in enumerate(total):
        cubes = "11 1" if n // 2 + 1 >> k & 1 else "00 0"
        lines.append(f".names {bit} r{k} r{k + 1}\n{cubes}")
    return "\n".join([*lines, f".names r{len(total)} y\n1 1", ".end\n"])


def multiplier(bits: int) -> str:
    """An array multiplier, with every bit of the product as an output."""
    lines = [".inputs " + " ".join(f"{side}{i}" for side in "ab" for i in range(bits))]
    lines.append(".outputs " + " ".join(f"p{k}" for k in range(2 * bits)))
    columns: list[list[str]] = [[] for _ in range(2 * bits)]
    for i in range(bits):
        for j in range(bits):
            lines.append(f".names a{i} b{j} t{i}_{j}\n11 1")
            columns[i + j].append(f"t{i}_{j}")
    product = add_up(columns, lines)
    lines += [f".names {bit} p{k}\n1 1" for k, bit in enumerate(product)]
    return "\n".join([*lines, ".end\n"])


GENERATED = {
    "fund-190.rule": fund(190),
    "sparse-26.pla": sparse_pla(26, 20),
    "sparse-27.pla": sparse_pla(27, 20),
    "wires-100000.aig": wires(100_000),
    "majority-of-adders-301.blif": majority_of_adders(301),
    "multiplier-24.blif": multiplier(24),
}
TARGET_SECONDS = {"fund-190.rule": 3, "comparator:1000": 20, "wires-100000.aig": 30}


def time_each(title: str, functions: list) -> None:
    header(title, "inputs", "verdicts", "time", "peak memory")
    for function in functions:
        ran = process("-m", "linsep", "check", function, "--json")
        answers = [json.loads(line) for line in ran.output.splitlines()]
        counts = Counter(answer["verdict"].replace("-", " ") for answer in answers)
        verdicts = ", ".join(f"{count:,} {word}" for word, count in sorted(counts.items()))
        inputs = len({name for answer in answers for name in answer["inputs"]})
        name = Path(function).name
        row(f"`{name}`", f"{inputs:,}", verdicts, duration(ran.seconds), f"{ran.megabytes:.0f} MB")
        target(name, ran.seconds, TARGET_SECONDS.get(name), duration)


def rules(_) -> None:
    time_each("rule", FUNCTIONS)


def generated(_) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in GENERATED.items():
            Path(folder, name).write_text(text)
        time_each("generated file", [Path(folder, name) for name in GENERATED])


def public(_) -> None:
    time_each("public circuit", sorted(Path(os.environ["LINSEP_CORPUS"]).glob("wide/*")))


if __name__ == "__main__":
    sections = {"rules": rules, "generated": generated}
    if os.environ.get("LINSEP_CORPUS"):
        sections["public"] = public
    run(__doc__, sections)
