"""An entrant's end of the line to the referee. processes/protocol.py says what goes over it."""

import json
from array import array
from base64 import b64decode
from os import _exit, getpid  # The real ones, whatever is put in their place later.
from typing import IO, Any

from tournament.messages.message import to_json
from tournament.pig.policy import Policy
from tournament.pig.rules import Rules
from tournament.pig.saved_rules import rules_to_json
from tournament.processes import protocol
from tournament.processes.activity import IDLE, STAGE, Activity

# These are made now, since an entrant may replace the functions of `json`.
_encode = json.JSONEncoder(default=to_json).encode
_decode = json.JSONDecoder().decode


def from_json_bytes(body: bytes) -> Any:
    return _decode(body.decode())


class Connection:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], activity: Activity) -> None:
        self._requests = requests
        self._replies = replies
        self._activity = activity
        self._process_id = getpid()

    def receive(self) -> protocol.Packet:
        return protocol.receive(self._requests)

    def receive_json(self) -> Any:
        return from_json_bytes(self.receive().body)

    def send(self, kind: bytes, body: bytes) -> None:
        if getpid() != self._process_id:  # The entrant has forked, and only one copy may reply.
            _exit(0)
        self._activity[STAGE] = IDLE
        protocol.send(self._replies, kind, body)

    def send_json(self, **reply: object) -> None:
        self.send(protocol.JSON, _encode(reply).encode())

    # The rest are asides, which are sent in the middle of a request.

    def show(self, text: str) -> None:
        stage = self._activity[STAGE]
        self.send_json(printed=text)
        self._activity[STAGE] = stage

    def solve(self, rules: Rules) -> Policy:
        """Have the referee find optimal play, which costs the entrant neither time nor memory."""
        stage = self._activity[STAGE]
        self.send_json(solve=rules_to_json(rules))
        index, patterns = self.receive_json()
        self._activity[STAGE] = stage
        return Policy(rules, array("I", b64decode(index)), patterns)
