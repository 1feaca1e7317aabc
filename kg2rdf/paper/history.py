"""A paper's sources as they were at a Git revision."""

from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.git import SUBMODULE, SYMLINK, repository_of
from kg2rdf.paper.sources import Sources

_NEVER_SOURCES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".lean", ".json", ".zip", ".mp4")


def commit_of(folder: Path, revision: str) -> str:
    try:
        if commit := repository_of(folder).resolve(revision):
            return commit
        reason = "There is no such revision. Name a commit of the repository that holds the paper."
    except Kg2rdfError as error:
        reason = error.message
    raise Kg2rdfError(f'Cannot compare with "{revision}". {reason}', folder)


def sources_at(sources: Sources, commit: str) -> Sources:
    """A symlink is read as it is now."""
    repository = repository_of(sources.folder)
    tree = repository.tree(commit, sources.folder)
    links = {path: sources.peek(path) for path, (mode, _) in tree.items() if mode == SYMLINK}
    files = {
        path: entry
        for path, entry in tree.items()
        if entry[0] not in (SYMLINK, SUBMODULE) and not path.lower().endswith(_NEVER_SOURCES)
    }
    return sources.with_overlay(links | repository.contents(files), detached=True)
