"""Who may ask: the Host, Origin and token rules, and the headers that fence in every answer."""

import base64
import hmac
import ipaddress
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg2rdf.base.errors import Kg2rdfError

TOKEN_VARIABLE = "KG2RDF_SERVE_TOKEN"
_SHORTEST_TOKEN = 16
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
# Cytoscape and CodeMirror write styles. Scripts come only from this server's files.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_FENCE = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",  # or a browser looks up each site that a note links to
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    names: frozenset[str]
    """The host names that are this server's."""
    any_address: bool
    """Whether any IP address is, or only a loopback one. Only a name can be rebound by another site."""
    token: str | None = field(repr=False)

    def is_ours(self, name: str) -> bool:
        try:
            return ipaddress.ip_address(name).is_loopback or self.any_address or name in self.names
        except ValueError:
            return name in self.names


def _host_name(header: str) -> str | None:
    found = _HOST.fullmatch(header.lower())
    return found and (found[1] or found[2])


def access_for(host: str, address: str, token: str | None, allow_hosts: Sequence[str]) -> Access:
    """The rules for a server on `address`, which `host` resolved to. Raises if they would leave it open."""
    exposed = not ipaddress.ip_address(address).is_loopback
    make = "python -c 'import secrets; print(secrets.token_urlsafe())'"
    if not token and (exposed or allow_hosts):
        why = f"Listening on {host}" if exposed else "--allow-host"
        raise Kg2rdfError(
            f"{why} lets other machines read the notes, so it needs a token. "
            f"Put one in {TOKEN_VARIABLE}. This makes one: {make}"
        )
    if token and not re.fullmatch(f"[!-~]{{{_SHORTEST_TOKEN},}}", token):
        raise Kg2rdfError(
            f"The token must be {_SHORTEST_TOKEN} or more ASCII characters with no space. This makes one: {make}"
        )
    names = {"localhost", host.lower()}
    if exposed:
        names |= {(own := socket.gethostname().lower()), f"{own}.local"}
    for given in [allow_hosts] if isinstance(allow_hosts, str) else allow_hosts:
        if not (name := _host_name(given)):
            raise Kg2rdfError(f'--allow-host takes a host name, such as notes.example.org, not "{given}".')
        names.add(name)
    return Access(frozenset(names), exposed, token or None)


def _offered(authorization: str) -> bytes:
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() != "basic":
        return value.strip().encode() if scheme.lower() == "bearer" else b""
    try:
        return base64.b64decode(value).partition(b":")[2]
    except ValueError:
        return b""


def _refusal(access: Access, headers: Headers, opens_view: bool) -> Response | None:
    host = ",".join(headers.getlist("host")).lower()
    if not access.is_ours(_host_name(host) or ""):
        return PlainTextResponse("This Host is not the server's. To allow it, use --allow-host.\n", 403)
    foreign = any(o.lower() not in (f"http://{host}", f"https://{host}") for o in headers.getlist("origin"))
    # An image or a script on another site sends no Origin. Only a link that opens a view is let through.
    if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        foreign |= not (opens_view and headers.get("sec-fetch-dest") == "document")
    if foreign:
        return PlainTextResponse("A request from another site's page (a foreign Origin) is refused.\n", 403)
    if access.token and not hmac.compare_digest(
        _offered(headers.get("authorization", "")), access.token.encode()
    ):
        return PlainTextResponse(
            "Send the token as `Authorization: Bearer TOKEN`, or as the password with any user name.\n",
            401,
            {"WWW-Authenticate": 'Basic realm="kg2rdf"'},
        )
    return None


def guarded(app: ASGIApp, access: Access, views: Sequence[str]) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def fenced(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_FENCE)
                # An answer may bring a policy of its own, and a browser then holds it to both.
                headers.append("Content-Security-Policy", _POLICY)
            await send(message)

        opens_view = scope["method"] == "GET" and scope["path"] in views
        await (_refusal(access, Headers(scope=scope), opens_view) or app)(scope, receive, fenced)

    return guard
