"""What an accepted answer claims, and what each claim rests on."""

from dataclasses import dataclass
from typing import Literal

from linsep.kernel.errors import need
from linsep.kernel.values import shown

# "solver" is a bound that a stored answer states on a solver's word, beyond what it proves.
Assurance = Literal["checked", "solver", "not checked"]


@dataclass(frozen=True, slots=True)
class Claim:
    assurance: Assurance
    text: str  # it names the keys of the answer that it speaks of

    @property
    def checked(self) -> bool:
        return self.assurance == "checked"

    def __str__(self) -> str:
        if self.assurance == "solver":
            return f"NOT checked: {self.text}, on the solver's word"
        return f"{'checked' if self.checked else 'NOT checked'}: {self.text}"


def bound_claims(what: str, found: int, stated: int, proved: int) -> list[Claim]:
    """The claim that `what`, of which the answer has `found`, cannot go below `stated`."""
    need(stated <= found, "the lower bound is above the answer")
    if stated == 0:
        return []
    assurance: Assurance = "checked" if stated <= proved else "solver"
    return [Claim(assurance, f"{what}: no fewer than {shown(stated)}")]
