"""The wheel works outside the checkout, and hands students no solution."""

import shutil
import subprocess
import sys
import zipfile

from conftest import ROOT, WORDLE, run_grade


def test_the_wheel(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        archive.extractall(tmp_path / "site")
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"graders"}
    assert "graders/specs/jotto/support/player.h" in names
    assert [name for name in names if "Project4" in name or "reference/" in name] == []

    shutil.copy(WORDLE, tmp_path / "submission.py")
    script = "import graders; print(graders.__file__, graders.grade('submission.py').score)"
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert done.stdout == f"{tmp_path}/site/graders/__init__.py 100.0\n", done.stderr

    installed = {"cwd": tmp_path, "env": {"PYTHONPATH": str(tmp_path / "site")}}
    assert run_grade("manual", "spec-reference", **installed).stdout.startswith("# Spec reference")
    assert "graders/docs/spec-reference.md" in names
