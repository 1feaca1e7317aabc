"""Any YAML document as a tree of nodes, built from libyaml's events.

Events rather than PyYAML's composer, which recurses in C without a limit and expands no aliases to count.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

import yaml

from kg2rdf.base.settings import Limits
from kg2rdf.base.yamltree import DEEPEST, NULLS, Document, Node, PastLimit, YamlError

Loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Quoted strings, or several numbers, are a nested list that was meant as one.
UNQUOTED_LINK = re.compile(r"""\[\[(?! *+["']|(?: *+-?[0-9.]++ *+,)++ *+-?[0-9.]++ *+\])[^\[\]{}\n]++\]\]""")
_SURROGATE_PAIR = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
# libyaml follows YAML 1.1, where these end a line or are refused. JSON and YAML 1.2 allow them in a string.
_MISREAD = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


@dataclass(slots=True)
class _Built:
    node: Node | None
    size: int = 1
    """In nodes, where each hundred characters of a scalar count as one more."""
    height: int = 0


def is_word(event: Any) -> bool:
    """Whether a scalar's tag is part of its text: `!important` is a word, not a type."""
    return not event.style and (event.tag or "").startswith("!") and event.tag != "!"


def is_plain(event: Any) -> bool:
    """Whether a scalar may be a null, a number, a boolean or a date."""
    return not (event.style or (event.tag or "").startswith("!") or event.tag == "tag:yaml.org,2002:str")


def without_separating_tabs(text: str) -> str:
    """They are valid in YAML 1.2, where only indentation may not be a tab."""
    return re.sub(r"(?m)^[ \t]++$|^ *+-[ \t]++", lambda found: found[0].replace("\t", " "), text)


def _too_deep(nesting: int, line: int) -> PastLimit:
    return PastLimit(f"it nests deeper than limits.nesting, {nesting} levels", line)


def _stand_ins(text: str) -> dict[int, int]:
    """For each character that libyaml would misread, one that the text neither holds nor escapes."""
    if text.isascii() and "\x7f" not in text:
        return {}
    misread = sorted(map(ord, set(_MISREAD.findall(text))))
    taken = {*map(ord, set(text)), *(int(code, 16) for code in re.findall(r"\\U([0-9a-fA-F]{8})", text))}
    free = (code for code in range(0x10FFFD, 0xFFFF, -1) if code not in taken)
    return dict(zip(misread, free, strict=False))


class _Composer:
    def __init__(self, text: str, first_line: int, limits: Limits, keep_nulls: bool):
        self.keep_nulls = keep_nulls
        stand_ins = _stand_ins(text)
        self.hidden = {stand_in: char for char, stand_in in stand_ins.items()}
        self.text = text.translate(stand_ins) if stand_ins else text
        self.first_line = first_line
        self.limits = limits
        self.nesting = min(limits.nesting, DEEPEST)
        self.next = Loader(self.text).get_event
        self.anchors: dict[str, _Built] = {}
        self.expanded = 0
        self.document = Document(None)

    def read(self) -> Document:
        self.next()
        if type(self.next()) is yaml.DocumentStartEvent:
            self.document.root = self.build(self.next(), 0).node
            self.next()
            if type(event := self.next()) is not yaml.StreamEndEvent:
                raise YamlError("a second YAML document starts here", self.line(event))
        return self.document

    def line(self, event: Any) -> int:
        return int(event.start_mark.line) + self.first_line

    def restore(self, text: str) -> str:
        return text.translate(self.hidden) if self.hidden else text

    def check_depth(self, depth: int, line: int) -> None:
        if depth > self.nesting:
            raise _too_deep(self.nesting, line)

    def build(self, event: Any, depth: int) -> _Built:
        kind, line = type(event), self.line(event)
        if kind is yaml.AliasEvent:
            return self.alias(event.anchor, depth, line)
        if kind is yaml.ScalarEvent:
            plain = is_plain(event)
            value = f"{event.tag} {event.value}".strip() if event.tag and is_word(event) else event.value
            null = plain and value in NULLS
            node = Node("" if null else self.restore(value), line, plain, (line, event.start_mark.column))
            built = _Built(None if null and not self.keep_nulls else node, 1 + len(value) // 100)
        else:
            self.check_depth(depth + 1, line)
            is_mapping = kind is yaml.MappingStartEvent
            built = self.mapping(line, depth) if is_mapping else self.sequence(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = built
        return built

    def alias(self, anchor: str, depth: int, line: int) -> _Built:
        if (built := self.anchors.get(anchor)) is None:
            raise YamlError(f"*{anchor} names no finished anchor; quote a value that starts with *", line)
        self.expanded += built.size
        if self.expanded > self.limits.alias_nodes:
            raise PastLimit(f"its aliases expand past limits.alias_nodes, {self.limits.alias_nodes:,}", line)
        self.check_depth(depth + built.height, line)
        node = built.node and Node(built.node.value, line, built.node.plain, built.node.start)
        return _Built(node, built.size, built.height)

    def sequence(self, start: Any, depth: int) -> _Built:
        line = self.line(start)
        link = UNQUOTED_LINK.match(self.text, start.start_mark.index) if start.flow_style else None
        if link:
            event: Any = None
            while type(event) is not yaml.SequenceEndEvent or event.end_mark.index < link.end():  # type: ignore[union-attr]
                event = self.next()
                if type(event) is yaml.StreamEndEvent:
                    raise YamlError("a link is not quoted", line)
            self.document.unquoted_links.append((self.restore(link[0]), line))
            return _Built(Node(self.restore(link[0]), line, False, (line, start.start_mark.column)))
        items: list[Node] = []
        built = _Built(Node(items, line), height=1)
        while type(event := self.next()) is not yaml.SequenceEndEvent:
            if node := self.child(built, event, depth):
                items.append(node)
        return built

    def mapping(self, line: int, depth: int) -> _Built:
        pairs: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        built = _Built(Node(pairs, line), height=1)
        while type(event := self.next()) is not yaml.MappingEndEvent:
            key_line = self.line(event)
            key_node = self.child(built, event, depth)
            key = key_node.value if key_node else getattr(event, "value", "")
            if not isinstance(key, str):
                raise YamlError("a key is a list or a mapping; quote a value such as {{template}}", key_line)
            node = self.child(built, self.next(), depth)
            merges = key == "<<" and key_node and key_node.plain
            if merges and node and all(isinstance(item.value, dict) for item in node.items()):
                for item in reversed(node.items()):
                    merged.update(item.value)  # type: ignore[arg-type]
                continue
            if pairs.pop(key, None):
                self.document.duplicate_keys.append((key, key_line))
            if node:
                pairs[key] = Node(node.value, key_line, node.plain, node.start)
        for key, node in merged.items():
            pairs.setdefault(key, node)
        return built

    def child(self, parent: _Built, event: Any, depth: int) -> Node | None:
        built = self.build(event, depth + 1)
        parent.size += built.size
        parent.height = max(parent.height, built.height + 1)
        return built.node


def _explain(problem: str, source_line: str) -> str:
    if source_line.lstrip(" ").startswith("\t"):
        return "a tab indents this line; use spaces"
    if re.search(r"^ *+\xa0|[:-]\xa0", source_line):
        return "a no-break space stands where YAML needs an ordinary one; type it again"
    if source_line.startswith("```"):
        return "this line is a Markdown fence; delete it"
    if "mapping values are not allowed" in problem:
        return "a value holds a colon and a space, or the line is indented too far; quote the value"
    if "{{" in source_line:
        return "a {{template}} placeholder is not quoted"
    if re.search(r"[:-] ++(?:!?\[\[|!?\[[^\[\]]*+\]\()", source_line):
        return "a value that starts with a link needs quotes"
    if "escape" in problem or "hexdecimal" in problem:
        return "a backslash in double quotes starts an escape; use single quotes"
    if re.search(r"[:-] ++[@`%*&!]", source_line):
        return "a value that starts with @, `, %, *, & or ! needs quotes"
    return problem


def compose(text: str, first_line: int, limits: Limits, keep_nulls: bool = False) -> Document:
    """With `keep_nulls`, a null is an empty string rather than absent."""
    try:
        return _Composer(text, first_line, limits, keep_nulls).read()
    except yaml.MarkedYAMLError as error:
        problem = error.problem or "it cannot be parsed"
        if "Unicode character escape" in problem and _SURROGATE_PAIR.search(text):
            # JSON writes an emoji as two escapes, which libyaml refuses.
            text = _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
            return compose(text, first_line, limits, keep_nulls)
        if (spaced := without_separating_tabs(text)) != text:
            return compose(spaced, first_line, limits, keep_nulls)
        if "nesting depth" in problem:  # libyaml's own limit, met while it looks ahead
            line = first_line + (error.problem_mark.line if error.problem_mark else 0)
            raise _too_deep(min(limits.nesting, DEEPEST), line) from None
        lines = text.rstrip("\n").split("\n")
        unclosed = "simple key" in (error.context or "") or "end of stream" in problem
        mark = error.context_mark if unclosed else error.problem_mark
        at = min(mark.line if mark else 0, len(lines) - 1)
        if at and re.search(r"^ *+[\w-]++:\xa0", lines[at - 1]):  # read as text that runs on into this line
            at -= 1
        raise YamlError(_explain(problem, lines[at]), first_line + at) from None
    except (yaml.YAMLError, UnicodeError):
        odd = re.search("[\x00-\x08\x0b-\x1f\ud800-\udfff]", text)
        line = first_line + (text.count("\n", 0, odd.start()) if odd else 0)
        raise YamlError("it holds a control character; delete that", line) from None
