"""The graph that a sandbox holds: refreshed once the files have settled, and made ready for any job."""

import contextlib
import dataclasses
import hashlib
import time
from collections.abc import Callable

from kg2rdf.base.settings import Settings
from kg2rdf.core.reasoning.reach import ClosureTooLarge
from kg2rdf.session.building.checking import refresh_results
from kg2rdf.session.cache.freshness import digest
from kg2rdf.session.session import Session
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault, vault_over

_QUIET_SECONDS = 0.05
_SETTLE_SECONDS = 0.3
_REFILL_SECONDS = 1.0


def _version(snapshot: Snapshot) -> str:
    state = snapshot.state
    notes = sorted((path, record[0]) for path, record in state.records.items())
    parts = (state.fingerprint, snapshot.settings.config.text, notes, state.others, snapshot.warnings)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


class HeldGraph:
    def __init__(self, settings: Callable[[], Settings], validate: bool):
        self._validate = validate
        self._session = Session(lambda: dataclasses.replace(settings(), cache_dir=None))
        self._version = ""
        self._filled: set[str] = set()
        self.vault: Vault | None = None
        """As it was at the last `refresh`, if that went well."""

    def _settled(self) -> Snapshot:
        """An editor empties a file before it fills it, and a rename touches many: wait a little for the rest."""
        began, empty = None, digest(b"")
        while True:
            self._session.refresh()
            snapshot = self._session.read(lambda snapshot: snapshot)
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
            refresh_results(snapshot.store.readable(), state, settings, settings.links, tolerant=True)
        self.vault = vault_over(self._session)
        return self._version
