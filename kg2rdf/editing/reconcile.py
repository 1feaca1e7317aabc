"""Works out the splices that turn frontmatter with one meaning into frontmatter with another.

Values may change, keys may be added or renamed, and lists may grow. Only what is marked REMOVED goes. The
result is only a proposal: `draft` reads it again before it believes it.
"""

import re
from typing import Any

from kg2rdf.base.scalars import guess
from kg2rdf.editing.spans import Layout, Span, layout_of
from kg2rdf.editing.splices import Splice, UnsafeEdit, apply
from kg2rdf.editing.values import REMOVED, Fields, Patched, Rekeyed, Spread, Typed, Unquoted, is_blank
from kg2rdf.editing.yamltext import YamlStyle, can_be_plain, is_json, patch_scalar, quoted

SHARED = "A YAML anchor shares the value that must change with another key. Write it out, or edit it by hand."
_DASH = re.compile(r"- {1,8}(?=[^\s#])")
_COMMENT_LINE = re.compile(r"( *+)#[^\n]*+\n")
_REST_OF_LINE = re.compile(r"[ \t]*+(,?)[ \t]*+(?:#[^\n]*+)?\n")
_BARE_LINK = re.compile(r"\[\[\w[\w ./|#^()&+!'’-]*\]\]").fullmatch


class _Reconciler:
    def __init__(self, layout: Layout):
        self.layout = layout
        self.text = layout.text
        self.writer = YamlStyle(layout)
        self.splices: list[Splice] = []
        self.anchored: dict[str, Any] = {}
        """The new value of each anchor that changes."""

    def insert(self, position: int, text: str) -> None:
        self.splices.append(Splice(position, position, text))

    def replace(self, span: Span, text: str, start: int | None = None) -> None:
        source = self.text[span.start : span.end]
        if span.style in ("|", ">") and "#" in source.partition("\n")[0]:
            raise UnsafeEdit("A comment stands inside a value that must change. Edit it by hand.")
        self.splices.append(Splice(start or span.start, span.start + len(source.rstrip()), text))

    def value(self, span: Span, old: Any, new: Any, parent: Span) -> None:
        if span.kind == "alias":
            if self.anchored.get(span.anchor or "") == new:
                return
            if not isinstance(old, str):
                raise UnsafeEdit(SHARED)
        elif span.anchor:
            self.anchored[span.anchor] = new
        if span.kind == "map" and isinstance(new, dict):
            self.mapping(span, old, new)
        elif span.kind == "list" and isinstance(new, list):
            self.sequence(span, old, new)
        elif span.kind in ("map", "list"):
            raise UnsafeEdit("A list or mapping stands where a single value belongs. Edit it by hand.")
        elif is_blank(old) and parent.kind == "map":
            self.fill(span, new, parent)
        elif isinstance(new, str):
            self.scalar(span, old, new, parent.style == "flow")
        elif isinstance(new, list):
            self.into_list(span, old, new, parent)
        else:
            self.into_objects(span, new if type(new) is Spread else Spread([new]), parent)

    def scalar(self, span: Span, old: str, new: str, flow: bool) -> None:
        if span.kind == "link" and _BARE_LINK(new) and " #" not in new:
            self.replace(span, new)
        elif isinstance(new, Patched) and (patches := patch_scalar(self.text, span, old, new, flow)):
            self.splices += patches
        elif type(new) is Typed and span.kind == "scalar" and not span.style and guess(new):
            self.replace(span, self.writer.scalar(Unquoted(new), flow))
        else:
            self.replace(span, self.writer.scalar(new, flow, span.quote))

    def fill(self, span: Span, new: Any, parent: Span) -> None:
        """A key that is there, with nothing or a null after it."""
        flow = parent.style == "flow"
        if isinstance(new, str) or flow:
            text = self.writer.flow(new, is_json(parent)) if flow else self.writer.scalar(new, False)
            self.replace(span, text if span.start < span.end else " " + text)
        else:
            self.into_block(span, new, parent)

    def into_block(self, span: Span, new: Any, parent: Span) -> None:
        """A key's scalar gives way to lines below it. A comment after it stays on the key's line."""
        if span.start < span.end:
            self.replace(span, "", start=len(self.text[: span.start].rstrip(" ")))
        lines = self.writer.nested(new, self.layout.column(parent.start))
        self.insert(self.layout.next_line(span.end), "".join(lines))

    def into_list(self, span: Span, old: str, new: list[Any], parent: Span) -> None:
        """`key: a` becomes `key: [a, b]`, or a block if it is to hold objects."""
        if span.marked:
            raise UnsafeEdit(SHARED)
        if parent.style != "flow" and not all(isinstance(item, str) for item in new):
            self.into_block(span, new, parent)
            return
        items = [self.writer.item(item, span.quote) for item in new]
        reusable = span.quote or span.kind == "alias" or (not span.style and can_be_plain(old, True))
        if new[0] == old and reusable:
            items[0] = self.text[span.start : span.end]
        self.replace(span, f"[{', '.join(items)}]")

    def into_objects(self, span: Span, new: Spread, parent: Span) -> None:
        """A string in a list becomes one mapping or several."""
        if span.marked or parent.kind != "list":
            raise UnsafeEdit(SHARED)
        if parent.style == "flow":
            self.replace(span, ", ".join(self.writer.flow(item, is_json(parent)) for item in new))
            return
        first = "".join(self.writer.block(new[0], self.layout.column(span.start))).lstrip(" ")
        rest = self.writer.block(new[1:], self.layout.column(parent.start), self.dash(parent))
        self.replace(span, (first + "".join(rest))[:-1])

    def dash(self, span: Span) -> str:
        found = _DASH.match(self.text, span.start)
        return found[0] if found else "- "

    def below(self, span: Span) -> int:
        """Where a block's next entry goes: after its last, and after comments indented under that."""
        position, column = self.layout.next_line(span.end), self.layout.column(span.start)
        while (comment := _COMMENT_LINE.match(self.text, position)) and len(comment[1]) > column:
            position = comment.end()
        return position

    def extend_flow(self, span: Span, entries: list[str]) -> None:
        if not span.children:
            self.insert(span.start + 1, ", ".join(entries))
            return
        first, end = span.children[-1 if span.kind == "list" else -2].start, span.children[-1].end
        margin = self.text[first - self.layout.column(first) : first]
        rest = _REST_OF_LINE.match(self.text, end)
        if rest and not margin.strip():  # an entry to a line
            self.insert(end, "" if rest[1] else ",")
            self.insert(rest.end(), ",\n".join(margin + entry for entry in entries) + rest[1] + "\n")
        else:
            self.insert(end, "".join(", " + entry for entry in entries))

    def cut(self, start: int, end: int) -> None:
        inside = [Splice(s.start, s.end, "") for s in self.layout.scalars if start <= s.start < s.end <= end]
        if "#" in apply(self.text[:end], inside)[start:]:
            raise UnsafeEdit("A comment stands inside an entry that must go. Edit it by hand.")
        self.splices.append(Splice(start, end, ""))

    def remove(self, span: Span, gone: list[Span]) -> None:
        """Take away the items, or the pairs, that start with these. At least one other stays."""
        step = 2 if span.kind == "map" else 1
        entries = list(zip(span.children[::step], span.children[step - 1 :: step], strict=True))
        going = [any(first is other for other in gone) for first, _ in entries]
        for index, (first, last) in enumerate(entries):
            if not going[index]:
                continue
            if first.marked or last.marked:
                raise UnsafeEdit(SHARED)
            start = first.start - self.layout.column(first.start)
            margin = self.text[start : first.start]
            rest = _REST_OF_LINE.match(self.text, last.end - (last.style in ("|", ">")))
            dash = "-" if span.kind == "list" and not span.style else ""
            if rest and margin.strip() == dash and (rest[1] or not span.style):  # it has its lines to itself
                if "#" in rest[0]:
                    self.cut(start + len(margin) - len(margin.lstrip()), self.text.index("#", rest.start()))
                else:
                    self.cut(start, rest.end())
            elif all(going[index:]):
                self.cut(entries[index - 1][1].end, last.end)
            else:
                self.cut(first.start, entries[index + 1][0].start)

    def sequence(self, span: Span, old: list[Any], new: list[Any]) -> None:
        items = [item for item in span.children if not item.null]
        for item, before, after in zip(items, old, new, strict=False):
            if before != after and after is not REMOVED:
                self.value(item, before, after, span)
        if gone := [item for item, after in zip(items, new, strict=False) if after is REMOVED]:
            self.remove(span, gone)
        if not (added := new[len(old) :]):
            return
        quote = items[-1].quote if items else ""
        if span.style == "flow":
            self.extend_flow(span, [self.writer.item(item, quote, is_json(span)) for item in added])
        else:
            lines = self.writer.block(added, self.layout.column(span.start), self.dash(span), quote)
            self.insert(self.below(span), "".join(lines))

    def mapping(self, span: Span, old: Fields, new: Fields) -> None:
        # Of a key that is written twice, the last counts.
        pairs = {k.key: (k, v) for k, v in zip(span.children[::2], span.children[1::2], strict=True)}
        added, edits, gone = {}, [], []
        for key, value in new.items():
            written = key.old if isinstance(key, Rekeyed) else key
            if written not in pairs:
                if written != key or value is REMOVED:
                    raise UnsafeEdit(SHARED)
                if old.get(key) != value and not self.merges(pairs, key, value, old):
                    added[key] = value
                continue
            if value is REMOVED:
                gone.append(pairs[written][0])
                continue
            if written != key:
                gone += pairs.get(key, ())[:1]  # it takes the place of a key of its new name
                self.scalar(pairs[written][0], written, key, span.style == "flow")
            if old.get(written) != value:
                edits.append((pairs[written][1], old.get(written), value))
        for child, before, after in sorted(edits, key=lambda edit: edit[0].start):  # anchors before aliases
            self.value(child, before, after, span)
        if gone:
            self.remove(span, gone)
        if added and span.style == "flow":
            self.extend_flow(span, [self.writer.pair(*pair, is_json(span)) for pair in added.items()])
        elif added:
            self.insert(self.below(span), "".join(self.writer.block(added, self.layout.column(span.start))))

    def merges(self, pairs: dict[str, tuple[Span, Span]], key: str, value: Any, old: Fields) -> bool:
        """Whether `<<` brings the new value along, because its anchor is edited too."""
        if "<<" not in pairs:
            return False
        merged = pairs["<<"][1]
        for source in merged.children if merged.kind == "list" else [merged]:
            if self.anchored.get(source.anchor or "", {}).get(key) == value:
                return True
        if not isinstance(old.get(key, ""), str):
            raise UnsafeEdit(SHARED)
        return False


def reconcile(text: str, old: Fields, new: Fields, quote_links: bool = False) -> list[Splice]:
    """`text` is frontmatter that means `old`, with Unix line ends. Raises UnsafeEdit."""
    work = _Reconciler(layout := layout_of(text))
    if layout.root and layout.root.kind == "map":
        work.mapping(layout.root, old, new)
    else:
        work.insert(len(text), "".join(work.writer.block(new, 0)))
    if not quote_links or not layout.links:
        return work.splices
    rewritten = {splice.end for splice in work.splices if splice.start < splice.end}
    return work.splices + [
        Splice(link.start, link.end, quoted(text[link.start : link.end], work.writer.quote))
        for link in layout.links
        if link.end not in rewritten
    ]
