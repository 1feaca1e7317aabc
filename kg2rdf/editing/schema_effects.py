"""Says what a renaming does to notes by way of the ontology and the settings, which no edit rewrites."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.grouping import grouped
from kg2rdf.base.settings import Limits
from kg2rdf.base.text import count, listed, read_text
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.matching import value_names
from kg2rdf.core.mapping.references import inline_items, pieces
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.ontology.matches import chosen_notes
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.mentions import shown_path
from kg2rdf.editing.moves import Move, is_under
from kg2rdf.editing.named_values import declared_places
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.values import as_items

_MOST_NOTES = 3


def _entries(node: Node | None, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Node]]:
    """Every scalar, with the keys that lead to it."""
    for item in node.items() if node else ():
        if isinstance(item.value, dict):
            for key, inner in item.value.items():
                yield from _entries(inner, (*path, key))
        elif isinstance(item.value, str):
            yield path, item


def ontology_entries(run: EditRun) -> list[tuple[tuple[str, ...], Node]]:
    return list(_entries(compose(read_text(Path(run.ontology.path), "ontology"), 1, Limits()).root))


def _listed_values(draft: NoteDraft, facts: NoteFacts) -> set[tuple[str, str]]:
    """Each field and entry of its `values` that the note uses."""
    declared = facts.declared
    written = [
        (rule, [Node(item, 1) for item in as_items(mapping[key]) if isinstance(item, str)])
        for rule, mapping, key in declared_places(draft.fields, declared)
    ]
    for inline in facts.note.inline_fields():
        if field := declared.by_key.get(inline.key):
            written.append((field.rule, inline_items(field.rule, inline)))
    found = set()
    for rule, items in (pair for pair in written if pair[0].values):
        names = {name for item in pieces(rule, items) for name in value_names(str(item.value))}
        found |= {(rule.name, value) for value in rule.values if names.intersection(value_names(value))}
    return found


def _versions(run: EditRun, moved: Move | None) -> Iterator[tuple[NoteDraft, NoteDraft]]:
    """Each note that changes or moves, before and after."""
    notes = run.names.notes
    data = {path: (c.before or b"", c.after) for path, c in run.changes.items() if path in notes}
    for path in (path for path in notes if moved and is_under(path, moved.old) and path not in data):
        if isinstance(same := run.load(path), bytes):
            data[path] = same, same
    for path, (before, after) in sorted(data.items()):
        limits = run.settings.limits
        yield NoteDraft(path, before, limits), NoteDraft(moved.moved(path) if moved else path, after, limits)


def _places(run: EditRun, lines: list[int]) -> str:
    name = shown_path(run, Path(run.ontology.path))
    return listed([f"{name}:{line}" for line in sorted(set(lines))])


def _publishing(run: EditRun) -> Schema | None:
    """The schema that knows which notes `[publish]` chooses, if it does."""
    try:
        chosen = chosen_notes(run.settings)
    except Kg2rdfError:  # an export reports that, and publishes nothing
        return None
    return replace(run.schema, published=chosen) if chosen else None


def _linked_data_changes(was: NoteFacts, now: NoteFacts, publishing: Schema | None) -> Iterator[str]:
    """Each completes "2 notes …"."""
    if publishing and publishing.withholds(was.note) != (is_withheld := publishing.withholds(now.note)):
        yield f"will {'no longer' if is_withheld else 'now'} be published, by the match of [publish]"
    if was.context is not now.context:
        if was.context:
            yield f"will no longer be read under {was.context.name}, by the matches of [[contexts]]"
        if now.context:
            yield f"will now be read under {now.context.name}, by the matches of [[contexts]]"
    elif was.context and (linked := was.linked()):
        for key in filter(linked.covers, was.keys.keys() - now.keys.keys()):
            yield f'will lose what {was.context.name} says of the key "{key}", as a context is not rewritten'


def schema_effects(run: EditRun, moved: Move | None = None) -> Iterator[str]:
    if run.ontology.has_schema:
        yield from _ontology_effects(run, moved)
    if (publishing := _publishing(run)) or run.schema.contexts:
        changes = grouped(
            (change, after.path)
            for before, after in _versions(run, moved)
            for change in _linked_data_changes(run.facts(before), run.facts(after), publishing)
        )
        for change, paths in sorted(changes.items()):
            yield f"{count(len(paths), 'note')} {change}: {listed(paths, _MOST_NOTES)}."


def _ontology_effects(run: EditRun, moved: Move | None) -> Iterator[str]:
    """The types that the run's notes lose or gain and, for a move, the listed values that they lose."""
    retyped: dict[tuple[str, str], list[str]] = {}
    unlisted: dict[tuple[str, str], list[str]] = {}
    for before, after in _versions(run, moved):
        was, now = run.facts(before), run.facts(after)
        for verb, one, other in (("lose", was, now), ("gain", now, was)):
            for name in set(one.node_types) - set(run.ontology.with_supertypes(*other.node_types)):
                retyped.setdefault((name, verb), []).append(after.path)
        if moved:
            now.declared = was.declared  # a lost type has its own notice
            for pair in _listed_values(before, was) - _listed_values(after, now):
                unlisted.setdefault(pair, []).append(after.path)
    if not (retyped or unlisted):
        return
    entries = ontology_entries(run)
    for (name, verb), paths in sorted(retyped.items()):
        lines = [node.line for path, node in entries if path[:3] == ("node_types", name, "match")]
        match = f" The ontology is not rewritten, and its match is at {_places(run, lines)}." if lines else ""
        notes = f"{count(len(paths), 'note')} {verb}{'s' * (len(paths) == 1)}"
        yield f"{notes} the type {name}, with its rules: {listed(paths, _MOST_NOTES)}.{match}"
    for (key, value), paths in sorted(unlisted.items()):
        lines = [node.line for path, node in entries if path[-2:] == (key, "values") and node.value == value]
        place = f" at {_places(run, lines)}" if lines else ""
        yield (
            f'The ontology is not rewritten, and still lists "{value}" among the values of {key}{place}. '
            f"The link has another name in {count(len(paths), 'note')}: {listed(paths, _MOST_NOTES)}."
        )
