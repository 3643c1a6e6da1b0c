"""Choosing a prover."""

from linsep.export.coq import as_coq
from linsep.export.lean import as_lean
from linsep.export.smtlib import as_smtlib
from linsep.export.statement import statement
from linsep.model.answers import Convention, Core, Unit
from linsep.model.functions import Function

PROVERS = {"lean": as_lean, "coq": as_coq, "smt2": as_smtlib}


def export(
    format: str, function: Function, convention: Convention, certificate: Unit | Core
) -> str:
    return PROVERS[format](statement(function, convention, certificate))
