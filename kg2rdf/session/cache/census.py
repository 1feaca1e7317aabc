"""Counts the notes by type and by how validation treats them."""

from collections import Counter
from collections.abc import Callable

from kg2rdf.base.settings import Settings
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity

_Row = tuple[str, tuple[str, ...], bool, tuple[str, ...]]
"""Of a note: how it is treated, its types, whether it uses the kg format, and the keys that links can go by."""
CHECKED, TEMPLATE, PASSED_OVER, _NOT_CHOSEN = "checked", "template", "passed over", "not chosen"


class Census:
    """How many notes there are of each kind. It follows an edit without counting again."""

    def __init__(self, names: Names, settings: Settings, within: Callable[[str], bool], asked: object):
        self.asked = asked
        self._names, self._settings, self._within = names, settings, within
        self._has_unchecked = bool(settings.profile or settings.obsidian.template_folders)
        self._rows = {path: self._row(path, note) for path, note in names.notes.items()}
        self._followed = len(names.revised)
        self.counts = Counter(self._rows.values())

    def _row(self, path: str, note: Identity) -> _Row:
        treated = CHECKED if self._within(path) else _NOT_CHOSEN
        if self._has_unchecked and treated == CHECKED and self._settings.is_unchecked(path):
            treated = TEMPLATE if self._settings.obsidian.is_template(path) else PASSED_OVER
        return treated, note.types, note.uses_kg, tuple(dict(note.values)) if note.values else ()

    def catch_up(self) -> None:
        for path in self._names.revised[self._followed :]:
            if path in self._rows:
                self.counts -= Counter([self._rows.pop(path)])
            if note := self._names.notes.get(path):
                self._rows[path] = row = self._row(path, note)
                self.counts[row] += 1
        self._followed = len(self._names.revised)

    def treated(self, how: str) -> int:
        return sum(number for row, number in self.counts.items() if row[0] == how)

    @property
    def chosen(self) -> int:
        return len(self._rows) - self.treated(_NOT_CHOSEN)
