"""A type's table: its notes, its columns, and the SPARQL that sorts and filters them."""
