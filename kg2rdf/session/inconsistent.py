"""Inconsistencies as findings."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, RDFS, A, Triple
from kg2rdf.core.model import Model
from kg2rdf.core.reasoning.rules import SELF_REFUTING, terms_of
from kg2rdf.core.validation.findings import Finding
from kg2rdf.session.snapshot import Snapshot

if TYPE_CHECKING:
    from kg2rdf.core.reasoning.inconsistency import Inconsistency
    from kg2rdf.session.places import Places

INCONSISTENT = "KG700"
REMEDY = "Change or remove one of those statements."
_MOST_LISTED = 40


def terms_read(model: Model) -> set[str] | None:
    """The properties and classes that the check reads, or None for all."""
    rules = model.rules
    if not (rules.can_fail() or model.schema.contexts):
        return set()
    label = (f"<{RDFS}label>", "")  # what a missing note is called by
    return terms_of({*rules.behind(rules.checked()), label})


def _can_fail(snapshot: Snapshot) -> bool:
    """With no axiom that could fail, only a note that is read as JSON-LD can say what refutes itself."""
    if snapshot.model.rules.can_fail():
        return True
    keys = SELF_REFUTING if snapshot.model.schema.contexts else ()
    patterns = ([ox.NamedNode(term[1:-1]) for term in key if term] for key in keys)
    return any(any(snapshot.store.readable().triples(ASSERTED, None, *terms)) for terms in patterns)


def _at_each_cause(snapshot: Snapshot, found: "Inconsistency", places: "Places") -> tuple[Finding, ...]:
    """The best place to report it comes first: in a note, and at a property rather than a type."""
    names = places.names([*found.terms, *(term for triple in found.written for term in triple)])
    written = {triple: places.of(triple) for triple in found.written}
    stated = [(" ".join(map(names.__getitem__, triple)), place) for triple, place in written.items()]
    applied = dict.fromkeys(filter(None, map(places.applied, found.steps)))
    causes = [f"{what} ({place})" for what, place in [*stated[:_MOST_LISTED], *applied]]
    causes += [f"and {len(stated) - _MOST_LISTED:,} more statements"] * (len(stated) > _MOST_LISTED)
    claim = " ".join(names.get(word, word) for word in found.says).replace(" ,", ",")
    message = f"{claim}. Because: {'; '.join(causes)}."
    last_first = reversed(written.items())
    in_notes = [
        place
        for triple, place in sorted(last_first, key=lambda item: item[0][1] == A)
        if place.path in snapshot.names.notes
    ]
    if not in_notes and any(place.path and not place.line for place in written.values()):
        return ()  # outside data is there to be looked up, and is not reported on
    anywhere = [place for _, place in (*stated, *applied) if place.path]
    return tuple(
        Finding("ERROR", INCONSISTENT, place.path or ".", message, place.line, REMEDY, places.text_at(place))
        for place in dict.fromkeys(in_notes[:_MOST_LISTED] or anywhere[:1])
        if not snapshot.settings.is_unchecked(place.path or "")
    )


def _find(snapshot: Snapshot) -> dict[Triple, tuple[Finding, ...]]:
    from kg2rdf.core.reasoning.workspace import Workspace

    space, rules = Workspace(snapshot.for_proofs(True)), snapshot.rules_with_data()
    if not any(space.has((rule.head[0][1], ""), [space.unseen]) for rule in rules.general if rule.says):
        return {}
    from kg2rdf.core.reasoning.inconsistency import inconsistencies
    from kg2rdf.session.places import Places

    places = Places(snapshot)
    return {
        found.steps[-1].triple: _at_each_cause(snapshot, found, places)
        for found in inconsistencies(space, rules)
    }


def _with_other_causes(
    snapshot: Snapshot, marks: list[Triple], within: Callable[[str], bool]
) -> Iterator[Finding]:
    """A note that is checked alone may cause the same inconsistency as another does."""
    from kg2rdf.core.reasoning.derivation import Prover
    from kg2rdf.core.reasoning.inconsistency import by_way_of
    from kg2rdf.core.reasoning.workspace import Workspace
    from kg2rdf.session.places import Places

    rules, places = snapshot.rules_with_data(), Places(snapshot)
    prover = Prover(Workspace(snapshot.for_proofs(True)), rules)

    def is_within(triple: Triple) -> bool:
        return any(map(within, places.notes_about(triple[0])))

    for mark in marks:
        if found := by_way_of(prover, rules, mark, is_within):
            yield from [
                finding for finding in _at_each_cause(snapshot, found, places) if within(finding.path)
            ][:1]


def inconsistent(snapshot: Snapshot, within: Callable[[str], bool]) -> Iterator[Finding]:
    """Each once, at a cause that is `within`."""
    if (found := None if snapshot.settings.data else snapshot.state.checked.inconsistent) is None:
        found = _find(snapshot) if _can_fail(snapshot) else {}
        if not (snapshot.settings.data or snapshot.rules.contents):
            snapshot.state.checked.inconsistent, snapshot.state.dirty = found, True
    first = {mark: next((one for one in placed if within(one.path)), None) for mark, placed in found.items()}
    yield from filter(None, first.values())
    if elsewhere := [mark for mark, finding in first.items() if finding is None]:
        yield from _with_other_causes(snapshot, elsewhere, within)
