"""Reads `edge-ontology.yaml` and compiles it to OWL."""
