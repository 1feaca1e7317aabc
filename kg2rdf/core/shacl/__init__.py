"""SHACL on any dataset: shapes compiled to SPARQL, and pySHACL for the shapes that are not."""
