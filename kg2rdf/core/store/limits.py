"""Refuses a query that would overflow Oxigraph's stack, or that it would take minutes to read.

An overflow ends the process, so this must be known before the engine sees the text.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from kg2rdf.core.store.faults import Fault, error_at
from kg2rdf.core.store.tokens import Token, is_filter_or_bind, lexemes

DEEPEST = 64
"""Brackets within brackets. A level takes up to 14 kB of stack."""
MOST_DOUBLINGS = 16
"""The parser reads the operand of these twice, so each one inside another doubles its time."""
_DOUBLING = ("REGEX", "REPLACE", "SUBSTR", "GROUP_CONCAT")
LONGEST_CHAIN = 1000
"""Oxigraph makes a chain into a tree as deep as the chain is long. A clause takes twice an operator's stack."""
_OPERATOR, _CLAUSE = 1, 2
MOST_JOINED = 200
"""Patterns in one group. The time to plan them grows with the fourth power of their number."""

_OPENING = ("(", "{", "[", "<<", "<<(", "{|")
_CLOSING = (")", "}", "]", ">>", ")>>", "|}")
_OPERATORS = ("||", "&&", "+", "-", "*", "/")

_TOO_DEEP = f"brackets may be nested {DEEPEST} deep at most. Take out some, or compute a part with BIND."
_TOO_SLOW = (
    f"{', '.join(_DOUBLING)}, IN and ! may be nested {MOST_DOUBLINGS} deep at most. Compute a part with BIND."
)
_TOO_WIDE = "an IN within the left side of another multiplies their lists, and these are too long. Use BIND."
_TOO_LONG = (
    f"a chain may have {LONGEST_CHAIN:,} operators or UNIONs, or {LONGEST_CHAIN // _CLAUSE} clauses, at most. "
    "List many values with VALUES or IN, which have no limit."
)
_TOO_MANY = (
    f"one group may join {MOST_JOINED} patterns at most. List many values with VALUES, or split the query."
)


@dataclass
class _Level:
    """What has been read inside one bracket."""

    opening: str
    group: "_Level | None"
    """For a list or a blank node, the group that its triples join."""
    is_data: bool = False
    """A template and the rows of VALUES are only lists, however long."""
    doublings: int = 0
    """Of this bracket and those around it."""
    copies: int = 1
    most_copies: int = 1
    """Of the latest operand and of any: IN copies its left side for each item of its list."""
    items: int = 0
    """Of the list after IN. Any other bracket has none."""
    chain: int = 0
    outer_chain: int = 0
    inner_chain: int = 0
    """Of the brackets around it, and of the longest one inside it. The engine's tree has them end to end."""
    joined: int = 0
    after_call: bool = False
    """Whether a FILTER or a BIND has come since the last pattern, so that a dot ends no pattern."""

    def join(self, patterns: int) -> None:
        (self.group or self).joined += patterns
        (self.group or self).chain += patterns * _CLAUSE


def _count(level: _Level, before: Token, token: Token) -> None:
    """Add one token to the bracket that it stands in."""
    is_term = token.kind not in ("sign", "word")
    level.after_call = token.text in ("FILTER", "BIND") or (level.after_call and not is_term)
    if token.within == "expression":
        if token.text == ",":
            level.inner_chain, level.chain = max(level.inner_chain, level.chain), 0
        # A number may come with its sign, as in 1+1.
        level.chain += _OPERATOR * (token.text in _OPERATORS or (is_term and token.text[0] in "+-"))
    elif token.within == "clauses":
        is_declared = before.text in ("PREFIX", "FROM", "NAMED") or before.text.endswith(":")
        is_described = token.kind in ("name", "iri") and not is_declared
        level.chain += _CLAUSE * (token.text == "(" or is_described)
    elif token.text in ("UNION", "|"):
        level.chain += _OPERATOR
    elif token.text == "MINUS" or is_filter_or_bind(token):
        level.chain += _CLAUSE
    elif token.text == "{" or token.kind == "rows":
        level.join(before.text not in ("UNION", "EXISTS", "MINUS"))
    elif token.text[0] == ".":  # which a number may follow with no space
        level.join(before.text != "}" and not level.after_call)
    elif token.text in (";", ",", "/", "~") or (level.opening != "(" and token.text in ("[", "<<", "{|")):
        level.join(1)
    elif level.opening == "(" and before.text not in ("|", "/", "^", "^^"):
        level.join(2 * (is_term or token.text in (*_OPENING, "TRUE", "FALSE")))  # rdf:first and rdf:rest


def _excesses(query: str) -> Iterator[Fault]:
    levels, negations, before = [_Level("", None)], 0, Token("sign", "", 0, 0)
    for token in lexemes(query, flat_rows=False):
        level = levels[-1]
        if token.text in _CLOSING and levels[1:]:
            inner, level = levels.pop(), levels[-1]
            level.inner_chain = max(level.inner_chain, inner.chain + inner.inner_chain)
            level.copies = max(level.copies, inner.most_copies)
            if inner.items:
                level.copies *= max(inner.items, 2)
                if level.copies > max(inner.items, 2**MOST_DOUBLINGS):
                    yield Fault(token.start, _TOO_SLOW if inner.items < 3 else _TOO_WIDE)
            level.most_copies = max(level.most_copies, level.copies)
        elif not level.is_data:
            _count(level, before, token)
        if token.text in ("||", "&&", ",", "FILTER", "BIND"):
            level.copies = 1
        level.items += bool(level.items) and token.text == ","
        negations += token.text == "!"
        if token.text in _OPENING:
            is_data = level.is_data or token.within == "rows" or before.text == "CONSTRUCT"
            group = None if token.text == "{" else level.group or level
            doublings = (
                level.doublings + negations + (before.kind == "word" and before.text.endswith(_DOUBLING))
            )
            outer_chain = level.outer_chain + level.chain
            levels.append(level := _Level(token.text, group, is_data, doublings, outer_chain=outer_chain))
            level.items = int(before.text == "IN")
        if token.kind not in ("word", "name", "iri") and token.text not in ("!", "-", "+"):
            negations = 0
        if len(levels) > DEEPEST + 1:
            yield Fault(token.start, _TOO_DEEP)
        if level.doublings + negations > MOST_DOUBLINGS:
            yield Fault(token.start, _TOO_SLOW)
        if (level.group or level).joined > MOST_JOINED:
            yield Fault(token.start, _TOO_MANY)
        if level.outer_chain + level.chain + level.inner_chain > LONGEST_CHAIN:
            yield Fault(token.start, _TOO_LONG)
        before = token


def refuse_oversized(query: str) -> None:
    """Every query of a user's passes through this before an engine reads it. Raises QueryError."""
    if fault := next(_excesses(query), None):
        raise error_at(query, fault, "passes a limit")
