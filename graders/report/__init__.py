"""Stage 6: renderers. Each reads a `Report` and computes nothing."""
