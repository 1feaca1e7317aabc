"""The repairs that leave a note's edges as they are: shorthand, spellings, `related` and the type's tag."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from kg2rdf.base.text import fold
from kg2rdf.core.notes.links import Link, first_wikilink, sole_link
from kg2rdf.core.notes.names import Names, without_md
from kg2rdf.core.notes.note import TAG_KEYS, parse_shorthand
from kg2rdf.core.ontology.model import canonical_edge, normalise_edge
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.splices import Splice, UnsafeEdit, apply
from kg2rdf.editing.values import Fields, Patched, Spread, as_items, is_blank, is_text, spread

CODES = ("KG110", "KG321", "KG322", "KG342", "KG400", "KG401", "KG504", "KG608")
"""The findings that have a repair. KG344 goes with KG342."""
_LOOSE_SNAKE_CASE = re.compile(r"#*[a-z][a-z0-9]*(?:[_-][a-z0-9]+)*").fullmatch
_FILLER = re.compile(r"(?:[\s,;:!&]|\band\b|->)*+").fullmatch
_TAG = re.compile(r"[^\s,#\[\]]+").fullmatch


def type_place(text: str, written: str, links: list[Link]) -> tuple[int, int]:
    """Where the edge type stands in shorthand, less its `#`."""
    outside = apply(text, [Splice(link.start, link.end, " " * (link.end - link.start)) for link in links])
    found = re.search(r"(?<!\S)#" + re.escape(written), outside)
    assert found
    return found.start() + 1, found.end()


def objects_for(text: str, edge: str) -> Spread:
    """A string entry as an object per target. Any other words in it are kept, as the `note`."""
    written, links = parse_shorthand(text)
    cuts = [Splice(link.start, link.end, "\0") for link in links]
    if written:
        start, end = type_place(text, written, links)
        cuts.append(Splice(start - 1, end, "\0"))
    words = [part.strip(" \n,;:") for part in apply(text, cuts).split("\0") if not _FILLER(part)]
    if len(words) > 1:  # a sentence with links in it, which makes no sense without their names
        words = [apply(text, [Splice(link.start, link.end, link.name) for link in links]).strip()]
    note = {"note": words[0]} if words else {}
    targets = dict.fromkeys(text[link.start : link.end] for link in links)
    return Spread({"type": edge, "target": target, **note} for target in targets)


def entries_of(fields: Fields) -> list[Any]:
    entries = fields.get("relationships")
    return entries if isinstance(entries, list) else []


def target_of(entry: Any) -> Link | None:
    """An object's target, if that has a wikilink."""
    target = entry.get("target") if isinstance(entry, dict) else None
    return first_wikilink(target) if isinstance(target, str) else None


def repair_edges(fields: Fields, canonical: Mapping[str, str], codes: Collection[str]) -> Iterator[str]:
    """Make shorthand into objects and types canonical. Yields the unknown type of each string left."""
    entries = entries_of(fields)
    for index, entry in enumerate(entries):
        if isinstance(entry, dict) and is_text(entry.get("type")):
            written = entry["type"].strip()
            spelt = normalise_edge(written) if _LOOSE_SNAKE_CASE(written) else written
            edge = canonical_edge(canonical, written) or spelt
            if edge != written and ("KG322" if edge == spelt else "KG321") in codes:
                entry["type"] = edge
        elif is_text(entry) and "KG342" in codes:
            written, links = parse_shorthand(entry)
            if not (written and links):
                continue
            if edge := canonical_edge(canonical, written):
                entries[index] = objects_for(entry, edge)
                continue
            # As an object, an unknown type would be an error where it is now a warning.
            if _LOOSE_SNAKE_CASE(written) and normalise_edge(written) != written:
                splice = Splice(*type_place(entry, written, links), normalise_edge(written))
                entries[index] = Patched(entry, [splice])
            yield written


def _targets(fields: Fields) -> Iterator[tuple[str, str]]:
    """The name and the source text of every relationship's target."""
    for entry in spread(entries_of(fields)):
        if link := target_of(entry):
            yield link.name, entry["target"][link.start : link.end]
        elif is_text(entry):
            written, links = parse_shorthand(entry)
            yield from ((link.name, entry[link.start : link.end]) for link in links if written)


def add_related(draft: NoteDraft, names: Names, targets: list[tuple[str, str]]) -> None:
    """List each of these names' links under `related`, unless a link there means the same note."""

    def meaning(name: str) -> str:
        return names.resolve(name, draft.path).path or "/" + without_md(fold(name))

    related = as_items(draft.fields.get("related"))
    written = {item for item in related if isinstance(item, str)}
    if not (targets := [target for target in targets if target[1] not in written]):
        return
    links = ((item, sole_link(item) or first_wikilink(item)) for item in written if item.strip())
    named = (link.name if link else item.strip() for item, link in links)
    listed, missing = set(map(meaning, named)), []
    for name, text in targets:
        if (meant := meaning(name)) not in listed:
            listed.add(meant)
            missing.append(text)
    if missing:
        draft.fields["related"] = [*related, *missing]


def can_list_related(fields: Fields) -> bool:
    related = fields.get("related")
    return isinstance(related, list) or is_blank(related) or bool(is_text(related) and sole_link(related))


def repair_related(draft: NoteDraft, names: Names, codes: Collection[str]) -> None:
    code = "KG400" if is_blank(draft.fields.get("related")) else "KG401"
    if code in codes and can_list_related(draft.fields):
        add_related(draft, names, list(_targets(draft.fields)))


def repair_tag(draft: NoteDraft) -> None:
    fields = draft.fields
    kind = fields["kg"].get("type") if isinstance(fields.get("kg"), dict) else None
    if not is_text(kind) or not _TAG(tag := f"kg/{kind.strip()}"):
        return
    tagged = draft.note.tags() if "#kg/" in draft.body_text.lower() else draft.note.frontmatter_tags()
    if any(written.text.lower() == tag.lower() for written in tagged):
        return
    key = next((key for key in TAG_KEYS if key in fields), TAG_KEYS[0])
    tags = fields.get(key)
    if isinstance(tags, dict):
        raise UnsafeEdit(f"{key} is a mapping, so {tag} cannot join it. Make it a list.")
    if is_text(tags) and ("," in tags or tags.split()[1:]):
        last = len(tags.rstrip()) - 1
        joint = " " if tags[last] == "," else ", " if "," in tags else " #" if " #" in tags else " "
        fields[key] = Patched(tags, [Splice(last, last + 1, tags[last] + joint + tag)])
    else:
        fields[key] = [*as_items(tags), tag]
