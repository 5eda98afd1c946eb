"""Java, as a language."""

from tournament.languages.editing import Editor, ToEdit
from tournament.languages.java.compiling import Compiler
from tournament.languages.java.definition import definition_pattern
from tournament.languages.java.editing import editor_for
from tournament.languages.java.launch import JavaProgram
from tournament.languages.java.starter import starter_for
from tournament.languages.java.traits import TRAITS
from tournament.languages.language import Built, Program, Starter
from tournament.options.options import Options
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.submissions.sources import FileSource, Source


class Java:
    name = "Java"
    endings: tuple[str, ...] = (".java",)
    usual_file = "Strategy.java"
    traits = TRAITS
    program_type: type[Program] = JavaProgram

    def definition(self, entry: Entry | None) -> str:
        return definition_pattern(entry)

    def starter(self, name: str, entry: Entry | None, rules: Rules) -> Starter:
        return starter_for(name, entry, rules)

    def editor(self, strategy: ToEdit) -> Editor:
        return editor_for(strategy)

    def ingredients(self, source: FileSource, options: Options, pool: Pool) -> list[str]:
        return _compiler(options, pool).ingredients(source)

    def build(self, source: Source, family: str | None, options: Options, pool: Pool) -> Built:
        assert isinstance(source, FileSource)
        return _compiler(options, pool).build(source)


def _compiler(options: Options, pool: Pool) -> Compiler:
    return pool.once(Compiler, lambda: Compiler(options, pool))
