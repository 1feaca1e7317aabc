"""Quick fixes: the repairs of `fix`, and what a finding suggests."""

from collections import Counter
from collections.abc import Collection, Iterator

from lsprotocol import types

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import shorten
from kg2rdf.editing.fixing import repair_note
from kg2rdf.editing.repairs import CODES
from kg2rdf.editing.splices import Splice
from kg2rdf.lsp.diagnostics import Diagnostics, as_diagnostic
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.edits import text_edits, workspace_edit
from kg2rdf.lsp.positions import require_plain_line_ends
from kg2rdf.lsp.spans import Located, locate_all
from kg2rdf.lsp.suggestions import Suggestions
from kg2rdf.lsp.workspace import Workspace

QUICK_FIX, FIX_ALL = "quickfix", "source.fixAll.kg2rdf"
_REPAIRS = {
    "KG110": "Add the type's tag",
    "KG321": "Write the canonical edge types",
    "KG322": "Write edge types without # and -",
    "KG342": "Write shorthand with a type and a target",
    "KG400": "List the targets under related",
    "KG401": "Add the missing targets to related",
    "KG504": "Put links in quotes",
    "KG608": "Spell keys as they are declared",
}
_REPAIRS["KG344"] = _REPAIRS["KG342"]


class _Actions:
    def __init__(self, workspace: Workspace, client: types.ClientCapabilities, document: Document):
        self.workspace, self.client, self.document = workspace, client, document

    def _action(
        self, title: str, kind: str, edits: list[types.TextEdit], about: list[Located]
    ) -> types.CodeAction:
        return types.CodeAction(
            title,
            kind,
            [as_diagnostic(self.document, located) for located in about] or None,
            edit=workspace_edit(self.workspace, self.client, [(self.document.path, edits)]),
        )

    def refusal(self, title: str, kind: str, reason: str) -> list[types.CodeAction]:
        """For an editor that can show it."""
        able = self.client.text_document and self.client.text_document.code_action
        action = types.CodeAction(title, kind, disabled=types.CodeActionDisabled(reason))
        return [action] if able and able.disabled_support else []

    def repair(
        self, title: str, kind: str, codes: Collection[str], about: list[Located]
    ) -> list[types.CodeAction]:
        repair_note(run := self.workspace.edit_run(), path := self.document.path, codes)
        if change := run.changes.get(path):
            return [self._action(title, kind, text_edits(self.workspace, change), about)]
        return self.refusal(title, kind, run.skipped[path].reason) if path in run.skipped and about else []

    def _repairs(self, here: list[Located]) -> Iterator[tuple[types.CodeAction, list[Located]]]:
        fixable = [located for located in here if located.finding.fixable]
        for title in dict.fromkeys(_REPAIRS.get(located.finding.code) for located in fixable):
            about = [located for located in fixable if _REPAIRS.get(located.finding.code) == title]
            for action in self.repair(title, QUICK_FIX, [about[0].finding.code], about) if title else ():
                action.is_preferred = True
                yield action, about

    def _changes(self, here: list[Located]) -> Iterator[tuple[types.CodeAction, list[Located]]]:
        suggestions, lines = Suggestions(self.workspace, self.document), self.document.lines
        found: dict[Splice, tuple[str, list[Located]]] = {}
        for located in (one for one in here if not one.finding.fixable):
            for new, splice in suggestions.of(located):
                found.setdefault(splice, (f'Change to "{shorten(new)}"', []))[1].append(located)
        titles = Counter(title for title, _ in found.values())
        for splice, (title, about) in found.items():
            line = lines.number(start := about[0].span.start)
            place = f" (line {line}, column {start - lines.line(line).start + 1})" * (titles[title] > 1)
            edit = types.TextEdit(lines.range(splice[:2]), splice.text)
            yield self._action(title + place, QUICK_FIX, [edit], about), about

    def quick_fixes(self, here: list[Located], cursor: int) -> list[types.CodeAction]:
        """Those for the findings under the cursor first."""
        found = [*self._repairs(here), *self._changes(here)]
        found.sort(key=lambda pair: not any(located.span.holds(cursor) for located in pair[1]))
        return [action for action, _ in found]


def code_actions(
    diagnostics: Diagnostics,
    client: types.ClientCapabilities,
    document: Document,
    params: types.CodeActionParams,
) -> list[types.CodeAction]:
    """For the findings on the lines of the range, wherever on them the cursor is."""
    workspace, only = diagnostics.workspace, params.context.only
    if workspace.fault or document.path not in workspace.names.notes:
        return []

    def is_wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{getattr(one, 'value', one)}.") for one in only)

    lines = range(params.range.start.line + 1, params.range.end.line + 2)
    every = locate_all(workspace, document, diagnostics.findings.get(document.path, []))
    here = [located for located in every if document.lines.number(located.span.start) in lines]
    actions, cursor = _Actions(workspace, client, document), document.lines.offset(params.range.start)
    try:
        require_plain_line_ends(document.path, document.written)
    except Kg2rdfError as error:
        progress.notice(str(error))
        return (
            actions.refusal("No quick fix is safe in this note", QUICK_FIX, str(error))
            if every and is_wanted(QUICK_FIX)
            else []
        )
    found = actions.quick_fixes(here, cursor) if is_wanted(QUICK_FIX) else []
    if is_wanted(FIX_ALL) and (only or any(located.finding.fixable for located in here)):
        found += actions.repair("Make every repair of `kg2rdf fix` in this note", FIX_ALL, CODES, [])
    return found
