"""Warnings about how an entrant plays, in any language."""

from tournament.messages.live import Luck
from tournament.messages.message import Message
from tournament.support.text import listed

MAX_FILES_NAMED = 5


class PlayedLive(Message):
    kind = "live"
    why: Message

    def text(self) -> str:
        return f"played live, not solved exactly: {self.why}."


class WillNotRepeat(Message):
    kind = "unrepeatable"
    lucks: tuple[Luck, ...]

    def text(self) -> str:
        return (
            f"reads {listed(self.lucks)}, so its results will not repeat, even with the same seed."
        )


class ChangesDiscarded(Message):
    kind = "discarded"
    files: tuple[str, ...]

    def text(self) -> str:
        named = list(self.files[:MAX_FILES_NAMED])
        if len(self.files) > MAX_FILES_NAMED:
            named.append("others")
        return f"changed {listed(named)} in a private copy of its folder, which was discarded."
