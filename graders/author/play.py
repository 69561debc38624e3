"""Running a reference, just as it is graded, while a person does the typing."""

import sys
from contextlib import closing
from pathlib import Path

from graders.checks.base import Context, Subject
from graders.checks.invocation import InvocationCheck
from graders.compare.lines import plain
from graders.errors import UsageError
from graders.intake.submission import assemble
from graders.intake.upload import read_upload
from graders.run.opening import open_program
from graders.run.program import Program
from graders.sandbox.launch import Launcher
from graders.sandbox.recording import Recording
from graders.spec.model import END_OF_INPUT, Case, Spec
from graders.text import printable


def play(spec: Spec, case: Case, reference: Path, launcher: Launcher) -> Recording:
    submission = assemble(read_upload(reference), spec)
    with closing(open_program(submission, launcher, [spec.folder])) as program:
        if complaint := _build(program):
            raise UsageError(f"{reference} does not compile. Fix it first.\n{complaint}")
        assert isinstance(case.check, InvocationCheck), "it was written with a transcript"
        invocation, context = case.check.invocation, Context(Subject(spec, program, seed=0), case)
        session = invocation.start(context, invocation.request(context))
        ended_input = False
        while True:
            print(printable(plain(session.exchanges[-1].output)), end="", flush=True)
            if session.ending:
                return session.finish()
            line = _typed_line()
            if line == END_OF_INPUT and ended_input and not sys.stdin.isatty():
                raise UsageError(
                    "The input ran out while the program still asks for more, so nothing was "
                    "recorded. Give it enough lines to reach its end."
                )
            ended_input = line == END_OF_INPUT
            session.type(line)


def _build(program: Program) -> str:
    """What the compiler objects to, if anything."""
    failure = program.build()
    if failure is None:
        return ""
    if isinstance(failure, SyntaxError):
        return f"  {failure.filename}, line {failure.lineno}: {failure.msg}"
    return plain(failure.exchanges[-1].output).strip() or "The build failed."


def _typed_line() -> str:
    data = sys.stdin.buffer.readline()
    line = data.decode(errors="replace").rstrip("\r\n") if data else END_OF_INPUT
    if not sys.stdin.isatty():
        print(printable(line))
    elif not data.endswith(b"\n"):
        print("" if data else END_OF_INPUT)
    return line
