"""Checks the graph against SHACL shapes and words the results as findings."""
