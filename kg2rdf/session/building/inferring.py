"""Keeps a store's inferences current, and its state true when a limit stops the reasoner."""

from collections.abc import Callable

from kg2rdf.base import progress
from kg2rdf.base.errors import ClosureTooLarge
from kg2rdf.base.settings import Limits
from kg2rdf.core.reasoning.entail import entail, entail_changes, keep, read_by, share
from kg2rdf.core.reasoning.rules import Rules
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.core.store.joined import with_graphs
from kg2rdf.session.cache.state import CacheState, DataState
from kg2rdf.session.cache.stores import GraphStore


def _write(store: GraphStore, job: Callable[[Dataset], bool | None]) -> bool | None:
    """An error that left `writing` would cost the whole cache, where only the inferences are in doubt."""
    with store.writing() as dataset:
        try:
            return job(dataset)
        except ClosureTooLarge as error:
            refusal = error.with_advice("")  # a copy, since its traceback would keep the store open
    raise refusal


def refresh_inferences(
    store: GraphStore,
    state: CacheState | DataState,
    rules: Rules,
    limits: Limits,
    joined: Callable[[Dataset], Dataset] = lambda dataset: dataset,
) -> None:
    """Of the vault, or where outside data is `joined` to it, of both."""

    def view(dataset: Dataset) -> Dataset:
        return with_graphs(joined(dataset), rules.contents)

    assert store.state is not None
    progress.step("Reasoning")
    edits, state.unreasoned, store.state.dirty = state.unreasoned, None, True
    is_current = False
    if edits is not None and not store.readable().is_reference:
        changed = read_by(view(store.readable()), rules, from_ntriples("".join(edits)))
        is_current = not changed or bool(
            _write(store, lambda d: entail_changes(view(d), rules, changed, limits))
        )
    if not is_current:
        conclusions = entail(view(store.readable()), rules, limits)

        def replace(dataset: Dataset) -> None:
            keep(view(dataset), conclusions)
            share(view(dataset), rules, limits)

        _write(store, replace)
    state.unreasoned = {}
