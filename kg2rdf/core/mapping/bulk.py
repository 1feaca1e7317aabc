"""Maps the usual entries of `relationships` and `related` quickly, when many notes are mapped at once.

`edges.py` says what an entry means, and takes every list that is not wholly of the usual kind. A property
test holds the two to the same statements.
"""

import re
import zlib
from collections.abc import Collection
from typing import Any, NamedTuple

from kg2rdf.base.terms import A, edge_iri, literal
from kg2rdf.base.yamltree import Node, datatype_of
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.mapping.statements import Statement, Statements, as_written, integer, kg, plain_scalar
from kg2rdf.core.notes.links import bare_name
from kg2rdf.core.notes.names import lookup_key

SNAKE_CASE = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*").fullmatch
_LINKS_TO, _RELATIONSHIP, _RELATED = kg.linksTo, kg.relationship, kg.related
_PREDICATE, _TARGET, _TARGET_ID, _CONFIDENCE = kg.predicate, kg.target, kg.targetId, kg.confidence
_SELDOM_WANTED = kg.line, kg.source, kg.Edge, A
"""What is said of every edge, and is left out unless one of these is in scope."""


class _Target(NamedTuple):
    term: str
    local: bytes
    """What the term adds to the digest of an edge."""
    key: str
    id: str | None
    """Only if YAML reads it as the same text with and without quotes, and it can hold no link."""
    id_term: str


class Bulk:
    """Keeps what each type and target was found to mean, so it is right only while the names stand still.

    It leaves `Statements.links` and `Statements.entries` without the edges that it maps.
    """

    def __init__(self, iris: Iris, scope: Collection[str] | None):
        self.scope = scope
        """The properties and classes that are wanted, as terms. None is all of them."""
        self._iris = iris
        self._types: dict[str, tuple[str, int]] = {}
        self._targets: dict[str, _Target] = {}

    def _type(self, written: str, schema: Schema) -> tuple[str, int] | None:
        """The property, and the start of an edge's digest, for a type in the spelling that the graph has."""
        if SNAKE_CASE(written) and schema.edge_type(written) == written:
            self._types[written] = f"<{edge_iri(written)}>", zlib.crc32(f"{written} ".encode())
        return self._types.get(written)

    def _target(self, text: str) -> _Target | None:
        """For a bare wikilink that means the same note from anywhere."""
        iris, name = self._iris, bare_name(text)
        if not (path := iris.names.only_file_called(name)):
            return None
        term, own = f"<{iris.of(path)}>", iris.names.notes[path].id
        id_term = literal(own or "")
        is_plain = own and "[" not in own and not datatype_of(own)
        local = term[len(iris.base) :].encode("utf-8", "replace")
        self._targets[text] = found = _Target(
            term, local, lookup_key(name), own if is_plain else None, id_term
        )
        return found

    def relationships(self, out: Statements, items: Any) -> set[str] | None:
        """The terms of the targets. None, with nothing mapped, if an entry is unusual or repeats another."""
        types, targets, me, stem = self._types, self._targets, out.note, out.stem
        said: list[Statement] = []
        add, edges, terms, keys = said.append, set(), set(), []
        in_full = any(map(out.wants, _SELDOM_WANTED))
        for item in items:
            entry, line = item.value, item.line
            try:
                kind, link = entry["type"], entry["target"]
                known = types.get(kind.value) or self._type(kind.value, out.facts.schema)
                target = targets.get(link.value) or self._target(link.value)
            except (KeyError, TypeError):  # it is no mapping, or lacks one of the two, or one is no scalar
                return None
            if not (known and target):
                return None
            predicate, digest = known
            term, local, looked_up, own_id, id_term = target
            edge = f"{stem}edge-{zlib.crc32(local, digest).to_bytes(4).hex()}-1>"
            if edge in edges or edge in out.parts:
                return None
            edges.add(edge)
            keys.append(looked_up)
            if term not in terms:
                terms.add(term)
                if term not in out.linked_to:
                    add((me, _LINKS_TO, term, link.line))
            if in_full:
                add((edge, kg.line, integer(line), line))
            add((me, _RELATIONSHIP, edge, line))
            add((edge, _PREDICATE, predicate, kind.line))
            add((edge, _TARGET, term, link.line))
            if in_full:
                add((edge, A, kg.Edge, line))
                add((edge, kg.source, me, line))
            add((me, predicate, term, line))
            for key, node in entry.items():
                if key == "type" or key == "target":
                    continue
                if key == "target_id" and node.value == own_id:
                    add((edge, _TARGET_ID, id_term, node.line))
                elif key == "confidence" and node.plain and "[" not in node.value:
                    add((edge, _CONFIDENCE, plain_scalar(node.value), node.line))
                elif key == "note" or (key == "evidence" and type(node.value) is list):
                    about = getattr(kg, key)
                    for text in node.items():
                        if type(text.value) is not str or "[" in text.value:
                            return None
                        if out.wants(about) and not text.is_blank:
                            add((edge, about, as_written(text), text.line))
                else:
                    return None
        out.statements += said
        out.parts |= edges
        out.linked_to |= terms
        out.lookups.update(keys)
        return terms

    def related(self, out: Statements, node: Node, targets: set[str]) -> bool:
        """False, with nothing mapped, unless each item mirrors one of `targets`, which `relationships` gave."""
        said, keys = [], []
        for item in node.items():
            target = type(item.value) is str and self._targets.get(item.value)
            if not target or target.term not in targets:
                return False
            said.append((out.note, _RELATED, target.term, item.line))
            keys.append(target.key)
        out.statements += said
        out.lookups.update(keys)
        return True
