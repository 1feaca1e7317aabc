"""Finds a moved file's or folder's old name in text that is not read as links, and passes over mere words."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from kg2rdf.base.paths import is_note, on_disk
from kg2rdf.base.text import fold
from kg2rdf.core.notes.names import without_md
from kg2rdf.editing.moves import is_under
from kg2rdf.editing.relinking import Relinking

_LOOK_BACK = 300
_QUOTES = ('"', "'", "`")
_MAY_START = re.compile(r"""^|(?<=[\s"'`(\[<=:,{^])(?=\S)""")
_KEYWORD = re.compile(
    r"""(?:\b(?:path|file|folder|filename)(?::|=| includes? | does not include )|\bnote:)\Z"""
).search
_ENDS_STRING = re.compile(r"""\\?["'`](?!\s*:\s*["{\[])|[#|>]|\]\]""").match
_ENDS_LINK = re.compile(r"\s*+(?:\]\]|\\?\||#)").match


class OldNames:
    def __init__(self, root: os.PathLike[str], relinking: Relinking):
        self.relinking = relinking
        self.move = move = relinking.move
        self.is_note = is_note(move.old) and not move.folder
        self._old, self._new = (without_md(path) if self.is_note else path for path in (move.old, move.new))
        self._name = unicodedata.normalize("NFC", posixpath.basename(self._old))
        self._renamed = posixpath.basename(self._old) != posixpath.basename(self._new)
        ending = r"(\.md)?" if self.is_note else "()"
        self._pattern = re.compile(rf"(?<![\w-]){re.escape(self._name)}{ending}(?![\w-]|\.\w)", re.IGNORECASE)
        inside = os.listdir(on_disk(os.fspath(root), move.old)) if move.folder else []
        self._inside = tuple(fold(without_md(name.decode("utf-8", "replace"))) for name in inside)

    def _is_old_path(self, text: str) -> bool:
        path = text.removeprefix("**/").removeprefix("./").lstrip("/")
        return fold(path) == fold(self._old) and path != self._new

    def _is_stale(self, text: str, source: str, by_name: bool) -> bool | None:
        """None if it means nothing, so that a shorter end of it may be what was meant."""
        relinking = self.relinking
        if self.move.folder:
            was = relinking.before.relative(posixpath.join(posixpath.dirname(source), text), "")
            now = relinking.after.relative(
                posixpath.join(posixpath.dirname(self.move.moved(source)), text), ""
            )
            if is_under(text.lstrip("/"), self._new) or now == self._new:
                return False
            return (
                self._is_old_path(text)
                or was == self._old
                or (self._renamed and fold(text) == fold(self._name))
                or None
            )
        if by_name and not source and relinking.before.has(text, os.path.isdir):
            return False  # in settings, it is the folder of that name
        if self._is_old_path(text) and not (by_name and "/" not in text):
            return True
        target = relinking.before.meaning(text, source, False).path
        after = relinking.after.meaning(text, self.move.moved(source), False).path
        if target == self.move.old:
            return after != self.move.new or (self._renamed and not self._new.endswith(text))
        return False if target or after else None

    def _goes_on(self, rest: str) -> bool:
        """Whether a folder's name is followed by more of a path, and not by a word as in `input/output`."""
        return rest[:1] == "/" and (not rest[1:2].isalnum() or fold(rest[1:300]).startswith(self._inside))

    def _stands_for_it(self, line: str, found: re.Match[str], source: str, in_code: bool) -> bool:
        left, rest = (
            line[max(0, found.start() - _LOOK_BACK) : found.start()],
            line[found.end() :][:_LOOK_BACK],
        )
        goes_on = self.move.folder and (self._goes_on(rest) or (in_code and rest[:1] == "/"))
        if rest[:1] == "/" and rest[1:2].isalnum() and not goes_on:
            return False
        is_attachment = not (self.move.folder or self.is_note)
        is_path = goes_on or bool(found[1]) or (is_attachment and "." in self._name)
        name = found[0].removesuffix(found[1] or "")
        for start in (place.start() for place in _MAY_START.finditer(left + "x")):
            lead, text = left[:start], left[start:] + name
            as_link = lead.rstrip().endswith("[[") and bool(_ENDS_LINK(rest))
            as_string = in_code and lead.endswith(_QUOTES) and bool(_ENDS_STRING(rest))
            as_term = bool(_KEYWORD(lead)) and (in_code or lead.endswith("="))
            if as_link and self.move.folder:
                return False
            stale = self._is_stale(text, source, as_link or not is_path)
            if stale is not None:
                return stale and (is_path or "/" in text or as_link or as_string or as_term)
        # In code, the path may follow a variable or the start of an IRI.
        return (
            in_code
            and fold(left + name).endswith("/" + fold(self._old))
            and not (left + name).endswith(self._new)
        )

    def is_in(self, line: str, source: str, in_code: bool) -> bool:
        """Outside code, only what has the form of a link or a path counts. In code, a name in quotes does too."""
        line = unicodedata.normalize("NFC", unquote(line))
        return any(
            self._stands_for_it(line, found, source, in_code) for found in self._pattern.finditer(line)
        )

    def may_be_in(self, text: str) -> bool:
        return fold(self._name) in fold(unquote(text))

    def lines(self, text: str, source: str, in_code: bool, first: int = 1) -> Iterator[int]:
        if self.may_be_in(text):
            lines = enumerate(text.split("\n"), first)
            yield from (number for number, line in lines if self.is_in(line, source, in_code))
