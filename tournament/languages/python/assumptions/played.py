"""The strategy that plays, as the outline of its files has it."""

import inspect
from functools import cached_property
from types import CodeType

from tournament.languages.python.assumptions.outline import Outline, Part, names_in, setter_of
from tournament.languages.python.contract import Contract
from tournament.languages.python.modules import Modules
from tournament.messages.assumed import Mention


def mention_of(contract: Contract, modules: Modules) -> Mention:
    """The strategy's function, at the line that defines it."""
    code = _code_of(contract)
    place = modules.place(code.co_filename, code.co_firstlineno) if code else None
    return Mention(contract.name, place)


def _code_of(contract: Contract) -> CodeType | None:
    return getattr(inspect.unwrap(contract.function), "__code__", None)


class Played:
    def __init__(self, contract: Contract, outline: Outline, modules: Modules) -> None:
        self.contract = contract
        self.outline = outline
        self._modules = modules
        self.code = _code_of(contract)
        self.as_defined = mention_of(contract, modules)

    @cached_property
    def classes(self) -> list[str]:
        """The name of its class, and of those that it is built on. A function has none."""
        if self.contract.is_class:
            return [kind.__name__ for kind in self.contract.target.__mro__]
        if self.contract.is_instance:
            return [kind.__name__ for kind in type(self.contract.function.__self__).__mro__]
        return []

    @cached_property
    def used(self) -> set[Part]:
        """All that it may run, with whatever sets that up."""
        return self.outline.used_by([*self._names, *self.classes])

    @cached_property
    def deciding(self) -> set[Part]:
        """The functions that a decision may run."""
        classes = {part.owner for part in self.used if part.owner}
        return self.outline.used_by([*self._names, *classes], with_setup=False)

    @cached_property
    def loading(self) -> set[Part]:
        """All that may run as its files load."""
        at_the_margin = [part for part in self.outline.parts if not (part.name or part.owner)]
        return {*at_the_margin, *self.outline.used_by(names_in(at_the_margin))}

    def mention(self, name: str, path: str, line: int) -> Mention:
        return Mention(name, self._modules.place(path, line))

    @property
    def _names(self) -> list[str]:
        """Those of the functions that the game itself calls."""
        names = [self.contract.name, *map(setter_of, self.contract.assigned)]
        return [*names, self.code.co_name] if self.code else names
