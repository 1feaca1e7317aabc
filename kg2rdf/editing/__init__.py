"""Edits notes by source position, so that only the bytes that must change do."""

from kg2rdf.editing.fixing import fix
from kg2rdf.editing.linking import link
from kg2rdf.editing.renaming import rename
from kg2rdf.editing.rendering import render
from kg2rdf.editing.result import EditResult, Skipped
from kg2rdf.editing.supersession import deprecate

__all__ = ["EditResult", "Skipped", "deprecate", "fix", "link", "rename", "render"]
