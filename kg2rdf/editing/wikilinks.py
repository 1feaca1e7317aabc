"""The name by which one note links to another."""

import re

from kg2rdf.vault.names import Names, Target
from kg2rdf.vault.note import name_of

UNLINKABLE = re.compile(r"[#|\[\]\\\x00-\x1f\x7f]")
"""What a wikilink cannot have in a name."""


def link_name(names: Names, path: str, source: str) -> str | None:
    """The shortest name that means just the note at `path` when it is written in `source`."""
    note = names.notes[path]
    for name in (name_of(path), path[:-3], path, "/" + path[:-3], note.title, *note.aliases):
        usable = name and name == name.strip() and not UNLINKABLE.search(name)
        if name and usable and names.resolve(name, source) == Target(path):
            return name
    return None
