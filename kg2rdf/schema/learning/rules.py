"""Makes the rule for one field from its values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from kg2rdf.base.text import count
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.notes.note import OWN_KEYS
from kg2rdf.core.ontology.model import BY_NAME, FieldRule, field_key
from kg2rdf.schema.learning import kinds, references, values
from kg2rdf.schema.learning.evidence import Allowance, Column, columns_of
from kg2rdf.schema.learning.naming import key_is, property_for
from kg2rdf.schema.learning.references import Targets
from kg2rdf.schema.learning.samples import Sample

FEWEST = 5
"""Fewer notes than this make no field required, and no rule narrower."""
_DEEPEST = 3


@dataclass(frozen=True)
class Claim:
    rule: FieldRule
    remarks: tuple[str, ...] = ()
    """The evidence, besides the number of notes."""
    inner: Mapping[str, tuple[str, "Claim"]] = field(default_factory=dict)
    """Of a mapping: each field's count, in words, and its claim."""


@dataclass(frozen=True)
class RuleMaker:
    schema: Schema
    targets: Targets
    declared: Mapping[str, str]
    """The properties' types in Obsidian."""
    aliases: Mapping[str, Sequence[str]]
    typing_keys: Collection[str]
    allowance: Allowance

    def is_required(self, column: Column, among: Sequence[Sample]) -> bool:
        held = len(column.notes)
        # A template that leaves it empty shows that the next note may lack it.
        blank = any(not template.fields[column.key] for template in column.templates)
        if held < FEWEST * (2 if blank or column.key in OWN_KEYS - {"title"} else 1) or held * 2 < len(among):
            return False
        return self.allowance.allows([note for note in among if column.key not in note.fields], len(among))

    def claim(self, column: Column) -> Claim:
        """All but `required`, which is said of a type."""
        found = self._claim(column, 0)
        return replace(found, rule=replace(found.rule, aliases=tuple(self.aliases.get(column.key, ()))))

    def _claim(self, column: Column, depth: int) -> Claim:
        key = column.key
        declared = "" if depth else self.declared.get(key.lower(), "")
        if not depth and key in OWN_KEYS:
            textual = kinds.NOT_TEXT.isdisjoint(column.shapes)
            many = key != "title" or column.total > len(column.notes)
            return Claim(FieldRule(key, "text" * textual, many=many))
        is_edge = not depth and field_key(key) in self.schema.edge_keys
        kind = kinds.infer_kind(column, self.allowance, declared, self.schema.is_identifier(key))
        rule = FieldRule(key, kind, many=_is_many(column, kind, declared))
        remarks = [f"{declared} in Obsidian"] if declared in kinds.OBSIDIAN_KINDS and not column.notes else []
        if misfits := kinds.misfit_count(column, kind):
            remarks.append(f"{count(misfits, 'value')} of another kind")
        if kind == "text" and values.are_numbers(column) and (altered := kinds.altered_as_a_number(column)):
            remarks.append(f"text, since a number would not keep {altered[:20]}")
        if kind in ("", "text", "integer", "number") and (depth or key not in self.typing_keys):
            own = not depth and key in self.targets.ids
            if not own and (found := references.by_value(column, self.targets, is_edge)):
                by, split = found
                rule = replace(rule, kind="link", by=by, split=split, many=rule.many or bool(split))
        if not rule.kind and kinds.is_mostly_links(column) and references.are_names(column, self.targets):
            rule = replace(rule, kind="link", by=BY_NAME)
        if rule.kind == "link":
            to, exists, remark = references.link_ends(
                column, self.targets, rule.by, rule.split, self.allowance
            )
            rule, remarks = replace(rule, to=to, exists=exists), [*remarks, remark]
        elif rule.kind == "mapping":
            return self._mapping(rule, column, depth)
        elif rule.kind in ("date", "datetime"):
            if (format := kinds.date_format(column)) is None:
                return Claim(replace(rule, kind=""), ("dates, but is the day first? Give a `format`",))
            rule = replace(rule, format=format)
        elif not rule.kind and len(column.shapes) > 1:
            remarks.append(
                "mixed: " + ", ".join(f"{n:,} {shape}" for shape, n in column.shapes.most_common(3))
            )
        rule = self._constrained(rule, column, depth)
        if is_edge and rule.kind == "text" and not rule.values:
            rule = replace(rule, kind="")  # so that a link here still makes the edge
        broader = () if depth or is_edge else property_for(key, rule.kind)
        return Claim(replace(rule, broader=broader), tuple(filter(None, remarks)))

    def _constrained(self, rule: FieldRule, column: Column, depth: int) -> FieldRule:
        is_typing = not depth and rule.name in self.typing_keys
        if rule.kind in ("integer", "number") and (ends := values.scale(column)):
            return replace(rule, min=ends[0], max=ends[1])
        if rule.kind == "text" or (rule.kind == "link" and not rule.by and not rule.exists):
            # In a mapping, as in `license: {label: MIT}`, the label is the value.
            is_open = key_is("open", rule.name) and not (depth and rule.name == "label")
            if closed := values.closed_list(column, is_typing, is_open):
                return replace(rule, values=closed[0], severity="ERROR" if closed[1] else "WARN")
        if rule.kind == "text":
            rule = replace(rule, pattern=values.pattern(column))
        if (
            not depth
            and rule.kind in ("text", "integer", "number")
            and values.is_unique(column, self.allowance)
        ):
            rule = replace(rule, unique=True)
        return rule

    def _mapping(self, rule: FieldRule, column: Column, depth: int) -> Claim:
        if depth >= _DEEPEST:
            return Claim(rule)
        mappings = [value.inner for value in column.counts if value.inner]
        inner = {}
        columns = columns_of(mappings)
        for key, nested in columns.items():
            # With many keys that few share, the keys are data, such as dates or names.
            if len(nested.notes) > 1 or (len(columns) <= 10 and len(mappings) < 20):
                claim = self._claim(nested, depth + 1)
                required = len(mappings) >= 2 * FEWEST and self.is_required(nested, mappings)
                counted = f"{len(nested.notes):,} of {len(mappings):,}"
                inner[key] = counted, replace(claim, rule=replace(claim.rule, required=required))
        fields = {key: claim.rule for key, (_, claim) in inner.items()}
        return Claim(replace(rule, fields=fields), inner=inner)


def _is_many(column: Column, kind: str, declared: str) -> bool:
    key, samples = column.key, [*column.notes, *column.templates]
    if column.total > len(column.notes) or declared == "multitext" or key == "cssclasses":
        return True
    if sum(key in sample.lists for sample in samples) * 5 >= len(samples):
        return True
    # That a link is always alone is a claim too, and a few notes do not support it.
    enough = 30 if key_is("open", key) else 10
    return kind == "link" and not declared and len(column.notes) < enough and not key_is("state", key)


def counted(column: Column) -> str:
    """`3 notes, 1 template`."""
    notes, templates = len(column.notes), len(column.templates)
    parts = [count(notes, "note")] * bool(notes) + [count(templates, "template")] * bool(templates)
    return ", ".join(parts)
