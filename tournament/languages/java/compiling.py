"""Compiles a .java file with its helpers, and says what it offers. None of its code is run."""

import hashlib
import os
import re
from collections import deque
from difflib import get_close_matches
from pathlib import Path

from tournament.languages.java.bytecode.classes import classes_of
from tournament.languages.java.bytecode.classfile import ClassFile
from tournament.languages.java.classpath import Classpath
from tournament.languages.java.compiled_host import BrokenJdk
from tournament.languages.java.contract import is_named, method_names
from tournament.languages.java.data import Data, data_of
from tournament.languages.java.definition import definition_pattern
from tournament.languages.java.helpers import Helpers
from tournament.languages.java.javac import Javac
from tournament.languages.java.javafile import MAX_CHARACTERS, Heading, JavaFile
from tournament.languages.java.launch import JavaProgram
from tournament.languages.java.messages.compiling import (
    CannotRunJavac,
    DoesNotCompile,
    FileTooLarge,
    JavacFailed,
    NoClass,
    NoJdk,
)
from tournament.languages.java.messages.contract import NoMethod
from tournament.languages.java.refusals import Refused
from tournament.languages.java.strategies import offers_of
from tournament.languages.java.toolchain import OLDEST_VERSION, find_jdk
from tournament.languages.language import Built
from tournament.languages.looked_at import UNWATCHED
from tournament.languages.observations import Offers
from tournament.messages.faults import Fault
from tournament.messages.places import Place
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.submissions.sources import FileSource
from tournament.support.text import shortened

MAX_ERROR_LENGTH = 200
MISSPELLING_LIKENESS = 0.7  # How like shouldRoll a method's name must be, to be taken for a slip.


class Compiler:
    """One serves all of a command's Java files, from any number of threads."""

    def __init__(self, options: Options, pool: Pool) -> None:
        self._entry = options.entry
        self._method_names = method_names(options.entry)
        self._classpath = Classpath(options.classpath_places)
        self._javac = Javac(self._classpath.places, pool)
        definition = re.compile(definition_pattern(options.entry))
        self._helpers = Helpers(self._classpath, definition, options.sandbox)

    def ingredients(self, source: FileSource) -> list[str]:
        """Returns which JDK there is, and the place and text of each helper that it needs."""
        jdk = find_jdk()
        ingredients = [str(jdk.identity()) if jdk else ""]
        if len(source.text) <= MAX_CHARACTERS:  # Otherwise building says what is wrong.
            for file in self._helpers.needed_by(source)[1:]:
                place = (
                    file.path if file in self._classpath.sources else _from_root(file.path, source)
                )
                ingredients += [str(place), file.text]
        return ingredients

    def build(self, source: FileSource) -> Built:
        if len(source.text) > MAX_CHARACTERS:
            raise Fault(FileTooLarge(MAX_CHARACTERS // 2**20))
        files = self._helpers.needed_by(source)
        own_file, *helpers = files

        bytecode: tuple[bytes, ...] = ()
        from_course = [
            file.text.encode(errors="replace")
            for file in helpers
            if file in self._classpath.sources
        ]
        offers = Offers()
        data = Data(own_file.path.parent, [])
        may_open_files = False
        if self._could_have_a_strategy(files):
            compiled = self._compile(files)
            course_classes = self._course_classes_used_by(compiled)
            from_course += [found.data for found in course_classes]
            bytecode = tuple(found.data for found in compiled + course_classes)
            classes = classes_of(bytecode)
            offers = offers_of(classes, files, source.name, self._entry)
            data = data_of(source, classes)
            may_open_files = classes.may_open_files()
        if not offers.sound and not offers.broken:
            offers.broken[source.name] = _lack_of_strategy(own_file, self._method_names)

        needed = [helper.path for helper in helpers if helper.path.is_relative_to(source.root)]
        needed += data.files
        offers.helpers = [str(path) for path in needed]
        offers.looked_at = UNWATCHED if may_open_files else []
        from_root = tuple(_from_root(path, source) for path in needed)
        runs_in = _from_root(data.runs_in, source)
        return Built(JavaProgram(bytecode, from_root, runs_in, _hash_of(from_course)), offers)

    def _could_have_a_strategy(self, files: list[JavaFile]) -> bool:
        """This saves running javac on a file that is only somebody's helper."""
        words = {word for file in files for word in file.words}
        may_inherit_one = not files[0].words.isdisjoint(self._classpath.compiled_names)
        return may_inherit_one or any(is_named(word, self._method_names) for word in words)

    def _compile(self, files: list[JavaFile]) -> list[ClassFile]:
        """Returns the classes of these files, those of the entrant's own first."""
        compiled = [ClassFile(data) for data in self._run_javac(files)]
        own = [found for found in compiled if found.file == files[0].proper_name]
        if not own:
            raise Fault(NoClass())
        return own + [found for found in compiled if found not in own]

    def _run_javac(self, files: list[JavaFile]) -> list[bytes]:
        jdk = find_jdk()
        if not jdk:
            raise Fault(NoJdk(OLDEST_VERSION))
        # If two files need the same name, the earlier one gets it.
        texts = {file.proper_name: file.text_for_javac for file in reversed(files)}
        try:
            return self._javac.compile(jdk, texts)
        except Refused as refusal:
            raise fault_of_refusal(refusal, files) from None
        except BrokenJdk as error:
            raise Fault(JavacFailed(shortened(error.output, MAX_ERROR_LENGTH))) from None
        except OSError as error:
            raise Fault(CannotRunJavac(str(error.strerror))) from None

    def _course_classes_used_by(self, classes: list[ClassFile]) -> list[ClassFile]:
        """These travel with the entrant, so that no worker needs the classpath."""
        unused = self._classpath.compiled.keys() - {found.name for found in classes}
        used = []
        pending = deque(classes)
        while pending:
            for name in sorted(pending.popleft().possible_class_names() & unused):
                unused.remove(name)
                course_class = ClassFile(self._classpath.compiled[name].read_bytes())
                used.append(course_class)
                pending.append(course_class)
        return used


def _hash_of(contents: list[bytes]) -> str | None:
    return hashlib.sha256(b"".join(sorted(contents))).hexdigest() if contents else None


def _from_root(path: Path, source: FileSource) -> str:
    return Path(os.path.relpath(path, source.root)).as_posix()


def fault_of_refusal(refusal: Refused, files: list[JavaFile]) -> Fault:
    """Places javac's first error among the files, of which the first is the entrant's own."""
    error = refusal.first_error()
    if not error:
        output = " ".join(refusal.output.split())
        return Fault(JavacFailed(shortened(output, MAX_ERROR_LENGTH)))
    at_fault = next((file for file in files if file.proper_name == error.file), files[0])
    is_in_helper = at_fault is not files[0]
    reason = DoesNotCompile(
        error=shortened(error.text, MAX_ERROR_LENGTH),
        symbol=error.symbol,
        in_helper=Place(error.line, at_fault.path.name) if is_in_helper else None,
        is_missing_class=error.is_missing_class,
        left_out=error.import_left_out,
    )
    return Fault(reason, None if is_in_helper else error.line)


def _lack_of_strategy(file: JavaFile, wanted: list[str]) -> Fault:
    """Says what the file has instead, from which an --entry may be suggested."""
    methods = [heading for heading in file.headings() if heading.name != "main"]
    returning_booleans = [method for method in methods if method.returns == "boolean"]
    functions = {method.name: method.arguments for method in returning_booleans or methods}
    if misspelt := _misspelt(methods, wanted):
        return Fault(NoMethod(wanted[0], misspelt.name), misspelt.line, functions)
    return Fault(NoMethod(wanted[0]), None, functions)


def _misspelt(methods: list[Heading], wanted: list[str]) -> Heading | None:
    """Returns the first method with nearly the wanted name, unless it has just that name."""
    for method in methods:
        if get_close_matches(method.name.lower(), [wanted[0].lower()], cutoff=MISSPELLING_LIKENESS):
            return None if is_named(method.name, wanted) else method
    return None
