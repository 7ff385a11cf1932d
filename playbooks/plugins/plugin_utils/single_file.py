"""untild as one file on the controller: the collection's own, which only its tarball has, or one that is installed."""

from __future__ import annotations

import shutil
from pathlib import Path

from ..module_utils.program import this_platform

VERSION = "0.3.0"
BUNDLED = str(Path(__file__).parents[2] / "bin" / "untild")
# The field e_machine of an ELF header, and what uname calls that machine.
MACHINES = {21: "ppc64le", 22: "s390x", 40: "armv7l", 62: "x86_64", 183: "aarch64"}


def platform_of(path: str) -> str | None:
    """None if there is no such file, or it is no program for Linux. npm installs a script, which needs Node."""
    try:
        with open(path, "rb") as file:
            header = file.read(20)
    except OSError:
        return None
    if len(header) < 20 or not header.startswith(b"\x7fELF"):
        return None
    machine = int.from_bytes(header[18:], "little" if header[5] == 1 else "big")
    return f"Linux {MACHINES.get(machine, machine)}"


def default_executable() -> str:
    return BUNDLED if platform_of(BUNDLED) == this_platform() else "untild"


def default_single_file() -> str | None:
    return next((path for path in (BUNDLED, shutil.which("untild")) if path and platform_of(path)), None)
