"""A rule as its user wrote it."""

from typing import NamedTuple


class WrittenRule(NamedTuple):
    name: str
    """What a proof or an error calls it."""
    path: str
    line: int | None
    text: str
    """A CONSTRUCT query. It may use the vault's prefixes undeclared."""
