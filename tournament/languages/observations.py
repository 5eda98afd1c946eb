"""What a language can tell about a strategy. It only reports: entrants/judge.py decides."""

from dataclasses import dataclass, field

from tournament.messages.faults import Fault
from tournament.messages.live import Use
from tournament.messages.message import Message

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


@dataclass
class Offers:
    """All the strategies in one source, by name."""

    sound: dict[str, Offer] = field(default_factory=dict)
    broken: dict[str, Fault] = field(default_factory=dict)
    helpers: list[str] = field(default_factory=list)  # The files that it has imported or read.
    # All that it has tried to read, there or not, outside what is installed. None if unknown.
    looked_at: list[str] | None = None


@dataclass
class Proof:
    """What can be told from a strategy's code, without asking it anything."""

    is_pure: bool  # Its answers depend on its arguments alone.
    # These two are not opposites: where the code proves neither, watching it play decides.
    is_forgetful: bool  # Nothing that it changes outlives a game, and games cannot meet.
    may_remember: bool  # It does change things that outlive a game, or may do so unseen.
    is_bulky: bool  # Its instance is too large to have one for each of many games at once.
    keeps_unseen: bool = False  # It has a cache, sets a global, or holds what cannot be inspected.
    ignores_order: bool = False  # It is forgetful and draws nothing in games, so any order will do.


@dataclass
class Observations:
    """What has been seen of a strategy since it was loaded. The defaults mean nothing at all."""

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
    looked_at: list[str] | None = field(default_factory=list)  # Besides those that Offers has.
    has_written: bool = False
    discarded: list[str] = field(default_factory=list)  # What it changed in its private copy.
