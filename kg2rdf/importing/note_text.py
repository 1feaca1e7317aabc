"""The text of a new note, in YAML that versions 1.1 and 1.2 read alike."""

import re
from collections.abc import Callable
from typing import Any

import frontmatter
import yaml

from kg2rdf.base.scalars import guess
from kg2rdf.base.settings import Limits
from kg2rdf.base.yamltree import Node
from kg2rdf.core.notes.note import name_of, parse_note
from kg2rdf.importing.drafts import ImportedNote, PendingLink, Unquoted
from kg2rdf.session.writer import Refused

# PyYAML quotes what YAML 1.1 would misread. This is the rest: links, what 1.2 reads as a number, and
# a no-break space at the end, which python-frontmatter trims from the last line.
_NEEDS_QUOTES = re.compile(r"\[|^#|^\s|\s$|^[-+.]?[0-9][\w.+-]*$|^[yYnN]$").search
_NEEDS_ESCAPES = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]").search
_RESOLVER: Any = yaml.resolver.Resolver()


def _dumper(base: Any) -> Any:
    def string(dumper: Any, text: str) -> Any:
        style = '"' if _NEEDS_ESCAPES(text) else None
        if not style and (_NEEDS_QUOTES(text) or guess(text)):
            style = "'" if max(text) > "\uffff" else '"'  # double quotes would make an emoji an escape
        return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)

    def plain(dumper: Any, value: Unquoted) -> Any:
        return dumper.represent_scalar(
            _RESOLVER.resolve(yaml.ScalarNode, value.text, (True, False)), value.text
        )

    dumper: Any = type("NoteDumper", (base,), {"ignore_aliases": lambda *_: True})
    dumper.add_representer(str, string)
    dumper.add_representer(Unquoted, plain)
    return dumper


# libyaml is several times faster, but writes an emoji as an escape.
_QUICK, _READABLE = _dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)), _dumper(yaml.SafeDumper)


def _with_links_spelt(value: Any, link: Callable[[PendingLink], str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_links_spelt(inner, link) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_links_spelt(inner, link) for inner in value]
    return link(value) if isinstance(value, PendingLink) else value


def _read_back(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {key: _read_back(inner) for key, inner in node.value.items()}
    if isinstance(node.value, list):
        return [_read_back(inner) for inner in node.value]
    return Unquoted(node.value) if node.datatype or (node.plain and guess(node.value)) else node.value


def _without_nulls(value: Any) -> Any:
    """As a note is read. Only its own `@context` has any."""
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    return value


def _body(draft: ImportedNote, link: Callable[[PendingLink], str]) -> str:
    values = ((key, _with_links_spelt(value, link)) for key, value in draft.inline)
    fields = [f"{key}:: {value.text if isinstance(value, Unquoted) else value}" for key, value in values]
    links = [f"- {link(ref)}" for ref in draft.links]
    return "\n\n".join(
        "\n".join(" ".join(line.splitlines()) for line in part) for part in (fields, links) if part
    )


def note_text(draft: ImportedNote, path: str, link: Callable[[PendingLink], str], limits: Limits) -> bytes:
    """Raises Refused unless the text reads back as the draft."""
    titled = draft.title != name_of(path) or not draft.path
    post = frontmatter.Post(_body(draft, link))
    post.metadata = ({"title": draft.title} if titled else {}) | _with_links_spelt(draft.frontmatter, link)
    text = post.content
    for dumper in (_QUICK, _READABLE) if post.metadata else ():
        text = frontmatter.dumps(post, Dumper=dumper, sort_keys=False, width=1 << 30)
        if "\\U" not in text:
            break
    data = (text + "\n").encode() if text else b""
    if len(data) > limits.note_bytes:
        raise Refused(f"It would be over limits.note_bytes, {limits.note_bytes:,}. Raise that.", path)
    note = parse_note(path, data, limits)
    if _read_back(Node(note.frontmatter, 1)) != _without_nulls(post.metadata):
        reason = note.flaws[0].text if note.flaws else "YAML cannot hold one of its keys or values"
        raise Refused(f"It would not read back as it is meant: {reason}.", path)
    return data
