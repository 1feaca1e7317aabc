"""`rename`: moves a note and rewrites the links to it."""

import dataclasses
import os
import posixpath
from functools import partial

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike, is_left_out, is_note
from kg2rdf.base.text import fold
from kg2rdf.core.mapping.fieldsets import FieldSet
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.notes.spelling import UNLINKABLE
from kg2rdf.core.ontology.model import BY_NAME
from kg2rdf.editing.draft import LiteralDraft, NoteDraft
from kg2rdf.editing.mentions import word_pattern
from kg2rdf.editing.named_values import rename_values
from kg2rdf.editing.relinking import Relinking
from kg2rdf.editing.result import EditResult, Skipped
from kg2rdf.editing.run import EditRun, check_text
from kg2rdf.editing.schema_effects import schema_effects
from kg2rdf.session.vault import Vault
from kg2rdf.session.writer import Refused, inside, move

_LONGEST_NAME = 255


def _destination(run: EditRun, old: str, given: str) -> str:
    """NEW_PATH as a note's path from the root."""
    check_text(given)
    if not given.strip():
        raise Kg2rdfError("The new path is empty. Give one such as people/Ada.md.")
    if given.endswith(("/", os.sep)) or os.path.isdir(run.root / given):
        given = posixpath.join(given, posixpath.basename(old))
    elif not is_note(given):
        given += ".md"
    if os.path.islink(run.root / given):
        raise Refused("It exists already, and is not overwritten.", given)
    new = os.fsencode(inside(run.root, given).relative_to(run.root).as_posix()).decode("utf-8", "replace")
    *folders, name = parts = new.split("/")
    if new == old:
        return new
    if UNLINKABLE.search(new) or any(not part or part != part.strip() for part in (*folders, name[:-3])):
        raise Kg2rdfError("A link cannot hold this name. Leave out # | [ ] \\ and spaces at its ends.", new)
    if any(len(part.encode()) > _LONGEST_NAME for part in parts):
        raise Kg2rdfError(f"A name can have at most {_LONGEST_NAME} bytes. Choose a shorter one.", new)
    if is_left_out(new, run.settings.exclude):
        raise Kg2rdfError("The vault leaves this place out, so every link to the note would break.", new)
    for other in run.names.notes:
        if other != old and fold(other) == fold(new):
            raise Refused("It exists already, and is not overwritten.", other)
    return new


def _declared(run: EditRun, draft: NoteDraft) -> FieldSet:
    """A template has no type, so it goes by the types that its text would give a note."""
    facts = run.facts(draft)
    if facts.is_template:
        return run.schema.fields(tuple(run.schema.matcher.types(draft.note)))
    return facts.declared


def rename(vault: Vault, note: str, new_path: PathLike, *, dry_run: bool = False) -> EditResult:
    """Move `note` to `new_path`, which is taken from the root, and rewrite every link to it."""
    run = EditRun(vault, dry_run, LiteralDraft)
    old = run.names.find(note)
    new = _destination(run, old, os.fspath(new_path))
    if new == old:
        return run.result()
    move(run.root, old, new, dry_run=True)
    relinking = Relinking(run.names, old, new)
    rules = run.ontology.fields_with_nested()
    by_name = [word_pattern(key) for r in rules if r.by == BY_NAME for key in (r.name, *r.aliases)]

    def misses_value(draft: NoteDraft) -> bool:
        has_both = word_pattern(name_of(old)).search(text := draft.yaml_text) and any(
            k.search(text) for k in by_name
        )
        return bool(has_both and relinking.bare_name(draft.path, name_of(old)))

    def edit(draft: NoteDraft) -> None:
        relinking.edit(draft)
        if by_name:
            rename_values(draft, _declared(run, draft), partial(relinking.bare_name, draft.path))
        if (flaw := draft.unreadable) and (relinking.misses_frontmatter(draft) or misses_value(draft)):
            reason = f"A link in its frontmatter is left as it was, because of {flaw.text}."
            run.skipped[draft.path] = Skipped(draft.path, reason, flaw.line)

    for draft in filter(relinking.may_concern, run.drafts(run.names.notes)):
        run.edit(draft, edit)
    run.write(dry_run=True)
    if (own := run.skipped.get(old)) and not own.line:
        raise Refused(f"Its own links cannot be kept, so it is not moved. {own.reason}", old)
    run.notices += schema_effects(run, (old, new))
    # The move comes last: while the note has its old name, the same command finishes the job.
    if not run.write(dry_run):
        run.notices.append(f"{old} is not moved yet, as not every link was rewritten. Run this again.")
        return run.result()
    move(run.root, old, new, dry_run=dry_run)
    return dataclasses.replace(run.result(), moved=(old, new))
