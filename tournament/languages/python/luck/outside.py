"""Notices the luck that no seed can repeat, other than the clock's."""

import os
import random
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from tournament.languages.python.luck.ledger import Ledger
from tournament.messages.live import Luck

_RANDOM_DEVICES = ("/dev/urandom", "/dev/random")


def notice_outside_luck(ledger: Ledger) -> None:
    """From now on, such luck is noted in the ledger whenever the entrant uses it."""

    def audit(event: str, arguments: tuple[object, ...]) -> None:
        if event == "builtins.id":
            ledger.note_direct_call(Luck.IDENTITY, sys._getframe(1))
        elif event.startswith("_thread.start"):
            ledger.note_direct_call(Luck.THREAD, sys._getframe(1))
        elif event == "open" and arguments[0] in _RANDOM_DEVICES:
            ledger.note_call(Luck.SYSTEM, sys._getframe(1))

    os.getpid = _noting(Luck.PROCESS, os.getpid, ledger.note_direct_call)
    os.urandom = _noting(Luck.SYSTEM, os.urandom, ledger.note_call)
    vars(random)["_urandom"] = os.urandom  # SystemRandom and `secrets` draw through this.
    sys.addaudithook(audit)


def notice_uuids(ledger: Ledger, uuid: Any) -> None:
    """Call this with the module, once it is imported. `uuid4` draws on `os.urandom` already."""
    uuid.uuid1 = _noting(Luck.SYSTEM, uuid.uuid1, ledger.note_call)


def _noting(
    luck: Luck, function: Callable[..., object], note: Callable[[Luck, FrameType], bool]
) -> Any:
    def outside_input(*arguments: object, **keywords: object) -> object:
        note(luck, sys._getframe(1))
        return function(*arguments, **keywords)

    return staticmethod(outside_input)
