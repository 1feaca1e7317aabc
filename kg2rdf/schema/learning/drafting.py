"""From a survey of the notes to an ontology, with the evidence for each of its entries."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from kg2rdf.base.grouping import grouped
from kg2rdf.base.settings import Settings
from kg2rdf.base.text import count
from kg2rdf.core.mapping.schema import Schema, schema_of
from kg2rdf.core.notes.names import plain_value
from kg2rdf.core.notes.note import OWN_KEYS
from kg2rdf.core.ontology.model import EdgeType, FieldRule, NodeType, Ontology, field_key
from kg2rdf.schema.learning import node_types, values
from kg2rdf.schema.learning.drift import Drift, settle_drift
from kg2rdf.schema.learning.evidence import Allowance, columns_of
from kg2rdf.schema.learning.kinds import is_mostly_links
from kg2rdf.schema.learning.layout import EVERY_NOTE, Group, lay_out
from kg2rdf.schema.learning.references import Targets
from kg2rdf.schema.learning.rules import RuleMaker
from kg2rdf.schema.learning.samples import Sample
from kg2rdf.schema.learning.signals import Signal, choose_signals, find_signals
from kg2rdf.schema.learning.stated_types import give_way
from kg2rdf.schema.learning.survey import Survey

_EDGE_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*").fullmatch


@dataclass(frozen=True)
class SchemaDraft:
    ontology: Ontology
    """Only what was learned."""
    comments: dict[tuple[str, ...], str]
    sizes: dict[str, int]
    """The number of notes of each type in it."""
    signals: list[Signal]
    drift: list[Drift]


def _with(known: Ontology, learned: dict[str, NodeType]) -> Ontology:
    types = dict(known.node_types)
    for name, new in learned.items():
        old = types.get(name, NodeType(name))
        types[name] = replace(old, match=old.match + new.match, parents=old.parents + new.parents)
    return replace(known, node_types=types, has_schema=True)


def _types_by_path(survey: Survey, ontology: Ontology, settings: Settings) -> dict[str, tuple[str, ...]]:
    """As `validate` will see them. The samples get them too, and a template those of the note that it makes."""
    schema = schema_of(ontology, settings)
    found = {}
    for path, note in survey.sources.items():
        own = (kind.string.strip(),) if (kind := note.kg.get("type")) and kind.string else ()
        found[path] = (*own, *schema.matcher.types(note)) if ontology.has_schema else own
    whole = {direct: tuple(ontology.with_supertypes(*direct)) for direct in set(found.values())}
    found = {path: whole[direct] for path, direct in found.items()}
    for sample in survey.notes:
        sample.types = found[sample.path]
    for template in survey.templates:
        template.types = tuple(dict.fromkeys(template.types + found.pop(template.path)))
    return found


def _clashes(name: str, signal: Signal, known: Ontology, type_field: str) -> bool:
    """Whether the ontology's type of this name asks for a field that these notes lack, so that it is another thing."""
    asked = [v.field for v in known.vocabularies if v.required and v.node_type in known.with_supertypes(name)]
    lacking = any(not any(key in s.fields for s in signal.labels[name].samples) for key in asked)
    return lacking and signal.key != type_field


def _learn_types(
    survey: Survey, known: Ontology, settings: Settings
) -> tuple[dict[str, NodeType], list[Signal], dict[str, tuple[str, ...]]]:
    """The new types, the signals that gave them, and every note's types by its path."""
    _types_by_path(survey, known, settings)
    samples = [*survey.notes, *survey.templates]
    had_types = any(note.types for note in survey.notes)
    chosen = choose_signals(samples, offered := find_signals(samples, settings.type_field))
    if stated := [signal for signal in offered if signal.standing == "type" and signal.labels]:
        chosen = give_way(chosen, max(stated, key=lambda signal: len(signal.samples())))
    signals = []
    for signal in chosen:
        labels = {
            name + "_note" * _clashes(name, signal, known, settings.type_field): label
            for name, label in signal.labels.items()
        }
        signals.append(replace(signal, labels=labels))
    matches = node_types.from_signals(signals, survey.notes)
    node_types.from_templates(survey.templates, signals, matches, known)
    learned = {}
    for name, found in matches.items():
        there = known.node_types.get(name, NodeType(name)).match
        if (new := [match for match in found if match not in there]) or not found:
            learned[name] = node_types.node_type(name, new, known)
    types = (
        _types_by_path(survey, _with(known, learned), settings) if learned or not known.has_schema else None
    )
    types = types or {note.path: note.types for note in survey.notes}
    parent = (
        node_types.common_parent(signals[0], samples, learned, known) if signals and not had_types else None
    )
    if parent:
        below = signals[0].labels.keys() & learned.keys()
        learned |= {name: replace(learned[name], parents=(parent.name,)) for name in below}
        learned = _give(parent, samples, types, lambda s: not below.isdisjoint(s.types)) | learned
    if rest := node_types.for_the_rest(samples, learned, known):
        learned |= _give(rest, samples, types, lambda sample: bool(rest.match[0].folder))
    return learned, signals, types


def _give(
    kind: NodeType,
    samples: Sequence[Sample],
    types: dict[str, tuple[str, ...]],
    also: Callable[[Sample], bool],
) -> dict[str, NodeType]:
    """Add a type that goes by `has` to the notes with those keys, which spares matching every note again."""
    for sample in samples:
        if also(sample) or not sample.fields.keys().isdisjoint(kind.match[0].has):
            sample.types += (kind.name,)
            if not sample.is_template:
                types[sample.path] = sample.types
    return {kind.name: kind}


def _ids(everything: Group) -> dict[str, dict[str, str]]:
    return {
        key: {plain_value(note.fields[key][0].text): note.path for note in column.notes}
        for key, column in everything.columns.items()
        if column.notes and column.shapes.keys() <= {"text", "integer", "digits"}
        if values.is_unique(column, Allowance())
    }


def _edges(rules: Sequence[FieldRule], everything: Group, schema: Schema) -> dict[str, EdgeType]:
    """`kind: link` would fault the prose among a field's links. An edge of the key's name takes the links alone."""
    keys = (rule.name for rule in rules if not rule.kind and rule.name not in OWN_KEYS)
    names = (field_key(key) for key in keys if is_mostly_links(everything.columns[key]))
    return {name: EdgeType(name) for name in names if _EDGE_NAME(name) and name not in schema.edge_keys}


def _about(
    group: Group, shared: Sequence[str], kind: NodeType, is_parent: bool, siblings: set[str], type_field: str
) -> str:
    templates = len({template for column in group.columns.values() for template in column.templates})
    parts = [count(len(group.notes), "note")] * bool(group.notes) + [count(templates, "template")] * bool(
        templates
    )
    text = ", ".join(parts)
    others = Counter(other for note in group.notes for other in note.types if other in siblings)
    if any(match.folder for match in kind.match):
        text += "".join(f"; {n:,} of them of the type {other} too" for other, n in sorted(others.items())[:3])
    if is_parent:
        text += f": what the types below share. `has` finds one that has lost its `{kind.match[0].has[0]}`"
    if not kind.match and not group.notes:
        text += f". Give it a `match`, or write `{type_field}: {kind.name}` in its notes"
    return text + (f"; also {', '.join(shared[:8])}{', …' * (len(shared) > 8)}" if shared else "")


def draft_schema(survey: Survey, known: Ontology, settings: Settings) -> SchemaDraft:
    """What the notes support, and `known` does not say already."""
    known_keys = {key for rule in known.all_fields() for key in (rule.name, *rule.aliases)}
    drift, aliases, odd = settle_drift(survey, known_keys)
    learned, signals, types = _learn_types(survey, known, settings)
    samples = [*survey.notes, *survey.templates]
    members = grouped((name, sample) for sample in samples for name in dict.fromkeys(sample.types))
    sizes = Counter(name for note in survey.notes for name in note.types)
    parents = {parent for kind in learned.values() for parent in kind.parents}
    groups = {EVERY_NOTE: Group(survey.notes, columns_of(samples))}
    for name in sorted(members, key=lambda name: (name not in parents, -sizes[name], name)):
        kind = learned.get(name, NodeType(name))
        keys = {match.field[0][0] if match.field else "tags" * bool(match.tag) for match in kind.match}
        notes = [sample for sample in members[name] if not sample.is_template]
        groups[name] = Group(
            notes, columns_of(members[name]), min(kind.parents, default=None), min(keys, default=None)
        )

    whole = _with(known, learned)
    targets = Targets(survey.names, types, _ids(groups[EVERY_NOTE]), whole)
    typing_keys = {signal.key for signal in signals[:1] if signal.part == "field"}
    schema = schema_of(known, settings)
    allowance: Allowance | None = Allowance()
    while allowance:
        maker = RuleMaker(schema, targets, survey.declared, aliases, typing_keys, allowance)
        layout = lay_out(groups, maker, known)
        made = [rule for rules in layout.rules.values() for rule in rules.values()]
        checked = {None, *(rule.name for rule in made if rule.values)}
        allowance = allowance.stricter(survey.notes, {path for key in checked for path in odd.get(key, ())})

    for rules in layout.rules.values():
        # A context has said what these mean, so a guess from their names would only add to that.
        for key in [key for key in rules if any(key in context.definitions for context in schema.contexts)]:
            rules[key] = replace(rules[key], equivalent=(), broader=())
    edges = _edges(made, groups[EVERY_NOTE], schema)
    layout.comments |= {
        ("edges", name): "the links in this field; its other values stay text" for name in edges
    }
    drafted = {}
    for name, group in groups.items():
        rules = layout.rules.get(name, {})
        if name and (rules or name in learned):
            kind = drafted[name] = replace(learned.get(name, NodeType(name)), fields=rules)
            above = layout.rules.get(group.parent or name, {})
            shared = [
                k for k in group.columns if k in layout.rules.get(EVERY_NOTE, ()) and k not in rules | above
            ]
            shared = [key for key in shared if key not in typing_keys and name not in parents]
            siblings = set() if name in parents else learned.keys() - parents - {name}
            layout.comments["node_types", name] = _about(
                group, shared, kind, name in parents, siblings, settings.type_field
            )
    every_note = dict(sorted(layout.rules.get(EVERY_NOTE, {}).items(), key=lambda pair: pair[0].lower()))
    ontology = Ontology("", node_types=drafted, fields=every_note, edges=edges)
    return SchemaDraft(ontology, layout.comments, {name: sizes[name] for name in drafted}, signals, drift)
