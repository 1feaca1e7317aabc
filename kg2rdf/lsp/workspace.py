"""The vault as the editor sees it: one session, with the open notes laid over their files."""

import contextlib
import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import is_note, on_disk
from kg2rdf.base.settings import CONFIG_NAME, ConfigFile, Settings
from kg2rdf.base.text import decode
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.model import Model
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import load, parse_text
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.run import EditRun
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.index import NameIndex
from kg2rdf.lsp.places import Places
from kg2rdf.lsp.usage import Usage
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault

T = TypeVar("T")


class Workspace:
    """For one thread. Changes are only noted until `catch_up`, so that a burst of them costs one update.

    While the ontology or the configuration is broken there is no graph, and the last names and model stay.
    """

    def __init__(self, places: Places, open_vault: Callable[[Path], Vault], encoding: str):
        self.places = places
        self.encoding = encoding
        self.open: dict[str, Document] = {}
        self.settings = Settings(places.root, ConfigFile(places.root / CONFIG_NAME))
        self.names = Names({})
        self.model: Model | None = None
        self.index, self.usage = NameIndex(), Usage()
        self.fault: Kg2rdfError | None = None
        """Why there is no graph, if there is none."""
        self._open_vault = open_vault
        self._vault: Vault | None = None
        self._edited: set[str] = set()
        self._on_disk: set[str] | None = None
        """The paths to look at again, or None for all."""

    def edit(self, path: str, document: Document | None) -> None:
        """With None, the file is closed."""
        if document:
            self.open[path] = document
        else:
            self.open.pop(path, None)
        if is_note(path):
            self._edited.add(path)

    def changed_on_disk(self, paths: Collection[str] | None) -> None:
        self._on_disk = None if paths is None or self._on_disk is None else self._on_disk.union(paths)

    def load_settings(self) -> None:
        """Apart from a build, so that an ontology that fails is among the files that are followed."""
        with contextlib.suppress(Kg2rdfError):  # `catch_up` meets it too
            self.settings = (self._vault or self._open_vault(self.places.root)).session.load_settings()

    def catch_up(self, but_for: str | None = None) -> None:
        """Edits to the note `but_for` may wait."""
        # Typing in a note mends no ontology, and each try would start a build.
        if self._on_disk == set() and (self.fault or self._edited <= {but_for}):
            return
        on_disk = None if self.fault else self._on_disk
        try:
            self._vault = self._vault or self._open_vault(self.places.root)
            session = self._vault.session
            if on_disk != set():
                session.refresh(on_disk)
            for path in self._edited:
                session.lay_over(path, self.open[path].written if path in self.open else None)
            session.read(lambda snapshot: self._take(snapshot, on_disk))
            self.fault, self._edited = None, set()
        except Kg2rdfError as error:
            self.fault = Kg2rdfError(error.message, error.path, error.line)  # without its frames
            self.load_settings()
        self._on_disk = set()

    def _take(self, snapshot: Snapshot, on_disk: set[str] | None) -> None:
        changed = None if on_disk is None or snapshot.model is not self.model else on_disk | self._edited
        self.settings, self.names, self.model = snapshot.settings, snapshot.names, snapshot.model
        self.usage.catch_up(snapshot, self.index.catch_up(snapshot, changed, bool(on_disk)))

    @property
    def vault(self) -> Vault:
        """Raises the fault, if there is one."""
        if self.fault:
            raise Kg2rdfError(self.fault.message, self.fault.path, self.fault.line)
        assert self._vault
        return self._vault

    def read(self, job: Callable[[Snapshot], list[T]]) -> list[T]:
        """Nothing, while there is no graph."""
        return [] if self.fault else self.vault.session.read(job)

    def edit_run(self, drafted_as: type[NoteDraft] = NoteDraft) -> EditRun:
        """A dry run that reads the open files as the editor has them."""
        unsaved = {path: one.written.encode("utf-8", "replace") for path, one in self.open.items()}
        return EditRun(self.vault, True, drafted_as, unsaved)

    def uri(self, path: str) -> str:
        return self.open[path].uri if path in self.open else self.places.uri(path)

    def document(self, path: str) -> Document:
        """One that is neither open nor readable is empty."""
        if path in self.open:
            return self.open[path]
        is_file = os.path.isfile(on_disk(self.places.root, path))  # opening a pipe would wait for ever
        data = load(self.places.root, path, self.settings.limits) if is_file else b""
        return Document(
            path, self.uri(path), "" if isinstance(data, str) else decode(data).text, self.encoding
        )

    @property
    def schema(self) -> Schema:
        return self.model.schema if self.model else Schema({}, {}, frozenset())

    def facts(self, path: str, text: str) -> NoteFacts:
        return NoteFacts(parse_text(path, text, self.settings.limits), self.schema)
