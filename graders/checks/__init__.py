"""The kinds of case. Each is one module here, and one row of `KINDS`.

To add a kind:

1. Subclass `base.RunnableCheck` as a frozen dataclass, or `invocation.InvocationCheck` if it takes
   `args`, `files`, `writes` and `exit`. Its `run` asks `context.program` for a run, compares it
   with the help of `graders.compare`, and returns one `Verdict` or several.
2. Override what `spec.model.Check` asks of it, above all `files`: that list decides what packages
   hold, and what students never get.
3. Write a function that reads an `Entry` into checks, raising `node.error` for each wrong use.
   Name it, and the kind's keys, in a `Kind`.
4. Add that to `PLAIN_KINDS`, and its keys to docs/spec-reference.md.

The keys that all cases share, class runs, packages and every report format then work for it.
"""

from pathlib import Path

from graders.checks import (
    call,
    driver,
    free_dialogue,
    generated,
    piped,
    referee,
    session,
    suite,
    transcript,
)
from graders.spec.load import read_spec
from graders.spec.model import Spec

# A case is of the first kind that it has a mark of, so those that build on others come first.
_PROGRAM_KINDS = (piped.KIND, referee.KIND, free_dialogue.KIND, transcript.KIND)
PLAIN_KINDS = (driver.kind_over(_PROGRAM_KINDS), session.KIND, call.KIND, *_PROGRAM_KINDS)
# A generated case is made of examples, each of which is of a plain kind.
KINDS = (suite.KIND, generated.kind_over(PLAIN_KINDS), *PLAIN_KINDS)


def load_spec(path: Path) -> Spec:
    """Raises SpecError, with the file, line, cause and fix, for any fault in it."""
    return read_spec(path, KINDS)
