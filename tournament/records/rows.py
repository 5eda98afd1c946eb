"""The parts of a run, as run.json has them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LoadedWith:
    """The options that say how a run's entrants were loaded, and so how to load one again."""

    entry: str | None = None
    sandbox: bool = False
    classpath: str | None = None
