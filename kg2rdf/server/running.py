"""`serve`: checks its options, takes the port, and runs the app on uvicorn until told to stop."""

import contextlib
import errno
import ipaddress
import os
import socket
import threading
from collections.abc import Callable, Sequence

import uvicorn

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.serve_settings import serve_settings
from kg2rdf.server.app import build_app
from kg2rdf.server.backend import Backend
from kg2rdf.server.guards import TOKEN_VARIABLE, access_for
from kg2rdf.session.sandbox.pool import Budget
from kg2rdf.session.vault import Vault


def _resolve(host: str) -> tuple[socket.AddressFamily, str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise Kg2rdfError(
            f'"{host}" is not an address. Give one of this machine\'s, such as 127.0.0.1.'
        ) from None
    family, _, _, _, address = min(found, key=lambda item: item[0] != socket.AF_INET)
    return family, str(address[0])


def _listen(family: socket.AddressFamily, address: str, port: int) -> socket.socket:
    # asyncio turns Nagle's delay off only on a socket that names its protocol.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name != "nt":  # there it would let another program share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((address, port))
        listener.listen(512)
    except OSError as error:
        listener.close()
        remedy = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port"
        raise Kg2rdfError(
            f"Cannot listen on {address}, port {port}: {error.strerror}. Choose another with {remedy}."
        ) from None
    return listener


def _url(address: str, port: int) -> str:
    ip = ipaddress.ip_address(address)
    if ip.is_unspecified:
        address = "127.0.0.1" if ip.version == 4 else "::1"
    return f"http://[{address}]:{port}/" if ip.version == 6 else f"http://{address}:{port}/"


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, backend: Backend, stop: threading.Event | None):
        super().__init__(config)
        self._backend, self._stop = backend, stop

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or bool(self._stop and self._stop.is_set())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._backend.close()  # first, or uvicorn would wait for a long query
        await super().shutdown(sockets)


def serve(
    vault: Vault,
    *,
    port: int | None = None,
    host: str = "127.0.0.1",
    token: str | None = None,
    allow_hosts: Sequence[str] = (),
    time_limit: float | None = None,
    memory_limit: int | None = None,
    ready: Callable[[str], object] | None = None,
    stop: threading.Event | None = None,
) -> None:
    """Serve until Ctrl-C, or until `stop` is set. `ready` is given the explorer's URL once the graph is built."""
    chosen = serve_settings(
        vault.session.settings(), port=port, time_limit=time_limit, memory_limit=memory_limit
    )
    family, address = _resolve(host)
    access = access_for(host, address, token or os.environ.get(TOKEN_VARIABLE), allow_hosts)
    budget = Budget(chosen.time_limit, chosen.memory_limit)
    with (
        _listen(family, address, chosen.port) as listener,
        contextlib.closing(Backend(vault, budget, chosen.workers)) as backend,
    ):
        progress.step("Building the graph")
        backend.start()
        config = uvicorn.Config(
            build_app(backend, access),
            log_config=None,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=5,
            h11_max_incomplete_event_size=256 * 1024,  # a query can be in the URL
        )
        if ready:
            ready(_url(address, listener.getsockname()[1]))
        _Server(config, backend, stop).run([listener])
