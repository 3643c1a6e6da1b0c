"""Pieces of text that Lean and Coq have in common. `delimiter` divides a list's items."""

import textwrap
from collections.abc import Callable, Iterable

from linsep.model.numbers import number_text
from linsep.present.provers.forms import Listed
from linsep.readers.formula import Term, fold

_ROWS_PER_PART = 50
_WIDTH = 98
_TIE = "\N{NO-BREAK SPACE}"
_CHAINS = {"and": "&&", "or": "||", "xor": "^^", "implies": "==>", "iff": "=="}


def flowed(text: str, indent: int = 0, hanging: int = 4) -> str:
    """Code in lines of moderate length, broken only at spaces."""
    lines = textwrap.fill(
        text,
        _WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return lines.replace(_TIE, " ")


def tied(text: str) -> str:
    """Text that `flowed` keeps on one line."""
    return text.replace(" ", _TIE)


def two_sides(left: str, right: str, indent: int) -> str:
    """Both sides in brackets: on one line where they fit, and else each starting its own."""
    whole = flowed(f"({left} {right})", indent)
    if "\n" not in whole:
        return whole
    return (
        f"{flowed(f'({left}', indent, indent + 4)}\n{flowed(f'{right})', indent + 2, indent + 4)}"
    )


def listing(items: Iterable[str], delimiter: str) -> str:
    return f"[{f'{delimiter} '.join(items)}]"


def integer_list(values: Iterable[int], delimiter: str) -> str:
    return listing(map(number_text, values), delimiter)


def argument(value: int) -> str:
    """A number where a minus sign needs brackets."""
    return f"({number_text(value)})" if value < 0 else number_text(value)


def row_lists(listed: Listed, delimiter: str) -> list[str]:
    """The rows with their outputs, in parts, since provers read one long list slowly."""
    rows = [f"({integer_list(x, delimiter)}, {'true' if y else 'false'})" for x, y in listed.rows]
    parts = (rows[k : k + _ROWS_PER_PART] for k in range(0, len(rows), _ROWS_PER_PART))
    return ["[\n  " + f"{delimiter}\n  ".join(part) + "]" for part in parts] or ["[]"]


def core_list(keys: Iterable[tuple[int, int]], delimiter: str, suffix: str = "") -> str:
    """Each multiplier, followed by `suffix`, with the key of its row."""
    pairs = (f"({number_text(m)}{suffix},{_TIE}{hex(k) if k >> 16 else k})" for m, k in keys)
    return listing(pairs, delimiter)


def is_weighted(vote: Term) -> bool:
    return any(weight != 1 for weight in vote.weights)


def infix(root: Term, names: Callable[[str], str], delimiter: str, negation: str) -> str:
    """A term as it would be typed, with brackets wherever two operators meet."""

    def written(term: Term, parts: list[str]) -> str:
        if term.kind == "name":
            return names(term.text)
        if term.kind == "constant":
            return "true" if term.truth else "false"
        if term.kind == "atleast":
            quota = argument(int(term.quota))
            if not is_weighted(term):
                return f"atleast {quota} {listing(parts, delimiter)}"
            votes = zip(map(number_text, term.weights), parts, strict=True)
            pairs = listing((f"({weight},{_TIE}{voter})" for weight, voter in votes), delimiter)
            return f"atleast_weighted {quota} {pairs}"
        bare = ["name", "constant"]
        if term.kind != "not":
            bare.append("atleast")
        if term.kind not in ("not", "iff"):  # Lean reads !a == b as !(a == b)
            bare.append("not")
        closed = [
            part if operand.kind in bare else f"({part})"
            for operand, part in zip(term.operands, parts, strict=True)
        ]
        if term.kind == "not":
            return negation + closed[0]
        return f" {_CHAINS[term.kind]} ".join(closed)

    return fold(root, written)
