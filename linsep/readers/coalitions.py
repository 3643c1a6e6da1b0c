"""A voting rule given by its winning coalitions."""

from collections.abc import Collection
from dataclasses import replace
from numbers import Integral
from typing import Any

from linsep.errors import InputError, quoted
from linsep.model.functions import Circuit
from linsep.model.names import natural_key
from linsep.readers.formula.circuits import circuit_of
from linsep.readers.formula.tokens import is_plain_name
from linsep.readers.formula.tree import Formula, Term
from linsep.readers.options import ReadOptions, distinct


def read_coalitions(coalitions: Collection[Any], options: ReadOptions) -> Circuit:
    """True where every member of some coalition is on.

    >>> read_coalitions([{"a", "b"}, {"c"}], ReadOptions()).origin.formula
    'atleast(1, c, a ∧ b)'
    """
    for coalition in coalitions:
        if not isinstance(coalition, set | frozenset):
            raise InputError(f"{coalition!r:.40} is not a set, but each coalition must be one.")
    members = set().union(*coalitions)
    for member in members:
        if not isinstance(member, str | Integral):
            raise InputError(f"The member {member!r:.40} is neither text nor a whole number.")
    names = distinct(sorted(map(str, members), key=natural_key), "The coalitions", "member")
    inputs = names if options.inputs is None else options.inputs
    if missing := set(names).difference(inputs):
        raise InputError(f"The member {quoted(min(missing))} is not in inputs=.")
    place = {name: i for i, name in enumerate(inputs)}
    voters = [Term("name", text=name) for name in inputs]
    # Sorted, so that the order in which Python walks a set never shows in an answer.
    rows = sorted({tuple(sorted(place[str(member)] for member in c)) for c in coalitions})
    terms = tuple(_together([voters[i] for i in row]) for row in sorted(rows, key=len))
    rule = Term("atleast", terms, "1", 0, 1, (1,) * len(terms), ("",) * len(terms))
    circuit = circuit_of(Formula({}, rule), inputs, "f")
    if all(map(is_plain_name, names)):
        return circuit
    return replace(circuit, origin=replace(circuit.origin, formula=""))


def _together(voters: list[Term]) -> Term:
    if not voters:
        return Term("constant", text="1")
    return Term("and", tuple(voters)) if len(voters) > 1 else voters[0]
