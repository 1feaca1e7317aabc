"""Holds a public export against its own shapes, with pySHACL."""

import pyshacl
import rdflib
from rdflib import RDFS, SH

BASE = "https://example.org/"


def faults(text, inference="none"):
    """The label of each thing that breaks a shape, with the severity. The data and the shapes are read apart."""
    data, shapes = (rdflib.Graph().parse(data=text, format="turtle") for _ in range(2))
    _, report, _ = pyshacl.validate(data, shacl_graph=shapes, inference=inference)
    results = report.objects(None, SH.result)
    pairs = ((report.value(one, SH.focusNode), report.value(one, SH.resultSeverity)) for one in results)
    return {(str(data.value(focus, RDFS.label) or focus), severity.fragment) for focus, severity in pairs}


def findings(vault, codes=("KG60", "KG51", "KG12", "KG900")):
    """The same of `validate`, for the rules that a public export has shapes for."""
    return {
        (one.path[:-3].rpartition("/")[2], "Violation" if one.severity == "ERROR" else "Warning")
        for one in vault.validate()
        if one.code.startswith(codes) and one.code not in ("KG608", "KG609")
    }
