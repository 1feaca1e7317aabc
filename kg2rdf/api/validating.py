"""`Vault.validate`: which paths and codes are reported."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import user_file
from kg2rdf.base.text import fold
from kg2rdf.validation.findings import Finding, beyond_baseline, code_prefixes, in_order

if TYPE_CHECKING:
    from kg2rdf.workspace.model import Model
    from kg2rdf.workspace.snapshot import Snapshot
    from kg2rdf.workspace.workspace import Workspace

PathLike = str | os.PathLike[str]
# Codes that an ontology may give no shape to, and that stay valid in --select and --ignore all the same.
_OTHER_CODES = (
    "KG001",
    *(f"KG{n}" for n in (107, 108, 110, 120, 121, 122, 321, *range(510, 515))),
)


def as_list(paths: PathLike | Sequence[PathLike]) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def in_vault(root: Path, path: PathLike) -> str:
    """A PATH argument as a path from the root: "" for the root itself. A relative one starts at the root."""
    full = Path(os.path.abspath(root / path))
    for folder in (*reversed(full.parents), full):  # the root may be reached through a symlink
        if (real := Path(os.path.realpath(folder))).is_relative_to(root):
            inside = "/".join((*real.relative_to(root).parts, *full.relative_to(folder).parts))
            return os.fsencode(inside).decode("utf-8", "surrogateescape")
    if os.path.lexists(full):
        raise Kg2rdfError(f"This is outside the vault, {root}. Give its own vault with --root.", path)
    return Path(os.path.relpath(full, root)).as_posix()


def path_filter(root: Path, paths: Sequence[PathLike]) -> tuple[Callable[[str], bool], list[str]]:
    """A test of whether a note is at or under one of `paths` (with none, any is), and those that do not exist."""
    chosen = {in_vault(root, path): os.path.lexists(root / path) for path in paths}
    # Where the file system ignores case, a path that exists need not be spelt as its note's is.
    spell = fold if os.path.exists(str(root).swapcase()) else str
    exact, folders = {spell(path) for path in chosen}, tuple(spell(path) + "/" for path in chosen)

    def within(path: str) -> bool:
        return not chosen or "" in chosen or spell(path) in exact or spell(path).startswith(folders)

    return within, [path for path, exists in chosen.items() if not exists]


def validate(
    workspace: "Workspace",
    paths: Sequence[PathLike],
    shapes: Sequence[PathLike],
    links: bool | None,
    select: Sequence[str],
    ignore: Sequence[str],
    baseline: PathLike | None,
) -> list[Finding]:
    from kg2rdf.validation.rulebook import LINK_CODES, USER_CODE
    from kg2rdf.workspace.findings import own_findings, read_user_shapes, user_findings

    settings = workspace.settings()
    within, absent = path_filter(settings.root, paths)
    files = dict.fromkeys([*settings.shapes, *(user_file(path, settings.root) for path in shapes)])
    users = read_user_shapes(list(files))
    select = code_prefixes(select or settings.select, None)
    with_links = settings.links or any(code in select for code in LINK_CODES) if links is None else links

    def scope(model: "Model") -> frozenset[str] | None:
        return None if users or settings.engine != "fast" else frozenset(model.rulebook.terms(with_links))

    def job(snapshot: "Snapshot") -> list[Finding]:
        books = [snapshot.model.rulebook.rules, *(user.rules for user in users)]
        codes = {USER_CODE, *_OTHER_CODES, *(rule.code for rules in books for rule in rules.values())}
        chosen = code_prefixes(select, codes) or ("",)
        ignored = code_prefixes(settings.ignore, codes) + code_prefixes(ignore, codes)
        skip = {
            code for code in codes if not code.upper().startswith(chosen) or code.upper().startswith(ignored)
        }
        if not absent and not any(map(within, snapshot.names.notes)):
            progress.notice(f"There are no notes to check in {paths[0] if paths else settings.root}.")
        found = [
            Finding("ERROR", "KG001", path, "The path does not exist.", None, "Check its spelling.")
            for path in absent
        ]
        found += own_findings(snapshot, with_links, skip, within)
        found += (finding for user in users for finding in user_findings(snapshot, user, within))
        return in_order(finding for finding in found if finding.code not in skip)

    findings = workspace.read(job, scope)
    known = user_file(baseline, settings.root) if baseline else settings.baseline
    return beyond_baseline(findings, known) if known else findings
