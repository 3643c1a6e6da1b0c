"""L-BFGS, from SciPy, on any smooth loss: that of a closest unit, a linear machine or a network.

A descent calls SciPy's BLAS and NumPy's in turn. SciPy's has little to do, and gets one thread.
"""

from collections.abc import Callable
from typing import Any

import scipy
from scipy.optimize import minimize

from linsep.model.arrays import Array
from linsep.solve.backends.blas import one_thread


def descend(
    loss: Callable[..., tuple[float, Array]],
    start: Array,
    arguments: tuple[Any, ...] = (),
    callback: Callable[..., None] | None = None,
    **options: float,
) -> Array:
    """The last iterate of L-BFGS. `loss` returns its value and its gradient."""
    with one_thread(scipy):
        found = minimize(
            loss, start, arguments, "L-BFGS-B", True, callback=callback, options=options
        )
    end: Array = found.x
    return end
