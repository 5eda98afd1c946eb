"""The error for a strategy, a file or a parameter that the user named and that does not exist."""

from tournament.support.errors import UsageError


class UnknownName(UsageError):
    """Nothing has the name that was typed.

    `suggestion` is the sentence of its message that offers a similar name, or "" if none is near.
    """

    def __init__(self, message: str, suggestion: str = "") -> None:
        super().__init__(message)
        self.suggestion = suggestion
