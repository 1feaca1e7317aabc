"""Chooses between the two engines."""

from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.oxigraph import OxigraphDataset


def new_dataset(engine: str, base: str) -> Dataset:
    """An empty dataset in memory."""
    if engine == "reference":
        from kg2rdf.core.store.reference import RdflibDataset

        return RdflibDataset(base)
    return OxigraphDataset(base)
