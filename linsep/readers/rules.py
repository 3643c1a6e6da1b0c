"""`.rule` files: a formula with its definitions, a vote, or lists of minterms."""

import re
from pathlib import Path

from linsep.errors import InputError
from linsep.readers.formula import read_formulas
from linsep.readers.minterms import read_minterms
from linsep.readers.options import LazyFunction, ReadOptions, distinct
from linsep.readers.votes import read_vote


def read_rules(text: str, source: str, options: ReadOptions) -> list[LazyFunction]:
    name, content = Path(source).stem, re.sub("#.*", "", text).strip()
    if not content:
        raise InputError(f"{source} holds only comments. Write a formula in it.")
    if vote := read_vote(content, options):
        return [LazyFunction.of(vote)]
    tables = []
    # A new list starts on each line that holds "=".
    for listing in re.split(r"\n(?=.*=)", content):
        table = read_minterms(listing.strip(), options, name)
        if table is None:
            return read_formulas(text, options, source, name)
        tables.append(table)
    distinct([table.name for table in tables], source, "output")
    return [LazyFunction.of(table) for table in tables]
