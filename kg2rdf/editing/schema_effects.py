"""Says what a renaming does to notes by way of the ontology, which no edit rewrites."""

from collections.abc import Iterator
from pathlib import Path

from kg2rdf.base.settings import Limits
from kg2rdf.base.text import count, read_text
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.matching import value_names
from kg2rdf.core.mapping.references import inline_items, pieces
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.mentions import listed, shown_path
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


def _versions(run: EditRun, moved: tuple[str, str] | None) -> Iterator[tuple[NoteDraft, NoteDraft]]:
    """Each note that changes or moves, before and after."""
    old, new = moved or ("", "")
    data = {path: (change.before or b"", change.after) for path, change in run.changes.items()}
    if moved and old not in data:
        data |= {draft.path: (draft.data, draft.data) for draft in run.drafts([old])}
    for path, (before, after) in sorted(data.items()):
        limits = run.settings.limits
        yield NoteDraft(path, before, limits), NoteDraft(new if path == old else path, after, limits)


def _places(run: EditRun, lines: list[int]) -> str:
    name = shown_path(run, Path(run.ontology.path))
    return listed([f"{name}:{line}" for line in sorted(set(lines))])


def schema_effects(run: EditRun, moved: tuple[str, str] | None = None) -> Iterator[str]:
    """The types that the run's notes lose or gain and, for a move, the listed values that they lose."""
    if not run.ontology.has_schema:
        return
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
    entries = list(_entries(compose(read_text(Path(run.ontology.path), "ontology"), 1, Limits()).root))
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
