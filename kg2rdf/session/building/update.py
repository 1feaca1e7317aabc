"""Brings a dataset up to date by reading only the files that changed and the notes that link to them."""

from collections.abc import Iterable, Iterator

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, RDF
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.notes import map_note
from kg2rdf.core.notes.names import USES_KG_KEY, Names, keys_of, lookup_key
from kg2rdf.core.notes.note import Identity, parse_note
from kg2rdf.core.reasoning.entail import read_by
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.session.building.batch import as_terms, ntriples, record_of
from kg2rdf.session.building.checking import triples_of
from kg2rdf.session.cache.freshness import NoteRecord, digest
from kg2rdf.session.cache.state import CacheState, with_edits
from kg2rdf.session.cache.stores import GraphStore
from kg2rdf.session.files import Files

_TYPE = f"{RDF}type"


def _too_many(count: int, state: CacheState) -> bool:
    """Whether building afresh, with workers and a bulk load, is the quicker way."""
    return count > max(500, len(state.stamps) // 6)


def _term(triple: ox.Triple) -> str:
    return triple.object.value if triple.predicate.value == _TYPE else triple.predicate.value  # type: ignore[union-attr]


def _subjects(record: NoteRecord) -> set[str]:
    """Of a note's shared triples."""
    return {line.partition(" ")[0] for line in record[2].split("\n") if line}


def _still_said(state: CacheState, subjects: set[str]) -> Iterator[str]:
    """The shared triples about these, by any note."""
    for _, _, shared in state.records.values():
        if shared:
            yield from (line for line in shared.split("\n") if line[: line.find(" ")] in subjects)


def _changed_keys(state: CacheState, before: Iris, after: Iris, paths: Iterable[str]) -> set[str]:
    """The names and ids whose meaning may differ."""
    keys = {lookup_key(path) for path in set(before.names.others).symmetric_difference(after.names.others)}
    if before.names.uses_kg != after.names.uses_kg:
        keys.add(USES_KG_KEY)
    ids, declared = set(), set()
    for path in paths:
        old, new = state.identities.get(path), after.names.notes.get(path)
        for identity in (old, new) if old != new else ():
            if identity:
                keys |= keys_of(path, identity)
                ids.add(identity.id or "")
                declared.add(after.absolute(identity.declared))
    # The first of the notes that share an id has its IRI, so theirs can change too.
    for twins in (*map(after.names.with_id, ids), *(after.declaring.get(iri, ()) for iri in declared)):
        keys.update(key for twin in twins for key in keys_of(twin, after.names.notes[twin]))
    return keys


def update(store: GraphStore, files: Files) -> Iris | None:
    """The vault's names once the dataset is current, or None if it has to be built afresh."""
    state, settings, listed, others = store.state, files.settings, files.stamps(), files.on_disk.others
    assert state is not None
    before = state.iris(settings.base)
    gone = state.stamps.keys() - listed.keys()
    notes: dict[str, tuple[NoteFacts, bytes]] = {}

    def read(path: str, unless: bytes | None = None) -> None:
        data = files.load(path)
        if (content := digest(data)) != unless:
            notes[path] = NoteFacts(parse_note(path, data, settings.limits), state.model.schema), content

    def read_again(paths: Iterable[str]) -> bool:
        """False if one of them was edited since the scan."""
        for path in set(paths).difference(gone, notes):
            read(path)
            if notes[path][1] != state.records[path][0]:
                return False
        return True

    stamps = {p: files.trusted(stamp) for p, stamp in listed.items() if state.stamps.get(p) != stamp}
    for path in stamps:
        read(path, unless=state.records[path][0] if path in state.records else None)
        if _too_many(len(notes) + len(gone), state):
            return None

    after, keys = before, set()
    read_now: dict[str, Identity] = {path: facts.identity() for path, (facts, _) in notes.items()}
    if gone or state.others != others or any(state.identities.get(p) != new for p, new in read_now.items()):
        identities = {path: read_now.get(path) or state.identities[path] for path in sorted(listed)}
        after = Iris(settings.base, Names(identities, others))
        changed = _changed_keys(state, before, after, [*gone, *notes])
        keys = {line for key in changed for line in key.split("\n")}
        linking = [p for p, record in state.records.items() if not keys.isdisjoint(record[1].split("\n"))]
        if _too_many(len(linking), state) or not read_again(linking):
            return None
    # What a note said of another, in JSON-LD, that one may say too.
    was_read = [
        state.records[p] for p in (*gone, *notes) if p in state.records and state.model.schema.contexts
    ]
    said_of = {before.path(subject[1:-1]) for record in was_read for subject in _subjects(record)}
    if not read_again(filter(None, said_of)):
        return None
    if notes or gone:
        with store.writing() as dataset:
            if dataset.is_reference:
                return None
            _rewrite(dataset, state, before, after, notes, gone)
        state.checked.inconsistent = None
    state.contents.note_edits(stamps, [*notes, *gone])
    worded = state.checked.worded
    for path in [*notes, *gone, *(p for p, (_, _, suggests, _) in worded.items() if suggests and keys)]:
        worded.pop(path, None)
    state.stamps = {path: stamp for path, stamp in (state.stamps | stamps).items() if path not in gone}
    state.identities, state.others, state.dirty = dict(after.names.notes), others, True
    return after


def _rewrite(
    dataset: Dataset,
    state: CacheState,
    before: Iris,
    after: Iris,
    notes: dict[str, tuple[NoteFacts, bytes]],
    gone: set[str],
) -> None:
    old: set[ox.Triple] = set()
    released: set[str] = set()
    for path in (*gone, *notes):
        if path in state.records:
            old.update(triples_of(dataset, before.of(path)))
            released.update(state.records.pop(path)[2].split("\n"))
            state.checked.notes |= {before.of(path), before.minted(path)}
    text, scope = [], as_terms(state.scope)
    for path, (facts, content) in notes.items():
        mapped = map_note(facts, after)
        state.records[path] = record_of(content, mapped)
        state.checked.notes |= {after.of(path), after.minted(path)}
        text.append(ntriples(mapped.within(scope)))
    if released - {""}:
        released.difference_update(*(record[2].split("\n") for record in state.records.values() if record[2]))
    old.update(from_ntriples("\n".join(released)))
    new = set(from_ntriples("".join(text)))
    if has_context := bool(state.model.schema.contexts):
        said = from_ntriples("\n".join(_still_said(state, {str(triple.subject) for triple in old})))
        new.update(t for t in said if state.scope is None or _term(t) in state.scope)

    removed = old - new
    dataset.remove(removed, ASSERTED)
    # JSON-LD keeps a number as written. The store does not, so to remove 1.10 is to remove 1.1.
    added = [t for t in (new if has_context else new - old) if not any(dataset.triples(ASSERTED, *t))]
    dataset.add(added, ASSERTED)
    state.data.note_edits(removed, added)
    state.exported.note_edits([*removed, *added])
    state.checked.terms.update(map(_term, [*removed, *added]))
    read = set(read_by(dataset, state.model.rules, [*removed, *added]))
    state.unreasoned = with_edits(state.unreasoned, read & removed, read.intersection(added))
