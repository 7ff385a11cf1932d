"""
Of several kubeconfigs, kubectl and untild take the first current-context. The Python client, which kubernetes.core
uses, takes the last since its version 30. A play could then change one cluster and wait for another.
"""

import os
import re
from typing import Optional

from .protocol import WaitError

# A managed host may have no PyYAML. This finds the one field in YAML and in JSON.
COMMENT = re.compile(r"(^|\s)#.*")
FIELD = re.compile(
    r"""
    (?:^|[{,]) (?P<indent>[ \t]*) ["']?current-context["']? [ \t]*:[ \t]*
    (?: (?:[>|][-+]?)? \s*\n (?P=indent)[ \t]+ )?  # The value may be on the next line.
    (?P<value> "[^"]*" | '[^']*' | [^\n,}]* )
    """,
    re.MULTILINE | re.VERBOSE,
)


def refuse_disagreement(paths: str) -> None:
    """`paths` is as in KUBECONFIG."""
    files = [(path, _current_context(path)) for path in paths.split(os.pathsep)]
    named = [(path, context) for path, context in files if context]
    if not named:
        return
    (first_path, first), (last_path, last) = named[0], named[-1]
    if first != last:
        raise WaitError(
            f"context: must be named, since {first_path} has {first} as its current-context and {last_path} has "
            f"{last}. kubectl takes the first and kubernetes.core may take the last. Give context to this task and to "
            "those modules, or set K8S_AUTH_CONTEXT if none of them has the option kubeconfig"
        )


def _current_context(path: str) -> Optional[str]:
    """untild itself says what is wrong with a file. A pipe is left alone, since it can be read only once."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        field = FIELD.search("\n".join(COMMENT.sub("", line) for line in file.read().splitlines()))
    value = field.group("value").strip() if field else ""
    return None if value in ("null", "~") else value.strip("\"'")
