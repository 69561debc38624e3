"""The words of a file's top comment that are nobody's name."""

_GRAMMAR = """
    a an and are as at be by for from has have i in into is it its my of on one or our that the
    their then this to use uses using was we when where which with you your
"""
_FILLER = """
    all am assignment author authors autumn class code comment comments computer course created
    credit cs csc csci date dd description due edited enter extra fall file final first firstname
    four friday full function functions game goes header helper here homework hw id implementation
    import imports insert intro introduction lab last lastname list main mm modified module
    modules monday na name names no none number part pm proj program programming project purpose
    put py python random saturday science section simple solution spring starter step student
    submission submitted summer sunday surname task tbd template thursday title today todays todo
    tuesday turned updated version wednesday winter word words write written xx xxx xxxx yourname
    yy yyyy
    clone guess guesses guessing mon tue wed thu fri sat user username admin owner
"""
GRAMMAR = frozenset(_GRAMMAR.split())
FILLER = GRAMMAR | frozenset(_FILLER.split())
# What editors put in a new file.
TEMPLATE_LINES = r"(?i)spyder editor|temporary script file|sample python script|^\W*press \w+\W"
SOMEONE_ELSE = (
    r"(?i)^\W*(\w+ (state )?(university|college)|university of \w+"
    r"|(instructor|professor|prof|teacher)\W+(dr\W+)?\w+( \w+)?|dr\W+\w+)\W*$"
)
