"""Running a spec's checks on one program, and merging the findings that have one cause.

The engine knows no kind of case and gives no points. `assess.py` is the way in.
"""
