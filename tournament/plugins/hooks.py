"""The hooks that a plugin may implement."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pluggy

from tournament.pig.rules import Rules
from tournament.pig.strategy import Strategy
from tournament.pig.variants import Variant
from tournament.support.errors import UsageError, did_you_mean

if TYPE_CHECKING:
    import click

PROJECT = "tournament"  # Also the entry-point group of installed plugins.
STRATEGY_HOOKS = ("tournament_strategies", "tournament_strategy_named")

hookimpl = pluggy.HookimplMarker(PROJECT)
hookspec = pluggy.HookspecMarker(PROJECT)


class Hooks:
    @hookspec
    def tournament_strategies(self, rules: Rules) -> Iterable[Strategy] | None:
        """Strategies to enter."""

    @hookspec(firstresult=True)
    def tournament_strategy_named(self, name: str, rules: Rules) -> Strategy | None:
        """One of a family of strategies, such as `hold-at-37`, or None for any other name."""

    @hookspec
    def tournament_variants(self) -> Iterable[Variant] | None:
        """Rule variants, which `--variant` can then name."""

    @hookspec
    def tournament_scenarios(self) -> "Iterable[click.Command] | None":
        """Commands to appear under `tournament scenario`."""


HOOK_NAMES = [name for name in vars(Hooks) if name.startswith(PROJECT)]


def manager_for(plugin: object) -> pluggy.PluginManager:
    """Makes a manager that holds one plugin, so that whatever goes wrong has an owner.

    Pluggy ignores a misspelt or unmarked hook; this refuses both.
    """
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(Hooks)
    manager.register(plugin, "plugin")
    implemented = implemented_hooks(manager)
    for name in implemented:
        if name not in HOOK_NAMES:
            raise UsageError(f"There is no hook {name!r}.{did_you_mean(name, HOOK_NAMES)}")
    for name in HOOK_NAMES:
        if hasattr(plugin, name) and name not in implemented:
            raise UsageError(f"{name} needs @hookimpl on the line above it.")
    return manager


def implemented_hooks(manager: pluggy.PluginManager) -> list[str]:
    return [name for name, hook in vars(manager.hook).items() if hook.get_hookimpls()]
