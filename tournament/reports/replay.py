"""A recorded game as a page that plays itself. games/replay.js plays the data made here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from tournament.analysis.swings import Swings
from tournament.pig.recorded import Action, Move, Printed, RecordedGame
from tournament.pig.rules import Rules
from tournament.pig.variants import Faces, throws_of
from tournament.reports.rendering import render
from tournament.support.errors import TournamentError
from tournament.support.text import printable

COSTLY = 0.01  # A choice is marked if it gives away this much of the chance to win.
ROOM = 800_000  # Bytes, for the frames of a game that has a page to itself.

SCRIPTS = ["common.js", "games/replay.js"]

_DECIMALS = 4
_LEAST_CHANCE = 0.0001
_FACES_WITH_PIPS = set("123456")


def replay_page(game: RecordedGame, seed: int, notes: Sequence[str] = ()) -> bytes:
    swings = swings_in(game.rules)
    return render(
        "games/game.html",
        [*SCRIPTS, "games/game.js"],
        rules=game.rules,
        names=game.names,
        seed=seed,
        notes=notes,
        has_chances=swings is not None,
        has_prints=has_prints([game]),
        data=as_json(
            {
                "table": table_data(game.rules),
                "names": [printable(name) for name in game.names],
                "game": game_data(game, swings, ROOM),
            }
        ),
    )


def swings_in(rules: Rules) -> Swings | None:
    """Return None if optimal play is not known, and so neither is a chance to win."""
    if rules.players > 2:
        return None
    try:
        return Swings(rules)
    except TournamentError:
        return None


def has_prints(games: Sequence[RecordedGame]) -> bool:
    return any(isinstance(step, Printed) for game in games for step in game.steps)


def as_json(data: object) -> Markup:
    """Write data that no text in it can break out of, for a <script> element."""
    return htmlsafe_json_dumps(data, separators=(",", ":"))


def table_data(rules: Rules) -> dict[str, object]:
    """Describe what every game under these rules has in common."""
    throws = throws_of(rules.roll)
    faces = {face for throw in throws for face in throw}
    return {
        "goal": rules.goal,
        "dice": max(map(len, throws), default=1),
        "hasPips": bool(faces) and faces <= _FACES_WITH_PIPS,
    }


def game_data(game: RecordedGame, swings: Swings | None, room: int) -> dict[str, object]:
    """Describe a game, in about `room` bytes at most."""
    frames = _frames_of(game, swings)
    _fit_prints(frames, room // 3)
    return {
        "frames": [frame.row() for frame in _fitted(frames, room)],
        "winners": game.winners,
        "result": printable(game.result()),
        "reason": printable(game.forfeit.reason) if game.forfeit else "",
    }


@dataclass
class _Frame:
    """What the page shows at one moment."""

    action: str  # An Action, or "start", "skip" or "end".
    seat: int
    scores: Sequence[int]
    chance: float | None  # The first player's.
    faces: Faces = ()
    points: int = 0  # Those at stake, or those that have just been banked or lost.
    cost: float = 0.0  # Of the choice that led here, if that was costly.
    printed: list[Printed] = field(default_factory=list)  # While choosing what to do next.

    def row(self) -> list[object]:
        """A list takes half the room of an object. `frameOf` in replay.js names its items again."""
        chance = self.chance
        if chance is not None and 0 < chance < 1:  # Rounding must not make it a certainty.
            chance = min(max(round(chance, _DECIMALS), _LEAST_CHANCE), 1 - _LEAST_CHANCE)
        row: list[object] = [self.action, self.seat, self.scores, chance, self.faces, self.points]
        if self.cost or self.printed:
            row += [round(self.cost, _DECIMALS), self.printed]
        return row

    def size(self) -> int:
        return len(as_json(self.row())) + 1


def _frames_of(game: RecordedGame, swings: Swings | None) -> list[_Frame]:
    frames = [_Frame("start", 0, [0] * len(game.names), swings.at_start if swings else None)]
    for step in game.steps:
        if isinstance(step, Printed):
            frames[-1].printed.append(step._replace(text=printable(step.text)))
        elif step.action != Action.BEGINS:
            frames.append(_frame_of(step, swings))
    return [*frames, _Frame("end", 0, game.scores, _first_players_share(game) if swings else None)]


def _frame_of(move: Move, swings: Swings | None) -> _Frame:
    points = move.turn_total or move.before.turn_total
    if move.action == Action.LOSES_ALL:
        points += move.before.score
    frame = _Frame(move.action, move.seat, move.scores, None, move.faces, points)
    if swings:
        frame.chance = swings.after(move)
        if (cost := swings.cost(move)) >= COSTLY:
            frame.cost = cost
    return frame


def _first_players_share(game: RecordedGame) -> float:
    if game.forfeit:
        return 0.0 if game.forfeit.seat == 0 else 1.0
    if len(game.winners) == 1:
        return 1.0 if game.winners == [0] else 0.0
    return 0.5


def _fit_prints(frames: list[_Frame], room: int) -> None:
    """Keep the earliest lines that fit, and say where the rest were cut."""
    is_cut = False
    for frame in frames:
        kept = []
        for line in frame.printed:
            room -= len(as_json(line)) + len(",0.0,[]")
            if room >= 0:
                kept.append(line)
            elif not is_cut:
                kept.append(line._replace(text="[cut short]"))
                is_cut = True
        frame.printed = kept


def _fitted(frames: list[_Frame], room: int) -> list[_Frame]:
    """Leave out the middle of a game that is too long, such as one that nobody ever wins."""
    sizes = [frame.size() for frame in frames]
    if sum(sizes) <= room:
        return frames
    first = max(1, sum(total <= room / 2 for total in accumulate(sizes)))
    last = max(1, sum(total <= room / 2 for total in accumulate(reversed(sizes))))
    left_out = frames[first:-last]
    latest = left_out[-1]
    skip = _Frame("skip", latest.seat, latest.scores, latest.chance, points=len(left_out))
    return [*frames[:first], skip, *frames[-last:]]
