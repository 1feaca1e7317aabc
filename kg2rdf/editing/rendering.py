"""`render`: keeps the answer to each marked `sparql` block in the note, as plain Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.paths import PathLike, existing_path_filter
from kg2rdf.core.notes.body import parse_body
from kg2rdf.core.notes.mask import RENDER_BEGIN, RENDER_END, mask
from kg2rdf.core.store.faults import on_line
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.editing.answers import Answers
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.result import EditResult, Skipped
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.splices import Splice, UnsafeEdit
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault

_BEGIN = re.compile(r"[\s>]*+" + re.escape(RENDER_BEGIN))
_FENCE = re.compile(r"`{3,}|~{3,}")
_ANOTHER = re.compile(r"^[ \t>]*+(?:```|~~~)|" + re.escape(RENDER_BEGIN), re.MULTILINE)


@dataclass(frozen=True)
class Block:
    query: str
    words: frozenset[str]
    """Those after `sparql` on the opening fence."""
    position: int
    margin: str
    """What starts each line, in a quote or a list item."""
    has_comments: bool
    start: int
    end: int
    """The stretch between the two comments or, where there are none yet, the end of the closing fence."""

    def answered(self, lines: list[str]) -> Splice:
        # Blank lines, because Markdown takes what touches an HTML comment for more HTML.
        indented = [(self.margin + line).rstrip() for line in ["", *lines, ""]]
        inner = "\n".join(["", *indented, self.margin])
        if self.has_comments:
            return Splice(self.start, self.end, inner)
        return Splice(self.start, self.end, f"\n{self.margin}{RENDER_BEGIN}{inner}{RENDER_END}")


def _fenced(body: str) -> Iterator[tuple[list[str], str, int, int]]:
    """The words on the fence, the content, the start and the end of each fenced block."""
    import pyromark

    data = body.encode()
    events: Any = iter(pyromark.events_with_range(body))
    for event, where in events:
        opening = event.get("Start") if type(event) is dict else None
        kind = opening.get("CodeBlock") if type(opening) is dict else None
        if type(kind) is dict:
            content = []
            while "Text" in (inner := next(events)[0]):
                content.append(inner["Text"])
            start, end = (len(data[: where[edge]].decode()) for edge in ("start", "end"))
            yield kind["Fenced"].lower().split(), "".join(content), start, end


def _commented_out(body: str, position: int) -> bool:
    return mask(f"{body[:position]}x\n{body[position:]}")[position] != "x"


def marked_blocks(body: str) -> Iterator[Block]:
    """Those whose fence says `sparql render`, or that have the two comments after them. Raises UnsafeEdit."""
    for words, query, position, end in _fenced(body):
        begin = _BEGIN.match(body, end)
        if words[:1] != ["sparql"] or not (begin or "render" in words) or _commented_out(body, position):
            continue
        opening, *rest = body[position:end].rstrip("\n").split("\n")
        fence = _FENCE.search(opening)
        if not (fence and rest and rest[-1].strip(" \t>").startswith(fence[0])):
            raise UnsafeEdit("A sparql block has no closing fence. Add one.")
        margin = re.sub(r"[^>\s]", " ", body[body.rfind("\n", 0, position) + 1 : position])
        start = end = position + len(body[position:end].rstrip("\n"))
        if begin:
            start, end = begin.end(), body.find(RENDER_END, begin.end())
            if end < 0 or _ANOTHER.search(body, start, end):
                raise UnsafeEdit(
                    f"{RENDER_BEGIN} has no {RENDER_END} after it. Add that, or delete the first."
                )
        yield Block(query, frozenset(words[1:]), position, margin, bool(begin), start, end)


def _meaning(text: str) -> list[object]:
    """All that the graph and the next run take from a body."""
    body = parse_body(text)
    return [
        [link[:2] for link in body.links],
        [tag for tag, *_ in body.tags],
        [field[:2] for field in body.fields],
        [heading.text for heading in body.headings],
        [block.query for block in marked_blocks(text)],
    ]


def _failure(error: QueryError, draft: NoteDraft, block: Block) -> Skipped:
    fence = draft.line_of(block.position)
    if error.path:  # of a named query, whose lines are not the note's
        return Skipped(draft.path, str(error).partition("\n")[0], fence + 1)
    line = fence + (error.line or 0)
    return Skipped(draft.path, on_line(error, line).partition("\n")[0], line)


def render(vault: Vault, paths: PathLike | Sequence[PathLike] = (), *, dry_run: bool = False) -> EditResult:
    """Bring the answers in the notes at or under `paths` up to date."""
    within = existing_path_filter(vault.root, paths)
    run = EditRun(vault, dry_run)
    drafts = [d for d in run.drafts(filter(within, run.names.notes)) if "sparql" in d.body_text.lower()]

    def job(snapshot: Snapshot) -> None:
        answers = Answers(snapshot)

        def edit(draft: NoteDraft) -> None:
            splices = []
            for block in list(marked_blocks(draft.body_text)):
                try:
                    splices.append(block.answered(answers.lines(block.query, draft.path, block.words)))
                except QueryError as error:
                    failure = _failure(error, draft, block)
                    if (
                        run.skipped.setdefault(draft.path, failure) != failure
                    ):  # which has room for one a note
                        run.notices.append(f"{draft.path}:{failure.line}: skipped. {failure.reason}")
            draft.edit_body(splices, lambda text: _meaning(text) == _meaning(draft.body_text))

        for draft in drafts:
            if draft.path in snapshot.names.notes:
                run.edit(draft, edit)

    if drafts:
        vault.session.read(job)
    return run.finish()
