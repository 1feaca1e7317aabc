"""Checks the terms that JSON-LD gives, since the standard drops a bad one in silence."""

import functools
import re

from kg2rdf.base import scalars
from kg2rdf.base.terms import XSD, prefixes

_ZONE = r"(?:Z|[+-](?:0[0-9]|1[0-4]):[0-5][0-9])?"
_YEAR, _MONTH, _TIME = (
    r"-?[0-9]{4,}",
    r"(?:0[1-9]|1[0-2])",
    r"(?:[01][0-9]|2[0-4]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?",
)
_DECIMAL = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_FORMS = {
    "integer long int short byte": ("integer", r"[-+]?[0-9]+"),
    "nonNegativeInteger unsignedLong unsignedInt unsignedShort unsignedByte": ("", r"\+?[0-9]+"),
    "positiveInteger": ("", r"\+?0*[1-9][0-9]*"),
    "decimal": ("", _DECIMAL),
    "double float": ("", rf"{_DECIMAL}(?:[eE][-+]?[0-9]+)?|[-+]?INF|NaN"),
    "boolean": ("boolean", "true|false|0|1"),
    "date": ("date", rf"{_YEAR}-{_MONTH}-[0-3][0-9]{_ZONE}"),
    "dateTime": ("datetime", rf"{_YEAR}-{_MONTH}-[0-3][0-9]T{_TIME}{_ZONE}"),
    "time": ("", _TIME + _ZONE),
    "gYear": ("", _YEAR + _ZONE),
    "gYearMonth": ("", f"{_YEAR}-{_MONTH}{_ZONE}"),
    "duration": ("duration", r"-?P(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:[\d.]+S)?)?"),
}
"""For XSD's datatypes: the kind of field that reads people's other spellings, and the standard's own."""
_BY_DATATYPE = {XSD + name: form for names, form in _FORMS.items() for name in names.split()}
_USUAL_PREFIXES = frozenset((*prefixes(), "foaf", "dc", "dct", "dcat")) - {"note", "item"}
_HAS_KNOWN_SCHEME = re.compile(
    r"(?i)(?:urn|mailto|tel|sms|fax|geo|tag|info|doi|hdl|ark|isbn|issn|did|data|cid|mid|news|magnet|xmpp|sip"
    r"|matrix|acct|spotify|bitcoin|about):"
).match
"""Of those in use that have no slash after the colon."""


@functools.lru_cache(maxsize=1 << 14)
def checked_iri(text: str) -> tuple[str, str]:
    """The IRI, with what a browser would escape escaped, or else nothing and the reason."""
    import pyoxigraph as ox

    if (scheme := text.partition(":")[0]) in _USUAL_PREFIXES and scheme != text:
        return "", f'"{text}" has the prefix {scheme}, which the context does not define'
    try:
        return ox.NamedNode(text).value, ""
    except ValueError:
        if found := scalars.read_as("url", text):
            return found.text, ""
    is_relative = not re.match(r"[A-Za-z][\w+.-]*:", text) and " " not in text
    return "", f'"{text}" is not an IRI' + ", and the context has no @base to make it one" * is_relative


def doubt_about(iri: str) -> str:
    """Under a prefix that the context lacks, `wd:Q1` is a valid IRI, and seldom the one that is meant."""
    scheme, _, rest = iri.partition(":")
    if rest.startswith("/") or not rest or _HAS_KNOWN_SCHEME(iri):
        return ""
    return f'"{iri}" stays as it is, since the context does not make {scheme} a prefix'


@functools.lru_cache(maxsize=1 << 14)
def checked_form(text: str, datatype: str) -> str | None:
    """The text if it is of this datatype, or its standard spelling, or None."""
    kind, pattern = _BY_DATATYPE.get(datatype, ("", ""))
    if not pattern or re.fullmatch(pattern, text):
        no_such_day = (
            kind[:4] == "date" and re.match(r"[1-9][0-9]{3}-", text) and not scalars.guess(text[:10])
        )
        return None if no_such_day else text
    found = scalars.read_as(kind, text) if kind else None
    return found and found.text
