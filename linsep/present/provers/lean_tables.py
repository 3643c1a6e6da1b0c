"""A Lean proof that tries all rows at once, by the lemmas of `preludes/all_at_once.lean`.

It follows the formula term by term, with a lemma for each that says which big number is its truth
table. Lean works the numbers out itself, and compares the last with the unit's.
"""

from functools import reduce

from linsep.model.answers import Unit
from linsep.present.provers.forms import Switched
from linsep.present.provers.statement import Statement
from linsep.present.provers.syntax import argument, flowed, integer_list, is_weighted, listing, tied
from linsep.readers.formula import Formula, Term, fold

DECIDE = tied("by decide +kernel")


def table_proof(statement: Statement, form: Switched, unit: Unit, fires: str) -> str:
    n = statement.n
    inputs = [f"x{i}" for i in range(n)]
    x, row = listing(inputs, ","), " ".join(inputs)
    weights, bias = integer_list(unit.weights, ","), argument(unit.bias)
    facts = {name: f"i{i}" for i, name in enumerate(statement.function.inputs)}
    steps = [f"have i{i} := Bit.input {n} {x} rfl {i} x{i} rfl" for i in range(n)]
    every_input = _voters(list(facts.values()))
    for name, part in form.parts.items():
        if isinstance(part, Formula):
            for number, (defined, term) in enumerate(part.definitions.items()):
                steps.append(f"have {name}{number} := {_fact(term, facts)}")
                facts[defined] = f"{name}{number}"
            steps.append(f"have {name}_bit := {_fact(part.final, facts)}")
        else:
            steps.append(f"have {name}_bit := Bit.table {n} {x} rfl {name}_table")
    if form.defined is None:
        given, where, premise = "", "i0.yes", " rfl"
    else:
        given, where, premise = f"defined {row} = true → ", "defined_bit", ""
    known = f"function_bit {where} {every_input}"
    steps.append(f"exact agrees {known} {weights} {bias} ({DECIDE}){premise}")
    claim = f"{given}(function {row} = true ↔ 0 {fires} dot {weights} (bits {x}) + {bias})"
    head = flowed(f"theorem every_row ({row} : Bool) : {claim} := by")
    return "\n".join([head, *(flowed(step, 2) for step in steps), ""])


def _voters(facts: list[str]) -> str:
    return reduce(lambda rest, fact: f"(Bits.cons {fact} {rest})", reversed(facts), "i0.noVoters")


def _fact(root: Term, facts: dict[str, str]) -> str:
    def proved(term: Term, parts: list[str]) -> str:
        if term.kind == "name":
            return facts[term.text]
        if term.kind == "constant":
            return "i0.yes" if term.truth else "i0.no"
        if term.kind == "not":
            return f"(Bit.not {parts[0]})"
        if term.kind != "atleast":
            return reduce(lambda left, right: f"(Bit.{term.kind} {left} {right})", parts)
        quota = argument(int(term.quota))
        if not is_weighted(term):
            return f"(Bit.counted {quota} {_voters(parts)})"
        votes = "i0.noVotes"
        for weight, part in zip(reversed(term.weights), reversed(parts), strict=True):
            votes = f"(Votes.cons {argument(int(weight))} {part} {votes})"
        return f"(Bit.weighted {quota} {votes})"

    return fold(root, proved)
