"""What a link into the vault leads to, and how the page shows that."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import quote, urlencode

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import beside, real_path_inside
from kg2rdf.base.text import listed
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.notes.anchors import AnchorFinder
from kg2rdf.core.notes.links import Link
from kg2rdf.core.notes.names import Target
from kg2rdf.server.explorer.pictures import media_type, picture_file, picture_url
from kg2rdf.server.explorer.rendering.elements import Content, Element, remark
from kg2rdf.session.dead_links import DeadLinks
from kg2rdf.session.snapshot import Snapshot

_KINDS = {".base": "Base", ".canvas": "Canvas", ".pdf": "PDF"}
_SIZE = re.compile(r"(?:^|\|)\s*([0-9]{1,4})(?:x[0-9]{1,4})?\s*$")


def note_url(path: str, anchor: str = "") -> str:
    address = "/note?" + urlencode({"name": path}, errors="replace")
    return f"{address}#{quote(anchor, safe='^', errors='replace')}" if anchor else address


def wiki_label(written: str) -> str:
    """What follows the bar of a wikilink, if it has one."""
    return written.removesuffix("]]").partition("|")[2].replace("\\|", "|").strip()


def without_size(label: str) -> tuple[str, int | None]:
    """`A map|300` is a picture's description and its width."""
    size = _SIZE.search(label)
    return (label[: size.start()], int(size[1]) or None) if size else (label, None)


def _spelt(link: Link) -> str:
    return " › ".join(filter(None, [link.name, *link.anchor.split("#")]))


class Targets:
    """For one page. It reads each note once."""

    def __init__(self, snapshot: Snapshot):
        self.snapshot, self.names = snapshot, snapshot.names
        self._facts: dict[str, NoteFacts] = {}
        self._anchors: dict[str, AnchorFinder] = {}

    @cached_property
    def _dead(self) -> DeadLinks:
        return DeadLinks(self.snapshot)

    def is_served(self, path: str) -> bool:
        """Not if it has become a symlink out of the vault since the last scan."""
        return path in self._facts or bool(real_path_inside(self.snapshot.settings.root, path))

    def facts(self, path: str) -> NoteFacts:
        if not self.is_served(path):
            raise Kg2rdfError("This leads out of the vault, so it is not served.", path)
        if path not in self._facts:
            self._facts[path] = self.snapshot.facts(path)
        return self._facts[path]

    def anchor_line(self, path: str, anchor: str) -> int | None:
        if path not in self._anchors and self.is_served(path):
            self._anchors[path] = AnchorFinder(self.facts(path).note)
        return self._anchors[path](anchor) if path in self._anchors else None

    def link(
        self, link: Link, source: str, label: Sequence[Content] = (), to: Target | None = None
    ) -> Element:
        """`to` is for a link that does not go by its name."""
        target, label = to or self.names.resolve(link.name, source), label or [_spelt(link)]
        if not target.path:
            return self._file(link, source, label, target.attachment)
        name, doubts = "a", []
        if target.candidates:
            name += ".md-ambiguous"
            doubts.append(
                f"This could be several notes: {listed(list(target.candidates))}. It opens the first."
            )
        if link.anchor.rpartition("#")[2] and self.anchor_line(target.path, link.anchor) is None:
            name += ".md-no-anchor"
            doubts.append(f'{self.names.title(target.path)} has no heading or block "{link.anchor}".')
        href = note_url(target.path, link.anchor.rstrip("#"))
        return Element(name, *label, href=href, title=" ".join(doubts) or None)

    def _file(self, link: Link, source: str, label: Sequence[Content], attachment: bool) -> Element:
        if path := self.names.file(link.name, source):
            if picture_file(self.snapshot, path):
                return Element("a", *label, href=picture_url(path), title=path)
            kind = _KINDS.get(posixpath.splitext(path)[1].lower(), "File")
            why = "Hidden picture, not served" if media_type(path) else kind
        elif not link.wiki and beside(link.name, source).lstrip("/") in self.names.folders:
            why = "Folder"
        elif attachment and not self._dead.lacks_file(link.name, source):
            why = "Left out of the vault"
        else:
            noun = "picture" if media_type(link.name) else "file" if attachment else "note"
            missing = Element("span.missing", *label, title=f'No {noun} is called "{link.name}"')
            return Element("span.md-file", remark(f"Missing {noun}"), " ", missing) if link.embed else missing
        hint = f"{path or link.name}: the explorer does not open this"
        return Element("span.md-file", remark(why), " ", *label, title=hint)

    def picture(self, link: Link, source: str, description: str, width: int | None) -> Element:
        """An embedded file. One that is no picture is named."""
        path = self.names.file(link.name, source)
        if path and picture_file(self.snapshot, path):
            return Element("img", src=picture_url(path), alt=description or link.name, width=width)
        return self.link(link, source, [f"{description} ({_spelt(link)})"] if description else [])
