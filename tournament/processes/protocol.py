"""The packets that pass between an entrant's process and ours. They hold only plain data.

A packet is a kind, a length, and that many bytes:

- JSON is a request or a reply. Each language words its own requests. A reply is an object with one
  key: "done", "fault", or an aside such as "printed", after which the real reply is still to come.
- QUESTIONS are 32-bit integers: how many rows and how many finished turns there are, the rows as
  pig/questions.py lays them out, those turns, and whatever else the language adds.
- ANSWERS are 64-bit floats, each the chance of rolling at one row.
"""

import struct
from typing import IO, NamedTuple

JSON = b"j"
QUESTIONS = b"q"
ANSWERS = b"a"

MAX_REQUEST_BYTES = 2**28
MAX_REPLY_BYTES = 2**23

# What forker.py asks of the process that it copies is only a number, and so is each reply.
NUMBER_BYTES = 8
NEW_PROCESS = 0  # Any other request is the id of a process to wait for.

_HEADER = struct.Struct("=cI")


class Packet(NamedTuple):
    kind: bytes
    body: bytes


def send(pipe: IO[bytes], kind: bytes, body: bytes) -> None:
    pipe.write(_HEADER.pack(kind, len(body)) + body)
    pipe.flush()


def receive(pipe: IO[bytes], max_bytes: int = MAX_REQUEST_BYTES) -> Packet:
    """Raises EOFError if the other side has gone, and ValueError if what comes is no packet."""
    header = pipe.read(_HEADER.size)
    if len(header) < _HEADER.size:
        raise EOFError
    kind, size = _HEADER.unpack(header)
    if kind not in (JSON, QUESTIONS, ANSWERS) or size > max_bytes:
        raise ValueError
    body = pipe.read(size)
    if len(body) < size:
        raise EOFError
    return Packet(kind, body)
