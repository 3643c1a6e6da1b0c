"""Proofs that clauses cannot all hold, by reverse unit propagation with hints, as in LRAT.

A literal is a variable's number, or minus that number for its negation. A clause says that one of
its literals is true. To derive a new clause, the lemma, suppose that all its literals are false. A
known clause with one literal left then makes that literal true, and a known clause with none left
is a contradiction. The lemma names the clauses to use, in order, so checking it needs no search.
"""

from collections.abc import Sequence

from linsep.kernel.errors import CertificateError, Tick, need
from linsep.kernel.schema import INTEGERS, ListOf, Record
from linsep.kernel.values import Json

Clause = Sequence[int]

LITERALS_PER_TICK = 100_000
LEMMAS = ListOf(Record({"clause": INTEGERS, "from": INTEGERS}))


def check_refutation(premises: Sequence[Clause], lemmas: Sequence[Json], tick: Tick) -> None:
    """The lemmas must end in the empty clause. Clauses are numbered from 0, premises first."""
    need(lemmas and not lemmas[-1]["clause"], "the lemmas do not end in a contradiction")
    known = list(premises)
    for lemma in lemmas:
        check_lemma(known, lemma["clause"], lemma["from"], tick)
        known.append(lemma["clause"])


def check_lemma(known: Sequence[Clause], lemma: Clause, hints: Sequence[int], tick: Tick) -> None:
    false = set(lemma)
    need(0 not in false, "a lemma has the literal 0")
    for hint in hints:
        if not 0 <= hint < len(known):
            raise CertificateError("a lemma cites a clause that does not come before it")
        if len(hints) * len(known[hint]) > LITERALS_PER_TICK:
            tick()
        left = [literal for literal in known[hint] if literal not in false]
        if not left:
            tick()
            return
        if len(left) > 1:
            raise CertificateError("a lemma cites a clause that forces nothing")
        false.add(-left[0])
    raise CertificateError("a lemma's clauses reach no contradiction")
