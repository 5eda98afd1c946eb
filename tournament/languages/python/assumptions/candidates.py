"""Finds the functions that do not play, though they look as if they were meant to."""

import ast
from collections.abc import Iterator
from types import ModuleType

from tournament.languages.guesswork import is_a_version_of, is_like_a_strategy
from tournament.languages.python.assumptions.outline import Part, arguments_of, names_in
from tournament.languages.python.assumptions.played import Played
from tournament.languages.python.contract import defines
from tournament.languages.python.missing import decides
from tournament.messages.assumed import Mention, PassedOver


def passed_over(played: Played, module: ModuleType, path: str) -> PassedOver | None:
    """Only the entrant's own file is searched, which is at `path` and has made `module`."""
    search = _Search(played, module, path)
    unused = sorted(set(search.candidates()), key=lambda part: part.node.lineno)
    if not unused:
        return None
    mentions = [played.mention(_full_name(part), path, part.node.lineno) for part in unused]
    return PassedOver(search.mention_of_played(), tuple(mentions))


class _Search:
    def __init__(self, played: Played, module: ModuleType, path: str) -> None:
        self._played = played
        self._module = module
        self._wanted = played.contract.name
        self._parts = [part for part in played.outline.parts if part.path == path]
        self._program = [part for part in played.outline.program if part.path == path]
        self._mentioned = names_in(self._parts + self._program)
        self._playing = next(filter(self._is_playing, played.outline.parts), None)

    def mention_of_played(self) -> Mention:
        if part := self._playing:
            return self._played.mention(_full_name(part), part.path, part.node.lineno)
        return self._played.as_defined

    def candidates(self) -> Iterator[Part]:
        for part in self._parts:
            if _gives_an_answer(part) and part != self._playing and self._is_candidate(part):
                yield part
        yield from self._indented_too_far()
        yield from self._in_indented_classes()

    def _is_candidate(self, part: Part) -> bool:
        """Whether this function looks as if it were meant to play. The first case decides."""
        if self._is_in_another_entrant(part):
            return False
        if part.name == self._wanted and self._is_replaced(part):
            return not self._is_kept(part)
        if part in self._played.used:
            return False
        if part.name == self._wanted:
            return True
        return is_a_version_of(part.name, self._wanted) or self._is_a_stray_lookalike(part)

    def _is_playing(self, part: Part) -> bool:
        code, node = self._played.code, part.node
        if not (code and isinstance(node, ast.FunctionDef) and part.path == code.co_filename):
            return False
        first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        return code.co_firstlineno == first_line

    def _is_in_another_entrant(self, part: Part) -> bool:
        """Where classes play, each that has the method enters by itself."""
        is_other_class = self._played.contract.is_class and part.owner not in self._played.classes
        return is_other_class and defines(vars(self._module).get(part.owner), self._wanted)

    def _is_replaced(self, part: Part) -> bool:
        """Whether its name has come to mean something else."""
        if self._later_namesake(part):
            return True
        assert isinstance(part.node, ast.FunctionDef)
        return not (part.owner or part.node.decorator_list)  # Or it would be the one that plays.

    def _is_kept(self, part: Part) -> bool:
        """Whether it lives on, in an exact copy or as in `basic = should_roll`."""
        later = self._later_namesake(part)
        if later and ast.dump(later.node) == ast.dump(part.node):
            return True
        end = self._parts.index(later) + 1 if later else None
        between = self._parts[self._parts.index(part) + 1 : end]
        return any(_keeps(other, part.name) for other in between if other in self._played.used)

    def _later_namesake(self, part: Part) -> Part | None:
        later = self._parts[self._parts.index(part) + 1 :]
        return next((other for other in later if _full_name(other) == _full_name(part)), None)

    def _is_a_stray_lookalike(self, part: Part) -> bool:
        """Whether it decides as a strategy would, and is no part of the file's own experiments."""
        assert isinstance(part.node, ast.FunctionDef)
        is_chosen_by_its_author = not self._playing or self._playing.name != self._wanted
        may_be_an_opponent = part.name in self._mentioned and not part.name.startswith("my")
        if is_chosen_by_its_author or may_be_an_opponent or part.name.startswith("_"):
            return False
        takes, played_takes = arguments_of(part.node), self._played.contract.arguments
        return decides(part.node) and is_like_a_strategy(part.name, takes, played_takes)

    def _indented_too_far(self) -> Iterator[Part]:
        """One within a function that does nothing with it, or within the file's own program."""
        for part in self._parts + self._program:
            is_never_used = part.name and self._wanted not in names_in([part])
            if is_never_used or part in self._program:
                for node in self._defined_directly_in(part.node):
                    yield Part(node, part.path)

    def _in_indented_classes(self) -> Iterator[Part]:
        """One in a class that stands within some block or function, and that nothing uses."""
        used = names_in(self._played.used).union(self._played.classes)
        for part in self._parts + self._program:
            for kind in ast.walk(part.node):
                if isinstance(kind, ast.ClassDef) and kind.name not in used:
                    for node in self._defined_directly_in(kind):
                        method = Part(node, part.path, kind.name)
                        if not self._is_in_another_entrant(method):
                            yield method

    def _defined_directly_in(self, statement: ast.stmt) -> Iterator[ast.FunctionDef]:
        for node in ast.iter_child_nodes(statement):
            if isinstance(node, ast.FunctionDef) and node.name == self._wanted:
                yield node


def _full_name(part: Part) -> str:
    return f"{part.owner}.{part.name}" if part.owner else part.name


def _gives_an_answer(part: Part) -> bool:
    if not part.name:
        return False
    return any(isinstance(node, ast.Return) and node.value for node in ast.walk(part.node))


def _keeps(part: Part, function: str) -> bool:
    """Whether it takes the function as it is now, in an assignment or as an argument's default."""
    node = part.node.args if isinstance(part.node, ast.FunctionDef) else part.node
    return any(
        isinstance(name, ast.Name) and name.id == function and isinstance(name.ctx, ast.Load)
        for name in ast.walk(node)
    )
