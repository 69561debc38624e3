"""An interpreter for Kitchen English, the teaching language of the Seaman handout.

A grader starts it once for every game, so it avoids slow imports, `re` and `typing` included.
"""
