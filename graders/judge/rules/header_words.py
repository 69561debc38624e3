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
"""
GRAMMAR = frozenset(_GRAMMAR.split())
FILLER = GRAMMAR | frozenset(_FILLER.split())
