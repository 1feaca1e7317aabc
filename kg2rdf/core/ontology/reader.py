"""Reads an ontology file. A fault that leaves no meaning raises; a lesser one becomes a Problem."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import shipped
from kg2rdf.base.profile import COUPLINGS
from kg2rdf.base.settings import ONTOLOGY_NAME, Limits
from kg2rdf.base.text import read_text
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node, YamlError
from kg2rdf.core.ontology.axioms import EDGE_AXIOM_KEYS, with_axioms
from kg2rdf.core.ontology.fields import FieldReader, with_link_edges
from kg2rdf.core.ontology.key_rules import KEY_RULE_KEYS, NOT_FIELDS, read_key_rule
from kg2rdf.core.ontology.keys import KeyReader, Keys
from kg2rdf.core.ontology.matches import read_matches
from kg2rdf.core.ontology.model import EdgeType, FieldVocabulary, KeyRule, NodeType, Ontology, Problem

_CONTENTS = (
    "extends",
    "fields",
    "node_types",
    "edges",
    "field_vocabularies",
    "field_rules",
    "kg_field_rules",
    "identifiers",
    "prefixes",
    "namespace",
)
_TOP_KEYS = ("version", "description", *_CONTENTS, "changelog")
_EDGE_KEYS = [item.name for item in dataclasses.fields(EdgeType)][1:]
_OPTIONAL_EDGE_KEYS = [key for key in _EDGE_KEYS[3:] if key not in EDGE_AXIOM_KEYS]
"""An edge that has one of these inherits nothing from the shipped edge of its name."""
_SCHEMA_KEYS = ("match", "fields", "closed")
_TYPE_KEYS = ("description", "parents", "parent", "equivalent", "broader", "disjoint_with", *_SCHEMA_KEYS)
_VOCABULARY_KEYS = ("description", "severity", "required", "values", "opposes", *KEY_RULE_KEYS)


def _laid_over(below: Keys, above: Keys, depth: int) -> Keys:
    """The entries of both. Of one that both have, the keys are merged this many levels down."""
    merged = dict(below)
    for name, node in above.items():
        known = below[name].value if name in below else None
        if depth and isinstance(known, dict) and (isinstance(node.value, dict) or not node.value):
            node = Node(_laid_over(known, node.value or {}, depth - 1), node.line)  # type: ignore[arg-type]
        merged[name] = node
    return merged


class _Reader(KeyReader):
    def __init__(self, path: Path, text: str, profile: str, below: "_Reader | None" = None):
        """`below` has the shipped ontology."""
        super().__init__(path)
        self.profile = profile
        try:
            document = compose(text, 1, Limits(), keep_nulls=True)
        except YamlError as error:
            raise self.fail(error, f"The ontology is not valid YAML: {error.reason}.") from None
        for key, line in document.duplicate_keys:
            self.problems.append(Problem(line, f'"{key}" is written twice. Keep one.'))
        self.top = self.mapping(document.root, "the ontology", _TOP_KEYS)
        self.shipped = below.top if below else {}
        self.inherited = below.read() if below else Ontology("")

    def node_type(self, name: str, node: Node, types: Keys) -> NodeType:
        keys = {"description": node} if isinstance(node.value, str) else self.mapping(node, name, _TYPE_KEYS)
        description = self.text(keys, "description")
        known = self.inherited.node_types.get(name)
        if known and keys.keys() <= {"description", "disjoint_with", *_SCHEMA_KEYS}:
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

    def vocabulary(self, node_type: str, field: str, keys: Keys) -> FieldVocabulary:
        severity = self.severity(keys, "WARN")
        values = {
            value: about.value
            if isinstance(about.value, str)
            else self.text(self.mapping(about, value), "description")
            for value, about in self.named(keys.get("values"), '"values"').items()
        }
        opposes = self.mapping(keys.get("opposes"), '"opposes"', values)

        def every_other(value: str) -> Iterable[str]:
            return COUPLINGS if self.profile and value == "decouples" else values

        pairs = {
            (value, other)
            for value in opposes
            for name in self.names(opposes, value, [*values, "*"], "opposes")
            for other in (every_other(value) if name == "*" else [name])
        }
        for known in self.inherited.vocabularies if "opposes" not in keys else ():
            if (known.node_type, known.field) == (node_type, field):
                opponents = Counter(value for value, _ in known.opposed)
                against_all = [v for v in known.values if opponents[v] == len(known.values) - 1]
                pairs = {*known.opposed, *((value, other) for value in against_all for other in values)}
        both = {pair for a, b in pairs if a != b and a in values and b in values for pair in ((a, b), (b, a))}
        description, required = self.text(keys, "description"), self.flag(keys, "required")
        return FieldVocabulary(node_type, field, values, description, severity, required, tuple(sorted(both)))

    def field_rules(self, vocabularies: Keys, rules: Keys) -> tuple[list[FieldVocabulary], list[KeyRule]]:
        """Of `field_vocabularies`, of `field_rules`, which is its later name, and of `kg_field_rules`."""
        found, key_rules = [], {(rule.node_type, rule.key): rule for rule in self.inherited.key_rules}
        in_kg = {"": self.top["kg_field_rules"]} if "kg_field_rules" in self.top else {}
        for node_type, fields in (_laid_over(vocabularies, rules, 1) | in_kg).items():
            what = f'the vocabularies of "{node_type}"' if node_type else '"kg_field_rules"'
            under_rules = self.mapping(rules.get(node_type), what)
            for field, node in self.mapping(fields, what).items():
                keys = self.mapping(node, f'the vocabulary "{field}"', _VOCABULARY_KEYS)
                rule = read_key_rule(self, node_type, field, keys, self.profile)
                must_be_text = not (field in under_rules or "type" in keys or field in NOT_FIELDS)
                if node_type and (rule.values or must_be_text):
                    found.append(self.vocabulary(node_type, field, keys))
                    rule = dataclasses.replace(rule, required=False, values=())  # the vocabulary checks those
                key_rules[node_type, field] = rule
        return found, [rule for rule in key_rules.values() if not rule.is_empty]

    def check_version(self, top: Keys) -> None:
        version, logged = self.text(top, "version"), set()
        for entry in top["changelog"].items() if "changelog" in top else ():
            if isinstance(entry.value, dict):
                logged |= {self.text(entry.value, "version"), *entry.value}
        if version and version not in logged:
            self.report(
                top["version"], f"Version {version} has no changelog entry. Add one that says what changed."
            )

    def extends_shipped(self) -> bool:
        node = self.top.get("extends")
        if node and node.data() not in ("shipped", ["shipped"]):
            self.report(node, '"extends" takes one value. Write `extends: shipped`, or remove it.')
            return False
        return bool(node)

    def identifiers(self) -> frozenset[str]:
        with self.going_on():
            return self.inherited.identifiers | {name for name, _ in self.texts(self.top, "identifiers")}
        return self.inherited.identifiers

    def with_schema(self, ontology: Ontology, types: Keys) -> Ontology:
        """The same with each type's `match`, `fields` and `closed`, and the `fields` of every note."""
        rules = FieldReader(self, ontology, types)
        node_types = {}
        for name, kind in ontology.node_types.items():
            keys = rules.keys_of_type(name)
            node_types[name] = dataclasses.replace(
                kind,
                match=read_matches(self, keys["match"], f'"{name}"') if "match" in keys else (),
                fields=rules.of_type(name),
                closed=rules.is_closed(keys),
            )
        schema = dataclasses.replace(ontology, node_types=node_types, fields=rules.of_every_note())
        rules.check_mappings(schema := with_link_edges(schema))
        return schema

    def read(self) -> Ontology:
        top = self.top
        if top.keys().isdisjoint(_CONTENTS):
            remedy = "`kg2rdf ontology learn` drafts them from your notes."
            raise Kg2rdfError(
                f"The ontology has no `edges`, `node_types` or `fields`. {remedy}", self.path, 1
            )
        # A file that only names prefixes or a namespace does not mean to give up every type and edge.
        only_names = (top.keys() & set(_CONTENTS)) <= {"prefixes", "namespace"}
        below = self.shipped if self.extends_shipped() or only_names else {}
        self.prefixes |= (own_prefixes := self.own_prefixes())
        namespace = self.namespace(top, "namespace")
        if namespace and not namespace.endswith(("/", "#", ":", "_")):
            self.report(top["namespace"], f'A namespace ends in # or /. This is read as "{namespace}#".')
            namespace += "#"

        def section(key: str, depth: int) -> Keys:
            entries = self.named if key == "node_types" else self.mapping
            return _laid_over(entries(below.get(key), key), entries(top.get(key), f'"{key}"'), depth)

        edges, types = section("edges", 1), section("node_types", 1)
        self.check_aliases(edges)
        for key in ("field_vocabularies", "field_rules"):
            self.mapping(top.get(key), f'"{key}"', types or None)
        vocabularies, key_rules = self.field_rules(
            section("field_vocabularies", 1), section("field_rules", 1)
        )
        has_schema = not top.keys().isdisjoint(("extends", "fields")) or any(
            isinstance(node.value, dict) and not node.value.keys().isdisjoint(_SCHEMA_KEYS)
            for node in types.values()
        )
        if "changelog" in top or ("edges" in top and not has_schema):
            self.check_version(top)
        ontology = Ontology(
            str(self.path),
            self.text(top, "version"),
            {name: self.edge(name, edges, types) for name in edges},
            {name: self.node_type(name, node, types) for name, node in types.items()},
            tuple(vocabularies),
            identifiers=self.identifiers(),
            has_schema=has_schema,
            prefixes=own_prefixes,
            namespace=namespace,
            key_rules=tuple(key_rules),
        )
        ontology = self.with_schema(ontology, types) if has_schema else ontology
        ontology = with_axioms(self, ontology, edges, types)
        return dataclasses.replace(ontology, problems=tuple(sorted(set(self.problems))))


def read_ontology(path: Path | None = None, text: str | None = None, profile: str = "") -> Ontology:
    """The ontology at `path`, which inherits from the shipped one; with no path, the shipped one.

    `text` stands in for the file.
    """
    own = shipped("ontology", ONTOLOGY_NAME)
    ours = _Reader(own, read_text(own, "ontology"), profile)
    if path is None:
        return ours.read()
    return _Reader(path, read_text(path, "ontology") if text is None else text, profile, ours).read()
