"""The report as Classroom 50's `result.json`, which takes whole numbers and no extra credit."""

import json
import math
import os
from datetime import datetime, timezone

from graders.report.platform_items import items
from graders.report.platform_text import headline, overview
from graders.results import Outcome
from graders.score.report import Report


def render(report: Report, verbose: bool = False) -> str:
    most = max(_whole(report.points), 1)
    total = {"score": min(_whole(report.score or 0), most), "max-score": most}
    tests = [_test(headline(report), report.passed, overview(report)) | total]
    # A test cannot be skipped here, and one that is not passed fails the commit. So whatever
    # costs nothing passes, and its title says what became of it.
    tests += [
        _test(item.title, item.outcome != Outcome.FAILED, item.text)
        for item in items(report, verbose)
    ]
    setting = os.environ.get
    result = {
        "schema": "classroom50/result/v1",
        "classroom": setting("CLASSROOM", ""),
        "assignment": setting("ASSIGNMENT", report.assignment),
        "assignment_type": setting("ASSIGNMENT_TYPE", "individual"),
        "owner": setting("OWNER", ""),
        "submission": setting("SUBMISSION_TAG", "submit/local"),
        "commit": setting("COMMIT_URL", ""),
        "release": setting("RELEASE_URL", ""),
        "review": setting("REVIEW_URL") or setting("COMMIT_URL", ""),
        "datetime": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        **total,
        "tests": tests,
    }
    return json.dumps(result, indent=2) + "\n"


def _test(name: str, passed: bool, output: str) -> dict[str, object]:
    return {"test-name": name, "passed": passed, "score": 0, "max-score": 0, "output": output}


def _whole(points: float) -> int:
    """A half goes to the student; `round` would take 8.5 to 8."""
    return math.floor(points + 0.5)
