"""Keeps the editor's diagnostics equal to what `validate` finds, by sending those that differ."""

import dataclasses
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from lsprotocol import types

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.grouping import grouped
from kg2rdf.base.paths import is_note
from kg2rdf.base.settings import CONFIG_NAME
from kg2rdf.core.validation.findings import Finding
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.spans import Located, locate_all
from kg2rdf.lsp.workspace import Workspace

_SEVERITIES = {"ERROR": types.DiagnosticSeverity.Error, "WARN": types.DiagnosticSeverity.Warning}
_STRING_OR_COMMENT = re.compile(r"""(["'])(.*?)\1|#.*""")


def as_diagnostic(document: Document, located: Located) -> types.Diagnostic:
    finding = located.finding
    return types.Diagnostic(
        document.lines.range(located.span),
        f"{finding.message}\n{finding.remedy}".rstrip(),
        _SEVERITIES[finding.severity],
        code=finding.code or None,
        source="kg2rdf",
    )


def fault_text(workspace: Workspace, fault: Kg2rdfError) -> str:
    return str(Kg2rdfError(fault.message, fault.path and workspace.places.of_file(fault.path), fault.line))


def _line_naming(workspace: Workspace, path: str) -> int | None:
    """The line of the configuration that names this file."""
    config = workspace.document(CONFIG_NAME)
    for found in _STRING_OR_COMMENT.finditer(config.text):
        if found[2] and workspace.places.of_file(os.path.expanduser(found[2].replace("\\", "/"))) == path:
            return config.lines.number(found.start())
    return None


class Diagnostics:
    def __init__(self, workspace: Workspace, links: bool, warn: Callable[[str], None]):
        self.workspace, self._warn = workspace, warn
        self.findings: dict[str, list[Finding]] = {}
        """By path, as last sent."""
        self._links = links or None
        self._uris: dict[str, str] = {}
        self._touched: set[str] = set()
        self._edited: set[str] = set()
        self._is_due = True

    def edited(self, path: str) -> None:
        self._edited.add(path)
        self._is_due = True

    def touch(self, paths: list[str] | None) -> None:
        """After a change on disk. A finding may be the same, and yet stand at another column."""
        self._touched.update(self.findings if paths is None else paths)
        self._is_due = True

    def _of_fault(self, fault: Kg2rdfError) -> Iterator[Finding]:
        """Each open note says so too, since no findings would pass for a sound note."""
        workspace, text = self.workspace, fault_text(self.workspace, fault)
        path, message = (
            fault.path and workspace.places.of_file(fault.path),
            f"No note is checked until this is mended: {text}",
        )
        if path and fault.path and os.path.isfile(workspace.places.root / fault.path):
            yield Finding("ERROR", "", path, fault.message, fault.line)
        elif path and (line := _line_naming(workspace, path)):
            yield Finding("ERROR", "", CONFIG_NAME, text, line)
        else:
            self._warn(message)
        yield from (Finding("WARN", "", path, message, 1) for path in workspace.open if is_note(path))

    def _find(self) -> list[Finding]:
        workspace = self.workspace
        try:
            found = workspace.vault.validate(links=self._links)
        except Kg2rdfError as error:
            found = list(self._of_fault(error))
        if workspace.model and not workspace.fault and workspace.settings.ontology:
            ontology = workspace.model.ontology
            path = workspace.places.of_file(Path(ontology.path))
            found += (Finding("WARN", "", path, message, line) for line, message in ontology.problems)
        return found

    def _shown_in(self, path: str) -> str:
        """A finding about a folder, or about the whole vault, has no file to stand in."""
        return self.workspace.settings.config.path.name if path == "." else path

    def updates(self) -> Iterator[tuple[Document, list[types.Diagnostic]]]:
        """The open files first. One that was edited is always among them, as an editor may have dropped a mark."""
        if not self._is_due:
            return
        workspace, before, touched, paths = self.workspace, self.findings, self._touched, self._edited
        self._is_due, self._touched, self._edited = False, set(), set()
        workspace.catch_up()
        self.findings = now = grouped((self._shown_in(finding.path), finding) for finding in self._find())
        paths |= {p for p in now.keys() | before.keys() if p in touched or now.get(p) != before.get(p)}
        for path in sorted(paths, key=lambda path: (path not in workspace.open, path)):
            document = workspace.document(path)
            if (uri := self._uris.pop(path, document.uri)) != document.uri:
                yield dataclasses.replace(document, uri=uri, version=None), []
            if path in now:
                self._uris[path] = document.uri
            located = locate_all(workspace, document, now.get(path, []))
            yield document, [as_diagnostic(document, one) for one in located]
