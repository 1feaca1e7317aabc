"""`apply`: carries out proposals on a paper's manifests."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.jsonform import json_object, json_value
from kg2rdf.base.paths import PathLike
from kg2rdf.paper import journal, last_listing
from kg2rdf.paper.model import Paper, Problem
from kg2rdf.paper.proposals import Proposal, propose
from kg2rdf.paper.reading import open_folder, read_sources
from kg2rdf.paper.simulation import Measures, Simulator
from kg2rdf.paper.thresholds import Overrides, load_thresholds


@dataclass(frozen=True)
class Applied:
    proposals: tuple[Proposal, ...]
    """As carried out, each measured from where the one before it left the paper."""
    skipped: tuple[Proposal, ...]
    """Those that an earlier one in the same call settled or ruled out."""
    before: Measures
    after: Measures | None
    """None for several proposals on LaTeX, where each is measured alone."""
    written: bool
    format: str
    files: tuple[str, ...] = ()
    diff: str = ""
    resumed: bool = False
    """An interrupted run was finished, and nothing else was done."""
    problems: tuple[Problem, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "applied": json_value(self.proposals),
            "skipped": [proposal.id for proposal in self.skipped],
            **json_object(self, "before", "after", "written", "resumed", "files", "diff", "problems"),
        }


def _refuse_stale(paper: Paper, fingerprint: str) -> None:
    if fingerprint != paper.fingerprint:
        raise Kg2rdfError(
            "The sources have changed since the proposals were made, so nothing was written. "
            "Run `kg2rdf paper analyze FOLDER --proposals` again and choose from the new list.",
            paper.folder,
        )


def _by_id(name: str, offered: Sequence[Proposal]) -> Proposal:
    for proposal in offered:
        if name.strip().upper() in (proposal.id, proposal.id[1:]):
            return proposal
    have = {0: "There are none", 1: "There is only P1"}.get(
        len(offered), f"They run from P1 to P{len(offered)}"
    )
    raise Kg2rdfError(
        f'No proposal is called "{name}". {have}: see `kg2rdf paper analyze FOLDER --proposals`.'
    )


def _with_titles(proposal: Proposal, titles: Sequence[str]) -> Proposal:
    if proposal.kind != "split" or len(titles) != 2:
        raise Kg2rdfError(f"Titles name the two halves of a split, and {proposal.id} is a {proposal.kind}.")
    given = tuple(" ".join(new.split()) or old for new, old in zip(titles, proposal.titles, strict=True))
    edit = [step.replace(proposal.titles[1], given[1], 1) for step in proposal.edit]
    edit += [f'rename "{proposal.titles[0]}" to "{given[0]}"'] * (given[0] != proposal.titles[0])
    return dataclasses.replace(proposal, titles=given, edit=tuple(edit))


def _still_on_offer(proposal: Proposal, original: Paper, paper: Paper) -> Proposal | None:
    """The same change as it stands after earlier ones, if it is still on offer."""
    if paper is original:
        return proposal
    blocks = (
        set(original.section_of[proposal.subject].blocks) if proposal.kind in ("split", "reorder") else set()
    )
    for fresh in propose(paper, proposal.thresholds):
        same = fresh.subject in blocks and (fresh.kind == "reorder" or fresh.blocks[-1] in blocks)
        if fresh.kind == proposal.kind and (same or fresh.subject == proposal.subject):
            return dataclasses.replace(fresh, id=proposal.id)
    return None


def apply(
    folder: PathLike,
    proposals: Sequence[str | Proposal],
    *,
    dry_run: bool = False,
    titles: Mapping[str, Sequence[str]] | None = None,
    thresholds: Overrides | None = None,
    root: PathLike | None = None,
    cache_dir: PathLike | None = None,
) -> Applied:
    """Carry out proposals in the order given: all of them are written, or none. LaTeX is never written.

    An id means what the last `analyze(proposals=True)` of this folder gave it to, and is refused if the
    sources have changed since. `titles` names the halves of a split, by its id.
    """
    from kg2rdf.paper.planning import plan_edits  # it loads the TypeScript parser

    sources, settings = open_folder(folder, root=root, cache_dir=cache_dir)
    limits = load_thresholds(settings, thresholds)
    resumed = journal.finish(sources.folder, dry_run)
    original = paper = read_sources(sources)
    if resumed:
        now = Simulator(paper, limits).now
        return Applied((), (), now, now, True, paper.format, resumed, resumed=True, problems=paper.problems)
    wanted = [proposals] if isinstance(proposals, str | Proposal) else list(proposals)
    record = last_listing.recall(settings.cache_dir, paper)
    offered: list[Proposal] = []
    if any(isinstance(item, str) for item in wanted):
        if record:
            _refuse_stale(paper, record.fingerprint)
            if thresholds and limits != record.thresholds:
                raise Kg2rdfError(
                    "The proposals were made with other thresholds. Give the same ones, or none."
                )
            limits = record.thresholds
        offered = propose(paper, limits)
    chosen = list(dict.fromkeys(_by_id(item, offered) if isinstance(item, str) else item for item in wanted))
    for proposal in chosen:
        _refuse_stale(paper, proposal.fingerprint)
    names = {_by_id(name, offered or chosen).id: pair for name, pair in (titles or {}).items()}
    before = chosen[0].before if chosen else Simulator(paper, limits).now
    done, skipped, planned = [], [], sources
    for proposal in chosen:
        if (fresh := _still_on_offer(proposal, original, paper)) is None:
            skipped.append(proposal)
            continue
        done.append(_with_titles(fresh, names[fresh.id]) if fresh.id in names else fresh)
        if paper.format != "blueprint":
            planned, paper = plan_edits(planned, paper, done[-1])
    steps = journal.steps_for(sources, planned.overlay, [pair for item in done for pair in item.files])
    if steps and not dry_run:
        if record is None:  # so that the same command, run again, is refused, even after a kill
            last_listing.remember(settings.cache_dir, original, limits)
        journal.write(sources.folder, steps)
    return Applied(
        tuple(done),
        tuple(skipped),
        before,
        None if paper.format == "blueprint" and len(done) > 1 else done[-1].after if done else before,
        bool(steps) and not dry_run,
        paper.format,
        tuple(step.path for step in steps),
        "".join(step.diff() for step in steps),
        problems=original.problems,
    )
