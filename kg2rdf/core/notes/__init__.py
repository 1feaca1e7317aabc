"""Finds notes, parses them and resolves the names that they link to."""
