"""Turns a note into the elements of its page. What is a link, code or a comment comes from its record."""
