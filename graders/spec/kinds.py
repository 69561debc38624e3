"""The kinds of finding that the engine emits. A rubric maps them to its codes."""

SYNTAX = "syntax"
CRASH = "crash"
HANG = "hang"
FUNCTION_CRASH = "function crash"
FUNCTION_HANG = "function hang"
NOTHING_WORKS = "nothing works"
MISSING = "missing"
MISNAMED = "misnamed"
UNGUARDED = "unguarded"
WRONG_VALUE = "wrong value"
WRONG_OUTPUT = "wrong output"
WRONG_FLOW = "wrong flow"
BROKEN_RULE = "broken rule"
SHIFTED_LABEL = "shifted label"
EXTRA_OUTPUT = "extra output"
OMITTED_OUTPUT = "omitted output"
WORDING = "wording"

HANGS = frozenset({HANG, FUNCTION_HANG})
# The program did not get to the end.
BREAKDOWNS = frozenset({SYNTAX, CRASH, HANG, FUNCTION_CRASH, FUNCTION_HANG})
# The program does something other than what was asked, however it is worded.
MISBEHAVIOUR = BREAKDOWNS | {
    NOTHING_WORKS,
    MISSING,
    WRONG_VALUE,
    WRONG_OUTPUT,
    WRONG_FLOW,
    BROKEN_RULE,
}
ALL = MISBEHAVIOUR | {MISNAMED, UNGUARDED, SHIFTED_LABEL, EXTRA_OUTPUT, OMITTED_OUTPUT, WORDING}
