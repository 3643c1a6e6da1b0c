"""Answers written by hand, so that the kernel's tests need no solver, and ways to forge them."""

import copy
from base64 import b64encode

import pytest

from linsep import kernel

GONE = object()


def table(column):
    """The keys of a truth table such as "01-0"."""
    n = len(column).bit_length() - 1
    true, free = (sum(1 << k for k, y in enumerate(column) if y == mark) for mark in "1-")
    function = {"kind": "table", "true": f"{true:x}", "dont_care": f"{free:x}"}
    return {"inputs": [f"x{j + 1}" for j in range(n)], "function": function}


def sample(columns, labels, scales=None):
    scales = scales or [1] * len(columns)
    function = {"kind": "sample", "columns": columns, "scales": scales, "labels": labels}
    return {"inputs": [f"x{j + 1}" for j in range(len(columns))], "function": function}


def packed(values, width=2, signed=True):
    data = b"".join(value.to_bytes(width, "little", signed=signed) for value in values)
    return {"width": width, "signed": signed, "data": b64encode(data).decode()}


def sparse(columns, labels, scales=None):
    keys = sample(columns, labels, scales)
    rows = [[(j, v) for j, v in enumerate(x) if v] for x in zip(*columns, strict=True)]
    del keys["function"]["columns"]
    keys["function"]["sparse"] = {
        "starts": [sum(map(len, rows[:k])) for k in range(len(rows) + 1)],
        "positions": [j for entries in rows for j, _ in entries],
        "values": [v for entries in rows for _, v in entries],
    }
    return keys


def at(position, y, multiplier=1):
    return {"row": position, "y": y, "multiplier": multiplier}


def circuit(n, gates, output=None, care=1):
    output = 2 * (n + len(gates)) if output is None else output
    function = {"kind": "circuit", "gates": gates, "output": output, "care": care}
    return {"inputs": [f"x{j + 1}" for j in range(n)], "function": function}


def vote(literals, weights, quota):
    return {"kind": "atleast", "of": list(literals), "weights": list(weights), "quota": quota}


def row(x, y, multiplier=1):
    return {"x": list(x), "y": y, "multiplier": multiplier}


def unit(weights, bias):
    return {"weights": list(weights), "bias": bias}


def answer(question, function, **keys):
    return {"format": 1, "question": question, "convention": "ge", **function, **keys}


def separable(function, weights, bias, **keys):
    return answer("check", function, verdict="separable", **unit(weights, bias), **keys)


def refuted(function, core, **keys):
    return answer("check", function, verdict="not-separable", core=core, **keys)


XOR_CORE = [row([0, 0], 0), row([0, 1], 1), row([1, 0], 1), row([1, 1], 0)]
AND = separable(table("0001"), [1, 1], -2)
XOR = refuted(table("0110"), XOR_CORE)


def changed(genuine, changes):
    """A copy with new values at paths such as "core.0.x". A function maps the old value."""
    forged = copy.deepcopy(genuine)
    for path, value in changes.items():
        *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
        holder = forged
        for step in steps:
            holder = holder[step]
        if value is GONE:
            del holder[last]
        else:
            holder[last] = value(holder[last]) if callable(value) else copy.deepcopy(value)
    return forged


def claims(genuine):
    return [(claim.assurance, claim.text) for claim in kernel.check(genuine)]


def assert_rejected(genuine, changes, message):
    assert kernel.check(genuine)
    with pytest.raises(kernel.CertificateError, match=message) as raised:
        kernel.check(changed(genuine, changes))
    assert not isinstance(raised.value, kernel.TooLarge)


def assert_too_large(hostile, message):
    with pytest.raises(kernel.TooLarge, match=message):
        kernel.check(hostile)


def ticks(genuine):
    """How often the checker gives its caller the chance to stop it."""
    calls = []
    kernel.check(genuine, lambda: calls.append(None))
    return len(calls)


def forgeries(*cases):
    """Parametrize a test by (genuine, changes, message), named by the message."""
    names = [message for *_, message in cases]
    return pytest.mark.parametrize(("genuine", "changes", "message"), cases, ids=names)
