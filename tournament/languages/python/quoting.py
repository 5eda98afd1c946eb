"""Makes an entrant's own words, such as those of an exception, fit to go in a message."""

import os
import re
from collections.abc import Iterable

from tournament.support.text import savable, shortened

MAX_QUOTED = 300

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def quoted(text: str) -> str:
    """The text cut short, and without the addresses that would make two runs differ."""
    return shortened(savable(_ADDRESS.sub("", text)), MAX_QUOTED)


def without_folders(text: str, folders: Iterable[str]) -> str:
    """The text, with each path inside one of these folders given from that folder."""
    for folder in folders:
        prefix = folder + os.sep
        prefix_in_a_repr = repr(prefix)[1:-1]  # There, backslashes are doubled.
        text = text.replace(prefix, "").replace(prefix_in_a_repr, "")
    return text
