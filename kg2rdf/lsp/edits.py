"""The changes of a dry run, as an edit for the editor to make."""

import itertools
import operator
import re
from collections.abc import Iterable, Sequence

from lsprotocol import types

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import decode
from kg2rdf.editing.splices import Splice, apply
from kg2rdf.lsp.positions import BOM, Lines, require_plain_line_ends
from kg2rdf.lsp.workspace import Workspace
from kg2rdf.session.writer import Change

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def _in_common(old: list[str], new: list[str]) -> int:
    return sum(itertools.takewhile(bool, map(operator.eq, old, new)))


def _differing_lines(before: str, after: str) -> Splice:
    old, new = _LINE.findall(before), _LINE.findall(after)
    head = _in_common(old, new)
    tail = _in_common(old[head:][::-1], new[head:][::-1])
    start, kept = sum(map(len, old[:head])), sum(map(len, old[len(old) - tail :]))
    return Splice(start, len(before) - kept, after[start : len(after) - kept])


def _as_the_editor_reads(change: Change) -> str:
    """An open note is UTF-8 here. Of a closed one the editor makes its own guess, and counts columns by that."""
    text, encoding, bom = decode(change.before or b"")
    if encoding == "cp1252" or not (bom or encoding == "utf-8"):
        message = (
            "It is not UTF-8, so the editor may read it as other text and put an edit in the wrong place. "
            "Open it first, or save and make the change with the `kg2rdf` command."
        )
        raise Kg2rdfError(message, change.path)
    return text


def text_edits(workspace: Workspace, change: Change) -> list[types.TextEdit]:
    before, after = _as_the_editor_reads(change), decode(change.after).text
    splices = sorted((Splice(*splice) for splice in change.splices), key=lambda splice: splice[:2])
    if apply(before, splices) != after:
        splices = [_differing_lines(before, after)]
    has_bom = change.path in workspace.open and workspace.open[change.path].written.startswith(BOM)
    lines = Lines(before, workspace.encoding, has_bom)
    return [types.TextEdit(lines.range((start, end)), text) for start, end, text in splices]


def workspace_edit(
    workspace: Workspace,
    client: types.ClientCapabilities,
    edits: Sequence[tuple[str, list[types.TextEdit]]],
    then: Iterable[types.RenameFile] = (),
) -> types.WorkspaceEdit:
    """`edits` are by path. With versions, an editor refuses those for a text that has changed since."""
    for path, _ in edits:
        require_plain_line_ends(path, workspace.document(path).written)
    able = client.workspace and client.workspace.workspace_edit
    if not (able and (able.document_changes or then)):
        return types.WorkspaceEdit(changes={workspace.uri(path): own for path, own in edits})
    versioned = [
        types.TextDocumentEdit(
            types.OptionalVersionedTextDocumentIdentifier(workspace.uri(path), version), own
        )
        for path, own in edits
        for version in [workspace.open[path].version if path in workspace.open else None]
    ]
    return types.WorkspaceEdit(document_changes=[*versioned, *then])
