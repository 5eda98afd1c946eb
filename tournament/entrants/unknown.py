"""The error for a strategy, a file or a parameter that the user named and that does not exist."""

from tournament.support.errors import UsageError


class UnknownName(UsageError):
    """Nothing has the name that was typed.

    The `suggestion` is a sentence that offers a similar name. If none is near, it is "", and the
    `hint` follows the `complaint` in its place.
    """

    def __init__(self, complaint: str, suggestion: str = "", hint: str = "") -> None:
        super().__init__(complaint + (suggestion or hint))
        self.complaint = complaint
        self.suggestion = suggestion


class UnknownStrategy(UnknownName):
    """What was `typed` is neither a path nor the name of a strategy."""

    def __init__(self, typed: str, suggestion: str = "") -> None:
        self.typed = typed
        complaint = f"There is no strategy, file or folder named {typed!r}."
        super().__init__(complaint, suggestion, hint=" `tournament list` shows the names.")

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (self.typed, self.suggestion)
