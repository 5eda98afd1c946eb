"""Runs the built-in strategies in our own process, where starting another would cost more.

They are our own code, and the tests prove each of them pure. With parameters that a user has set,
they are no longer known to work, and get a process like any other entrant.
"""

from dataclasses import replace
from functools import cache
from itertools import repeat
from types import ModuleType

import numpy as np
from pluggy import PluginManager

from tournament.engine.ndarrays import Floats
from tournament.engine.player import Positions
from tournament.languages.language import Wanted
from tournament.languages.observations import Offers
from tournament.languages.python.contract import Contract
from tournament.languages.python.discovery import strategies_in
from tournament.languages.python.hooked import all_offered, offered_as
from tournament.languages.python.offers import offer_of
from tournament.pig.questions import BY_NAME
from tournament.pig.rules import Rules, has_ceiling, has_last_turns, seats_differ
from tournament.pig.strategy import Strategy
from tournament.plugins.hooks import implemented_hooks, manager_for
from tournament.submissions.sources import FileSource

# The files whose strategies look at the scores only to end a game under house rules.
_BLIND_TO_SCORES = ("coin-flip", "hold-at", "roll-n-times")


def offers_of(source: FileSource, family: str | None, rules: Rules) -> Offers:
    offers = Offers()
    for name, strategy in _strategies(source, family, rules).items():
        contract = Contract(strategy.should_roll)
        offer = offer_of(contract, strategy.description, source, lambda module: None)
        idle = _idle_arguments(source, rules)
        arguments = tuple(argument for argument in offer.arguments if argument not in idle)
        offers.sound[name] = replace(offer, arguments=arguments)
    return offers


def _idle_arguments(source: FileSource, rules: Rules) -> set[str]:
    """Return those that change no answer of a built-in's, and so need not be tabulated along."""
    idle = set()
    if not seats_differ(rules):
        idle.add("seat")
    if source.name in _BLIND_TO_SCORES and not has_last_turns(rules):
        idle.add("opponent_score")
    if source.name in _BLIND_TO_SCORES and not has_ceiling(rules):
        idle.add("score")
    return idle


class BuiltInPlayer:
    """It answers for a built-in that asks only for numbers, such as hold-at-20."""

    def __init__(self, source: FileSource, wanted: Wanted, rules: Rules) -> None:
        strategy = _strategies(source, wanted.family, rules)[wanted.name]
        contract = Contract(strategy.should_roll)
        self._decide = contract.bind(contract.instantiate({}), {})
        self.arguments = contract.arguments
        self._goal = rules.goal

    def ask(self, positions: Positions) -> Floats:
        rows = positions.rows
        columns = [
            repeat(self._goal) if name == "goal" else rows[:, BY_NAME[name]].tolist()
            for name in self.arguments
        ]
        return np.fromiter(map(self._decide, *columns), float, count=len(rows))


def _strategies(source: FileSource, family: str | None, rules: Rules) -> dict[str, Strategy]:
    module, plugin = _loaded(source)
    if not implemented_hooks(plugin):
        return {strategy.name: strategy for strategy in strategies_in(module, source.name, None)}
    return offered_as(family, plugin, rules) if family else all_offered(plugin, rules)


@cache
def _loaded(source: FileSource) -> tuple[ModuleType, PluginManager]:
    module = ModuleType(f"built-in {source.name}")
    exec(compile(source.text, source.path, "exec"), vars(module))
    return module, manager_for(module)
