"""The algorithms that SPARQL lacks. They work on numbers and words, and know nothing of a vault."""
