"""Choosing a prover."""

from linsep.model.answers import Convention, Core, Unit
from linsep.model.functions import Function
from linsep.present.provers.coq import as_coq
from linsep.present.provers.lean import as_lean
from linsep.present.provers.smtlib import as_smtlib
from linsep.present.provers.statement import statement

PROVERS = {"lean": as_lean, "coq": as_coq, "smt2": as_smtlib}


def export(
    format: str, function: Function, convention: Convention, certificate: Unit | Core
) -> str:
    return PROVERS[format](statement(function, convention, certificate))
