"""Reads a Lean blueprint: LaTeX whose theorem-like environments name what they use."""

import dataclasses
import posixpath
import re
from dataclasses import dataclass, field

from kg2rdf.paper import tex
from kg2rdf.paper.draft import ChapterDraft, LabelUse, PaperDraft, SectionDraft, slug
from kg2rdf.paper.model import COMMENTARY, PROVABLE, Block, Paper
from kg2rdf.paper.sources import Sources
from kg2rdf.paper.tex import Command
from kg2rdf.paper.tex_document import DECLARATIONS, Document

_THEOREM_LIKE = (*PROVABLE, *COMMENTARY)
_CONDITIONAL = re.compile(r"\\(?:if(?!f\b)|fi\b|else\b)")
_KEY = re.compile(r"(?:^|,)\s*(name|note|label|restate)\s*=\s*(?:\{((?:[^{}]|\{[^{}]*\})*)\}|([^,]*))")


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


def _keys(option: str) -> dict[str, str]:
    return {key: (braced or bare).strip() for key, braced, bare in _KEY.findall(option)}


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
        self.start = start
        self.draft = PaperDraft(sources, "blueprint")
        self.kinds = {kind: kind for kind in _THEOREM_LIKE} | {"sublemma": "lemma"}
        self.document = Document(self.draft, start, lambda name: name == "proof" or name in self.kinds)
        self.restated: dict[str, int] = {}
        """The statement that each macro of thmtools restates."""
        self.last_stated = -1
        self.open: list[_Environment] = []
        self.statements: list[_Environment] = []
        self.proofs: list[_Environment] = []
        self.subheading: str | None = None
        self.in_appendix = False

    def read(self) -> Paper:
        for command in self.document.commands():
            path, name, argument = command.path, command.name, (command.arguments or ("",))[0]
            if name in ("chapter", "section", "subsection"):
                self._close_unended(0)
                self._heading(path, command, tex.plain(argument))
            elif name == "begin":
                self._begin(path, command, argument.rstrip("*"))
            elif name == "end":
                self._end(path, command, argument.rstrip("*"))
            elif name in DECLARATIONS:
                headings = *command.arguments[1:], _keys(command.option).get("name", "")
                for declared in _names(argument):
                    self.kinds.setdefault(declared.rstrip("*"), _kind(declared, *headings))
            elif name == "title":
                self.draft.title = tex.plain(argument)
            elif name == "appendix":
                self.in_appendix = True
            elif name in self.restated:
                self.last_stated = self.restated[name]
                self.draft.pinned.add(self.last_stated)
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
        kind = self.kinds.get(name)
        keys = _keys(command.option)
        if name == "restatable":
            if len(command.arguments) < 3:
                message = "It needs its kind and its name: \\begin{restatable}{theorem}{name}."
                self.draft.report("unparsable", message, path, command.line)
            _, inner, keys["restate"] = (*command.arguments, "", "")[:3]
            kind = self.kinds.get(inner.rstrip("*")) or _kind(inner)
        if name == "proof":
            after = len(self.statements) - 1
            self.proofs.append(_Environment(name, path, command, self.last_stated, after, command.line))
            self.open.append(self.proofs[-1])
        elif kind:
            self._statement(path, command, name, kind, keys)
        elif self.open:
            self.open[-1].inner += 1

    def _statement(self, path: str, command: Command, name: str, kind: str, keys: dict[str, str]) -> None:
        """`keys` are those of thmtools, as in `[name=Euler, label=thm:e, restate=euler]`."""
        index = self.last_stated = len(self.statements)
        section = self.draft.last_section(path, command.line)
        if self.open:
            self.draft.pinned |= {index, self.open[-1].block}
        else:
            section.cuts[len(section.blocks)] = self.subheading
        if not self.document.stands_alone():
            self.draft.pinned.add(index)
        if macro := keys.get("restate"):
            self.restated[macro] = index
            self.document.restating.add(macro)
        self.subheading = None
        title = keys.get("name", keys.get("note", "")) if _KEY.search(command.option) else command.option
        self.draft.add(Block(f"{path}:{command.line}", kind, path, command.line, title=tex.plain(title)))
        labels = [keys["label"]] if keys.get("label") else []
        self.statements.append(_Environment(name, path, command, index, index, command.line, labels))
        self.open.append(self.statements[-1])

    def _end(self, path: str, command: Command, name: str) -> None:
        names = [environment.name for environment in self.open]
        if name in names:
            self._close_unended(len(names) - names[::-1].index(name))
            environment = self.open.pop()
            environment.after = len(self.statements) - 1
            if environment.path == path:
                text = self.document.files.texts[path][environment.begin.end : command.start]
                environment.text = text.replace("\0", "")
                environment.last_line = command.line
        elif name in ("proof", "restatable") or name in self.kinds:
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
            text = command.text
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

    def _is_parted(self, statement: _Environment, proof: _Environment) -> bool:
        """Whether the lines from one to the other hold part of a conditional, which must not move with them."""
        text = self.document.files.texts[statement.path]
        return bool(_CONDITIONAL.search(text, statement.begin.end, proof.begin.start))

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
                if at != index or part.path != statement.path or self._is_parted(statement, part):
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
