"""action.yml, linted and then run step by step as GitHub's runner would."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from conftest import ROOT, SAMPLES, edited, need, need_tool, write

ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
INSTALL, GRADE = ACTION["runs"]["steps"]
TYPO = SAMPLES / "wordle/J/misspelt_win/Project4.py"
LENIENT = "format: 1\nsubmit: Project4.py\ncases: {lenient: {call: '1', returns: 1}}"


def run_step(step, workspace, temporary, home="", **inputs):
    """What it did, and the outputs that it set."""
    values = {f"inputs.{name}": each["default"] for name, each in ACTION["inputs"].items()}
    values |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
    values["steps.install.outputs.home"] = home
    outputs = write(temporary / "outputs", "")
    env = {
        **{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_WORKSPACE": str(workspace),
        "GITHUB_OUTPUT": str(outputs),
        "GITHUB_STEP_SUMMARY": str(temporary / "summary"),
        "RUNNER_TEMP": str(temporary),
        **{name: values[value.strip("${} ")] for name, value in step.get("env", {}).items()},
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, cwd=workspace, env=env, capture_output=True, encoding="utf-8")
    return done, dict(line.split("=", 1) for line in outputs.read_text().splitlines())


def test_actionlint_accepts_the_action_and_all_workflows(tmp_path):
    need_tool("actionlint")
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    shutil.copytree(ROOT / ".github", tmp_path / ".github")
    page = (ROOT / "docs/ci-and-gradescope.md").read_text("utf-8")
    examples = [text for text in re.findall(r"(?s)```yaml\n(.*?)```", page) if "runs-on" in text]
    assert examples
    for number, text in enumerate(examples):
        local = re.sub(r"uses: \S+/grade@\S+", "uses: ./", text)
        write(tmp_path / f".github/workflows/example{number}.yml", local)
    # actionlint reads an action's inputs but not its steps, so they are given as a workflow too.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    job["outputs"] = {name: each["value"] for name, each in ACTION["outputs"].items()}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    write(tmp_path / ".github/workflows/steps.yml", yaml.safe_dump(workflow))
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


@pytest.mark.slow
def test_the_action_installs_and_grades(tmp_path):
    """All in one test, since installing is slow."""
    workspace, temporary = tmp_path / "a repo", tmp_path / "temp"
    write(workspace / "src/Project4.py", edited(TYPO))
    write(workspace / "venv.py", "raise SystemExit('a student file ran')")
    write(workspace / "specs/wordle/spec.yaml", LENIENT)
    done, installed = run_step(INSTALL, workspace, temporary)
    need("No matching distribution" not in done.stderr, "a package index")
    assert done.returncode == 0, done.stderr

    def grade(**inputs):
        return run_step(GRADE, workspace, temporary, **installed, **inputs)

    done, outputs = grade(path="src/Project4.py", spec="wordle", reports="\njunit=out/a b.xml\n")
    assert done.returncode == 1
    assert (outputs["score"], outputs["codes"]) == ("90", "J")
    assert outputs.keys() == ACTION["outputs"].keys()
    assert "\n::error file=src/Project4.py,line=" in done.stdout
    assert "Score: 90 / 100" in (temporary / "summary").read_text("utf-8")
    assert (workspace / "out/a b.xml").is_file()

    done, outputs = grade(min_score="90")
    assert done.returncode == 0 and "\n::error file=src/Project4.py,line=" in done.stdout
    assert grade(path="src", spec="specs/wordle")[1]["points"] == "1"
    done, outputs = grade(path="$(touch ran)")
    assert (done.returncode, outputs["status"]) == (2, "ungraded")
    assert not (workspace / "ran").exists()
    assert "FORMAT=FILE" in grade(reports="junit")[0].stdout

    _check_the_installed_package(Path(installed["home"], "venv"), tmp_path)


def _check_the_installed_package(venv, folder):
    command = [venv / "bin/grade", "package", "gradescope", "wordle"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    names = zipfile.ZipFile(folder / "wordle-gradescope.zip").namelist()
    assert {"setup.sh", "course/specs/wordle/referee.py", "lib/graders/pipeline.py"} <= set(names)
    assert not [name for name in names if name.startswith("lib/graders/specs/")]
    [entry_points] = venv.glob("lib/*/site-packages/grade-*/entry_points.txt")
    assert "[pytest11]\ngrade = graders.pytest_plugin" in entry_points.read_text()
