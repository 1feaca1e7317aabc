"""Runs checks of the product's own shapes on the whole graph."""

from collections.abc import Sequence

from kg2rdf.base.errors import ClosureTooLarge
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.reasoning.reach import cyclic_core, refuse_past, successors
from kg2rdf.core.shacl.checks import Result, run_check
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.validation.rulebook import Rule
from kg2rdf.session.cache.state import CacheState
from kg2rdf.session.processes import cores


def _on_cycles(dataset: Dataset, rule: Rule, limit: int) -> list[str]:
    """The only focus nodes that can break a shape about cycles. Its query would walk a long chain from every note."""
    edges = successors(dataset, rule.on_cycle_of)
    if rule.code == "KG513":
        return [f"<{node}>" for node, targets in edges.items() if node in targets]
    core = cyclic_core(edges)
    refuse_past(limit, core, "edges in a cycle", f"Break the cycle, pass --ignore {rule.code}")
    return [f"<{node}>" for node in core]


def run_whole(
    dataset: Dataset, state: CacheState, settings: Settings, wanted: Sequence[int], tolerant: bool
) -> dict[int, set[Result]]:
    """By the index of the check. With `tolerant`, one that is refused is left out."""
    book = state.model.rulebook
    results: dict[int, set[Result]] = {}
    scanned: dict[str, list[str]] = {}

    def run(n: int) -> None:
        rule = book.rules[book.checks[n].shape]
        try:
            nodes = _on_cycles(dataset, rule, settings.limits.transitive_pairs) if rule.on_cycle_of else None
            results[n] = run_check(dataset, book.checks[n], [ASSERTED], nodes, scanned)
        except ClosureTooLarge:
            if not tolerant:
                raise

    if len(wanted) > 20 and len(state.stamps) > 500:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(cores()) as pool:  # Oxigraph releases the GIL
            list(pool.map(run, wanted))
    else:
        for n in wanted:
            run(n)
    return results
