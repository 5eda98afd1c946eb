"""The error for a strategy, a file or a parameter that the user named and that does not exist."""

from tournament.support.errors import UsageError


class UnknownName(UsageError):
    """Nothing has the name that was typed.

    `suggestion` is the sentence of its message that offers a similar name, or "" if none is near.
    """

    def __init__(self, message: str, suggestion: str = "") -> None:
        super().__init__(message)
        self.suggestion = suggestion


class UnknownStrategy(UnknownName):
    """What was `typed` is neither a path nor the name of a strategy."""

    def __init__(self, typed: str, suggestion: str = "") -> None:
        self.typed = typed
        self.complaint = f"There is no strategy, file or folder named {typed!r}."
        hint = suggestion or " `tournament list` shows the names."
        super().__init__(self.complaint + hint, suggestion)

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (self.typed, self.suggestion)
