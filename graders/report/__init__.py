"""Renderers. Each reads a `Report` and computes nothing."""
