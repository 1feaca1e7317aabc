"""HTTP to a store: credentials from the environment, and every failure as a plain error without them."""

import base64
import functools
import ipaddress
import os
import re
from collections.abc import Mapping
from typing import Self
from urllib.parse import parse_qsl, quote, quote_plus, urlsplit

import httpx

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import shorten
from kg2rdf.base.version import __version__
from kg2rdf.remote.addresses import shown

USER, PASSWORD, TOKEN = "KG2RDF_STORE_USER", "KG2RDF_STORE_PASSWORD", "KG2RDF_STORE_TOKEN"
TIMEOUT_SECONDS = 300.0
_CONNECT_SECONDS = 10.0
_trust = functools.cache(httpx.create_ssl_context)  # reading the certificates takes longer than most queries


class NoReply(Kg2rdfError):
    """The store was not heard from, so it may or may not have done what was asked."""


class Refused(Kg2rdfError):
    """The store answered, and not with what was asked for."""

    status = 0


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Connection:
    def __init__(self, timeout: float = TIMEOUT_SECONDS):
        if not 0 < timeout < 1e9:
            raise Kg2rdfError("The timeout must be a number of seconds above 0.")
        self._user, self._password, self._token = (
            os.environ.get(name, "").encode("utf-8", "replace").decode() for name in (USER, PASSWORD, TOKEN)
        )
        self._token = self._token.strip()
        if not re.fullmatch(r"[ -~]*", self._token):
            raise Kg2rdfError(f"{TOKEN} holds characters that no token has. Set it again.")
        headers = {"User-Agent": f"kg2rdf/{__version__}"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        self._timeout, self._warned = timeout, False
        self._client = httpx.Client(
            headers=headers,
            verify=_trust(),
            timeout=httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def send(
        self,
        method: str,
        url: str,
        *,
        params: Mapping[str, str] | None = None,
        form: Mapping[str, str | list[str]] | None = None,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> httpx.Response:
        """A whole, successful reply. Redirects are not followed: they would take the notes elsewhere."""
        target = httpx.URL(url).copy_merge_params(params) if params else httpx.URL(url)
        try:
            for _ in range(2):
                self._warn_if_exposed(target)
                reply = self._client.request(method, target, data=form, content=body, headers=headers)
                if not self._learn_scheme(reply):
                    break
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            advice = "Check the URL, and that the store is running."
            raise NoReply(f"Cannot reach {shown(url)}: {self._quote(str(error), url)}. {advice}") from None
        except httpx.TimeoutException:
            advice = "Try again, or raise --timeout."
            raise NoReply(f"{shown(url)} gave no answer in {self._timeout:g} s. {advice}") from None
        except httpx.HTTPError as error:
            reason = self._quote(str(error), url).rstrip(".")
            raise NoReply(f"The reply from {shown(url)} was cut off: {reason}. Try again.") from None
        except (NotImplementedError, KeyError):  # httpx, on a Digest challenge that it cannot meet
            raise Refused(f"{shown(url)} asks for a kind of authentication that is not supported.") from None
        if not reply.is_success:
            raise self._failure(reply, url)
        return reply

    def _learn_scheme(self, reply: httpx.Response) -> bool:
        """Whether to ask again. The password waits for a challenge, so a Digest store never sees it."""
        if reply.status_code not in (401, 403) or self._client.auth or self._token or not self._user:
            return False
        challenges = reply.headers.get_list("WWW-Authenticate")
        digest = any(challenge.lower().startswith("digest ") for challenge in challenges)
        self._client.auth = (httpx.DigestAuth if digest else httpx.BasicAuth)(self._user, self._password)
        return True

    def _warn_if_exposed(self, url: httpx.URL) -> None:
        readable = self._token or isinstance(self._client.auth, httpx.BasicAuth)
        if readable and url.scheme == "http" and not _is_loopback(url.host) and not self._warned:
            self._warned = True
            progress.notice(f"The credentials travel to {url.host} unencrypted. Use https.")

    def _quote(self, text: str, url: str) -> str:
        """A store's words, which may echo the request, without any secret."""
        pair = base64.b64encode(f"{self._user}:{self._password}".encode()).decode() if self._user else ""
        keys = [value for _, value in parse_qsl(urlsplit(url).query)]
        for secret in filter(None, (pair, self._token, self._password, *keys)):
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                text = text.replace(spelling, "***")
        text = re.sub(r"(?i)\bDigest username=.*", "***", text)
        # Virtuoso ends each error with the whole query.
        text = text.partition("SPARQL query:")[0][:4000]
        return shorten(re.sub(r"(?s)<(head|style|script)\b.*?</\1>|</?[\w!]+(\s[^<>]*)?>", " ", text), 300)

    def _failure(self, reply: httpx.Response, url: str) -> Kg2rdfError:
        status = reply.status_code
        said = self._quote(reply.text, url).rstrip(".")
        detail = f": {said}." if said else "."
        if status in (401, 403):
            given = TOKEN if self._token else f"{USER} and {PASSWORD}" if self._user else ""
            detail = (
                f". Check {given}, and what that account may do."
                if given
                else f". Set {USER} and {PASSWORD}, or {TOKEN}."
            )
        elif reply.has_redirect_location:
            place = self._quote(shown(reply.headers["Location"]), url)
            detail = f". It points to {place}: give that URL if you trust it."
        elif status in (404, 405):
            detail += " Check the URL."
        message = f"{shown(url)} answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip() + detail
        if status in (502, 504):  # a gateway gave up, and the store behind it may still be working
            return NoReply(message)
        refusal = Refused(message)
        refusal.status = status
        return refusal
