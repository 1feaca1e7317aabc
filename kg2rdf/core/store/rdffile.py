"""Reads a user's RDF file. Nothing that the file names is fetched or opened."""

import contextlib
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import count, decode, shorten, unix_lines
from kg2rdf.core.store.plainxml import NO_LANGUAGE, plain_xml
from kg2rdf.core.store.repairs import IRI, Mender, Repair, line_of, readable_turtle

# An IRI has no space in it and Turtle has no braces, so neither of these starts a Turtle file.
_XML_START = re.compile(r"\s*<(?:!--|[?!]?[\w:.-]+\s)")
_JSON_START = re.compile(r'\s*(?:\[\s*\{|\{\s*"|\{\s*\}\s*\Z)')
_DECLARED = re.compile(rb"""\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
_MOST_NOTICES = 20
_AFTER_COMMENTS = r"(?:\s|#[^\r\n]*+)*+"
_NOT_RDF = {
    # RDF/XML may have the same root element, but its children are properties, which start in lower case.
    "OWL/XML": r"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+<(?:\w+:)?Ontology\b"
    r"(?:[^>]*\sontologyIRI\s*=|[^>]*+>(?:\s|<!--.*?-->)*+<(?:owl:)?[A-Z]\w*[\s>])",
    "OWL's functional syntax": _AFTER_COMMENTS + r"(?:Prefix|Ontology)\s*\(",
    "Manchester syntax": _AFTER_COMMENTS
    + r"(?:Prefix|Ontology|Class|ObjectProperty|DataProperty|Individual):\s",
}
"""How each syntax of OWL that holds no triples starts."""

Notice = Callable[[str], None]


class ParsedFile(NamedTuple):
    triples: list[ox.Triple]
    """Those of all its graphs."""
    prefixes: dict[str, str]
    lost: list[tuple[str, str]]
    """The property of each statement that could not be read, and the reason."""


def stable_blank_nodes(quads: Iterable[ox.Quad], label: str) -> list[ox.Triple]:
    """The triples, with blank nodes numbered in order of appearance, so that one file gives one result."""
    numbered: dict[ox.BlankNode, ox.BlankNode] = {}

    def rename(term: object) -> object:
        if not isinstance(term, ox.BlankNode):
            return term
        return numbered.setdefault(term, ox.BlankNode(f"{label}{len(numbered)}"))

    return [ox.Triple(rename(quad.subject), quad.predicate, rename(quad.object)) for quad in quads]  # type: ignore[arg-type]


def _syntax_of(path: Path, text: str) -> ox.RdfFormat:
    """The content decides between the families, since `.owl`, `.rdf` and `.txt` files hold any of them."""
    if _XML_START.match(text):
        return ox.RdfFormat.RDF_XML
    if _JSON_START.match(text):
        return ox.RdfFormat.JSON_LD
    extension = path.suffix[1:].lower()
    named = None if extension in ("rdf", "xml", "owl", "txt") else ox.RdfFormat.from_extension(extension)
    return named or ox.RdfFormat.TURTLE


def _decoded(data: bytes, path: Path, what: str) -> str:
    """XML is in the encoding that it declares, unless its bytes are plainly Unicode."""
    text, encoding, _ = decode(data)
    declared = found[1].decode() if (found := _DECLARED.match(data)) else ""
    if re.fullmatch(r"(?i)|utf-?\d+.*|(us-)?ascii|latin-?1|iso.?8859-1|(windows-|cp)1252", declared):
        return text
    if encoding == "utf-8" and not (data.isascii() and b"\x1b" in data):  # ISO 2022 shifts with escapes
        return text
    try:
        return data.decode(declared)
    except (LookupError, ValueError):
        message = f"The {what} cannot be read as {declared}, which it declares. Save it as UTF-8."
        raise Kg2rdfError(message, path, 1) from None


def read_source(path: Path, what: str, syntax: ox.RdfFormat | None = None) -> tuple[str, ox.RdfFormat]:
    """A file's text, and its syntax: the one given, or else the one that its content and extension show.

    Line ends stay as they are, since in a long string of Turtle they are part of the value.
    """
    try:
        text = _decoded(path.read_bytes(), path, what)
    except OSError as error:
        raise Kg2rdfError(f"Cannot read the {what}: {error.strerror}. Check the path.", path) from None
    return text, syntax or _syntax_of(path, text)


def _report(repairs: Sequence[Repair], text: str, path: Path, notice: Notice | None, may_lose: bool) -> None:
    for number, repair in enumerate(sorted(repairs, key=lambda repair: repair.mended is not None)):
        if notice and number == _MOST_NOTICES:
            more = count(
                len(repairs) - number, "more IRI or language tag is", "more IRIs or language tags are"
            )
            notice(f"{path}: {more} not valid.")
            break
        fault, line = f'The {repair.kind} "{shorten(repair.written)}" is not valid.', line_of(repair, text)
        if notice is None or (repair.mended is None and not may_lose):
            remedy = f'Write "{shorten(repair.mended)}".' if repair.mended else "Mend it there."
            raise Kg2rdfError(f"{fault} {remedy}", path, line)
        outcome = "The statements that have it are left out. Mend it there to keep them."
        if repair.mended is not None:
            outcome = f'It is read as "{shorten(repair.mended)}".'
        notice(str(Kg2rdfError(f"{fault} {outcome}", path, line)))


def parse_rdf(
    text: str,
    syntax: ox.RdfFormat,
    path: Path,
    what: str,
    label: str = "b",
    remedy: str = "Mend it there.",
    notice: Notice | None = None,
    may_lose: bool = False,
) -> ParsedFile:
    """A sloppy IRI or language tag is an error, unless `notice` is there to hear that it was mended.

    `may_lose` lets pass one that cannot be mended.
    """
    if other := next((name for name, start in _NOT_RDF.items() if re.match(start, text)), None):
        raise Kg2rdfError(
            f"The {what} is in {other}, which is not read. Save it as Turtle or RDF/XML, "
            "as with File > Save as in Protégé.",
            path,
        )
    is_xml, is_json = syntax == ox.RdfFormat.RDF_XML, syntax == ox.RdfFormat.JSON_LD
    source, prefixes = plain_xml(text, path, what) if is_xml else (text, {})
    base, mender = path.absolute().as_uri(), Mender()
    try:
        # A strict reading is quicker, but in JSON-LD it drops what is sloppy without a word.
        if not is_json and NO_LANGUAGE not in source:
            with contextlib.suppress(SyntaxError):
                parser = ox.parse(source, syntax, base_iri=base)
                return ParsedFile(stable_blank_nodes(parser, label), prefixes or parser.prefixes, [])
        source = source if is_xml or is_json else readable_turtle(source)
        parser = ox.parse(source, syntax, base_iri=base, lenient=True)
        triples = stable_blank_nodes(mender.mended(parser), label)
    except SyntaxError as error:
        reason = re.sub(r"^Parser error[^:]*: ", "", error.msg).rstrip(".")
        if "LoadDocumentCallback" in reason:
            reason = "its @context is elsewhere, and nothing is fetched"
            remedy = "Put the context in the file."
        line = None if is_xml else error.lineno
        raise Kg2rdfError(f"The {what} is not valid {syntax.name}: {reason}. {remedy}", path, line) from None
    except (OSError, ValueError) as error:
        raise Kg2rdfError(f"The {what} cannot be read as {syntax.name}: {error}.", path) from None
    if not (is_xml or is_json) and (line := _first_open_iri(mender, text)):
        raise Kg2rdfError(f"The {what} is not valid {syntax.name}: an IRI lacks its >. {remedy}", path, line)
    if notice or not is_json:  # JSON-LD's standard lets them pass
        _report(list(mender.repairs), text, path, notice, may_lose or is_json)
    return ParsedFile(triples, prefixes or parser.prefixes, mender.lost)


def _first_open_iri(mender: Mender, text: str) -> int | None:
    """The line of an IRI that runs on into the next, and so has swallowed what stands between them."""
    open_ones = (repair for repair in mender.repairs if repair.kind == IRI and "<" in repair.written)
    return next((line_of(repair, text) or 1 for repair in open_ones), None)


def read_rdf(path: Path, what: str, label: str = "b", notice: Notice | None = None) -> list[ox.Triple]:
    """The triples of a file of shapes, axioms or data. With `notice`, sloppy IRIs and language tags are mended."""
    text, syntax = read_source(path, what)
    triples = parse_rdf(unix_lines(text), syntax, path, what, label, notice=notice).triples
    if any(isinstance(triple.object, ox.Triple) for triple in triples):
        raise Kg2rdfError(f"The {what} holds a triple term, from RDF 1.2. Write it in RDF 1.1.", path)
    return triples


class _LineByLine(io.BytesIO):
    """The parser gives no positions, but it reads no further than it must."""

    line, _ended = 0, True

    def read(self, size: int | None = -1) -> bytes:
        if data := self.readline(size):
            self.line += self._ended
            self._ended = data.endswith(b"\n")
        return data


def lines_and_prefixes(path: Path, what: str) -> tuple[list[int], dict[str, str]]:
    """The line on which each triple ends, in Turtle and the like, and the prefixes that the file declares."""
    text, syntax = read_source(path, what)
    if syntax in (ox.RdfFormat.RDF_XML, ox.RdfFormat.JSON_LD):
        return [], parse_rdf(
            unix_lines(text), syntax, path, what, notice=lambda _: None, may_lose=True
        ).prefixes
    source = _LineByLine(unix_lines(text).encode("utf-8", "replace"))
    try:
        parser = ox.parse(source, syntax, base_iri=path.absolute().as_uri(), lenient=True)
        return [source.line for _ in parser], parser.prefixes
    except SyntaxError:
        return [], {}
