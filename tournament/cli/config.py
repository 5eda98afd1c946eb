"""tournament.toml: a course's options, as defaults for every command that has them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from tournament.support.console import say
from tournament.support.decoding import decode
from tournament.support.errors import UsageError, did_you_mean

FILE = "tournament.toml"
MAX_BYTES = 2**20

_NOT_KEYS = {"config", "resume", "help", "version"}
_RIVALS = {"games", "margin"}


def options_of(command: click.Command) -> dict[str, click.Option]:
    return {
        flag[2:]: option
        for option in command.params
        for flag in option.opts
        if isinstance(option, click.Option) and flag.startswith("--") and flag[2:] not in _NOT_KEYS
    }


class Config:
    def __init__(self, file: str = FILE, values: dict[str, Any] | None = None) -> None:
        self._file, self._values = file, values or {}

    @classmethod
    def read(cls, file: str | None, known: Iterable[str]) -> "Config":
        """`known` may be slow to go through, and is not touched unless there is a file."""
        if file is None and not os.path.lexists(FILE):
            return cls()
        import tomllib

        try:
            with Path(file := file or FILE).open("rb") as opened:
                if len(data := opened.read(MAX_BYTES + 1)) > MAX_BYTES:
                    raise ValueError("it is larger than 1 MB")
            written = tomllib.loads(decode(data))
        except OSError as error:
            raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
        except (ValueError, RecursionError) as error:
            hint = 'Lines look like goal = 50 or variant = "pig", and a path has no backslashes.'
            raise UsageError(f"{file}: {error}. {hint}") from None
        values, known = {}, set(known)
        for key, value in written.items():
            name = key.lower().replace("_", "-").removeprefix("--")
            if isinstance(value, dict):
                raise UsageError(f"{file}: it has no sections. Remove the line [{key}].")
            if name not in known:
                raise UsageError(f"{file}: there is no option {key!r}.{did_you_mean(name, known)}")
            if name in values:
                raise UsageError(f"{file}: {name} is set twice.")
            values[name] = value
        say(f"Using {file}.")
        return cls(file, values)

    def defaults(self, command: click.Command, typed: Sequence[str]) -> dict[str, Any]:
        """By parameter. Either of --games and --margin, if typed, overrides both keys."""
        flags = {word[2:].partition("=")[0] for word in typed if word.startswith("--")}
        overridden = flags | (_RIVALS if flags & _RIVALS else set())
        return {
            str(option.name): self._as_typed(key, option)
            for key, option in options_of(command).items()
            if key in self._values and key not in overridden
        }

    @property
    def keys(self) -> tuple[str, ...]:
        """Those whose values a run's command has to spell out, even where they are the usual."""
        return tuple(sorted({*self._values, *(_RIVALS if _RIVALS & {*self._values} else ())}))

    @property
    def private_files(self) -> tuple[str, ...]:
        """For the sandbox to hide, even from a command that has no --roster."""
        return self._file, *filter(None, [str(self._values.get("roster", ""))])

    def _as_typed(self, key: str, option: click.Option) -> object:
        value = self._values[key]
        values = value if option.multiple and isinstance(value, list) else [value]
        if any(
            isinstance(each, list | dict) or isinstance(each, bool) != option.is_flag
            for each in values
        ):
            wanted = "true or false, without quotes" if option.is_flag else "one number or text"
            raise UsageError(f"{self._file}: {key} must be {wanted}, not {value!r}.")
        try:
            for each in values:
                option.type(str(each))
        except click.BadParameter as error:
            raise UsageError(f"{self._file}: {key}: {error.message}") from None
        return [*map(str, values)] if option.multiple else value if option.is_flag else str(value)


def current() -> Config:
    found: Config = click.get_current_context().meta.get("config") or Config()
    return found
