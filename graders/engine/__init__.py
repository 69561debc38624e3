"""Stage 4: what the recordings and the source mean, as `Finding`s. Nothing here gives points."""
