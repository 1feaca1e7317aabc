"""Reads the values under an ontology file's keys, and keeps the faults that it meets."""

import contextlib
import re
from collections.abc import Collection, Iterator
from pathlib import Path

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.scalars import BOOLEANS
from kg2rdf.base.terms import prefixes
from kg2rdf.base.yamltree import Node, YamlError
from kg2rdf.core.ontology.model import OPEN_PREFIXES, PREFIX_NAME, Problem

Keys = dict[str, Node]


class KeyReader:
    def __init__(self, path: Path):
        self.path = path
        self.problems: list[Problem] = []
        self.top: Keys = {}
        self.prefixes = prefixes()

    def fail(self, where: Node | YamlError, message: str) -> Kg2rdfError:
        return Kg2rdfError(message, self.path, where.line)

    def report(self, node: Node, message: str) -> None:
        self.problems.append(Problem(node.line, message))

    @contextlib.contextmanager
    def going_on(self) -> Iterator[None]:
        """A fault in the block ends only the block, and is reported."""
        try:
            yield
        except Kg2rdfError as error:
            self.problems.append(Problem(error.line or 1, error.message))

    def mapping(self, node: Node | None, what: str, known: Collection[str] | None = None) -> Keys:
        if node is None or not node.value:
            return {}
        if not isinstance(node.value, dict):
            raise self.fail(node, f"{what} must be a mapping. Write `key: value` lines under it.")
        for key, value in node.value.items():
            if known is not None and key not in known:
                is_rule = "fields" in known and isinstance(value.value, dict)
                other = " If it is a field, indent it under `fields`." if is_rule else " Remove it."
                hint = did_you_mean(key, known) or other
                self.report(value, f'Unknown key "{key}" in {what}.{hint}')
        return node.value

    def text(self, keys: Keys, key: str) -> str:
        if key not in keys:
            return ""
        if not isinstance(value := keys[key].value, str):
            raise self.fail(keys[key], f'"{key}" must be one piece of text, not a list or a mapping.')
        return value.strip()

    def flag(self, keys: Keys, key: str) -> bool:
        if (value := BOOLEANS.get(self.text(keys, key).lower() or "false")) is None:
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
            iri = self.prefixes[prefix] + local if prefix in self.prefixes else name
            try:
                if iri == name and not re.match(r"urn:|\w+://", name):
                    raise ValueError
                found.append(ox.NamedNode(iri).value)
            except ValueError:
                advice = (
                    "Write it in full, or with schema:, skos:, prov:, dcterms:, cito: or one of `prefixes`."
                )
                raise self.fail(node, f'"{name}" is not an IRI. {advice}') from None
        return tuple(found)

    def namespace(self, keys: Keys, key: str) -> str:
        """An IRI that names are added to."""
        with self.going_on():
            for iri in (
                self.iris({key: Node(self.text(keys, key), keys[key].line)}, key) if key in keys else ()
            ):
                return iri
        return ""

    def own_prefixes(self) -> dict[str, str]:
        found, listed = {}, {}
        with self.going_on():
            listed = self.mapping(self.top.get("prefixes"), '"prefixes"')
        for written, node in listed.items():
            name, iri = written.removesuffix(":"), self.namespace(listed, written)
            if not PREFIX_NAME(name):
                self.report(
                    node, f'"{name}" cannot be a prefix. Use letters and digits, and start with a letter.'
                )
            elif iri and name not in OPEN_PREFIXES and prefixes().get(name, iri) != iri:
                self.report(
                    node, f'The prefix "{name}" stands for {prefixes()[name]} already. Choose another.'
                )
            elif iri and prefixes().get(name) != iri:
                found[name] = iri
            elif not node.value:
                self.report(node, f'The prefix "{name}" has no IRI. Give it one.')
        return found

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

    def severity(self, keys: Keys, default: str) -> str:
        severity = self.text(keys, "severity").upper().removesuffix("ING") or default
        if severity not in ("ERROR", "WARN"):
            raise self.fail(keys["severity"], '"severity" must be ERROR or WARN.')
        return severity
