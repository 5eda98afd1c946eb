"""The folders that tools make, in which no student's work is ever looked for."""

import os
from pathlib import Path

IGNORED_FOLDERS = {"__pycache__", "__MACOSX", "node_modules", "site-packages", "venv", ".git"}

_ENVIRONMENT_PARTS = {"bin", "scripts", "lib", "lib64", "include", "share", "etc"}


def is_ignored(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name in IGNORED_FOLDERS or _is_environment(folder)


def _is_environment(folder: Path) -> bool:
    """Only a virtual environment's parts count, since a student's work may lie at its top."""
    if os.path.exists(folder / "conda-meta"):
        return True
    is_named_like_a_part = folder.name.lower() in _ENVIRONMENT_PARTS
    return is_named_like_a_part and os.path.exists(folder.parent / "pyvenv.cfg")
