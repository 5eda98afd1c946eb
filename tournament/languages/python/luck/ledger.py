"""Records which kinds of luck an entrant has drawn on, and at which line it first did."""

from collections.abc import Callable
from types import FrameType

from tournament.languages.python.modules import Modules
from tournament.messages.live import Luck, Use
from tournament.messages.places import Place


class Ledger:
    """Libraries use the clock and chance for their own ends, which is no luck of the entrant's.
    So a call is only noted if the entrant's code is behind it."""

    def __init__(self, modules: Modules) -> None:
        self.places: dict[Luck, Place | None] = {}
        self._modules = modules

    def note(self, use: Use) -> None:
        self.places.setdefault(use.luck, use.place)

    def note_call(self, luck: Luck, caller: FrameType) -> bool:
        """Note a call that the entrant made, or had a library make. Returns whether it did."""
        # The name of a temporary file is random, but it decides nothing.
        return self._note_if_behind(luck, caller, lambda library: library != "tempfile")

    def note_direct_call(self, luck: Luck, caller: FrameType) -> bool:
        """Note a call only if the entrant made it itself. A logger reads the clock too."""
        return self._note_if_behind(luck, caller, lambda library: library == "threading")

    def _note_if_behind(
        self, luck: Luck, caller: FrameType, acts_for_its_caller: Callable[[str], bool]
    ) -> bool:
        frame: FrameType | None = caller
        while frame is not None:
            if not self._modules.is_library(frame.f_globals):
                if luck not in self.places:
                    path = frame.f_code.co_filename
                    self.places[luck] = self._modules.place(path, frame.f_lineno)
                return True
            is_importing = "importlib" in frame.f_code.co_filename
            if is_importing or not acts_for_its_caller(frame.f_globals["__name__"]):
                return False
            frame = frame.f_back
        return False
