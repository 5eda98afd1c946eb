"""Warnings that only a whole run can give, since they come from how its entrants compare."""

from tournament.messages.message import Message
from tournament.support.text import counted, listed


class _Resembles(Message):
    """It is the first of a group of entrants that are alike."""

    names: tuple[str, ...]  # The rest of the group.
    classmates: tuple[str, ...]  # Those of them that are not built-ins.

    def detail(self) -> str:
        return f"like {listed(self.names)}"

    def others(self) -> tuple[str, ...]:
        return self.classmates


class PlaysIdentically(_Resembles):
    kind = "twins"
    players: int

    def text(self) -> str:
        # Twins at a larger table may differ in a game for two, and the run may be ranked by that.
        shared = "rank" if self.players == 2 else "win rate"
        return f"plays identically to {listed(self.names)}, so they share a {shared}."


class HasTheSameCode(_Resembles):
    kind = "copies"

    def text(self) -> str:
        return f"has the same code as {listed(self.names)}."


class PlaysAsBuiltIn(Message):
    kind = "built-in"
    built_in: str

    def text(self) -> str:
        return f"plays exactly as the built-in {self.built_in} does."

    def detail(self) -> str:
        return self.built_in


class StoppedInPairing(Message):
    """Some games of one pairing reached the turn limit."""

    kind = "endless"
    opponent: str
    opponent_is_built_in: bool
    stopped: int
    games: int
    turn_limit: int
    is_exact: bool
    more_pairings: int = 0  # Those with stopped games that get no warning of their own.

    def text(self) -> str:
        text = (
            f"against {self.opponent}, {self.stopped:,} of {self.games:,} games were stopped at "
            f"the limit of {self.turn_limit:,} turns, and count half."
        )
        if self.is_exact:
            text += " The exact win rate has no such limit."
        if self.more_pairings:
            more = counted(self.more_pairings, "more pairing")
            text += f" So were games in {more}: see `draws` in the JSON."
        return text

    def others(self) -> tuple[str, ...]:
        return () if self.opponent_is_built_in else (self.opponent,)


class StoppedInAll(Message):
    """So many of an entrant's games, at all its tables or pairings, reached the turn limit."""

    kind = "shared out"
    stopped: int
    games: int
    turn_limit: int

    def text(self) -> str:
        return (
            f"{self.stopped:,} of its {self.games:,} games were stopped at the limit of "
            f"{self.turn_limit:,} turns, and are shared out. An exact win rate has no such limit."
        )


class CannotPlayForTwo(Message):
    kind = "for two"
    cause: Message
    line: int | None

    def text(self) -> str:
        place = f"line {self.line}: " if self.line else ""
        return f'has no "Vs optimal", since it cannot play a game for two: {place}{self.cause}'

    def others(self) -> tuple[str, ...]:
        return self.cause.others()


class OptimalPlayUnsolved(Message):
    """The solver refused these rules, so nobody is measured against optimal play."""

    refusal: str

    def text(self) -> str:
        return self.refusal


class RankedByWinRateInstead(Message):
    """The run was to be ranked by "Vs optimal"."""

    def text(self) -> str:
        return "no entrant has one, so ranks go by win rate."
