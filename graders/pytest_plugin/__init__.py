"""`pytest --grade FILE`. Every pytest run loads this file, so it imports nothing until asked."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    import pytest


def pytest_addoption(parser: "pytest.Parser") -> None:
    add = parser.getgroup("grade", "grading a submission").addoption
    add("--grade", action="append", metavar="PATH", help="show each case and code as a test")
    add("--grade-spec", metavar="NAME_OR_PATH", help="the assignment (default: recognised)")
    add("--grade-seed", type=int, default=0, metavar="N", help="seed for all random choices")


def pytest_configure(config: "pytest.Config") -> None:
    if config.getoption("grade"):
        from graders.pytest_plugin.items import Grading

        config.pluginmanager.register(Grading(config), "grade-items")
