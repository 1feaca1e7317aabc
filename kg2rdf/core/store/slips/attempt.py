"""Finds the token at which a query stops being SPARQL, and tries repairs to it."""

import bisect
import itertools
import re
import sys
import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.core.store.tokens import TIGHT, Token, declared_prefixes, ends_operand, lexemes

PARSES = sys.maxsize
CLOSERS = {"(": ")", "{": "}", "[": "]"}
_NOTHING = Token("", "", 0, 0, within="")
_PATIENCE_SECONDS = 3
# The parser reports the furthest character that it looked at, which may be a keyword's length past the fault.
# With each token on a line of its own and this much room after it, the line that it reports is the token's.
_ROOM = " " * 20 + "\n"
_LINE = re.compile(r"at (\d+):\d+")


class Slip(NamedTuple):
    """A possible cause."""

    place: int
    """The index of the token to point at."""
    reason: str
    repair: Mapping[int, str] | None = None
    """Other text for some tokens. None where the tokens alone prove the cause."""
    gain: int = 1
    """How many tokens further the repair must take the parser, if another fault stops it later."""
    is_scope: bool = False
    """As for a `Fault`."""


def _harmless(text: str) -> str:
    """Parsing starts a query, so the letters of SERVICE go wherever they stand."""
    return re.sub("(?i)(servic)e", r"\1q", text)


def _with_odd_spaces(query: str) -> Iterator[Token]:
    """The tokeniser passes over every space of Unicode, and a parser only over four."""
    position = 0
    for token in (*lexemes(query), _NOTHING._replace(start=len(query))):
        for line in query[position : token.start].split("\n"):
            if odd := line.partition("#")[0].strip(" \t\r"):
                start = position + line.index(odd)
                yield token._replace(kind="sign", text=odd[0], start=start, end=start + 1)
            position += len(line) + 1
        position = token.end
        if token.kind:
            yield token


class Attempt:
    """A query that was refused. `stop` is the index of the first token that cannot stand where it does."""

    def __init__(self, query: str, prefixes: Mapping[str, str] | None):
        """Without `prefixes`, any prefix is taken to be known."""
        self.query, self.tokens = query, list(_with_odd_spaces(query))
        used = (token.text.partition(":")[0] for token in self.tokens if token.kind == "name")
        self.prefixes = {*(used if prefixes is None else prefixes), *declared_prefixes(query), "_"}
        self._given = {_harmless(name): "http://example.org/" for name in self.prefixes}
        self._deadline = time.monotonic() + _PATIENCE_SECONDS
        self.partners = self._paired()
        self.unpaired = [
            index
            for index, token in enumerate(self.tokens)
            if token.text in (*CLOSERS, *CLOSERS.values()) and index not in self.partners
        ]
        self.stop = self.stop_with({})

    def _paired(self) -> dict[int, int]:
        """For each bracket, the one of its sort that goes with it."""
        partners, waiting = {}, {closer: list[int]() for closer in CLOSERS.values()}
        for index, token in enumerate(self.tokens):
            if token.text in CLOSERS:
                waiting[CLOSERS[token.text]].append(index)
            elif waiting.get(token.text):
                partners[index] = opening = waiting[token.text].pop()
                partners[opening] = index
        return partners

    def __getitem__(self, index: int) -> Token:
        """Outside the query, a token that is nothing."""
        return self.tokens[index] if 0 <= index < len(self.tokens) else _NOTHING

    def written(self, index: int) -> str:
        return self.query[self[index].start : self[index].end]

    def starts_line(self, index: int) -> bool:
        return index == 0 or "\n" in self.query[self[index - 1].end : self[index].start]

    def rest_of_line(self, index: int) -> range:
        later = (n for n in range(index + 1, len(self.tokens)) if self.starts_line(n))
        return range(index, next(later, len(self.tokens)))

    def enclosing(self, index: int) -> int:
        """The nearest bracket that is open before a token, or -1."""
        index -= 1
        while index >= 0 and self[index].text not in CLOSERS:
            index = min(index, self.partners.get(index, index)) - 1
        return index

    def clause(self, index: int) -> str:
        """The keyword of the clause of a query or subquery that a token stands directly in, if it does."""
        index -= 1
        while index >= 0 and self[index].text not in (*CLOSERS, "}"):
            if self[index].text in ("SELECT", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET"):
                return self[index].text
            index = min(index, self.partners.get(index, index)) - 1
        return ""

    def before(self, index: int, text: str) -> dict[int, str]:
        """The repair that puts text before a token."""
        return {index: f"{text} {self.written(index)}"}

    def opens_iri(self, index: int) -> bool:
        """Whether this is a < that has no >, and compares nothing."""
        compares = self[index].within == "expression" and ends_operand(self[index - 1])
        return self[index].text == "<" and not compares

    def _line(self, index: int, repair: Mapping[int, str]) -> str:
        # The parser would read an open IRI up to the next >, however far off.
        stand_in = "@" if self.opens_iri(index) else {"SERVICE": "GRAPH", "SILENT": " "}.get(self[index].text)
        text = repair.get(index, stand_in or self.written(index))
        is_tight = text.upper() in TIGHT and self[index + 1].text == "("
        return text if is_tight else text + _ROOM

    def stop_with(self, repair: Mapping[int, str]) -> int:
        """Where the parser stops after a repair: at a token, at the end, or PARSES."""
        lines = [self._line(index, repair) for index in range(len(self.tokens) + 1)]
        try:
            ox.Store().query(_harmless("".join(lines)), prefixes=self._given)
        except SyntaxError as error:
            ends = list(itertools.accumulate(line.count("\n") for line in lines))
            found = _LINE.search(str(error))
            index = min(bisect.bisect_left(ends, int(found[1])) if found else PARSES, len(self.tokens))
            return index - (index > 0 and not lines[index - 1].endswith("\n"))
        except (OSError, RuntimeError):
            pass
        return PARSES

    def proves(self, slip: Slip) -> bool:
        if slip.repair is None:
            return True
        return time.monotonic() < self._deadline and self.stop_with(slip.repair) >= self.stop + slip.gain
