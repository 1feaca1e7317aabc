"""A folio's files: what each exports, which go together, and which no manifest lists."""

import posixpath
import re

from kg2rdf.base.errors import did_you_mean
from kg2rdf.paper.draft import PaperDraft
from kg2rdf.paper.model import KINDS
from kg2rdf.paper.typescript import Call, Module, line_of

_CHAPTER = re.compile(rb"export\s+default\s+chapter\s*\(").search
_NEVER_RUN = "The file is read and never run, so write the value out."


class FolioFiles:
    def __init__(self, draft: PaperDraft):
        self.draft, self.sources = draft, draft.sources
        self.companions: dict[str, list[str]] = {}
        """The files of each block, by its path less `.ts`."""
        self._folders: set[str] = set()

    def report_unread(self, module: Module, path: str) -> None:
        for reason, line in module.unread:
            self.draft.report("unparsable", f"{reason}. {_NEVER_RUN}", path, line)
        module.unread.clear()

    def export(self, path: str, data: bytes, names: tuple[str, ...]) -> tuple[Module, Call] | None:
        module = Module(data)
        if line := module.error_line():
            self.draft.report("unparsable", "Not valid TypeScript, so left out. Mend the syntax.", path, line)
            return None
        call = module.default_export()
        if call and not call.name and "kind" in call.fields:
            call = call._replace(name=module.string(call.fields["kind"]) or "")
        if call and (call.name in names or (not call.name and len(names) == 1)):
            return module, call
        wanted = names[0] if len(names) == 1 else "KIND"
        hint = did_you_mean(call.name, names) if call else ""
        kinds = "" if hint or len(names) == 1 else f" The kinds are: {', '.join(names)}."
        message = f"Left out: it needs `export default {wanted}({{…}})`.{hint}{kinds}"
        self.draft.report("unparsable", message, path, line_of(call.node) if call else 1)
        return None

    def chapter_manifest(self, folder: str) -> str:
        files = self.sources.files_in(folder)
        if (usual := f"{folder}/{posixpath.basename(folder)}.ts") in files:
            return usual
        modules = (file for file in files if file.endswith(".ts"))
        return next((file for file in modules if _CHAPTER(self.sources.peek(file) or b"")), usual)

    def pair_files(self, folder: str) -> None:
        """`a.md` and `a.test.lean` go with `a.ts`, unless there is an `a.test.ts`."""
        if folder in self._folders:
            return
        self._folders.add(folder)
        files = self.sources.files_in(folder)
        self.draft.reserved.update(files)
        stems = {path[:-3] for path in files if path.endswith(".ts")}
        for path in files:
            stem = path.rpartition(".")[0]
            while stem and stem not in stems:
                stem = stem.rpartition(".")[0]
            self.companions.setdefault(stem, []).append(path)

    def report_unlisted(self) -> None:
        for path in (path for folder in sorted(self._folders) for path in self.sources.files_in(folder)):
            if path.endswith(".ts") and path not in self.draft.listed:
                module = Module(self.sources.peek(path) or b"")
                if (call := module.default_export()) and call.name in KINDS:
                    label = module.string(call.fields.get("label"))
                    self.draft.report_unlisted(posixpath.basename(path)[:-3], path, line_of(call.node), label)
