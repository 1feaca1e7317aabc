"""The one tokeniser of SPARQL. It judges nothing: any text gives tokens, and an engine reports the errors."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

TOP = -1
"""The `group` of a token that is in no braces."""

AGGREGATES = ("COUNT", "SUM", "AVG", "MIN", "MAX", "SAMPLE", "GROUP_CONCAT")
TIGHT = ("CONCAT", "COALESCE", "BNODE")
"""Oxigraph allows no space between these and their bracket, though SPARQL does."""

Edit = tuple[int, int, str]
"""A span of a query, from start to end, and the text to put in its place."""

_LETTER = r"[^\x00-/:-@\[-^`{-\x7f]"  # a letter, a digit, _, or anything outside ASCII
_LOCAL = rf"(?:{_LETTER}|[:%-]|\\.)"
_COMMENT = r"#[^\n\r]*+"
_IRI = r'<(?:[^<>"{}|^`\x00-\x20])*+>'
_STRING = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"""' r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    r'|"(?:[^"\\\n]++|\\.)*+"' r"|'(?:[^'\\\n]++|\\.)*+'"
)  # fmt: skip
# These three are compiled on first use, which many runs never reach.
_TOKEN = (
    rf"(?s)(?:\s++|{_COMMENT})*+(?:(?P<iri>{_IRI})|(?P<variable>[?$]{_LETTER}++)"
    rf"|(?P<literal>(?:{_STRING})(?:@[A-Za-z0-9-]++)?|[0-9]++(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?)"
    rf"|(?P<name>(?:{_LETTER}(?:{_LETTER}|[.-]){{0,200}}+(?<!\.))?:(?:{_LOCAL}(?:\.*+{_LOCAL})*+)?)"
    rf"|(?P<word>{_LETTER}++)|(?P<sign><<\(|[<>!]=|&&|\|\||\\?.))"
)
_COMPARISON = r"(?P<sign><=?)"
_ROWS = rf"""(?s)(?P<rows>\{{(?:[^{{}}"'<#\\]++|{_STRING}|{_IRI}|{_COMMENT}|<|\\.)*+\}})"""
# Those of SPARQL 1.2, and those that writers bring from other languages.
_COMPOUNDS = ("^^", "<<", ">>", "{|", "|}", "==", "===", "!==", "<>", "//", "--", "/*", "[[")


class Token(NamedTuple):
    kind: str
    """iri, name (with a prefix), variable, literal, word, sign, or rows: a VALUES block from { to }."""
    text: str
    """As written, except that a word is in upper case and a variable starts with ?."""
    start: int
    end: int
    depth: int = 0
    """How many brackets, round or curly, are around it."""
    group: int = TOP
    """The index of the { that most closely encloses it."""
    within: str = "clauses"
    """What the nearest bracket around it holds: patterns, an expression, or the clauses of a query."""


class QueryText(str):
    """A query that knows its file, so that an error can name the file after values have been bound."""

    origin: str | None = None
    written: str | None = None
    """As it was before any `splice`."""


def with_origin(query: str, origin: str | None, written: str | None = None) -> str:
    text = QueryText(query)
    text.origin, text.written = origin, written
    return text


def as_written(query: str) -> str:
    """The text that its author sees, without the values that have been bound since."""
    return (query.written if isinstance(query, QueryText) else None) or query


def origin_of(query: str) -> str | None:
    return query.origin if isinstance(query, QueryText) else None


def ends_operand(token: Token) -> bool:
    return token.kind not in ("word", "sign") or token.text in (")", "}", "TRUE", "FALSE")


def _can_compare(tokens: Sequence[Token]) -> bool:
    """Whether a < after these tokens of an expression is an operator."""
    if tokens[-1].kind == "sign":
        return tokens[-1].text in (")", "}") or [token.text for token in tokens[-2:]] == [">", ">"]
    return tokens[-1].text != "DISTINCT"


def is_filter_or_bind(token: Token) -> bool:
    """SPARQL needs no space around a keyword, as in FILTERxsd:boolean(?x)."""
    if token.kind == "name":
        return token.text.upper().startswith("FILTER")
    return token.kind == "word" and ("FILTER" in token.text or token.text.endswith("BIND"))


@functools.lru_cache(maxsize=16)
def tokenise(query: str) -> tuple[Token, ...]:
    """The tokens, without comments. The rows of a VALUES block are one, so that a long table costs little."""
    tokens: list[Token] = []
    # For each open bracket, what it holds and the group that it is in. `?a<?b&&?c>1` has no IRI, whereas
    # `?a<urn:b>?c` has one: only in an expression can `<` compare.
    opened = [("clauses", TOP)]
    pattern, position, rows_follow = re.compile(_TOKEN), 0, False
    while match := pattern.match(query, position):
        holds, group = opened[-1]
        if match["iri"] and holds == "expression" and _can_compare(tokens):
            match = re.compile(_COMPARISON).match(query, match.start("iri")) or match
        elif rows_follow and match["sign"] == "{":
            match, rows_follow = re.compile(_ROWS).match(query, match.start("sign")) or match, False
        kind, position = str(match.lastgroup), match.end()
        text = match[kind].upper() if kind == "word" else match[kind]
        if kind == "variable":
            text = f"?{text[1:]}"
        elif text in (")", "}") and len(opened) > 1:
            opened.pop()
        within, around = opened[-1]
        tokens.append(Token(kind, text, match.start(kind), position, len(opened) - 1, around, within))
        if text == "{":
            opened.append(("patterns", len(tokens) - 1))
        elif text in ("(", "<<("):
            is_expression = text == "(" and (holds != "patterns" or any(map(is_filter_or_bind, tokens[-3:])))
            opened.append(("expression" if is_expression else "patterns", group))
        elif kind == "word" and text.startswith("SELECT"):
            opened[-1] = ("clauses", group)
        elif text == "VALUES":
            rows_follow = True
    return tuple(tokens)


def _in_rows(query: str, rows: Token) -> Iterator[Token]:
    """With the braces."""
    for match in re.compile(_TOKEN).finditer(query, rows.start, rows.end):
        kind = str(match.lastgroup)
        text = match[kind].upper() if kind == "word" else match[kind]
        yield Token(kind, text, *match.span(kind), rows.depth + 1, rows.group, "rows")


def lexemes(query: str, *, flat_rows: bool = True) -> Iterator[Token]:
    """The tokens as a parser has them: with each one in a VALUES block, and with `^^` or `-1` as one.

    Without `flat_rows`, a block stays one token unless it may have a triple as a value.
    """
    held = None
    for whole in tokenise(query):
        is_opened = whole.kind == "rows" and (flat_rows or "<<" in whole.text)
        for token in _in_rows(query, whole) if is_opened else (whole,):
            if held and held.kind == "sign" and held.end == token.start:
                text = held.text + token.text
                is_number = held.text in ("+", "-", ".") and token.text[0].isdigit()
                ends_triple = text in ")>>" and query.startswith(")>>", held.start)
                if is_number or ends_triple or text in _COMPOUNDS:
                    held = held._replace(kind=token.kind, text=text, end=token.end)
                    continue
            if held:
                yield held
            held = token
    if held:
        yield held


def groups_around(tokens: Sequence[Token], token: Token) -> list[int]:
    """From the innermost to TOP."""
    groups = [token.group]
    while groups[-1] != TOP:
        groups.append(tokens[groups[-1]].group)
    return groups


def closing(tokens: Sequence[Token], opening: int) -> int:
    """The index of the bracket that closes the one at `opening`, or the number of tokens if none does."""
    later = range(opening + 1, len(tokens))
    return next((n for n in later if tokens[n].depth <= tokens[opening].depth), len(tokens))


def iri_tokens(query: str) -> Iterator[Token]:
    """The IRIs and prefixed names, with those in VALUES blocks and without those in PREFIX lines."""
    tokens = tokenise(query)
    for index, token in enumerate(tokens):
        is_declared = any(before.text == "PREFIX" for before in tokens[max(index - 2, 0) : index])
        if token.kind == "rows":
            for match in re.compile(_TOKEN).finditer(query, token.start + 1, token.end):
                if (kind := match.lastgroup) in ("iri", "name"):
                    yield Token(kind, match[kind], *match.span(kind))
        elif token.kind in ("iri", "name") and not is_declared:
            yield token


def declared_prefixes(query: str) -> dict[str, str]:
    tokens = tokenise(query)
    lines = zip(tokens, tokens[1:], tokens[2:], strict=False)
    return {name.text[:-1]: iri.text[1:-1] for word, name, iri in lines if word.text == "PREFIX"}


def expand(token: Token, prefixes: Mapping[str, str]) -> str | None:
    """The IRI that a token stands for. None for any other token, and for an unknown prefix."""
    if token.kind == "iri":
        return token.text[1:-1]
    prefix, _, local = token.text.partition(":")
    return prefixes[prefix] + local.replace("\\", "") if token.kind == "name" and prefix in prefixes else None


def graphs_in(query: str, prefixes: Mapping[str, str]) -> dict[str, list[str]]:
    """The IRIs that follow each of the words FROM, NAMED and GRAPH. A relative one is as it is written."""
    found: dict[str, list[str]] = {"FROM": [], "NAMED": [], "GRAPH": []}
    known = {**prefixes, **declared_prefixes(query)}
    for word, name in itertools.pairwise(tokenise(query)):
        if word.text in found and (iri := expand(name, known)) is not None:
            found[word.text].append(iri)
    return found


def variables_in(query: str) -> list[str]:
    """Their names, in order of first use."""
    return list(dict.fromkeys(token.text[1:] for token in tokenise(query) if token.kind == "variable"))


def _form_token(query: str) -> Token | None:
    words = (token for token in tokenise(query) if token.kind == "word")
    return next((word for word in words if word.text not in ("PREFIX", "BASE", "VERSION")), None)


def form_of(query: str) -> str:
    """The first keyword after the prologue, such as SELECT."""
    return token.text if (token := _form_token(query)) else ""


def prologue_of(query: str) -> str:
    """All that stands before that keyword: the header and the declarations."""
    return query[: token.start] if (token := _form_token(query)) else ""


def splice(query: str, edits: Iterable[Edit]) -> str:
    """`query` with the edits made. Later lines keep their numbers, for errors."""
    parts, position = [], 0
    for start, end, text in sorted(edits):
        parts += [query[position:start], text, "\n" * query.count("\n", start, end)]
        position = end
    return with_origin("".join([*parts, query[position:]]), origin_of(query), as_written(query))


def substitute(query: str, replacements: Mapping[str, str]) -> str:
    """`query` with other text for some tokens. For what no variable can stand for, such as a path."""
    found = (token for token in tokenise(query) if token.text in replacements)
    return splice(query, ((token.start, token.end, replacements[token.text]) for token in found))


def with_tight_calls(query: str) -> str:
    """`query` as Oxigraph can read it, with the bracket of each TIGHT function moved up to its name."""
    upper = query.upper()
    if all(upper.count(name) == upper.count(f"{name}(") for name in TIGHT):
        return query
    edits: list[Edit] = []
    for name, bracket in itertools.pairwise(tokenise(query)):
        if name.text in TIGHT and bracket.text == "(" and name.end < bracket.start:
            edits += [(name.end, name.end, "("), (bracket.start, bracket.end, "")]
    return splice(query, edits)
