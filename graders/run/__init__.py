"""Stage 3: build a submission and run it, contained, into `Recording`s."""
