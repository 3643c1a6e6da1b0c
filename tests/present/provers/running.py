"""Running the provers. Several files share one run, since starting a prover takes a second."""

import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

from linsep.present.provers import lean
from tests.support import tool

LEAN_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
COQ_REALS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "FunctionalExtensionality.functional_extensionality_dep",
}


def run(folder, name, text, *command):
    (folder / name).write_text(text, "utf-8")
    return subprocess.run([*command, name], cwd=folder, capture_output=True, text=True, timeout=600)


def _lean(texts, folder, shared=""):
    """What Lean printed, and for each theorem whether it rests on the usual axioms alone."""
    whole = shared + "".join(f"namespace C{k}\n{text}\nend C{k}\n" for k, text in enumerate(texts))
    ran = run(folder, "proof.lean", whole, tool("lean"), "-DautoImplicit=false")
    reports = re.findall(r"^'[\w.]+' (?:depends on axioms: \[([^]]*)\]|does not)", ran.stdout, re.M)
    assert len(reports) == whole.count("#print axioms"), ran.stdout
    return ran, [set(re.findall(r"[\w.]+", axioms)) <= LEAN_AXIOMS for axioms in reports]


def shared_library(monkeypatch, *modules):
    """The library, once for all exports, which then leave it out. Proving it takes seconds."""
    terms, methods = lean._modules(modules)
    monkeypatch.setattr(lean, "_modules", lambda names: ([], []))
    return "\n".join([*terms, *methods, "open Method\n"])


def lean_accepts(texts, folder, shared=""):
    ran, proved = _lean(texts, folder, shared)
    assert not ran.returncode, ran.stdout
    assert not all(proved) or "warning" not in ran.stdout, ran.stdout
    return all(proved)


def lean_refuses(texts, folder):
    """Each theorem must fail, and only because its computation comes out false."""
    ran, proved = _lean(texts, folder)
    errors = re.findall(r"^proof.lean:\S+ error.*", ran.stdout, re.M)
    assert all("`decide` proved that the proposition" in error for error in errors), ran.stdout
    return not any(proved)


def changed(text, old, new):
    """The file with its first `old` replaced."""
    assert old in text
    return text.replace(old, new, 1)


def lean_rejects(texts, folder, shared=""):
    """Each file has a theorem that fails, for whatever reason. Test the unchanged file too."""
    _, proved = _lean(texts, folder, shared)
    verdicts = iter(proved)
    each = [list(islice(verdicts, text.count("#print axioms"))) for text in texts]
    return not any(map(all, each))


def _coq(texts, folder):
    whole = "".join(f"Module C{k}.\n{text}\nEnd C{k}.\n" for k, text in enumerate(texts))
    return run(folder, "proof.v", whole, tool("coqc"), "-q", "-w", "-require-in-module")


def coq_accepts(texts, folder):
    ran = _coq(texts, folder)
    assert (ran.returncode, ran.stderr) == (0, ""), ran.stderr
    reports = re.split(r"^(?=Axioms:|Closed under)", ran.stdout, flags=re.M)[1:]
    assert len(reports) == sum(text.count("Print Assumptions") for text in texts)
    return all(
        report == "Closed under the global context\n"
        or set(re.findall(r"^\S+", report, re.M)) == {"Axioms:", *COQ_REALS}
        for report in reports
    )


def coq_refuses(texts, folder):
    """Each theorem must fail at its `Qed`, which runs the computation. `Fail` demands just that."""
    failing = []
    for text in texts:
        head, claims = text.split("(** Part 3")
        claims = re.sub(r"Print Assumptions .*", "", claims.replace("\nQed.", "\nFail Qed. Abort."))
        failing.append(f"{head}(** Part 3{claims}")
    return not _coq(failing, folder).returncode


def _answers(texts, folder):
    z3 = Path(sys.executable).with_name("z3")
    solvers = (z3 if z3.exists() else tool("z3"), tool("cvc5"))
    return {run(folder, "proof.smt2", text, solver).stdout for text in texts for solver in solvers}


def solvers_accept(texts, folder):
    return _answers(texts, folder) == {"unsat\n"}


def solvers_refuse(texts, folder):
    return _answers(texts, folder) == {"sat\n"}


ACCEPTS = {"lean": lean_accepts, "coq": coq_accepts, "smt2": solvers_accept}
REFUSES = {"lean": lean_refuses, "coq": coq_refuses, "smt2": solvers_refuse}
