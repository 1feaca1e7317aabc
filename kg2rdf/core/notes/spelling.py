"""How a link to a note is written, and what a new note's file may be called."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote

from kg2rdf.core.notes.names import Names, Target
from kg2rdf.core.notes.note import name_of

UNLINKABLE = re.compile(r"[#|\[\]\\\x00-\x1f\x7f]")
"""What a wikilink cannot have in a name."""
# What Windows forbids, what ends a wikilink, and what shows as nothing or reorders the text around it.
_UNSAFE = re.compile(
    r'[<>:"/\\|?*\[\]#^\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]'
)
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?=\.|$)", re.IGNORECASE)


def safe_name(text: str, size: int) -> str:
    """`text` as the name of a file or folder that no system refuses and no scan passes over. It may be empty."""
    name = " ".join(_UNSAFE.sub(" ", unicodedata.normalize("NFC", text)).split()).lstrip(". ")
    name = name.encode()[:size].decode(errors="ignore").rstrip(". ")
    name = "".join("_" if unicodedata.category(c) == "Cn" else c for c in name)  # APFS refuses these
    if found := _DEVICE.match(name):
        return f"{found[1]}_{name[found.end() :]}"
    return name + "_" if name == "node_modules" else name


def relative_path(path: str, source: str) -> str:
    """`path` from the folder of the note at `source`."""
    return posixpath.relpath("/" + path, "/" + posixpath.dirname(source))


def _first_to_mean(names: Names, path: str, spellings: Iterable[str], *sources: str) -> str | None:
    return next((n for n in spellings if all(names.resolve(n, s) == Target(path) for s in sources)), None)


def link_name(names: Names, path: str, source: str, *, by_label: bool = True) -> str | None:
    """The shortest name that means just the note at `path` in a wikilink in `source`.

    With `by_label`, its title or an alias will do where its file's name will not.
    """
    note = names.notes[path]
    labels = (note.title, *note.aliases) if by_label else ()
    spellings = (name_of(path), path[:-3], path, "/" + path[:-3], *labels)
    usable = (name for name in spellings if name and name == name.strip() and not UNLINKABLE.search(name))
    return _first_to_mean(names, path, usable, source)


def lasting_link_name(names: Names, path: str, source: str) -> str:
    """The shortest end of `path` that also means it from the root, and so survives a move of `source`."""
    parts = path[:-3].split("/")
    tails = ("/".join(parts[start:]) + end for start in reversed(range(len(parts))) for end in ("", ".md"))
    return _first_to_mean(names, path, tails, "", source) or "./" + relative_path(path, source)


def wikilink(name: str, shown: str | None = None, bar: str = "|") -> str:
    """In a table, `bar` needs a backslash before it."""
    return f"[[{name}]]" if shown in (None, name) else f"[[{name}{bar}{shown}]]"


def markdown_link(label: str, target: str) -> str:
    """For a name that no wikilink can hold. `label` is Markdown."""
    return f"[{label}]({quote(target, errors='surrogateescape')})"
