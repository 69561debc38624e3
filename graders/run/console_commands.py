"""The commands of Windows' console that programs written there call, as scripts for the PATH."""

_NOTHING = b"#!/bin/sh\ntrue\n"
FOLDER = ".bin"
SCRIPTS = {
    f"{FOLDER}/cls": b"#!/bin/sh\nprintf '\\033[H\\033[2J'\n",
    **{f"{FOLDER}/{name}": _NOTHING for name in ("pause", "color", "title", "chcp", "mode")},
}
