"""`fix`: which edits run over which notes, with the findings before and after."""

import dataclasses
import re
from collections.abc import Callable, Collection, Mapping, Sequence

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.paths import PathLike, existing_path_filter
from kg2rdf.core.notes.note import TAG_KEYS
from kg2rdf.core.validation.selection import CodeSelection
from kg2rdf.editing.draft import LiteralDraft, NoteDraft
from kg2rdf.editing.edge_renaming import EdgeRenaming
from kg2rdf.editing.field_renaming import FieldRenaming
from kg2rdf.editing.keys import repair_keys
from kg2rdf.editing.migration import Migration
from kg2rdf.editing.repairs import CODES, repair_edges, repair_related, repair_tag
from kg2rdf.editing.result import EditResult
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.schema_effects import schema_effects
from kg2rdf.editing.supersession import SuccessorChains
from kg2rdf.editing.tag_renaming import TagRenaming
from kg2rdf.editing.term_renaming import TermRenaming
from kg2rdf.editing.value_renaming import ValueRenaming
from kg2rdf.session.querying import edge_named
from kg2rdf.session.vault import Vault

Edit = Callable[[NoteDraft], None]


def _repairs(run: EditRun, migration: Migration | None, wanted: Collection[str] = CODES) -> Edit:
    canonical = run.ontology.canonical
    codes = set(filter(CodeSelection(run.settings).keeps, wanted))

    def edit(draft: NoteDraft) -> None:
        draft.quote_links = "KG504" in codes
        if "KG608" in codes and run.ontology.has_schema:
            for key in repair_keys(draft, run.facts(draft)):
                run.notices.append(f"{draft.path} has {key} in another spelling too. Merge them by hand.")
        if migration:
            migration.adopt(draft, canonical)
        for unknown in repair_edges(draft.fields, canonical, codes):
            run.notices.append(
                f'Shorthand with the unknown edge type "{unknown}" stays as it is. '
                "Add the type to the ontology, or change it with `kg2rdf fix --rename-edge`."
            )
        if migration:
            migration.add_target_ids(draft)
        if "KG110" in codes:
            repair_tag(draft)
        # A note that has its type by a match alone is not asked for the list.
        is_matched = run.names.notes[draft.path].types and not isinstance(draft.fields.get("kg"), dict)
        if not is_matched or isinstance(draft.fields.get("related"), list):
            repair_related(draft, run.names, codes)

    return edit


def _migration(run: EditRun, kind: str | None) -> Migration:
    types = run.ontology.node_types
    if kind is not None and (kind not in types if types else not re.fullmatch(r"[\w-]+", kind)):
        hint = did_you_mean(kind, types) or " `kg2rdf ontology show` lists them."
        raise Kg2rdfError(f'The ontology has no node type "{kind}".{hint}')
    return Migration(run, kind)


def _migrate(run: EditRun, paths: list[str], migration: Migration, edit: Edit) -> None:
    drafts = list(filter(run.readable, run.drafts(paths)))
    migration.plan(drafts)
    while True:
        for draft in drafts:
            run.edit(draft, edit)
        run.write(dry_run=True)
        # A note that is skipped gets no id, so no other note may be given that id as a target_id.
        if not [migration.additions.pop(path) for path in run.skipped if path in migration.additions]:
            return
        drafts = [NoteDraft(d.path, d.data, run.settings.limits) for d in drafts if d.path not in run.skipped]


def _check_renaming(run: EditRun, renaming: EdgeRenaming, given: str) -> None:
    if not renaming.seen:
        edge_named(run.ontology, given)
    for key, edge in run.settings.edge_keys.items():
        if run.ontology.canonical[edge] == renaming.old != renaming.new:
            run.notices.append(f'kg2rdf.toml still maps the key "{key}" to {edge}. Change that by hand.')


def _term_renaming(run: EditRun, option: str, names: Sequence[str]) -> TermRenaming:
    if option == "--rename-field":
        return FieldRenaming(run, *names)
    if option == "--rename-tag" or names[0] in TAG_KEYS:
        return TagRenaming(run, *names[-2:])
    return ValueRenaming(run, *names)


def _check_jobs(renamings: Mapping[str, Sequence[str]], migrate: bool, collapse_chains: bool) -> None:
    for option, names in renamings.items():
        wanted = ("KEY", "OLD", "NEW") if option == "--rename-value" else ("OLD", "NEW")
        if isinstance(names, str) or len(names) != len(wanted) or not all(isinstance(n, str) for n in names):
            raise Kg2rdfError(f"{option} takes {len(wanted)} strings: {' '.join(wanted)}.")
    jobs = [*renamings, *["--migrate"] * migrate]
    if collapse_chains and set(renamings) - {"--rename-edge"}:
        jobs.append("--collapse-chains")
    if jobs[1:]:
        raise Kg2rdfError(f"{jobs[0]} and {jobs[1]} are separate jobs. Run one after the other.")


def _repair(
    run: EditRun,
    paths: list[str],
    migration: Migration | None,
    collapse_chains: bool,
    rename_edge: tuple[str, str] | None,
    codes: Collection[str] = CODES,
) -> None:
    edits: list[Edit] = []
    if rename_edge:
        old, new = rename_edge
        renaming = EdgeRenaming(old, edge_named(run.ontology, new), run.ontology.canonical)
        edits.append(renaming.edit)
    else:
        paths = [path for path in paths if not run.settings.is_unchecked(path)]
    if collapse_chains:
        edits.append(SuccessorChains(run).collapse)
    if migration or not edits:
        edits.append(_repairs(run, migration, codes))

    def edit(draft: NoteDraft) -> None:
        for step in edits:
            step(draft)

    if migration:
        _migrate(run, paths, migration, edit)
    else:
        for draft in run.drafts(paths):
            # A body that merely starts like frontmatter has nothing to repair, and is not worth naming.
            if not draft.yaml_text or run.readable(draft):
                run.edit(draft, edit)
    if rename_edge:
        _check_renaming(run, renaming, old)


def repair_note(run: EditRun, path: str, codes: Collection[str] = CODES) -> None:
    """Draft what `fix` does to one note, or the part of it that mends these codes."""
    _repair(run, [path], None, False, None, {"KG342" if code == "KG344" else code for code in codes})


def fix(
    vault: Vault,
    paths: PathLike | Sequence[PathLike] = (),
    *,
    migrate: bool = False,
    type: str | None = None,
    collapse_chains: bool = False,
    rename_edge: tuple[str, str] | None = None,
    rename_field: tuple[str, str] | None = None,
    rename_tag: tuple[str, str] | None = None,
    rename_value: tuple[str, str, str] | None = None,
    dry_run: bool = False,
) -> EditResult:
    """Make the safe repairs in the notes at or under `paths`, which are taken from the root.

    `migrate` also adopts plain notes, with `type` for those that show none. `collapse_chains` and the
    renamings do their own job in place of the repairs. Each renaming is a pair of old and new, and
    `rename_value` has the field's key before them.
    """
    if type is not None and not migrate:
        raise Kg2rdfError("--type is the type of the notes that --migrate adopts. Give both.")
    given = {"edge": rename_edge, "field": rename_field, "tag": rename_tag, "value": rename_value}
    renamings = {f"--rename-{what}": names for what, names in given.items() if names}
    _check_jobs(renamings, migrate, collapse_chains)
    within = existing_path_filter(vault.root, paths)
    before = vault.validate(paths)
    run = EditRun(vault, dry_run, LiteralDraft if renamings else NoteDraft)
    chosen = list(filter(within, run.names.notes))
    if renamings and not rename_edge:
        _term_renaming(run, *renamings.popitem()).rename_in(chosen)
    else:
        _repair(run, chosen, _migration(run, type) if migrate else None, collapse_chains, rename_edge)
    if any(given.values()):
        run.write(dry_run=True)
        run.notices += schema_effects(run)
    result = run.finish()
    after = None if dry_run else vault.validate(paths) if result.changed else before
    return dataclasses.replace(result, before=before, after=after)
