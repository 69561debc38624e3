"""Building a submission once, and running it: on a terminal, on pipes, or step by step.

A `Program` knows nothing of cases. It is asked for a run, and gives back a `Recording`.
"""
