"""Compiles a .java file with its helpers, and says what it offers. None of its code is run."""

import os
import re
import shutil
from difflib import get_close_matches
from pathlib import Path

from tournament.languages.java import contract
from tournament.languages.java.bytecode.classes import classes_of
from tournament.languages.java.bytecode.classfile import ClassFile
from tournament.languages.java.bytecode.library import Effect
from tournament.languages.java.classpath import Classpath
from tournament.languages.java.data import data_of
from tournament.languages.java.definition import definition_pattern
from tournament.languages.java.helpers import Helpers
from tournament.languages.java.javafile import MAX_CHARACTERS, JavaFile
from tournament.languages.java.launch import JavaProgram
from tournament.languages.java.strategies import offers_of
from tournament.languages.java.toolchain import INSTALL, find_jdk
from tournament.languages.language import Built
from tournament.languages.observations import Offers
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.submissions.sources import FileSource
from tournament.support.errors import flag
from tournament.support.text import shortened


class Compiler:
    """Shared by threads."""

    def __init__(self, options: Options, pool: Pool) -> None:
        self._entry, self._pool = options.entry, pool
        self._classpath = Classpath(options.classpath)
        definition = re.compile(definition_pattern(options.entry))
        self._helpers = Helpers(self._classpath, definition, options.sandbox)

    def build(self, source: FileSource) -> Built:
        if len(source.text) > MAX_CHARACTERS:
            raise Fault(
                Worded(f"it is larger than {MAX_CHARACTERS // 2**20} MB, the limit for Java.")
            )
        units = self._helpers.needed_by(source)
        helpers = [str(each.path) for each in units[1:] if each.path.is_relative_to(source.root)]
        offers = Offers({}, {}, helpers)
        wanted = contract.method_names(self._entry)
        classes, runs_in = tuple[bytes, ...](), os.path.dirname(source.path)
        if any(contract.is_named(word, wanted) for unit in units for word in unit.words) or (
            units[0].words & self._classpath.compiled_names
        ):
            classes = self._compiled(units)
            program = classes_of(classes)
            offers = offers_of(program, units, source.name, self._entry)
            offers.helpers = helpers
            if program.has_call(Effect.READS, Effect.WRITES, Effect.UNKNOWN):
                runs_in, files = data_of(source, program)
                offers.helpers = helpers + files
        if not offers.sound and not offers.broken:
            offers.broken[source.name] = _no_strategy(units[0], wanted)
        needed = tuple(_from_root(path, source) for path in offers.helpers)
        return Built(JavaProgram(classes, needed, _from_root(runs_in, source)), offers)

    def _compiled(self, units: list[JavaFile]) -> tuple[bytes, ...]:
        if not (jdk := find_jdk()):
            raise Fault(Worded(INSTALL))
        folder = self._pool.scratch_folder()
        try:
            files = {unit.proper_name: unit.text for unit in reversed(units)}
            made = jdk.compile(files, self._classpath.places, folder, self._pool)
        except OSError as error:
            raise Fault(Worded(f"it cannot be compiled: {error.strerror}.")) from None
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        if isinstance(made, str):
            raise _compile_error(made, units)
        classes = sorted(
            map(ClassFile, made.values()), key=lambda e: e.file != units[0].proper_name
        )
        known = {each.name for each in classes}
        for each in classes:  # Which grows.
            for name in sorted(
                (each.possible_class_names() - known) & self._classpath.compiled.keys()
            ):
                known.add(name)
                classes.append(ClassFile(self._classpath.compiled[name].read_bytes()))
        if not classes or classes[0].file != units[0].proper_name:
            raise Fault(Worded("it has no class. Put the method inside one."))
        return tuple(each.data for each in classes)


def _from_root(path: str, source: FileSource) -> str:
    return Path(os.path.relpath(path, source.root)).as_posix()


def _compile_error(said: str, units: list[JavaFile]) -> Fault:
    found = re.search(r"(?m)^(.+\.java):(\d+): error: (.*?)\r?$", said)
    if not found:
        return Fault(Worded(f"it does not compile: {shortened(' '.join(said.split()), 200)}"))
    reason, line = f"it does not compile: {shortened(found[3], 200)}", int(found[2])
    if symbol := re.search(r"(?m)^ +symbol: +(.*?)\r?$", said):
        reason += f": {symbol[1]}"
    unit = next(
        (each for each in units if each.proper_name == found[1].replace("\\", "/")), units[0]
    )
    if unit is not units[0]:
        reason += f" (in {os.path.basename(unit.path)}:{line})"
    if re.search("symbol: class|package .* does not exist", reason):
        reason += f". If that is the course's own, add {flag('classpath')}"
    return Fault(Worded(f"{reason}."), line if unit is units[0] else None)


def _no_strategy(unit: JavaFile, wanted: list[str]) -> Fault:
    methods = [each for each in unit.headings() if each[1] != "main"]
    reason, line = f"it defines no class with a method named {wanted[0]}.", None
    for _, name, _, at in methods:
        if get_close_matches(name.lower(), [wanted[0].lower()], cutoff=0.7):
            if not contract.is_named(name, wanted):
                reason, line = f"{reason} Rename {name!r}.", at
            break
    deciding = [each for each in methods if each[0] == "boolean"] or methods
    return Fault(Worded(reason), line, {name: arguments for _, name, arguments, _ in deciding})
