"""Regular expressions of SPARQL and SHACL: finding them in a query, and what each engine makes of one."""

import functools
import itertools
import re
import sys
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.text import shorten
from kg2rdf.core.store.sparql import QueryError, as_sparql
from kg2rdf.core.store.tokens import Token, splice, tokenise

_ESCAPE = r"\\[pP]\{[^}]*\}|\\[pP][A-Z]|\\."
_CLASS = r"\[\^?\]?(?:\\.|\[:\^?\w+:\]|(?!-\[(?!:))[^\]\\])*+"
_PIECE = rf"(?s){_ESCAPE}|(?P<base>{_CLASS})-(?P<less>{_CLASS}\])\]|{_CLASS}\]|."


class Call(NamedTuple):
    """The arguments of a REGEX or a REPLACE that make its regular expression."""

    pattern: list[Token]
    flags: list[Token]


def calls_in(query: str) -> Iterator[Call]:
    """But for those under SERVICE, which another engine runs."""
    if "regex" not in (folded := query.lower()) and "replace" not in folded:
        return
    tokens, service = tokenise(query), None
    for index, word in enumerate(tokens):
        if word.text == "SERVICE" and service is None:
            service = word.depth
        elif word.text == "}" and word.depth == service:
            service = None
        elif word.text in ("REGEX", "REPLACE") and service is None:
            arguments: list[list[Token]] = [[]]
            for token in itertools.islice(tokens, index + 2, None):
                if token.depth <= word.depth:
                    break
                if token.text == "," and token.depth == word.depth + 1:
                    arguments.append([])
                else:
                    arguments[-1].append(token)
            if len(arguments) > 1 and arguments[1]:
                yield Call(arguments[1], next(iter(arguments[2 + (word.text == "REPLACE") :]), []))


def _value(expression: str) -> Any:
    rows: Any = ox.Store().query(f"SELECT ({expression} AS ?value) {{}}")
    return next(rows)["value"]


@functools.lru_cache(maxsize=256)
def oxigraph_runs(pattern: str, flags: str = "") -> bool:
    """It takes one that it cannot compile to match nothing. It subtracts by --[, and reads -[ as a union."""
    bases = (piece["base"] for piece in re.finditer(_PIECE, pattern) if piece["less"])
    if "q" not in flags and "-[" in pattern and any(not re.search(r"[^\\]-$", base) for base in bases):
        return False
    return _value(f'REGEX("", {as_sparql(pattern)}, {as_sparql(flags)})') is not None


@functools.lru_cache(maxsize=64)
def _spelt_out(written: str) -> str:
    """A class that Python lacks, as the ranges that Oxigraph has for it. So the engines agree on Unicode."""
    if not oxigraph_runs(written):
        raise re.error(f"{written} is not a known class")
    every = "".join(map(chr, itertools.chain(range(0xD800), range(0xE000, sys.maxunicode + 1))))
    others = as_sparql(f"[^{written}]+")
    codes = map(ord, _value(f'REPLACE({ox.Literal(every)}, {others}, "")').value)
    runs = (list(run) for _, run in itertools.groupby(enumerate(codes), lambda pair: pair[1] - pair[0]))
    ranges = "".join(f"{re.escape(chr(run[0][1]))}-{re.escape(chr(run[-1][1]))}" for run in runs)
    return f"[{ranges}]" if ranges else "(?!)"


def for_python(pattern: str, flags: str = "") -> str:
    """The same regular expression for `re`, with its flags inside it. Raises QueryError."""

    def translate(piece: re.Match[str]) -> str:
        text = piece[0]
        if piece["less"]:
            return f"(?:(?!{re.sub(_PIECE, translate, piece['less'])}){re.sub(_PIECE, translate, piece['base'] + ']')})"
        if re.search(r"\[:\^?\w+:\].", text) or any(e[1] in "pP" for e in re.findall(_ESCAPE, text)):
            return _spelt_out(text)
        # Python's $ also matches before a last line break.
        if text == r"\z" or (text == "$" and "m" not in flags and not re.search(r"\(\?[a-z]*m", pattern)):
            return r"\Z"
        return "" if "x" in flags and text in " \t\r\n" else text

    try:
        if unknown := set(flags) - set("smixq"):
            raise re.error(f'"{min(unknown)}" is not one of the flags s, m, i, x and q')
        inline = "".join(flag for flag in "smi" if flag in flags)
        body = re.escape(pattern) if "q" in flags else re.sub(_PIECE, translate, pattern)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return re.compile(f"(?{inline}){body}" if inline else body).pattern
    except (re.error, OverflowError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise QueryError(f'The regular expression "{shorten(pattern)}" is ill-formed: {reason}.') from None


def with_python_patterns(query: str) -> str:
    """`query` with each regular expression that is written out in it made fit for rdflib. Raises QueryError."""
    edits = []
    for pattern, flags in calls_in(query):
        if len(pattern) == 1 and len(flags) <= 1 and all(t.kind == "literal" for t in (*pattern, *flags)):
            try:
                texts = [_value(token.text).value for token in (*pattern, *flags)]
            except SyntaxError:
                continue  # which rdflib will report, with its place
            edits.append((pattern[0].start, pattern[0].end, as_sparql(for_python(*texts))))
            # rdflib takes the flags of a REPLACE for the number of replacements.
            edits += [(token.start, token.end, '""') for token in flags]
    return splice(query, edits) if edits else query
