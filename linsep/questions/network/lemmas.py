"""From a solver's log to lemmas that name the clauses they follow from, as the checker wants.

Unit propagation here works on all clauses at once. A set of clauses is a big integer with a bit for
each, and the number of literals that a clause can still lose is kept in binary, a set per digit.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from linsep.errors import Undecided
from linsep.questions.network.certificate import Lemma
from linsep.runtime.limits import tick
from linsep.solve.backends.sat import Clause, LogLine


def hinted(premises: Sequence[Clause], log: Iterable[LogLine]) -> list[Lemma]:
    """Lemmas that end in the empty clause. Those of the log that do not follow are left out."""
    known = _Propagator(len(premises))
    for number, clause in enumerate(premises):
        tick()
        known.add(clause, number)
    known.settle()
    for literals, deleted in log:
        if known.refuted:
            break
        tick()
        if deleted:
            known.forget(literals)
        elif not known.learn(literals):
            # Z3 leaves some unit lemmas out of its log.
            known.probe()
            known.learn(literals)
    if not known.refuted:
        raise Undecided("Z3's lemmas could not be retraced")
    return known.lemmas


def needed(lemmas: Sequence[Lemma], premises: int) -> set[int]:
    """The numbers of the clauses on which the last lemma rests, itself included."""
    used = {premises + len(lemmas) - 1}
    for number in reversed(range(len(lemmas))):
        if premises + number in used:
            used.update(lemmas[number].hints)
    return used


class _State:
    """An assignment, and what it leaves of the clauses."""

    __slots__ = ("open", "ready", "reasons", "slack")

    def __init__(self, open_: int, ready: int, slack: list[int]) -> None:
        self.open = open_  # the clauses with no true literal
        self.ready = ready  # the clauses with at most one literal that is not false
        self.slack = slack  # for the others: how many more than two, in binary, lowest digit first
        self.reasons: dict[int, int] = {}  # for each false literal, the slot that forced it, or -1


class _Propagator:
    def __init__(self, premises: int) -> None:
        self.lemmas: list[Lemma] = []
        self.refuted = False
        self._premises = premises
        self._root = _State(0, 0, [])
        self._facts: dict[int, int] = {}  # for each literal that is always false, its unit lemma
        self._holding: defaultdict[int, int] = defaultdict(int)  # the slots with each literal
        self._slots: list[tuple[Clause, int]] = []  # a clause and its number
        self._learned: dict[frozenset[int], int] = {}
        self._vacant: list[int] = []
        self._proven = 0  # the slots whose clauses have served before

    def add(self, clause: Clause, number: int) -> int | None:
        """Give the clause a slot, unless a fact makes it true."""
        if any(-literal in self._facts for literal in clause):
            return None
        if not self._vacant:
            self._vacant.append(len(self._slots))
            self._slots.append(((), 0))
        slot, root = self._vacant.pop(), self._root
        self._slots[slot] = clause, number
        bit, free = 1 << slot, [literal for literal in clause if literal not in self._facts]
        for literal in free:
            self._holding[literal] |= bit
        root.open |= bit
        if len(free) < 2:
            root.ready |= bit
            return slot
        slack = len(free) - 2
        root.slack += [0] * (slack.bit_length() - len(root.slack))
        for digit in range(slack.bit_length()):
            if slack >> digit & 1:
                root.slack[digit] |= bit
        return slot

    def forget(self, literals: Clause) -> None:
        slot = self._learned.pop(frozenset(literals), None)
        if slot is None or len(literals) <= 2:
            return
        others, root = ~(1 << slot), self._root
        for literal in literals:
            self._holding[literal] &= others
        root.open &= others
        root.ready &= others
        root.slack = [digit & others for digit in root.slack]
        self._proven &= others
        self._vacant.append(slot)

    def learn(self, literals: Clause) -> bool:
        """Add the clause if it follows by unit propagation, and say whether it does."""
        key = frozenset(literals)
        if self.refuted or key in self._learned or any(-literal in self._facts for literal in key):
            return True
        root = self._root
        state = _State(root.open, root.ready, root.slack.copy())
        for literal in key - self._facts.keys():
            self._falsify(state, literal, -1)
        conflict = self._propagate(state)
        if conflict is None:
            return False
        lemma = self._explained(state, conflict)
        slot = self.add(lemma.clause, self._record(lemma))
        if slot is not None:
            self._learned[key] = slot
        self.settle()
        return True

    def probe(self) -> None:
        """Learn each single literal that follows."""
        before = -1
        while before < len(self._facts):
            before = len(self._facts)
            for literal in list(self._holding):
                tick()
                self.learn([literal])

    def settle(self) -> None:
        """Turn each clause that has one literal left, with nothing supposed, into a fact."""
        root = self._root
        while not self.refuted and (pending := root.ready & root.open):
            clause, number = self._slots[pending.bit_length() - 1]
            left = tuple(literal for literal in clause if literal not in self._facts)
            facts = [self._facts[literal] for literal in clause if literal in self._facts]
            number = self._record(Lemma(left, (*facts, number)))
            if left:
                self._facts[-left[0]] = number
                self._falsify(root, -left[0], -1)
            else:
                self.refuted = True

    def _record(self, lemma: Lemma) -> int:
        self.lemmas.append(lemma)
        return self._premises + len(self.lemmas) - 1

    def _falsify(self, state: _State, literal: int, reason: int) -> None:
        state.reasons[literal] = reason
        state.open ^= state.open & self._holding[-literal]
        borrow, slack = self._holding[literal] & state.open, state.slack
        for digit, ones in enumerate(slack):
            if not borrow:
                return
            slack[digit] = ones = ones ^ borrow
            borrow &= ones
        state.ready |= borrow

    def _propagate(self, state: _State) -> int | None:
        """The slot of a clause whose literals all turn false, if one does.

        Clauses that have served before go first, so that fewer lemmas are needed in the end.
        """
        reasons, facts, slots = state.reasons, self._facts, self._slots
        while pending := state.ready & state.open:
            pending = pending & self._proven or pending
            while pending:
                slot = pending.bit_length() - 1
                for literal in slots[slot][0]:
                    if literal not in reasons and literal not in facts:
                        self._falsify(state, -literal, slot)
                        break
                else:
                    return slot
                pending &= state.open
        return None

    def _explained(self, state: _State, conflict: int) -> Lemma:
        """The supposed literals that led to the conflict, and the clauses on the way."""
        involved, path, supposed = set(self._slots[conflict][0]), [conflict], []
        for literal, slot in reversed(state.reasons.items()):
            if literal not in involved:
                continue
            if slot < 0:
                supposed.append(literal)
            else:
                involved.update(self._slots[slot][0])
                path.append(slot)
        for slot in path:
            self._proven |= 1 << slot
        facts = [self._facts[literal] for literal in involved & self._facts.keys()]
        numbers = [self._slots[slot][1] for slot in reversed(path)]
        return Lemma(tuple(supposed), (*facts, *numbers))
