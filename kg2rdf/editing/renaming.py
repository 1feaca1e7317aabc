"""`rename`: moves a note, another file or a folder, and rewrites what refers to it."""

import dataclasses
import os
import posixpath
from functools import partial

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike, can_refer, is_left_out, is_note
from kg2rdf.base.text import count, fold, listed, unix_text
from kg2rdf.core.mapping.fieldsets import FieldSet
from kg2rdf.core.notes.file_references import MalformedFile
from kg2rdf.core.notes.links import find_links
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.ontology.model import BY_NAME
from kg2rdf.editing.bystanders import Disk, broken_symlinks, survey
from kg2rdf.editing.draft import LiteralDraft, NoteDraft
from kg2rdf.editing.leftovers import LOOKED_INTO, Leftovers
from kg2rdf.editing.link_splices import body_links
from kg2rdf.editing.mentions import word_pattern
from kg2rdf.editing.moves import Move, NoSuchFile, already_at, find_source, is_under, plan_move
from kg2rdf.editing.named_values import rename_values
from kg2rdf.editing.reference_edits import ReferenceEdits
from kg2rdf.editing.relinking import Layout, Relinking
from kg2rdf.editing.result import EditResult, Skipped
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.schema_effects import schema_effects
from kg2rdf.session.vault import Vault
from kg2rdf.session.writer import Change, Refused, move


def _declared(run: EditRun, draft: NoteDraft) -> FieldSet:
    """A template has no type, so it goes by the types that its text would give a note."""
    facts = run.facts(draft)
    if facts.is_inert:
        return run.schema.fields(tuple(run.schema.matcher.types(draft.note)))
    return facts.declared


class _Renaming:
    """Drafts every change that one move calls for."""

    def __init__(self, run: EditRun, planned: Move):
        self.run = run
        self.relinking = Relinking(run.root, run.names, planned)
        self.leftovers = Leftovers(run, self.relinking)
        self._name = without_md(posixpath.basename(planned.old))
        rules = run.ontology.fields_with_nested()
        self._by_name = [word_pattern(k) for r in rules if r.by == BY_NAME for k in (r.name, *r.aliases)]

    def _edits(self, path: str) -> ReferenceEdits:
        return ReferenceEdits(self.relinking, path, self.run.settings.limits)

    def _misses_value(self, draft: NoteDraft) -> bool:
        text = draft.yaml_text
        has_both = word_pattern(self._name).search(text) and any(key.search(text) for key in self._by_name)
        return bool(has_both and self.relinking.new_name(self._name, draft.path))

    def _note_change(self, draft: NoteDraft) -> Change | None:
        edits = self._edits(draft.path)
        if (edits.unparsed(draft.yaml_text) or self._misses_value(draft)) and (flaw := draft.unreadable):
            if self.run.settings.obsidian.is_template(draft.path) and not self._misses_value(draft):
                return edits.template(draft)
            raise Refused(
                f"A link in its frontmatter cannot be rewritten, because of {flaw.text}.", None, flaw.line
            )
        edits.note(draft)
        if self._by_name:
            rename_values(
                draft, _declared(self.run, draft), partial(self.relinking.new_name, source=draft.path)
            )
        return draft.change()

    def _note(self, draft: NoteDraft) -> None:
        self.run.keep(draft.path, partial(self._note_change, draft))
        change = self.run.changes.get(draft.path)
        self.leftovers.in_note(draft.path, unix_text(change.after) if change else draft.text)

    def _canvas_or_base(self, path: str, data: bytes) -> None:
        try:
            self.run.keep(path, partial(self._edits(path).other_file, data))
        except MalformedFile as fault:
            self.leftovers.in_malformed(path, fault)
        else:
            change = self.run.changes.get(path)
            self.leftovers.in_canvas_or_base(path, unix_text(change.after if change else data))

    def _unread(self, skipped: Skipped) -> None:
        """One that cannot be opened at all stays named, since whether it needs an edit is not known."""
        if isinstance(data := self.run.load(path := skipped.path, LOOKED_INTO), str):
            return
        del self.run.skipped[path]
        if not self.relinking.may_concern(path, text := unix_text(data)):
            return
        lines = self.leftovers.concerned_lines(path, text)
        if is_note(path) and not lines:
            lines = [1] * self._misses_value(NoteDraft(path, data, LOOKED_INTO))
            self.leftovers.in_note(path, text)
        if lines:
            reason = f"{skipped.reason} Raise the limit, or change its links by hand."
            self.run.skipped[path] = Skipped(path, reason, lines[0])

    def draft(self) -> None:
        run = self.run
        for draft in run.drafts(run.names.notes):
            if self.relinking.may_concern(draft.path, draft.text):
                self._note(draft)
        for path, data in run.files(filter(can_refer, run.names.others)):
            if self.relinking.may_concern(path, unix_text(data)):
                self._canvas_or_base(path, data)
        for skipped in [skipped for skipped in run.skipped.values() if skipped.unreadable]:
            self._unread(skipped)


def _check_symlinks(run: EditRun, planned: Move, disk: Disk) -> None:
    broken = list(broken_symlinks(run.root, planned, disk.symlinks))
    if in_vault := [path for path in broken if not is_left_out(path, run.settings.exclude)]:
        raise Refused(
            f"It is not moved, as that would break {count(len(in_vault), 'symlink')}: {listed(in_vault)}. "
            "Remove each, run this again, and make it anew.",
            planned.old,
        )
    if broken:
        run.notices.append(f"The move breaks symlinks that the vault leaves out: {listed(broken)}.")


def _let_in(run: EditRun, planned: Move, disk: Disk) -> None:
    exclude = run.settings.exclude
    moving = (path for path in disk.files if is_under(path, planned.old)) if exclude else ()
    if paths := [
        new for p in moving if is_left_out(p, exclude) and not is_left_out(new := planned.moved(p), exclude)
    ]:
        run.notices.append(f"`exclude` no longer leaves out {count(len(paths), 'file')}: {listed(paths)}.")


def _was_done(run: EditRun, given: str, new_path: str) -> str | None:
    """Where an earlier run left it. The move comes last, so after one nothing links to the old name."""
    try:
        new = already_at(run, given, new_path)
    except Kg2rdfError:
        return None
    name, layout = fold(without_md(given.strip("/ "))), Layout(run.root, run.names, lambda path: path)
    for draft in run.drafts(run.names.notes) if new else ():
        links = (*find_links(draft.yaml_text), *body_links(draft.body_text))
        alike = (link for link in links if is_under(fold(without_md(link.name)), name))
        if not all(layout.meaning(link.name, draft.path, link.wiki).path for link in alike):
            return None
    return new


def rename(vault: Vault, note: str, new_path: PathLike, *, dry_run: bool = False) -> EditResult:
    """Move a note, another file or a folder to `new_path`, which is taken from the root, and mend every reference."""
    return run_rename(EditRun(vault, dry_run, LiteralDraft), note, new_path)


def run_rename(run: EditRun, note: str, new_path: PathLike) -> EditResult:
    """The same, in a run whose drafts are LiteralDrafts."""
    dry_run = run.dry_run
    try:
        old = find_source(run, os.fspath(note), os.fspath(new_path))
    except NoSuchFile:
        if not (new := _was_done(run, os.fspath(note), os.fspath(new_path))):
            raise
        return EditResult(
            dry_run, [], [], [f'Nothing is called "{note}", and {new} is there, as after an earlier run.']
        )
    planned = plan_move(run, old, os.fspath(new_path))
    if (new := planned.new) == old:
        return run.result()
    move(run.root, old, new, dry_run=True)
    disk = survey(run.root, planned)
    _check_symlinks(run, planned, disk)
    renaming = _Renaming(run, planned)
    renaming.draft()
    run.write(dry_run=True)
    if (own := run.skipped.get(old)) and not own.line:
        raise Refused(f"Its own links cannot be kept, so it is not moved. {own.reason}", old)
    if not all(skipped.unreadable for skipped in run.skipped.values()):
        advice = (
            f"Nothing is changed, as moving {old} would break links. Mend what is named, and run this again."
        )
        return EditResult(dry_run, [], run.result().skipped, [advice])
    run.notices += schema_effects(run, planned)
    _let_in(run, planned, disk)
    renaming.leftovers.in_other_files(disk)
    renaming.leftovers.in_settings()
    run.notices += renaming.leftovers.notices()
    # The move comes last: while the file has its old name, the same command finishes the job.
    if not run.write(dry_run):
        run.notices.append(f"{old} is not moved yet, as not every link was rewritten. Run this again.")
        return run.result()
    try:
        move(run.root, old, new, dry_run=dry_run)
    except Refused as refusal:
        if dry_run or not run.changes:
            raise
        run.skipped[old] = Skipped(old, f"{refusal.path}: {refusal.message}")
        run.notices.append(f"{old} is not moved, but the links to it have its new name. Run this again.")
        return run.result()
    carried = [path for path in sorted((*disk.files, *disk.symlinks)) if is_under(path, old)]
    return dataclasses.replace(run.result(), moved=(old, new), _carried=carried)
