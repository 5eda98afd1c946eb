"""The process that no entrant touches, and from which each entrant's is copied on Linux.

processes/forker.py makes the requests. Each is a number: 0, with three open files, for a new
process, whose id is the reply; or the id of a process to wait for, whose exit status is the reply.
"""

import gc
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import NamedTuple

from tournament.processes.protocol import NEW_PROCESS, NUMBER_BYTES


class Descriptors(NamedTuple):
    """The open files that a new process is handed."""

    requests: int
    replies: int
    activity: int


def fork_on_request(socket_descriptor: int) -> Descriptors:
    """This returns only in the new processes. When the socket closes, they are all ended."""
    if sys.platform == "win32":
        raise NotImplementedError
    gc.freeze()  # Otherwise, collecting garbage would copy all the memory that they share.
    running: set[int] = set()
    with suppress(OSError), socket.socket(fileno=socket_descriptor) as connection:
        while True:
            request, descriptors, _, _ = socket.recv_fds(
                connection, NUMBER_BYTES, len(Descriptors._fields)
            )
            if not request:
                break
            number = int.from_bytes(request)
            if number == NEW_PROCESS:
                reply = os.fork()
                if reply == 0:  # This is the new process.
                    return _kept_from_subprocesses(descriptors)
                os.setpgid(reply, reply)  # So it can be ended with whatever it starts.
                running.add(reply)
            else:
                running.remove(number)
                reply = os.waitstatus_to_exitcode(os.waitpid(number, 0)[1])
            for descriptor in descriptors:
                os.close(descriptor)
            connection.sendall(reply.to_bytes(NUMBER_BYTES, signed=True))
    for process in running:
        with suppress(OSError):
            os.killpg(process, signal.SIGKILL)
    os._exit(0)


def _kept_from_subprocesses(descriptors: list[int]) -> Descriptors:
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    return Descriptors(*descriptors)
