"""Reads a Lean blueprint: LaTeX whose theorem-like environments name what they use."""

import dataclasses
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field

from kg2rdf.base.paths import beside
from kg2rdf.paper import tex
from kg2rdf.paper.draft import ChapterDraft, LabelUse, PaperDraft, SectionDraft, slug
from kg2rdf.paper.model import COMMENTARY, PROVABLE, Block, Paper
from kg2rdf.paper.sources import Sources
from kg2rdf.paper.tex import Command

_THEOREM_LIKE = (*PROVABLE, *COMMENTARY)


@dataclass
class _Environment:
    """A statement or a proof, with what has been written inside it."""

    name: str
    path: str
    begin: Command
    block: int
    """A statement's own number. For a proof, that of the statement before it, or -1."""
    after: int
    """The last block begun by the time that it ends."""
    last_line: int
    labels: list[str] = field(default_factory=list)
    uses: list[tuple[str, str, int]] = field(default_factory=list)
    lean: list[str] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    proves: tuple[str, str, int] | None = None
    text: str = ""
    inner: int = 0
    """How many other environments, such as equations, are open in it."""


def _names(argument: str) -> list[str]:
    return [name for part in argument.split(",") if (name := " ".join(part.split()))]


def _kind(*names: str) -> str:
    """The kind of a declared environment. One such as Claim or Fact is taken for a proposition."""
    words = " ".join(names).lower()
    aside = "remark" if any(word in words for word in ("note", "notation", "exercise")) else "proposition"
    return next((kind for kind in (*_THEOREM_LIKE, "algorithm") if kind in words), aside)


def _status(kind: str, statement: _Environment, proofs: list[_Environment]) -> str | None:
    if any("mathlibok" in part.marks for part in (statement, *proofs)):
        return "mathlib_ok"
    if "leanok" not in statement.marks:
        return "not_started" if kind in PROVABLE else None
    done = any("leanok" in proof.marks for proof in proofs) if proofs else kind == "definition"
    return "proved" if done else "stated"


class BlueprintReader:
    def __init__(self, sources: Sources, start: str):
        self.sources = sources
        self.start = start
        self.draft = PaperDraft(sources, "blueprint")
        self.kinds = {kind: kind for kind in _THEOREM_LIKE} | {"sublemma": "lemma"}
        self.texts: dict[str, str] = {}
        self.open: list[_Environment] = []
        self.statements: list[_Environment] = []
        self.proofs: list[_Environment] = []
        self.subheading: str | None = None
        self.in_appendix = False

    def _commands(self) -> Iterator[tuple[str, Command]]:
        """The commands of the whole document in order, each with its file."""
        self.texts[self.start] = tex.without_comments(self.sources.text(self.start) or "")
        files = {self.start: tex.commands(self.texts[self.start])}
        while files:
            path = next(reversed(files))
            command = next(files[path], None)
            if command is None or command.name == "endinput":
                del files[path]
            elif command.arguments is None:
                message = f"The brace after \\{command.name} is never closed, so it is left out. Close it."
                self.draft.report("unparsable", message, path, command.line)
            elif (command.name, command.arguments) == ("end", ("document",)) and path == self.start:
                return
            elif command.name not in ("input", "include", "subfile"):
                yield path, command
            elif inner := self._input(command.arguments[0], path, command, list(files)):
                files[inner] = tex.commands(self.texts[inner])

    def _input(self, name: str, path: str, command: Command, reading: list[str]) -> str | None:
        written = f"\\{command.name}{{{name}}}"
        name = name.strip('"')
        candidates = [
            beside(name + suffix, source)
            for source in (self.start, path)
            for suffix in (("",) if name.endswith(".tex") else (".tex", ""))
        ]
        for candidate in candidates:
            if candidate in reading:
                circle = " → ".join([*reading[reading.index(candidate) :], candidate])
                message = f"{written} is circular: {circle}. Remove it."
                self.draft.report("circular-input", message, path, command.line)
                return None
            if candidate in self.texts:
                if any(statement.path == candidate for statement in self.statements):
                    message = f"{written} reads {candidate} a second time. Remove one."
                    self.draft.report("listed-twice", message, path, command.line)
                return None
            if (text := self.sources.text(candidate)) is not None:
                self.texts[candidate] = tex.without_comments(text)
                return candidate
        message = (
            f"{written}: {candidates[0]} {self.sources.why_not(candidates[0])}. Write it, or remove this."
        )
        self.draft.report("missing-file", message, path, command.line)
        return None

    def read(self) -> Paper:
        for path, command in self._commands():
            name, argument = command.name, (command.arguments or ("",))[0]
            if name in ("chapter", "section", "subsection"):
                self._close_unended(0)
                self._heading(path, command, tex.plain(argument))
            elif name == "begin":
                self._begin(path, command, argument.rstrip("*"))
            elif name == "end":
                self._end(path, command, argument.rstrip("*"))
            elif name in ("newtheorem", "declaretheorem"):
                self.kinds.setdefault(argument.rstrip("*"), _kind(*command.arguments or ()))
            elif name == "title":
                self.draft.title = tex.plain(argument)
            elif name == "appendix":
                self.in_appendix = True
            elif self.open:
                self._record(self.open[-1], path, command, argument)
            elif name == "uses":
                message = "This \\uses is in no statement or proof, so it makes no edge. Move it into one."
                self.draft.report("unparsable", message, path, command.line)
        self._close_unended(0)
        self._attach_proofs()
        return self.draft.finish()

    def _heading(self, path: str, command: Command, title: str) -> None:
        self.subheading = title if command.name == "subsection" else None
        if command.name == "chapter":
            own_file = path != self.start and all(chapter.path != path for chapter in self.draft.chapters)
            name = posixpath.basename(path).removesuffix(".tex") if own_file else slug(title)
            numbered = not command.starred and not self.in_appendix
            self.draft.chapters.append(ChapterDraft(name, title, path, command.line, numbered))
        elif command.name == "section":
            section = SectionDraft(title, path, command.line)
            self.draft.last_chapter(path, command.line).sections.append(section)

    def _begin(self, path: str, command: Command, name: str) -> None:
        if name != "proof" and name not in self.kinds:
            if self.open:
                self.open[-1].inner += 1
            return
        index = len(self.statements) - (name == "proof")
        environment = _Environment(name, path, command, index, index, command.line)
        if name == "proof":
            self.proofs.append(environment)
        else:
            section = self.draft.last_section(path, command.line)
            if self.open:
                self.draft.pinned |= {index, self.open[-1].block}
            else:
                section.cuts[len(section.blocks)] = self.subheading
            self.subheading = None
            key, title = f"{path}:{command.line}", tex.plain(command.option)
            self.draft.add(Block(key, self.kinds[name], path, command.line, title=title))
            self.statements.append(environment)
        self.open.append(environment)

    def _end(self, path: str, command: Command, name: str) -> None:
        names = [environment.name for environment in self.open]
        if name in names:
            self._close_unended(len(names) - names[::-1].index(name))
            environment = self.open.pop()
            environment.after = len(self.statements) - 1
            if environment.path == path:
                environment.text = self.texts[path][environment.begin.end : command.start].replace("\0", "")
                environment.last_line = command.line
        elif name == "proof" or name in self.kinds:
            message = f"\\end{{{name}}} has no \\begin{{{name}}}. Add it, or correct the name."
            self.draft.report("unparsable", message, path, command.line)
        elif self.open:
            self.open[-1].inner = max(0, self.open[-1].inner - 1)

    def _close_unended(self, keep: int) -> None:
        for environment in self.open[keep:]:
            message = f"\\begin{{{environment.name}}} is never ended. Add \\end{{{environment.name}}}."
            self.draft.report("unparsable", message, environment.path, environment.begin.line)
        del self.open[keep:]

    def _record(self, environment: _Environment, path: str, command: Command, argument: str) -> None:
        if command.name == "label":
            environment.labels += [" ".join(argument.split())] if argument and not environment.inner else []
        elif command.name == "uses":
            text = self.texts[path][command.start : command.end]
            for name in _names(argument):
                line = command.line + text.count("\n", 0, max(0, text.find(name)))
                environment.uses.append((name, path, line))
        elif command.name == "lean":
            environment.lean += _names(argument)
        elif command.name == "proves":
            environment.proves = argument, path, command.line
        else:
            environment.marks.add(command.name)

    def _statement_of(self, proof: _Environment, owners: dict[str, int]) -> int:
        if proof.proves:
            label, path, line = proof.proves
            if label in owners:
                return owners[label]
            message = f'\\proves names "{label}", which is no label; the statement before it is assumed.'
            self.draft.report(
                "unknown-statement", f"{message} Give the statement's label.", path, line, label
            )
        if proof.block < 0:
            message = "This proof follows no statement, so it is left out. Name one with \\proves."
            self.draft.report("unparsable", message, proof.path, proof.begin.line)
        return proof.block

    def _attach_proofs(self) -> None:
        owners = {label: part.block for part in reversed(self.statements) for label in part.labels}
        proofs: dict[int, list[_Environment]] = {}
        for proof in self.proofs:
            proofs.setdefault(self._statement_of(proof, owners), []).append(proof)
        for index, statement in enumerate(self.statements):
            block, own = self.draft.blocks[index], proofs.get(index, [])
            parts = [statement, *own]
            for part in parts:
                at = max(part.after, 0) if part is not statement else index
                if at != index or part.path != statement.path:
                    self.draft.pinned |= {index, at}
                self.draft.label_uses += [LabelUse(index, "uses", *use, judged_from=at) for use in part.uses]
            self.draft.blocks[index] = dataclasses.replace(
                block,
                labels=tuple(dict.fromkeys(label for part in parts for label in part.labels)),
                text="\n".join(part.text for part in parts),
                lean=tuple(statement.lean),
                status=_status(block.kind, statement, own),
            )
        for part in (*self.statements, *self.proofs):
            if part.after >= 0 and (block := self.draft.blocks[part.after]).path == part.path:
                last_line = max(block.last_line, part.last_line)
                self.draft.blocks[part.after] = dataclasses.replace(block, last_line=last_line)
