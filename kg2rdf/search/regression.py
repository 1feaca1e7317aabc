"""`regress`: runs ranking cases, and judges them alone or against an earlier run."""

import json
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.files import write_output
from kg2rdf.base.jsonform import json_object
from kg2rdf.base.paths import PathLike, real_path_inside
from kg2rdf.base.settings import user_file
from kg2rdf.search.cases import LIMIT, REPORT_VERSION, Answer, Case, SavedCase, read_cases, read_saved
from kg2rdf.search.searching import first_results
from kg2rdf.session.vault import Vault


@dataclass(frozen=True)
class CaseResult:
    query: str
    path: str
    """What the case expects, as it is written. Several answers are joined by ` | `."""
    kind: str
    top: int
    rank: int | None
    """None when it is not in the first ten, or in a wider band."""
    passed: bool
    """Whether it is within its band, and the band was not widened unexplained."""
    reason: str | None
    """Why it did not pass."""
    before: int | None
    """Its rank in the run compared with, or else as the case records it."""
    note: str | None
    line: int
    failed: bool
    """Whether it fails the suite. A blocked case does so only if it was a guard and no note says why."""


@dataclass(frozen=True)
class Regression:
    cases: tuple[CaseResult, ...]
    mrr: float
    """Mean reciprocal rank at 10, over every case."""
    semantic: bool
    mrr_before: float | None = None
    dropped: tuple[str, ...] = ()
    """The queries of the run compared with that are no longer cases."""

    @property
    def passed(self) -> bool:
        return not any(case.failed for case in self.cases)

    def to_json(self) -> dict[str, Any]:
        return {"version": REPORT_VERSION, "passed": self.passed, **json_object(self)}


def rank_among(results: Sequence[str], wanted: Collection[str]) -> int | None:
    """The place of the first result that is wanted."""
    return next((place for place, path in enumerate(results, 1) if path in wanted), None)


def mean_reciprocal_rank(found: Sequence[int | None]) -> float:
    return sum(1 / rank for rank in found if rank and rank <= LIMIT) / len(found)


def _loosened(case: Case, earlier: SavedCase | None) -> str | None:
    if earlier is None or earlier.kind != "guard" or case.note:
        return None
    if case.kind == "blocked":
        return "it was a guard and is now blocked, with no note to say why"
    if case.top > earlier.top:
        return f"its band was widened from top {earlier.top} to {case.top}, with no note to say why"
    return None


def _not_indexed(answer: Answer, indexed: Mapping[str, str | None]) -> str:
    if answer.path:
        reason = f"its path is not in the index.{did_you_mean(answer.path, indexed)}"
    elif answer.parts:
        reason = f"no path in the index holds that text.{did_you_mean(answer.parts[0], indexed)}"
    else:
        reason = f"no note has that id.{did_you_mean(answer.id, set(filter(None, indexed.values())))}"
    return reason.removesuffix(".")


def _judge(
    case: Case, results: Sequence[str], earlier: SavedCase | None, indexed: Mapping[str, str | None]
) -> CaseResult:
    wanted, depth = case.answer.among(indexed), max(LIMIT, case.top)
    rank = rank_among(results[:depth], wanted)
    loosened = reason = _loosened(case, earlier)
    if not wanted:
        reason = _not_indexed(case.answer, indexed)
    elif rank is None:
        reason = f"it is not in the first {depth}"
    elif rank > case.top:
        reason = f"rank {rank} is outside top {case.top}"
    failed = bool(loosened or (reason and case.kind != "blocked"))
    before = earlier.rank if earlier else case.before
    return CaseResult(
        case.query,
        str(case.answer),
        case.kind,
        case.top,
        rank,
        not reason,
        reason,
        before,
        case.note,
        case.line,
        failed,
    )


def regress(
    vault: Vault,
    cases: PathLike,
    *,
    save: PathLike | None = None,
    compare: PathLike | None = None,
    semantic: bool = False,
    db: PathLike | None = None,
) -> Regression:
    """Run each case of a YAML file at limit 10, with feedback off."""
    file = user_file(cases, vault.root)
    listed = read_cases(file)
    saved = None if compare is None else read_saved(user_file(compare, vault.root))
    if save is not None and os.path.exists(save) and os.path.samefile(save, file):
        raise Kg2rdfError("This is the cases file. Give --save another name.", save)
    if saved and saved.semantic != semantic:
        progress.notice(
            f"The run compared with was made {'with' if saved.semantic else 'without'} --semantic."
        )
    # The file holds every query word for word, so under a note's name it would win them all.
    real = real_path_inside(vault.root, os.path.abspath(file))
    itself = [real.relative_to(vault.root).as_posix()] if real else []
    pairs = [(case.query, str(case.answer)) for case in listed]
    queries = [case.query for case in listed]
    limit = max(LIMIT, *(case.top for case in listed))
    results, indexed = first_results(vault, queries, limit=limit, semantic=semantic, db=db, leave_out=itself)
    earlier = saved.cases if saved else {}
    judged = tuple(
        _judge(case, found, earlier.get(pair), indexed)
        for case, pair, found in zip(listed, pairs, results, strict=True)
    )
    report = Regression(
        judged,
        round(mean_reciprocal_rank([case.rank for case in judged]), 6),
        semantic,
        saved.mrr if saved else None,
        tuple(query for query, path in earlier if (query, path) not in pairs),
    )
    if save is not None:
        text = json.dumps(report.to_json(), indent=2, ensure_ascii=False) + "\n"
        write_output(Path(save), text.encode("utf-8", "backslashreplace"))
    return report
