"""Which variables have a value when an EXISTS is tested. It is an estimate: a wrong one costs only time."""

import enum
from collections.abc import Iterator, Sequence

from kg2rdf.core.store.tokens import TOP, Token, closing, groups_around


class Bound(enum.IntEnum):
    NO = 0
    MAYBE = 1
    """Only an OPTIONAL gives it."""
    VALUE = 2
    """Many things may share it, as they do a tag."""
    SUBJECT = 3
    """The query is about it. Few things lead to it, on average."""


Known = dict[str, Bound]

_BEFORE_SUBJECT = ("{", "}", ".", ")", "VALUES")


def merged(known: Known, more: Known) -> Known:
    return known | {name: max(bound, known.get(name, Bound.NO)) for name, bound in more.items()}


def _given(tokens: Sequence[Token], group: int, stop: int) -> Known:
    """What the tokens of a group before `stop` bind."""
    known: Known = {}
    index = group + 1
    while index < stop:
        before, token = tokens[index - 1], tokens[index]
        if token.text == "{":
            end = closing(tokens, index)
            if before.text not in ("EXISTS", "MINUS", "CONSTRUCT") and end < stop:
                inner = _selected(tokens, index, end)
                known = merged(
                    known, dict.fromkeys(inner, Bound.MAYBE) if before.text == "OPTIONAL" else inner
                )
            index = end
        elif token.kind == "variable" and (token.within == "patterns" or before.text == "AS"):
            is_subject = before.text in _BEFORE_SUBJECT or before.kind == "rows"
            known = merged(known, {token.text: Bound.SUBJECT if is_subject else Bound.VALUE})
        index += 1
    return known


def _selected(tokens: Sequence[Token], group: int, end: int) -> Known:
    """What a group gives to the one around it. A subquery gives only its columns."""
    known = _given(tokens, group, end)
    named = {token.text for token in tokens[group + 1 : end] if token.group == group}
    if "SELECT" not in named or any(token.text == "*" for token in tokens[group + 2 : group + 4]):
        return known
    return {name: bound for name, bound in known.items() if name in named}


def is_in_bind(tokens: Sequence[Token], index: int) -> bool:
    words = (t.text for t in reversed(tokens[:index]) if t.group == tokens[index].group)
    return next((word for word in words if word in ("BIND", "FILTER")), "") == "BIND"


def _reaches(tokens: Sequence[Token], opening: int) -> Iterator[tuple[int, int]]:
    """The groups whose variables the EXISTS sees, each with the index at which they stop counting."""
    inner, around = opening, groups_around(tokens, tokens[opening])
    for place, group in enumerate(around):
        end = len(tokens) if group == TOP else closing(tokens, group)
        is_filter = tokens[inner - 1].text == "EXISTS" and not is_in_bind(tokens, inner)
        if tokens[inner - 1].text in ("EXISTS", "OPTIONAL"):
            yield group, end if is_filter else inner
        is_tested = any(tokens[outer - 1].text == "EXISTS" for outer in around[place:-1])
        if not is_tested and (inner != opening or tokens[group - 1].text != "OPTIONAL"):
            return
        inner = group


def known_at(tokens: Sequence[Token], opening: int) -> Known:
    """For the EXISTS whose { is the token `opening`."""
    known: Known = {}
    for group, stop in _reaches(tokens, opening):
        known = merged(known, _given(tokens, group, stop))
    return known
