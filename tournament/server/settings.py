"""What is chosen when a server starts."""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path

from tournament.options.options import Options
from tournament.server.quotas import Quotas
from tournament.support.errors import UsageError, flag

_END_OF_DAY = time(23, 59, 59)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Without a roster in its options, the server is one person's playground."""

    folder: Path
    options: Options
    deadline: float | None = None  # Every moment here is in seconds since 1970.
    tips: bool = False
    quotas: Quotas = field(default_factory=Quotas)

    @property
    def is_playground(self) -> bool:
        return self.options.roster is None


def deadline_from(text: str) -> float:
    """Read ISO 8601, in local time unless it has an offset. A day alone means the end of it."""
    try:
        return _moment_from(text.strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        raise UsageError(
            f"{flag('deadline')} must be like 2031-03-01T17:00, or 2031-03-01T17:00+01:00, "
            f"not {text!r}."
        ) from None


def _moment_from(text: str) -> datetime:
    try:
        return datetime.combine(date.fromisoformat(text), _END_OF_DAY).astimezone()
    except ValueError:
        return datetime.fromisoformat(text).astimezone()
