"""Reads what a base, Obsidian's saved view of notes, refers to."""

import re

from kg2rdf.base.settings import Limits
from kg2rdf.base.text import unix_lines
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node, YamlError
from kg2rdf.core.notes.expressions import operands
from kg2rdf.core.notes.file_references import MalformedFile, Reference
from kg2rdf.core.notes.strings import LineFinder, WrittenString

_OPENING = re.compile(r"""(?:(?:&\S++|!!\S*+|!(?=\s))(?:\s++|#[^\n]*+)*+)*+(?:(["'])|([|>])[^\n]*+)?""")
_MAPPINGS = ("formulas", "properties", "summaries")


def is_base(path: str) -> bool:
    return path[-5:].lower() == ".base"


def _check_structure(root: Node) -> None:
    if not isinstance(root.value, dict):
        raise MalformedFile("it is not a mapping; write `filters:` or `views:`", root.line)
    for key in _MAPPINGS:
        if (node := root.value.get(key)) and node.value and not isinstance(node.value, dict):
            raise MalformedFile(f"`{key}` is not a mapping", node.line)
    views = root.value.get("views") or Node([], 1)
    if not isinstance(views.value, list) or not all(isinstance(view.value, dict) for view in views.value):
        raise MalformedFile("`views` is not a list of mappings", views.line)


def base_strings(text: str, limits: Limits = Limits()) -> list[WrittenString]:  # noqa: B008
    """Every value, once and in order. `text` has Unix line ends. Raises MalformedFile."""
    try:
        document = compose(text, 1, limits)
    except YamlError as error:
        raise MalformedFile(f"invalid YAML: {error.reason}", error.line) from None
    for key, line in document.duplicate_keys:
        raise MalformedFile(f'invalid YAML: the key "{key}" is there twice', line)
    if document.root is None:
        return []
    _check_structure(document.root)
    starts, strings = LineFinder(text).starts, []
    values = {node.start: str(node.value) for node in document.root.scalars() if node.start}
    for (line, column), value in sorted(values.items()):
        if opening := _OPENING.match(text, starts[line - 1] + column):
            strings.append(WrittenString(value, text, opening.end(), opening[1] or opening[2] or ""))
    return strings


def read_base(text: str, limits: Limits = Limits()) -> list[Reference]:  # noqa: B008
    """Raises MalformedFile. Only those of the kind `link` are links."""
    text = unix_lines(text)
    line = LineFinder(text)
    return [
        Reference(name, anchor, line(string.span(start, end)[0]), kind != "link", kind)
        for string in base_strings(text, limits)
        for name, anchor, kind, start, end, _ in operands(string.value)
    ]
