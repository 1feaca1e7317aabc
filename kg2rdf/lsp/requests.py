"""Which function answers each of the editor's requests."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]

from kg2rdf.base.paths import is_note
from kg2rdf.lsp import completion, fixes, navigation, renaming, symbols
from kg2rdf.lsp.diagnostics import Diagnostics
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.hover import hover
from kg2rdf.lsp.workspace import Workspace


class Request(NamedTuple):
    answer: Callable[["Answers", Any], Any]
    options: object = None
    needs_findings: bool = False
    reads_own_text: bool = False
    """Whether it asks the graph only about other notes, and so need not wait for the last keystroke to get there."""


class Answers:
    """Each runs on the worker's thread, with the workspace caught up."""

    def __init__(
        self, diagnostics: Diagnostics, client: types.ClientCapabilities, warn: Callable[[str], None]
    ):
        self.workspace, self.diagnostics, self.client = diagnostics.workspace, diagnostics, client
        self.renamer = renaming.Renamer(self.workspace, client, warn)

    def note(self, params: Any) -> Document | None:
        """The one that a request is about, unless that is some other file."""
        path = self.workspace.places.path(params.text_document.uri)
        return self.workspace.document(path) if path and is_note(path) else None

    def at(self, params: Any, answer: Callable[[Workspace, Document, int], Any]) -> Any:
        note = self.note(params)
        return note and answer(self.workspace, note, note.lines.offset(params.position))

    def hover(self, params: types.HoverParams) -> Any:
        formats = get_capability(self.client, "text_document.hover.content_format") or ()
        return self.at(params, partial(hover, as_markdown=types.MarkupKind.Markdown in formats))

    def references(self, params: types.ReferenceParams) -> Any:
        return self.at(params, partial(navigation.references, with_itself=params.context.include_declaration))

    def outline(self, params: types.DocumentSymbolParams) -> Any:
        if not (note := self.note(params)):
            return None
        found = symbols.outline(self.workspace, note)
        nests = get_capability(
            self.client, "text_document.document_symbol.hierarchical_document_symbol_support"
        )
        return found if nests else list(symbols.flattened(note.uri, found))

    def code_actions(self, params: types.CodeActionParams) -> Any:
        note = self.note(params)
        return note and fixes.code_actions(self.diagnostics, self.client, note, params)

    def rename(self, params: types.RenameParams) -> Any:
        return self.at(params, lambda _, note, offset: self.renamer.rename(note, offset, params.new_name))


def _at(answer: Callable[[Workspace, Document, int], Any]) -> Callable[[Answers, Any], Any]:
    return lambda answers, params: answers.at(params, answer)


EVERY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)
REQUESTS = {
    types.TEXT_DOCUMENT_COMPLETION: Request(
        _at(completion.complete),
        types.CompletionOptions(trigger_characters=completion.TRIGGERS),
        reads_own_text=True,
    ),
    types.TEXT_DOCUMENT_HOVER: Request(Answers.hover),
    types.TEXT_DOCUMENT_DEFINITION: Request(_at(navigation.definition)),
    types.TEXT_DOCUMENT_REFERENCES: Request(Answers.references),
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: Request(Answers.outline),
    types.WORKSPACE_SYMBOL: Request(
        lambda answers, params: symbols.notes_called(answers.workspace, params.query)
    ),
    types.TEXT_DOCUMENT_CODE_ACTION: Request(
        Answers.code_actions, types.CodeActionOptions([fixes.QUICK_FIX, fixes.FIX_ALL]), needs_findings=True
    ),
    types.TEXT_DOCUMENT_PREPARE_RENAME: Request(_at(renaming.prepare)),
    types.TEXT_DOCUMENT_RENAME: Request(Answers.rename),
    types.WORKSPACE_WILL_RENAME_FILES: Request(
        lambda answers, params: answers.renamer.will_rename(params.files), EVERY_FILE
    ),
}
