"""Makes one change of the triples that state one fact, such as a field, its edge, its link and its mapped term."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kg2rdf.base.terms import FIELD, KG, OWL, REL, SKOS, A, field_iri, type_iri
from kg2rdf.changes.facts import ID, Fact, Facts
from kg2rdf.changes.result import Change
from kg2rdf.core.mapping.statements import LABEL, kg

_LINKS = (kg.related, kg.linksTo, kg.attaches)
_OWN = (*(f"<{space}" for space in (REL, FIELD, KG)), LABEL, f"<{SKOS}altLabel>", f"<{OWL}deprecated>", A, ID)


@dataclass
class _Line:
    fact: Fact
    also: dict[str, bool] = field(default_factory=dict)
    """Each other predicate, and whether that triple is inferred."""

    @property
    def predicates(self) -> set[str]:
        return {self.fact.predicate, *self.also}


def _rank(fact: Fact) -> tuple[object, ...]:
    """The statement that is nearest to what the user wrote comes first, and takes in the others."""
    predicate, value = fact.predicate, fact.value
    if predicate in _LINKS:
        place = 7 + _LINKS.index(predicate)
    elif fact.inferred:
        place = 5 if predicate.startswith(_OWN) else 6
    elif not predicate.startswith(_OWN):
        place = 3 if value.items else 4
    else:
        place = 0 if value.items else 1 if predicate.startswith((f"<{REL}", A)) else 2
    return place, predicate, value.text, fact.metadata.text if fact.metadata else ""


def _is_mapping(fact: Fact) -> bool:
    return fact.value.key.startswith("{")


def _restates(fact: Fact, line: _Line, facts: Facts) -> bool:
    """Whether a fact with the same value as a line's, or with one of its items, says the same."""
    first, predicate = line.fact, fact.predicate
    if predicate in _LINKS:
        return first.predicate in _LINKS or not first.inferred
    if fact.metadata or not first.holds:
        return False
    if predicate in line.predicates:  # an item of a list, or a nested value with what is inferred of it
        return fact.inferred != first.inferred or (bool(first.value.items) and not fact.value.items)
    if predicate.startswith(_OWN):
        keys = {f"<{field_iri(one.field)}>" for one in (fact, first) if one.field}
        return not fact.inferred and not keys.isdisjoint((predicate, first.predicate))
    feeders = {
        f"<{iri}>" for iri, backwards in facts.version.model.rules.feeders(predicate[1:-1]) if not backwards
    }
    if fact.inferred or len(feeders) > 1:
        if not feeders.isdisjoint(line.predicates):
            return True
        if fact.inferred:
            return False
    # A context does not say which key gave a triple, so the value has to.
    return bool(facts.version.model.schema.contexts) and first.predicate.startswith(_OWN)


def _folded(changed: Iterable[Fact], facts: Facts) -> list[_Line]:
    lines: list[_Line] = []
    by_gist: dict[frozenset[str], list[_Line]] = {}
    by_leaf: dict[str, list[_Line]] = {}
    for fact in sorted(changed, key=_rank):
        value, hosts = fact.value, by_gist.get(fact.value.gist, [])
        if fact.predicate == kg.type:
            hosts = by_gist.get(frozenset([type_iri(value.plain or "")]), [])
        else:
            if fact.predicate in _LINKS:
                hosts = by_leaf.get(next(iter(value.gist), ""), [])
            elif not (hosts or fact.inferred or fact.predicate.startswith(_OWN)) and _is_mapping(fact):
                # A context may read only some of a mapping's keys.
                near = by_leaf.get(min(value.gist, default=""), [])
                hosts = [
                    line for line in near if _is_mapping(line.fact) and value.gist <= line.fact.value.gist
                ]
            hosts = [line for line in hosts if _restates(fact, line, facts)]
        if hosts:
            local = facts.name(fact.predicate).rpartition(":")[2]
            namesakes = [line for line in hosts if facts.name(line.fact.predicate).endswith(f":{local}")]
            (namesakes or hosts)[0].also[fact.predicate] = fact.inferred
            continue
        lines.append(line := _Line(fact))
        for gist in {value.gist, *(item.gist for item in value.items)}:
            by_gist.setdefault(gist, []).append(line)
        for leaf in value.gist | (fact.metadata.gist if fact.metadata else set()):
            by_leaf.setdefault(leaf, []).append(line)
    return lines


def changes(kind: str, changed: Iterable[Fact], facts: Facts) -> list[Change]:
    """For facts of one subject that changed in one way. `facts` is the revision that has them."""
    found = []
    for line in _folded(changed, facts):
        fact, also = line.fact, sorted(line.also.keys() - {line.fact.predicate})
        words = [
            facts.name(fact.predicate),
            fact.value.text,
            *([fact.metadata.text] if fact.metadata else []),
        ]
        for verb, inferred in (("also", fact.inferred), ("implies", not fact.inferred)):
            outside = (term for term in also if line.also[term] == inferred and not term.startswith(_OWN))
            if names := ", ".join(map(facts.name, outside)):
                words.append(f"({verb} {names})")
        others = tuple(term[1:-1] for term in also)
        found.append(
            Change(kind, fact.predicate[1:-1], fact.value.plain, " ".join(words), fact.inferred, others)
        )
    return found
