"""A child's end of the connection to its supervisor."""

from io import RawIOBase
from typing import Any, NamedTuple

from tournament.players import messages
from tournament.players.pulse import Pulse


class Link(NamedTuple):
    inbox: RawIOBase
    outbox: RawIOBase
    pulse: Pulse

    def send(self, message: object) -> None:
        messages.send(self.outbox, message)

    def receive(self) -> Any:
        return messages.receive(self.inbox)

    def ask(self, question: object) -> Any:
        self.send(question)
        return self.receive()
