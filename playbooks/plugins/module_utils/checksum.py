"""The single file's checksum. Reading its 100 MB takes longer than a wait that already holds."""

import contextlib
import hashlib
import os
from pathlib import Path

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def checksum_of(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        for block in iter(lambda: file.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


def remembered_checksum(path: str, note: Path) -> str:
    """Reads the file only if it may have changed since its checksum was written to `note`."""
    stamp = _stamp(path)
    # A note that is missing or half-written counts for nothing.
    with contextlib.suppress(OSError, ValueError):
        checksum, noted = note.read_text().split(" ", 1)
        if noted == stamp:
            return checksum
    checksum = checksum_of(path)
    with contextlib.suppress(OSError):
        note.write_text(f"{checksum} {stamp}")
    return checksum


def _stamp(path: str) -> str:
    """
    A text that changes when the file does. Each write sets the file's ctime, which a program can't set back. A crash
    may lose data and leave the ctime as it was, so the text also changes at each boot.
    """
    status = os.stat(path)
    boot = BOOT_ID.read_text().strip() if os.access(BOOT_ID, os.R_OK) else ""
    return f"{boot} {status.st_dev} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}\n"
