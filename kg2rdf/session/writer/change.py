"""What a file held and what it is to hold, and how that is shown."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import decode
from kg2rdf.base.unified_diff import hunks

_ESCAPES = {'"': r"\"", "\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}


class Refused(Kg2rdfError):
    """A file was left as it is. `path` names it and `message` says why."""


class SaveSetAside(Refused):
    """A user's save is in a file of its own. Only `message` tells them so: do not try again in silence."""


@dataclass(frozen=True)
class Change:
    path: str
    """From the root, with forward slashes."""
    before: bytes | None
    """The bytes that were read, or None for a file that is new."""
    after: bytes
    splices: tuple[tuple[int, int, str], ...] = field(default=(), compare=False, repr=False)
    """Where known, the start, end and new text of each edit of the decoded `before`. They speed up `diff`."""

    def diff(self, new_path: str | None = None) -> str:
        """The change as a unified diff, which `patch -p1` applies to a UTF-8 file."""
        (mark, old), (new_mark, new) = _shown(self.before or b""), _shown(self.after)
        splices = ((start + len(mark), end + len(mark), text) for start, end, text in self.splices)
        source = "/dev/null" if self.before is None else _label("a", self.path)
        body = hunks(mark + old, new_mark + new, splices)
        return body and f"--- {source}\n+++ {_label('b', new_path or self.path)}\n{body}"


def _shown(data: bytes) -> tuple[str, str]:
    """The byte order mark, if a diff has it, and the text."""
    text, encoding, bom = decode(data)
    return "\ufeff" if bom and encoding == "utf-8" else "", text


def _quoted(name: str) -> str:
    """A name as git writes it in a patch: as a C string, if it has a character that would be misread."""
    escaped = re.sub(
        r'[\x00-\x1f\x7f"\\]', lambda found: _ESCAPES.get(found[0]) or f"\\{ord(found[0]):03o}", name
    )
    return name if escaped == name else f'"{escaped}"'


def _label(side: str, path: str) -> str:
    return _quoted(f"{side}/{path}") + "\t" * (" " in path)  # the tab tells patch where a name ends


def git_header(path: str, new_path: str, *, same_content: bool = False) -> str:
    """What comes before a file's diff in a patch that moves files."""
    header = f"diff --git {_quoted(f'a/{path}')} {_quoted(f'b/{new_path}')}\n"
    if new_path == path:
        return header
    similarity = "similarity index 100%\n" * same_content
    return f"{header}{similarity}rename from {_quoted(path)}\nrename to {_quoted(new_path)}\n"


def recode(path: str, before: bytes, text: str, splices: Iterable[tuple[int, int, str]] = ()) -> Change:
    """The change that makes a file hold `text`, in the encoding that it has. Raises Refused."""
    decoded = decode(before)
    try:
        if decoded.encoding != "utf-8" and decoded.encode(decoded.text) != before:
            raise Refused(f"It is not valid {decoded.encoding}. Save it again as UTF-8.", path)
        after = decoded.encode(text)
    except UnicodeEncodeError:
        after = None
    if after is None or (decoded.encoding != "utf-8" and decode(after).text != text):
        raise Refused(f"Its encoding, {decoded.encoding}, cannot hold the new text. Save it as UTF-8.", path)
    return Change(path, before, after, tuple(splices))
