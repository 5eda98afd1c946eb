"""The functions in an entrant's files, and which of them some piece of code may come to use.

It goes by names: whatever is mentioned counts as used.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from tournament.languages.python.magics import without_magics

MAX_CHARACTERS = 500_000  # A longer file is mostly a table, whose tree would fill the memory.

_CONSTRUCTORS = ("__init__", "__post_init__", "__new__")


class Part(NamedTuple):
    """A statement at the left margin of a file, or directly within a class."""

    node: ast.stmt
    path: str
    owner: str = ""  # The name of its class.

    @property
    def name(self) -> str:
        """That of the function which it defines, if it does."""
        return self.node.name if isinstance(self.node, ast.FunctionDef) else ""

    @property
    def is_setter(self) -> bool:
        """Whether it is a property's, which runs when that is assigned to."""
        decorators = self.node.decorator_list if isinstance(self.node, ast.FunctionDef) else []
        return any(ast.unparse(decorator).endswith(".setter") for decorator in decorators)

    @property
    def is_setup(self) -> bool:
        """Whether it runs only as its file loads, or as an instance is made."""
        return not self.name or self.name in _CONSTRUCTORS


class Outline:
    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` has the code of each file, by its path."""
        self.parts: list[Part] = []
        self.program: list[Part] = []  # What stands under `if __name__ == "__main__":`.
        # A part is used once all of some set of names have been mentioned.
        self._waiting_for: defaultdict[str, list[tuple[set[str], Part]]] = defaultdict(list)
        for path, text in texts.items():
            if len(text) <= MAX_CHARACTERS:
                # Python can run a longer sum than it has a tree for.
                with suppress(RecursionError):
                    for statement in without_magics(text, ast.parse).body:
                        self._add(Part(statement, path))

    def used_by(self, names: Iterable[str], *, with_setup: bool = True) -> set[Part]:
        """The parts that these names lead to, at any remove."""
        mentioned = set(names)
        pending = list(mentioned)
        used = set()
        while pending:
            for needed, part in self._waiting_for[pending.pop()]:
                if needed <= mentioned and part not in used and (with_setup or not part.is_setup):
                    used.add(part)
                    new = names_in([part]) - mentioned
                    mentioned |= new
                    pending += new
        return used

    def _add(self, part: Part) -> None:
        node = part.node
        if isinstance(node, ast.If) and "__main__" in ast.unparse(node.test):
            self.program.append(part)
        elif isinstance(node, ast.ClassDef) and not part.owner:
            headings = [ast.Expr(value) for value in node.bases + node.decorator_list]
            for statement in headings + node.body:
                self._add(Part(statement, part.path, node.name))
        else:
            self.parts.append(part)
            for needed in _names_that_lead_to(part):
                for name in needed:
                    self._waiting_for[name].append((needed, part))


def names_in(parts: Iterable[Part]) -> set[str]:
    """Every name that they mention. A string counts too, since `getattr` takes one."""
    names = set()
    for part in parts:
        for node in ast.walk(part.node):
            match node:
                case ast.Attribute(attr=name, ctx=ast.Store()):
                    names.update([name, setter_of(name)])
                case ast.Name(name) | ast.Attribute(attr=name) | ast.Constant(str(name)):
                    names.add(name)
                case ast.alias(name):
                    names.add(name)
    return names


def setter_of(attribute: str) -> str:
    """A name for a property's setter, which tells it from the getter."""
    return f"{attribute}="


def arguments_of(function: ast.FunctionDef) -> list[str]:
    declared = function.args.posonlyargs + function.args.args + function.args.kwonlyargs
    return [argument.arg for argument in declared if argument.arg not in ("self", "cls")]


def _names_that_lead_to(part: Part) -> Iterator[set[str]]:
    if part.is_setter:
        yield {part.owner, setter_of(part.name)}
    elif part.owner:
        runs_unnamed = not part.name or part.name.endswith("__")
        yield {part.owner} if runs_unnamed else {part.owner, part.name}
    elif part.name:
        yield {part.name}
    else:
        for node in ast.walk(part.node):
            match node:
                case ast.Name(name, ast.Store()) | ast.alias(asname=str(name)):
                    yield {name}
                case ast.FunctionDef(name) | ast.ClassDef(name):
                    yield {name}
                case ast.Subscript(ast.Name(name), ctx=ast.Store()):
                    yield {name}
                case ast.Attribute(ast.Name(name), "add" | "append" | "update" | "extend"):
                    yield {name}
