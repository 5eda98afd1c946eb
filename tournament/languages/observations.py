"""What a language can tell about a strategy. It only reports: entrants/judge.py decides."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from tournament.languages.looked_at import UNWATCHED, LookedAt
from tournament.messages.faults import Fault
from tournament.messages.live import Use
from tournament.messages.message import Message
from tournament.pig.arguments import ARGUMENTS

Plain = bool | int | float | str | None


@dataclass
class Offer:
    """One strategy, as its source describes it."""

    description: str
    # Every value of the game's that it reads. A table has no room for one that is left out.
    arguments: tuple[str, ...]
    parameters: dict[str, Plain]  # With their defaults.
    required: dict[str, Fault] = field(default_factory=dict)  # What to say if one is not set.
    imported_from: str | None = None  # The file that really defines it, if it is used unchanged.
    bases: list[str] = field(default_factory=list)  # The other files that its class is built on.
    own_names: dict[str, str] = field(default_factory=dict)  # What it calls the game's values.
    name_parameter: str | None = None  # One that is given the entrant's name, unless it is set.
    line: int | None = None  # Where its function starts, if that is in its own file.
    goes_by_entry: bool = False  # Whether `--entry` says how it is called.

    def __post_init__(self) -> None:
        if unknown := set(self.arguments) - set(ARGUMENTS):
            raise ValueError(f"an offer's arguments must be among {ARGUMENTS}, unlike {unknown}")


@dataclass
class Offers:
    """All the strategies in one source, by name."""

    sound: dict[str, Offer] = field(default_factory=dict)
    broken: dict[str, Fault] = field(default_factory=dict)
    helpers: list[str] = field(default_factory=list)  # The files that it has imported or read.
    looked_at: LookedAt = UNWATCHED  # While it was built.


class Purity(StrEnum):
    """How much a strategy's code shows of what it keeps, from the best case to the worst."""

    PURE = auto()  # Its answers depend on its arguments alone.
    FORGETFUL = auto()  # It may draw lots or change its instance, but no game can affect another.
    UNPROVED = auto()  # Its code shows nothing either way, so watching it play must decide.
    WRITES = auto()  # It changes things that outlive a game, or could do so unseen.


@dataclass
class Proof:
    """What can be told from a strategy's code, without asking it anything."""

    purity: Purity
    is_bulky: bool = False  # Its instance is too large to have one for each of many games at once.
    # Watching may miss what it keeps: it has a cache, sets a global, or holds something opaque.
    keeps_unseen: bool = False
    ignores_order: bool = False  # It is forgetful and draws nothing in games, so any order will do.

    @property
    def is_pure(self) -> bool:
        return self.purity is Purity.PURE

    @property
    def is_forgetful(self) -> bool:
        """One that is pure is forgetful too."""
        return self.purity in (Purity.PURE, Purity.FORGETFUL)


@dataclass
class Observations:
    """What has been seen of a strategy since it was loaded. By default, nothing has been."""

    uses: list[Use] = field(default_factory=list)  # The luck that it has drawn on.
    luck_in_loading: bool = False
    may_only_time_its_loading: bool = False  # It reads the clock as a stopwatch would.

    memory: Message | None = None  # The first change that was more than a memo filling.
    hidden: Message | None = None  # The first thing that it can reach which cannot be inspected.
    memo_fills: int = 0  # How often a memo was seen to have grown.
    # The variables that have been filled just once, each with a digest of its number or text.
    set_once: dict[str, str] = field(default_factory=dict)
    outlives_a_game: bool = False  # It has changed something besides its instance.

    never_answers: Fault | None = None  # It has returned nothing, every time.
    warnings: list[Message] = field(default_factory=list)

    helpers: list[str] = field(default_factory=list)  # The files that it has imported or read.
    looked_at: LookedAt = UNWATCHED  # Besides those that its Offers have.
    has_written: bool = False
    discarded: list[str] = field(default_factory=list)  # What it changed in its private copy.
