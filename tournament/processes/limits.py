"""What one entrant may use, and see."""

from typing import NamedTuple

TIMEOUT = 5.0  # Seconds for one import or one decision.
PATIENCE = 120.0  # Seconds for all of its decisions together.
MEMORY = 500  # Megabytes.


class Limits(NamedTuple):
    timeout: float
    memory: int
    sandbox: bool = False
    private: tuple[str, ...] = ()  # Files that the sandbox hides, wherever they lie.
