"""Python, as a language. It takes files, notebooks, installed packages and objects."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from tournament.languages.editing import Editor, ToEdit
from tournament.languages.language import Built, Program, Setting, Starter
from tournament.languages.players import started
from tournament.languages.python import built_in, file_use
from tournament.languages.python.definition import definition_pattern
from tournament.languages.python.editing import editor_for
from tournament.languages.python.launch import launch_for
from tournament.languages.python.player import PythonPlayer
from tournament.languages.python.starter import starter_text
from tournament.languages.python.traits import TRAITS
from tournament.options.options import Options
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.submissions.sources import FileSource, Source


@dataclass(frozen=True)
class PythonProgram:
    """There is nothing to compile, since its process runs the source as it is."""

    may_change_files: bool = False
    file_names: frozenset[str] = frozenset()
    classpath_sha256: str | None = None

    @contextmanager
    def start(self, setting: Setting, pool: Pool) -> Iterator[PythonPlayer]:
        with pool.process(launch_for(setting, pool)) as line:
            yield PythonPlayer(line, setting)


class Python:
    name = "Python"
    endings: tuple[str, ...] = (".py", ".ipynb")
    usual_file = "strategy.py"
    traits = TRAITS
    program_type: type[Program] = PythonProgram

    def definition(self, entry: Entry | None) -> str:
        return definition_pattern(entry)

    def starter(self, name: str, entry: Entry | None, rules: Rules) -> Starter:
        return Starter(name.replace("-", "_"), starter_text(entry, rules))

    def editor(self, strategy: ToEdit) -> Editor:
        return editor_for(strategy)

    def ingredients(self, source: FileSource, options: Options, pool: Pool) -> list[str]:
        return []  # Its process sees what it imports.

    def build(self, source: Source, family: str | None, options: Options, pool: Pool) -> Built:
        """Only running the source shows what it offers, so that takes a process."""
        program = PythonProgram()
        if isinstance(source, FileSource) and file_use.may_change_files(source):
            program = PythonProgram(may_change_files=True, file_names=file_use.file_names(source))
        if source.is_built_in and isinstance(source, FileSource):
            # A name such as hold-at-999...9 can still break one. A process will say how.
            with suppress(ValueError):
                return Built(program, built_in.offers_of(source, family, options.rules))
        with started(program, Setting(source, options), pool) as player:
            assert isinstance(player, PythonPlayer)
            return Built(program, player.offers(family))
