"""Makes an `edge-ontology.yaml` of a JSON Schema, or of OWL, RDFS or SHACL."""

import json
import os
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.jsonform import json_object
from kg2rdf.base.settings import Limits
from kg2rdf.base.text import read_text
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node, YamlError
from kg2rdf.core.ontology.keys import KeyReader
from kg2rdf.core.ontology.matches import read_matches
from kg2rdf.core.ontology.model import Match, Ontology, field_key
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.core.store.rdffile import read_rdf
from kg2rdf.schema.from_json_schema import from_json_schema
from kg2rdf.schema.from_rdf import from_rdf
from kg2rdf.schema.json_document import JsonDocument
from kg2rdf.schema.losses import Loss, sentences
from kg2rdf.schema.yaml_text import ontology_text
from kg2rdf.session import writer

_RDF_SUFFIXES = (".ttl", ".nt", ".nq", ".trig", ".n3", ".rdf", ".owl", ".xml", ".jsonld")
_RDF_START = re.compile(r"(?i)(?:\s*+#.*+)*+\s*+(?:<|_:|@prefix\b|@base\b|prefix\s|base\s)").match
_EFFECTS = ("stricter", "looser", "unused")
_HOW_NOTES_ARE_READ = (
    "Beyond what is listed here, notes are read as they always are: inline fields count, an empty value is absent,"
    " a list of one is its item, and quotes do not change a value's kind."
)


@dataclass(frozen=True)
class ImportedSchema:
    text: str
    """The YAML."""
    format: str
    """`json-schema` or `rdf`."""
    types: tuple[str, ...]
    fields: int
    """The number of field rules, nested ones included."""
    edges: tuple[str, ...]
    not_carried_over: tuple[Loss, ...]
    written: str | None = None

    def to_json(self) -> dict[str, Any]:
        return json_object(self, "text", "format", "types", "fields", "edges", "not_carried_over", "written")


def _json_schema(path: Path) -> JsonDocument | None:
    """None for RDF."""
    text = read_text(path, "schema")
    if path.suffix.lower() in _RDF_SUFFIXES or _RDF_START(text):
        return None
    document = JsonDocument(path, text)
    tops = document.data if isinstance(document.data, list) else [document.data]
    if any(isinstance(top, dict) and top.keys() & {"@context", "@graph", "@id"} for top in tops):
        return None
    if not isinstance(document.data, dict):
        raise Kg2rdfError("This is no JSON Schema, OWL, RDFS or SHACL. Give a file that holds one.", path)
    return document


def _as_data(value: object) -> object:
    """Of what JSON lacks, such as a set or a Path."""
    if isinstance(value, Mapping):
        return dict(value)
    return sorted(map(str, value)) if isinstance(value, Iterable) else str(value)


def _matches(match: object) -> tuple[Match, ...]:
    reader = KeyReader(Path())
    text = match if isinstance(match, str) else json.dumps(match, ensure_ascii=False, default=_as_data)
    try:
        found = read_matches(
            reader, compose(text, 1, Limits(), keep_nulls=True).root or Node("", 1), "the type"
        )
    except YamlError as error:
        raise Kg2rdfError(
            f'The match is not valid YAML: {error.reason}. Write it as in "folder: Books".'
        ) from None
    if reader.problems or not found or Match() in found:
        raise Kg2rdfError(
            reader.problems[0].message if reader.problems else 'Give a match, as in "folder: Books".'
        )
    return found


def _shipped_names(ontology: Ontology) -> list[str]:
    """The names here to which the shipped ontology would add rules that the source does not have."""
    shipped = read_ontology()
    edges = [
        *ontology.edges,
        *(field_key(rule.name) for rule in ontology.all_fields() if rule.kind == "link"),
    ]
    ruled = {vocabulary.node_type for vocabulary in shipped.vocabularies}
    return sorted({*(shipped.canonical.keys() & edges), *(ruled & ontology.node_types.keys())})


def _wrapped(lines: Iterable[str], indent: str = "  ") -> str:
    return "\n".join(
        textwrap.fill(line, 108, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
        for line in lines
    )


def _text(ontology: Ontology, losses: Iterable[Loss], source: str) -> str:
    """A loss stands beside the rule that it bears on, and the others at the end."""

    def has_entry(path: tuple[str, ...]) -> bool:
        rules = ontology.fields if path[:1] == ("fields",) else None
        if path[:1] == ("node_types",):
            rules, path = ontology.node_types[path[1]].fields, path[2:]
        for name in path[1::2]:
            rules = rules[name].fields if rules and name in rules else None
        return rules is not None

    placed: dict[tuple[str, ...], list[Loss]] = {}
    for loss in losses:
        placed.setdefault(loss.entry if has_entry(loss.entry) else (), []).append(loss)
    header = [f"Imported from {source}. What was not carried over is marked stricter, looser or unused."]
    if not any(kind.match for kind in ontology.node_types.values()):
        header.append(
            "A note has a type if its `type` names it. To go by folder or tag, give the type a `match`."
        )
    if shared := _shipped_names(ontology):
        header.append(
            f"There is no `extends: shipped`, which would add its own rules to {', '.join(shared)}."
        )
    return ontology_text(
        ontology,
        extends=not shared,
        header=_wrapped(header, ""),
        footer=_wrapped([*sentences(placed.pop((), ())), _HOW_NOTES_ARE_READ]),
        comments={entry: _wrapped(sentences(group)) for entry, group in placed.items()},
    )


def import_schema(
    path: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str] | None = None,
    type: str | None = None,
    match: str | Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
) -> ImportedSchema:
    """The ontology that says what the file does, as far as one can. It is written to `output`, if that is new.

    A JSON Schema becomes one type, named `type`, of the notes that fit `match`: "folder: Books", or the
    mapping or list that such YAML stands for.
    """
    path = Path(path)
    if document := _json_schema(path):
        if not (name := "note" if type is None else type.strip()):
            raise Kg2rdfError("The type has no name. Give one, such as book.")
        kind, losses = from_json_schema(document, name, _matches('folder: "**"' if match is None else match))
        ontology = Ontology("", "1", node_types={name: kind})
    elif type is not None or match is not None:
        message = (
            "A type and a match can be given only for a JSON Schema. Import this, then add each `match`."
        )
        raise Kg2rdfError(message, path)
    else:
        ontology, losses = from_rdf(read_rdf(path, "schema", notice=progress.notice))
        if not (ontology.node_types or ontology.fields):
            message = (
                "It has no class, no property and no shape for a class. For RDF data, use `kg2rdf import`."
            )
            raise Kg2rdfError(message, path)
    try:  # a source can contradict itself, as with a minimum above its maximum
        problems = read_ontology(path, _text(ontology, (), path.name)).problems
    except Kg2rdfError as error:
        raise Kg2rdfError(
            f"It gives no usable ontology. {error.message} Import a part of it.", path
        ) from None
    losses += [Loss("conflict", "stricter", problem.message, path.name) for problem in problems]
    losses = sorted(dict.fromkeys(losses), key=lambda loss: _EFFECTS.index(loss.effect))
    text = _text(ontology, losses, path.name)
    if output is not None:
        try:
            writer.write(Path(output).parent, writer.Change(Path(output).name, None, text.encode()))
        except writer.Refused as refusal:
            reason = (
                "It exists already, and is not overwritten." if os.path.lexists(output) else refusal.message
            )
            raise Kg2rdfError(f"{reason} Choose another file.", output) from None
    return ImportedSchema(
        text,
        "json-schema" if document else "rdf",
        tuple(ontology.node_types),
        len(ontology.fields_with_nested()),
        tuple(ontology.edges),
        tuple(losses),
        None if output is None else str(output),
    )
