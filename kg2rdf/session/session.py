"""The session: the one way in which every command and server reaches a vault's graph."""

import contextlib
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import is_note, is_vault_path
from kg2rdf.base.settings import Settings
from kg2rdf.session.cache.folder import cache_folder, locked
from kg2rdf.session.files import Files, list_files
from kg2rdf.session.notices import on_setup

if TYPE_CHECKING:  # a search has a session too, and needs none of the graph's code
    from kg2rdf.core.model import Scope
    from kg2rdf.session.cache.stores import CacheStore, MemoryStore
    from kg2rdf.session.snapshot import Snapshot

T = TypeVar("T")


class Session:
    """Gives jobs a snapshot of one vault. Threads may share it.

    At first it looks at every file for each job, and keeps the graph in the cache. A program that follows
    the files itself, such as a watcher, a server or an editor, calls `refresh`. From then on the graph is
    in memory, and stands still between one `refresh` or `lay_over` and the next. An edit then costs only what
    it touches, and changes the snapshot's names in place.
    """

    def __init__(self, load_settings: Callable[[], Settings]):
        self.load_settings = load_settings
        """Called again for each look at the files, so that an edit to kg2rdf.toml counts."""
        self._turn = threading.RLock()
        self._told: set[str] = set()
        self._unsaved: dict[str, bytes] = {}
        self._memory: MemoryStore | None = None
        self._held_files: Files | None = None
        self._held: Snapshot | None = None
        self._unseen: set[str] | None = None
        """The paths that were looked at since the graph in memory last caught up. None for all."""

    def __reduce__(self) -> tuple[type["Session"], tuple[Callable[[], Settings]]]:
        """A copy, such as one sent to another process, starts afresh on the same vault."""
        return Session, (self.load_settings,)

    def settings(self) -> Settings:
        return self._held_files.settings if self._held_files else self.load_settings()

    def tell(self, message: str) -> None:
        """Give a notice, once in the session's life."""
        if message not in self._told:
            self._told.add(message)
            progress.notice(message)

    def tell_cache_unusable(self, settings: Settings, error: Exception) -> None:
        reason = getattr(error, "strerror", None) or error
        self.tell(f"The cache in {settings.cache_dir} cannot be used ({reason}). Working in memory.")

    def refresh(self, paths: Iterable[str] | None = None) -> None:
        """Catch up with these paths, which are taken from the root, or else with every file."""
        with self._turn:
            self._look(None if paths is None else list(paths))

    def _look(self, on_disk: list[str] | None, laid_over: Iterable[str] = ()) -> None:
        """At these paths, or with None at every file. After a look that fails, the next is at every file."""
        before = None if on_disk is None else self._held_files
        self._held_files = self._held = None
        self._held_files = list_files(self.load_settings(), self._unsaved, before, on_disk or ())
        if before and before.on_disk is self._held_files.on_disk and self._unseen is not None:
            self._unseen.update(on_disk or (), laid_over)
        else:
            self._unseen = None

    def lay_over(self, path: str, text: str | None) -> None:
        """Let the graph take `text` for the note at `path`, or its file again if that is None.

        The text is written nowhere, not even to the cache. Edits and search still read the file.
        """
        if not (is_note(path) and is_vault_path(path)):
            raise Kg2rdfError("Only a note can have unsaved text. Give its path from the root.", path)
        with self._turn:
            self._unsaved.pop(path, None)
            if text is not None:
                self._unsaved[path] = text.encode("utf-8", "replace")
            self._look([path] if text is None else [], [path])

    def read(
        self, job: "Callable[[Snapshot], T]", scope: "Scope | None" = None, *, needs_store: bool = True
    ) -> T:
        """The result of `job` on a snapshot.

        The job may hold the cache's lock, and runs again if the cache turns out to be damaged or to lack its
        store: it must not write anything, wait for anyone, or return something lazy. `scope` names the properties
        and classes that it reads, so that a first build in memory can leave the rest out. Without
        `needs_store`, the job can usually answer from what else the cache keeps, so the store's writing may wait.
        """
        from kg2rdf.session.cache.stores import CacheStore, MemoryStore
        from kg2rdf.session.catching_up import from_memory

        with self._turn:
            settings, memory = self.settings(), self._memory or MemoryStore()
            self._memory = memory
            if not self._held:
                self._look_at_rules(settings)
            if self._held_files:
                if not (self._held and self._held.state is memory.state and self._held.state.holds(scope)):
                    self._held = None  # so that its graph can be freed before another is built
                    snapshot = from_memory(memory, self._held_files, scope, self._unseen)
                    memory.indexes, self._unseen = snapshot.indexes, set()
                    self._held = self._with_notices(snapshot)
                return job(self._held)
            try:
                if settings.engine == "fast" and not self._unsaved and (folder := cache_folder(settings)):
                    with locked(folder / "lock"), contextlib.closing(CacheStore(folder, settings)) as cache:
                        return self._read_cache(cache, settings, job, scope, needs_store)
            except OSError as error:
                self.tell_cache_unusable(settings, error)
            memory.indexes = None
            return job(
                self._with_notices(from_memory(memory, list_files(settings, self._unsaved), scope, None))
            )

    def _look_at_rules(self, settings: Settings) -> None:
        for path in settings.rules:
            settings.require_file("rules", path)
        for notice in settings.on_unmatched("rules"):
            self.tell(notice)

    def _read_cache(
        self,
        cache: "CacheStore",
        settings: Settings,
        job: "Callable[[Snapshot], T]",
        scope: "Scope | None",
        needs_store: bool,
    ) -> T:
        """Raises OSError if even a new cache fails."""
        from kg2rdf.core.store.oxigraph import is_storage_failure
        from kg2rdf.session.cache.stores import StoreNeeded
        from kg2rdf.session.catching_up import from_cache

        while True:
            reused = cache.state is not None and cache.state.is_stored
            try:
                try:
                    snapshot = from_cache(cache, list_files(settings, {}), scope, needs_store)
                    return job(self._with_notices(snapshot))
                finally:
                    cache.save()
            except StoreNeeded:
                needs_store = True
                continue
            except (OSError, RuntimeError) as error:
                if not is_storage_failure(error):
                    raise
                failure = OSError(getattr(error, "strerror", None) or str(error))
            cache.wipe()  # outside the handler, whose traceback keeps the store open
            if not reused:
                raise failure
            self.tell("The cache was damaged, and is being rebuilt.")

    def _with_notices(self, snapshot: "Snapshot") -> "Snapshot":
        snapshot.tell = self.tell
        for notice in on_setup(snapshot):
            self.tell(notice)
        return snapshot
