"""Maps typed edges in each of their written forms, and the `related` list that mirrors them."""

import functools
import zlib

from kg2rdf.base.terms import A, edge_iri, literal
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.bulk import SNAKE_CASE, Bulk
from kg2rdf.core.mapping.facts import FIELD, Edge
from kg2rdf.core.mapping.statements import MOST_LISTED, Statements, as_written, integer, kg, plain_scalar
from kg2rdf.core.notes.links import Link, find_links, first_wikilink, sole_link
from kg2rdf.core.notes.names import Target, lookup_key, name_key
from kg2rdf.core.notes.note import parse_shorthand

_METADATA = {
    "target_id": kg.targetId,
    "confidence": kg.confidence,
    "status": kg.status,
}
_BOUNDS = {"start": kg.start, "end": kg.end}


@functools.lru_cache(maxsize=1024)
def _property(name: str) -> tuple[str | None, bool]:
    return f"<{edge_iri(name)}>" if name else None, bool(SNAKE_CASE(name))


class Edges:
    def __init__(self, out: Statements, bulk: Bulk | None = None):
        self.out = out
        self._bulk = bulk
        self.targets: set[str] = set()
        self.has_faulty_related = False
        self._chosen: dict[str, list[str]] = {}
        """The targets that a `target_id` has chosen, by the key of the name that they share."""
        self._first: dict[tuple[object, ...], str] = {}

    def add(self, stated: Edge, resolved: tuple[str, Target] | None = None) -> str:
        """The resource of one entry, which is a kg:Edge if it has a type and a link."""
        out, add = self.out, self.out.add
        form, name, written, link, line, entry, _ = stated
        predicate, snake_case = _property(name)
        term, target = out.link(link, resolved) if link else (None, None)
        # Named by what it joins, so that moving or annotating it leaves its IRI alone.
        digest = zlib.crc32(f"{name} {term and term[len(out.iris.base) :]}".encode("utf-8", "replace"))
        edge = out.part(f"edge-{digest:08x}")
        add((edge, kg.line, integer(line), line))
        add((out.note, getattr(kg, form), edge, line))
        if predicate:
            type_line = entry["type"].line if entry else line
            add((edge, kg.predicate, predicate, type_line))
            if written != name or not snake_case:
                add((edge, kg.writtenType, literal(written), type_line))
        if link and term and target:
            out.links[edge] = link
            add((edge, kg.target, term, link.line))
            for candidate in target.candidates[: MOST_LISTED + 1]:
                add((edge, kg.candidate, f"<{out.iris.of(candidate)}>", link.line))
            if form != FIELD:
                self.targets.add(term)
            if predicate:
                add((edge, A, kg.Edge, line))
                add((edge, kg.source, out.note, line))
                if not (withdrawn := stated.withdrawn):
                    add((out.note, predicate, term, line))
                if form != FIELD:
                    out.entries.append((edge, stated, term))
                    start, end = entry.get("start"), entry.get("end")
                    when = start and as_written(start), end and as_written(end)
                    first = self._first.setdefault((name, term, withdrawn, when), edge)
                    if first != edge:
                        add((edge, kg.repeats, first, line))
        return edge

    def relationships(self, node: Node) -> None:
        out = self.out
        if not isinstance(node.value, list):
            if not node.is_nothing:
                out.verbatim(out.note, kg.malformedRelationships, node)
            return
        if self._bulk and (targets := self._bulk.relationships(out, node.value)):
            self.targets = targets
            return
        for item in node.value:
            if isinstance(item.value, dict):
                self._object(*out.facts.entry_edges(item))
            elif (text := item.string) is None:
                out.verbatim(out.note, kg.malformedEntry, item)
            elif text.strip():
                self._shorthand(text, item)

    def _with_target_id(self, stated: Edge, link: Link, wanted: str) -> str:
        out, names = self.out, self.out.iris.names
        usual = out.resolve(link.name, link.line)[1].path
        if not usual or names.notes[usual].id == wanted:
            return self.add(stated)
        term, target = out.resolve_with_id(link, wanted)
        self._chosen.setdefault(name_key(link.name), []).append(term)
        edge = self.add(stated, (term, target))
        if target.path and target.path != usual and stated.type:
            # A context reads the entry's link again, and knows nothing of target_id.
            out.entries[-1] = edge, stated._replace(link=link._replace(name=target.path)), term
        if not target.candidates and self._doubts_id(link.name, usual, wanted):
            out.add((edge, kg.doubtfulId, literal(wanted), stated.entry["target_id"].line))
        return edge

    def _doubts_id(self, name: str, path: str, wanted: str) -> bool:
        """Whether an id that is not the target's calls for a warning. Otherwise it is an error, or no fault."""
        names = self.out.iris.names
        if (note := names.notes[path]).id:
            return not names.is_in_full(name)
        hides_id = note.unreadable or note.claimed_id or self.out.facts.schema.obsidian.is_template(path)
        return bool(names.with_id(wanted)) and not hides_id

    def _around_target(self, edge: str, link: Link, node: Node) -> None:
        """Keeps the words and the further links that a target has beside its link."""
        out, text = self.out, str(node.value)
        if link.end - link.start == len(text) or sole_link(text):
            return
        others = [other for other in find_links(text, node.line) if other.start != link.start]
        out.add((edge, kg.severalTargets if others else kg.targetText, literal(text), node.line))
        for other in others:
            out.mention(other)

    def _object(self, stated: Edge) -> None:
        out, link, wanted = self.out, stated.link, stated.target_id
        edge = self._with_target_id(stated, link, wanted) if link and wanted else self.add(stated)
        for key, node in stated.entry.items():
            if key == "type":
                continue
            if key == "target" and link:
                self._around_target(edge, link, node)
            elif key == "target_id" and not wanted and node.is_nothing:
                continue
            elif key in _METADATA and type(text := node.value) is str and node.plain and "[" not in text:
                out.add((edge, _METADATA[key], plain_scalar(text), node.line))  # the usual case, directly
            elif node.is_blank:
                continue
            elif key == "predicate" and out.facts.context:
                out.field(edge, key, node)
            elif key in _METADATA:
                out.verbatim(edge, _METADATA[key], node)
            elif key in _BOUNDS:
                out.when(edge, _BOUNDS[key], node)
                out.mentions_in(node)
            elif key == "target":
                out.verbatim(edge, kg.malformedTarget, node)
            elif key == "note":
                out.values(edge, kg.note, node)
            elif key == "evidence":
                out.values(edge, kg.evidence, node)
                if not isinstance(node.value, list):
                    out.add((edge, kg.malformedEvidence, as_written(node), node.line))
            else:
                out.add((edge, kg.unknownKey, literal(key), node.line))
                out.field(edge, key, node)

    def _shorthand(self, text: str, node: Node) -> None:
        out = self.out
        if not (stated := out.facts.entry_edges(node)):
            written, links = parse_shorthand(text, node.line)
            flaw = "shorthandWithoutTarget" if written else f"shorthandWithout{'Type' if links else 'Either'}"
            out.verbatim(out.note, getattr(kg, flaw), node)
            return
        out.add((out.note, kg.shorthandText, literal(text), node.line))
        if len(stated) > 1:
            out.add((out.note, kg.shorthandWithSeveral, literal(text), node.line))
        for edge in stated:
            self.add(edge)

    def _mirror(self, link: Link, line: int) -> None:
        """An item of `related` means whichever notes the relationships mean by that name."""
        chosen, usual = self._chosen.get(name_key(link.name), []), self.out.resolve(link.name, line)[0]
        for term in dict.fromkeys(chosen + [usual] * (not chosen or usual in self.targets)):
            self.out.add((self.out.note, kg.related, term, line))

    def _around_related(self, text: str, line: int) -> None:
        """Keeps an item that has words beside its link. They are a fault, unless the profile allows them."""
        out, links = self.out, find_links(text, line)
        is_allowed = out.facts.schema.profile and len(links) < 2
        out.add((out.note, kg.targetText if is_allowed else kg.relatedText, literal(text), line))
        for link in links:
            if name_key(link.name) not in self._chosen:
                out.mention(link)

    def related(self, node: Node) -> None:
        """Call after `relationships`: an item that mirrors one of them is not a mention of its own."""
        out = self.out
        if not isinstance(node.value, list):
            out.verbatim(out.note, kg.malformedRelated, node)
            self.has_faulty_related = True
            return
        out.add((out.note, kg.relatedLine, integer(node.line), node.line))
        if self._bulk and not self._chosen and self._bulk.related(out, node, self.targets):
            return
        for item in node.value:
            text = item.value if isinstance(item.value, str) else None
            link = sole_link(text, item.line) if text else None
            self.has_faulty_related |= not (link and link.wiki)
            if link and self._chosen and name_key(link.name) in self._chosen:
                self._mirror(link, item.line)
            elif link:
                term = out.link(link)[0]
                out.add((out.note, kg.related, term, item.line))
                if term not in self.targets:
                    out.mention(link)
                if not link.wiki:
                    out.add((out.note, kg.relatedText, as_written(item), item.line))
            elif text and (link := first_wikilink(text, item.line)):
                self._mirror(link, item.line)
                self._around_related(text, item.line)
            elif not item.is_blank:
                out.verbatim(out.note, kg.relatedText, item)
                if text:  # a name without its brackets is one fault, not also a target left out
                    out.lookups.add(lookup_key(text.strip()))
                    if meant := out.iris.names.resolve(text.strip(), out.path).path:
                        out.add((out.note, kg.related, f"<{out.iris.of(meant)}>", item.line))
