"""The one resolver of names: which note a link, an id or a NOTE argument means."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import PurePosixPath
from typing import NamedTuple

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import beside, is_note
from kg2rdf.base.profile import is_scratch
from kg2rdf.base.text import fold
from kg2rdf.core.notes.index import NoteIndex, Notes, Revisions, filed
from kg2rdf.core.notes.near_names import CUTOFF, NearNames
from kg2rdf.core.notes.note import Identity, name_of

_FOLDER = r"/$|(?:^|/)\.\.?$"
names_folder = re.compile(_FOLDER).search
_ATTACHMENT = re.compile(
    r".\.(?:avif|bmp|gif|heic|ico|jpe?g|png|svg|tiff?|webp|3gp|aac|flac|m4a|mp3|oga|ogg|opus|wav"
    rf"|avi|m4v|mkv|mov|mp4|ogv|webm|pdf|canvas|base)$|{_FOLDER}"
).search
_WITH_QUERY = re.compile(r"(.*\.[^\W_]{1,8})\?[^\s/?]+").fullmatch
USES_KG_KEY = "//kg"
"""Looked up by a note whose triples depend on `Names.uses_kg`."""


class Target(NamedTuple):
    path: str | None
    """The note meant, or None for an attachment or a name that means nothing."""
    attachment: bool = False
    candidates: tuple[str, ...] = ()
    """Every note that the name could mean, when there are several. `path` is the first."""


def without_md(name: str) -> str:
    return name[:-3] if is_note(name) else name


def without_query(name: str) -> str:
    """`a.png` for `a.png?raw=true`. Any other question mark is part of a name."""
    return found[1] if "?" in name and (found := _WITH_QUERY(name)) else name


@lru_cache(maxsize=1 << 15)  # many notes link to the same names
def lookup_key(name: str) -> str:
    """What `name` is filed under. Resolving it depends only on notes and files with the same key."""
    key = without_md(fold(name[name.rfind("/") + 1 :]))
    return key if (plain := without_query(key)) == key else lookup_key(plain)


def name_key(name: str) -> str:
    """The same for two spellings of one name: `B.md` and `b`."""
    return fold(without_md(name))


def id_key(note_id: str) -> str:
    return "/" + note_id  # no name's key holds a slash


def iri_key(iri: str) -> str:
    return "//@" + iri


def plain_value(text: str) -> str:
    """The form in which a link by value and a note's value compare. `0008` is `8`."""
    text = fold(text.strip())
    return text.lstrip("0") or "0" if text.isdigit() else text


def value_key(key: str, value: str) -> str:
    return f"//{key}={value}"


def keys_of(path: str, identity: Identity) -> set[str]:
    """Every key under which this note can be found."""
    keys = {lookup_key(name) for name in (path, name_of(path), identity.title, *identity.aliases) if name}
    keys |= {value_key(key, value) for key, value in identity.values}
    keys |= {iri_key(iri) for iri in (identity.declared, identity.imported) if iri}
    return keys | {id_key(value) for value in (identity.id, identity.claimed_id) if value}


def keys_changed(path: str, old: Identity | None, new: Identity | None) -> set[str]:
    """Those under which this note is no longer found as it was. A link by file name or id ignores a new title."""
    if old and new and old._replace(title=new.title, aliases=new.aliases) == new:
        labels = {*old.aliases} ^ {*new.aliases} | {old.title} ^ {new.title}
        return {lookup_key(label) for label in labels if label}
    return {key for identity in (old, new) if identity for key in keys_of(path, identity)}


def _tails(notes: Notes) -> Iterator[tuple[str, str]]:
    for path, _ in notes:
        parts = fold(path[:-3]).split("/")
        yield from (("/".join(parts[i:]), path) for i in range(1, len(parts) - 1))


def _spellings(path: str, note: Identity) -> list[str]:
    """Its file name, title and aliases, folded."""
    return [fold(name) for name in (name_of(path), note.title, *note.aliases) if name]


def _names_of_those_giving_way(notes: Notes) -> Iterator[tuple[str, str]]:
    for path, note in notes:
        if note.gives_way and not is_scratch(path):
            yield from ((spelling, path) for spelling in _spellings(path, note))


def _shortest_first(path: str) -> tuple[int, int, str]:
    return path.count("/"), len(path), path


def _unbracketed(name: str) -> str:
    name = name.strip()
    return name[2:-2].partition("|")[0] if name.startswith("[[") and name.endswith("]]") else name


def _pick(paths: Sequence[str]) -> Target:
    ordered = sorted(paths, key=_shortest_first)
    return Target(ordered[0], candidates=tuple(ordered) if len(ordered) > 1 else ())


def _closest(paths: Sequence[str], wanted: str, spellings: Callable[[str], Iterable[str]]) -> Target:
    """Among `paths`, which match but for case and normal form: an exact match, else one in the same case."""
    if len(paths) == 1:
        return Target(paths[0])
    nfc = partial(unicodedata.normalize, "NFC")
    exact = [path for path in paths if wanted in spellings(path)]
    return _pick(exact or [path for path in paths if nfc(wanted) in map(nfc, spellings(path))] or paths)


class Names:
    """The notes and other files of a vault, by every name that they answer to."""

    def __init__(self, notes: Mapping[str, Identity], others: Sequence[str] = ()):
        self.notes = notes
        self.others = others
        self.revised: list[str] = []
        """The path of each note that came, went or changed its identity since this was made, in order."""
        self.asked_near: set[str] = set()
        """What `nearest` has been asked about, for whoever keeps its answers."""
        self._indexes: list[NoteIndex] = []
        self._anywhere: dict[str, Target | None] = {}
        self._tails: dict[str, dict[str, list[str]]] = {}
        self._labelled: dict[str, Target | None] = {}
        self._sharing_value: dict[tuple[str, frozenset[str]], Target] = {}

    def __reduce__(self) -> tuple[type["Names"], tuple[Mapping[str, Identity], Sequence[str]]]:
        """A copy makes its own indexes."""
        return Names, (self.notes, self.others)

    def revise(self, revisions: Revisions, others: Sequence[str]) -> Callable[[Iterable[str]], bool]:
        """Follow these changes, in `notes` too. Returns a test of whether `nearest` may differ for one of some names.

        The time that it takes follows the changes, except that a new note has the notes sorted again.
        """
        notes = self.notes
        assert isinstance(notes, dict)
        for path, (old, new) in revisions.items():
            if new:
                notes[path] = new
            else:
                del notes[path]
            if new and new.gives_way:
                self.giving_way.add(path)
            else:
                self.giving_way.discard(path)
            if bool(old and old.uses_kg) != bool(new and new.uses_kg):
                self._forget("uses_kg")
            if not (old and new):
                self._forget("folders")
        if not all(old for old, _ in revisions.values()):
            in_order = sorted(notes.items())
            notes.clear()
            notes.update(in_order)
        if others != self.others:
            self.others, self._tails = others, {}
            self._forget("folders", "_other_files", "_other_paths")
        self.revised += revisions
        self._anywhere, self._labelled, self._sharing_value = {}, {}, {}
        for index in self._indexes:
            index.revise(revisions)
        if "_near" not in vars(self):  # there is nothing to follow, nor to compare with
            return lambda names: True
        versions = ((path, note) for path, pair in revisions.items() for note in pair if note)
        return self._near.revise({spelling for version in versions for spelling in _spellings(*version)})

    def _forget(self, *cached_properties: str) -> None:
        for name in cached_properties:
            vars(self).pop(name, None)

    @cached_property
    def giving_way(self) -> set[str]:
        return {path for path, note in self.notes.items() if note.gives_way}

    def index(self, pairs: Callable[[Notes], Iterable[tuple[str, str]]], give_way: bool = False) -> NoteIndex:
        """One that `revise` keeps current."""
        self._indexes.append(index := NoteIndex(self.notes, pairs, self.giving_way if give_way else ()))
        return index

    @cached_property
    def _by_name(self) -> NoteIndex:
        return self.index(lambda notes: ((fold(p[p.rfind("/") + 1 : -3]), p) for p, _ in notes), True)

    @cached_property
    def _by_path(self) -> NoteIndex:
        return self.index(lambda notes: ((fold(path[:-3]), path) for path, _ in notes))

    @cached_property
    def _by_tail(self) -> NoteIndex:
        return self.index(_tails, True)

    @cached_property
    def _by_title(self) -> NoteIndex:
        return self.index(lambda notes: ((fold(n.title), path) for path, n in notes if n.title), True)

    @cached_property
    def _by_alias(self) -> NoteIndex:
        return self.index(lambda notes: ((fold(a), path) for path, n in notes for a in n.aliases), True)

    @cached_property
    def _by_id(self) -> NoteIndex:
        return self.index(lambda notes: ((note.id, path) for path, note in notes if note.id), True)

    @cached_property
    def _by_claimed_id(self) -> NoteIndex:
        return self.index(
            lambda notes: ((n.claimed_id, p) for p, n in notes if n.unreadable and n.claimed_id)
        )

    @cached_property
    def _by_value(self) -> NoteIndex:
        return self.index(lambda notes: ((value_key(*pair), p) for p, n in notes for pair in n.values))

    @cached_property
    def _by_any_name(self) -> NoteIndex:
        """Of the notes that give way, but are not in a scratch folder."""
        return self.index(_names_of_those_giving_way)

    @cached_property
    def _other_files(self) -> dict[str, list[str]]:
        return filed((fold(path[path.rfind("/") + 1 :]), path) for path in self.others)

    @cached_property
    def _other_paths(self) -> dict[str, list[str]]:
        return filed((fold(path), path) for path in self.others)

    @cached_property
    def _near(self) -> NearNames:
        return NearNames((self._by_name, self._by_title, self._by_alias))

    @cached_property
    def folders(self) -> set[str]:
        """Those that hold a file, however deep. GitHub follows a link to one."""
        inner = {posixpath.dirname(path) for path in (*self.notes, *self.others)}
        return inner | {str(folder) for path in inner for folder in PurePosixPath(path).parents}

    @cached_property
    def uses_kg(self) -> bool:
        return any(note.uses_kg for note in self.notes.values())

    def with_value(self, key: str, value: str, types: Collection[str]) -> Target:
        """The note that has this value under this key. Those of `types` come before any other."""
        paths = self._by_value.get(filed := value_key(key, value), [])
        if len(paths) < 2:
            return Target(paths[0] if paths else None)
        if (asked := (filed, frozenset(types))) not in self._sharing_value:
            fitting = [path for path in paths if any(name in types for name in self.notes[path].types)]
            self._sharing_value[asked] = _pick(fitting or paths)
        return self._sharing_value[asked]

    def title(self, path: str) -> str:
        return self.notes[path].title or name_of(path)

    def with_id(self, note_id: str) -> list[str]:
        """The notes that have this id, by path."""
        return self._by_id.get(note_id, [])

    def sharing_id(self, note_id: str) -> list[str]:
        """The same, with those that give way."""
        return self._by_id.every(note_id)

    def claiming(self, note_id: str) -> list[str]:
        """The notes that seem to have this id, in frontmatter that does not parse."""
        return self._by_claimed_id.get(note_id, [])

    def resolve(self, name: str, source: str = "") -> Target:
        """What a link to `name` in the note at `source` means."""
        target = self._resolve(name, source)
        if target.path not in self.giving_way or not (called := self._called(name)):
            return target
        if others := [path for path in called if path not in self.giving_way]:
            return _pick(others)
        return target if target.path in called else _pick(called)

    def _resolve(self, name: str, source: str) -> Target:
        if not name:
            return Target(source or None)
        folded = fold(name)
        if "." in folded or "/" in folded:
            is_file = self._is_other_file(folded)
            attachment = is_file or bool(_ATTACHMENT(folded))
            if not (is_file and "." in folded[folded.rfind("/") + 1 :]):
                for stem in dict.fromkeys((without_md(name), name)):
                    if found := self._as_file(stem, source):
                        return found
            if attachment:
                return Target(None, attachment=True)
        elif paths := self._by_name.get(folded):
            return Target(paths[0]) if len(paths) == 1 else self._as_file(name, source) or _pick(paths)
        elif self._is_other_file(folded):
            return Target(None, attachment=True)
        if name not in self._labelled:
            self._labelled[name] = self._as_label(name)
        if target := self._labelled[name]:
            return target
        return Target(None) if (plain := without_query(name)) == name else self.resolve(plain, source)

    def only_file_called(self, name: str) -> str | None:
        """The note that `name` means from anywhere, if it is the file name of that note alone."""
        paths = () if "." in (folded := fold(name)) else self._by_name.get(folded, ())
        return paths[0] if name and len(paths) == 1 and paths[0] not in self.giving_way else None

    def resolve_with_id(self, name: str, source: str, note_id: str) -> Target:
        """The same for a link with a `target_id`, which chooses among all the notes that the name fits."""
        target = self.resolve(name, source)
        if not (note_id and target.path) or self.notes[target.path].id == note_id:
            return target
        fitting = list(dict.fromkeys([target.path, *target.candidates, *self._called(name)]))
        if len(fitting) == 1 or self._is_from_root(name):
            return target
        fitting.sort(key=lambda path: self.notes[path].id != note_id)
        return Target(fitting[0], candidates=tuple(fitting))

    def _called(self, name: str) -> list[str]:
        """The notes that have it as their file name, title or alias, less those that the scripts would not find."""
        key, indexes = name_key(name), (self._by_name, self._by_title, self._by_alias)
        paths = [path for index in indexes for path in index.get(key, ()) if path not in self.giving_way]
        return list(dict.fromkeys([*paths, *self._by_any_name.get(key, ())]))

    def _is_from_root(self, name: str) -> bool:
        paths = self._by_path.get(name_key(name), ())
        return any(not (path in self.giving_way and is_scratch(path)) for path in paths)

    def is_in_full(self, name: str) -> bool:
        """Whether it is a note's path from the root, file name, title or alias, and not some other part of a path."""
        return self._is_from_root(name) or bool(self._called(name))

    def is_label(self, name: str, source: str) -> bool:
        """Whether only a title or an alias gives a note to `name`, which has been resolved from `source`."""
        return bool(self._labelled.get(name)) and not any(
            self._as_file(stem, source) for stem in (without_md(name), name)
        )

    def files_called(self, name: str) -> Sequence[str]:
        """Those that are not notes, and have the file name that ends `name`."""
        last = fold(name[name.rfind("/") + 1 :])
        return self._other_files.get(last) or self._other_files.get(without_query(last), ())

    def _files_ending(self, tail: str) -> Sequence[str]:
        """Of a folded tail of a path. Indexed, since a thousand folders may each have a `cover.png`."""
        if (last := tail[tail.rfind("/") + 1 :]) not in self._other_files:
            return ()
        if last not in self._tails:
            split = ((fold(path).split("/"), path) for path in self._other_files[last])
            self._tails[last] = filed(
                ("/".join(parts[i:]), path) for parts, path in split for i in range(len(parts))
            )
        return self._tails[last].get(tail, ())

    def file(self, name: str, source: str = "") -> str | None:
        """The path of the attachment that a link to `name` in the file at `source` means, if there is one."""
        path, plain = self._as_other_file(name, source), without_query(name)
        return path if path or plain == name else self._as_other_file(plain, source)

    def _as_other_file(self, name: str, source: str) -> str | None:
        if not self.files_called(name):
            return None
        folder = posixpath.dirname(source)
        nearby = beside(name, source)
        from_root = posixpath.normpath(name).lstrip("/")
        relative = name.startswith(("./", "../"))
        for wanted in (nearby,) if relative else (from_root, nearby):
            if paths := self._other_paths.get(fold(wanted)):
                return _closest(paths, wanted, lambda path: [path]).path
        if relative or name.startswith("/") or not (anywhere := self._files_ending(fold(from_root))):
            return None
        below = [path for path in anywhere if path.startswith(folder + "/")]
        return _closest(below or anywhere, from_root, lambda path: [path[-len(from_root) :]]).path

    def has_file(self, name: str, source: str) -> bool:
        """Whether `file` finds one, without the cost of choosing among namesakes."""
        return bool(self._files_ending(fold(name)) or self.file(name, source))

    def _is_other_file(self, folded: str) -> bool:
        parts = (part for part in folded.split("/") if part not in ("", ".", ".."))
        return not names_folder(folded) and bool(self._files_ending("/".join(parts)))

    def _as_file(self, stem: str, source: str) -> Target | None:
        if not stem or stem.rpartition("/")[2] in ("", ".", ".."):
            return None
        nearby = beside(stem, source)
        from_root = posixpath.normpath(stem).lstrip("/")
        relative = stem.startswith(("./", "../"))
        for wanted in (nearby,) if relative else (from_root, nearby):
            if paths := self._by_path.get(fold(wanted)):
                return _closest(paths, wanted, lambda path: [path[:-3]])
        if relative or stem[0] == "/":
            return None
        if from_root not in self._anywhere:  # kept, since a thousand notes may be called "index"
            self._anywhere[from_root] = self._as_tail(from_root)
        return self._anywhere[from_root]

    def _as_tail(self, tail: str) -> Target | None:
        paths = (self._by_tail if "/" in tail else self._by_name).get(fold(tail))
        parts = tail.count("/") + 1
        return (
            _closest(paths, tail, lambda path: ["/".join(path[:-3].split("/")[-parts:])]) if paths else None
        )

    def _as_label(self, name: str) -> Target | None:
        for label in dict.fromkeys((name, without_md(name))):
            if paths := self._by_title.get(fold(label)):
                return _closest(paths, label, lambda path: [self.title(path)])
            if paths := self._by_alias.get(fold(label)):
                return _closest(paths, label, lambda path: self.notes[path].aliases)
        return None

    def nearest(self, name: str, limit: int = 1, cutoff: int = CUTOFF) -> list[str]:
        """The paths of the notes whose name, title or alias is most like `name`."""
        self.asked_near.add(wanted := lookup_key(name))
        return self._near.nearest(wanted, limit, cutoff)

    def meant(self, name: str) -> Target:
        """What a NOTE argument means: an id, path, file name, title or alias."""
        if (name := _unbracketed(name)) in self.notes:
            return Target(name)
        paths = self.with_id(name)
        return _pick(paths) if paths else self.resolve(name.replace("\\", "/"))

    def find(self, name: str) -> str:
        """The path of the one note that it means."""
        target, name = self.meant(name), _unbracketed(name)
        if target.candidates:
            listed = "".join(f"\n  {path}" for path in target.candidates)
            raise Kg2rdfError(f'"{name}" could be several notes. Give one of these paths:{listed}')
        if target.path is None:
            near = self.nearest(name.rpartition(":")[2], 3, 50)
            listed = "".join(f"\n  {self.title(path)} ({path})" for path in near)
            hint = f" The nearest:{listed}" if near else " Give an id, path, file name, title or alias."
            raise Kg2rdfError(f'No note is called "{name}".{hint}')
        return target.path
