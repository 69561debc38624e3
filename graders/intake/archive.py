"""Zip and tar files from strangers. Nothing is extracted to disk, and sizes are checked first."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import TypeVar

from graders.errors import UsageError
from graders.intake.junk import without_junk
from graders.spec.model import MEGABYTE

_Member = TypeVar("_Member")
# A tar file has no index, so even what is left out of it must be unpacked.
_MOST_TAR_BYTES = 256 * MEGABYTE
_COMPRESSIONS = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    NotImplementedError,
    RecursionError,
)


@contextmanager
def damage_reported(label: str, kind: str = "zip") -> Iterator[None]:
    """Turn whatever a damaged archive raises into an error that its maker can act on."""
    try:
        yield
    except _DAMAGE as error:
        raise UsageError(
            f"{label} is damaged or is not a {kind} file ({error}). Make the {kind} again."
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
    """Raise UsageError unless it is an ordinary file or folder inside the archive."""
    name = member_name(member)
    _check_place(name, stat.S_ISLNK(member.external_attr >> 16), label)
    if member.flag_bits & _ENCRYPTED:
        raise _refusal(label, name, "needs a password")
    # zipfile cannot bound the memory that the other methods take to unpack.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _refusal(label, name, "is packed in an unusual way")


def _check_place(name: str, is_link: bool, label: str) -> None:
    if ".." in name.split("/") or re.match(r"/|[A-Za-z]:/", name):
        raise _refusal(label, name, "points outside the archive")
    if is_link:
        raise _refusal(label, name, "is a link")


def _refusal(label: str, name: str, fault: str) -> UsageError:
    return UsageError(
        f"{label} was refused: '{name}' {fault}. Make an ordinary zip of the files themselves."
    )


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """At most the size that the archive declares, whatever the data unpacks to."""
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def read_archive(
    name: str, data: bytes, label: str, most_files: int, most_bytes: int
) -> dict[str, bytes]:
    """The student's own files in a zip or a tar, by their paths."""

    def check_sizes(sizes: Collection[int]) -> None:
        if len(sizes) > most_files or sum(sizes) > most_bytes:
            raise _too_large(label, f"{most_files:,} files or {most_bytes // MEGABYTE} MB")

    if name.lower().endswith(".zip"):
        with damage_reported(label), zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = _zip_members(archive, label)
            check_sizes([member.file_size for member in members.values()])
            return {path: read_member(archive, member) for path, member in members.items()}
    with (
        damage_reported(label, "tar"),
        tarfile.open(fileobj=_decompressed(data, label), mode="r:", errors="replace") as tar,
    ):
        entries = _tar_members(tar, label)
        check_sizes([entry.size for entry in entries.values()])
        streams = {path: tar.extractfile(entry) for path, entry in entries.items()}
        return {path: stream.read() for path, stream in streams.items() if stream}


def _zip_members(archive: zipfile.ZipFile, label: str) -> dict[str, zipfile.ZipInfo]:
    members = {member_name(member): member for member in archive.infolist()}
    kept = {name: members[name] for name in without_junk(members)}
    for member in kept.values():
        check_member(member, label)
    return _by_path({name: member for name, member in kept.items() if not name.endswith("/")})


def _tar_members(tar: tarfile.TarFile, label: str) -> dict[str, tarfile.TarInfo]:
    members = {member.name.replace("\\", "/"): member for member in tar if not member.isdir()}
    kept = {name: members[name] for name in without_junk(members)}
    for name, member in kept.items():
        _check_place(name, not member.isfile(), label)
    return _by_path(kept)


def _by_path(members: Mapping[str, _Member]) -> dict[str, _Member]:
    """The members in order, and without the `./` that some tools put before each name."""
    paths = ((PurePosixPath(name), members[name]) for name in sorted(members))
    return {path.as_posix(): member for path, member in paths if path.name}


def _decompressed(data: bytes, label: str) -> io.BytesIO:
    """A tar's own bytes. Its name is no guide: browsers unpack a download and keep the `.gz`."""
    for start, compression in _COMPRESSIONS.items():
        if data.startswith(start):
            with compression.open(io.BytesIO(data)) as stream:
                plain = stream.read(_MOST_TAR_BYTES + 1)
            if len(plain) > _MOST_TAR_BYTES:
                raise _too_large(label, f"{_MOST_TAR_BYTES // MEGABYTE} MB")
            return io.BytesIO(plain)
    return io.BytesIO(data)


def _too_large(label: str, limit: str) -> UsageError:
    return UsageError(
        f"{label} was refused: it unpacks to more than {limit}. "
        "Pack only the program and the files that it needs."
    )
