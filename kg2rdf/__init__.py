"""Validate, query and export a vault of Markdown notes as an RDF graph."""
