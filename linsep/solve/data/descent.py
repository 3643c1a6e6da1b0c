"""L-BFGS, from SciPy.

The wheels of SciPy and NumPy each bring a BLAS with its own threads. A descent calls the two in
turn, and their waiting threads then slow it up to tenfold. So SciPy's, which has little to do here,
gets one thread.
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
