"""The note that an address names."""

from kg2rdf.session.snapshot import Snapshot


def locate(snapshot: Snapshot, name: str) -> str:
    return snapshot.names.find(name)
