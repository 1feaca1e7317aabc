"""Follows the files on disk, in a thread of its own, since not every editor can."""

import itertools
import os
import threading
from collections.abc import Callable

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.obsidian import SETTINGS_FILES
from kg2rdf.base.settings import Settings
from kg2rdf.core.notes.scan import Listing, Stamp, scan, stamp_of
from kg2rdf.session.watch import changes


def _set_up(settings: Settings) -> dict[str, Stamp | None]:
    """The files that are not notes and bear on the findings. They may be outside the vault."""
    files = [settings.config.path, settings.ontology, settings.baseline, *settings.axioms, *settings.rules]
    files += [*settings.shapes, *settings.data, *(context.file for context in settings.contexts)]
    stamps: dict[str, Stamp | None] = {}
    for file in map(str, filter(None, [*files, *(settings.root / name for name in SETTINGS_FILES)])):
        try:
            stamps[file] = stamp_of(os.stat(file))
        except OSError:
            stamps[file] = None
    return stamps


class Follower:
    """Make it before the session first lists the files, so that no change falls between the two.

    The watch asks every few seconds for all files to be looked at. That is done here, and only a difference
    is passed on, because the session's thread has keystrokes to answer.
    """

    def __init__(self, settings: Callable[[], Settings], changed: Callable[[list[str] | None], None]):
        self._settings, self._changed = settings, changed
        self._stamps = _set_up(settings())
        self._listing = self._scan()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def _scan(self) -> Listing:
        settings = self._settings()
        try:
            return scan(settings.root, settings.exclude)
        except Kg2rdfError:  # the session meets it too, and reports it
            return Listing()

    def _compare_notes(self) -> None:
        before = self._listing
        self._listing = now = self._scan()
        if before.warnings != now.warnings:
            self._changed(None)
        elif before != now:
            notes = {path for path, _ in before.notes.items() ^ now.notes.items()}
            self._changed([*notes, *set(before.others).symmetric_difference(now.others)])

    def _compare_set_up(self) -> None:
        before = self._stamps
        self._stamps = now = _set_up(self._settings())
        if before != now:
            self._changed([self._settings().config.path.name])

    def _follow(self) -> None:
        while not self._stop.is_set():
            try:
                # The first comes before the watch begins, and the second covers that time.
                for paths in itertools.islice(changes(self._settings(), self._stop), 1, None):
                    if paths is None:
                        self._compare_set_up()
                        self._compare_notes()
                    else:
                        self._changed(paths)
            except (OSError, RuntimeError):  # the root has gone, and may come back
                self._compare_notes()
            self._stop.wait(2)
