"""Writes the graph and query results in the formats that other tools read."""
