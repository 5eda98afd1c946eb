"""Collects the strategies that a plugin offers through its hooks, and checks them."""

from collections.abc import Iterable

import pluggy

from tournament.languages.python.discovery import summary_of
from tournament.languages.python.messages.loading import (
    OffersNamesakes,
    OffersNothing,
    OffersWrongType,
    StrategyLacksAName,
)
from tournament.languages.python.quoting import quoted
from tournament.messages.faults import Fault
from tournament.pig.rules import Rules
from tournament.pig.strategy import Strategy
from tournament.plugins.hooks import implemented_hooks
from tournament.submissions.sources import spelling
from tournament.support.text import savable


def all_offered(plugin: pluggy.PluginManager, rules: Rules) -> dict[str, Strategy]:
    """Its strategies, by name."""
    strategies: dict[str, Strategy] = {}
    for result in plugin.hook.tournament_strategies(rules=rules):
        for offered in result if isinstance(result, Iterable) else [result]:
            strategy = _checked(offered)
            if strategy.name in strategies:
                raise Fault(OffersNamesakes(strategy.name))
            strategies[strategy.name] = strategy
    if not strategies and implemented_hooks(plugin) == ["tournament_strategies"]:
        raise Fault(OffersNothing())
    return strategies


def offered_as(name: str, plugin: pluggy.PluginManager, rules: Rules) -> dict[str, Strategy]:
    """The member of a family that has this name, such as hold-at-37, if there is one."""
    offered = plugin.hook.tournament_strategy_named(name=name, rules=rules)
    if offered is None and "-" in name:
        offered = plugin.hook.tournament_strategy_named(name=name.replace("-", "_"), rules=rules)
    if offered is None:
        return {}
    strategy = _checked(offered)
    return {strategy.name: strategy}


def _checked(offered: object) -> Strategy:
    """The strategy with its name in the usual spelling, and with a description."""
    if not isinstance(offered, Strategy):
        raise Fault(OffersWrongType(type(offered).__name__))
    if not isinstance(offered.name, str) or not offered.name.strip():
        raise Fault(StrategyLacksAName(quoted(repr(offered.name))))
    description = str(offered.description or summary_of(offered.should_roll))
    return Strategy(spelling(str(offered.name)), offered.should_roll, savable(description))
