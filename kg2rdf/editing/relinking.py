"""What each name has to become, to mean the same after a file or folder has moved."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

from kg2rdf.base.paths import beside, is_note, on_disk
from kg2rdf.base.text import fold
from kg2rdf.core.notes.file_references import Reference, referred_to
from kg2rdf.core.notes.links import unescape_entities
from kg2rdf.core.notes.names import Names, Target, lookup_key, without_md, without_query
from kg2rdf.core.notes.spelling import UNLINKABLE
from kg2rdf.editing.moves import Move, is_under
from kg2rdf.editing.splices import UnsafeEdit

_MOST_CLUES = 30  # looking for more takes as long as finding the links


def _last(path: str, parts: int) -> list[str]:
    return path.split("/")[-parts:]


def _in_same_case(spelling: str, name: str, exact: str) -> str:
    """Where `name` has a part of `exact` in another letter case or Unicode form, `spelling` gets it so too."""
    pairs = zip(reversed(exact.split("/")), reversed(name.split("/")), strict=False)
    written = {part: own for part, own in pairs if part != own and fold(part) == fold(own)}
    return "/".join(written.get(part, part) for part in spelling.split("/"))


class Layout:
    """The vault's files at one time, before the move or after it."""

    def __init__(self, root: Path, names: Names, place_now: Callable[[str], str | None]):
        self.names = names
        self._root = root
        self._top = "/" + os.fsencode(root.as_posix()).decode("utf-8", "surrogateescape").strip("/")
        self._place_now = place_now

    def has(self, path: str, test: Callable[[bytes], bool] = os.path.exists) -> bool:
        place = self._place_now(path)
        return place is not None and test(on_disk(self._root, place))

    def real(self, path: str) -> str:
        """Without the symlinks on the way to it."""
        place = os.path.relpath(os.path.realpath(on_disk(self._root, path)), os.fsencode(self._root))
        return place.decode("utf-8", "surrogateescape").replace(os.sep, "/")

    def relative(self, path: str, source: str) -> str:
        """`path` from the folder of `source`. It may lie outside the vault."""
        return posixpath.relpath(f"{self._top}/{path}", f"{self._top}/{posixpath.dirname(source)}")

    def _attachment(self, name: str, source: str) -> Target | None:
        if not (path := self.names.file(name, source)):
            return None
        tail = "/" + fold(posixpath.normpath(name).lstrip("/"))
        if fold(path) in (tail[1:], fold(beside(name, source))):
            return Target(path, True)
        namesakes = tuple(other for other in self.names.files_called(name) if fold(other).endswith(tail))
        return Target(path, True, namesakes if len(namesakes) > 1 else ())

    def _unlisted(self, name: str, source: str, wiki: bool) -> Target:
        """A path may also lead to a folder, to an excluded file, or out of the vault."""
        places = [] if name.startswith("/") else [self.relative(beside(name, source), "")]
        places += [] if name.partition("/")[0] in (".", "..") else [posixpath.normpath(name.lstrip("/"))]
        for place in places if "/" in name or not wiki else ():
            if self.has(place, os.path.isfile if wiki else os.path.exists):
                return Target(place, True)
            if self.has(place + ".md", os.path.isfile):
                return Target(place + ".md", True)
        return Target(None)

    def meaning(self, name: str, source: str, wiki: bool) -> Target:
        if (note := self.names.resolve(name, source)).path:
            return note
        return self._attachment(name, source) or self._unlisted(name, source, wiki)


class Relinking:
    def __init__(self, root: Path, names: Names, move: Move):
        self.move = move
        moved, back = move.moved, Move(move.new, move.old).moved
        after = Names({moved(path): note for path, note in names.notes.items()}, [*map(moved, names.others)])
        self.before = Layout(root, names, lambda path: path)
        self.after = Layout(root, after, lambda path: None if is_under(path, move.old) else back(path))
        self._folder_names = [fold(posixpath.basename(path)) for path in (move.old, move.new) if move.folder]
        self._keys = self._shared_keys() if move.folder else {lookup_key(move.old), lookup_key(move.new)}
        self._keys |= set(map(lookup_key, self._keys))  # `[[a.md]]` may mean a.md.md
        parts = move.new.split("/")
        made = ("/".join(parts[:depth]) for depth in range(1, len(parts) + move.folder))
        self._hidden = {p for p in made if p + ".md" in names.notes and not self.before.has(p)}
        """The notes that a new folder of the same path takes the place of, in Dataview's FROM."""
        clues = {*self._keys, *self._folder_names, *map(lookup_key, self._hidden)}
        self._clues = {max(re.findall("[a-z0-9]+", clue), key=len, default="") for clue in clues}
        self._known: dict[tuple[str, str, bool, bool], str | None] = {}
        self.unkept: set[tuple[str, str]] = set()
        """Each file and name of a reference that is left as it is, though it will lead elsewhere."""

    def _shared_keys(self) -> set[str]:
        """A link from outside a folder can change its meaning only if it names the folder, or one of these."""
        seen: set[str] = set()
        twice, moving = set(), set()
        for path in (*self.before.names.notes, *self.before.names.others):
            if (key := lookup_key(path)) in seen:
                twice.add(key)
            seen.add(key)
            if is_under(path, self.move.old):
                moving.add(key)
        return twice & moving

    def may_concern(self, path: str, text: str) -> bool:
        """A quick test that passes every file with a name to rewrite, and few others."""
        if is_under(path, self.move.old) or len(self._clues) > _MOST_CLUES or re.search(r"\\[xuU]", text):
            return True
        text = fold(unquote(unescape_entities(text)))
        return any(clue in text for clue in self._clues)

    def _relative_spellings(self, name: str, source: str, goal: str) -> Iterator[str]:
        """The last of them go round by a folder further up."""
        there = self.move.moved(source)
        direct = self.after.relative(goal, there)
        if not direct.startswith("../") and name.startswith("./"):
            yield "./" + direct
        yield direct
        yield "./" + direct
        folders = there.split("/")[:-1]
        for up in range(1, len(folders) + 1):
            if goal.startswith(above := "".join(folder + "/" for folder in folders[:-up])):
                yield "../" * up + goal[len(above) :]

    def _spellings(self, name: str, source: str, target: str, wiki: bool) -> Iterator[str]:
        """Names for the target once the move is made, the one most like the link's own first."""
        goal, there = self.move.moved(target), self.move.moved(source)
        as_note = is_note(target) and not name.endswith("/")
        written, stem = (without_md(name), goal[:-3]) if as_note else (name.rstrip("/") or name, goal)
        ending, parts = name[len(written) :], written.count("/") + 1
        whole = fold(target[:-3] if as_note else target)
        is_relative = written.startswith(("./", "../")) or written in (".", "..")
        if target in self.before.names.notes and lookup_key(name) != lookup_key(target):  # by title or alias
            yield name
        # Other programs take a Markdown link from its own folder.
        if is_relative or (not wiki and fold(beside(written, source)) == whole):
            if self.after.relative(goal, there) == self.before.relative(target, source):
                yield name
            found = self._relative_spellings("./" if wiki else written, source, goal)
            yield from ((spelling[:-3] if as_note else spelling) + ending for spelling in found)
        elif written.startswith("/"):
            yield name if goal == target else "/" + stem + ending
        elif goal == target or (_last(goal, parts) == _last(target, parts) and fold(written) != whole):
            yield name
        elif parts == 1 or fold(written) != whole:
            same = _last(goal, parts) == _last(target, parts)
            yield name if same else "/".join(_last(stem, parts)) + ending
        yield from ("/",) if goal == "." else (stem + ending, goal, "/" + stem + ending)

    def _respelt(self, name: str, source: str, wiki: bool) -> str:
        was = self.before.meaning(name, source, wiki)
        if not (target := was.path):
            return name
        if not is_under(target, self.move.old) and is_under(real := self.before.real(target), self.move.old):
            target = real  # the link goes by way of a symlinked folder
        goal, there = self.move.moved(target), self.move.moved(source)
        now = self.after.meaning(name, there, wiki)
        holds = now.path == goal and (bool(was.candidates) or not now.candidates)
        if holds and (goal, there) == (target, source):
            return name
        exact = (target if is_note(name) else without_md(target)) + "/" * name.endswith("/")
        spellings = self._spellings(name, source, target, wiki)
        for spelling in (one for each in spellings for one in (_in_same_case(each, name, exact), each)):
            if spelling == name and holds:
                return name
            # The move comes last. Until then the new name must not mean another file, or a run that
            # was cut short would follow it there when it is run again.
            now = self.after.meaning(spelling, there, wiki)
            if (
                (now.path, now.candidates) == (goal, ())
                and self.before.meaning(spelling, source, wiki).path in (None, target, was.path)
                and not (wiki and UNLINKABLE.search(spelling))
            ):
                return spelling
        if target in self.before.names.notes or target in self.before.names.files_called(target):
            raise UnsafeEdit(f'No link could go on meaning what "{name}" does. Change it by hand.')
        self.unkept.add((source, name))
        return name

    def new_name(self, name: str, source: str, wiki: bool = True) -> str | None:
        """The name that a link in the file at `source` needs, if it needs another."""
        if (plain := without_query(name)) != name:
            meant = self.before.meaning(name, source, wiki).path
            if meant in (None, self.before.meaning(plain, source, wiki).path):  # no file has it in its name
                return (new := self.new_name(plain, source, wiki)) and new + name[len(plain) :]
        moves = is_under(source, self.move.old)
        if not name or not (
            moves or lookup_key(name) in self._keys or any(word in fold(name) for word in self._folder_names)
        ):
            return None
        if (asked := (name, posixpath.dirname(source), moves, wiki)) not in self._known:
            # A second run may meet the new name, so it has to be one that such a run would leave.
            tried = [name]
            while (spelling := self._respelt(tried[-1], source, wiki)) not in tried:
                tried.append(spelling)
            if spelling != tried[-1]:
                raise UnsafeEdit(f'No link could go on meaning what "{name}" does. Change it by hand.')
            if (source, name) in self.unkept:  # not kept, so that each file with it is named
                return None
            self._known[asked] = None if spelling == name else spelling
        return self._known[asked]

    def new_name_by_id(self, name: str, source: str, note_id: str) -> str | None:
        """The name for a link whose `target_id` chooses another note than its name alone would. None for any other."""
        names, moved = self.before.names, self.move.moved
        chosen = names.resolve_with_id(name, source, note_id).path
        if not chosen or chosen == names.resolve(name, source).path:
            return None
        if self.after.names.resolve_with_id(name, moved(source), note_id).path == moved(chosen):
            return name
        return self.new_name(chosen[:-3], source) or chosen[:-3]

    def new_path(self, path: str) -> str | None:
        """The same for a whole path from the root, of a file or of a folder."""
        plain = path.lstrip("/")
        found = referred_to(Reference(plain, "", 1, True), self.before.names, "") or plain
        parts, depth = found.split("/"), self.move.old.count("/") + 1
        if fold(top := "/".join(parts[:depth])) == fold(self.move.old) and not self.before.has(top):
            found = "/".join([self.move.old, *parts[depth:]])
        goal = self.move.moved(found)
        if goal == found or (goal := _in_same_case(goal, plain, found)) == plain:
            return None
        return path[: len(path) - len(plain)] + goal

    def new_source(self, path: str, source: str) -> str | None:
        """The same for Dataview's FROM, which takes a folder, or else a note with or without its `.md`."""
        if self.before.has(path, os.path.isdir) or not self.before.has(path + ".md"):
            return self.new_path(path)
        if not (goal := self.new_path(path + ".md")):
            # A second run could not tell it from a source that has become that folder.
            if path in self._hidden:
                self.unkept.add((source, path))
            return None
        return goal if self.after.has(goal[:-3]) else goal[:-3]
