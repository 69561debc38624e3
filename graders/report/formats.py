"""The output formats, by name. Each module is imported only when it is asked for."""

from importlib import import_module

from graders.score.report import Report

# Each module has `render(report, verbose) -> str`.
FORMATS = {
    "text": "text",
    "json": "json_format",
    "html": "html_format",
    "markdown": "markdown",
    "junit": "junit",
    "github": "github",
    "gradescope": "gradescope",
    "classroom50": "classroom50",
}


def render(report: Report, name: str, verbose: bool = False) -> str:
    rendered: str = import_module(f"graders.report.{FORMATS[name]}").render(report, verbose)
    return rendered
