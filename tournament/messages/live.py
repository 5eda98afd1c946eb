"""Why an entrant is played live, rather than solved exactly."""

from dataclasses import dataclass
from enum import StrEnum

from tournament.messages.message import Message
from tournament.messages.places import Place, where
from tournament.support.text import listed


class Luck(StrEnum):
    """Something besides the position that can make an answer vary."""

    CHANCE = "chance"  # Any generator of a language that does not tell them apart.
    RANDOM_MODULE = "the random module"
    NUMPY = "NumPy's generator"
    OWN_GENERATOR = "a generator of its own"
    CLOCK = "the clock"
    SYSTEM = "the system's randomness"
    PROCESS = "the number of its process"
    IDENTITY = "the identity of an object"
    SET_ORDER = "the order of a set of objects"
    THREAD = "a thread of its own"
    SHUFFLED = "the order of a set or map that Java shuffles"
    OWN_FILE = "a file that it writes"

    @property
    def follows_the_seed(self) -> bool:
        return self in (Luck.CHANCE, Luck.RANDOM_MODULE, Luck.NUMPY, Luck.OWN_GENERATOR)


@dataclass(frozen=True)
class Use:
    """The first place at which an entrant draws on some luck."""

    luck: Luck
    place: Place | None = None


class UsesLuck(Message):
    uses: tuple[Use, ...]

    def text(self) -> str:
        return f"it uses {listed([f'{use.luck}{where(use.place)}' for use in self.uses])}"


class Remembers(Message):
    variable: str
    place: Place | None
    is_between_games: bool = False

    def text(self) -> str:
        between = "games" if self.is_between_games else "decisions"
        return f"it remembers something between {between}, in {self.variable!r}{where(self.place)}"


class CannotBeInspected(Message):
    variable: str
    place: Place | None

    def text(self) -> str:
        return f"{self.variable!r}{where(self.place)} cannot be inspected"


class KeepsAddingToMemory(Message):
    def text(self) -> str:
        return "it remembers something between decisions, and never stops adding to it"


class Inconsistent(Message):
    def text(self) -> str:
        return "it gave two different answers at the same position"


class AsksFor(Message):
    """It takes arguments that no table over two scores can stand for."""

    arguments: tuple[str, ...]

    def text(self) -> str:
        return f"it asks for {listed([repr(name) for name in self.arguments])}"


class NamedAsLive(Message):
    def text(self) -> str:
        return "--live names it"


class TooSlowToTabulate(Message):
    def text(self) -> str:
        return "it is slow enough that a table of its decisions would cost more"


class TooLargeToTabulate(Message):
    def text(self) -> str:
        return "a table of its decisions would cost more than playing its games"
