"""From a polynomial that is 0 or more on the true rows, to one that is nowhere zero."""

from collections.abc import Callable, Sequence
from math import lcm, prod

from linsep.model.functions import Circuit, Function, Row, Sample
from linsep.model.numbers import Number
from linsep.questions.degree.certificate import Term

_EVALUATED = 200_000  # rows times terms and inputs


def evaluator(function: Function, terms: Sequence[Term]) -> Callable[[Row], Number]:
    position = {name: i for i, name in enumerate(function.inputs)}
    monomials = [(c, [position[name] for name in names]) for names, c in terms]
    return lambda x: sum(c * prod(x[i] for i in inputs) for c, inputs in monomials)


def strict_factor(function: Function, terms: Sequence[Term]) -> int | None:
    """A factor k such that k·p + 1 is positive where p ≥ 0, and negative on the other rows.

    None when p is nowhere zero already.
    """
    size = len(terms) + len(function.inputs)
    if isinstance(function, Circuit) or function.row_count * size > _EVALUATED:
        # Every value of p is a multiple of one over this denominator.
        scale = lcm(*function.scales) if isinstance(function, Sample) else 1
        denominator: int = scale ** max((len(term.inputs) for term in terms), default=0)
        return 2 * denominator
    value = evaluator(function, terms)
    values = {value(x) for x, _ in function.rows()}
    if 0 not in values:
        return None
    return max((1 // -v + 1 for v in values if v < 0), default=1)


def strict_terms(terms: Sequence[Term], factor: int | None) -> list[Term]:
    if factor is None:
        return list(terms)
    constant = factor * sum(term.coefficient for term in terms if not term.inputs) + 1
    scaled = [Term(names, factor * c) for names, c in terms if names]
    return [Term((), constant), *scaled] if constant else scaled
