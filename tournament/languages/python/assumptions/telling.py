"""Gathers the warnings of what was assumed."""

import sys
from collections.abc import Collection, Mapping
from types import ModuleType

from tournament.languages.guesswork import never_set
from tournament.languages.python.assumptions import arguments
from tournament.languages.python.assumptions.candidates import passed_over
from tournament.languages.python.assumptions.imports import FailedImports
from tournament.languages.python.assumptions.lookups import Lookups
from tournament.languages.python.assumptions.outline import Outline
from tournament.languages.python.assumptions.played import Played
from tournament.languages.python.assumptions.slips import slips
from tournament.languages.python.assumptions.variables import unchanged_variables
from tournament.languages.python.contract import Contract
from tournament.languages.python.messages.loading import CouldNotImport, DidNotFind
from tournament.languages.python.modules import Modules
from tournament.messages.message import Message, first_of_each_kind
from tournament.plugins.hooks import STRATEGY_HOOKS
from tournament.submissions.sources import Source


class Assumptions:
    """A process makes one, before its entrant loads."""

    def __init__(
        self, source: Source, goal: int, modules: Modules, texts: Mapping[str, str]
    ) -> None:
        """`texts` will have the code of each of the entrant's files, by its path."""
        self._source = source
        self._goal = goal
        self._modules = modules
        self._texts = texts
        self._lookups = Lookups(modules, texts)
        self._imports = FailedImports(modules, texts)
        self._outline: Outline | None = None
        self._name = ""
        self._parameters: set[str] = set()
        self._in_code: list[Message] | None = None  # It is kept, since each load gives the same.

    def strategy_is(self, name: str, parameters: Collection[str]) -> None:
        """Say which strategy has been loaded, and which of its parameters are set."""
        if (name, set(parameters)) != (self._name, self._parameters):
            self._name, self._parameters = name, set(parameters)
            self._in_code = None

    def warnings(self, contract: Contract) -> list[Message]:
        if self._in_code is None:
            self._in_code = self._read_code(contract)
        warnings = list(self._in_code)
        if files := self._lookups.missing():
            warnings.append(DidNotFind(files, self._source.file or ""))
        if modules := self._imports.missing():
            warnings.append(CouldNotImport(modules))
        return warnings

    def played(self, contract: Contract) -> Played:
        """The strategy, as the outline of its files has it."""
        if self._outline is None:
            self._outline = Outline(self._texts)
        return Played(contract, self._outline, self._modules)

    def _read_code(self, contract: Contract) -> list[Message]:
        module = sys.modules.get(self._modules.main_name)
        path = next(iter(self._texts), "")
        try:
            return about_its_code(self.played(contract), module, path, self._goal, self._parameters)
        except RecursionError:  # A tree may be too deep to compare, or to put back into words.
            return []


def about_its_code(
    played: Played, module: ModuleType | None, path: str, goal: int, parameters: Collection[str]
) -> list[Message]:
    """`module` and `path` are those of the entrant's own file, if it has one."""
    contract = played.contract
    warnings: list[Message | None] = [
        *arguments.overridden_defaults(played, goal),
        *arguments.other_goals(played, goal, parameters),
        *arguments.missed_by_a_wrapper(played),
        *first_of_each_kind(list(slips(played))),
    ]
    # With hooks, a file says for itself what plays.
    if module and vars(module).keys().isdisjoint(STRATEGY_HOOKS):
        call = contract.entry or f"{contract.name}({', '.join(contract.arguments)})"
        warnings.append(passed_over(played, module, path))
        warnings.append(never_set(unchanged_variables(played, parameters), str(call)))
    return [warning for warning in dict.fromkeys(warnings) if warning]
