"""Brackets that have no partner."""

from collections.abc import Iterator

from kg2rdf.core.store.slips.attempt import CLOSERS, Attempt, Slip

_OPENERS = {closer: opener for opener, closer in CLOSERS.items()}


def _margin(query: Attempt, index: int) -> int:
    """How far the line of a token is indented."""
    start = query[index].start
    line = query.query[query.query.rfind("\n", 0, start) + 1 : start]
    return len(line) - len(line.lstrip())


def _is_outdented(query: Attempt, opening: int) -> bool:
    """Whether the layout says that a brace should have been closed before its partner."""
    margin, closing = _margin(query, opening), query.partners[opening]
    return any(
        _margin(query, index) < margin + (query[index].text not in ("}", "{", "UNION"))
        for index in range(opening + 1, closing + 1)
        if query.starts_line(index)
    )


def _is_out_of_line(query: Attempt, closing: int) -> bool:
    """Whether it ends a bracket of an earlier line where the layout does not, or just before the parser stops."""
    opening = query.partners.get(closing, closing)
    if "\n" not in query.query[query[opening].start : query[closing].start]:
        return closing == query.stop - 1 and query[closing - 1].text == query[closing].text
    if query.starts_line(closing):
        return _margin(query, closing) > _margin(query, opening)
    following = query.rest_of_line(closing).stop
    return (
        closing == query.stop - 1
        or _margin(query, following) > _margin(query, opening)
        or (
            query[following].text == query[closing].text
            and _margin(query, following) == _margin(query, opening)
        )
    )


def _unclosed(query: Attempt, unpaired: int) -> Slip:
    """Pairing leaves the outermost bracket over, though an inner one may have taken its partner."""
    sign, index = query[unpaired].text, unpaired
    if sign == "{" and any(_margin(query, n) for n in range(len(query.tokens)) if query.starts_line(n)):
        inner = (n for n in range(unpaired + 1, query.stop) if query[n].text == "{" and n in query.partners)
        suspects = (n for n in inner if _is_outdented(query, n))
        index = min(suspects, key=query.partners.__getitem__, default=unpaired)
    elif sign != "{" and query[nearest := query.enclosing(query.stop)].text == sign:
        index = nearest
    return Slip(index, f"this {sign} is not closed. Add the {CLOSERS[sign]} that ends it.")


def _stray(query: Attempt, unpaired: int) -> Iterator[Slip]:
    sign, stop = query[unpaired].text, query.stop
    opener = _OPENERS[sign]
    if query[stop].text != sign:
        reason = f"a {opener} is missing here, so that a later {sign} closes nothing."
        index = stop - 1 if query.starts_line(stop) else stop
        yield Slip(index, reason, query.before(stop, opener), gain=unpaired - stop + 1)
    # One too many ends its bracket early, and the parser may stop only at what follows.
    reason = f"this {sign} is one too many. Take it out, or add the {opener} that it ends."
    for index in range(min(stop, unpaired)):
        if query[index].text == sign and _is_out_of_line(query, index):
            yield Slip(index, reason, {index: ""}, gain=unpaired - stop + 1)
    yield Slip(unpaired, reason)


def in_brackets(query: Attempt) -> Iterator[Slip]:
    """Only where the parser stopped inside the bracket, or at one, so that an earlier slip is named first."""
    for index in reversed([n for n in query.unpaired if query[n].text in CLOSERS and n <= query.stop]):
        yield _unclosed(query, index)
    for index in (n for n in query.unpaired if query[n].text in _OPENERS):
        yield from _stray(query, index)
