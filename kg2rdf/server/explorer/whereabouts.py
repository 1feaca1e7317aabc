"""The note that a name in an address means today, or else the notes to offer in its place."""

from collections.abc import Mapping

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import fold
from kg2rdf.core.notes.note import name_of
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.session.snapshot import Snapshot

_MOST_OFFERS = 20


def _offers(snapshot: Snapshot, problem: str, reasons: Mapping[str, str]) -> Json:
    names = snapshot.names
    paths = [path for path in reasons if path in names.notes]
    offers = [
        {"title": names.title(path), "path": path, "why": reasons[path]} for path in paths[:_MOST_OFFERS]
    ]
    return {"problem": problem, "offers": offers, "count": len(paths)}


def _namesakes(snapshot: Snapshot, path: str) -> list[str]:
    return sorted(other for other in snapshot.names.notes if fold(name_of(other)) == fold(name_of(path)))


def named(snapshot: Snapshot, name: str) -> Json:
    """Has a `path`, or a `problem` and `offers`."""
    names = snapshot.names
    try:
        path = names.find(name)
    except Kg2rdfError:
        if several := names.meant(name).candidates:
            return _offers(snapshot, f'"{name}" could be several notes.', dict.fromkeys(several, ""))
        near = names.nearest(name.rpartition(":")[2], 5, 50)
        return _offers(
            snapshot, f'No note is called "{name}".', dict.fromkeys(near, "It has a similar name.")
        )
    if name.lower().endswith(".md") and fold(name) != fold(path):
        return {"path": path, "notice": f"No note has the path {name}. This is {path}."}
    return {"path": path}


def departed(snapshot: Snapshot, path: str, leads: Mapping[str, str]) -> Json:
    namesakes = (other for other in _namesakes(snapshot, path) if other not in leads)
    reasons = {**leads, **dict.fromkeys(namesakes, "It has the same name, in another folder.")}
    problem = f"{path} is no longer in the vault. It was deleted, renamed or moved."
    return _offers(snapshot, problem, reasons) | {"gone": True}
