"""Columns that differ from a combination of earlier ones by rounding alone.

Exact arithmetic takes such a column at its word, where a fitting program would drop it. This is
found in floating point, so it gives a caution and never changes the answer.
"""

import numpy as np

from linsep.kernel.regression import Regression
from linsep.model.origin import Caution
from linsep.questions.separation.balancing import scaled_floats
from linsep.questions.separation.certificate import Separation
from linsep.solve.data.matrix import dense

_ROUNDING = 1e-13
_MOST_COLUMNS = 600
_OTHER_ROWS = 200


def near_alias_cautions(model: Regression, found: Separation) -> list[Caution]:
    kept = [j for j, (_, status) in enumerate(found.coefficients) if status != "aliased"]
    if not 1 < len(kept) <= _MOST_COLUMNS or all(model.scales[j] == 1 for j in kept):
        return []
    # The rows of the proof have full rank, and some others show that they are not a rare accident.
    spread = range(0, model.height, 1 + model.height // _OTHER_ROWS)
    positions = {*found.balance.rows[: 2 * len(kept)], *found.spanning, *spread} - model.unobserved
    rows = model.rows(sorted(positions), kept)
    matrix, used = dense(scaled_floats(rows)), sorted(set().union(*rows))
    triangle = np.asarray(np.linalg.qr(matrix, "r"))
    residues = np.abs(triangle.diagonal()) / np.linalg.norm(matrix, axis=0)
    return [
        Caution(
            f"{model.names[used[k]]} is a combination of earlier columns but for rounding, so the "
            "answer may rest on its last digits. If it was computed from them, leave it out."
        )
        for k in (residues < _ROUNDING).nonzero()[0][:1]
    ]
