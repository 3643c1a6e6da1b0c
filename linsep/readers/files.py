"""Choosing the reader for a file: by its suffix, or else by how it starts.

Every command loads this module, so the readers are imported only when there is a file.
"""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from linsep.errors import Ambiguous, InputError
from linsep.model.functions import Function
from linsep.readers.decoding import STANDARD_INPUT, Stream, decoded, file_bytes
from linsep.readers.literals import MATRIX, plain_spaces
from linsep.readers.options import LazyFunction, ReadOptions
from linsep.readers.text import names_file, read_text

TABLE_KINDS = ("table", "workbook", "arff", "libsvm", "parquet")

_SUFFIXES = {
    "pla": ".pla",
    "blif": ".blif .eblif",
    "aiger": ".aig .aag",
    "bench": ".bench",
    "truth": ".truth",
    "rule": ".rule",
    "table": ".csv .tsv .md",
    "workbook": ".xlsx .xlsm",
    "arff": ".arff",
    "libsvm": ".svm .libsvm .svmlight",
    "parquet": ".parquet .pq",
    "verilog": ".v .sv",
    "eqn": ".eqn",
    "spreadsheet": ".xls .ods .numbers",
    "json": ".json .jsonl",
    "archive": ".gz .bz2 .xz .zst .zip .7z .tar .tgz",
    "saved object": ".npy .npz .pkl .pickle .feather .h5 .hdf5 .rds .rda .rdata .sav",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BINARY = {b"PK\3\4": "workbook", b"aig ": "aiger", b"PAR1": "parquet"}
_REFUSED = {
    "verilog": "is Verilog. Convert it first: "
    'yosys -p "synth -auto-top; write_blif design.blif" design.v',
    "eqn": "holds ABC's equations. Convert it first: "
    'abc -q "read_eqn design.eqn; write_blif design.blif"',
    "spreadsheet": "is not in a format that can be read. Save it as .xlsx or .csv.",
    "json": "is JSON, which is not a function. For a saved answer, run linsep verify.",
    "archive": "is compressed or an archive. Unpack it first.",
    "saved object": "is in another program's own format. Save it as .csv or .parquet, or load it "
    "in Python and call linsep.check(X, y).",
}
_FIRST_LINE = r"\A(?:\s|#.*)*+"
_SIGNS = {
    "arff": r"^[ \t]*@relation\b",
    "pla": r"^[ \t]*\.[io][ \t]+[0-9]",
    "blif": r"^[ \t]*\.(model|inputs|names)\b",
    "aiger": r"\A\s*aag[ \t]+[0-9]",
    "bench": _FIRST_LINE + r"(in|out)put[ \t]*\([^()\n]*\)[ \t]*(#.*)?$",
    "verilog": r"^[ \t]*module[ \t]+\S+?\s*(#\s*)?[(;](?s:.*?)^[ \t]*(assign|wire|endmodule)\b"
    r"|\A\s*module\s.*\bendmodule\b",
    "eqn": r"^INORDER[ \t]*=",
    # Lines of labels alone may come first. A label is no date, or 9:30 would pass for a pair.
    "libsvm": r"\A(?:\s|#.*|[-+\w.,]++$|[0-9]+ [0-9]+ [0-9]+$)*+(?!\S*[0-9]-[0-9]+-)[-+\w.,]+"
    r"([ \t]+qid:[0-9]+)?([ \t]+[0-9]+:[-+.0-9e]+)++[ \t]*(#.*)?$",
    "table": MATRIX,
    "rule": r"\A\s*(\$\$|\\\[)|^[^#\n,;]*\batleast[ \t]*\(|"
    + _FIRST_LINE
    + r"[\w\[\]]+[ \t]*(\([\w\[\], \t]*\)[ \t]*)?:?=[ \t]*[\w(~!¬∑∏]",
    "truth": r"\A(\s*0x[0-9a-f]+[ \t]*$){2,}+\s*\Z",
}
_SNIFFED = 100_000  # characters, so that a large file is not searched once for each kind


class SourceFile(NamedTuple):
    kind: str
    content: str | bytes  # bytes for a binary kind
    name: str  # what messages call it
    notes: tuple[str, ...]  # on its encoding


def file_of(source: Any) -> str | Path | Stream | None:
    """The file that a source names, if it names one."""
    if isinstance(source, Stream) or (isinstance(source, str) and names_file(source)):
        return source
    return Path(source) if hasattr(source, "__fspath__") else None


def contents(file: SourceFile, options: ReadOptions) -> list[LazyFunction]:
    kind, content, source, notes = file
    try:
        if kind in TABLE_KINDS:
            from linsep.readers.tabular.table import read_table

            outputs = read_table(content, source, options, kind)
        else:
            options.refuse_table_options()
            outputs = _read_logic(kind, content, source, options)
    except InputError as error:
        if notes and not isinstance(error, Ambiguous):  # the encoding may be the cause
            raise InputError(f"{error}\n{notes[0]}") from None
        raise
    if not outputs:
        raise InputError(f"{source} defines no output.")
    return [f._replace(build=partial(_noted, f, notes)) for f in outputs] if notes else outputs


def _noted(output: LazyFunction, notes: tuple[str, ...]) -> Function:
    found = output.build()
    return replace(found, origin=replace(found.origin, notes=(*found.origin.notes, *notes)))


def identified(path: str | Path | Stream, encoding: str | None = None) -> SourceFile:
    name = path.name if isinstance(path, Stream) else path
    source = "standard input" if name == STANDARD_INPUT else str(name)
    data = file_bytes(path)
    kind = _KINDS.get(Path(name).suffix.lower()) or _BINARY.get(data[:4])
    kind = "saved object" if data.startswith(b"MATLAB ") and b"\0" in data else kind
    content: str | bytes = data
    notes: tuple[str, ...] = ()
    ascii_aiger = kind == "aiger" and not data.startswith(b"aig")
    if ascii_aiger or (kind not in _REFUSED and kind not in _BINARY.values()):
        content, notes = decoded(data, source, encoding)
        if kind is None or (kind == "table" and _shows("arff", content)):
            kind = _kind_of(content)
    if not content or content.isspace():
        raise InputError(f"{source} is empty.")
    if kind in _REFUSED:
        raise InputError(f"{source} {_REFUSED[kind]}")
    return SourceFile(str(kind), content, source, notes)


def _shows(kind: str, text: str) -> bool:
    start = plain_spaces(text[:_SNIFFED])
    return bool(re.search(_SIGNS[kind], start, re.MULTILINE | re.IGNORECASE))


def _kind_of(text: str) -> str:
    for kind in _SIGNS:
        if _shows(kind, text):
            return kind
    lines = [line for line in text[:_SNIFFED].split("\n") if line.partition("#")[0].strip()]
    return "line" if len(lines) == 1 else "table"


def _read_logic(
    kind: str, content: str | bytes, source: str, options: ReadOptions
) -> list[LazyFunction]:
    from linsep.readers import blif, cubes, formulas, literals, netlists

    if isinstance(content, bytes) or kind == "aiger":
        return netlists.read_aiger(content, source, options)
    if kind == "line":
        return [LazyFunction.of(read_text(re.sub("#.*", "", content), options))]
    readers = {
        "pla": cubes.read_pla,
        "blif": blif.read_blif,
        "bench": netlists.read_bench,
        "truth": literals.read_truth,
        "rule": formulas.read_rules,
    }
    return readers[kind](content, source, options)
