"""What to try next, for each symptom. A finding's own advice comes first, then its case's."""

from graders.compare.observation import Observation, Symptom
from graders.results import Finding
from graders.spec import kinds

_BY_ERROR = {
    "UnboundLocalError": "Give the variable a value on every path before this line uses it.",
    "NameError": "Check the name's spelling, and that it is defined or imported before this line.",
    "IndexError": "Positions run from 0 to the length minus 1. Check how this one is worked out.",
    "KeyError": "The dictionary has no such key. Check its spelling, or test for it with `in`.",
    "TypeError": "Check the type of each value here, and the number of arguments in each call. "
    "A function without `return` gives None.",
    "AttributeError": "Check the method's spelling, and that the value has the type you expect.",
    "ValueError": "Check the value before you convert it, or catch the error with `try`.",
    "ZeroDivisionError": "Check for zero before you divide.",
    "RecursionError": "The function keeps calling itself. Check the condition that should stop it.",
    "FileNotFoundError": "Hand the file in too, and open it by its name alone, with no folder.",
    "ImportError": "Check the module's spelling. If it is your own file, hand it in too.",
    "PermissionError": "While it is graded, a program may use only its own folder, and no network.",
}
_LOOP = "Check that something inside the loop changes its condition on every pass."
_FLOW = "Check the condition that ends your loop, and when it is tested."
_BY_SYMPTOM = {
    Symptom.CRASHES: "Run your program with the same input, and start from the line that fails.",
    Symptom.RUNS_OUT_OF_MEMORY: "Look for a list or a string that grows without end.",
    Symptom.NEVER_ENDS: _LOOP,
    Symptom.PRINTS_TOO_MUCH: _LOOP,
    Symptom.IS_STOPPED: _LOOP,
    Symptom.ENDS_EARLY: _FLOW,
    Symptom.ASKS_AGAIN: _FLOW,
    Symptom.WAITS_AT_THE_END: "Stop reading input once the work is done, or close the reader.",
    Symptom.ASKS_A_LAST_QUESTION: "Remove this last question.",
    Symptom.WRONG_EXIT_STATUS: "Check the number that the program passes to `exit`, or that "
    "`main` returns.",
    Symptom.EXITS: "Use `return`, not `exit()` or `quit()`.",
    Symptom.RETURNS_NOTHING: "End it with `return`: printing is not enough.",
    Symptom.RETURNS_SOMETHING: "Print what is to be shown, and return no value.",
    Symptom.WRONG_RETURN: "Work through this call by hand.",
    Symptom.CHANGES_AN_ARGUMENT: "Work on a copy.",
    Symptom.FILE_IS_MISSING: "Check the file's name.",
    Symptom.CONTENT_DIFFERS: "Run your program, then open what it wrote and compare it with this.",
}
_BY_KIND_OF_LINE = {
    kinds.WORDING: "Make the output match the expected text, character for character.",
    kinds.OMITTED_OUTPUT: "Print the missing line at this point.",
    kinds.EXTRA_OUTPUT: "Remove this print, or comment it out.",
    kinds.WRONG_OUTPUT: "Give it the same input yourself, and check the values behind this line.",
    kinds.SHIFTED_LABEL: "Check the number that your counter starts from.",
}
# A case's hint is about its result, so it would mislead beside a crash or a typo.
_HINTED_BY_THE_CASE = {
    Symptom.OTHER,
    Symptom.ENDS_EARLY,
    Symptom.ASKS_AGAIN,
    Symptom.WRONG_EXIT_STATUS,
    Symptom.EXITS,
    Symptom.DOES_NOT_RAISE,
    Symptom.RETURNS_NOTHING,
    Symptom.RETURNS_SOMETHING,
    Symptom.WRONG_RETURN,
    Symptom.CHANGES_AN_ARGUMENT,
    Symptom.CONTENT_DIFFERS,
}


def advice_for(observation: Observation) -> str:
    finding, symptom, case = observation.finding, observation.symptom, observation.case
    if finding.hint:
        return finding.hint
    is_wrong_line = symptom is Symptom.LINE_DIFFERS and finding.kind == kinds.WRONG_OUTPUT
    if case and case.hint and (is_wrong_line or symptom in _HINTED_BY_THE_CASE):
        return case.hint
    if symptom is Symptom.LINE_DIFFERS:
        return _for_a_line(finding)
    exception = (finding.expected or "").removeprefix("raises ")
    if symptom is Symptom.DOES_NOT_RAISE:
        return f"Use `raise {exception}(...)` for this input."
    if symptom is Symptom.RAISES_ANOTHER_ERROR:
        return f"For this call it should raise {exception}."
    errors = observation.ending.errors if observation.ending else ()
    return next((_BY_ERROR[e] for e in errors if e in _BY_ERROR), _BY_SYMPTOM.get(symptom, ""))


def _for_a_line(finding: Finding) -> str:
    if finding.kind == kinds.EXTRA_OUTPUT and finding.actual == "None":
        return "A function that returns nothing is inside a print. Call it by itself."
    has_braces = "{" in (finding.actual or "") and "{" not in (finding.expected or "")
    if finding.kind == kinds.WORDING and has_braces:
        return "The braces are printed as they are. In Python, put an f before the string."
    return _BY_KIND_OF_LINE[finding.kind]
