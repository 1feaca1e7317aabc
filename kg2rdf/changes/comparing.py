"""`diff`: compares what two revisions say, subject by subject."""

from collections.abc import Iterator, Mapping

from kg2rdf.base import progress
from kg2rdf.base.git import repository_of
from kg2rdf.base.terms import field_iri
from kg2rdf.changes.facts import Fact, Facts
from kg2rdf.changes.folding import changes
from kg2rdf.changes.moves import paired
from kg2rdf.changes.result import ADDED, NOW_INFERRED, NOW_WRITTEN, REMOVED, Change, Diff, NoteDiff
from kg2rdf.changes.revisions import revisions
from kg2rdf.changes.versions import Version, read_versions
from kg2rdf.core.mapping.statements import kg
from kg2rdf.session.vault import Vault


def _triple(fact: Fact) -> tuple[str, str]:
    return fact.predicate, fact.value.key


def _as_written(fact: Fact) -> tuple[object, ...]:
    value = fact.value.key if fact.value.key[0] == '"' else fact.value.plain
    return fact.predicate, value, fact.inferred, fact.metadata and fact.metadata.key


def _order(change: Change) -> tuple[object, ...]:
    """What is written comes first, and a value that went is beside the one that came."""
    is_derived = change.inferred and change.kind in (ADDED, REMOVED)
    return is_derived, change.text.partition(" ")[0], change.kind != REMOVED, change.text


def _compared(old: Facts, new: Facts, was: str | None, now: str | None) -> tuple[Change, ...]:
    had, has = old.about(was) if was else {}, new.about(now) if now else {}
    went, came = [had[key] for key in had if key not in has], [has[key] for key in has if key not in had]
    # A note may take or give up an IRI that another names, which changes no triple of that other.
    same = set(map(_as_written, went)) & set(map(_as_written, came))
    went, came = (
        [f for f in side if f.value.plain is None or _as_written(f) not in same] for side in (went, came)
    )
    found = []
    for kind, inferred in ((NOW_INFERRED, True), (NOW_WRITTEN, False)):
        lost = {_triple(fact) for fact in went if fact.holds and fact.inferred != inferred}
        turned = [f for f in came if f.holds and f.inferred == inferred and _triple(f) in lost]
        triples = set(map(_triple, turned))
        # Its link and its field come and go with a written edge.
        for fact in [f for f in (went if inferred else came) if f.holds and _triple(f) in triples]:
            restating = (kg.linksTo, kg.related, f"<{field_iri(fact.field)}>")
            triples |= {(predicate, fact.value.key) for predicate in restating}
        went, came = ([f for f in side if not (f.holds and _triple(f) in triples)] for side in (went, came))
        found += changes(kind, turned, new)
    return tuple(sorted([*found, *changes(REMOVED, went, old), *changes(ADDED, came, new)], key=_order))


def _touched(old: Facts, new: Facts) -> set[str]:
    """The keys of the subjects whose triples differ at all. No other subject's facts can."""
    differing = set()
    before, after = old.version, new.version
    for one, other in ((before.written, after.written), (before.inferred, after.inferred)):
        differing |= {
            subject for subject in one.keys() | other.keys() if one.get(subject) != other.get(subject)
        }
    return {side.value(root).key for side in (old, new) for term in differing for root in side.roots(term)}


def _subjects(side: Facts) -> dict[str, str]:
    every = side.version.written.keys() | side.version.inferred.keys()
    return {side.value(subject).key: subject for subject in every if not side.is_part(subject)}


def _notes(old: Facts, new: Facts, moved: set[str]) -> Iterator[NoteDiff]:
    had, has = _subjects(old), _subjects(new)
    keys = _touched(old, new) | {new.value(f"<{new.iris.of(path)}>").key for path in moved}
    for number, key in enumerate(keys):
        progress.step("Comparing", number, len(keys))
        was, now = had.get(key), has.get(key)
        old_path, new_path = was and old.iris.path(was[1:-1]), now and new.iris.path(now[1:-1])
        side, subject = (new, now) if new_path or (now and not old_path) else (old, was)
        if subject is None:
            continue
        found, path = _compared(old, new, was, now), new_path or old_path
        if old_path and new_path and old_path != new_path:
            yield NoteDiff(new_path, new_path, subject[1:-1], "moved", old_path, found)
        elif found:
            status = "changed" if old_path == new_path or not path else ADDED if new_path else REMOVED
            yield NoteDiff(path, path or side.value(subject).text, subject[1:-1], status, None, found)


def _note_keys(version: Version, shared: Mapping[str, str]) -> dict[str, str]:
    """A declared IRI outlives its note: other notes may name it before the note comes or after it goes."""
    iris = version.iris
    alone = (path for path in iris.names.notes if path not in shared and iris.of(path) == iris.minted(path))
    return {**{path: f"/{path}" for path in alone}, **shared}


def _unreadable(side: Facts, other: Facts, listed: set[str | None]) -> Iterator[str]:
    """A note that does not parse says next to nothing, which must not pass for what its author meant."""
    version = side.version
    for path, note in sorted(version.iris.names.notes.items()):
        if note.unreadable and (path in listed or version.digests[path] != other.version.digests.get(path)):
            said = side.pairs(f"<{side.iris.of(path)}>")
            for reason in (side.value(term).plain for predicate, term in said if predicate == kg.unreadable):
                yield (
                    f"In {version.revision}: {path} does not parse ({str(reason).rstrip('.')}), "
                    "so its properties count as absent there."
                )


def diff(vault: Vault, before: str, after: str | None = None, *, infer: bool = True) -> Diff:
    """The statements that came and went between two git revisions, or between one and the working tree.

    `before` may be `A..B` or `A...B`. Each revision is read with its own ontology and settings.
    """
    settings = vault.session.settings()
    repository = repository_of(settings.root)
    first, second = chosen = revisions(repository, before, after)
    earlier, later, notices = read_versions(repository, settings, chosen, infer)
    pairs = paired(earlier, later)
    old = Facts(earlier, _note_keys(earlier, pairs))
    new = Facts(later, _note_keys(later, {path: path for path in pairs.values()}))
    moved = {now for was, now in pairs.items() if was != now}
    notes = sorted(_notes(old, new, moved), key=lambda note: (note.path is None, note.name, note.iri))
    listed = {note.path for note in notes}
    notices += [*_unreadable(old, new, listed), *_unreadable(new, old, listed)]
    if earlier.iris.base != later.iris.base:
        notices.append(
            f"The base changed from {earlier.iris.base} to {later.iris.base}, and the notes' IRIs too."
        )
    return Diff(str(first), second.name, str(first.commit), second.commit, tuple(notes), tuple(notices))
