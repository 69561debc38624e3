"""Making a submission runnable, or finding why it cannot be."""

import ast

from graders.judge import endings
from graders.judge.finding import Finding
from graders.judge.places import Places
from graders.run import python_source
from graders.run.program import Program


def compile_program(
    program: Program, places: Places
) -> tuple[dict[str, ast.Module], Finding | None]:
    """The tree of each Python file, or else the finding that stops the program."""
    submission = program.submission
    if not submission.toolchain.hosted:
        failed = program.build()
        return {}, failed and endings.build_finding(failed, submission.toolchain.title, places)
    trees = {}
    for name, text in submission.sources.items():
        try:
            trees[name] = python_source.parse(name, text)
        except SyntaxError as error:
            if name == submission.main or _is_imported_at_once(name, trees[submission.main]):
                return {}, endings.syntax_finding(error, name, places)
    program.module_code = python_source.bytecode(submission.main, trees[submission.main])
    program.program_code = program.program_code or program.module_code
    return trees, None


def _is_imported_at_once(name: str, tree: ast.Module) -> bool:
    """A file that is only mentioned, or imported for a test, may be broken at no cost."""
    module = name.removesuffix(".py").replace("/", ".")
    return any(
        module in (getattr(statement, "module", None), *(alias.name for alias in statement.names))
        for statement in tree.body
        if isinstance(statement, ast.Import | ast.ImportFrom)
    )
