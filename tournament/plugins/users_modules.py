"""Tells the user's own modules from those of the interpreter and of installed packages."""

import sys
from pathlib import Path

_INSTALLED = {"site-packages", "dist-packages"}


def is_users_module(module: object) -> bool:
    # Reading an attribute could wake a lazy module, and sys.modules may hold anything at all.
    namespace = getattr(module, "__dict__", {})
    package = str(namespace.get("__name__")).partition(".")[0]
    if package in sys.stdlib_module_names or package == "tournament":
        return False
    file = namespace.get("__file__")
    if not isinstance(file, str):
        return False
    return file.lower().endswith(".py") and _INSTALLED.isdisjoint(Path(file).parts)
