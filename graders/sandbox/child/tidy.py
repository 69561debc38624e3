"""Removing a scratch folder, whatever a program did to it."""

import os
from contextlib import suppress


def remove_tree(root: str) -> None:
    """Subfolders are moved to the top first, so no depth can overflow a path or the stack."""
    pending, moved = [root], 0
    with suppress(OSError):
        os.chmod(root, 0o700)
    while pending:
        folder = pending.pop()
        with suppress(OSError):
            with os.scandir(folder) as listing:
                entries = list(listing)
            for entry in entries:
                with suppress(OSError):
                    if not entry.is_dir(follow_symlinks=False):
                        os.unlink(entry.path)
                        continue
                    os.chmod(entry.path, 0o700)
                    moved += 1
                    pending.append(os.path.join(root, f".removing-{os.getpid()}-{moved}"))
                    os.rename(entry.path, pending[-1])
            if folder != root:
                os.rmdir(folder)
    with suppress(OSError):
        os.rmdir(root)
