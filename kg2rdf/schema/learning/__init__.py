"""Drafts a schema from a vault's notes, in one pass and without building the graph."""
