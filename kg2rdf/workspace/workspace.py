"""Runs jobs on a vault's current graph, from the cache where there is one and in memory where not."""

import contextlib
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from kg2rdf.base import progress
from kg2rdf.base.settings import Settings
from kg2rdf.base.text import count
from kg2rdf.mapping.iris import Iris
from kg2rdf.store.dataset import is_storage_failure
from kg2rdf.vault.names import Names
from kg2rdf.vault.scan import scan
from kg2rdf.workspace.cache import cache_folder, drop_orphans, locked
from kg2rdf.workspace.freshness import fingerprint
from kg2rdf.workspace.homes import DiskHome, Home, MemoryHome
from kg2rdf.workspace.model import Scope
from kg2rdf.workspace.snapshot import Snapshot
from kg2rdf.workspace.update import update

T = TypeVar("T")


def everything(_: object) -> None:
    return None


class Workspace:
    def __init__(self, settings: Callable[[], Settings]):
        self.settings = settings
        """Read afresh for each job, so that an edit to kg2rdf.toml counts."""
        self._memory = MemoryHome()
        self._turn = threading.RLock()
        self._told: set[str] = set()

    def read(self, job: Callable[[Snapshot], T], scope: Scope = everything) -> T:
        """The result of `job` on the vault as it is now.

        The job holds the cache's lock, and runs again if the cache turns out to be damaged: it must
        not write anything, wait for anyone, or return something lazy. `scope` names the properties
        and classes that it reads, so that a first build in memory can leave the rest out.
        """
        with self._turn:
            settings = self.settings()
            mark = fingerprint(settings)
            try:
                if settings.engine == "fast" and (folder := cache_folder(settings)):
                    with locked(folder / "lock"):
                        return self._from_cache(folder, settings, mark, job)
            except (OSError, RuntimeError) as error:
                if not isinstance(error, OSError) and not is_storage_failure(error):
                    raise
                reason = getattr(error, "strerror", None) or error
                self._tell(f"The cache in {settings.cache_dir} cannot be used ({reason}). Working in memory.")
            return job(self._current(self._memory, settings, mark, scope))

    def _tell(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            progress.notice(message)

    def _from_cache(self, folder: Path, settings: Settings, mark: bytes, job: Callable[[Snapshot], T]) -> T:
        with contextlib.closing(DiskHome(folder, settings, mark)) as home:
            while True:
                reused = home.state is not None
                try:
                    try:
                        return job(self._current(home, settings, mark, everything))
                    finally:
                        home.save()
                except (OSError, RuntimeError) as error:
                    if not isinstance(error, OSError) and not is_storage_failure(error):
                        raise
                    failure = OSError(getattr(error, "strerror", None) or str(error))
                home.wipe()  # outside the handler, whose traceback keeps the store open
                if not reused:
                    raise failure
                self._tell("The cache was damaged, and is being rebuilt.")

    def _current(self, home: Home, settings: Settings, mark: bytes, scope: Scope) -> Snapshot:
        scanned_ns = time.time_ns()
        listing = scan(settings.root, settings.exclude)
        state, iris = home.state, None
        if state and state.fingerprint == mark:
            if state.scope is None or ((needed := scope(state.model)) is not None and needed <= state.scope):
                iris = update(home, settings, listing, scanned_ns)
            else:
                scope = everything  # a second kind of job: more are likely to follow
        if iris is None:
            from kg2rdf.workspace.build import build, build_on_disk

            del state
            if isinstance(home, DiskHome):
                drop_orphans(home.folder.parent)
                build_on_disk(home, settings, mark, listing, scanned_ns)
            else:
                home.dataset = home.state = None
                home.dataset, home.state = build(settings, mark, listing, scanned_ns, scope)
            assert home.state is not None
            iris = Iris(settings.base, Names(home.state.identities, home.state.others))
        snapshot = Snapshot(settings, home, iris, listing.warnings)
        if problems := snapshot.model.ontology.problems:
            where = f"{snapshot.model.ontology.path} has {count(len(problems), 'problem')}"
            self._tell(f"{where}. `kg2rdf ontology check` says what to mend.")
        return snapshot
