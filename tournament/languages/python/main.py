"""The main program of an entrant's process, and on Linux of the process that forks them."""

import contextlib
import faulthandler
import gc
import json
import os
import signal
import socket
import sys
from array import array
from base64 import b64decode
from os import _exit, getpid
from typing import IO, NoReturn

from tournament.engine import perfect
from tournament.languages.python.child import Child
from tournament.languages.python.console import Console
from tournament.languages.python.unforked import look_after_itself
from tournament.messages.message import to_json
from tournament.pig.policy import Policy
from tournament.pig.rules import Rules
from tournament.pig.saved_rules import rules_to_json
from tournament.processes import protocol

_encode, _decode = json.JSONEncoder(default=to_json).encode, json.JSONDecoder().decode


def main() -> None:
    arguments = sys.argv[
        2:
    ]  # None, to fork; the pulse, in a sandbox; else the parent and timeout too.
    is_confined = len(arguments) == 1
    sys.argv[:], sys.dont_write_bytecode = ["strategy"], True
    # Keep the line to the referee, and give the entrant's input and output to the void.
    inbox, outbox, void = os.dup(0), os.dup(1), os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(void, descriptor)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if arguments:
        pulse = os.open(arguments[0], os.O_RDWR | os.O_APPEND | getattr(os, "O_BINARY", 0))
        if sys.platform != "win32" and not is_confined:
            os.unlink(arguments[0])  # So that nothing is left if both sides are killed.
    else:
        inbox, outbox, pulse = _fork_on_request(socket.socket(fileno=inbox))
    crash_log = os.fdopen(pulse, "a+b", buffering=0)
    if arguments and not is_confined:
        parent, timeout = int(arguments[1]), float(arguments[2])
        look_after_itself(protocol.attach(crash_log), crash_log, parent, timeout)
    _serve(os.fdopen(inbox, "rb"), os.fdopen(outbox, "wb"), crash_log)


def _fork_on_request(line: socket.socket) -> list[int]:
    """Returns in each new process, with its files. When the line closes, they all end."""
    if sys.platform == "win32":
        raise NotImplementedError
    gc.freeze()  # Or collecting garbage would copy all that the processes share.
    running: set[int] = set()
    with contextlib.suppress(OSError):
        while (request := socket.recv_fds(line, 8, 3))[0]:
            if process := int.from_bytes(request[0]):
                running.remove(process)
                reply = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
            elif reply := os.fork():
                os.setpgid(reply, reply)
                running.add(reply)
            else:
                line.close()
                for descriptor in request[1]:
                    os.set_inheritable(descriptor, False)
                return request[1]
            for descriptor in request[1]:
                os.close(descriptor)
            line.sendall(reply.to_bytes(8, signed=True))
    for process in running:
        with contextlib.suppress(OSError):
            os.killpg(process, signal.SIGKILL)
    _exit(0)


def _serve(inbox: IO[bytes], outbox: IO[bytes], crash_log: IO[bytes]) -> NoReturn:
    pulse, process = protocol.attach(crash_log), getpid()

    def send(kind: bytes, body: bytes) -> None:
        if getpid() != process:  # The entrant has forked.
            _exit(0)
        pulse[protocol.STAGE] = protocol.IDLE
        protocol.send(outbox, kind, body)

    def tell(**message: object) -> None:
        send(protocol.JSON, _encode(message).encode())

    def solve(rules: Rules) -> Policy:
        """The referee solves it, so that costs the entrant neither time nor memory."""
        stage = pulse[protocol.STAGE]
        tell(solve=rules_to_json(rules))
        index, patterns = _decode(protocol.receive(inbox)[1].decode())
        pulse[protocol.STAGE] = stage
        return Policy(rules, array("I", b64decode(index)), patterns)

    def show(text: str) -> None:
        stage = pulse[protocol.STAGE]
        tell(printed=text)
        pulse[protocol.STAGE] = stage

    def exit_saying_where(status: int) -> NoReturn:
        faulthandler.dump_traceback(crash_log, all_threads=False)
        _exit(status)

    def stop_before_writing() -> NoReturn:
        tell(wrote=True)
        _exit(0)

    faulthandler.enable(crash_log, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, crash_log, all_threads=False)
    perfect.solver, os._exit = solve, exit_saying_where
    pulse[protocol.PROCESS] = process
    try:
        setting = _decode(protocol.receive(inbox)[1].decode())
        console = Console(pulse, show if setting.pop("is_shown") else None)
        del setting["do"]
        child = Child(pulse, stop_before_writing, **setting)
        tell(done=None)
        while True:
            kind, body = protocol.receive(inbox)
            try:
                try:
                    if kind == protocol.QUESTIONS:
                        answers = child.answer(body)
                    else:
                        request = _decode(body.decode())
                        done = getattr(child, request.pop("do"))(**request)
                finally:
                    console.end_request()
            except BaseException as error:
                tell(fault=child.fault_from(error))
            else:
                send(protocol.ANSWERS, answers) if kind == protocol.QUESTIONS else tell(done=done)
    finally:
        _exit(1)  # Skips whatever threads and exit handlers the entrant has left.
