"""The findings in canvases and bases. They are not in the graph that the shapes see, so each run reads them."""

import os
from collections.abc import Iterator

from kg2rdf.base.paths import on_disk
from kg2rdf.base.text import shorten, unix_lines, unix_text
from kg2rdf.core.notes.bases import read_base
from kg2rdf.core.notes.body import parse_body
from kg2rdf.core.notes.canvas import is_canvas, read_canvas
from kg2rdf.core.notes.file_references import MalformedFile, Reference, referred_to
from kg2rdf.core.notes.links import has_placeholder
from kg2rdf.core.notes.names import names_folder
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.validation.findings import Finding
from kg2rdf.core.validation.link_hints import LinkHints
from kg2rdf.core.validation.rulebook import FILE_FINDINGS
from kg2rdf.session.dead_links import DeadLinks
from kg2rdf.session.snapshot import Snapshot


def _card_references(text: str) -> Iterator[Reference]:
    """Less those in comments."""
    for card in read_canvas(text).cards:
        body = parse_body(unix_lines(card.text) if "%%" in card.text else "")
        hidden = {link[:2] for link in body.commented}
        hidden -= {link[:2] for link in body.links if link not in body.commented}
        yield from (one for one in card.references if one.exact or one[:2] not in hidden)


class _FileCheck:
    def __init__(self, snapshot: Snapshot):
        self.snapshot, self.names = snapshot, snapshot.names
        self.dead, self.hints = DeadLinks(snapshot), LinkHints(snapshot.names)
        self.wording = FILE_FINDINGS | {
            rule.code: (rule.message, rule.remedy) for rule in snapshot.model.rulebook.rules.values()
        }

    def _hint(self, reference: Reference, source: str) -> str:
        name = reference.name
        if self.names.resolve(name, source).attachment:
            start, line = ("", "") if reference.exact else (source, f"[[{name}]]")
            return self.hints.file_hint(name, start, line).sentence
        near = (path if reference.exact else name_of(path) for path in self.names.nearest(name))
        return "".join(f' Did you mean "{meant}"?' for meant in near)

    def _faults(self, reference: Reference, source: str) -> Iterator[tuple[str, str]]:
        """Each code, with the end of its message."""
        name, anchor = reference[:2]
        path, quoted = referred_to(reference, self.names, source), f'"{shorten(name)}"'
        if path is None:
            if not names_folder(name) and self.dead.lacks_file("/" * reference.exact + name, source):
                yield "KG525", f"{quoted}.{self._hint(reference, source)}"
        elif path in self.names.notes:
            if self.snapshot.settings.obsidian.is_vault and self.names.is_label(name, source):
                yield "KG523", f"{quoted}.{self.hints.label_hint(name, source, f'[[{name}]]').sentence}"
            if anchor and self.dead.lacks_anchor(path, anchor):
                yield "KG521", f'"{name_of(path)}", "{shorten(anchor)}".'

    def _finding(self, code: str, ending: str, path: str, line: int, lines: list[str]) -> Finding:
        message, remedy = self.wording[code]
        text = lines[line - 1][:200].rstrip() if line <= len(lines) else ""
        return Finding("WARN", code, path, f"{message}: {ending}", line, remedy, text)

    def findings(self, path: str) -> Iterator[Finding]:
        settings = self.snapshot.settings
        is_file = os.path.isfile(on_disk(settings.root, path))  # opening a pipe would wait for ever
        data = self.snapshot.files.load(path) if is_file else "it is not an ordinary file"
        text = "" if isinstance(data, str) else unix_text(data)
        # Real bases are often kept among the templates, so only a placeholder marks one as a template.
        lines, is_template = text.split("\n"), settings.obsidian.is_template(path) and has_placeholder(text)
        try:
            if isinstance(data, str):
                raise MalformedFile(data, 1)
            references = list(_card_references(text)) if is_canvas(path) else read_base(text, settings.limits)
        except MalformedFile as error:
            if not is_template:
                yield self._finding("KG524", error.reason.rstrip(".") + ".", path, error.line, lines)
            return
        for reference in () if is_template else dict.fromkeys(references):
            for code, ending in self._faults(reference, path) if reference.kind == "link" else ():
                yield self._finding(code, ending, path, reference.line, lines)


def file_findings(snapshot: Snapshot, paths: list[str]) -> list[Finding]:
    check = _FileCheck(snapshot)
    return [finding for path in paths for finding in check.findings(path)]
