"""A network with its bound, and their JSON form."""

from __future__ import annotations

from dataclasses import dataclass

from linsep.kernel import Json, natural
from linsep.model import from_json, to_json
from linsep.model.answers import Unit


@dataclass(frozen=True)
class Network:
    """With no hidden units, or with `skip`, the output unit also sees the inputs, after them."""

    hidden: tuple[Unit, ...]
    output: Unit
    skip: bool
    lower_bound: int

    @property
    def proved_bound(self) -> int:
        """The lower bound that a core alone gives."""
        return min(len(self.hidden), 1 if self.skip else 2)


def network_to_json(found: Network) -> Json:
    layers = [[to_json.unit(u) for u in layer] for layer in (found.hidden, [found.output]) if layer]
    return {
        "assurance": "checked" if found.lower_bound <= found.proved_bound else "solver",
        "hidden": len(found.hidden),
        "lower_bound": found.lower_bound,
        "skip": found.skip,
        "layers": layers,
    }


def network_from_json(document: Json) -> Network:
    *hidden, output = (from_json.unit(holder) for layer in document["layers"] for holder in layer)
    bound = natural(document.get("lower_bound", 0))
    return Network(tuple(hidden), output, document.get("skip", False), bound)
