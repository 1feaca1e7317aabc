"""Holds triples and answers SPARQL, on either engine."""
