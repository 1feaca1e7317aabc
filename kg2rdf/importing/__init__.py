"""Turns an RDF file into notes."""

from kg2rdf.importing.importer import import_rdf
from kg2rdf.importing.report import ImportResult

__all__ = ["ImportResult", "import_rdf"]
