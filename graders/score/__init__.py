"""The rubric, a pure function from findings and graders' decisions to a `Report`."""
