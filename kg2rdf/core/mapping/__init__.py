"""Turns parsed notes into the triples of the RDF model."""
