"""Stage 1: find an assignment's YAML and turn it into a checked `Spec`."""
