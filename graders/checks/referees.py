"""Loading a spec's referees, and running one. A fault in a referee is never the student's."""

import importlib
import math
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from graders.checks.game import Game, Shared, Stop
from graders.checks.play import Play
from graders.errors import CannotGradeError, GradeError
from graders.spec.model import Case

_PACKAGE_PREFIX = "grade_referees_"


def load_referee(folder: Path, name: str) -> Callable[..., None]:
    """The spec's folder acts as a package, so a referee can import its neighbours relatively."""
    stamps = [(path.name, path.stat().st_mtime_ns) for path in sorted(folder.glob("*.py"))]
    package = f"{_PACKAGE_PREFIX}{zlib.crc32(ascii((folder, stamps)).encode()):x}"
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(folder)]
        importlib.invalidate_caches()
    module, _, function = name.rpartition(".")
    referee: Callable[..., None] = getattr(
        importlib.import_module(f"{package}.{module or 'referee'}"), function
    )
    return referee


def referee_case(case: Case, play: Play, shared: Shared, seed: int) -> None:
    try:
        referee = load_referee(shared.spec.folder, case.referee)
        options = {name.replace(" ", "_"): value for name, value in case.options.items()}
        referee(Game(play, shared, f"{seed} {case.name}"), **options)
        if not all(map(math.isfinite, play.measures.values())):
            raise ValueError("a measure is not a finite number")
    except Stop:
        pass
    except GradeError:
        raise
    except Exception as error:
        # The name and the error's words could give a hidden case away.
        whose, words = ("a hidden case", "") if case.hidden else (f"'{case.name}'", f": {error}")
        raise CannotGradeError(
            f"The referee of {whose} failed{_where(error, shared.spec.folder)}: "
            f"{type(error).__name__}{words}\n"
            "  This is a fault in the spec, not in the submission. Tell the spec's author."
        ) from None
    finally:
        play.end_run()


def _where(error: Exception, folder: Path) -> str:
    from traceback import extract_tb

    frames = [
        each for each in extract_tb(error.__traceback__) if Path(each.filename).parent == folder
    ]
    return f" at {frames[-1].filename}:{frames[-1].lineno}" if frames else ""
