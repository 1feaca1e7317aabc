"""What may be meant in the place of the text that a finding marks."""

from collections.abc import Iterator, Sequence

from kg2rdf.base.errors import nearest
from kg2rdf.core.notes.links import BARE, REFERENCE, Link
from kg2rdf.core.notes.spelling import UNLINKABLE, link_name, relative_path, wikilink
from kg2rdf.core.ontology.model import BY_NAME
from kg2rdf.core.validation.findings import Finding
from kg2rdf.core.validation.link_hints import LinkHints
from kg2rdf.editing.link_splices import name_splice
from kg2rdf.editing.splices import Splice, UnsafeEdit
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.expectations import Expectations
from kg2rdf.lsp.keeping import keeps_the_rest
from kg2rdf.lsp.links import PlacedLink, definitions
from kg2rdf.lsp.navigation import headings_of
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.quoting import written_into
from kg2rdf.lsp.slots import BLOCK
from kg2rdf.lsp.spans import Located
from kg2rdf.lsp.workspace import Workspace
from kg2rdf.lsp.written import Written

_MOST_CHOICES = 10
_ID_CUTOFF = 80
"""Higher than for other names, since the ids of one type all start alike."""


class Suggestions:
    def __init__(self, workspace: Workspace, document: Document):
        self.workspace, self.document, self.names = workspace, document, workspace.names
        self.expected = Expectations(workspace, document)

    def _names_for(self, finding: Finding, placed: PlacedLink) -> Sequence[str]:
        """Those by which this link would lead to the files that may be meant."""
        link, source = placed.link, self.document.path
        if finding.code == "KG522":
            return finding._meant
        if finding.code == "KG331":
            paths = list(placed.candidates[:_MOST_CHOICES])
        elif finding.code == "KG523":
            paths = [placed.path or ""]
        else:
            paths = self.names.nearest(link.name) if finding._meant else []
        if not (link.wiki or link.form == BARE):
            return [relative_path(path, source) for path in paths]
        names = [name for path in paths if (name := link_name(self.names, path, source))]
        rule = self.expected.rule(placed.keys)
        by_other_key = link.form == BARE and rule and rule.by != BY_NAME  # where a bare name would be no link
        return list(map(wikilink, names)) if by_other_key else names

    def _by_file_name(self, placed: PlacedLink) -> Sequence[str]:
        """The message words this for the first such link on the line, and another may show other words."""
        link, (text, lines) = placed.link, (self.document.text, self.document.lines)
        written = text[link.start - link.embed : link.end]
        if placed.slot and written not in placed.slot.text:  # it has an escape
            return ()
        in_table = text[lines.line(link.line).start : link.start].lstrip("> \t").startswith("|")
        hint = LinkHints(self.names).label_hint(link.name, self.document.path, "| " * in_table + written)
        return [new for new in hint.meant if new.startswith("[[")]

    def _with_its_name(self, link: Link) -> Link:
        """A reference has its name in its definition. Of two alike, which is its own is not known."""
        defined = definitions(self.expected.facts.note) if link.form == REFERENCE else ()
        alike = [one for one in defined if one[:2] == link[:2]]
        return alike[0] if len(alike) == 1 else link

    def _for_link(self, located: Located, placed: PlacedLink) -> Iterator[tuple[str, Splice]]:
        finding, link, text = located.finding, self._with_its_name(placed.link), self.document.text
        if finding.code == "KG521":
            headings = [name for name, _ in headings_of(self.workspace, placed.path or "", link.wiki)]
            near = nearest(text[slice(*located.span)], headings)
            yield from ((new, Splice(*located.span, new)) for new in near)
        elif finding.code == "KG523" and link.wiki:
            yield from ((new, Splice(*placed.span, new)) for new in self._by_file_name(placed))
        else:
            for new in self._names_for(finding, placed):
                try:
                    yield (
                        new,
                        Splice(*placed.span, new) if link.form == BARE else name_splice(text, link, new),
                    )
                except UnsafeEdit:
                    return

    def _for_key(self, finding: Finding, key: Written) -> Sequence[str]:
        """Never one that its mapping has, since of two equal keys one is lost."""
        meant = finding._meant
        if finding.code == "KG302":
            meant = tuple(nearest(key.text.lower(), [one.text for one in self.expected.known_keys(key.keys)]))
        beside = (slot for slot in self.document.frontmatter.slots if slot.is_key)
        taken = {slot.text for slot in beside if key.slot and slot.mapping == key.slot.mapping}
        return [new for new in meant if new not in taken]

    def _for_value(self, finding: Finding, value: Written) -> Sequence[str]:
        text, source = value.text.strip(), self.document.path
        if finding._meant:
            return finding._meant
        if finding.code == "KG114":
            ids = sorted(note.id for path, note in self.names.notes.items() if note.id and path != source)
            return nearest(text, ids, 1, _ID_CUTOFF)
        if finding.code == "KG305":
            is_whole = value.slot and value.slot.span == value.span and not value.slot.is_item
            names_note = not UNLINKABLE.search(text) and self.names.resolve(text, source).path
            return [wikilink(text)] if is_whole and names_note else []
        allowed = self.expected.allowed(value.keys)
        return () if text in allowed else nearest(text.lower(), allowed)

    def _in_its_place(self, splice: Splice) -> Splice | None:
        """With the quotes that it needs, or None if it would harm the frontmatter around it."""
        text, slot = self.document.text, self.document.frontmatter.at(splice.start)
        written = written_into(text, slot, Span(splice.start, splice.end), splice.text)
        if slot and (written != splice or slot.quote == BLOCK):
            return written if keeps_the_rest(text, slot, written, self.workspace.settings.limits) else None
        return written

    def of(self, located: Located) -> Iterator[tuple[str, Splice]]:
        """Each with the words that it puts there."""
        finding, written, found = located.finding, located.written, list[tuple[str, Splice]]()
        if located.is_exact and located.link:
            found += self._for_link(located, located.link)
        elif located.is_exact and written:
            meant = self._for_key(finding, written) if written.is_key else self._for_value(finding, written)
            found += ((new, Splice(*written.span, new)) for new in meant)
        yield from ((new, safe) for new, splice in found if (safe := self._in_its_place(splice)))
