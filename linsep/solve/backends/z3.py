"""The one module that speaks to Z3, as an SMT solver and as a SAT solver.

Problems go in as SMT-LIB or DIMACS text, which is much quicker to build than Z3's terms.
"""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

import z3

from linsep.errors import Undecided
from linsep.inequalities import smt_int
from linsep.runtime.limits import tick

# Linear problems with less text than this take milliseconds, so they need no watching.
_SMALL_TEXT = 20_000
_SORTS = {"Real": z3.Real, "Int": z3.Int, "Bool": z3.Bool}
_DEFAULTS = {
    "proof": "false",
    "model": "true",
    "auto_config": "true",
    "parallel.enable": "false",
}
_NO_LIMITS = {"timeout": 2**32 - 1, "rlimit": 0}  # or a solver would take the host program's
# There is no Boolean structure to propagate through, and Z3's plain simplex starts quickest.
_FOR_INEQUALITIES = {"relevancy": 0, "arith.propagation_mode": 0, "arith.solver": 2}
_BRIEF_STEPS = 500_000  # by Z3's own count, which comes to about 15 ms
_PURPOSES = {
    "reals": _FOR_INEQUALITIES,
    "integers": {},
    "brief": _FOR_INEQUALITIES | {"rlimit": _BRIEF_STEPS},
}
_global_parameters = threading.Lock()


@contextmanager
def _default_parameters() -> Iterator[None]:
    """A new context or solver copies Z3's global parameters, which the host program may have set.

    No argument overrides these, so the host's values are set aside for that moment.
    """
    with _global_parameters:
        hosts = {k: value for k, ours in _DEFAULTS.items() if (value := z3.get_param(k)) != ours}
        try:
            z3.set_param(**{name: _DEFAULTS[name] for name in hosts})
            yield
        finally:
            z3.set_param(**hosts)


class Session:
    """An incremental solver with a context of its own."""

    def __init__(self, settings: Mapping[str, int] = {}, *, preprocess: bool = False) -> None:
        with _default_parameters():
            self._context = z3.Context()
        self._solver = (z3.Solver if preprocess else z3.SimpleSolver)(ctx=self._context)
        # Z3's own handler would swallow Ctrl-C and answer "unknown".
        self._solver.set(ctrl_c=False, **{**_NO_LIMITS, **settings})
        self._constants: dict[str, Any] = {}
        self._names: dict[int, str] = {}  # of the constants, by their addresses
        self._gives_up_soon = bool(settings.get("rlimit"))

    def declare(self, names: Iterable[str], sort: str) -> None:
        new = [name for name in names if name not in self._constants]
        if new:
            self._constants.update((name, _SORTS[sort](name, self._context)) for name in new)
            self._names.update((self._constants[name].ast.value, name) for name in new)
            self._solver.from_string("".join(f"(declare-const {name} {sort})" for name in new))

    def require(self, formulas: Iterable[str]) -> int:
        """Assert each formula. Returns the length of their text."""
        batch, size, total = [], 0, 0
        for formula in formulas:
            batch.append(f"(assert {formula})")
            size += len(formula)
            if size > _SMALL_TEXT:
                tick()
                self._solver.from_string("".join(batch))
                batch, size, total = [], 0, total + size
        self._solver.from_string("".join(batch))
        return total + size

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is required inside the block is withdrawn after it."""
        self._solver.push()
        yield
        self._solver.pop()

    def satisfiable(self, assuming: Sequence[str] = (), *, quick: bool = False) -> bool:
        tick()
        assumptions = (z3.Ast * len(assuming))(*(self._constants[name].ast for name in assuming))
        statuses: list[int] = []

        def check() -> None:
            context, solver = self._context.ref(), self._solver.solver
            try:
                status = z3.Z3_solver_check_assumptions(context, solver, len(assuming), assumptions)
            except z3.Z3Exception:  # as when it is interrupted outside its search
                status = z3.Z3_L_UNDEF
            statuses.append(status)

        if quick or self._gives_up_soon:
            check()
        else:
            self._watch(threading.Thread(target=check, daemon=True), statuses)
        if statuses[0] == z3.Z3_L_UNDEF:
            raise Undecided(f"Z3 gave up ({self._solver.reason_unknown()})")
        return bool(statuses[0] == z3.Z3_L_TRUE)

    def _watch(self, search: threading.Thread, statuses: list[int]) -> None:
        """Wait where the time limit and Ctrl-C can reach us, and stop Z3 when they do."""
        search.start()
        try:
            while not statuses:
                search.join(0.02)
                tick()
        finally:
            while not statuses:
                self._context.interrupt()
                threading.Event().wait(0.005)

    def values(self, names: Iterable[str]) -> list[Fraction]:
        """The model's values. True is 1."""
        # Through the C interface, which is several times quicker than wrapping each term.
        model, context = self._solver.model(), self._context.ref()
        found = []
        for name in names:
            constant = self._constants[name]
            declaration = z3.Z3_get_app_decl(context, constant.ast)
            term = z3.Z3_model_get_const_interp(context, model.model, declaration)
            if not term:  # the model leaves it open
                found.append(Fraction(0))
            elif isinstance(constant, z3.BoolRef):
                found.append(Fraction(z3.Z3_get_bool_value(context, term) == z3.Z3_L_TRUE))
            else:
                top, _, bottom = z3.Z3_get_numeral_string(context, term).partition("/")
                found.append(Fraction(int(Decimal(top)), int(Decimal(bottom)) if bottom else None))
        return found

    def can_hold(self, formulas: Iterable[str]) -> bool:
        """Require these linear inequalities over the reals too, and say whether all can hold."""
        return self.satisfiable(quick=self.require(formulas) < _SMALL_TEXT)

    def contradiction(
        self, formulas: Sequence[str], *, after: int = 0, linear: bool = True
    ) -> list[int] | None:
        """The positions of the formulas in Z3's unsat core, or None when all can hold.

        They are numbered on from `after` formulas that earlier calls gave, which still count.
        Unless they are `linear`, over the reals, even a short text can keep Z3 busy for long.
        """
        names = [f"r{k}" for k in range(after + len(formulas))]
        self.declare(names, "Bool")
        size = self.require(f"(=> r{k} {formula})" for k, formula in enumerate(formulas, after))
        if self.satisfiable(names, quick=linear and not after and size < _SMALL_TEXT):
            return None
        return self._unsat_core()

    def _unsat_core(self) -> list[int]:
        core, context = self._solver.unsat_core(), self._context.ref()
        terms = (z3.Z3_ast_vector_get(context, core.vector, k) for k in range(len(core)))
        return sorted(int(self._names[term.value][1:]) for term in terms)

    def irreducible(self, core: list[int], count: int) -> list[int]:
        """A deletion filter on the `count` formulas of `contradiction`, from the last to the first.

        Its result does not depend on `core`, which only saves checks, unless no formula is needed.
        """
        kept = list(range(count))
        for dropped in reversed(range(count)):
            others = [k for k in kept if k != dropped]
            if dropped not in core:
                kept = others
            elif others and not self.satisfiable([f"r{k}" for k in others]):
                kept, core = others, self._unsat_core()
        return kept


_idle = threading.local()


@contextmanager
def reused_session(purpose: Literal["reals", "integers", "brief"]) -> Iterator[Session]:
    """A session with nothing required yet, since a new one costs more than most problems do.

    Which model or core it finds may depend on what it solved before. A `brief` one, for integers,
    soon raises `Undecided`. So it needs no watching, which takes longer than a small search.
    """
    session: Session = vars(_idle).pop(purpose, None) or Session(_PURPOSES[purpose])
    with session.scope():
        yield session
    vars(_idle)[purpose] = session  # not reached after an interruption, which may leave any state


def smt_sum(weights: Sequence[int], terms: Sequence[str]) -> str:
    pairs = zip(weights, terms, strict=True)
    products = [term if w == 1 else f"(* {smt_int(w)} {term})" for w, term in pairs if w] or ["0"]
    return f"(+ {' '.join(products)})" if len(products) > 1 else products[0]


def z3_terms(unknowns: Sequence[str], formulas: Iterable[str]) -> list[Any]:
    """The formulas as terms of Z3's default context, where users build their own."""
    declared = {name: z3.Real(name) for name in unknowns}
    return list(z3.parse_smt2_string("".join(f"(assert {f})" for f in formulas), decls=declared))


_BATCH = 20_000  # clauses between two ticks
_TRUE_VARIABLE = re.compile(r"k!([0-9]+) \(\) Bool\s+true")
# Z3's defaults, in case the host program has changed them: one complete search.
_SETTINGS = {
    **dict.fromkeys(["ctrl_c", "local_search", "ddfw_search", "prob_search"], False),
    **dict.fromkeys(["local_search_threads", "ddfw.threads"], 0),
    "threads": 1,
    **_NO_LIMITS,
    "max_conflicts": 2**32 - 1,
}


class SatSession(Session):
    """Variables are positive numbers, and a negative literal negates one."""

    def __init__(self) -> None:
        super().__init__()
        self._solver = z3.SolverFor("QF_FD", ctx=self._context)
        self._solver.set(**_SETTINGS)
        with _default_parameters():
            self._solver.assertions()  # Z3 picks the kind of solver at its first use

    def add(self, clauses: Sequence[Sequence[int]]) -> None:
        for start in range(0, len(clauses), _BATCH):
            tick()
            lines = (" ".join(map(str, clause)) for clause in clauses[start : start + _BATCH])
            self._solver.from_string("p cnf 0 0\n" + " 0\n".join(lines) + " 0\n")

    def true_variables(self) -> set[int]:
        return set(map(int, _TRUE_VARIABLE.findall(self._solver.model().sexpr())))
