"""Puts the names that a move calls for into notes, queries, canvases and bases, and reads each back."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any

from kg2rdf.base.settings import Limits
from kg2rdf.base.text import decode, unix_lines, unix_text
from kg2rdf.core.notes.bases import base_strings
from kg2rdf.core.notes.canvas import is_canvas, read_canvas
from kg2rdf.core.notes.expressions import Operand, operands
from kg2rdf.core.notes.file_references import MalformedFile
from kg2rdf.core.notes.links import Link, find_links
from kg2rdf.core.notes.names import name_key
from kg2rdf.core.notes.note import frontmatter_span
from kg2rdf.core.notes.strings import WrittenString
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.link_splices import body_links, name_splice
from kg2rdf.editing.query_blocks import INLINE, Block, dataview_operands, query_blocks
from kg2rdf.editing.relinking import Relinking
from kg2rdf.editing.repairs import target_of
from kg2rdf.editing.splices import Splice, UnsafeEdit, apply, as_written
from kg2rdf.editing.values import Fields, Patched
from kg2rdf.editing.yamltext import quoted
from kg2rdf.session.writer import Change, recode

_DIFFERS = "A new name would not read back as it was meant. Make the change by hand."
_YAML_SIGNS = re.compile(r"""["'\\,{}]|: | #""")
Settled = Mapping[str, str | None] | None
"""New names that are known already, by the `name_key` of the old ones."""


def _link_splice(text: str, link: Link, name: str) -> Splice:
    """Each part of the path that stays is left as it is encoded."""
    start, end, spelt = name_splice(text, link, name)
    old, written = link.name.split("/"), text[start:end].split("/")
    if len(old) != len(written) or name.count("/") != spelt.count("/"):
        return Splice(start, end, spelt)
    kept = dict(zip(old, written, strict=True))
    parts = [kept.get(part, fresh) for part, fresh in zip(name.split("/"), spelt.split("/"), strict=True)]
    return Splice(start, end, spelt if ":" in parts[0] else "/".join(parts))  # `a:b.md` is an address


def _narrowed(value: str, splice: Splice) -> Splice:
    """Without the parts at either end of a path that stay, so that a string keeps its escapes there."""
    start, end, text = splice
    old, new = value[start:end].split("/"), text.split("/")
    while len(old) > 1 < len(new) and old[0] == new[0]:
        start, old, new = start + len(old[0]) + 1, old[1:], new[1:]
    text = "/".join(new)
    kept = takewhile(lambda pair: pair[0] == pair[1], zip(reversed(old), reversed(new), strict=False))
    tail = len("/".join(part for part, _ in kept))
    end, text = end - tail, text[: len(text) - tail]
    if 0 < start == end:  # only a character has a place in the file, so an insertion takes one along
        start, text = start - 1, value[start - 1] + text
    return splice if value[start:end] != value[start:end].strip() else Splice(start, end, text)


def _patched(value: str, splices: Sequence[Splice]) -> str:
    return Patched(value, [_narrowed(value, splice) for splice in splices]) if splices else value


def _in_string(string: WrittenString, splices: Iterable[Splice], spell: Callable[[str], str]) -> list[Splice]:
    narrowed = (_narrowed(string.value, splice) for splice in splices)
    return [Splice(*string.span(start, end), spell(text)) for start, end, text in narrowed]


def _as_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _canvas_strings(text: str) -> list[tuple[WrittenString, bool]]:
    """Each with whether it is a path, rather than Markdown."""
    strings = []
    for card in read_canvas(text).cards:
        strings += [(path, True) for path in card.paths]
        strings += [(card.markdown, False)] if card.markdown else []
    return strings


def _base_values(text: str, limits: Limits) -> list[str] | None:
    try:
        return [string.value for string in base_strings(text, limits)]
    except MalformedFile:
        return None


def _in_yaml(string: WrittenString, splices: list[Splice], signs: str) -> list[Splice]:
    """A value without quotes gets them if its new text matches `signs`."""
    if string.style in ("'", '"'):
        return _in_string(string, splices, lambda text: quoted(text, string.style)[1:-1])
    if not string.style and any(re.search(signs, splice.text) for splice in splices):
        return [Splice(*string.span(0, len(string.value)), quoted(apply(string.value, splices), "'"))]
    return _in_string(string, splices, str)


def _spliced_file(path: str, data: bytes, splices: Sequence[Splice], limits: Limits) -> Change | None:
    """`splices` are on the text with Unix line ends."""
    if not splices:
        return None
    written = decode(data).text
    spliced = apply(written, placed := as_written(written, splices))
    if unix_lines(spliced) != apply(unix_lines(written), splices):
        raise UnsafeEdit("Its line ends are too mixed to edit. Save it with one kind.")
    change = recode(path, data, spliced, placed)
    if len(change.after) > limits.note_bytes:
        raise UnsafeEdit(f"It would grow past limits.note_bytes, {limits.note_bytes:,}.")
    return change


class ReferenceEdits:
    """For the file at `source`. Each method raises UnsafeEdit if its result would not read back."""

    def __init__(self, relinking: Relinking, source: str, limits: Limits):
        self.relinking = relinking
        self.source = source
        self.limits = limits

    def _links(self, text: str, find: Callable[[str], list[Link]], settled: Settled = None) -> list[Splice]:
        def new_name(link: Link) -> str:
            known = settled and settled.get(name_key(link.name))
            return known or self.relinking.new_name(link.name, self.source, link.wiki) or link.name

        named = [(link, new_name(link)) for link in find(text)]
        splices = [_link_splice(text, link, name) for link, name in named if name != link.name]
        meant = [(name, link.anchor) for link, name in named]
        if splices and [link[:2] for link in find(apply(text, splices))] != meant:
            raise UnsafeEdit(_DIFFERS)
        return splices

    def _new_operand(self, operand: Operand) -> str | None:
        if operand.kind == "link":
            return self.relinking.new_name(operand.name, self.source)
        if operand.kind == "source":
            return self.relinking.new_source(operand.name, self.source)
        return self.relinking.new_path(operand.name)

    def _expression(self, text: str, find: Callable[[str], Iterable[Operand]]) -> list[Splice]:
        named = [(operand, self._new_operand(operand) or operand.name) for operand in find(text)]
        splices = [Splice(at.start, at.end, at.spelt(name)) for at, name in named if name != at.name]
        meant = [(name, at.anchor, at.kind) for at, name in named]
        if splices and [operand[:3] for operand in find(apply(text, splices))] != meant:
            raise UnsafeEdit(_DIFFERS)
        return splices

    def base(self, text: str) -> list[Splice]:
        """Raises MalformedFile."""
        edits = [(one, self._expression(one.value, operands)) for one in base_strings(text, self.limits)]
        meant = [apply(string.value, found) for string, found in edits]
        for signs in (": | #|:$", ": | #|:$|,"):  # a comma ends a value only in a flow list or mapping
            splices = [splice for string, found in edits for splice in _in_yaml(string, found, signs)]
            if not splices or _base_values(apply(text, splices), self.limits) == meant:
                return splices
        raise UnsafeEdit(_DIFFERS)

    def _query(self, block: Block) -> list[Splice]:
        if block.language in ("dataview", INLINE):
            return self._expression(block.text, dataview_operands)
        try:
            return self.base(block.text) if block.language == "base" else []
        except MalformedFile:  # what it mentions is listed, as in a script
            return []

    def markdown(self, text: str) -> list[Splice]:
        splices, in_queries, meant = self._links(text, body_links), [], []
        for block in query_blocks(text):
            found = self._query(block)
            in_queries += [Splice(*block.span(start, end), name) for start, end, name in found]
            meant.append(apply(block.text, found))
        splices = sorted(splices + in_queries)
        if in_queries and [block.text for block in query_blocks(apply(text, splices))] != meant:
            raise UnsafeEdit(_DIFFERS)
        return splices

    def _card(self, string: WrittenString, is_path: bool) -> list[Splice]:
        value = string.value
        if is_path:
            path = self.relinking.new_path(value.strip())
            return [Splice(len(value) - len(value.lstrip()), len(value.rstrip()), path)] if path else []
        # A card's own line ends become as many characters that mean the same.
        return self.markdown(value.replace("\r\n", " \n").replace("\r", "\n"))

    def canvas(self, text: str) -> list[Splice]:
        """Raises MalformedFile."""
        splices, meant = [], []
        for string, is_path in _canvas_strings(text):
            found = self._card(string, is_path)
            splices += _in_string(string, found, _as_json)
            meant.append(apply(string.value, found))
        if splices and [string.value for string, _ in _canvas_strings(apply(text, splices))] != meant:
            raise UnsafeEdit(_DIFFERS)
        return splices

    def other_file(self, data: bytes) -> Change | None:
        """The change to a canvas or a base. Raises MalformedFile."""
        read = self.canvas if is_canvas(self.source) else self.base
        return _spliced_file(self.source, data, read(unix_text(data)), self.limits)

    def _value(self, value: Any, settled: Settled = None) -> Any:
        if isinstance(value, dict):
            return {key: self._value(item, settled) for key, item in value.items()}
        if isinstance(value, list):
            return [self._value(item, settled) for item in value]
        return _patched(value, self._links(value, find_links, settled))

    def _entry(self, entry: Any, settled: dict[str, str | None]) -> Any:
        """A relationship follows the note that its `target_id` chooses. The name that it gets joins `settled`."""
        if not (link := target_of(entry)):
            return self._value(entry)
        new = self.relinking.new_name_by_id(link.name, self.source, str(entry.get("target_id", "")).strip())
        settled.setdefault(name := name_key(link.name), new)
        splices = self._links(entry["target"], lambda text: find_links(text, 1, text), {name: new})
        return {k: _patched(v, splices) if k == "target" else self._value(v) for k, v in entry.items()}

    def _fields(self, fields: Fields) -> Fields:
        """An item of `related` follows the relationship that it mirrors."""
        settled: dict[str, str | None] = {}
        done = {}
        if isinstance(entries := fields.get("relationships"), list):
            done["relationships"] = [self._entry(entry, settled) for entry in entries]
        rest = (key for key in fields if key not in done)
        return done | {key: self._value(fields[key], settled if key == "related" else None) for key in rest}

    def _related(self, item: Any) -> Any:
        """Under `related`, a name without brackets means a note too."""
        name = item.strip() if isinstance(item, str) and "[" not in item else ""
        is_note = name and self.relinking.before.names.resolve(name, self.source).path
        return (is_note and self.relinking.new_name(name, self.source)) or item

    def note(self, draft: NoteDraft) -> None:
        if "[" in draft.yaml_text or "\\" in draft.yaml_text:
            draft.fields.update(self._fields(draft.fields))
        if "related" in draft.yaml_text and isinstance(related := draft.fields.get("related"), list):
            draft.fields["related"] = list(map(self._related, related))
        draft.edit_body(self.markdown(draft.body_text), lambda _: True)

    def unparsed(self, text: str) -> list[Link]:
        """The links that would need a new name, in text that cannot be read as what it is."""
        return [x for x in find_links(text, 1, text) if self.relinking.new_name(x.name, self.source, x.wiki)]

    def template(self, draft: NoteDraft) -> Change | None:
        """The change to a template whose frontmatter is no YAML until it is filled in, so is taken as text."""
        start, _, body_start = frontmatter_span(draft.text) or (0, 0, 0)
        head = self._links(draft.yaml_text, find_links)
        for begin, end, name in head:
            if set(_YAML_SIGNS.findall(name)) - set(_YAML_SIGNS.findall(draft.yaml_text[begin:end])):
                raise UnsafeEdit(
                    f'Its frontmatter is not YAML, so how to quote "{name}" is not known. Change it by hand.'
                )
        parts = ((start, head), (body_start, self.markdown(draft.body_text)))
        splices = [Splice(a + shift, b + shift, text) for shift, found in parts for a, b, text in found]
        return _spliced_file(self.source, draft.data, splices, self.limits)
