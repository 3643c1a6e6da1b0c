"""Lists of minterms or maxterms, such as f(a, b, c) = Σm(3, 5, 6) + d(7)."""

import re

from linsep.errors import InputError, quoted
from linsep.model import bits
from linsep.model.functions import Table
from linsep.model.origin import Origin
from linsep.readers.formula.tokens import NAME
from linsep.readers.options import ReadOptions, distinct
from linsep.runtime.limits import MAX_TABLE_INPUTS, tick

_SUM, _PRODUCT = r"Σ|∑|(?i:sum|sigma)", r"Π|∏|π|(?i:product|prod|pi)"
_ROWS = r"\s*[({]([-–.,\s0-9]*)[)}]"
_LIST = re.compile(
    rf"(?:(?P<name>{NAME})\s*(?:\((?P<inputs>[^()]*)\)\s*)?=\s*)?"
    rf"(?:(?:{_SUM})[\s_]*[mM]?|m|(?i:minterms?)|(?P<maxterms>(?:{_PRODUCT})[\s_]*[mM]?|M"
    rf"|(?i:maxterms?))){_ROWS}"
    rf"(?:\s*(?:[-+*·⋅.,;&]\s*)?(?:(?:{_SUM}|{_PRODUCT})[\s_]*)?(?i:dc?|x){_ROWS})?\s*;?"
)


def read_minterms(text: str, options: ReadOptions, name: str = "f") -> Table | None:
    """The table that a list of row numbers gives, or None if the text is no such list.

    >>> list(read_minterms("f(a, b) = Σm(2) + d(0, 1)", ReadOptions()).rows())
    [((1, 0), 1), ((1, 1), 0)]
    """
    match = _LIST.fullmatch(text)
    if not match:
        return None
    inputs = _inputs(text, match["inputs"], options)
    listed, free = (_rows(text, rows or "", len(inputs)) for rows in match.groups()[-2:])
    if both := listed & free:
        raise InputError(
            f"In {quoted(text)}, row {bits.lowest(both)} is also a don't-care. List it once."
        )
    others = bits.all_rows(len(inputs)) ^ listed ^ free
    true, false = (others, listed) if match["maxterms"] else (listed, others)
    kind = "false" if match["maxterms"] else "true"
    note = f"The list numbers the {kind} rows, with {inputs[0]} as the highest bit."
    return Table(inputs, true, false, match["name"] or name, Origin(notes=(note,)))


def _inputs(text: str, head: str | None, options: ReadOptions) -> tuple[str, ...]:
    own = distinct(re.findall(r"[^,\s]+", head or ""), f"In {quoted(text)}")
    inputs = options.input_names(len(own), own) if own else options.inputs
    if not inputs:
        raise InputError(
            f"{quoted(text)} does not say what the inputs are. Write it like "
            "f(a, b, c) = m(3, 5, 6), or name them with --inputs (inputs= in Python)."
        )
    if len(inputs) > MAX_TABLE_INPUTS:
        raise InputError(f"A list of rows can have {MAX_TABLE_INPUTS} inputs at most, the limit.")
    return inputs


def _rows(text: str, listed: str, n: int) -> int:
    single, runs = [], 0
    for cell in re.sub(r"\s*(-|–|\.\.)\s*", "-", listed).replace(",", " ").split():
        tick()
        ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", cell)
        if not ends or not int(ends[1]) <= int(ends[2] or ends[1]) < 1 << n:
            raise InputError(
                f"In {quoted(text)}, {quoted(cell)} is no row. With these inputs the rows are "
                f"0 to {(1 << n) - 1}."
            )
        if ends[2]:
            runs |= (2 << int(ends[2])) - (1 << int(ends[1]))
        else:
            single.append(int(cell))
    return bits.mask_of(single, n) | runs
