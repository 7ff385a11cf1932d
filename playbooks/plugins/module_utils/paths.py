"""Paths that the user gives. One may be a key, a token or a whole kubeconfig by mistake, and messages quote paths."""

import os
import re

from .protocol import WaitError

# A token, or a file in base64: a long word with digits and both cases.
RANDOM_WORD = re.compile(r"(?=[\w+=-]*[a-z])(?=[\w+=-]*[A-Z])(?=[\w+=-]*\d)[\w+=-]{32}")


def _looks_like_contents(value: str) -> bool:
    if not value.isprintable() or "-----BEGIN" in value or value.startswith(("{", "[")):
        return True
    return not value.startswith(("/", "./", "../", "~/")) and bool(RANDOM_WORD.search(value))


class Paths:
    """Makes paths absolute. `name` is the option or variable that holds the value, and all that a refusal says."""

    def __init__(self, directory: str) -> None:
        self._directory = directory

    def one(self, name: str, value: str) -> str:
        path = os.path.join(self._directory, os.path.expanduser(value))
        if _looks_like_contents(value) and not os.path.exists(path):
            raise WaitError(f"{name}: must be a path, and looks like a file's contents or a token")
        return path

    def several(self, name: str, value: str) -> str:
        """A list as in KUBECONFIG."""
        return os.pathsep.join(self.one(name, path) for path in value.split(os.pathsep) if path)
