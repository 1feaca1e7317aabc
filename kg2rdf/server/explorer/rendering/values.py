"""Renders the values of fields, and the details of an edge: plain text, but for their links."""

import re
from collections.abc import Iterable, Iterator

from kg2rdf.base.text import count
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.references import links_in, pieces
from kg2rdf.core.notes.links import BARE, EXTERNAL, Link, find_links
from kg2rdf.core.notes.mask import mask_value
from kg2rdf.core.notes.names import Target
from kg2rdf.core.notes.note import TAG_KEYS
from kg2rdf.core.ontology.model import FieldRule
from kg2rdf.server.explorer.rendering.elements import Content, Element, remark
from kg2rdf.server.explorer.rendering.targets import Targets, wiki_label
from kg2rdf.server.explorer.rendering.web import bare_addresses, web_link

_LONGEST_VALUE = 10_000
_MOST_ITEMS = 500
_MOST_CHARACTERS = 300_000  # in all, since YAML's aliases can repeat a value thousands of times
_WEB_LINK = re.compile(rf"!?\[([^\[\]\n]*+)\]\(((?:{EXTERNAL})(?:[^\s()]++|\([^\s()]*+\))++)\)")


class Values:
    """Of one note."""

    def __init__(self, targets: Targets, facts: NoteFacts):
        self._targets, self._facts = targets, facts
        self._room = _MOST_CHARACTERS

    def field(self, key: str, node: Node) -> Element:
        """The value of a key of the frontmatter, which the schema may read as links."""
        facts, declared = self._facts, self._facts.declared.by_key.get(key)
        if key in TAG_KEYS and all(isinstance(item.value, str) for item in node.items()):
            tags = [tag for tag in facts.note.frontmatter_tags() if tag.node in node.items()]
            shown = (Element("span.md-tag", f"#{tag.text}", data_line=tag.line) for tag in tags[:_MOST_ITEMS])
            return Element("div.md-tags", *shown, *_more(len(tags) - _MOST_ITEMS, "more tag"))
        if declared and facts.edge_named_by(key) and not facts.is_governed(key):
            items = list(pieces(declared.rule, node.items()))
            return self.value(items[0] if len(items) == 1 else Node(items, node.line), declared.rule)
        return self.value(node)

    def note_with_id(self, node: Node) -> Element:
        text = (node.string or "").strip()
        if not (paths := self._targets.names.with_id(text)):
            return self.value(node)
        return self._by_value(text, Target(paths[0], candidates=tuple(paths) if paths[1:] else ()))

    def value(self, node: Node, rule: FieldRule | None = None) -> Element:
        if isinstance(node.value, dict):
            return self.mapping((key, inner.line, self.value(inner)) for key, inner in node.value.items())
        if isinstance(node.value, list):
            shown = node.value[:_MOST_ITEMS]
            items = [Element("li", self.value(item, rule), data_line=item.line) for item in shown]
            rest = [Element("li", said) for said in _more(len(node.value) - len(shown), "more item")]
            is_short = all(isinstance(item.value, str) and len(item.value) < 40 for item in shown)
            return Element("ul.md-row" if is_short else "ul", *items, *rest)
        for link, reference in links_in(self._facts, rule, node) if rule else ():
            if link.form == BARE:
                return self._by_value(link.name, reference and self._targets.names.with_value(*reference))
        text = node.value.strip()
        kept = text[: min(_LONGEST_VALUE, self._room)]
        self._room -= len(kept)
        return Element(
            "span", *self._linked(kept), *_more(len(text) - len(kept), "more character"), dir="auto"
        )

    def mapping(self, entries: Iterable[tuple[str, int, Element]]) -> Element:
        rows = (
            Element("div", Element("dt", key), Element("dd", value), data_line=line)
            for key, line, value in entries
        )
        return Element("dl", *rows)

    def _by_value(self, text: str, target: Target | None) -> Element:
        link = Link(text, "", 0, 0, len(text), True, form=BARE)
        return self._targets.link(link, self._facts.path, to=target)

    def _links(self, text: str) -> Iterator[tuple[int, int, Element]]:
        for link in find_links(text):
            written = text[link.start : link.end]
            label = wiki_label(written) if link.wiki else written[1:].rpartition("](")[0]
            shown = self._targets.link(link._replace(embed=False), self._facts.path, [label] if label else [])
            yield link.start - link.embed, link.end, shown
        masked = mask_value(text)
        for found in _WEB_LINK.finditer(masked):
            label, address = (text[slice(*found.span(group))] for group in (1, 2))
            yield *found.span(), web_link(address, [label] if label else [])
        yield from ((start, end, web_link(text[start:end])) for start, end in bare_addresses(masked))

    def _linked(self, text: str) -> Iterator[Content]:
        done = 0
        for start, end, link in sorted(self._links(text), key=lambda found: found[0]):
            if start >= done:
                yield from filter(None, (text[done:start], link))
                done = end
        yield from filter(None, [text[done:]])


def _more(number: int, noun: str) -> list[Element]:
    return [remark(f"… and {count(number, noun)}")] if number > 0 else []
