"""Where the server listens, what people call it, and so which requests are meant for it."""

import ipaddress
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from tournament.support.errors import UsageError, flag

_USUAL_PORTS = {"http": 80, "https": 443}
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_EVERY_INTERFACE = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    url: str | None = None  # As `checked_url` gives it.

    @property
    def is_for_this_machine_only(self) -> bool:
        ip = _ip_address(self.host)
        return not self.url and (ip.is_loopback if ip else self.host == "localhost")

    @property
    def origin(self) -> str:
        """What every link starts with."""
        return self.url or _origin("http", self._name, self.port)

    @property
    def is_https(self) -> bool:
        return self.origin.startswith("https:")

    def link(self, token: str) -> str:
        return f"{self.origin}/join/{token}"

    def origin_for(self, host_header: str) -> str | None:
        """Return our origin as this request has it, or None if its `Host` is not ours.

        Another site can point a name of its own at our address, but it cannot own a bare address.
        """
        scheme = "https" if self.is_https else "http"
        try:
            parts = urlsplit(f"//{host_header}")
            name, port = parts.hostname or "", parts.port or _USUAL_PORTS[scheme]
        except ValueError:
            return None
        if parts.netloc != host_header or "@" in host_header:
            return None
        origin = _origin(scheme, name, port)
        if self.url:
            return origin if origin == self.url else None
        is_any_address = self.host in _EVERY_INTERFACE and _ip_address(name) is not None
        is_our_name = is_any_address or name in (self._name, *_LOOPBACK_NAMES)
        return origin if is_our_name and port == self.port else None

    @property
    def _name(self) -> str:
        return (socket.gethostname() if self.host in _EVERY_INTERFACE else self.host).lower()


def checked_url(url: str) -> str:
    """Return the address as a browser writes it in `Origin`."""
    try:
        parts = urlsplit(url.strip())
        name = (parts.hostname or "").encode("idna").decode()
        is_plain = parts.path in ("", "/") and not (parts.query or parts.fragment or parts.username)
        if name and is_plain and parts.scheme in _USUAL_PORTS:
            return _origin(parts.scheme, name, parts.port or _USUAL_PORTS[parts.scheme])
    except ValueError:
        pass
    raise UsageError(
        f"{flag('url')} must be like https://pig.example.edu or http://192.168.1.20:8000, with "
        f"no path, not {url!r}."
    )


def _origin(scheme: str, name: str, port: int) -> str:
    host = f"[{name}]" if ":" in name else name
    return f"{scheme}://{host}" if port == _USUAL_PORTS[scheme] else f"{scheme}://{host}:{port}"


def _ip_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
