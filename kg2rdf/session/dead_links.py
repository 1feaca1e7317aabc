"""Whether a link that the graph cannot follow is really dead.

The graph does not say which links are in comments, has only Obsidian's anchors, and knows nothing of the files
that a vault leaves out. These are looked up here, and only for a link that a shape has reported.
"""

import os
import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kg2rdf.base.paths import beside, is_left_out, on_disk
from kg2rdf.core.notes.anchors import anchor_keys
from kg2rdf.core.notes.body import anchor_key
from kg2rdf.core.notes.links import BARE
from kg2rdf.core.notes.names import Names, without_query
from kg2rdf.core.notes.scan import scan
from kg2rdf.session.snapshot import Snapshot

if TYPE_CHECKING:
    from kg2rdf.core.mapping.statements import Statements


def _beside(name: str, source: str) -> str:
    return beside(name, source).lstrip("/")


class DeadLinks:
    def __init__(self, snapshot: Snapshot):
        self.snapshot = snapshot
        self._anchors: dict[str, tuple[set[str], Iterator[set[str]]]] = {}

    @property
    def _with_excluded(self) -> Names:
        settings, listing = self.snapshot.settings, self.snapshot.files.on_disk
        if listing.with_excluded is None:
            listing.with_excluded = Names({}, scan(settings.root).others if settings.exclude else ())
        return listing.with_excluded

    def lacks_file(self, name: str, source: str) -> bool:
        """Of a name that no listed file has. It may be excluded, in a dot-folder, or outside the vault."""
        if (plain := without_query(name)) != name and not self.lacks_file(plain, source):
            return False
        settings = self.snapshot.settings
        nearby = _beside(name, source)
        places = (
            [nearby] if name.startswith(("./", "../")) else [nearby, posixpath.normpath(name).lstrip("/")]
        )
        unlisted = (path for path in places if is_left_out(path, settings.exclude))
        if any(os.path.exists(on_disk(settings.root, path)) for path in unlisted):
            return False
        if nearby.startswith("../"):  # a copy of the vault, such as the hook's, has nothing around it
            return bool(self.snapshot.names.files_called(name))
        return not self._with_excluded.file(name, source)

    def lacks_anchor(self, path: str, anchor: str) -> bool:
        if path not in self._anchors:
            self._anchors[path] = set(), anchor_keys(self.snapshot.facts(path).note)
        (known, further), key = self._anchors[path], anchor_key(anchor.rpartition("#")[2])
        while key not in known and (more := next(further, None)) is not None:
            known |= more
        return key not in known

    def anchored_in(self, mapped: "Statements") -> dict[str, bytes]:
        """The notes whose anchors this one's links name, each with its digest."""
        names = {link.name for link in mapped.links.values() if link.anchor}
        paths = (self.snapshot.names.resolve(name, mapped.path).path for name in names)
        return {path: self.snapshot.state.records[path][0] for path in paths if path}

    def is_dead(self, part: str, mapped: "Statements") -> bool:
        """Of the mention or edge that KG520 or KG521 is about."""
        names, link = self.snapshot.names, mapped.links.get(part)
        if link is None:  # the note was edited since the scan
            return True
        if mapped.facts.note.body.is_commented(link):
            return False
        if link.anchor and (path := names.resolve(link.name, mapped.path).path):
            return self.lacks_anchor(path, link.anchor)
        if link.wiki or link.form == BARE:
            return True
        file, has_query, _ = link.name.partition("?")  # as in `LICENSE?raw=true`, which has no extension
        return not (
            _beside(file, mapped.path) in names.folders or (has_query and names.file(file, mapped.path))
        )
