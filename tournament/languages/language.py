"""What a language must provide. The rest of the project knows a language only by this.

A Language claims files and builds each into a Program. A Program is inert, and can start any
number of Players. A Player answers positions, and reports what it has seen of its strategy.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol, runtime_checkable

from tournament.engine.ndarrays import Floats
from tournament.engine.player import Positions
from tournament.languages.observations import Observations, Offers, Proof
from tournament.options.options import Options
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.processes.watchdog import Pace
from tournament.submissions.file_types import Traits
from tournament.submissions.sources import FileSource, Source


class Wanted(NamedTuple):
    """Which of a source's strategies to load."""

    name: str  # As its Offers have it.
    family: str | None  # The name that was asked for, if the source offers it only on request.
    parameters: Mapping[str, object]


class Player(ABC):
    """One entrant, ready to be asked. Any method raises Fault if the entrant fails."""

    reads_scripts = False  # Whether it can work out its own positions from a script of dice.
    _is_loaded_for_good = False

    @abstractmethod
    def load(self, strategy: Wanted, seed: int) -> None:
        """Start the strategy afresh, with every generator that it can reach seeded."""

    @abstractmethod
    def prove(self) -> Proof:
        """Tell what can be told from the loaded strategy's code."""

    @abstractmethod
    def begin(self, seed: int, *, in_order: bool, watched: bool = False) -> None:
        """Start a block of games, from game 0. If `watched`, check each call for changes."""

    @abstractmethod
    def ask(self, positions: Positions) -> Floats:
        """Give the chance of rolling at each row. In one turn's rows, it may stop at a hold."""

    @abstractmethod
    def observe(self) -> Observations:
        """Report what has been seen of the strategy since it was loaded."""

    def load_once(self, strategy: Wanted) -> None:
        """Load a strategy that keeps nothing between games, unless that has been done."""
        if not self._is_loaded_for_good:
            self.load(strategy, seed=1)
            self._is_loaded_for_good = True

    def set_pace(self, pace: Pace | None) -> None:  # noqa: B027
        """Hold it to this pace, or to none while it rests. Only a process can be timed."""

    def failed_row(self) -> int | None:
        """The row at which the last `ask` raised a Fault, if the player can still be used."""
        return None


class Setting(NamedTuple):
    """Where, and under which options, a program is to play."""

    source: Source
    options: Options
    private: str | None = None  # The top of its own copy of the user's files, if it has one.
    show: Callable[[str], None] | None = None  # This is given whatever it prints.

    @property
    def is_confined(self) -> bool:
        """The built-ins are our own code, so they never are."""
        return self.options.sandbox and not self.source.is_built_in

    @property
    def is_in_place(self) -> bool:
        """Whether it is allowed to change the user's files."""
        return self.options.in_place and not self.is_confined

    @property
    def entry(self) -> Entry | None:
        """The built-ins keep to the usual way of being called."""
        return None if self.source.is_built_in else self.options.entry


class Program(Protocol):
    """What a language has made of a source. It is pickled to play on other machines.

    So any path that it holds must be relative to the source's root.
    """

    @property
    def may_change_files(self) -> bool:
        """Whether it has to start in a private copy of its folder. Only a ProcessPlayer can."""

    @property
    def file_names(self) -> frozenset[str]:
        """What its strings could name, as `layouts.names_in` gives it. A copy takes those first."""

    @property
    def classpath_sha256(self) -> str | None:
        """A hash of the code that it has taken from --classpath, if it has taken any."""

    def start(self, setting: Setting, pool: Pool) -> AbstractContextManager[Player]:
        """A player that no other entrant has touched, and that ends with the `with` block."""


class Built(NamedTuple):
    program: Program
    offers: Offers


class Starter(NamedTuple):
    """The file that `tournament new` writes."""

    stem: str  # Its name, less the language's ending.
    text: str


class Language(Protocol):
    """Claims files by their endings, and builds each into a Program.

    It may also be `Reusable`, and may write tips as code, as editing.py describes.
    """

    name: str  # As in "the submission has no Python or Java file".
    endings: tuple[str, ...]  # Those of the files that it claims, in lower case, the usual first.
    usual_file: str  # The name that marks which of a student's files is to play.
    traits: Traits  # Finer points about its files. `Traits()` will do.

    def definition(self, entry: Entry | None) -> str:
        """A regular expression that finds where a text seems to define a strategy.

        It tells a student's strategy from their other files, even if it is too broken to build.
        """

    def starter(self, name: str, entry: Entry | None, rules: Rules) -> Starter:
        """A first strategy, for a beginner to edit.

        It must play as python/starter.py does, since that is how `grades` knows an unchanged one.
        So it holds at 18, or at 24 when behind. Under house rules it also holds at the goal, and
        in a last turn it rolls until it leads. Raises UsageError if the language cannot say that.
        """

    def build(self, source: Source, family: str | None, options: Options, pool: Pool) -> Built:
        """Make the source ready to play, and say what it offers. Raises Fault if it cannot.

        With a `family`, it is asked only for the strategy of that name, such as hold-at-37.
        """


@runtime_checkable
class Reusable(Protocol):
    """A language whose programs `--update` may keep. Without this, they are always built again.

    The Offers and Observations of such a language should say which files were `looked_at`.
    """

    program_type: type[Program]  # A dataclass of plain values.

    def ingredients(self, source: FileSource, options: Options, pool: Pool) -> list[str]:
        """All that building reads besides the source, such as the compiler's version."""
