"""What learning keeps of a note: the values under each of its keys, and its tags."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kg2rdf.base import dates, scalars
from kg2rdf.base.yamltree import Node
from kg2rdf.core.notes.links import only_links, sole_link
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.notes.note import GRAPH_KEYS, Note

_SHAPES = {"decimal": "number", "double": "number", "dateTime": "datetime"}
_URL = re.compile(r"[a-z][a-z0-9+.-]+://|mailto:").match
_PLAIN_URL = re.compile(r"https?://[A-Za-z0-9.-]+(?:/[A-Za-z0-9._~/-]*)?").fullmatch
_HAS_DIGIT = re.compile(r"[0-9]").search
_HAS_YEAR = re.compile(r"^[0-9]{4}[^0-9].*[0-9]|[0-9].*[^0-9][0-9]{4}").search
_MAY_BE_DURATION = re.compile(r"PT?[0-9]|[0-9][0-9.]* ?[a-z]|[0-9]+:[0-9]+:").match


class Value(NamedTuple):
    text: str
    """Of a link, the name that it leads to."""
    shape: str
    """The kind that it looks like, `list` within a list, or `digits` for a number in quotes or after a zero."""
    inner: "Sample | None" = None
    """Of a mapping."""


@dataclass(eq=False, slots=True)
class Sample:
    """A note, a template, or a mapping in either. Only a template has keys with no values."""

    path: str
    fields: dict[str, list[Value]] = field(default_factory=dict)
    lists: set[str] = field(default_factory=set)
    """The keys that are written as lists."""
    inline: set[str] = field(default_factory=set)
    """The keys that only the body has."""
    tags: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    """Those that the ontology gives it, parents included."""
    is_template: bool = False


def _shape(text: str, plain: bool) -> str:
    if found := scalars.guess(text, not plain):
        return _SHAPES.get(found.datatype, found.datatype)
    if _URL(text):
        return "url" if _PLAIN_URL(text) or scalars.read_as("url", text) else "text"
    if len(text) > 40 or not _HAS_DIGIT(text):
        return "text"
    if text[0] in "0123456789-+." and scalars.read_as("number", text):
        return "digits"
    if _HAS_YEAR(text) and dates.days(text):
        return "date"
    if ":" in text and _HAS_YEAR(text) and dates.timestamp(text):
        return "datetime"
    return "duration" if _MAY_BE_DURATION(text) and dates.duration(text) else "text"


@functools.lru_cache(maxsize=1 << 15)
def _scalar(text: str, plain: bool) -> tuple[Value, ...]:
    if "[" in text and (links := [link] if (link := sole_link(text)) else only_links(text)):
        return tuple(Value(without_md(link.name), "link") for link in links)
    return (Value(text, _shape(text, plain)),) if text else ()


def _values(path: str, nodes: Iterable[Node]) -> list[Value]:
    found: list[Value] = []
    for node in nodes:
        if isinstance(value := node.value, str):
            found += _scalar(value.strip(), node.plain)
        elif isinstance(value, dict) and value:
            found.append(Value("", "mapping", _of_mapping(path, value)))
        elif value:
            found.append(Value("", "list"))
    return found


def _of_mapping(path: str, mapping: Mapping[str, Node], keep_empty: bool = False) -> Sample:
    sample = Sample(path)
    for key, node in mapping.items():
        if key == "@context":  # it says how the other keys are read
            continue
        if (values := _values(path, node.items())) or keep_empty:
            sample.fields[key] = values
            if isinstance(node.value, list):
                sample.lists.add(key)
    return sample


def sample_of(note: Note, is_template: bool = False) -> Sample:
    own = {key: node for key, node in note.frontmatter.items() if key not in GRAPH_KEYS}
    sample = _of_mapping(note.path, own, is_template)
    note.forget_plain_body()
    for inline in note.body.fields:
        # `We moved to std::vector` is a sentence, though Dataview takes it for a field.
        if " " in inline.key and inline.value_start - inline.start == len(inline.key) + len("::"):
            continue
        if inline.key not in GRAPH_KEYS and (values := _values(note.path, (n for n, _ in inline.items()))):
            if inline.key not in sample.fields:
                sample.inline.add(inline.key)
            sample.fields.setdefault(inline.key, []).extend(values)
    sample.tags = tuple(dict.fromkeys([tag.text for tag in note.tags()]))
    sample.is_template = is_template
    return sample
