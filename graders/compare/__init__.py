"""The differ: align a recorded dialogue with the expected one, and say what each gap means."""
