"""Choosing the reader for a file: by its suffix, or else by how it starts."""

import re
from pathlib import Path

from linsep.errors import InputError
from linsep.readers.decoding import STANDARD_INPUT, decoded, file_bytes
from linsep.readers.options import LazyFunction, ReadOptions
from linsep.readers.text import read_text

_KINDS = {".pla": "pla", ".blif": "blif", ".aig": "aiger", ".aag": "aiger", ".truth": "truth"}
_KINDS |= {".rule": "rule", ".csv": "table", ".tsv": "table", ".md": "table"}
_KINDS |= {".xlsx": "workbook", ".xlsm": "workbook"}
_ELSEWHERE = dict.fromkeys((".xls", ".ods", ".numbers", ".parquet"), "Save it as .xlsx or .csv.")
_ELSEWHERE |= dict.fromkeys((".json", ".jsonl"), "For a saved answer, run linsep verify.")
_SIGNS = {
    "pla": r"^[ \t]*\.[io][ \t]+[0-9]",
    "blif": r"^[ \t]*\.(model|inputs|names)\b",
    "aiger": r"\Aaag [0-9]",
    "rule": r"^[^#\n,;]*\batleast\(|\A(\s*#.*\n)*\s*\w+[ \t]*=[ \t]*[\w(~!¬]",
}


def read_file(path: str | Path, options: ReadOptions) -> list[LazyFunction]:
    source = "standard input" if path == STANDARD_INPUT else str(path)
    suffix = Path(path).suffix.lower()
    data = file_bytes(path)
    if not data:
        raise InputError(f"{source} is empty.")
    if suffix in _ELSEWHERE:
        raise InputError(f"{source}: a {suffix} file is not a function. {_ELSEWHERE[suffix]}")
    kind = _KINDS.get(suffix) or {b"PK\3\4": "workbook", b"aig ": "aiger"}.get(data[:4])
    text = "" if kind in ("workbook", "aiger") else decoded(data, source)
    kind = kind or _kind_of(text)
    if kind in ("table", "workbook"):
        from linsep.readers.tabular.table import read_table

        outputs = read_table(text if kind == "table" else data, source, options)
    else:
        options.refuse_table_options()
        outputs = _read_logic(kind, data, text, source, options)
    if not outputs:
        raise InputError(f"{source} defines no output.")
    return outputs


def _kind_of(text: str) -> str:
    start = text[:100_000]
    for kind, sign in _SIGNS.items():
        if re.search(sign, start, re.MULTILINE | re.IGNORECASE):
            return kind
    lines = [line for line in start.split("\n") if line.partition("#")[0].strip()]
    return "line" if len(lines) == 1 else "table"


def _read_logic(
    kind: str, data: bytes, text: str, source: str, options: ReadOptions
) -> list[LazyFunction]:
    from linsep.readers import aiger, blif, literals, pla

    if kind == "aiger":
        return aiger.read_aiger(data, source, options)
    if kind == "line":
        return [LazyFunction.of(read_text(re.sub("#.*", "", text), options))]
    if kind == "rule":
        from linsep.readers.formula import read_formula

        return [LazyFunction.of(read_formula(text, options, source, Path(source).stem))]
    reader = {"pla": pla.read_pla, "blif": blif.read_blif, "truth": literals.read_truth}[kind]
    return reader(text, source, options)
