"""A vault's past in git: when each note was first committed, and the notes at a revision."""

import os
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.git import SUBMODULE, SYMLINK, records, repository_of
from kg2rdf.base.paths import is_note
from kg2rdf.base.text import system_name


def first_commits(root: Path) -> dict[str, str]:
    """The day on which each file was added, through any renames, by its path from `root`."""
    options = ("--reverse", "--topo-order", "--relative", "--name-status", "-M", "--diff-filter=AR", "-z")
    command = ("log", "--no-show-signature", "--format=@%as", *options, "--", ".")
    try:
        log = repository_of(root).git("-C", str(root), *command)
    except Kg2rdfError:  # no git, no repository or no commit
        return {}
    days: dict[str, str] = {}
    fields, day = iter(records(log)), ""
    for field in fields:
        if (mark := field.strip()).startswith("@"):
            day = mark[1:]
        elif mark == "A":
            days.setdefault(next(fields), day)
        elif mark.startswith("R"):
            old, new = next(fields), next(fields)
            days[new] = days.pop(old, day)
    return days


def check_out(root: Path, revision: str, target: Path) -> bool:
    """Write the vault's notes at `revision` under `target`, and its other files empty. False if it is none."""
    try:
        repository = repository_of(root)
        name = repository.resolve(revision, "tree")
    except Kg2rdfError:
        return False
    if not name:
        return False
    tree = repository.tree(name, root)
    files = {path: entry for path, entry in tree.items() if entry[0] not in (SYMLINK, SUBMODULE)}
    notes = repository.contents({path: entry for path, entry in files.items() if is_note(path)})
    for path in files:
        place = Path(os.path.abspath(target / system_name(path)))
        if place.is_relative_to(target):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(notes.get(path, b""))
    return True
