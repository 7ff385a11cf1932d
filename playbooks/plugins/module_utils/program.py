"""Finds untild on a managed host, and keeps the copy of the single file that the controller sends."""

import contextlib
import os
import platform
import pwd
import re
import shutil
import stat
import subprocess
import tempfile
from pathlib import Path
from typing import Optional

from .checksum import checksum_of, remembered_checksum
from .protocol import Json, WaitError

VERSION_SECONDS = 60


def this_platform() -> str:
    return f"{platform.system()} {platform.machine()}"


def find_program(version: str, single_file: Optional[Json]) -> Optional[str]:
    """The host's own untild if it has this version, or else its copy of the single file. None asks for that copy."""
    installed = shutil.which("untild")
    with contextlib.suppress(WaitError):
        if installed and version_of(installed) == version:
            return installed
    if not single_file:
        raise WaitError(
            f"there is no untild {version} on the PATH, and the controller has no single file to copy. "
            "Install the collection's tarball, or set single_file or executable"
        )
    if single_file["platform"] != this_platform():
        raise WaitError(
            f"the single file is for the architecture {single_file['platform']}, and this host is {this_platform()}. "
            "Set single_file to one that was built for it"
        )
    copy = _cache() / single_file["checksum"] / "untild"
    if not copy.exists() or remembered_checksum(str(copy), copy.with_name(".checksum")) != single_file["checksum"]:
        return None
    return str(copy)


def keep_copy(source: str, checksum: str) -> None:
    """The copy gets its name only when it is whole, so another run of Ansible may do the same meanwhile."""
    folder = _cache() / checksum
    folder.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=str(folder)) as work:
        copy = shutil.copyfile(source, os.path.join(work, "untild"))
        if checksum_of(copy) != checksum:
            raise WaitError("the single file changed on its way to the host")
        os.chmod(copy, 0o700)
        os.replace(copy, folder / "untild")


def _cache_home() -> Path:
    """No shell has expanded the task's environment. Under become, HOME may still be that of the user who logged in."""
    value = re.sub(r"^(~|\$HOME|\${HOME})(?=/|$)", ".", os.environ.get("XDG_CACHE_HOME") or ".cache")
    value = os.path.expanduser(os.path.expandvars(value))
    if value.startswith(("~", "$")):
        raise WaitError("XDG_CACHE_HOME: begins with an unknown user or a variable that is not set")
    return Path(value) if os.path.isabs(value) else Path(pwd.getpwuid(os.geteuid()).pw_dir, value)


def _cache() -> Path:
    """A folder that only this user can write, and from which programs may run."""
    user = os.geteuid()
    advice = "Set XDG_CACHE_HOME in the task's environment to another place"
    try:
        base = _cache_home()
        base.mkdir(mode=0o700, parents=True, exist_ok=True)
        (base / "untild").mkdir(mode=0o700, exist_ok=True)
    except (OSError, KeyError) as error:
        raise WaitError(f"there is no place for a copy of untild: {error}. {advice}") from None
    cache = (base / "untild").resolve()
    for folder in (cache, *cache.parents):
        status = folder.stat()
        # A folder above may belong to the user's own group, or be sticky as /tmp is.
        writers = stat.S_IWOTH if folder != cache and status.st_gid == os.getegid() else stat.S_IWOTH | stat.S_IWGRP
        is_sticky = folder != cache and status.st_mode & stat.S_ISVTX
        if status.st_uid not in (0, user) or (status.st_mode & writers and not is_sticky):
            raise WaitError(f"another user can write to {folder}, so untild is not kept below it. {advice}")
    if os.statvfs(cache).f_flag & os.ST_NOEXEC:
        raise WaitError(f"{cache} is mounted noexec, so untild can't run from there. {advice}")
    return cache


def version_of(program: str) -> str:
    """Raises an error that says why, if the program can't run here."""
    try:
        output = subprocess.check_output([program, "--version"], stderr=subprocess.STDOUT, timeout=VERSION_SECONDS)
    except FileNotFoundError:
        # The file is there, so it is its loader that is missing.
        raise WaitError(f"{program} needs glibc, which this host lacks") from None
    except subprocess.CalledProcessError as error:
        said = error.output.decode(errors="replace").strip().split("\n")[0]
        if "GLIBC" in said:
            raise WaitError(f"this host's glibc or libstdc++ is too old for the single file: {said}") from None
        raise WaitError(f"{program} does not start: {said or error}") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise WaitError(f"{program} does not start: {error}") from None
    return output.decode(errors="replace").strip()
