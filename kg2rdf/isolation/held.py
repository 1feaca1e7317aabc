"""A vault's graph held in memory, which changes only when it is told to."""

import contextlib
import dataclasses
import hashlib
import time
from collections.abc import Callable
from typing import TypeVar

from kg2rdf.api.vault import Vault
from kg2rdf.base.settings import Settings
from kg2rdf.reasoning.reach import ClosureTooLarge
from kg2rdf.workspace.checking import refresh_results
from kg2rdf.workspace.freshness import digest
from kg2rdf.workspace.model import Scope
from kg2rdf.workspace.snapshot import Snapshot
from kg2rdf.workspace.workspace import Workspace, everything

T = TypeVar("T")

_QUIET_SECONDS = 0.05
_SETTLE_SECONDS = 0.3
_REFILL_SECONDS = 1.0


class _Still(Workspace):
    """Hands every job the same snapshot."""

    def __init__(self, snapshot: Snapshot):
        super().__init__(lambda: snapshot.settings)
        self._snapshot = snapshot

    def read(self, job: Callable[[Snapshot], T], scope: Scope = everything) -> T:
        return job(self._snapshot)


class VaultOver(Vault):
    """The Python API on a workspace that is already made."""

    def __init__(self, workspace: Workspace):
        self.root, self._workspace = workspace.settings().root, workspace


def _version(snapshot: Snapshot) -> str:
    state = snapshot.state
    notes = sorted((path, record[0]) for path, record in state.records.items())
    parts = (state.fingerprint, snapshot.settings.config.text, notes, state.others, snapshot.warnings)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


class HeldGraph:
    def __init__(self, settings: Callable[[], Settings], validate: bool):
        self._validate = validate
        self._workspace = Workspace(lambda: dataclasses.replace(settings(), cache_dir=None))
        self._version = ""
        self._filled: set[str] = set()
        self.vault: Vault | None = None
        """As it was at the last `refresh`, if that went well."""

    def _settled(self) -> Snapshot:
        """An editor empties a file before it fills it, and a rename touches many: wait a little for the rest."""
        began, empty = None, digest(b"")
        while True:
            snapshot = self._workspace.read(lambda snapshot: snapshot)
            before, self._version = self._version, _version(snapshot)
            records, began = snapshot.state.records, began or time.monotonic()
            emptied = any(record[0] == empty and path in self._filled for path, record in records.items())
            patience = _REFILL_SECONDS if emptied else 0 if before in ("", self._version) else _SETTLE_SECONDS
            if time.monotonic() - began >= patience:
                self._filled = {path for path, record in records.items() if record[0] != empty}
                return snapshot
            time.sleep(_QUIET_SECONDS)

    def refresh(self) -> str:
        """Catch up with the files. The result differs whenever the vault does."""
        self.vault = None
        snapshot = self._settled()
        with contextlib.suppress(ClosureTooLarge):  # raised again for whoever needs the inferences
            snapshot.dataset()
        state, settings = snapshot.state, snapshot.settings
        if self._validate and settings.engine == "fast" and not state.checked.results:
            refresh_results(snapshot.home.readable(), state, settings, settings.links, tolerant=True)
        self.vault = VaultOver(_Still(snapshot))
        return self._version
