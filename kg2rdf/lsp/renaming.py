"""Renames a note or an attachment: the plan of `rename`, for the editor to carry out."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence

from lsprotocol import types

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import is_note, on_disk
from kg2rdf.base.text import listed
from kg2rdf.core.notes.names import without_md
from kg2rdf.editing.draft import LiteralDraft
from kg2rdf.editing.query_blocks import query_blocks
from kg2rdf.editing.relinking import Layout
from kg2rdf.editing.renaming import run_rename
from kg2rdf.editing.result import EditResult
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.edits import text_edits, workspace_edit
from kg2rdf.lsp.expectations import Expectations
from kg2rdf.lsp.navigation import link_under
from kg2rdf.lsp.positions import Span, require_plain_line_ends
from kg2rdf.lsp.workspace import Workspace

_LIKE_A_LINK = re.compile(
    r"""\[\[.*?(?:\]\]|$)|\[[^\[\]]*\](?:\([^)]*\)?|\[[^\]]*\]|:.*)|\w+://\S+|(?:href|src)=\S+|\S+\.md\b"""
)


def _may_mean_another(workspace: Workspace, document: Document, offset: int) -> bool:
    """Whether the cursor is in what looks like a link, in a query, or in a value that should be a link."""
    text, line = document.text, document.lines.line(document.lines.number(offset))
    spans = [found.span() for found in _LIKE_A_LINK.finditer(text, *line)]
    spans += (block.span(0, len(block.text)) for block in query_blocks(text))
    slot = document.frontmatter.at(offset)
    is_value = slot and not slot.is_key and Expectations(workspace, document).takes_link(slot.keys)
    return bool(is_value) or any(start <= offset <= end for start, end in spans)


def _subject(workspace: Workspace, document: Document, offset: int) -> tuple[str, Span]:
    """What the link at the cursor leads to, or else this note."""
    require_plain_line_ends(document.path, document.written)
    if not (placed := link_under(workspace, document, offset)):
        if _may_mean_another(workspace, document, offset):
            raise Kg2rdfError(
                "This is no link to a file of the vault. To rename this note, move the cursor off it."
            )
        return document.path, Span(offset, offset)
    link, candidates = placed.link, placed.candidates
    if not placed.path:
        raise Kg2rdfError(f'"{link.name}" leads to no file, so there is nothing to rename.')
    if not is_note(placed.path):
        files = Layout(workspace.places.root, workspace.names, lambda path: path)
        candidates = files.meaning(link.name, document.path, link.wiki).candidates
    if candidates:
        remedy = "Write the path in the link, or open the note and rename it there."
        raise Kg2rdfError(f'"{link.name}" could be several files: {listed(list(candidates))}. {remedy}')
    name = placed.name_span(document.text)
    return placed.path, name if name.holds(offset) else placed.span


def prepare(workspace: Workspace, document: Document, offset: int) -> types.PrepareRenamePlaceholder:
    path, span = _subject(workspace, document, offset)
    return types.PrepareRenamePlaceholder(document.lines.range(span), without_md(posixpath.basename(path)))


class Renamer:
    def __init__(self, workspace: Workspace, client: types.ClientCapabilities, warn: Callable[[str], None]):
        self.workspace, self.client, self._warn = workspace, client, warn
        self._planned: tuple[str, str] | None = None

    def _plan(self, old: str, new: str) -> EditResult:
        result = run_rename(self.workspace.edit_run(LiteralDraft), old, new)
        skipped = [str(Kg2rdfError(one.reason, one.path, one.line)) for one in result.skipped]
        if skipped and not result.moved:
            raise Kg2rdfError("\n".join([*result.notices, *skipped]))
        if result.notices or skipped:
            self._warn("\n".join([*result.notices, *skipped]))
        return result

    def _edit(self, result: EditResult, then: Sequence[types.RenameFile] = ()) -> types.WorkspaceEdit:
        edits = [(change.path, text_edits(self.workspace, change)) for change in result._changes]
        return workspace_edit(self.workspace, self.client, edits, then)

    def rename(self, document: Document, offset: int, name: str) -> types.WorkspaceEdit | None:
        """A name with a slash is a path from the root. Any other stays in the file's folder."""
        old = _subject(self.workspace, document, offset)[0]
        able = self.client.workspace and self.client.workspace.workspace_edit
        if not (able and types.ResourceOperationKind.Rename in (able.resource_operations or ())):
            raise Kg2rdfError("This editor cannot rename a file for a server. Save, and run `kg2rdf rename`.")
        if not os.path.lexists(on_disk(self.workspace.places.root, old)):
            raise Kg2rdfError("It has no file yet. Save it first.", old)
        if not (name := name.strip()):
            raise Kg2rdfError("The new name is empty. Give a name, or a path from the root.")
        new = name.lstrip("/") if "/" in name else posixpath.join(posixpath.dirname(old), name)
        if is_note(old) and "/" not in name and not is_note(new):
            new += ".md"  # or a folder of that name would take the note in
        result = self._plan(old, new or "./")
        if not result.moved:
            return None
        old, new = result.moved
        # Helix would rewrite the links and then fail, in silence, to move the file.
        if not os.path.isdir(on_disk(self.workspace.places.root, folder := posixpath.dirname(new))):
            raise Kg2rdfError(
                f'There is no folder "{folder}". Make it first, or save and run `kg2rdf rename`.'
            )
        edit = self._edit(result, [types.RenameFile(self.workspace.uri(old), self.workspace.places.uri(new))])
        self._planned = old, new
        return edit

    def will_rename(self, files: Sequence[types.FileRename]) -> types.WorkspaceEdit | None:
        """The links to mend when the editor itself moves a file or a folder, which it does whatever is answered."""
        places = self.workspace.places
        moves = [(old, places.path(file.new_uri)) for file in files if (old := places.path(file.old_uri))]
        planned, self._planned = self._planned, None
        if not moves or moves == [planned]:  # some editors also announce the move that `rename` asked for
            return None
        try:
            if moves[1:]:
                raise Kg2rdfError("Move one file or folder at a time.")
            ((old, new),) = moves
            if not new:
                raise Kg2rdfError("It leaves the vault.", old)
            is_folder = (places.root / old).is_dir()
            return self._edit(
                self._plan(old + "/" if is_folder else old if is_note(old) else "./" + old, new)
            )
        except Kg2rdfError as error:
            self._warn(f"No link is rewritten for this move. {error}")
            return None
