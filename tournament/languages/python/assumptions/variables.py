"""Finds the attributes and globals that a strategy decides by, and that no decision changes."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tournament.languages.guesswork import Unchanged, Writer, stands_for_a_score
from tournament.languages.python.assumptions.outline import Part, arguments_of, names_in
from tournament.languages.python.assumptions.played import Played

_ADDING = ("append", "appendleft", "add", "extend", "insert", "update", "setdefault")
_EMPTY = ("0", "0.0", "None", "[]", "{}", "()", "list()", "dict()", "set()", "[0, 0]")


class _Variable(NamedTuple):
    name: str
    is_attribute: bool  # Otherwise it is a global.


class _Write(NamedTuple):
    part: Part
    value: ast.expr | None  # What is assigned, if it is a plain assignment.


def unchanged_variables(played: Played, parameters: Collection[str]) -> Iterator[Unchanged]:
    """`parameters` are those that the user has set."""
    writes: defaultdict[_Variable, list[_Write]] = defaultdict(list)
    for part in played.outline.parts + played.outline.program:
        for variable, value in _writes_in(part):
            writes[variable].append(_Write(part, value))

    for variable, (reader, line) in _first_reads(played).items():
        field = _name_from_outside(variable, reader, played)
        is_given = variable.name in parameters or field in played.contract.assigned
        if is_given or any(write.part in played.deciding for write in writes[variable]):
            continue
        first = [write for write in writes[variable] if _sets_it_up(write.part, played)]
        later = [write for write in writes[variable] if write not in first]
        if first:
            yield Unchanged(
                mention=played.mention(variable.name, reader.path, line),
                field=field,
                starts_empty=all(_is_empty(write, variable) for write in first),
                writers=_writers(later, variable, played),
            )


def _name_from_outside(variable: _Variable, reader: Part, played: Played) -> str | None:
    """Only an attribute of the strategy's own instance has one. Python renames a private one."""
    if not (variable.is_attribute and reader.owner in played.classes):
        return None
    if variable.name.startswith("__"):
        return f"_{reader.owner.lstrip('_')}{variable.name}"
    return variable.name


def _first_reads(played: Played) -> dict[_Variable, tuple[Part, int]]:
    reads: dict[_Variable, tuple[Part, int]] = {}
    for part in played.outline.parts:
        if part in played.deciding:
            local = _local_names(part)
            for node in ast.walk(part.node):
                match node:
                    case ast.Attribute(ast.Name("self"), name):
                        reads.setdefault(_Variable(name, True), (part, node.lineno))
                    case ast.Name(name) if name not in local:
                        reads.setdefault(_Variable(name, False), (part, node.lineno))
    return reads


def _writes_in(part: Part) -> Iterator[tuple[_Variable, ast.expr | None]]:
    local = _local_names(part)
    values: dict[ast.expr, ast.expr | None] = {}
    for node in ast.walk(part.node):  # A statement comes before the names within it.
        match node:
            case ast.Assign(targets, value):
                values |= dict.fromkeys(targets, value)
            case ast.AnnAssign(target, value=value):
                values[target] = value
        match changed := _changed_by(node):
            case ast.Attribute(attr=name):
                yield _Variable(name, is_attribute=True), values.get(changed)
            case ast.Name(name) if name not in local:
                is_in_a_class_body = bool(part.owner) and not part.name
                yield _Variable(name, is_in_a_class_body), values.get(changed)


def _changed_by(node: ast.AST) -> ast.expr | None:
    """The variable that is assigned, or the one that holds the container which is added to."""
    match node:
        case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return node
        case ast.Subscript(container, ctx=ast.Store()):
            return _outermost(container)
        case ast.Attribute(container, method) if method in _ADDING:
            return _outermost(container)
    return None


def _outermost(container: ast.expr) -> ast.expr:
    while isinstance(container, ast.Subscript):
        container = container.value
    return container


def _local_names(part: Part) -> set[str]:
    if not part.name:
        return set()
    local, declared_global = set(), set()
    for node in ast.walk(part.node):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                local.add(name)
            case ast.Global(names):
                declared_global.update(names)
    return local - declared_global


def _sets_it_up(part: Part, played: Played) -> bool:
    if part in played.used:
        return True
    # If the file tries out an instance as it loads, that is not the one which will play.
    is_for_another_instance = played.contract.is_class and "self" in names_in([part])
    return part in played.loading and not (is_for_another_instance and part.owner in played.classes)


def _is_empty(write: _Write, variable: _Variable) -> bool:
    value, function = write.value, write.part.node
    is_a_score = stands_for_a_score(variable.name)  # It may be passed in, as by `score=0`.
    if is_a_score and isinstance(value, ast.Name) and isinstance(function, ast.FunctionDef):
        value = _default_of(value, function)
    return value is not None and ast.unparse(value) in _EMPTY


def _default_of(argument: ast.Name, function: ast.FunctionDef) -> ast.expr | None:
    last_first = [declared.arg for declared in reversed(function.args.args)]
    return dict(zip(last_first, reversed(function.args.defaults), strict=False)).get(argument.id)


def _writers(writes: list[_Write], variable: _Variable, played: Played) -> list[Writer]:
    """One that only empties the variable again does not count."""
    writers = []
    for write in writes:
        function = write.part.node
        if _is_empty(write, variable):
            continue
        if write.part in played.outline.program:
            writers.append(Writer("its main program", awaits_news=False))
        elif write.part.is_setter:
            writers.append(Writer(f"the setter of {write.part.name}", awaits_news=False))
        elif isinstance(function, ast.FunctionDef) and not write.part.is_setup:
            # A global is often set by the file's own experiments, which no game would call.
            is_for_a_game = variable.is_attribute or not _is_mentioned(function.name, played)
            writers.append(Writer(function.name, is_for_a_game and bool(arguments_of(function))))
    return writers


def _is_mentioned(name: str, played: Played) -> bool:
    return name in names_in(played.outline.parts + played.outline.program)
