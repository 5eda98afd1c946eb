"""tournament.toml, which holds a course's options as defaults for every command that has them.

Its keys are the commands' flags without their dashes, so a new flag needs nothing here.
"""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import click

from tournament.cli.shared import TypedOnly
from tournament.pig.entry import Entry
from tournament.support.console import say
from tournament.support.decoding import decode
from tournament.support.errors import UsageError, did_you_mean, naming_flags
from tournament.support.usual_folders import CONFIG_FILE

MAX_BYTES = 2**20

_FLAGS_WITH_NO_KEY = {"config", "resume", "update", "help", "version"}
# Each of these says how long to play, so choosing one is a choice about both.
_ALTERNATIVES = {"games", "margin"}
_PLACE_IN_CONTEXT = "tournament.config"

Default = str | bool | list[str]  # A value as click takes it from the command line.


@dataclass(frozen=True)
class Config:
    """What the file says, and which of its keys the command line overrides."""

    file: str = CONFIG_FILE
    values: Mapping[str, object] = field(default_factory=dict)
    overridden: Collection[str] = ()

    def defaults_for(self, command: click.Command) -> dict[str, Default]:
        """Return the values that apply to `command`, by the names of its parameters."""
        return {
            str(option.name): self._default(key, option)
            for key, option in options_by_key(command).items()
            if key in self.values and key not in self.overridden
        }

    @property
    def keys(self) -> tuple[str, ...]:
        """The options that the file sets. A run's command gives them all, so that it repeats."""
        return tuple(sorted(_with_alternatives(self.values)))

    @property
    def private_files(self) -> tuple[str, ...]:
        """The sandbox hides these, even from a command that has no --roster."""
        roster = self.values.get("roster")
        if roster:
            return self.file, str(roster)
        return (self.file,)

    def _default(self, key: str, option: click.Option) -> Default:
        value = self.values[key]
        if option.multiple:
            items = value if isinstance(value, list) else [value]
            return [self._as_text(key, item, option) for item in items]
        if option.is_flag:
            if not isinstance(value, bool):
                raise self._wrong_type(key, "true or false, without quotes")
            return value
        return self._as_text(key, value, option)

    def _as_text(self, key: str, value: object, option: click.Option) -> str:
        """Return the value as it would be typed. It is checked here so as to blame the file."""
        if isinstance(value, bool | list | dict):
            raise self._wrong_type(key, "one number or text")
        try:
            option.type(str(value))
        except click.BadParameter as error:
            raise UsageError(f"{self.file}: {key}: {error.message}") from None
        if key == "entry" and value:
            self._check_entry(str(value))
        return str(value)

    def _check_entry(self, text: str) -> None:
        try:
            with naming_flags(on=False):
                Entry.parse(text)
        except UsageError as error:
            raise UsageError(f"{self.file}: {error}") from None

    def _wrong_type(self, key: str, wanted: str) -> UsageError:
        return UsageError(f"{self.file}: {key} must be {wanted}, not {self.values[key]!r}.")


def load(
    context: click.Context, file: str | None, known_keys: Iterable[str], words: Sequence[str]
) -> Config:
    """Read `file`, or else tournament.toml if there is one, and keep it for `current`.

    `words` are those typed after the command's name.
    """
    if file is None and not os.path.lexists(CONFIG_FILE):
        return Config()
    file = file or CONFIG_FILE
    values = _by_key(_read_toml(file), set(known_keys), file)
    say(f"Using {file}.")
    config = Config(file, values, overridden=_with_alternatives(keys_typed(words)))
    context.meta[_PLACE_IN_CONTEXT] = config
    return config


def current() -> Config:
    """Return what was loaded for the command that is running. It is empty if nothing was."""
    config: Config = click.get_current_context().meta.get(_PLACE_IN_CONTEXT, Config())
    return config


def options_by_key(command: click.Command) -> dict[str, click.Option]:
    """Return the command's options that the file can set."""
    options = {}
    for option in command.params:
        if isinstance(option, click.Option) and not isinstance(option, TypedOnly):
            for key in keys_typed(option.opts) - _FLAGS_WITH_NO_KEY:
                options[key] = option
    return options


def keys_typed(words: Iterable[str]) -> set[str]:
    """Return the key of each flag among `words`: "goal" for `--goal` and for `--goal=50`."""
    flags = [word.partition("=")[0] for word in words if word.startswith("--")]
    return {flag.removeprefix("--") for flag in flags}


def _with_alternatives(keys: Iterable[str]) -> set[str]:
    chosen = set(keys)
    if chosen & _ALTERNATIVES:
        return chosen | _ALTERNATIVES
    return chosen


def _read_toml(file: str) -> dict[str, object]:
    import tomllib

    try:
        with open(file, "rb") as opened:
            data = opened.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ValueError("it is larger than 1 MB")
        return tomllib.loads(decode(data))
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        hint = (
            'Lines look like goal = 50 or variant = "pig". '
            "Text needs straight quotes around it, and a path has no backslashes."
        )
        raise UsageError(f"{file}: {error}. {hint}") from None


def _by_key(written: Mapping[str, object], known_keys: set[str], file: str) -> dict[str, object]:
    """Return the file's values under the keys' proper spellings: Rank_By becomes rank-by."""
    values = {}
    for spelling, value in written.items():
        key = spelling.lower().replace("_", "-").removeprefix("--")
        if isinstance(value, dict):
            raise UsageError(f"{file}: it has no sections. Remove the line [{spelling}].")
        if key not in known_keys:
            raise UsageError(f"{file}: there is no option {spelling!r}.{_hint(key, known_keys)}")
        if key in values:
            raise UsageError(f"{file}: {key} is set twice.")
        values[key] = value
    return values


def _hint(unknown_key: str, known_keys: set[str]) -> str:
    """The nearest spelling to `no-auto-hold` means its opposite, so that needs its value too."""
    opposite = unknown_key.removeprefix("no-")
    if opposite in known_keys:
        return f" To turn {opposite} off, write {opposite} = false."
    return did_you_mean(unknown_key, known_keys)
