"""Quick fixes: the repairs of `fix`, and what a finding suggests."""

from collections.abc import Collection, Iterator

from lsprotocol import types

from kg2rdf.base.errors import nearest
from kg2rdf.base.text import shorten
from kg2rdf.core.notes.links import BARE
from kg2rdf.core.notes.spelling import link_name, relative_path
from kg2rdf.editing.fixing import repair_note
from kg2rdf.editing.link_splices import name_splice
from kg2rdf.editing.repairs import CODES
from kg2rdf.editing.splices import Splice, UnsafeEdit
from kg2rdf.lsp.diagnostics import Diagnostics, as_diagnostic
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.edits import text_edits, workspace_edit
from kg2rdf.lsp.expectations import Expectations
from kg2rdf.lsp.links import PlacedLink
from kg2rdf.lsp.navigation import headings_of
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.quoting import written_into
from kg2rdf.lsp.spans import Located, locate_all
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
_MOST_CHOICES = 10


def _to_notes(workspace: Workspace, source: str, located: Located, placed: PlacedLink) -> list[str]:
    """Names by which this link would lead to the notes that may be meant."""
    names, link, finding = workspace.names, placed.link, located.finding
    if finding.code == "KG331":
        paths = list(names.resolve(link.name, source).candidates[:_MOST_CHOICES])
    else:
        paths = names.nearest(link.name) if finding._meant else []
    if link.wiki or link.form == BARE:
        return [name for path in paths if (name := link_name(names, path, source))]
    return [relative_path(path, source) for path in paths]


def _for_link(
    workspace: Workspace, document: Document, located: Located, placed: PlacedLink
) -> Iterator[tuple[str, Splice]]:
    text, finding, link = document.text, located.finding, placed.link
    if finding.code == "KG523":
        yield from (
            (new, Splice(*(placed.span if link.wiki else located.span), new)) for new in finding._meant
        )
    elif finding.code == "KG521":
        written = [name for name, _ in headings_of(workspace, placed.path or "", link.wiki)]
        yield from ((new, Splice(*located.span, new)) for new in nearest(link.anchor, written))
    else:
        is_file = finding.code == "KG522"
        for new in finding._meant if is_file else _to_notes(workspace, document.path, located, placed):
            try:
                yield new, Splice(*located.span, new) if link.form == BARE else name_splice(text, link, new)
            except UnsafeEdit:  # a reference, which is mended at its definition
                return


def _suggested(workspace: Workspace, document: Document, located: Located) -> Iterator[tuple[str, Splice]]:
    """Each with the words that it puts there."""
    slot, meant = document.frontmatter.at(located.span.start), located.finding._meant
    if located.link:
        found = list(_for_link(workspace, document, located, located.link))
    else:
        if slot and not meant and not slot.is_key and slot.span == located.span:
            allowed = Expectations(workspace, document).allowed(slot.keys)
            meant = () if slot.text in allowed else tuple(nearest(slot.text.lower(), allowed))
        found = [(new, Splice(*located.span, new)) for new in meant]
    for new, (start, end, text) in found:
        yield new, written_into(document.text, slot, Span(start, end), text)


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

    def repair(
        self, title: str, kind: str, codes: Collection[str], about: list[Located]
    ) -> list[types.CodeAction]:
        repair_note(run := self.workspace.edit_run(), path := self.document.path, codes)
        if change := run.changes.get(path):
            return [self._action(title, kind, text_edits(self.workspace, change), about)]
        able = self.client.text_document and self.client.text_document.code_action
        if path in run.skipped and about and able and able.disabled_support:
            return [
                types.CodeAction(title, kind, disabled=types.CodeActionDisabled(run.skipped[path].reason))
            ]
        return []

    def quick_fixes(self, here: list[Located]) -> Iterator[types.CodeAction]:
        fixable = [located for located in here if located.finding.fixable]
        for title in dict.fromkeys(_REPAIRS.get(located.finding.code) for located in fixable):
            about = [located for located in fixable if _REPAIRS.get(located.finding.code) == title]
            for action in self.repair(title, QUICK_FIX, [about[0].finding.code], about) if title else ():
                action.is_preferred = True
                yield action
        seen = set()
        for located in (one for one in here if one.is_exact and not one.finding.fixable):
            for new, splice in _suggested(self.workspace, self.document, located):
                if splice not in seen:
                    seen.add(splice)
                    edit = types.TextEdit(self.document.lines.range(splice[:2]), splice.text)
                    yield self._action(f'Change to "{shorten(new)}"', QUICK_FIX, [edit], [located])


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
    actions = _Actions(workspace, client, document)
    found = list(actions.quick_fixes(here)) if is_wanted(QUICK_FIX) else []
    if is_wanted(FIX_ALL) and (only or any(located.finding.fixable for located in here)):
        found += actions.repair("Make every repair of `kg2rdf fix` in this note", FIX_ALL, CODES, [])
    return found
