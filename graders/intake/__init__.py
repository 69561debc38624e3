"""Stage 2: from what a student handed in to the `Submission` that is run."""
