"""One file for each question's rule. Importing a file registers it, so none is listed here."""

from importlib import import_module
from pkgutil import iter_modules

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")
