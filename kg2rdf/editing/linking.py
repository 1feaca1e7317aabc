"""`link`: adds one edge to a note."""

import contextlib
import dataclasses
from collections.abc import Sequence

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.core.notes.note import parse_shorthand
from kg2rdf.core.notes.spelling import link_name, wikilink
from kg2rdf.core.ontology.model import canonical_edge, field_key
from kg2rdf.editing.draft import LiteralDraft, NoteDraft
from kg2rdf.editing.field_linking import FieldLink
from kg2rdf.editing.repairs import add_related, can_list_related, objects_for, target_of
from kg2rdf.editing.result import EditResult
from kg2rdf.editing.run import EditRun, check_text
from kg2rdf.editing.splices import UnsafeEdit
from kg2rdf.editing.values import Fields, as_items, is_blank, is_text
from kg2rdf.session.querying import edge_named
from kg2rdf.session.vault import Vault

_CONFIDENCES = ("high", "medium", "low")


def _written_already(run: EditRun, draft: NoteDraft, edge: str, target: str, annotate: bool) -> Fields | None:
    """The entry that has this edge. With `annotate`, shorthand that has it becomes objects."""
    entries = draft.fields["relationships"]
    for index, entry in enumerate(entries):
        written, links = parse_shorthand(entry) if is_text(entry) else (None, [])
        objects = objects_for(entry, edge) if written and links else (entry,)
        for found in objects:
            link = target_of(found)
            note_id = str(found.get("target_id", "")).strip() if link else ""
            if (
                link
                and canonical_edge(run.ontology.canonical, written or str(found.get("type")).strip()) == edge
                and found.get("status") != "deprecated"
                and run.names.resolve_with_id(link.name, draft.path, note_id).path == target
            ):
                if written and annotate:
                    entries[index] = objects
                return found  # type: ignore[no-any-return]
    return None


def _edge_of_field(run: EditRun, given: str) -> str:
    """EDGE may also be a key that makes an edge."""
    aliases = {alias: rule.name for rule in run.ontology.all_fields() for alias in rule.aliases}
    keys = run.schema.edge_keys
    try:
        return (
            keys.get(field_key(given))
            or keys.get(field_key(aliases.get(given, "")))
            or edge_named(run.ontology, given)
        )
    except Kg2rdfError as error:
        remedy = "A property is an edge once the ontology gives it `kind: link`."
        raise Kg2rdfError(f"{error.message} {remedy}") from None


def _declared_field(run: EditRun, start: str, given: str) -> str | None:
    """The link field that the note's schema has for this edge."""
    with contextlib.suppress(Kg2rdfError):  # an unknown edge and an unreadable note are reported later
        edge = _edge_of_field(run, given)
        for field in run.facts(run.draft(start)).declared.by_key.values():
            if field.rule.kind == "link" and run.schema.edge_keys.get(field_key(field.rule.name)) == edge:
                return field.rule.name
    return None


def _link_as_field(vault: Vault, run: EditRun, start: str, link: FieldLink) -> EditResult:
    if run.settings.obsidian.is_template(start):
        raise Kg2rdfError("This is a template, and a template has no edges. Name a note.", start)
    before = {(found.code, found.message) for found in vault.validate([start])}
    result = run.finish_one(start, link.edit)
    after = vault.validate([start]) if result.changed and not run.dry_run else []
    new = [f"{start} now has {f.code}: {f.message}" for f in after if (f.code, f.message) not in before]
    return dataclasses.replace(result, notices=[*result.notices, *new])


def link(
    vault: Vault,
    source: str,
    edge: str,
    target: str,
    *,
    note: str | None = None,
    evidence: str | Sequence[str] = (),
    confidence: str | None = None,
    as_field: bool | None = None,
    dry_run: bool = False,
) -> EditResult:
    """Add `source edge target` to the source's relationships, and the target to its `related`.

    If the edge is there already, it gets this note and confidence, and gains this evidence.
    With `as_field`, the edge is a plain property instead. That is the default with the setting `link_as_field`,
    and for a link field of the note's schema unless there is a note, evidence or a confidence.
    """
    proofs = [proof for proof in ([evidence] if isinstance(evidence, str) else evidence) if proof.strip()]
    check_text(note, *proofs)
    if confidence is not None:
        choose("confidence", confidence, _CONFIDENCES)
    if as_field is None and vault.session.settings().link_as_field:
        as_field = True
    if as_field and (note or proofs or confidence):
        raise Kg2rdfError(
            "A plain property cannot hold a note, evidence or a confidence. "
            "Leave those out, or write the edge under relationships with --no-as-field."
        )
    run = EditRun(vault, dry_run)
    run.refuse_passed_over(start := run.names.find(source))
    declared = _declared_field(run, start, edge) if run.ontology.has_schema else None
    if as_field is None:
        as_field = bool(declared) and not (note or proofs or confidence)
    kind = _edge_of_field(run, edge) if as_field or declared else edge_named(run.ontology, edge)
    end = run.names.find(target)
    if start == end and (run.ontology.edges[kind].irreflexive or run.ontology.edges[kind].acyclic):
        raise Kg2rdfError(f"{kind} cannot lead from a note to itself. Name another target.", start)
    if not (name := link_name(run.names, end, start)):
        raise Kg2rdfError("No wikilink can name this note. Rename it, or give it an alias.", end)
    if as_field:
        run.drafted_as = LiteralDraft
        return _link_as_field(vault, run, start, FieldLink(run, kind, end, name))
    if declared:
        run.notices.append(
            f"The edge goes under relationships, where the rules of the field {declared} do not see it."
        )

    def edit(draft: NoteDraft) -> None:
        fields = draft.fields
        if not can_list_related(fields):
            raise UnsafeEdit("related is not a list. Write each link on its own line, after a dash.")
        add_related(draft, run.names, [(name, wikilink(name))])
        if is_blank(fields.get("relationships")):
            fields["relationships"] = []
        if not isinstance(fields["relationships"], list):
            raise UnsafeEdit("relationships is not a list. Start each entry with a dash.")
        entry = _written_already(run, draft, kind, end, bool(note or proofs or confidence))
        if entry is None:
            note_id = run.names.notes[end].id
            entry = {"type": kind, "target": wikilink(name)} | ({"target_id": note_id} if note_id else {})
            fields["relationships"].append(entry)
        if confidence:
            entry["confidence"] = confidence
        known = as_items(entry.get("evidence"))
        if new := [proof for proof in dict.fromkeys(proofs) if proof not in known]:
            entry["evidence"] = [*known, *new]
        if note:
            entry["note"] = note

    return run.finish_one(start, edit)
