"""Choosing the picture of a verdict, or of any unit."""

from collections.abc import Sequence

from linsep.model.answers import Convention, Core, Unit
from linsep.model.bipolar import is_two_valued
from linsep.model.functions import Circuit, Function, Sample
from linsep.model.numbers import Number
from linsep.present.notation import Style
from linsep.present.plots.balance import balance_picture
from linsep.present.plots.canvas import Picture
from linsep.present.plots.cube import cube_picture
from linsep.present.plots.plane import plane_picture
from linsep.present.plots.scores import line_picture, overlap_picture, scores_picture
from linsep.present.plots.units import DrawnUnit

_BALANCED_CELLS = 1_000_000  # of a core that is drawn as a grid


def verdict_picture(
    function: Function, certificate: Unit | Core, convention: Convention = "ge"
) -> Picture:
    if isinstance(certificate, Unit):
        return unit_picture(function, convention, certificate.weights, certificate.bias)
    if picture := in_space(function, certificate):
        return picture
    if isinstance(function, Sample):
        large = len(certificate) * len(function.inputs) > _BALANCED_CELLS
        if large or len(certificate) == 2 or not is_two_valued(function):
            return overlap_picture(function, certificate)
    return balance_picture(function, certificate)


def unit_picture(
    function: Function, convention: Convention, weights: Sequence[Number], bias: Number
) -> Picture:
    """The unit's own boundary, with a ring around each row that it gets wrong."""
    unit = DrawnUnit(Style(function, convention), weights, bias)
    if picture := in_space(function, unit):
        return picture
    if len(weights) == 1 and weights[0] and not isinstance(function, Circuit):
        return line_picture(function, unit)
    return scores_picture(function, unit)


def in_space(function: Function, shown: DrawnUnit | Core | None) -> Picture | None:
    """The rows as points, where a page can show them; with a unit, a core or nothing more."""
    if isinstance(function, Circuit):
        return None
    if len(function.inputs) == 2:
        return plane_picture(function, shown)
    if len(function.inputs) == 3 and is_two_valued(function):
        return cube_picture(function, shown)
    return None
