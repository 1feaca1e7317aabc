"""What came and went in a vault's graph between two git revisions."""

from kg2rdf.changes.comparing import diff
from kg2rdf.changes.result import Change, Diff, NoteDiff

__all__ = ["Change", "Diff", "NoteDiff", "diff"]
