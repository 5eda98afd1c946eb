"""The layout of --help: what is used every day comes first, and examples come last."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

EVERYDAY = "Everyday options"
OTHER = "Other options"

# A flag has the same heading in every command, unless that command calls it an everyday one.
FLAGS_BY_HEADING = {
    "For a class": ["--roster", "--file", "--entry", "--classpath", "--sandbox", "--strict"],
    "The rules of the game": [
        "--goal",
        "--sides",
        "--variant",
        "--players",
        "--auto-hold",
        "--auto-roll",
        "--ending",
    ],
    "Dice and precision": ["--seed", "--faces", "--games", "--margin", "--exact", "--live"],
    "Printing and saving": [
        "--rank-by",
        "--matrix",
        "--format",
        "--plot",
        "--output",
        "--results",
        "--no-save",
        "--update",
        "--resume",
    ],
    "Time and memory": ["--timeout", "--patience", "--memory", "--jobs", "--cluster"],
}

FEW_OPTIONS = 5  # So few are easier to read in one list.
_WIDEST_TERM = 22  # A longer one has a line to itself.

Rows = list[tuple[str, str]]
Sections = Mapping[str, Sequence[click.Command]]


class Command(click.Command):
    """A command whose help is in sections.

    `everyday` lists the flags to show first. `examples` maps what one might want to its command.
    """

    def __init__(
        self,
        *arguments: Any,
        examples: Mapping[str, str],
        everyday: Sequence[str] = (),
        **settings: Any,
    ) -> None:
        super().__init__(*arguments, **settings)
        self.examples = examples
        self.everyday = everyday

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        _write_sections(formatter, self._option_sections(ctx))

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples" if len(self.examples) > 1 else "Example"):
            for purpose, command in self.examples.items():
                formatter.write_text(f"{purpose}:")
                formatter.write(f"    {command}\n")  # Wrapped, it could not be pasted.

    def _option_sections(self, context: click.Context) -> dict[str, Rows]:
        rows = {
            option.opts[0]: row
            for option in self.get_params(context)
            if isinstance(option, click.Option) and (row := option.get_help_record(context))
        }
        everyday = [rows.pop(flag) for flag in self.everyday]
        if len(everyday) + len(rows) <= FEW_OPTIONS:
            return {"Options": [*everyday, *rows.values()]}
        sections = {EVERYDAY: everyday}
        for heading, flags in FLAGS_BY_HEADING.items():
            sections[heading] = [rows.pop(flag) for flag in flags if flag in rows]
        return {**sections, OTHER: list(rows.values())}


class Group(Command, click.Group):
    """A command that has others under it."""

    def sections_in(self, context: click.Context) -> Sections:
        """Return its commands, under headings that say what they are for."""
        raise NotImplementedError

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        super().format_options(ctx, formatter)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {
            heading: [
                (str(command.name), command.get_short_help_str(formatter.width))
                for command in commands
            ]
            for heading, commands in self.sections_in(ctx).items()
        }
        _write_sections(formatter, rows)


def _write_sections(formatter: click.HelpFormatter, sections: Mapping[str, Rows]) -> None:
    """Write those that have any rows, with their descriptions all in one column."""
    terms = [term for rows in sections.values() for term, _ in rows]
    width = min(max(map(len, terms)), _WIDEST_TERM)
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl([(term.ljust(width), text) for term, text in rows], width)
