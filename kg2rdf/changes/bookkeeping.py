"""The terms that record how and where something is written, and not what a note says."""

from kg2rdf.base.terms import KG, LINK_NAME, PART

_PLACES = ("path", "line", "kgLine", "relatedLine", "Mention", "mention", "mentions", "anchor", "hasAnchor")
_IMPLIED = ("Note", "GraphNote", "ContentNote", "MissingNote", "Attachment", "Edge", "source", "matchedType")
_SPELLINGS = ("writtenType", "by", "shorthandText", "shorthandWithSeveral", "legacyEncoding", "unquotedLink")
# These exist for a shape to report. The value that each is about is a statement of its own.
_FOR_FINDINGS = (
    *(
        "candidate",
        "repeats",
        "unknownKey",
        "undeclaredKey",
        "duplicateKey",
        "inGraphFormat",
        "malformedEvidence",
    ),
    *("nearMiss", "writtenKey", "respelling", "nearestKey", "ambiguousDate", "notBefore", "notAfter"),
    *("sharedIri", "notJsonLd", "missingAttachment", "linkByLabel", "doubtfulId"),
)
_TERMS = frozenset(f"<{KG}{name}>" for name in (*_PLACES, *_IMPLIED, *_SPELLINGS, *_FOR_FINDINGS))


def is_bookkeeping(term: str) -> bool:
    """Of a property or a class in N-Triples syntax."""
    return term in _TERMS or term.startswith((f"<{LINK_NAME}", f"<{PART}"))
