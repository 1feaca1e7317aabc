"""`import_rdf`: read the file, draft the notes, give them files, and write those that are new."""

import dataclasses
import functools
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from pathlib import Path

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.paths import PathLike, in_vault, is_left_out, is_skipped_folder
from kg2rdf.base.settings import Settings, user_file
from kg2rdf.base.terms import FIELD, KG, prefixed
from kg2rdf.base.text import count
from kg2rdf.core.mapping.facts import OWN_KEYS, NoteFacts
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Note, load, parse_note
from kg2rdf.core.ontology.matches import chosen_notes
from kg2rdf.importing.context import ImportContext, free_in
from kg2rdf.importing.context_files import ContextFile
from kg2rdf.importing.drafts import ImportedNote, one_or_list
from kg2rdf.importing.exported import exported_drafts
from kg2rdf.importing.foreign import VaultContents, count_rest, foreign_drafts
from kg2rdf.importing.lossless import Completer, described_in
from kg2rdf.importing.naming import Linker, NotePaths, assign_paths
from kg2rdf.importing.note_text import note_text
from kg2rdf.importing.reading import Resources, Term, read_file
from kg2rdf.importing.report import ImportResult, Mapped, Tally, Unmapped, UnwrittenNote
from kg2rdf.importing.skipped import LACKING, lacking
from kg2rdf.importing.term_mapping import NAMESPACES, canonical_iri
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault
from kg2rdf.session.writer import Change, Refused, inside, vet, write, write_all

_LEFT_OUT = "The vault does not read notes there: it is hidden or excluded. Choose another folder."


def _folder(into: PathLike, settings: Settings) -> str:
    root = settings.root
    if "\0" in os.fspath(into):
        raise Kg2rdfError("A folder's name cannot hold a null character.")
    if folder := in_vault(root, into):
        inside(root, folder)
        if not next(p for p in (root / into, *(root / into).parents) if os.path.lexists(p)).is_dir():
            raise Kg2rdfError("This is a file, or lies under one. Give a folder.", into)
        if is_left_out(folder, settings.exclude) or is_skipped_folder(os.path.basename(folder)):
            raise Kg2rdfError(_LEFT_OUT, into)
    return folder


def _contents(snapshot: Snapshot) -> tuple[VaultContents, Schema]:
    imported = {str(iri): path for path, iri in reversed(snapshot.select("imported", infer=False))}
    names = Names(dict(snapshot.names.notes), list(snapshot.names.others))
    model = snapshot.model
    return VaultContents(model.ontology, names, imported, snapshot.settings.limits), model.schema


def _scope(_: object) -> frozenset[str]:
    """All of the graph that an import reads."""
    return frozenset((f"{FIELD}iri", f"{KG}path"))


def _rows(counts: Counter[tuple[str, str]]) -> list[tuple[str, str, int]]:
    rows = [(prefixed(term, NAMESPACES), text, number) for (term, text), number in counts.items() if number]
    return sorted(rows, key=lambda row: (-row[2], row))


def _keep_types(draft: ImportedNote, note: Note, schema: Schema, tally: Tally) -> bool:
    """Put in the type field the types that the note no longer matches, as in another folder. True if it did."""
    facts, key = NoteFacts(note, schema), schema.type_field
    known = schema.ontology.node_types if schema.ontology.has_schema and not facts.is_template else ()
    if not (lost := [name for name in draft.types if name in known and name not in facts.node_types]):
        return False
    if key in draft.frontmatter or key in OWN_KEYS:
        tally.unmapped[f"{KG}matchedType", "the note does not match that type in its new place"] += len(lost)
        return False
    draft.frontmatter[key] = one_or_list(lost)
    return True


def _schemes(resources: Resources) -> set[str]:
    terms = {term for found in resources.values() for terms in found.values() for term in terms}
    named = (term.datatype if isinstance(term, ox.Literal) else term for term in (*terms, *resources))
    iris = {term.value for term in named if isinstance(term, ox.NamedNode)}
    return {iri.partition(":")[0] for iri in iris.union(*resources.values())}


def _free(schema: Schema, drafts: Iterable[ImportedNote]) -> Callable[[str], bool]:
    is_free, used = free_in(schema), {key for draft in drafts for key in draft.sources}
    return lambda key: key not in used and is_free(key)


def _described(settings: Settings, paths: Iterable[str]) -> set[str]:
    notes = (parse_note(path, load(settings.root, path, settings.limits), settings.limits) for path in paths)
    return {name for note in notes for name in described_in(note)}


def _count_lacking(vault: Vault, paths: NotePaths, completer: Completer) -> None:
    if statements := completer.skipped_statements():
        for predicate in vault.session.read(lambda snapshot: lacking(snapshot, paths, statements), _scope):
            completer.tally.unmapped[canonical_iri(predicate), LACKING] += 1


def _tell_unpublished(settings: Settings, schema: Schema, changes: Sequence[Change]) -> None:
    """Those who import a thesaurus expect a public export to give it back."""
    if aside := sum(settings.obsidian.sets_aside(change.path) for change in changes):
        number, reason = aside, "Obsidian's settings make them templates, or exclude them"
    elif chosen := chosen_notes(settings):
        schema = dataclasses.replace(schema, published=chosen)
        notes = (parse_note(change.path, change.after, settings.limits) for change in changes)
        number, reason = sum(map(schema.withholds, notes)), "the match of [publish] does not choose them"
    else:
        return
    if number:
        progress.notice(f"A public export will leave out {count(number, 'new note')}: {reason}.")


def import_rdf(
    vault: Vault,
    file: PathLike,
    *,
    into: PathLike,
    format: str | None = None,
    language: str = "en",
    type: str | None = None,
    dry_run: bool = False,
) -> ImportResult:
    """Write the resources of an RDF file as new notes in the folder `into`, which is taken from the root.

    `language` chooses among labels and texts. `type` is the node type of each labelled resource whose
    class maps to none. Nothing is overwritten.
    """
    session = vault.session
    settings = session.settings()
    folder = _folder(into, settings)
    progress.step("Reading the file")
    source = read_file(user_file(Path(file), vault.root), format)
    contents, schema = session.read(_contents, _scope)
    if type is not None and type not in contents.ontology.node_types:
        hint = did_you_mean(type, contents.ontology.node_types) or " `kg2rdf ontology show` lists them."
        raise Kg2rdfError(f'"{type}" is not a node type of the ontology.{hint}')

    tally = Tally(unmapped=Counter(source.lost))
    drafts, rest = exported_drafts(source.resources, schema, tally)
    drafts += (foreign := foreign_drafts(rest, contents, language, type, tally))
    paths = assign_paths(drafts, folder, contents.names, contents.imported)
    setup: list[Change] = []
    kept: Container[Term] = ()
    if foreign:
        progress.step("Choosing keys")
        setting = ContextFile(settings, folder)
        context = ImportContext(setting.terms, source.prefixes, _schemes(rest), _free(schema, foreign))
        completer = Completer(foreign, rest, contents.imported, context, tally)
        new = {paths.new[draft.subject]: draft for draft in foreign if draft.subject in paths.new}
        described = _described(settings, paths.present.values()) if new else set()
        kept = completer.complete(paths.new, described, language.lower(), settings.limits)
        exported = {paths.new[d.subject]: d for d in drafts if d.path and d.subject in paths.new}
        setup = setting.changes(context, schema, new, exported, contents.names.notes) if new else []
        _count_lacking(vault, paths, completer)
    count_rest(rest, kept, tally)
    # A link to a note that is named like one of the new files must not lead to that file.
    files = [*contents.names.others, *(change.path for change in setup)]
    linker = Linker(drafts, paths, Names(contents.names.notes, files), contents.imported)
    changes, skipped, refusals = [], [], []
    for done, draft in enumerate(drafts):
        progress.step("Drafting notes", done, len(drafts))
        if path := paths.present.get(draft.subject):
            reason = "The vault has this id already." if draft.id else "The vault has this file already."
            skipped.append(UnwrittenNote(path, draft.id or None, reason))
            continue
        path = paths.new[draft.subject]
        try:
            if is_left_out(path, settings.exclude):
                raise Refused(_LEFT_OUT, path)
            link = functools.partial(linker.link, source=path)
            data = note_text(draft, path, link, settings.limits)
            if draft.types and _keep_types(draft, parse_note(path, data, settings.limits), schema, tally):
                data = note_text(draft, path, link, settings.limits)
            changes.append(Change(path, None, data))
        except Refused as refusal:
            refusals.append(refusal)
    setup = setup if changes else []
    if foreign:
        _tell_unpublished(settings, schema, changes)
    for change in setup:
        vet(vault.root, change)
    # These go first, so that a run cut short leaves no note without its meaning.
    for change in setup:
        write(vault.root, change, dry_run=dry_run)
    refusals += write_all(vault.root, changes, dry_run=dry_run)

    ids = {paths.new.get(draft.subject): draft.id or None for draft in drafts}
    failed = {refusal.path or "": refusal.message for refusal in refusals}
    return ImportResult(
        tuple(sorted(skipped, key=lambda note: note.path)),
        tuple(UnwrittenNote(path, ids[path], failed[path]) for path in sorted(failed)),
        tuple(map(Mapped._make, _rows(tally.mapped))),
        tuple(map(Unmapped._make, _rows(tally.unmapped))),
        tally.derived,
        dry_run,
        tuple(sorted((c for c in changes if c.path not in failed), key=lambda change: change.path)),
        tuple(setup),
    )
