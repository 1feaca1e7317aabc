"""Paths filed under keys, in a form that can follow an edit to one note."""

from collections.abc import Callable, Collection, Iterable, Mapping

from kg2rdf.core.notes.note import Identity

Notes = Iterable[tuple[str, Identity]]
Revisions = Mapping[str, tuple[Identity | None, Identity | None]]
"""By path: a note's identity before and after. None stands for no note."""


def filed(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """The paths by key. The pairs of one path come together."""
    index: dict[str, list[str]] = {}
    for key, path in pairs:
        if key not in index:
            index[key] = [path]
        elif index[key][-1] != path:
            index[key].append(path)
    return index


class NoteIndex(dict[str, list[str]]):
    """Each key's paths, in order. A note in `giving_way` is listed only where no other has the key."""

    def __init__(
        self,
        notes: Mapping[str, Identity],
        pairs: Callable[[Notes], Iterable[tuple[str, str]]],
        giving_way: Collection[str] = (),
    ):
        """`pairs` gives each key of some notes, with the note's path."""
        super().__init__(filed(pairs(notes.items())))
        self._pairs, self._giving_way = pairs, giving_way
        self._with_hidden: dict[str, list[str]] = {}
        for key in [key for key, paths in self.items() if len(paths) > 1]:
            self._file(key, self[key])

    def _file(self, key: str, paths: Iterable[str]) -> None:
        every = sorted(paths)
        self[key] = [path for path in every if path not in self._giving_way] or every
        self._with_hidden.pop(key, None)
        if not every:
            del self[key]
        elif len(self[key]) < len(every):
            self._with_hidden[key] = every

    def every(self, key: str) -> list[str]:
        """With those that give way."""
        return self._with_hidden.get(key) or self.get(key, [])

    def revise(self, revisions: Revisions) -> None:
        """`giving_way` must be current."""
        before = filed(self._pairs((path, old) for path, (old, _) in revisions.items() if old))
        after = filed(self._pairs((path, new) for path, (_, new) in revisions.items() if new))
        for key in before.keys() | after.keys():
            self._file(key, {*self.every(key)}.difference(before.get(key, ())).union(after.get(key, ())))
