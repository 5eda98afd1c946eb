"""Warnings about how an entrant plays, in any language."""

from tournament.messages.live import Luck
from tournament.messages.message import Message
from tournament.support.text import listed, listed_briefly, percent

MAX_FILES_NAMED = 5


class PlayedLive(Message):
    kind = "live"
    why: Message

    def text(self) -> str:
        return f"played live, not solved exactly: {self.why}."


class BetterSwapped(Message):
    """Both win rates are against optimal play."""

    kind = "swapped"
    win_rate: float
    if_swapped: float

    def text(self) -> str:
        return (
            f"its answers seem to be the wrong way round. True means roll again, and False means "
            f"hold. It wins {percent(self.win_rate)} against optimal play, and with True and False "
            f"swapped it would win about {percent(self.if_swapped, 0)}."
        )


class WillNotRepeat(Message):
    kind = "unrepeatable"
    lucks: tuple[Luck, ...]

    def text(self) -> str:
        return (
            f"reads {listed(self.lucks)}, so its results will not repeat, even with the same seed."
        )


class SearchMayMiss(Message):
    kind = "search"

    def text(self) -> str:
        return (
            "searches through folders, and those around it hold too many files for its private "
            "copy, so the search may miss its data. Write the path of each file that it needs."
        )


class ChangesDiscarded(Message):
    kind = "discarded"
    files: tuple[str, ...]

    def text(self) -> str:
        files = listed_briefly(self.files, MAX_FILES_NAMED)
        return f"changed {files} in a private copy of its folder, which was discarded."
