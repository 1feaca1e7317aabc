"""Reads YAML into a tree: by a quick line scanner where that is safe, and otherwise by libyaml."""

import re
from typing import Any

from kg2rdf.base.settings import Limits
from kg2rdf.base.yamltree import DEEPEST, NULLS, Document, Node


def parse(text: str, first_line: int = 1, limits: Limits = Limits()) -> Document:  # noqa: B008
    """Read one document that has Unix line ends. Raises YamlError."""
    simple = scan_simple(text, first_line, min(limits.nesting, DEEPEST))
    if simple is not None:
        return Document(Node(simple, first_line))
    from kg2rdf.base.yamlevents import compose

    return compose(text, first_line, limits)


_ODD_CHARACTER = re.compile(
    "[\x00-\t\v-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff\U00010000-\U0010ffff]"
).search
_PRINTABLE_ASCII = bytes(range(32, 127)) + b"\n"
# `(a|)` is much quicker than `(a)?`.
_LINES = re.compile(
    r"( *+)(- ++|)(?:([A-Za-z_][A-Za-z0-9_-]{0,200}+):(?: ++|$)|)"
    r"""(?:("[^"\\\n]*+") *+|([^-?:,\[\]{}#&*!|>'"%@`. \n].*+)|(.*+))$\n?""",
    re.MULTILINE,
).findall


def scan_simple(text: str, first_line: int, nesting: int) -> dict[str, Node] | None:
    """The mapping, if `text` is only block mappings, block lists and one-line scalars; else None.

    Most frontmatter is that simple, and this reads it several times faster than libyaml's events
    can be turned into nodes. A property test holds the two to the same tree.
    """
    if text.encode("utf-8", "surrogatepass").translate(None, _PRINTABLE_ASCII) and _ODD_CHARACTER(text):
        return None
    root: dict[str, Node] = {}
    current: Any = root
    indent = 0
    stack: list[tuple[int, Any]] = []
    waiting = ""  # a key whose value, if it has one, starts on a later line
    waiting_line = 0
    for line, (spaces, dash, key, quoted, plain, other) in enumerate(_LINES(text), first_line):
        if quoted:
            node = Node(quoted[1:-1], line)
        elif plain:
            plain = plain.rstrip(" ")
            if ": " in plain or " #" in plain or plain[-1] == ":" or plain in NULLS:
                return None
            node = Node(plain, line, True)
        elif other:
            if other != "[]" or len(stack) + 4 >= nesting:
                return None
            node = Node([], line)
        elif key:
            node = None
        elif dash:
            return None
        else:
            continue

        depth = len(spaces)
        if waiting:
            if depth > indent or (dash and depth == indent):
                inner: Any = [] if dash else {}
                current[waiting] = Node(inner, waiting_line)
                stack.append((indent, current))
                if len(stack) + 2 >= nesting:
                    return None
                indent, current = depth, inner
            waiting = ""
        while depth < indent or (depth == indent and not dash and type(current) is list):
            indent, current = stack.pop()
        if depth != indent:
            return None

        if dash:
            if type(current) is not list:
                return None
            if not key:
                current.append(node)
                continue
            inner = {}
            current.append(Node(inner, line))
            stack.append((indent, current))
            indent, current = depth + len(dash), inner
        if not key or key in current:
            return None
        if node is None:
            waiting, waiting_line = key, line
        else:
            current[key] = node
    return root if root and nesting > 2 else None
