"""Pieces of text that the provers' languages have in common. `separator` divides a list's items."""

from collections.abc import Callable, Iterable, Iterator

from linsep.model.functions import Circuit
from linsep.model.numbers import number_text
from linsep.present.provers.statement import Listed

_ROWS_PER_PART = 50


def filled(items: Iterable[str], separator: str, indent: str = "  ") -> str:
    """The items in lines of moderate length."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > 88:
            lines.append("")
        lines[-1] += f"{item}{separator} "
    return f"\n{indent}".join(line.rstrip() for line in lines).removesuffix(separator)


def blocks(mask: int, n: int, inputs: int) -> list[int]:
    """The table cut into blocks of so many inputs, first rows first."""
    if n <= inputs:
        return [mask]
    packed, size = mask.to_bytes(1 << n - 3, "little"), 1 << inputs - 3
    return [int.from_bytes(packed[k : k + size], "little") for k in range(0, len(packed), size)]


def literal_writer(circuit: Circuit, x: str, gate: str, negation: str) -> Callable[[int], str]:
    """From patterns with {} for the number of an input or a gate, counted from 1."""
    n = len(circuit.inputs)

    def write(literal: int) -> str:
        node = literal >> 1
        text = "false" if not node else x.format(node) if node <= n else gate.format(node - n)
        return negation.format(text) if literal & 1 else text

    return write


def integer_list(values: Iterable[int], separator: str) -> str:
    return f"[{f'{separator} '.join(map(number_text, values))}]"


def row_lists(listed: Listed, separator: str) -> list[str]:
    """The rows with their outputs, in parts, since provers read one long list slowly."""
    rows = [f"({integer_list(x, separator)}, {'true' if y else 'false'})" for x, y in listed.rows]
    parts = (rows[k : k + _ROWS_PER_PART] for k in range(0, len(rows), _ROWS_PER_PART))
    return ["[\n  " + f"{separator}\n  ".join(part) + "]" for part in parts] or ["[]"]


def core_list(keys: Iterable[tuple[int, int]], separator: str, suffix: str = "") -> str:
    """Each multiplier, followed by `suffix`, with the key of its row."""
    pairs = (f"({number_text(m)}{suffix}, {k:{'#x' if k >> 16 else 'd'}})" for m, k in keys)
    return filled(pairs, separator)


def gate_calls(circuit: Circuit, write: Callable[[int], str], separator: str) -> Iterator[str]:
    """Each gate as a call of `all_of`, `odd` or `at_least`."""
    for kind, literals, weights, quota in circuit.gates:
        operands = list(map(write, literals))
        if kind == "atleast":
            operands = [
                f"({number_text(w)}, {on})" for w, on in zip(weights, operands, strict=True)
            ]
        name = {"and": "all_of", "xor": "odd", "atleast": f"at_least {number_text(quota)}"}[kind]
        yield f"{name} [{filled(operands, separator, '    ')}]"
