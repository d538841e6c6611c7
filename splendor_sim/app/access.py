"""Who may use the app: only its own pages, under its own address, and on a network with its key."""

import hmac
import ipaddress
import secrets
import socket
from dataclasses import dataclass

import psutil
from flask import Flask, Response, abort, g, request

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


@dataclass(frozen=True)
class Access:
    """The names that the server answers to, and the secret that it asks for, if any."""

    names: tuple[str, ...]
    port: int
    key: str | None

    @classmethod
    def on(cls, host: str | None, port: int) -> "Access":
        """Without a `host`, it is for this computer alone. With one, a key is needed."""
        if host is None:
            return cls((LOOPBACK,), port, None)
        names = _network_addresses() if host == EVERYWHERE else [host.lower()]
        return cls(tuple(names), port, secrets.token_urlsafe(16))

    def links(self, path: str) -> list[str]:
        """Gives the whole address of a page under each name, the likeliest to be wanted first."""
        return [
            f"http://{name}:{self.port}{path}" + f"?key={self.key}" * bool(self.key)
            for name in self.names
        ]

    def guard(self, app: Flask) -> None:
        app.before_request(self._check)
        app.after_request(self._add_headers)

    @property
    def _cookie(self) -> str:
        return f"splendor-sim-{self.port}"

    def _is_key(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), (self.key or "").encode())

    def _check(self) -> None:
        g.nonce, headers = secrets.token_urlsafe(16), request.headers
        host = headers.get("Host", "").lower()
        # A site can point its own name at this computer, and would then count as the same origin.
        if host.rsplit(":", 1)[0] not in (*self.names, LOOPBACK, "localhost"):
            abort(403, "this server does not answer to that host name")
        is_own = headers.get("Origin", f"http://{host}").lower() == f"http://{host}"
        if not is_own or headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
            abort(403, "requests from other sites are refused; type or paste the address")
        given = request.args.get("key", ""), request.cookies.get(self._cookie, "")
        if self.key and not any(map(self._is_key, given)):
            abort(403, "open the whole link that `splendor-sim serve` printed, with its key")
        if request.method == "POST" and not request.is_json:
            abort(415, "a request must be JSON")

    def _add_headers(self, response: Response) -> Response:
        if self.key and self._is_key(request.args.get("key", "")):
            response.set_cookie(self._cookie, self.key, httponly=True, samesite="Strict")
        response.headers["Content-Security-Policy"] = _POLICY.format(g.nonce)
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response


def _network_addresses() -> list[str]:
    """Lists this computer's IPv4 addresses: those of home networks first, and loopback last."""
    states = psutil.net_if_stats()
    found = [
        ipaddress.ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
    ]
    # Containers and tunnels mostly take their addresses from 172.16/12 and 100.64/10.
    order = {192: 0, 10: 1, 169: 3, 127: 4}
    return [str(each) for each in sorted(found, key=lambda each: order.get(each.packed[0], 2))] or [
        LOOPBACK
    ]
