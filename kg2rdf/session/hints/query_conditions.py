"""Reads from a query's tokens what a row must satisfy: its triple patterns and its comparisons.

It leaves out whatever it does not understand, and whatever stands under MINUS, NOT EXISTS, SERVICE or `!`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import RDF
from kg2rdf.core.store.sparql import tables_in
from kg2rdf.core.store.tokens import TOP, Token, declared_prefixes, expand, tokenise

Constant = ox.NamedNode | ox.Literal
Operand = Constant | ox.Variable | None
"""None for a blank node, or anything else that says nothing of the value."""
RDF_TYPE = ox.NamedNode(f"{RDF}type")
NOW = ox.Variable("NOW__")
"""Stands for a call of NOW()."""
TEXT_FUNCTIONS = ("CONTAINS", "STRSTARTS", "STRENDS", "REGEX", "LCASE", "UCASE")
_BEFORE, _AFTER = ("(", "&&", "||"), (")", "&&", "||")


class Pattern(NamedTuple):
    subject: Operand
    steps: tuple[ox.NamedNode, ...]
    """The properties that its path names."""
    last: ox.NamedNode | None
    """The property of which `value` must be a value, if there is just one."""
    value: Operand
    optional: bool


class Comparison(NamedTuple):
    left: Operand
    operator: str
    """=, <, <=, > or >=, STR for `STR(left) = right`, or one of TEXT_FUNCTIONS, which has no `right`."""
    right: Operand


class Shift(NamedTuple):
    """A term plus or minus a constant."""

    start: Operand
    sign: str
    amount: ox.Literal


class Conditions(NamedTuple):
    patterns: list[Pattern]
    comparisons: list[Comparison]
    given: dict[ox.Variable, list[Constant]]
    """The values that VALUES gives a variable."""
    tested: set[ox.Variable]
    """The variables in its expressions."""
    orderings: list[Comparison]
    """Those by <, <=, > and >=, where a term that a duration is added to or taken from stands for the result."""
    shifts: list[Shift]
    summed: list[tuple[str, ox.Variable]]
    """SUM or AVG, with a variable that it needs to be a number."""
    sifted: set[Operand]
    """The variables whose kind it tests."""

    def keys(self, variable: Operand) -> list[ox.NamedNode]:
        """The properties that give a variable its values, if it is certain that no other does."""
        keys = [pattern.last for pattern in self.patterns if variable and pattern.value == variable]
        return [key for key in dict.fromkeys(keys) if key] if all(keys) else []


class _Item(NamedTuple):
    """A token, or the several that make one term."""

    token: Token
    is_term: bool = False
    term: Operand = None


def _parsed(text: str) -> Constant | None:
    try:
        term = next(ox.parse(f"<a:s> <a:p> {text} .", ox.RdfFormat.TURTLE)).object
    except (SyntaxError, ValueError):
        return None
    return term if isinstance(term, Constant) else None


def _items(tokens: Sequence[Token], prefixes: Mapping[str, str]) -> Iterator[_Item]:
    index = 0
    while index < len(tokens):
        token, following = tokens[index], [ahead.text for ahead in tokens[index + 1 : index + 4]]
        text, length = token.text, 1
        if token.kind == "variable" or (text, following[:2]) == ("NOW", ["(", ")"]):
            index += 1 if token.kind == "variable" else 3
            yield _Item(token, True, ox.Variable(text[1:]) if token.kind == "variable" else NOW)
            continue
        if token.kind in ("iri", "name"):
            text = f"<{expand(token, prefixes) or ''}>"
        elif token.kind == "literal" and following[:-1] == ["^", "^"]:
            text, length = f"{text}^^<{expand(tokens[index + 3], prefixes) or ''}>", 4
        elif text == "-" and following and following[0][0].isdigit():
            text, length = text + following[0], 2
        elif text in ("A", "TRUE", "FALSE"):
            text = str(RDF_TYPE) if text == "A" else text.lower()
        elif token.kind != "literal":
            text = ""
        yield _Item(token, bool(text), _parsed(text) if text else None)
        index += length


def _openers(tokens: Sequence[Token], group: int) -> set[str]:
    """The keywords that open a group and those around it."""
    found = set()
    while group != TOP:
        before = ["", "", "", *(token.text for token in tokens[max(group - 3, 0) : group])]
        negated = before[-1] == "EXISTS" and not {"NOT", "!"}.isdisjoint(before[-3:])
        found.add("MINUS" if negated else "SERVICE" if "SERVICE" in before else before[-1])
        group = tokens[group].group
    return found


@dataclass
class _Place:
    """How far a list of properties has been read."""

    expects: str = "subject"
    """subject, path (and then a value), or nothing before the next punctuation."""
    subject: Operand = None
    path: list[_Item] = field(default_factory=list)

    @property
    def wants_value(self) -> bool:
        if self.expects != "path" or not self.path:
            return False
        return self.path[-1].is_term or self.path[-1].token.text in (")", "*", "+", "?")

    @property
    def signs(self) -> tuple[str, ...]:
        """Those with which its path can go on."""
        return ("/", "|", ")", "*", "+", "?") if self.wants_value else ("^", "!", "(")

    def pattern(self, value: Operand, optional: bool) -> Pattern:
        signs = [item.token.text for item in self.path if not item.is_term]
        steps = () if "!" in signs else tuple(i.term for i in self.path if isinstance(i.term, ox.NamedNode))
        is_forward = set(signs) <= {"/", "+"}
        return Pattern(self.subject, steps, steps[-1] if steps and is_forward else None, value, optional)


def _patterns(items: Sequence[_Item], optional: Mapping[int, bool]) -> Iterator[Pattern]:
    places = [_Place()]
    for item in items:
        place, text = places[-1], item.token.text
        if text in ("{", "}") or item.token.kind == "rows":
            places = [_Place()]
        elif item.token.within != "patterns" or item.token.group not in optional:
            continue
        elif text == "." or (text == ")" and place.expects == "nothing"):
            places[-1] = _Place()
        elif text in (";", ","):
            places[-1] = _Place("path", place.subject, place.path if text == "," else [])
        elif text == "]":
            places = places[:-1] or [_Place()]
        elif place.wants_value and (item.is_term or text == "["):
            yield place.pattern(item.term, optional[item.token.group])
            place.expects = "nothing"
        elif place.expects == "subject" and (item.is_term or text == "["):
            places[-1] = _Place("path", item.term)
        elif place.expects == "path" and (item.is_term or text in place.signs):
            place.path.append(item)
        else:  # a keyword, a collection or a triple term
            places[-1] = _Place("nothing")
        if text == "[":
            places.append(_Place("path"))


def _not_negated(items: Sequence[_Item]) -> Iterator[_Item]:
    """Without what stands in the brackets of `!(…)` or `!FUNCTION(…)`."""
    depth = None
    for at, item in enumerate(items):
        if depth is None or item.token.depth <= depth:
            before = [earlier.token for earlier in items[max(at - 2, 0) : at]]
            before = before[:-1] if before and before[-1].kind == "word" else before
            is_negated = item.token.text == "(" and [token.text for token in before[-1:]] == ["!"]
            depth = item.token.depth if is_negated else None
            yield item


def _comparisons(items: Sequence[_Item]) -> Iterator[Comparison]:
    texts = [item.token.text for item in items] + [""] * 5
    for at, item in enumerate(items[:-2]):
        if texts[at] in TEXT_FUNCTIONS and texts[at + 3] in (",", ")"):
            yield Comparison(items[at + 2].term, texts[at], None)
        elif texts[at : at + 5 : 4] == ["STR", "="] and texts[at + 6] in _AFTER:
            yield Comparison(items[at + 2].term, "STR", items[at + 5].term)
        elif item.token.within != "expression" or texts[at - 2] not in _BEFORE:
            continue
        elif texts[at] in ("=", "<", "<=", ">", ">=") and texts[at + 2] in _AFTER:
            yield Comparison(items[at - 1].term, texts[at], items[at + 1].term)
        elif texts[at] == "IN":
            for choice in range(at + 2, len(items), 2):
                if texts[choice + 1] in (",", ")"):
                    yield Comparison(items[at - 1].term, "=", items[choice].term)
                if texts[choice + 1] != ",":
                    break


def _is_duration(term: Operand) -> bool:
    return isinstance(term, ox.Literal) and term.datatype.value.lower().endswith("duration")


def _without_durations(items: Sequence[_Item]) -> list[_Item]:
    kept: list[_Item] = []
    for item in items:
        if kept and kept[-1].token.text in ("+", "-") and _is_duration(item.term):
            kept.pop()
        else:
            kept.append(item)
    return kept


def _shifts(items: Sequence[_Item]) -> Iterator[Shift]:
    for first, second, third in zip(items, items[1:], items[2:], strict=False):
        sign, start, amount = second.token.text, first.term, third.term
        if second.token.within != "expression" or sign not in ("+", "-"):
            continue
        if isinstance(second.term, ox.Literal):  # `- 7` was read as one term
            amount = _parsed(second.term.value.removeprefix("-"))
        elif sign == "+" and isinstance(amount, ox.Variable):
            start, amount = amount, start
        if start and isinstance(amount, ox.Literal):
            yield Shift(start, sign, amount)


def _summed(items: Sequence[_Item]) -> Iterator[tuple[str, ox.Variable]]:
    """Not under a function, which may make a number of anything."""
    for at, item in enumerate(items):
        if item.token.text in ("SUM", "AVG"):
            inside = list(takewhile(lambda inner: inner.token.depth > item.token.depth, items[at + 2 :]))  # noqa: B023
            calls = (i for i, after in pairwise(inside) if after.token.text == "(" and i.token.kind != "sign")
            if not any(call.token.text != "DISTINCT" for call in calls):
                yield from ((item.token.text, i.term) for i in inside if isinstance(i.term, ox.Variable))


def conditions_of(query: str, prefixes: Mapping[str, str]) -> Conditions:
    tokens, known = tokenise(query), {**prefixes, **declared_prefixes(query)}
    openers = {group: _openers(tokens, group) for group in {token.group for token in tokens}}
    optional = {
        group: "OPTIONAL" in words
        for group, words in openers.items()
        if words.isdisjoint(("MINUS", "SERVICE", "CONSTRUCT"))
    }
    items = list(_items(tokens, known))
    given = {
        ox.Variable(table.variables[0]): [
            item.term for item in _items(tokenise(table.content), known) if isinstance(item.term, Constant)
        ]
        for table in tables_in(query)
        if len(table.variables) == 1 and table.rows.group in optional
    }
    tests = [item for item in _not_negated(items) if item.token.group in optional]
    terms = (item.term for item in tests if item.token.within == "expression")
    tested = {term for term in terms if isinstance(term, ox.Variable)}
    calls = zip(items, items[2:], strict=False)
    return Conditions(
        list(_patterns(items, optional)),
        list(_comparisons(tests)),
        given,
        tested,
        [test for test in _comparisons(_without_durations(tests)) if test.operator[0] in "<>"],
        list(_shifts(items)),
        list(_summed(items)),
        {argument.term for call, argument in calls if call.token.text in ("ISNUMERIC", "DATATYPE")},
    )
