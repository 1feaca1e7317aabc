"""Brings a store up to date with the files: by the changes if they are few, or else afresh."""

from collections.abc import Collection

from kg2rdf.core.model import Scope
from kg2rdf.session.cache import stores
from kg2rdf.session.cache.folder import drop_orphans
from kg2rdf.session.cache.freshness import fingerprint
from kg2rdf.session.cache.indexes import Indexes
from kg2rdf.session.cache.state import CacheState
from kg2rdf.session.cache.stores import CacheStore, GraphStore, MemoryStore
from kg2rdf.session.files import Files
from kg2rdf.session.snapshot import Snapshot


def _differing(state: CacheState, files: Files) -> list[str]:
    if (known := state.stamps) == (listed := files.stamps()):
        return []
    return [*(p for p, stamp in listed.items() if known.get(p) != stamp), *(known.keys() - listed.keys())]


def _updated(store: GraphStore, files: Files, indexes: Indexes, paths: Collection[str] | None) -> bool:
    paths = _differing(indexes.state, files) if paths is None else paths
    if not paths and indexes.state.others == files.on_disk.others:
        return True
    from kg2rdf.session.building.update import update  # only a change needs the mapping

    return update(store, files, indexes, paths)


def from_memory(
    store: MemoryStore, files: Files, scope: Scope | None, paths: Collection[str] | None
) -> Snapshot:
    """`paths` are the only notes that may have changed since the last snapshot, if that is known."""
    mark, settings = fingerprint(files.settings), files.settings
    scope = None if settings.data else scope  # its axioms can make any property feed any other
    if (state := store.state) and state.fingerprint == mark:
        indexes = store.indexes or Indexes(state, settings)
        if not state.holds(scope):
            scope = None  # this job needs other properties than the last did, so load them all
        elif _updated(store, files, indexes, paths):
            return Snapshot(files, store, indexes)
        del indexes  # they hold the old state
    from kg2rdf.session.building.build import build

    store.dataset = store.state = store.indexes = state = None  # so that two graphs are never held at once
    store.dataset, store.state = build(files, mark, scope)
    return Snapshot(files, store, Indexes(store.state, settings))


def from_cache(store: CacheStore, files: Files, scope: Scope | None, needs_store: bool) -> Snapshot:
    """Unless the job `needs_store`, a new cache has none, and the job gets the triples of its `scope` in memory.

    The first job to need the store builds the cache again, whole.
    """
    state, settings = store.state, files.settings
    if state and (state.is_stored or not needs_store):
        indexes = Indexes(state, settings)
        if _updated(store, files, indexes, None):
            return Snapshot(files, store, indexes)
    from kg2rdf.session.building.on_disk import build_on_disk, build_without_store

    drop_orphans(store.folder.parent)
    was_put_off = state and not state.is_stored  # only once: whoever comes back with an edit will bring more
    is_large = len(files.on_disk.notes) >= stores.LARGE_VAULT
    if scope and is_large and not (needs_store or was_put_off) and not settings.data:
        state = build_without_store(store, files, scope)
    else:
        state = build_on_disk(store, files)
    return Snapshot(files, store, Indexes(state, settings))
