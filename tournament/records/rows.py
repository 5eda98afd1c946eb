"""The parts of a run, each declared once. docs/reference/formats.md says what their values mean.

run.json is checked against these classes as it is read, the columns of a run's DataFrames are
their fields, and code that goes through a run row by row is given instances of them.

A key that has a default, or is not required, was added after the first release. older_runs.py
fills in those for which the default will not do.
"""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import Meta, Struct

FORMAT = 2  # The newest. A run is saved in the oldest that can hold it.

USUAL_WORKING_FOLDER = ".."  # As seen from the folder of saved runs.

Rate = Annotated[float, Meta(ge=0, le=1)]
ROUNDING = 1e-12  # Exact rates closer than this are equal.


class LoadedWith(Struct, frozen=True):
    """The options that say how a run's entrants were loaded, and so how to load one again."""

    entry: str | None = None
    sandbox: bool = False
    classpath: str | None = None


class SavedEntrant(Struct, frozen=True):
    """One entrant that played, the baseline included."""

    name: str
    sha256: str  # Of its file.
    decisions: str | None  # The digest under which its decisions are kept. None if it is live.
    why_live: str | None
    decisions_for_two: str | None = None  # In a run with more players, those against optimal play.
    owner: str | None = None  # The key of its student, of whom these say more:
    feedback_prefix: str = ""
    other_ids: tuple[str, ...] = ()
    id_is_internal: bool = False
    solver_in: str | None = None  # Its file that uses the solver, or that `solve` wrote.
    strategy: str | None = None  # As its file offers it, with parameters, if that is not its name.
    helpers: dict[str, str] | None = None  # The hashes of the files that it needs, if known.
    classpath_sha256: str | None = None  # Of the code that it took from there, if any.
    is_live_by_speed: bool = False  # If so, the run's command has a --live that nobody typed.


class Alias(Struct, frozen=True):
    """An alias that has been given out, and what its owner is known by from run to run."""

    alias: str
    name: str
    file: str | None = None
    strategy: str | None = None
    owner: str | None = None
    ids: tuple[str, ...] = ()  # Those that last from one download to the next.
    is_student: bool = False
    has_left: bool = False


class OwnWorkRow(TypedDict):
    """A piece of work that was handed to a server."""

    file: str
    student: dict[str, Any]


class StudentRow(TypedDict):
    name: str
    id: str | None
    late: bool


class Standing(Struct):
    """A row of `Results.standings`."""

    rank: int
    name: str
    file: str | None
    description: str
    win_rate: Rate
    margin: float
    simulated: float | None
    vs_optimal: float | None
    first: float
    second: float
    pairings_won: int
    pairings: int
    live: bool
    rank_uncertain: bool
    vs_optimal_margin: float | None = None
    student: StudentRow | None = None
    previous_rank: int | None = None  # In the run that this one brought up to date.


# A run may have half a million of these rows, which the garbage collector need not follow.
class Pairing(Struct, gc=False):
    """A row of `Results.pairings`: how `a` did against `b`."""

    a: str
    b: str
    win_rate: Rate
    margin: float
    games: int
    wins: int
    draws: int
    games_first: int
    wins_first: int
    draws_first: int
    exact_first: float | None
    exact_second: float | None
    live_first: float | None = None
    live_second: float | None = None


class TableResult(Struct, gc=False):
    """A row of `Results.tables`: how three or more players did against one another."""

    names: list[str]
    games: int
    win_rates: list[Rate]
    margins: list[float]


class RejectedRow(TypedDict):
    """An item of `Results.rejected`."""

    name: str
    file: str | None
    line: int | None
    reason: str
    student: NotRequired[StudentRow | None]
    code: NotRequired[str | None]
    owner: NotRequired[str | None]  # The key of its student, of whom these say more:
    feedback_prefix: NotRequired[str]
    other_ids: NotRequired[list[str]]
    id_is_internal: NotRequired[bool]
    others: NotRequired[list[str]]  # The words of its reason that name other entrants.


class WarningRow(TypedDict):
    """An item of `Results.warnings`."""

    name: str
    file: str | None
    message: str
    kind: NotRequired[str]
    detail: NotRequired[str]
    owner: NotRequired[str | None]  # The key of the student whose it is.
    others: NotRequired[list[str]]  # The words of its message that name other entrants.


class MistakeRow(TypedDict):
    when: str
    habit: str
    cost: Annotated[float, Meta(gt=0)]
    margin: float
    turn_total: int
    score: int
    opponent_score: int


class LiveMistakesRow(TypedDict):
    name: str
    mistakes: list[MistakeRow]


class RunFile(Struct, kw_only=True):
    """The whole of run.json."""

    format: int
    version: str
    command: str
    rules: dict[str, Any]  # This and the roll are read by pig/saved_rules.py.
    roll: dict[str, Any]
    seed: int | None  # None if the run is anonymous.
    turn_limit: int
    baseline: str | None
    standings: list[Standing]
    pairings: list[Pairing]
    entrants: list[SavedEntrant]
    rejected: list[RejectedRow]
    warnings: list[WarningRow]
    missing: list[StudentRow] = []
    rank_by: Literal["win-rate", "won", "vs-optimal"] = "win-rate"
    built_in: list[str] | None = None
    live_mistakes: list[LiveMistakesRow] = []
    tables: list[TableResult] = []
    loaded_with: LoadedWith | None = None
    working_folder: str = USUAL_WORKING_FOLDER
    private: list[str] = []
    aliases: list[Alias] = []
    own_work: list[OwnWorkRow] | None = None
