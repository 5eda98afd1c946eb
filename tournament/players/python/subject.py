"""An entrant inside a child process: loaded, asked, and watched."""

import inspect
import os
import sys
import sysconfig
from collections.abc import Callable
from random import Random
from typing import Any

from tournament.pig.answers import chance_of_rolling
from tournament.pig.game import Player, Position
from tournament.pig.rules import Rules
from tournament.pig.strategy import FUNCTION_NAME, Ask, BrokenContract, Contract, Entry, Strategy
from tournament.players import pulse as slots
from tournament.players.messages import Fault, Recipe, at, line_in
from tournament.players.python.loading import load, strategies_of, strategy_named
from tournament.players.python.room import UNREPEATABLE, Room
from tournament.plugins.sources import Source
from tournament.support.seeds import derive_seed
from tournament.support.text import listed


def contract_of(strategy: Strategy, entry: Entry | None) -> Contract:
    """`--entry` applies only to functions of its name; others keep the usual contract."""
    target = strategy.should_roll
    follows = entry and (
        hasattr(target, entry.function)
        or any(vars(m).get(entry.function) is target for m in _current_modules())
    )
    return Contract(target, entry if follows else None)


def line_of(target: Any, source: Source) -> int | None:
    """The line that defines a strategy's function, if that is in the source's own file."""
    code = getattr(inspect.unwrap(getattr(target, FUNCTION_NAME, target)), "__code__", None)
    return line_in(source, [(code.co_filename, code.co_firstlineno)] if code else [])


def _current_modules() -> list[Any]:
    return list(Room.current.own_modules.values()) if Room.current else []


def helpers_of(room: Room) -> list[str]:
    """The files in the entrant's folder, besides its own, that it has imported or read."""
    libraries = (
        sysconfig.get_path("purelib"),
        sysconfig.get_path("stdlib"),
        *sys.modules["tournament"].__path__,
    )
    return sorted(
        path
        for path in room.files_read - room.files_written - {room.source.path}
        if room.folder and path.startswith(room.folder + os.sep) and os.path.isfile(path)
        if not path.startswith(tuple(folder + os.sep for folder in libraries))
        if not path.endswith(".pyc")
    )


class Subject(Player):
    def __init__(self, recipe: Recipe, rules: Rules, pulse: slots.Pulse, owner: int = 0) -> None:
        self.recipe, self.rules, self.pulse, self.owner = recipe, rules, pulse, owner
        self.room, self.settings = Room(recipe.source), recipe.settings
        self.none_at: Position | None = None  # The first position at which it answered None.
        self.contract: Contract
        self.instance: object
        self.function: Callable[..., object]
        self.ask: Ask
        self.rng: Random
        self.coin: Callable[[], float]  # Settles answers that are chances.

    def enter(self, stage: int = slots.DECIDING) -> None:
        self.pulse[slots.OWNER], self.pulse[slots.STAGE] = self.owner, stage
        self.pulse[slots.BEAT] += 1
        self.room.enter()

    def load(self, seed: int, stage: int = slots.LOADING) -> None:
        """Load the entrant afresh, with every generator that it can reach seeded."""
        recipe = self.recipe
        self.enter(stage)
        self.room.refresh(seed)
        manager = load(self.room, recipe.entry)
        if recipe.family_name:
            strategy = strategy_named(manager, recipe.family_name, self.rules)
        else:
            offered = strategies_of(manager, self.rules)
            strategy = next((each for each in offered if each.name == recipe.name), None)
        if strategy is None:
            raise Fault(f"it offered {recipe.name!r} once, but not when it was loaded again.")
        self.room.notice_modules()
        self.room.patches.notice()
        self.contract = contract_of(strategy, recipe.entry)
        self.rng = self.room.new_rng(seed)
        self._adapt = eval(
            f"lambda function: lambda {', '.join(Position._fields)}: "
            f"function({self.contract.call(self.settings, 'subject')})",
            {"goal": self.rules.goal, "rules": self.rules, "subject": self},
        )
        self.coin = Random(derive_seed(seed, "coin")).random
        self.room.inspect(getattr(self.contract.function, "__code__", None))
        self.new_game(stage)

    def new_game(self, stage: int = slots.PREPARING) -> None:
        self.enter(stage)
        self.instance, self.function = self.contract.instantiate(self.settings)
        self.ask = self._adapt(self.function)
        self.pulse[slots.STAGE] = slots.DECIDING

    def meaning(self, answer: object) -> float:
        """The chance of rolling that an answer to the current question stands for."""
        if answer is None and self.none_at is None:
            self.none_at = slots.position_in(self.pulse)
        try:
            return chance_of_rolling(answer)
        except BrokenContract as error:
            raise self.fault(
                f"{self.contract.name} {error}{at(slots.position_in(self.pulse))}. "
                "Return True to roll or False to hold."
            ) from None

    def rolls_on(self, answer: object) -> bool:
        chance = self.meaning(answer)
        return chance == 1 or (chance > 0 and self.coin() < chance)

    def answer(self, position: Position) -> object:
        pulse = self.pulse
        pulse[slots.TURN_TOTAL], pulse[slots.SCORE], pulse[slots.OPPONENT_SCORE] = position[:3]
        pulse[slots.STAGE] = slots.DECIDING
        pulse[slots.DECISIONS + self.owner] += 1
        return self.ask(*position)

    def wants_to_roll(self, position: Position) -> bool:
        return self.rolls_on(self.answer(position))

    def fault(self, reason: str) -> Fault:
        """A fault placed at the line that defines the strategy."""
        return Fault(reason, line_of(self.contract.function, self.recipe.source))

    def only_none(self) -> Fault:
        return self.fault(
            f"{self.contract.name} only ever returns None, as{at(self.none_at)}. "
            "Is a `return` missing?"
        )

    def warnings(self) -> list[str]:
        warnings = list(self.contract.doubts)
        if self.none_at:
            warnings.append(f"returned None{at(self.none_at)}, which counts as holding.")
        if unrepeatable := [use for use in UNREPEATABLE if use in self.room.drawn_on()]:
            warnings.append(
                f"reads {listed(unrepeatable)}, so its results will not repeat, "
                "even with the same seed."
            )
        return warnings
