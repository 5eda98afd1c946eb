"""The main program of a child process. Every job gets a process that no entrant has touched.

On Linux the host forks a worker for each job, which saves starting Python each time.
Elsewhere the host is the worker, and ends with its job.
"""

import faulthandler
import os
import signal
import sys
import threading
from io import FileIO
from os import _exit
from typing import IO, NoReturn

import tournament.engine.perfect
from tournament.pig.policy import Policy
from tournament.pig.rules import Rules
from tournament.players import pulse as slots
from tournament.players.messages import PolicyWanted
from tournament.players.python import jobs
from tournament.players.python.blame import fault_from
from tournament.players.python.link import Link
from tournament.players.python.room import Room


def main(pulse_path: str, supervisor: int, forking: bool) -> None:
    # Keep the pipes to the supervisor, and give the entrant's input and output to the void.
    inbox, outbox = FileIO(os.dup(0), "r"), FileIO(os.dup(1), "w")
    void = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(void, descriptor)
    with open(pulse_path, "a+b", buffering=0) as pulse_file:
        _, pulse = slots.attach(pulse_file)
        if sys.platform != "win32":
            import resource

            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            os.unlink(
                pulse_path
            )  # Both sides have it open, and nothing is left if they are killed.
        link = Link(inbox, outbox, pulse)
        if sys.platform == "linux" and forking:
            _fork_workers(link, pulse_file, supervisor)
        threading.Thread(target=_end_with, args=[supervisor], daemon=True).start()
        _work(link, pulse_file)


def _work(link: Link, crash_log: IO[bytes]) -> NoReturn:
    faulthandler.enable(crash_log, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, crash_log, all_threads=False)

    def ask_for_policy(rules: Rules) -> Policy:
        policy: Policy = link.ask(PolicyWanted(rules))
        return policy

    def exit_saying_where(status: int) -> NoReturn:
        faulthandler.dump_traceback(crash_log, all_threads=False)
        _exit(status)

    tournament.engine.perfect.solver = ask_for_policy
    os._exit = exit_saying_where
    link.pulse[slots.PROCESS] = -1  # So that a failure to read the job is not taken for success.
    job, arguments = link.receive()
    for slot in range(len(link.pulse)):
        link.pulse[slot] = 0
    link.pulse[slots.PROCESS] = process = os.getpid()
    try:
        result = getattr(jobs, job)(link, *arguments)
    except BaseException as error:
        result = fault_from(error, link.pulse)
    if Room.current:
        Room.current.patches.notice()
        Room.current.patches.lift()
    if os.getpid() == process:  # The entrant may have forked.
        link.send(result)
        link.pulse[slots.PROCESS] = 0  # Only now: if sending fails, that is the entrant's doing.
    _exit(0)  # Skips whatever threads and exit handlers the entrant has left.


def _end_with(supervisor: int) -> None:
    import psutil

    try:
        psutil.Process(supervisor).wait()
    finally:
        _exit(1)


if sys.platform == "linux":

    def _fork_workers(link: Link, crash_log: IO[bytes], supervisor: int) -> NoReturn:
        def end_if_orphaned(*_: object) -> None:
            if os.getppid() != supervisor:
                os.killpg(0, signal.SIGKILL)

        signal.signal(signal.SIGALRM, end_if_orphaned)
        signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
        while True:
            if not (worker := os.fork()):
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                _work(link, crash_log)
            status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
            if link.pulse[slots.PROCESS] or status:  # End as it did, for the supervisor to see.
                end_if_orphaned()
                if status < 0:
                    signal.signal(signal.SIGALRM, signal.SIG_DFL)
                    os.kill(os.getpid(), -status)
                _exit(status)
