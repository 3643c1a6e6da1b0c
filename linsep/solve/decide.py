"""The way in: one call for every kind of function. Each engine loads only when it is needed."""

from linsep.model.answers import Convention, Core, Decision, Unit
from linsep.model.convert import as_table
from linsep.model.functions import Function, Sample, Table
from linsep.model.lines import with_lines
from linsep.solve.tables.decide import decide_table


def decide(
    function: Function, convention: Convention = "ge", *, all_rows: bool = False, bulk: bool = False
) -> Decision:
    """A certificate, not yet checked. Raises `Undecided` when time or memory runs out."""
    if isinstance(function, Sample):
        # A truth table with a repeated row gets the same weights as one without.
        function = as_table(function) or function
    if all_rows:
        from linsep.solve.all_rows import decide_all_rows

        decision = decide_all_rows(function, convention)
    elif isinstance(function, Sample):
        from linsep.solve.data.decide import decide_sample

        decision = decide_sample(function, convention)
    else:
        if isinstance(function, Table):
            decision = decide_table(function, use_z3=not bulk)
        else:
            from linsep.solve.circuits.decide import decide_circuit

            decision = decide_circuit(function)
        if convention == "gt" and isinstance(decision.certificate, Unit):
            decision = decision._replace(certificate=decision.certificate.under(convention))
    if function.origin.lines and isinstance(decision.certificate, Core):
        return decision._replace(certificate=with_lines(function, decision.certificate))
    return decision
