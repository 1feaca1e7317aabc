"""Rewrites a note's links so that each means the same after one note has moved."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from kg2rdf.base.text import fold
from kg2rdf.core.notes.links import Link, find_links
from kg2rdf.core.notes.names import Names, Target, lookup_key, without_md
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.notes.spelling import UNLINKABLE, relative_path
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.link_splices import body_links, name_splice
from kg2rdf.editing.splices import Splice, UnsafeEdit
from kg2rdf.editing.values import Patched


def _relative(path: str, source: str, like: str) -> str:
    name = relative_path(path, source)
    return "./" + name if like.startswith("./") and not name.startswith("../") else name


class Relinking:
    def __init__(self, names: Names, old: str, new: str):
        self.old, self.new = old, new
        self.before = names
        self.after = Names({self._moved(path): note for path, note in names.notes.items()}, names.others)
        self._files = set(names.others)
        self._keys = {lookup_key(old), lookup_key(new)}
        self._clues = {max(re.findall("[a-z0-9]+", key), key=len, default="") for key in self._keys}

    def _moved(self, path: str) -> str:
        return self.new if path == self.old else path

    def may_concern(self, draft: NoteDraft) -> bool:
        """A quick test that passes every note with a link to rewrite, and few others."""
        text = fold(unquote(draft.text) if "%" in draft.text else draft.text)
        return draft.path == self.old or "\\" in draft.yaml_text or any(clue in text for clue in self._clues)

    def _spellings(self, link: Link, source: str, target: str) -> Iterator[str]:
        """Names for the target once the move is made, the one most like the link's own first."""
        written, beside = without_md(link.name), posixpath.join(posixpath.dirname(source), link.name)
        stem, ending = self._moved(target)[:-3], link.name[len(written) :]
        same_name = name_of(target) == name_of(self._moved(target))
        relative = _relative(stem, self._moved(source), written) + ending
        if lookup_key(link.name) != fold(name_of(target)):  # by title or alias
            yield link.name
        if written.startswith(("./", "../")):
            yield _relative(stem, self._moved(source), "./" if link.wiki else written) + ending
        elif not link.wiki and fold(without_md(posixpath.normpath(beside))) == fold(target[:-3]):
            yield relative  # other programs take a Markdown link from its own folder
            yield "./" + relative
        elif written.startswith("/"):
            yield "/" + stem + ending
        elif "/" not in written:
            yield link.name if same_name else posixpath.basename(stem) + ending
        elif target != self.old:
            yield link.name
        yield from (stem + ending, stem + ".md", "/" + stem + ending)

    def _attachment(self, link: Link, source: str) -> str | None:
        """The new name of a file that the moved note reaches from its own folder."""
        file = posixpath.normpath(posixpath.join(posixpath.dirname(source), link.name))
        from_root = link.name in self._files and posixpath.dirname(source)
        if source != self.old or file not in self._files or from_root:
            return None
        if posixpath.dirname(self.old) == posixpath.dirname(self.new):
            return None
        if link.wiki and (link.name in self._files or "/" not in link.name):
            return None
        return _relative(file, self.new, "./" if link.wiki else link.name)

    def _new_name(self, link: Link, source: str) -> str | None:
        if not link.name or (source != self.old and lookup_key(link.name) not in self._keys):
            return None
        was = self.before.resolve(link.name, source)
        if not was.path:
            return self._attachment(link, source)
        meant, now = self._moved(was.path), self.after.resolve(link.name, self._moved(source))
        holds = now.path == meant and (bool(was.candidates) or not now.candidates)
        if holds and self.old not in (source, was.path):
            return None
        for name in self._spellings(link, source, was.path):
            if name == link.name and holds:
                return None
            # The file moves last. Until then the new name must not mean another note, or a run that
            # was cut short would follow it there when it is run again.
            if (
                self.after.resolve(name, self._moved(source)) == Target(meant)
                and self.before.resolve(name, source).path in (None, was.path)
                and not (link.wiki and UNLINKABLE.search(name))
            ):
                return name
        raise UnsafeEdit(f'No link could go on meaning what "{link.name}" does. Change it by hand.')

    def _rewrite(self, text: str, links: list[Link], source: str) -> tuple[list[Splice], list[Any]]:
        """The splices, and the name and anchor that each link is to have."""
        named = [(link, self._new_name(link, source) or link.name) for link in links]
        splices = [name_splice(text, link, name) for link, name in named if name != link.name]
        return splices, [(name, link.anchor) for link, name in named]

    def _value(self, value: Any, source: str) -> Any:
        if isinstance(value, dict):
            return {key: self._value(item, source) for key, item in value.items()}
        if isinstance(value, list):
            return [self._value(item, source) for item in value]
        splices, meant = self._rewrite(value, find_links(value), source)
        if not splices:
            return value
        new = Patched(value, splices)
        if [link[:2] for link in find_links(new)] != meant:
            raise UnsafeEdit(
                "A link in its frontmatter would not read back as it was meant. Change it by hand."
            )
        return new

    def bare_name(self, source: str, name: str) -> str | None:
        """The new form of a name that stands without brackets, if it needs one."""
        return self._new_name(Link(name, "", 1, 0, len(name), True), source)

    def misses_frontmatter(self, draft: NoteDraft) -> bool:
        """Whether frontmatter that does not parse seems to have a link to rewrite."""
        return any(self._new_name(link, draft.path) for link in find_links(draft.yaml_text))

    def edit(self, draft: NoteDraft) -> None:
        draft.fields.update(self._value(draft.fields, draft.path))
        splices, meant = self._rewrite(draft.body_text, body_links(draft.body_text), draft.path)
        draft.edit_body(splices, lambda text: [link[:2] for link in body_links(text)] == meant)
