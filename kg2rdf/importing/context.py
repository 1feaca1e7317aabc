"""The JSON-LD context that an import writes or adds to: what each key means, and the names of new keys."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from kg2rdf.base.terms import prefixes
from kg2rdf.base.text import fold
from kg2rdf.core.mapping.contexts import is_namespace
from kg2rdf.core.mapping.facts import OWN_KEYS
from kg2rdf.core.mapping.linked_terms import checked_iri
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.ontology.model import PREFIX_NAME, field_key
from kg2rdf.importing.term_mapping import FIELDS, NAMESPACES

# Keys that kg2rdf or Obsidian acts on, whatever the ontology says.
_SPECIAL = {*OWN_KEYS, *FIELDS.values(), "iri", "id", "type", "status", "valid_from", "valid_until"}
_SPECIAL |= {"cssclass", "cssclasses", "permalink", "publish", "context_file"}
_USUAL_SCHEMES = {"http", "https", "file", "urn", "mailto"}


class Meaning(NamedTuple):
    """A property, or a keyword such as `@type`, and how the values under its key are read."""

    iri: str
    type: str = ""
    """A datatype, or `@id`."""
    language: str = ""
    container: str = ""


UNKNOWN = Meaning("?")
"""Of a definition that a user wrote, and that an import cannot be sure to use rightly."""


def free_in(schema: Schema) -> Callable[[str], bool]:
    """The test of whether a key would be a plain field in this vault, and no slip for a declared one."""
    ontology = schema.ontology
    taken = {*_SPECIAL, schema.type_field, *schema.edge_keys, *(key for _, key in schema.governed)}
    taken |= {key for rule in ontology.all_fields() for key in (rule.name, *rule.aliases)}
    taken |= {key for kind in ontology.node_types.values() for match in kind.match for key in match.keys}
    taken = set(map(field_key, taken))
    declared = [schema.fields((name,)) for name in ontology.node_types] if ontology.has_schema else []
    return lambda key: field_key(key) not in taken and not any(one.near(key, ()) for one in declared)


def _split(iri: str) -> tuple[str, str]:
    at = max(iri.rstrip("/#").rfind(mark) for mark in "/#:") + 1
    return iri[:at], iri[at:]


def _snake_case(name: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name))
    return fold("_".join(words))[:60]


class ImportContext:
    """Terms are only ever added, so the notes that were written under it keep their meaning."""

    def __init__(
        self,
        existing: Mapping[str, Any],
        offered: Mapping[str, str],
        schemes: set[str],
        is_free: Callable[[str], bool],
    ):
        """`offered` are the file's prefixes. `schemes` start its IRIs, so none of them can be a prefix."""
        self.existing, self.added = existing, dict[str, Any]()
        self._is_free = is_free
        self._prefixes = {n: iri for n, iri in existing.items() if PREFIX_NAME(n) and is_namespace(iri)}
        self._meanings = {key: self._read(value) for key, value in existing.items() if key[:1] != "@"}
        self._keys = {
            meaning: key for key, meaning in reversed(self._meanings.items()) if self._is_extra(key)
        }
        self._schemes, self._compact = schemes | _USUAL_SCHEMES, dict[str, str]()
        standard, self._offered = prefixes(), dict(self._prefixes)
        for name, iri in (*offered.items(), *NAMESPACES.items(), ("sdo", "http://schema.org/")):
            is_new = name not in self._offered and iri not in self._offered.values()
            if is_new and PREFIX_NAME(name) and is_namespace(iri) and standard.get(name, iri) == iri:
                self._offered[name] = iri

    def _is_extra(self, key: str) -> bool:
        return ":" not in key and self._is_free(key)

    def _expanded(self, text: str) -> str:
        prefix, colon, rest = text.partition(":")
        return (
            self._prefixes[prefix] + rest if colon and prefix in self._prefixes and rest[:2] != "//" else text
        )

    def _read(self, definition: Any) -> Meaning | None:
        if definition is None or is_namespace(definition):
            return definition and UNKNOWN
        parts = {"@id": definition} if isinstance(definition, str) else dict(definition)
        is_keyword = str(parts.get("@id")).startswith("@")
        if not is_keyword and "@type" not in parts and parts.get("@container") != "@language":
            parts.setdefault("@language", self.existing.get("@language"))
        iri, kind, language, container = (
            parts.pop(key, None) or "" for key in ("@id", "@type", "@language", "@container")
        )
        if parts or not iri or container not in ("", "@language", "@list") or "@direction" in self.existing:
            return UNKNOWN
        return Meaning(self._expanded(iri), self._expanded(kind), language.lower(), container)

    def can_hold(self, iri: str) -> bool:
        """Whether an IRI written in full is read as itself. `dc:title` would be taken for a compact one."""
        return self._expanded(iri) == iri and checked_iri(iri)[0] == iri

    def compact(self, iri: str) -> str:
        """With a prefix if there is one, which is then defined."""
        if iri not in self._compact:
            self._compact[iri] = iri
            for name, namespace in sorted(self._offered.items(), key=lambda pair: -len(pair[1])):
                rest = iri.removeprefix(namespace)
                if rest == iri or not re.fullmatch(r"[\w.-]+", rest):
                    continue
                if name not in self._prefixes:
                    if name in self._meanings or name in self._schemes or not self._is_free(name):
                        continue
                    self._prefixes[name] = self.added[name] = namespace
                    self._meanings[name] = UNKNOWN
                self._compact[iri] = f"{name}:{rest}"
                break
        return self._compact[iri]

    def definition(self, meaning: Meaning | None) -> Any:
        if meaning is None or meaning.iri[0] == "@":
            return meaning and meaning.iri
        parts: dict[str, Any] = {"@id": self.compact(meaning.iri)}
        if meaning.type:
            parts["@type"] = self.compact(meaning.type)
        elif meaning.language or ("@language" in self.existing and meaning.container != "@language"):
            parts["@language"] = meaning.language or None
        if meaning.container:
            parts["@container"] = meaning.container
        return parts if len(parts) > 1 or is_namespace(parts["@id"]) else parts["@id"]

    def meaning(self, key: str, otherwise: Meaning | None) -> Meaning | None:
        """What a key means. One that is not yet defined is given the meaning `otherwise`."""
        if key not in self._meanings:
            self._meanings[key] = otherwise
            self.added[key] = self.definition(otherwise)
        return self._meanings[key]

    def reserve_schemes(self) -> None:
        """Keep a later import from making `doi` a prefix, which would change what `doi:10.1/x` means."""
        for scheme in sorted(self._schemes - _USUAL_SCHEMES):
            self.meaning(scheme, None)

    def _names(self, meaning: Meaning) -> Iterator[str]:
        """From the plainest to the most particular."""
        namespace, local = _split(meaning.iri)
        name = {"@type": "class", "@included": "described"}.get(meaning.iri) or _snake_case(local)
        name = name if name[:1].isalpha() else f"property_{name}".rstrip("_")
        yield name
        if meaning.container:
            yield name + ("_by_language" if meaning.container == "@language" else "_list")
        if prefix := next((key for key, iri in self._offered.items() if iri == namespace), ""):
            yield f"{_snake_case(prefix)}_{name}"
        yield f"other_{name}"
        yield from (f"{name}_{number}" for number in itertools.count(2))

    def _free_key(self, names: Iterator[str]) -> str:
        taken = {*map(fold, self._meanings), *self._offered}
        return next(name for name in names if name not in taken and self._is_free(name))

    def key(self, meaning: Meaning) -> str:
        """A key that has this meaning in every note."""
        if meaning not in self._keys:
            self._keys[meaning] = key = self._free_key(self._names(meaning))
            self.meaning(key, meaning)
        return self._keys[meaning]
