"""Reads the group after an EXISTS into its parts, with one triple pattern for each that Oxigraph would make."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from kg2rdf.core.store.tokens import Token, closing, tokenise


class Unreadable(Exception):
    """The group has something that is not read here, so it must run as it is written."""


class Pattern(NamedTuple):
    """A triple pattern. A variable starts with ?, and a blank node has become a variable."""

    subject: str
    path: str
    value: str
    repeats: bool
    """Whether the path has a *, a + or a ?."""


class Block(NamedTuple):
    """A group in braces, or the several of a UNION."""

    keyword: str
    """What stands before it: nothing, OPTIONAL, MINUS, or GRAPH and its name."""
    branches: list[list["Clause"]]


class Clause(NamedTuple):
    """What a group is a list of."""

    kind: str
    """triples, block, FILTER, BIND or VALUES."""
    start: int
    end: int
    """Its place in the query, with the dot after it."""
    parts: list[Pattern | Block]
    gives: frozenset[str] = frozenset()
    """The variables of a BIND or a VALUES block."""


class _Step(NamedTuple):
    path: str
    repeats: bool = False
    backwards: bool = False


class _Reader:
    def __init__(self, query: str, position: int):
        self.query, self.tokens, self.position = query, tokenise(query), position
        self.stem = "?_"
        while self.stem[1:] + "b" in query:
            self.stem += "_"
        self.stem += "b"

    @property
    def next(self) -> Token:
        if self.position >= len(self.tokens):
            raise Unreadable
        return self.tokens[self.position]

    def take(self, *texts: str) -> bool:
        found = self.next.text in texts
        self.position += found
        return found

    def need(self, text: str) -> None:
        if not self.take(text):
            raise Unreadable

    def since(self, first: Token) -> str:
        return self.query[first.start : self.tokens[self.position - 1].end]

    def take_iri(self) -> None:
        if self.next.kind not in ("iri", "name"):
            raise Unreadable
        self.position += 1

    def term(self) -> str:
        token = self.next
        # Whether the sign of +1 or .5 belongs to the number is for a parser to say.
        before = self.tokens[self.position - 1]
        if before.text in ("+", ".") and before.end == token.start and token.text[0].isdigit():
            raise Unreadable
        if self.take("-") and not self.next.text[0].isdigit():
            raise Unreadable
        if self.next.kind in ("sign", "word", "rows") and self.next.text not in ("TRUE", "FALSE"):
            raise Unreadable
        self.position += 1
        if token.kind == "literal" and self.take("^"):
            self.need("^")
            self.take_iri()
        if token.text.startswith("_:"):
            return f"{self.stem}x{token.text.encode().hex()}"
        return token.text if token.kind == "variable" else self.since(token)

    def node(self, found: list[Pattern | Block]) -> str:
        if not self.take("["):
            return self.term()
        name = f"{self.stem}{self.position}"
        if self.next.text != "]":
            self.properties(name, found)
        self.need("]")
        return name

    def path(self) -> list[_Step]:
        """A sequence is split into its steps, unless it is repeated or has an alternative."""
        first, steps, is_choice = self.next, self.element(), False
        while self.next.text in ("/", "|"):
            is_choice |= self.next.text == "|"
            self.position += 1
            steps += self.element()
        return [_Step(f"({self.since(first)})", any(step.repeats for step in steps))] if is_choice else steps

    def element(self) -> list[_Step]:
        backwards, first = self.take("^"), self.next
        if self.take("!"):
            self.element_without_repeat()
            steps = [_Step(self.since(first))]
        else:
            steps = self.element_without_repeat()
        if self.take("*", "+", "?"):
            steps = [_Step(self.since(first), repeats=True)]
        return [step._replace(backwards=not step.backwards) for step in steps[::-1]] if backwards else steps

    def element_without_repeat(self) -> list[_Step]:
        first = self.next
        if self.take("("):
            steps = self.path()
            self.need(")")
            return steps
        if not self.take("A"):
            self.take_iri()
        return [_Step(self.since(first))]

    def properties(self, subject: str, found: list[Pattern | Block]) -> None:
        while True:
            steps = [_Step(self.term())] if self.next.kind == "variable" else self.path()
            while True:
                between = [f"{self.stem}{self.position}_{n}" for n in range(1, len(steps))]
                inner: list[Pattern | Block] = []
                stops = [subject, *between, self.node(inner)]
                for step, ends in zip(steps, pairwise(stops), strict=True):
                    start, end = ends[::-1] if step.backwards else ends
                    found.append(Pattern(start, step.path, end, step.repeats))
                found += inner
                if not self.take(","):
                    break
            if not self.take(";"):
                return
            while self.take(";"):
                pass
            if self.at_end_of_triples():
                return

    def at_end_of_triples(self) -> bool:
        return self.next.text in (".", "]", "{", "}") or (self.next.kind == "word" and self.next.text != "A")

    def pass_brackets(self) -> None:
        """Go past the next pair of brackets, and the words before it, such as NOT EXISTS."""
        while self.next.text not in ("(", "{"):
            self.position += 1
        self.position = closing(self.tokens, self.position) + 1

    def block(self) -> Block:
        keyword = self.next.text if self.next.text in ("OPTIONAL", "MINUS", "GRAPH") else ""
        self.take(keyword)
        if keyword == "GRAPH":
            keyword += f" {self.term()}"
        branches = [list(self.group())]
        while not keyword and self.take("UNION"):
            branches.append(list(self.group()))
        return Block(keyword, branches)

    def group(self) -> Iterator[Clause]:
        self.need("{")
        while not self.take("}"):
            first, at, kind = self.next, self.position, self.next.text
            parts: list[Pattern | Block] = []
            gives: list[Token] = []
            if self.take("FILTER", "BIND"):
                self.pass_brackets()
                gives = list(self.tokens[self.position - 2 : self.position - 1]) * (kind == "BIND")
            elif self.take("VALUES"):
                while self.next.kind != "rows":
                    self.position += 1
                self.position += 1
                gives = [token for token in self.tokens[at : self.position] if token.kind == "variable"]
            elif kind in ("{", "OPTIONAL", "MINUS", "GRAPH"):
                kind, parts = "block", [self.block()]
            else:
                kind, subject = "triples", self.node(parts)
                if not parts or not self.at_end_of_triples():
                    self.properties(subject, parts)
                if not self.at_end_of_triples():
                    raise Unreadable
            self.take(".")
            end = self.tokens[self.position - 1].end
            yield Clause(kind, first.start, end, parts, frozenset(token.text for token in gives))


def read_group(query: str, opening: int) -> list[Clause]:
    """The clauses of the group whose { is the token `opening`. Raises Unreadable.

    A subquery, a collection, LATERAL and the syntax of SPARQL 1.2 are not read. The variables that are made up are in
    no other part of the query.
    """
    return list(_Reader(query, opening).group())
