"""From what was seen to where it happens and what to do next. Nothing here can change a score.

It may reword a finding, and add advice, places, detail and a repair. It adds and removes no
finding, and leaves alone the fields by which one is priced. It says only what the run and the
source show, so a finding may have no advice at all.

For Python, `python.py` reruns the failing case under a tracer and hands the `Scene` to the module
for its symptom. `repair.py` then looks for one edit that fixes it.
"""

import os
from collections.abc import Sequence

from graders.checks.base import Subject, Verdict
from graders.compare.observation import Observation
from graders.results import Finding
from graders.run.outline import Outline
from graders.spec.model import Case


def explained(
    observations: Sequence[Observation],
    subject: Subject,
    outline: Outline,
    graded: Sequence[tuple[Case, Verdict]],
) -> tuple[Finding, ...]:
    """A finding for each observation. Nothing more is loaded or run for a correct submission."""
    if not observations:
        return ()
    from graders.explain.advice import advised

    plain = tuple(advised(each, each.finding, subject) for each in observations)
    try:
        if subject.program.toolchain.hosted:
            from graders.explain.python import with_python_evidence

            return with_python_evidence(observations, subject, outline, graded)
        from graders.explain.native import with_native_evidence

        return with_native_evidence(plain, observations, subject)
    except Exception:
        # The verdicts are in, and a fault in explaining them must not cost anyone their grade.
        if os.environ.get("GRADE_DEBUG"):
            raise
        return plain
