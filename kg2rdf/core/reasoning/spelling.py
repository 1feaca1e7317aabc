"""Names in rules and axioms that may be misspelt. A rule that negates such a name would hold for everything."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from kg2rdf.base.errors import nearest
from kg2rdf.base.terms import FIELD, KG, REL, TYPE, A, Triple, compact
from kg2rdf.base.text import fold
from kg2rdf.core.reasoning.flat import with_whole_iris
from kg2rdf.core.reasoning.rules import Rules, Undeclared
from kg2rdf.core.store.tokens import iri_tokens

_OWN = tuple(f"<{namespace}" for namespace in (REL, TYPE, FIELD, KG))
_CLOSE = 80


def nearest_term(term: str, terms: Iterable[str]) -> str:
    """By the name alone, whatever its case and its namespace. Empty if none is near."""

    def name(iri: str) -> str:
        return fold(iri.rpartition("#")[2][:-1])

    named = {name(other): other for other in sorted(terms, reverse=True) if other != term}
    return "".join(named[found] for found in nearest(name(term), sorted(named), cutoff=_CLOSE))


def _in_rules(rules: Rules, prefixes: Mapping[str, str]) -> Iterator[tuple[str, str, bool]]:
    for rule in dict.fromkeys(rule.written for rule in rules.every_rule() if rule.written):
        text = with_whole_iris(rule.text, prefixes)
        for token in iri_tokens(text):
            line = rule.line or text.count("\n", 0, token.start) + 1
            yield token.text, f"{Path(rule.path).name}:{line}", True


def undeclared(
    rules: Rules,
    vocabulary: Sequence[Triple],
    files: Mapping[Path, Sequence[Triple]],
    prefixes: Mapping[str, str],
) -> Iterator[Undeclared]:
    """The vault's own terms that nothing declares or gives. Only the notes can show whether they are in use."""
    declared = {term for triple in vocabulary for term in triple if term.startswith(_OWN)}
    stated = [triple for triples in files.values() for triple in triples]
    known = declared | {
        s for s, p, o in stated if p == A and o.endswith(("#Class>", "ObjectProperty>", "typeProperty>"))
    }
    known |= {
        term for rule in rules.every_rule() if not getattr(rule, "says", ()) for p in rule.head for term in p
    }
    known |= {f"<{step.target}>" for step in rules.implications if step.source != step.target}
    known |= {
        *(f"<{wide}>" for wide in rules.subclasses),
        *(term for triple in rules.given for term in triple),
    }
    in_axioms = (
        (term, path.name, False) for path, triples in files.items() for triple in triples for term in triple
    )
    seen = {f"{namespace}>" for namespace in _OWN}
    for term, place, in_rule in (*_in_rules(rules, prefixes), *in_axioms):
        if term.startswith(_OWN) and term not in known and term not in seen:
            seen.add(term)
            meant = nearest_term(term, declared)
            yield Undeclared(term[1:-1], place, in_rule, meant and compact(meant[1:-1]))
