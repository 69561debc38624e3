"""Assessing many uploads at once, in worker processes: for a class, and for `grade verify`."""
