"""`render`: keeps the answer to each marked `sparql` block in the note, as plain Markdown."""

from collections.abc import Sequence

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike, existing_path_filter
from kg2rdf.core.notes.body import parse_body
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.editing.answers import Answers
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.fences import Block, marked_blocks
from kg2rdf.editing.result import EditResult
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.splices import Splice
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault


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


def _answered(answers: Answers, draft: NoteDraft, block: Block) -> Splice:
    try:
        return block.answered(answers.lines(block.query, draft.path, block.words))
    except QueryError as error:
        reason = error.message.partition("\n")[0]
        raise Kg2rdfError(reason, draft.path, draft.line_of(block.position) + (error.line or 0)) from None


def render(vault: Vault, paths: PathLike | Sequence[PathLike] = (), *, dry_run: bool = False) -> EditResult:
    """Bring the answers in the notes at or under `paths` up to date."""
    within = existing_path_filter(vault.root, paths)
    run = EditRun(vault, dry_run)
    drafts = [d for d in run.drafts(filter(within, run.names.notes)) if "sparql" in d.body_text.lower()]

    def job(snapshot: Snapshot) -> None:
        answers = Answers(snapshot)

        def edit(draft: NoteDraft) -> None:
            splices = [_answered(answers, draft, block) for block in marked_blocks(draft.body_text)]
            draft.edit_body(splices, lambda text: _meaning(text) == _meaning(draft.body_text))

        for draft in drafts:
            if draft.path in snapshot.names.notes:
                run.edit(draft, edit)

    if drafts:
        vault.session.read(job)
    return run.finish()
