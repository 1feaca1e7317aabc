"""Hints on a property, a class or a note that is in no triple."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

import pyoxigraph as ox

from kg2rdf.base.errors import nearest
from kg2rdf.base.terms import (
    FIELD,
    ITEM,
    KG,
    LINK_NAME,
    PART,
    RDFS,
    REL,
    SHAPE,
    SKOS,
    TYPE,
    edge_iri,
    field_iri,
    key_of,
    type_iri,
)
from kg2rdf.base.text import fold
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.ontology.model import canonical_edge
from kg2rdf.core.reasoning.spelling import nearest_term
from kg2rdf.session.hints.evidence import LABEL, Evidence
from kg2rdf.session.hints.query_conditions import RDF_TYPE, Constant

TAG = ox.NamedNode(f"{KG}tag")
CLOSE = 80
"""How alike two names must be, out of 100, for one to be offered in place of the other."""
_OWN_TERM = re.compile(r"urn:kg2rdf:\w+#.")
"""In any namespace, since that too may be misspelt."""
_OWN_PROPERTIES = {
    **dict.fromkeys(("tag", "tags"), TAG.value),
    **dict.fromkeys(("title", "name", "label"), f"{RDFS}label"),
    **dict.fromkeys(("alias", "aliases"), f"{SKOS}altLabel"),
    **dict.fromkeys(("link", "links", "outlinks"), f"{KG}linksTo"),
}


def _name(term: Constant) -> str:
    return key_of(re.split(r"[#/:]", term.value)[-1])


def _plain(name: str) -> str:
    """Without what tells `due date`, `due_date` and `dueDate` apart."""
    return re.sub(r"[\s_-]", "", fold(name))


def _plurals(name: str) -> set[str]:
    return {name, f"{name}s", f"{name}es", f"{name[:-1]}ies", *(["people"] if name == "person" else [])}


def _alike(term: Constant, choices: Iterable[ox.NamedNode]) -> list[ox.NamedNode]:
    """Those of the same name in any spelling or namespace, or else those of the nearest name."""
    wanted, named = _plain(_name(term)), [(_plain(_name(c)), c) for c in sorted(choices, key=str)]
    names = [name for name, _ in named]
    best = [name for name in names if name in _plurals(wanted) or wanted in _plurals(name)]
    best = [wanted] if wanted in best else best or nearest(wanted, names, cutoff=CLOSE - 5)
    return [choice for name, choice in named if name in best]


def offer(choices: Iterable[str]) -> str:
    """A sentence to append, or nothing."""
    few = list(dict.fromkeys(choices))[:3]
    return f" Did you mean {' or '.join(few)}?" if few else ""


def _only_inferred(graph: Evidence, term: Constant, is_class: bool) -> str:
    for premise in () if graph.infer else sorted(graph.column("premises", term=term), key=str):
        if graph.has(property=RDF_TYPE, value=premise) if is_class else graph.has(property=premise):
            given = f"only inference gives it, from {graph.show(premise)}"
            return f"No note states {graph.show(term)}: {given}. Ask again with inference on."
    return ""


def _other_properties(graph: Evidence, term: ox.NamedNode) -> list[ox.NamedNode]:
    name = _name(term)
    guesses = [_OWN_PROPERTIES.get(fold(name)), field_iri(name), edge_iri(name)]
    for rule in graph.ontology.all_fields() if graph.ontology else ():
        guesses += [field_iri(rule.name)] if name in rule.aliases else []
    found = [ox.NamedNode(iri) for iri in guesses if iri and graph.has(property=ox.NamedNode(iri))]
    # Listing the properties reads every triple, so it comes last.
    return found or _alike(term, graph.column("properties"))


def absent_property(graph: Evidence, term: ox.NamedNode) -> str:
    if graph.has(property=term):
        return ""
    if inferred := _only_inferred(graph, term, is_class=False):
        return inferred
    absent, ontology = f"No triple has the property {graph.show(term)}.", graph.ontology
    edge = (
        ontology and term.value.startswith((REL, FIELD)) and canonical_edge(ontology.canonical, _name(term))
    )
    if edge and term.value.startswith(REL):
        if (meant := ox.NamedNode(edge_iri(edge))) != term:
            return f"{absent} The graph has that edge type under its main name: write {graph.show(meant)}."
        if not graph.has(property=ox.NamedNode(field_iri(edge))):
            return graph.absence(f"{absent} The ontology has that edge type, but no note uses it.")
    elif edge and graph.has(property=(meant := ox.NamedNode(edge_iri(edge)))):
        return absent + offer([graph.show(meant)])
    if graph.only_slips and graph.has(subject=term):  # it is declared, and so no slip of the pen
        return ""
    return graph.absence(absent, offer(map(graph.show, _other_properties(graph, term))))


def _other_ways(graph: Evidence, name: str) -> Iterator[str]:
    """How notes that have no class may still say what they are."""
    names = _plurals(_plain(name))
    for key in (ox.NamedNode(field_iri(graph.type_field)), TAG):
        for held in graph.values(key):
            if held.kind == "text" and _plain(held.term.value) in names:
                yield f"{graph.show(key)} {graph.show(held.term)}"
    for title in (held.term for held in graph.values(LABEL) if _plain(held.term.value) in names):
        for key in graph.column("fields-to", title=title)[:1]:
            yield f"{graph.show(key)}/rdfs:label {graph.show(title)}"


def absent_class(graph: Evidence, term: Constant) -> str:
    if graph.has(property=RDF_TYPE, value=term):
        return ""
    if inferred := _only_inferred(graph, term, is_class=True):
        return inferred
    absent = f"Nothing has the class {graph.show(term)}."
    alike = _alike(
        term, (held.term for held in graph.values(RDF_TYPE) if isinstance(held.term, ox.NamedNode))
    )
    if not any(_plain(_name(other)) == _plain(_name(term)) for other in alike):
        if ways := offer(_other_ways(graph, _name(term))):
            return absent + ways
        if term.value.startswith(TYPE) and graph.has(subject=term):
            return graph.absence(f"{absent} The ontology has that type, but no note is of it.")
    if graph.only_slips and graph.has(subject=term):
        return ""
    return graph.absence(absent, offer(map(graph.show, alike)))


def absent_resource(graph: Evidence, term: Constant) -> str:
    absent = f"No triple has {graph.show(term)}."
    if isinstance(term, ox.Literal):
        absent = f"{graph.show(term)} is a value, and no triple starts with one."
    elif graph.has(subject=term) or graph.has(value=term) or graph.has(property=term):
        return ""
    elif graph.kind(term) != "link":
        return graph.absence(absent)
    titles = {_plain(held.term.value): held.term for held in graph.values(LABEL)}
    wanted = _plain(without_md(unquote(re.split(r"[/:]", term.value)[-1])))
    near = nearest(wanted, titles, cutoff=CLOSE) or [title for title in titles if wanted and wanted in title]
    notes = (
        note for name in near[:3] for note in sorted(graph.column("titled", title=titles[name]), key=str)
    )
    return absent + offer(graph.show(note) for note in notes if graph.kind(note) == "link")


def _declared(graph: Evidence) -> Iterator[str]:
    """In N-Triples syntax. No note may have them yet."""
    if ontology := graph.ontology:
        yield from (f"<{edge_iri(name)}>" for name in ontology.canonical.values())
        yield from (f"<{type_iri(name)}>" for name in ontology.node_types)
        yield from (f"<{field_iri(rule.name)}>" for rule in ontology.all_fields())


def unknown_term(graph: Evidence, iri: str) -> str:
    """The hint on a term of the vault's own that is neither declared nor in use."""
    if not _OWN_TERM.match(iri) or iri.startswith((LINK_NAME, PART, SHAPE)):
        return ""
    term = ox.NamedNode(iri)
    if graph.has(subject=term) or graph.has(property=term) or graph.has(value=term):
        return ""
    hint = (absent_class if iri.startswith(TYPE) else absent_property)(graph, term)
    if not hint.endswith("?") and (meant := nearest_term(str(term), _declared(graph))):
        hint += offer([graph.show(ox.NamedNode(meant[1:-1]))])
    # Any key can be a field, and a check or a shape may well be there to keep one out, or to ask for it.
    return hint if hint.endswith("?") or not iri.startswith((FIELD, ITEM)) else ""
