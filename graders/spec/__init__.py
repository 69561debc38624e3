"""Finding an assignment's YAML and turning it into a checked `Spec`."""
