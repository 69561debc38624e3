"""The installed packages that a Python program uses. Importing them is outside its limits."""

import re
import sys
from collections.abc import Collection, Mapping
from typing import NamedTuple

from graders.run.versions import modules_of
from graders.sandbox.launch import Launch
from graders.spec.model import MEGABYTE

# Packages that are slow to import, each with the parts that it would otherwise load in every run.
# Preloading is not contained, so only this table and the spec may name a module for it.
_SLOW = {
    "numpy": ("numpy.random",),
    "pandas": ("numpy.random", "pandas.io.formats.string", "pandas.io.formats.csvs"),
    "matplotlib": ("matplotlib.pyplot", "matplotlib.backends.backend_agg", "numpy.random"),
    "seaborn": ("matplotlib.backends.backend_agg",),
    "scipy": ("scipy.stats",),
    "sklearn": ("sklearn.linear_model", "sklearn.metrics", "sklearn.model_selection"),
    "sympy": (),
}
_IMPORT = r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))"
_IMPORT_CPU = 10.0
_MEMORY, _ADDRESS_SPACE = 256 * MEGABYTE, 1024 * MEGABYTE


class Packages(NamedTuple):
    # The top-level modules, neither standard nor its own, that the program may import.
    imported: tuple[str, ...]
    # The modules that are imported once, ahead of all its runs.
    preload: tuple[str, ...]

    def allowed_for(self, launch: Launch) -> Launch:
        """The launch, with room for the packages beside the program."""
        if not self.imported:
            return launch
        return launch._replace(
            limits=launch.limits._replace(memory=launch.limits.memory + _MEMORY),
            spare_memory=launch.spare_memory + _ADDRESS_SPACE,
            import_cpu=_IMPORT_CPU,
            preload=self.preload,
        )


def packages_of(
    sources: Mapping[str, str], own: Collection[str], requires: Collection[str]
) -> Packages:
    """`own` are the modules that lie in the program's folder, and `requires` is the spec's."""
    required = {module for package in requires for module in modules_of(package) or ()}
    named = {name for text in sources.values() for name in _imports(text)}
    imported = sorted((required | named).difference(own, sys.stdlib_module_names))
    chosen = [name for name in imported if name in required or name in _SLOW]
    preload = (module for name in chosen for module in (name, *_SLOW.get(name, ())))
    return Packages(tuple(imported), tuple(dict.fromkeys(preload)))


def _imports(text: str) -> list[str]:
    """Read from the text, since a notebook or a file that does not parse has no tree."""
    listed = (",".join(found) for found in re.findall(_IMPORT, text))
    return [name for names in listed for name in re.findall(r"(?:^|,)\s*(\w+)", names)]
