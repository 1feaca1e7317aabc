"""Rewrites RDF/XML in the plain XML that Oxigraph reads. No other file is opened.

Oxigraph knows only simple entities, stops at a comment within a text, and takes `xml:lang=""` for a bad tag.
Expat reads all of XML, gives the line of a fault, and notices a file that was cut short.
"""

import re
from pathlib import Path
from xml.parsers import expat

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import RDF

NO_LANGUAGE = "x-kg2rdf-none"
"""The tag that stands for `xml:lang=""` until the text is parsed."""

_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_REFERENCE = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|&([^\W\d][\w.:-]*+);", re.DOTALL)
_NAME = re.compile(r"[^\W\d][\w.-]*").fullmatch
_TOO_FAR = "The XML entities of the {} expand too far. Write their text in place."


class _Rewriter:
    def __init__(self, path: Path, what: str, most: int):
        self.path, self.what, self.room = path, what, most
        self.parts: list[str] = []
        self.prefixes: dict[str, str] = {}
        self.entities = {"amp", "lt", "gt", "quot", "apos"}
        self.literal_depth = 0
        """How many elements are open since the one that holds an XML literal, that one included."""
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = lambda text: self.add(text.translate(_IN_TEXT))
        parser.EntityDeclHandler = lambda name, *_: self.entities.add(name)
        parser.ExternalEntityRefHandler = self.external

    def add(self, text: str) -> None:
        self.parts.append(text)
        self.room -= len(text)
        if self.room < 0:
            raise Kg2rdfError(_TOO_FAR.format(self.what), self.path, self.parser.CurrentLineNumber)

    def external(self, context: str | None, _base: str | None, address: str | None, _id: str | None) -> int:
        if context is None:  # a DTD elsewhere matters only if one of its entities is used
            return 1
        raise Kg2rdfError(
            f'The {self.what} is not valid RDF/XML here: an entity stands for "{address}", which is not opened. '
            "Write its text in place.",
            self.path,
            self.parser.CurrentLineNumber,
        )

    def attribute(self, name: str, value: str) -> tuple[str, str]:
        prefix, _, local = name.partition(":")
        if name == "xml:lang":
            return name, value if value.strip() else NO_LANGUAGE
        if self.prefixes.get(prefix) != RDF:
            return name, value
        if local == "ID" and not _NAME(value):  # many tools write a number here
            return f"{prefix}:about", f"#{value}"
        if local == "nodeID" and not _NAME(value):
            return name, f"_{value.encode().hex()}"
        self.literal_depth |= local == "parseType" and value not in ("Resource", "Collection", "Triple")
        return name, value.strip() if local in ("about", "resource", "datatype") else value

    def start(self, name: str, attributes: dict[str, str]) -> None:
        pairs = list(attributes.items())
        if self.literal_depth:
            self.literal_depth += 1
        else:
            self.prefixes.update((key[6:], value) for key, value in pairs if key.startswith("xmlns:"))
            pairs = [self.attribute(*pair) for pair in pairs]
        written = "".join(f' {key}="{value.translate(_IN_ATTRIBUTE)}"' for key, value in pairs)
        self.add(f"<{name}{written}>")

    def end(self, name: str) -> None:
        if self.literal_depth == 1 and self.parts[-1].endswith('">'):  # Oxigraph refuses an empty XML literal
            self.parts[-1] = re.sub(r':parseType="[^"]*"', f':datatype="{RDF}XMLLiteral"', self.parts[-1])
        self.literal_depth -= bool(self.literal_depth)
        self.add(f"</{name}>")


def plain_xml(text: str, path: Path, what: str) -> tuple[str, dict[str, str]]:
    """The document without its DTD, entities, comments and instructions, and the prefixes that it declares."""
    text = re.sub(r"\A(\s*)<\?xml\s[^>]*\?>", r"\1", text)  # it is decoded now, whatever it declared
    rewriter = _Rewriter(path, what, 1_000_000 + 100 * len(text))
    try:
        rewriter.parser.Parse(text, True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        if "amplification" in reason:
            raise Kg2rdfError(_TOO_FAR.format(what), path, error.lineno) from None
        message = f"The {what} is not valid RDF/XML: {reason}. Mend it there."
        raise Kg2rdfError(message, path, error.lineno) from None
    # Where a DTD may go on elsewhere, Expat takes an unknown entity for an empty one.
    for found in _REFERENCE.finditer(text) if "<!DOCTYPE" in text else ():
        if found[1] and found[1] not in rewriter.entities:
            message = (
                f"The {what} is not valid RDF/XML: it does not declare {found[0]} Declare it in this file."
            )
            raise Kg2rdfError(message, path, text.count("\n", 0, found.start()) + 1)
    return "".join(rewriter.parts), rewriter.prefixes
