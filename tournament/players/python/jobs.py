"""The jobs that a supervisor can give a child. Each gets a process of its own."""

import math
from collections.abc import Sequence
from typing import NoReturn

from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules
from tournament.pig.strategy import BrokenContract, Entry, Strategy
from tournament.players.messages import (
    Examination,
    Fault,
    LiveReport,
    NeedsLivePlay,
    Offer,
    Recipe,
    Survey,
    Trace,
)
from tournament.players.python import tabulating
from tournament.players.python.link import Link
from tournament.players.python.live import play_block
from tournament.players.python.loading import load, strategies_of, strategy_named
from tournament.players.python.rehearsal import behaviour_key
from tournament.players.python.room import Room
from tournament.players.python.subject import Subject, contract_of, helpers_of, line_of
from tournament.players.python.tracing import trace_block
from tournament.plugins.sources import Source

Blocks = Sequence[tuple[int, int]]  # (games from each seat, seed)


def survey(
    link: Link, source: Source, rules: Rules, entry: Entry | None, named: str | None
) -> Survey:
    """What `source` offers; or what its families offer under the name `named`."""
    room = Room(source)
    room.refresh(seed=1)
    manager = load(room, entry)
    found = [strategy_named(manager, named, rules)] if named else strategies_of(manager, rules)
    room.notice_modules()
    return Survey(
        {each.name: _offer(each, entry, source) for each in found if each}, helpers_of(room)
    )


def _offer(strategy: Strategy, entry: Entry | None, source: Source) -> Offer | Fault:
    try:
        contract = contract_of(strategy, entry)
    except BrokenContract as error:
        return Fault(str(error), line_of(strategy.should_roll, source))
    defaults = {name: _plain(value) for name, value in contract.parameters.items()}
    return Offer(strategy.description, tuple(contract.arguments), defaults)


def _plain(value: object) -> object:
    """None for what JSON cannot hold, or what might run the entrant's code when unpickled."""
    is_plain = type(value) in (bool, int, str) or (type(value) is float and math.isfinite(value))
    return value if is_plain else None


def tabulate(link: Link, recipe: Recipe, rules: Rules) -> Examination | NeedsLivePlay:
    subject = Subject(recipe, rules, link.pulse)
    try:
        decisions = tabulating.tabulate(subject)
    except tabulating.NotATable as why:
        return NeedsLivePlay(str(why))
    return Examination(decisions, decisions.digest, subject.warnings(), helpers_of(subject.room))


def rehearse(link: Link, recipe: Recipe, rules: Rules) -> Examination:
    subject = Subject(recipe, rules, link.pulse)
    key = behaviour_key(subject)
    warnings = subject.warnings()
    if subject.contract.is_instance:
        warnings.append(
            "is one object, so its memory lasts from game to game. "
            "Enter its class to get a new one for each game."
        )
    return Examination(None, key, warnings, helpers_of(subject.room))


def play(
    link: Link, players: Sequence[Recipe | Decisions], rules: Rules, blocks: Blocks
) -> LiveReport:
    sides = [
        Subject(player, rules, link.pulse, owner) if isinstance(player, Recipe) else player
        for owner, player in enumerate(players)
    ]
    played = [play_block(sides, rules, games, seed) for games, seed in blocks]
    subjects = [side for side in sides if isinstance(side, Subject)]
    return LiveReport(played, [(s.owner, warning) for s in subjects for warning in s.warnings()])


def trace(
    link: Link, recipe: Recipe, opponent: Decisions, rules: Rules, block: tuple[int, int]
) -> Trace:
    return trace_block(Subject(recipe, rules, link.pulse), opponent, *block)


def converse(link: Link, recipe: Recipe, rules: Rules, seed: int) -> NoReturn:
    """Answer each position that the supervisor sends, for one game against a human."""
    subject = Subject(recipe, rules, link.pulse)
    subject.load(seed)
    position = link.ask(None)
    while True:
        position = link.ask(subject.wants_to_roll(position))
