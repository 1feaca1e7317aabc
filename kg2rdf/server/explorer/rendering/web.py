"""Links that lead out of the vault."""

import re
from collections.abc import Iterator, Sequence

from kg2rdf.server.explorer.rendering.elements import Content, Element, remark

SCHEMES = ("http", "https", "mailto")
_LIVE = re.compile(r"https?://[^\s/\\]|mailto:\S", re.IGNORECASE).match
is_web_address = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE).fullmatch
_STOPS = r"\s<>\[\]()\"`|\x00\u3000-\u303f\uff08\uff09\uff0c"
_BARE = re.compile(rf"(?<![A-Za-z0-9])(?:https?://|mailto:)(?:[^{_STOPS}]++|\([^{_STOPS}]*+\))++", re.I)


def bare_addresses(text: str) -> Iterator[tuple[int, int]]:
    """The span of each, less the punctuation or the end of emphasis after it."""
    for found in _BARE.finditer(text):
        address = found[0].rstrip(".,;:!?*_~'’”»\\")
        if text.endswith("==", 0, found.start()):
            address = address.removesuffix("==")
        if _LIVE(address):
            yield found.start(), found.start() + len(address)


def web_link(address: str, label: Sequence[Content] = (), title: str = "") -> Element:
    """An address of any other scheme is shown, and cannot be followed."""
    if _LIVE(address):
        hint = f"{title}\n{address}" if title else address
        return Element("a.md-web", *label or [address], href=address, rel="noreferrer", title=hint)
    shown = address.partition(",")[0] + ",…" if address.startswith("data:") else address
    return Element("span", *label, " ", remark(f"({shown})")) if shown else Element("span", *label)


def remote_picture(address: str, description: str) -> Element:
    link = web_link(address, [description] if description else [])
    return Element("span.md-file", remark("Picture, not loaded"), " ", link)
