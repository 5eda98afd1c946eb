"""The loop in which an entrant's process takes each request, and replies to it."""

import faulthandler
import os
import signal
import sys
from os import _exit  # The real one, which is replaced below.
from typing import IO, Any, NoReturn

from tournament.engine import perfect
from tournament.languages.python.child import Child
from tournament.languages.python.connection import Connection, from_json_bytes
from tournament.languages.python.console import Console
from tournament.languages.python.folder import Folder
from tournament.pig.entry import Entry
from tournament.pig.saved_rules import rules_from_json
from tournament.processes import protocol
from tournament.processes.activity import PROCESS_ID, Activity, attach
from tournament.submissions import sources


def serve(requests: IO[bytes], replies: IO[bytes], activity_file: IO[bytes]) -> NoReturn:
    """The first request says what to run. This goes on until the line is closed."""
    activity = attach(activity_file)
    connection = Connection(requests, replies, activity)
    _log_crashes_in(activity_file)
    perfect.solver = connection.solve
    activity[PROCESS_ID] = os.getpid()
    try:
        opening = connection.receive_json()
        console = Console(activity, connection.show if opening["is_shown"] else None)
        child = _child_for(opening, activity)
        connection.send_json(done=None)
        while True:
            _serve_one_request(connection, child, console)
    finally:
        _exit(1)  # This skips whatever threads and exit handlers the entrant has left.


def _log_crashes_in(log: IO[bytes]) -> None:
    """Write down the stack on a crash, on a sudden exit, and when a signal asks for it."""

    def exit_saying_where(status: int) -> NoReturn:
        faulthandler.dump_traceback(log, all_threads=False)
        _exit(status)

    os._exit = exit_saying_where
    faulthandler.enable(log, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, log, all_threads=False)


def _child_for(opening: dict[str, Any], activity: Activity) -> Child:
    fields = opening["source"]
    source = getattr(sources, fields.pop("kind"))(**fields)
    entry = Entry.parse(opening["entry"]) if opening["entry"] else None
    folder = Folder(source, opening["private"], is_in_place=opening["in_place"])
    return Child(source, rules_from_json(opening["rules"]), entry, folder, activity)


def _serve_one_request(connection: Connection, child: Child, console: Console) -> None:
    request = connection.receive()
    try:
        result = _carry_out(request, child, console)
    except BaseException as error:
        connection.send_json(fault=child.fault_from(error))
        return
    if request.kind == protocol.QUESTIONS:
        connection.send(protocol.ANSWERS, result)
    else:
        connection.send_json(done=result)


def _carry_out(request: protocol.Packet, child: Child, console: Console) -> Any:
    """A request in JSON names one of the child's methods, and gives its arguments."""
    try:
        if request.kind == protocol.QUESTIONS:
            return child.answer(request.body)
        arguments = from_json_bytes(request.body)
        method = getattr(child, arguments.pop("do"))
        return method(**arguments)
    finally:
        console.end_request()
