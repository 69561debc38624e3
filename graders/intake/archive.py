"""Zip files from strangers. Nothing is extracted to disk, and sizes are checked first."""

import io
import lzma
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from graders.errors import UsageError
from graders.spec.model import MEGABYTE

_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    NotImplementedError,
)


@contextmanager
def damage_reported(label: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UsageError(
            f"{label} is damaged or is not a zip file ({error}). Make the zip again."
        ) from None


def member_name(member: zipfile.ZipInfo) -> str:
    """The member's path, with `/`. Many tools write UTF-8 names without saying so."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        try:
            name = name.encode("cp437").decode("utf-8")
        except UnicodeError:
            name = member.filename
    return name.replace("\\", "/")


def check_member(member: zipfile.ZipInfo, label: str) -> None:
    name = member_name(member)
    if ".." in name.split("/") or re.match(r"/|[A-Za-z]:/", name):
        fault = "points outside the archive"
    elif stat.S_ISLNK(member.external_attr >> 16):
        fault = "is a link"
    elif member.flag_bits & _ENCRYPTED:
        fault = "needs a password"
    elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot bound the memory that the other methods take to unpack.
        fault = "is packed in an unusual way"
    else:
        return
    raise UsageError(
        f"{label} was refused: '{name}' {fault}. Make an ordinary zip of the files themselves."
    )


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """At most the size that the archive declares, whatever the data unpacks to."""
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def read_zip(
    data: bytes, label: str, most_files: int, most_bytes: int, skip: Callable[[str], bool]
) -> dict[str, bytes]:
    with damage_reported(label), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {}
        for member in archive.infolist():
            name = member_name(member)
            if ".." in name.split("/") or not skip(name):
                check_member(member, label)
                if not name.endswith("/") and PurePosixPath(name).name:
                    members[PurePosixPath(name).as_posix()] = member
        size = sum(member.file_size for member in members.values())
        if len(members) > most_files or size > most_bytes:
            raise UsageError(
                f"{label} was refused: it unpacks to more than {most_files:,} files or "
                f"{most_bytes // MEGABYTE} MB. Zip only the program and the files that it needs."
            )
        return {name: read_member(archive, member) for name, member in sorted(members.items())}
