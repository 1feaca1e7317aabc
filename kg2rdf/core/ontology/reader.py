"""Reads an ontology file. A fault that leaves no meaning raises; a lesser one becomes a Problem."""

import dataclasses
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.files import shipped
from kg2rdf.base.settings import ONTOLOGY_NAME, Limits
from kg2rdf.base.terms import prefixes
from kg2rdf.base.text import read_text
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node, YamlError
from kg2rdf.core.ontology.model import EdgeType, FieldVocabulary, NodeType, Ontology, Problem

_TOP_KEYS = ("version", "description", "node_types", "edges", "field_vocabularies", "changelog")
_EDGE_KEYS = [item.name for item in dataclasses.fields(EdgeType)][1:]
_OPTIONAL_EDGE_KEYS = _EDGE_KEYS[3:]
_TYPE_KEYS = ("description", "parents", "parent", "equivalent", "broader")
_VOCABULARY_KEYS = ("description", "severity", "required", "values", "opposes")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "": False}

Keys = dict[str, Node]


class _Reader:
    def __init__(self, path: Path, inherited: Ontology | None):
        self.path = path
        self.inherited = inherited or Ontology("")
        self.problems: list[Problem] = []

    def fail(self, where: Node | YamlError, message: str) -> Kg2rdfError:
        return Kg2rdfError(message, self.path, where.line)

    def report(self, node: Node, message: str) -> None:
        self.problems.append(Problem(node.line, message))

    def mapping(self, node: Node | None, what: str, known: Collection[str] | None = None) -> Keys:
        if node is None or not node.value:
            return {}
        if not isinstance(node.value, dict):
            raise self.fail(node, f"{what} must be a mapping. Write `key: value` lines under it.")
        for key, value in node.value.items():
            if known is not None and key not in known:
                hint = did_you_mean(key, known) or " Remove it."
                self.report(value, f'Unknown key "{key}" in {what}.{hint}')
        return node.value

    def text(self, keys: Keys, key: str) -> str:
        if key not in keys:
            return ""
        if not isinstance(value := keys[key].value, str):
            raise self.fail(keys[key], f'"{key}" must be one piece of text, not a list or a mapping.')
        return value.strip()

    def flag(self, keys: Keys, key: str) -> bool:
        if (value := _BOOLEANS.get(self.text(keys, key).lower())) is None:
            raise self.fail(keys[key], f'"{key}" must be true or false.')
        return value

    def texts(self, keys: Keys, key: str) -> Iterator[tuple[str, Node]]:
        for item in keys[key].items() if key in keys else ():
            if not isinstance(item.value, str):
                raise self.fail(item, f'"{key}" must be a name or a list of names.')
            if item.value.strip():
                yield item.value.strip(), item

    def names(self, keys: Keys, key: str, defined: Collection[str], owner: str) -> tuple[str, ...]:
        """The names under `key` that the file defines. The rest are reported."""
        found = []
        for name, node in self.texts(keys, key):
            if name in defined:
                found.append(name)
            else:
                hint = did_you_mean(name, defined) or " Define it, or remove it here."
                self.report(node, f'The {key} of "{owner}", "{name}", is not defined.{hint}')
        return tuple(found)

    def iris(self, keys: Keys, key: str) -> tuple[str, ...]:
        found = []
        for name, node in self.texts(keys, key):
            prefix, _, local = name.partition(":")
            iri = prefixes()[prefix] + local if prefix in prefixes() else name
            try:
                if iri == name and not re.match(r"urn:|\w+://", name):
                    raise ValueError
                found.append(ox.NamedNode(iri).value)
            except ValueError:
                advice = "Write it in full, or with schema:, skos:, prov:, dcterms: or cito:."
                raise self.fail(node, f'"{name}" is not an IRI. {advice}') from None
        return tuple(found)

    def named(self, node: Node | None, what: str) -> Keys:
        """A mapping by name, or a list of names and such mappings."""
        found: Keys = {}
        for item in node.items() if node and node.value else ():
            if isinstance(item.value, dict):
                rest = dict(item.value)
                name = rest.pop("name") if item is not node and "name" in rest else None
                found |= {self.text(item.value, "name"): Node(rest, item.line)} if name else rest
            elif isinstance(item.value, list) or item is node:
                raise self.fail(item, f"{what} must be a list of names, or a mapping by name.")
            elif item.value:
                found[item.value] = Node("", item.line)
        return found

    def node_type(self, name: str, node: Node, types: Keys) -> NodeType:
        keys = {"description": node} if isinstance(node.value, str) else self.mapping(node, name, _TYPE_KEYS)
        description = self.text(keys, "description")
        if keys.keys() <= {"description"} and (known := self.inherited.node_types.get(name)):
            return dataclasses.replace(known, description=description or known.description)
        parents = self.names(keys, "parents", types, name) + self.names(keys, "parent", types, name)
        return NodeType(name, description, parents, self.iris(keys, "equivalent"), self.iris(keys, "broader"))

    def edge(self, name: str, edges: Keys, types: Keys) -> EdgeType:
        keys = self.mapping(edges[name], f'the edge "{name}"', _EDGE_KEYS)
        if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
            self.report(
                edges[name], f'The edge "{name}" is not snake_case, so no note can use it. Rename it.'
            )
        written_inverse = self.text(keys, "inverse")
        inverse = next(iter(self.names(keys, "inverse", edges, name)), None)
        own: dict[str, Any] = {
            "description": self.text(keys, "description"),
            "inverse": inverse,
            "aliases": tuple(alias for alias, _ in self.texts(keys, "aliases")),
        }
        known = self.inherited.edges.get(name)
        if known and known.inverse == written_inverse and keys.keys().isdisjoint(_OPTIONAL_EDGE_KEYS):
            own["description"] = own["description"] or known.description
            return dataclasses.replace(
                known,
                **own,
                subproperty_of=tuple(parent for parent in known.subproperty_of if parent in edges),
                domain=tuple(kind for kind in known.domain if kind in types),
                range=tuple(kind for kind in known.range if kind in types),
            )
        most = self.text(keys, "max_count")
        if most and not re.fullmatch(r"[0-9]{1,9}", most):
            raise self.fail(keys["max_count"], '"max_count" must be a whole number.')
        # Existing files give `during` as its own inverse for want of a name, not because it runs both ways.
        symmetric = self.flag(keys, "symmetric") if "symmetric" in keys else inverse == name != "during"
        return EdgeType(
            name,
            **own,
            transitive=self.flag(keys, "transitive"),
            symmetric=symmetric,
            subproperty_of=self.names(keys, "subproperty_of", edges, name),
            domain=self.names(keys, "domain", types, name),
            range=self.names(keys, "range", types, name),
            acyclic=self.flag(keys, "acyclic"),
            irreflexive=self.flag(keys, "irreflexive"),
            max_count=int(most) if most else None,
            equivalent=self.iris(keys, "equivalent"),
            broader=self.iris(keys, "broader"),
        )

    def check_aliases(self, edges: Keys) -> None:
        owners = {name: f'an edge of its own, "{name}"' for name in edges}
        for name, node in edges.items():
            for alias, where in self.texts(self.mapping(node, name), "aliases"):
                if alias in owners:
                    self.report(where, f'The alias "{alias}" is used twice: it is {owners[alias]}. Keep one.')
                owners.setdefault(alias, f'an alias of "{name}" too')

    def vocabulary(self, node_type: str, field: str, node: Node) -> FieldVocabulary:
        keys = self.mapping(node, f'the vocabulary "{field}"', _VOCABULARY_KEYS)
        severity = self.text(keys, "severity").upper().removesuffix("ING") or "WARN"
        if severity not in ("ERROR", "WARN"):
            raise self.fail(keys["severity"], '"severity" must be ERROR or WARN.')
        values = {
            value: about.value
            if isinstance(about.value, str)
            else self.text(self.mapping(about, value), "description")
            for value, about in self.named(keys.get("values"), '"values"').items()
        }
        opposes = self.mapping(keys.get("opposes"), '"opposes"', values)
        pairs = {
            (value, other)
            for value in opposes
            for name in self.names(opposes, value, [*values, "*"], "opposes")
            for other in (values if name == "*" else [name])
        }
        for known in self.inherited.vocabularies if "opposes" not in keys else ():
            if (known.node_type, known.field) == (node_type, field):
                opponents = Counter(value for value, _ in known.opposed)
                against_all = [v for v in known.values if opponents[v] == len(known.values) - 1]
                pairs = {*known.opposed, *((value, other) for value in against_all for other in values)}
        both = {pair for a, b in pairs if a != b and a in values and b in values for pair in ((a, b), (b, a))}
        description, required = self.text(keys, "description"), self.flag(keys, "required")
        return FieldVocabulary(node_type, field, values, description, severity, required, tuple(sorted(both)))

    def check_version(self, top: Keys) -> None:
        version, logged = self.text(top, "version"), set()
        for entry in top["changelog"].items() if "changelog" in top else ():
            if isinstance(entry.value, dict):
                logged |= {self.text(entry.value, "version"), *entry.value}
        if version and version not in logged:
            self.report(
                top["version"], f"Version {version} has no changelog entry. Add one that says what changed."
            )

    def read(self) -> Ontology:
        try:
            document = compose(read_text(self.path, "ontology"), 1, Limits(), keep_nulls=True)
        except YamlError as error:
            raise self.fail(error, f"The ontology is not valid YAML: {error.reason}.") from None
        for key, line in document.duplicate_keys:
            self.problems.append(Problem(line, f'"{key}" is written twice. Keep one.'))
        top = self.mapping(document.root, "the ontology", _TOP_KEYS)
        if "edges" not in top:
            raise Kg2rdfError(
                "The ontology has no `edges`. `kg2rdf init` writes one to start from.", self.path, 1
            )
        edges = self.mapping(top["edges"], '"edges"')
        types = self.named(top.get("node_types"), '"node_types"')
        self.check_aliases(edges)
        self.check_version(top)
        by_type = self.mapping(top.get("field_vocabularies"), '"field_vocabularies"', types or None)
        return Ontology(
            str(self.path),
            self.text(top, "version"),
            {name: self.edge(name, edges, types) for name in edges},
            {name: self.node_type(name, node, types) for name, node in types.items()},
            tuple(
                self.vocabulary(node_type, field, node)
                for node_type, fields in by_type.items()
                for field, node in self.mapping(fields, f'the vocabularies of "{node_type}"').items()
            ),
            tuple(sorted(self.problems)),
        )


def read_ontology(path: Path | None = None) -> Ontology:
    """The ontology at `path`, which inherits from the shipped one; with no path, the shipped one."""
    ours = _Reader(shipped("ontology", ONTOLOGY_NAME), None).read()
    return _Reader(path, ours).read() if path else ours
