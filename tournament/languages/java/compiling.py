"""Compiles a .java file with its helpers, and says what it offers. None of its code is run."""

import os
import re
import shutil
import threading
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from tournament.languages.java import contract
from tournament.languages.java.bytecode.classes import classes_of
from tournament.languages.java.bytecode.classfile import ClassFile
from tournament.languages.java.bytecode.library import Effect
from tournament.languages.java.classpath import Classpath
from tournament.languages.java.data import data_of
from tournament.languages.java.helpers import Helpers
from tournament.languages.java.javafile import MAX_CHARACTERS, JavaFile
from tournament.languages.java.strategies import offers_of
from tournament.languages.java.toolchain import INSTALL, Jdk, Run, find_jdk
from tournament.pig.entry import Entry, definition_of_strategy
from tournament.processes.protocol import Fault, Offers
from tournament.submissions.sources import FileSource
from tournament.support.errors import TournamentError, flag
from tournament.support.text import shortened

_hosts: dict[Jdk, dict[str, bytes]] = {}


class Compiler:
    """Shared by threads."""

    def __init__(
        self,
        entry: Entry | None,
        classpath: Classpath,
        is_confined: bool,
        scratch_folder: Callable[[], Path],
        run: Run,
    ) -> None:
        self._entry, self._classpath = entry, classpath
        self._helpers = Helpers(classpath, definition_of_strategy(entry), is_confined)
        self._scratch_folder, self._run = scratch_folder, run
        self._lock = threading.Lock()
        self._host: Path | None = None

    def host(self) -> tuple[Jdk, Path]:
        """And the folder of the host's classes."""
        if not (jdk := find_jdk()):  # The entrant was compiled, so that was on another machine.
            raise TournamentError(f"A worker cannot play Java entrants. {INSTALL}")
        with self._lock:
            if jdk not in _hosts:
                paths = (Path(__file__).parent / "host").glob("*.java")
                files = {path.name: path.read_text(encoding="utf-8") for path in paths}
                made = jdk.compile(files, [], self._scratch_folder(), self._run)
                if isinstance(made, str):
                    raise TournamentError(f"The JDK in {jdk.home} does not work: {made.strip()}")
                _hosts[jdk] = made
            if not self._host:
                self._host = self._scratch_folder()
                (self._host / "pigtournament").mkdir()
                for name, data in _hosts[jdk].items():
                    (self._host / name).write_bytes(data)
        return jdk, self._host

    def offers(self, source: FileSource) -> tuple[FileSource, Offers]:
        """The source comes back with its classes, and so can play on any machine."""
        if len(source.text) > MAX_CHARACTERS:
            raise Fault(f"it is larger than {MAX_CHARACTERS // 2**20} MB, the limit for Java.")
        units = self._helpers.needed_by(source)
        helpers = [str(each.path) for each in units[1:] if each.path.is_relative_to(source.root)]
        offers = Offers({}, {}, helpers)
        wanted = contract.method_names(self._entry)
        if any(contract.is_named(word, wanted) for unit in units for word in unit.words) or (
            units[0].words & self._classpath.compiled_names
        ):
            source = replace(source, classes=self._compiled(units))
            program = classes_of(source.classes)
            offers = offers_of(program, units, source.name, self._entry)
            offers.helpers = helpers
            if program.has_call(Effect.READS, Effect.WRITES, Effect.UNKNOWN):
                runs_in, files = data_of(source, program)
                source, offers.helpers = replace(source, runs_in=runs_in), helpers + files
        if not offers.sound and not offers.broken:
            offers.broken[source.name] = _no_strategy(units[0], wanted)
        return replace(source, helpers=tuple(offers.helpers)), offers

    def _compiled(self, units: list[JavaFile]) -> tuple[bytes, ...]:
        if not (jdk := find_jdk()):
            raise Fault(INSTALL)
        folder = self._scratch_folder()
        try:
            files = {unit.proper_name: unit.text for unit in reversed(units)}
            made = jdk.compile(files, self._classpath.places, folder, self._run)
        except OSError as error:
            raise Fault(f"it cannot be compiled: {error.strerror}.") from None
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
            raise Fault("it has no class. Put the method inside one.")
        return tuple(each.data for each in classes)


def _compile_error(said: str, units: list[JavaFile]) -> Fault:
    found = re.search(r"(?m)^(.+\.java):(\d+): error: (.*?)\r?$", said)
    if not found:
        return Fault(f"it does not compile: {shortened(' '.join(said.split()), 200)}")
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
    return Fault(f"{reason}.", line if unit is units[0] else None)


def _no_strategy(unit: JavaFile, wanted: list[str]) -> Fault:
    methods = [each for each in unit.headings() if each[1] != "main"]
    reason, line = f"it defines no class with a method named {wanted[0]}.", None
    for _, name, _, at in methods:
        if get_close_matches(name.lower(), [wanted[0].lower()], cutoff=0.7):
            if not contract.is_named(name, wanted):
                reason, line = f"{reason} Rename {name!r}.", at
            break
    deciding = [each for each in methods if each[0] == "boolean"] or methods
    return Fault(reason, line, {name: arguments for _, name, arguments, _ in deciding})
