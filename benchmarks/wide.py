"""Functions too wide to tabulate: python benchmarks/wide.py

Set LINSEP_CORPUS to a folder with public circuits in wide/ to time those too.
"""

import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from measure import duration, header, process, row

ROOT = Path(__file__).parent.parent
FUNCTIONS = [
    ROOT / "proofs/security-council/security-council.rule",
    ROOT / "proofs/united-states/united-states.rule",
    ROOT / "benchmarks/nice.rule",
    "comparator:64",
    "parity:500",
    "majority:501",
    "king and atleast(151, m1..m300)",
]


def multiplier(bits: int) -> str:
    """An array multiplier in BLIF, with every bit of the product as an output."""
    lines = [".inputs " + " ".join(f"{side}{i}" for side in "ab" for i in range(bits))]
    lines.append(".outputs " + " ".join(f"p{k}" for k in range(2 * bits)))
    columns: list[list[str]] = [[] for _ in range(2 * bits + 1)]
    for i in range(bits):
        for j in range(bits):
            lines.append(f".names a{i} b{j} t{i}_{j}\n11 1")
            columns[i + j].append(f"t{i}_{j}")
    lines.append(".names zero")
    for k, column in enumerate(columns[:-1]):
        while len(column) > 1:
            three, name = " ".join([*column, "zero"][:3]), f"n{len(lines)}"
            lines.append(f".names {three} {name}s\n100 1\n010 1\n001 1\n111 1")
            lines.append(f".names {three} {name}c\n11- 1\n1-1 1\n-11 1")
            column[:] = [*column[3:], f"{name}s"]
            columns[k + 1].append(f"{name}c")
        lines.append(f".names {column[0]} p{k}\n1 1")
    return "\n".join([*lines, ".end\n"])


def main() -> None:
    corpus = os.environ.get("LINSEP_CORPUS")
    header("function", "inputs", "verdicts", "time", "peak memory")
    with tempfile.TemporaryDirectory() as folder:
        hard = Path(folder, "multiplier-24.blif")
        hard.write_text(multiplier(24))
        for function in [*FUNCTIONS, *sorted(Path(corpus).glob("wide/*") if corpus else ()), hard]:
            ran = process("-m", "linsep", "check", function, "--json")
            answers = [json.loads(line) for line in ran.output.splitlines()]
            counts = Counter(answer["verdict"].replace("-", " ") for answer in answers)
            verdicts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
            cost = duration(ran.seconds), f"{ran.megabytes:.0f} MB"
            row(f"`{Path(function).name}`", len(answers[0]["inputs"]), verdicts, *cost)


if __name__ == "__main__":
    main()
