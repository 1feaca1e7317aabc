"""A loopback server in front of a store, which records requests and can spoil them."""

import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import httpx
import pytest

only_oxigraph = pytest.mark.parametrize("server", ["oxigraph"], indirect=True)
only_virtuoso = pytest.mark.parametrize("server", ["virtuoso"], indirect=True)


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    def form(self, name):
        return parse_qs(self.body.decode()).get(name, [""])[0] if "graph=" not in self.path else ""

    @property
    def is_upload(self):
        return self.method in ("PUT", "POST") and "?graph=" in self.path


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)


class Relay:
    """`handle(request)` gives a Reply, or None to hang up. It starts as `forward`."""

    def __init__(self, server):
        self.handle, self.requests, self._server = self.forward, [], server
        auth = httpx.DigestAuth(*server.env.values()) if server.env else None
        self._client = httpx.Client(auth=auth, trust_env=False, verify=False, timeout=60)
        relay = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Request(self.command, self.path, dict(self.headers), body)
                relay.requests.append(request)
                if reply := relay.handle(request):
                    self.send_response(reply.status)
                    for name, value in ({"Content-Length": len(reply.body)} | reply.headers).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(reply.body)

            do_GET = do_POST = do_PUT = do_DELETE = answer

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.store, self.endpoint = self.origin + server.store_path, self.origin + server.query_path

    def forward(self, request):
        headers = {
            name: value for name, value in request.headers.items() if name in ("Accept", "Content-Type")
        }
        url = self._server.origin + request.path
        reply = self._client.request(request.method, url, content=request.body, headers=headers)
        return Reply(
            reply.status_code, reply.content, {"Content-Type": reply.headers.get("Content-Type", "")}
        )

    def uploaded(self):
        return [line for request in self.requests if request.is_upload for line in request.body.splitlines()]

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        self._client.close()
