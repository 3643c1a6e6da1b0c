"""What floating point cannot see of nearly dependent columns.

A column computed from others, such as a rounded sum, differs from their combination by a residue
in its last digits. Floats take the two for equal, yet a core must balance the residue too. Worked
out exactly and given a column of its own, the residue is as plain to see as any input.
"""

import numpy as np

from linsep.runtime.limits import tick
from linsep.solve.data.matrix import Data

_MOST_COLUMNS = 1200  # the decomposition then takes about a second
_FAINT = 1e-6
_BLOCK = 4096


def residues(data: Data) -> list[list[int]]:
    """Weights on the inputs whose sums are all but constant over the rows."""
    rows = data.rows
    if not isinstance(rows, np.ndarray) or not rows.shape[1] <= min(len(rows), _MOST_COLUMNS):
        return []
    varying = np.flatnonzero(rows.any(axis=0))
    triangle = np.zeros((0, len(varying)))
    for start in range(0, len(rows), _BLOCK):
        tick()
        stacked = np.vstack([triangle, rows[start : start + _BLOCK, varying]])
        triangle = np.asarray(np.linalg.qr(stacked, "r"))
    tick()
    _, sizes, vectors = np.linalg.svd(triangle)
    faint = vectors[sizes < _FAINT * sizes[0]]
    weights = np.zeros((len(faint), rows.shape[1]))
    weights[:, varying] = faint
    return [data.direction(vector) for vector in weights]
