"""Mends the IRIs and language tags that other parsers let pass, where their meaning is sure."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

import pyoxigraph as ox

from kg2rdf.base.terms import is_iri
from kg2rdf.core.store.plainxml import NO_LANGUAGE

IRI, TAG = "IRI", "language tag"

_TURTLE_TOKEN = re.compile(
    r"""\#[^\r\n]*+ | \\.
    | <(?!<)(?P<iri>[^<>\r\n]*+)> | <<
    | (?: "{3}(?:[^"\\]++|\\.|"(?!""))*+"{3} | '{3}(?:[^'\\]++|\\.|'(?!''))*+'{3}
        | "(?:[^"\\\r\n]++|\\.)*+" | '(?:[^'\\\r\n]++|\\.)*+' ) (?:@(?P<tag>[\w-]*+))?""",
    re.VERBOSE | re.DOTALL,
)
_TURTLE_TAG = re.compile(r"[A-Za-z]+(?:-[A-Za-z0-9]+)*(?:--[a-z]+)?").fullmatch
_STAND_IN = "kg2rdf-"
_PARTS = re.compile(r"([^:/?#]*:(?://[^/?#]*)?)?([^#]*)(?:(#)(.*))?", re.DOTALL).fullmatch
_UNSAFE = re.compile(r"%(?![0-9A-Fa-f]{2})|[^A-Za-z0-9%._~!$&'()*+,;=:@/?-]")


class Repair(NamedTuple):
    kind: str
    written: str
    mended: str | None
    """None if it cannot be mended."""


def mended_iri(text: str) -> str | None:
    """With each character that cannot stand where it does percent-encoded, as a browser would send it."""

    def encoded(found: re.Match[str]) -> str:
        return found[0] if not found[0].isascii() and is_iri(f"a:{found[0]}") else quote(found[0], safe="")

    start, rest, mark, fragment = _PARTS(text.strip()).groups("")  # type: ignore[union-attr]
    iri = start + _UNSAFE.sub(encoded, rest) + mark + _UNSAFE.sub(encoded, fragment)
    return iri if is_iri(iri) else None


def mended_tag(text: str) -> str | None:
    """`en_GB`, `en GB` and the locale `en_GB.UTF-8` are all `en-gb`."""
    tag = re.sub(r"[\s_-]+", "-", re.sub(r"(?i)\.utf-?8$", "", text)).strip("-")
    with contextlib.suppress(ValueError):
        return ox.Literal("", language=tag).language
    return None


def readable_turtle(text: str) -> str:
    """Turtle or its kin, without what stops even a lenient parser. Every line keeps its number."""

    def readable(found: re.Match[str]) -> str:
        iri, tag = found["iri"], found["tag"]
        if iri is not None:
            return "<" + re.sub(r"\\(?!u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})", r"\\u005C", iri.strip()) + ">"
        if tag is None or _TURTLE_TAG(tag):
            return found[0]
        return f"{found[0].removesuffix(tag)}x-{_STAND_IN}{tag.encode().hex()}0"

    return _TURTLE_TOKEN.sub(readable, text)


class Mender:
    """Checks what a lenient parser gave."""

    def __init__(self) -> None:
        self.repairs: dict[Repair, None] = {}
        self.lost: list[tuple[str, str]] = []
        """The property of each statement that had to be left out, and the reason."""
        self._iris: dict[str, ox.NamedNode | None] = {}
        self._tags: dict[str, str | None] = {NO_LANGUAGE: ""}

    def _iri(self, text: str) -> ox.NamedNode:
        if text not in self._iris:
            mended = text if is_iri(text) else mended_iri(text)
            self._iris[text] = ox.NamedNode(mended) if mended else None
            if mended != text:
                self.repairs[Repair(IRI, text, mended)] = None
        if (node := self._iris[text]) is None:
            raise ValueError(f"it has an {IRI} that cannot be mended")
        return node

    def _tag(self, text: str) -> str:
        if text not in self._tags:
            hidden = re.fullmatch(f"x-{_STAND_IN}((?:[0-9a-f]{{2}})*)0", text)
            written = bytes.fromhex(hidden[1]).decode(errors="replace") if hidden else text
            self._tags[text] = mended = mended_tag(written) if written else ""
            if mended != text.lower():
                self.repairs[Repair(TAG, written, mended)] = None
        if (tag := self._tags[text]) is None:
            raise ValueError(f"it has a {TAG} that cannot be mended")
        return tag

    def _term(self, term: Any) -> Any:
        if isinstance(term, ox.NamedNode):
            return self._iri(term.value)
        if not isinstance(term, ox.Literal):
            return term
        if term.language is None:
            return ox.Literal(term.value, datatype=self._iri(term.datatype.value))
        tag = self._tag(term.language)
        return term if tag == term.language else ox.Literal(term.value, language=tag or None)

    def mended(self, quads: Iterable[ox.Quad]) -> Iterator[ox.Quad]:
        for quad in quads:
            name = quad.predicate.value
            if ":" not in name:  # only JSON-LD gives this
                self.lost.append((name, "the file's context does not define this key"))
                continue
            try:
                yield ox.Quad(self._term(quad.subject), self._iri(name), self._term(quad.object))
            except ValueError as error:
                self.lost.append((name, str(error)))


def line_of(repair: Repair, text: str) -> int | None:
    """The first line that has it. An IRI may be written in part, after a prefix or relative to a base."""
    if repair.kind == TAG:
        found = re.search(rf"""(?i)(?:["']@|["']){re.escape(repair.written)}(?![\w-])""", text)
        return text.count("\n", 0, found.start()) + 1 if found and repair.written else None
    iri = repair.written
    for start in (0, *(found.end() for found in re.finditer(r"[/#:](?=.)", iri))):
        part = iri[start:]
        for spelt in (part, part.replace("&", "&amp;"), part.replace("/", "\\/"), part.split("\n")[0]):
            if spelt and (at := text.find(spelt)) >= 0:
                return text.count("\n", 0, at) + 1
    return None
