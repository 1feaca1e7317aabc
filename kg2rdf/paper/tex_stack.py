"""The texts that a walk through a LaTeX document has open, and what is said about a place in them."""

import re
from dataclasses import dataclass, field, replace

from kg2rdf.base.text import shorten
from kg2rdf.paper.draft import PaperDraft
from kg2rdf.paper.tex import Command, Span


@dataclass
class Text:
    """A file, a branch in one or a macro's expansion, and how far it has been read."""

    path: str
    text: str
    folders: tuple[str, ...]
    """Those of the imports that it is in, from the innermost, and at last the main file's, which is empty."""
    end: int
    position: int = 0
    line: int = 1
    counted: int = 0
    """The position that `line` is the line of."""
    use: Command | None = None
    """For an expansion, the use in the file that led to it."""
    jumps: dict[int, int] = field(default_factory=dict)
    """From the \\else of each true conditional to its \\fi."""
    doubt: Command | None = None
    """A conditional whose value is not known, and which holds all up to `doubt_end`."""
    doubt_end: int = 0
    is_package: bool = False
    is_subdocument: bool = False

    def command(self, token: re.Match[str], arguments: tuple[str, ...] = (), option: str = "") -> Command:
        """The one that starts with `token` and has just been read."""
        self.line += self.text.count("\n", self.counted, token.start())
        self.counted = token.start()
        start, end = (self.use.start, self.use.end) if self.use else (token.start(), self.position)
        written = self.text[token.start() : self.position]
        return Command(token[1], bool(token[2]), arguments, option, written, self.path, self.line, start, end)

    def open_doubt(self) -> Command | None:
        return self.doubt if self.position <= self.doubt_end else None

    def doubt_until(self, end: int, command: Command) -> None:
        self.doubt, self.doubt_end = self.open_doubt() or command, max(end, self.doubt_end)


def shown(command: Command) -> str:
    return shorten(" ".join(command.text.replace("\0", "").split()), 60)


class Stack(list[Text]):
    """The last is the one being read."""

    def __init__(self, draft: PaperDraft):
        self.draft = draft
        self.allowance = 1_000_000
        """How many more characters macros and repeated inputs may bring in. Each new file adds to it."""

    def push(self, at: Text, path: str, text: str) -> Text:
        """Open a text that stands where `at` has got to."""
        self.allowance -= len(text) + 100  # so that many short ones use it up too
        inner = Text(path, text, at.folders, len(text), is_package=at.is_package)
        if doubt := at.open_doubt():
            inner.doubt_until(len(text), doubt)
        self.append(inner)
        return inner

    def branch(self, at: Text, taken: Span, then: int) -> None:
        """Read one part of `at`, and go on from `then`."""
        self.append(replace(at, position=taken.start, end=taken.end))
        at.position = then

    def report(self, kind: str, message: str, command: Command) -> None:
        if not (self and self[-1].is_package):
            self.draft.report(kind, message, command.path, command.line)

    def report_doubt(self, at: Text) -> None:
        if doubt := at.open_doubt():
            message = (
                f"The value of {shown(doubt)} is not known, so all that it holds is read, in each branch."
            )
            self.report("not-followed", f"{message} Use a \\newif that is set outside any group.", doubt)
