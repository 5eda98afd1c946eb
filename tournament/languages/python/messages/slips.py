"""Warnings about Python that runs, but can hardly be what its author meant."""

from tournament.messages.assumed import Mention
from tournament.messages.message import Message


class NeverRuns(Message):
    kind = "never runs"
    code: Mention

    def text(self) -> str:
        return (
            f"{self.code} never runs, since a `return` above it always ends the function first. "
            "Move it above that `return`, or delete it."
        )


class NotCompared(Message):
    kind = "not compared"
    number: Mention

    def text(self) -> str:
        return (
            f"{self.number} is not compared with anything, and any number but 0 counts as true. "
            "Compare on both sides of `or` and `and`, as in `score >= 70 or opponent_score >= 70`."
        )
