"""A package's files, held by their paths inside it, and writing them as a zip or a folder."""

import io
import stat
import zipfile
from collections.abc import Mapping
from pathlib import Path

from graders.files import write_atomically

Files = dict[str, bytes]


def write_zip(files: Mapping[str, bytes], path: Path) -> None:
    """The same files always give the same zip, since no entry has a date."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored.
            entry.external_attr = (stat.S_IFREG | (0o755 if data[:2] == b"#!" else 0o644)) << 16
            zipped.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_atomically(path, archive.getvalue())


def write_folder(files: Mapping[str, bytes], folder: Path) -> None:
    for name, data in files.items():
        write_atomically(folder / name, data)
