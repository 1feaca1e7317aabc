"""What it means for a literal to be in a datatype, as SPARQL expressions (OWL 2 RL dt-type2, dt-not-type)."""

from kg2rdf.base.terms import OWL, RDF, RDFS, XSD

_BITS = {"long": 64, "int": 32, "short": 16, "byte": 8}
_WHOLE: dict[str, tuple[int | None, int | None]] = {
    "integer": (None, None),
    "nonNegativeInteger": (0, None),
    "positiveInteger": (1, None),
    "nonPositiveInteger": (None, 0),
    "negativeInteger": (None, -1),
    **{name: (-(2 ** (bits - 1)) + (bits == 64), 2 ** (bits - 1) - 1) for name, bits in _BITS.items()},
    **{f"unsigned{name.title()}": (0, 2**bits - 1 if bits < 64 else None) for name, bits in _BITS.items()},
}
_NUMBERS = (f"{XSD}decimal", f"{XSD}double", f"{XSD}float", f"{OWL}real", f"{OWL}rational")
_TEXTS = (f"{XSD}string", f"{XSD}normalizedString", f"{XSD}token", f"{RDF}PlainLiteral", f"{RDF}langString")
_EXACT = tuple(f"{XSD}{name}" for name in ("boolean", "date", "dateTime", "anyURI"))
_OTHERS = (f"{RDFS}Literal", f"{RDF}XMLLiteral", f"{RDF}JSON", f"{RDF}HTML")


def is_datatype(term: str) -> bool:
    return term.startswith(f"<{XSD}") or term[1:-1] in (*_NUMBERS, *_TEXTS, *_OTHERS)


def fits(value: str, datatype: str) -> str:
    """A note does not say which kind of number or text it means, so any that has the value will do."""
    iri = datatype[1:-1]
    if iri.removeprefix(XSD) in _WHOLE:
        least, most = _WHOLE[iri.removeprefix(XSD)]
        bounds = [f"{value} >= {least}"] * (least is not None) + [f"{value} <= {most}"] * (most is not None)
        return "(" + " && ".join([f"isNumeric({value})", f"{value} = ROUND({value})", *bounds]) + ")"
    if iri in _NUMBERS:
        return f"isNumeric({value})"
    if iri == f"{RDFS}Literal":
        return f"isLiteral({value})"
    kinds = ", ".join(f"<{kind}>" for kind in (_TEXTS if iri in _TEXTS else [iri]))
    return f"(isLiteral({value}) && DATATYPE({value}) IN ({kinds}))"


def clashes(value: str, datatype: str) -> str | None:
    """None for a datatype of which too little is known to say that a value is outside it."""
    iri = datatype[1:-1]
    if iri.removeprefix(XSD) not in _WHOLE and iri not in (*_NUMBERS, *_TEXTS, *_EXACT):
        return None
    return f"(isLiteral({value}) && !{fits(value, datatype)})"
