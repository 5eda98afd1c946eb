"""Listens on a port, and answers for one contest until it is stopped."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import uvicorn

from tournament.server.address import Address
from tournament.server.app import app_for
from tournament.server.settings import Settings
from tournament.server.site import Site, opened
from tournament.support.errors import TournamentError, flag

_SECONDS_TO_FINISH_ANSWERING = 2
_SECONDS_TO_KEEP_A_CONNECTION = 30  # Pages ask for news more often than this.


class Server(NamedTuple):
    site: Site
    http: uvicorn.Server
    listener: socket.socket

    def run(self) -> None:
        """Answer until there is a signal, or another thread sets `http.should_exit`."""
        self.http.run([self.listener])


@contextmanager
def listening(settings: Settings, address: Address) -> Iterator[Server]:
    """Port 0 means any that is free."""
    with _bound(address) as listener:
        address = replace(address, port=listener.getsockname()[1])
        with opened(settings, address) as site:
            listener.listen()
            config = uvicorn.Config(
                app_for(site),
                access_log=False,  # It would show the token in each link.
                log_config=None,
                log_level="error",
                lifespan="off",
                ws="none",
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=_SECONDS_TO_KEEP_A_CONNECTION,
                timeout_graceful_shutdown=_SECONDS_TO_FINISH_ANSWERING,
            )
            yield Server(site, uvicorn.Server(config), listener)


def _bound(address: Address) -> socket.socket:
    """Take the port, but let nobody connect until it is known that the contest can start."""
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    # Asyncio turns off Nagle's delay of 40 ms only if the protocol is named.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if sys.platform != "win32":  # There it would let two servers share a port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((address.host, address.port))
    except OSError as error:
        listener.close()
        raise TournamentError(
            f"Cannot listen on port {address.port} of {address.host}: {error.strerror}. Stop any "
            f"other server there, or choose another {flag('port')} or {flag('host')}."
        ) from None
    return listener
