"""Can a single perceptron compute this? Exact answers, with proofs.

>>> import linsep
>>> linsep.check("xor").verdict
'not-separable'
>>> linsep.check("and").weights
(1, 1)
"""

from typing import Any

from linsep.questions import registry as _registry

__all__ = sorted(_registry.PUBLIC)


def __getattr__(name: str) -> Any:
    """Each name loads at its first use, so that a small job starts quickly."""
    if name not in _registry.PUBLIC:
        raise AttributeError(f"module 'linsep' has no attribute {name!r}")
    globals()[name] = _registry.public(name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_registry.PUBLIC})
