"""Choosing the picture of a verdict."""

from linsep.model.answers import Core, Unit
from linsep.model.convert import as_table, is_boolean
from linsep.model.functions import Circuit, Function, Sample, Table
from linsep.present.plots.balance import balance_picture
from linsep.present.plots.canvas import Picture
from linsep.present.plots.cube import cube_picture
from linsep.present.plots.plane import plane_picture
from linsep.present.plots.scores import line_picture, overlap_picture, scores_picture


def verdict_picture(function: Function, certificate: Unit | Core) -> Picture:
    n = len(function.inputs)
    if isinstance(function, Sample) and n <= 3:
        function = as_table(function) or function
    if n == 2 and not isinstance(function, Circuit):
        return plane_picture(function, certificate)
    if n == 3 and isinstance(function, Table):
        return cube_picture(function, certificate)
    if isinstance(certificate, Unit):
        if n == 1 and certificate.weights[0] and not isinstance(function, Circuit):
            return line_picture(function, certificate)
        return scores_picture(function, certificate)
    if isinstance(function, Sample) and (len(certificate) == 2 or not is_boolean(function)):
        return overlap_picture(function, certificate)
    return balance_picture(function, certificate)
