"""Random notes, attachments and folders are renamed, in runs that may be killed, and renamed back.

KG2RDF_TEST_SEEDS=2000 tries more vaults.
"""

import contextlib
import os
from random import Random

import pytest

from kg2rdf import Kg2rdfError, editing
from kg2rdf.editing import renaming, run
from tests.editing.linked_vaults import CODES, NEEDED, LinkedVault, meanings, moved, spelt
from tests.editing.vaults import contents, opened
from tests.support import write_files

SEEDS = int(os.environ.get("KG2RDF_TEST_SEEDS", "40"))
USUAL = {"lower": "name", "lower path": "root"}
PLAINEST = {"wiki": ("name", "lower", "relative", "dotted"), "markdown": ("relative",)}
"""The styles that a link is taken to have when it looks like several."""


class Killed(BaseException):
    pass


def rename(root, old, new):
    is_folder = (root / old).is_dir() or not old.endswith((".md", ".png", ".canvas", ".base"))
    result = editing.rename(opened(root), old + "/" * is_folder, new)
    assert not result.skipped, result.skipped
    return result


def killed_run(root, old, new, random):
    """Stops after any of the writes, which come in no set order, or just after the move."""
    write_all, move, at_the_move = run.write_all, renaming.move, random.random() < 0.25

    def some_writes(root, changes, dry_run):
        if dry_run or at_the_move:
            return write_all(root, changes, dry_run=dry_run)
        write_all(root, random.sample(changes, random.randint(0, len(changes))))
        raise Killed

    def the_move(*arguments, dry_run):
        move(*arguments, dry_run=dry_run)
        if not dry_run:
            raise Killed

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(run, "write_all", some_writes)
        patch.setattr(renaming, "move", the_move)
        rename(root, old, new)
    return at_the_move


def check_meanings(vault, files, old, new):
    paths = [moved(path, old, new) for path in vault.paths]
    assert sorted(files) == sorted(paths)
    for path, source in zip(vault.paths, paths, strict=True):
        for reference, written in vault.names_in(path, files[source]):
            name, target = CODES[reference.code][1](written), moved(reference.target, old, new)
            exact = reference.kind in ("path", "folder")
            assert ([name] if exact else meanings(name, source, paths)) == [target], (source, reference, name)


def alike_at_start(one, other):
    return [*(a == b for a, b in zip(one, other, strict=False)), False].index(False)


def what_is_lost(vault, path, reference, old, new, first, last):
    """Which case under "Renaming back" in docs/editing.md explains that `first` came back as `last`."""
    kind, style, (write, read) = reference.kind, reference.style, CODES[reference.code]
    places = [(path, reference.target), (moved(path, old, new), moved(reference.target, old, new))]
    layouts = [vault.paths, [moved(other, old, new) for other in vault.paths]]
    names = [spelt(style, kind, *place) for place in places]
    if read(first).lower() == read(last).lower():
        parts, between = (name.split("/") for name in names)
        # In a string, all that lies between the first and the last change is written anew.
        head = alike_at_start(parts, between)
        tail = alike_at_start(parts[head:][::-1], between[head:][::-1])
        pairs = enumerate(zip(first.split("/"), last.split("/"), strict=True))
        needed = CODES[NEEDED.get(reference.code, reference.code)][0]
        if all(
            was == now
            or (
                head <= at < len(parts) - tail
                and (style.startswith("lower") or write(parts[at]) != needed(parts[at]))
            )
            for at, (was, now) in pairs
        ):
            return "the spelling of a part that changed"
    if kind in ("path", "folder"):
        return None
    for name in names:
        for (source, target), paths in zip(places, layouts, strict=True):
            if meanings(name, source, paths) not in ([], [target]):
                return "a namesake"
    for name, (source, target) in zip(names, places, strict=True):
        alike = {
            other
            for other in ("name", "root", "relative")
            if spelt(other, kind, source, target).lower() == name.lower()
        }
        if (
            alike - {USUAL.get(style, style), *["relative"] * (kind == "wiki")}
            and style not in PLAINEST[kind]
        ):
            return "two styles look alike"
    return None


def there_and_back(seed, folder):
    """How many references were rewritten and came back as they were."""
    random = Random(seed)
    vault = LinkedVault(random)
    whole, killed = (write_files(folder / name, vault.texts()) for name in ("whole", "killed"))
    start, (old, new) = contents(whole), vault.some_move()
    assert rename(whole, old, new).moved == (old, new)
    check_meanings(vault, there := contents(whole), old, new)

    is_moved = killed_run(killed, old, new, random) or (
        random.random() < 0.3 and killed_run(killed, old, new, random)
    )
    # Once it has moved, its old path may be the end of a namesake's, which is refused as the new one is taken.
    with contextlib.suppress(*[Kg2rdfError] * (is_moved and bool(meanings(old, "", there)))):
        rename(killed, old, new)
    assert contents(killed) == there

    rename(whole, new, old)
    check_meanings(vault, back := contents(whole), old, old)
    restored = 0
    for path in vault.paths:
        versions = (
            vault.names_in(path, data) for data in (start[path], there[moved(path, old, new)], back[path])
        )
        for (reference, first), (_, second), (_, last) in zip(*versions, strict=True):
            case = (path, reference, old, new, first, last)
            assert last == first or what_is_lost(vault, *case), (seed, second, case)
            restored += first == last != second
    return restored


@pytest.mark.parametrize("first", range(0, SEEDS, 10))
def test_every_reference_leads_where_it_did_and_comes_back(tmp_path, first):
    assert sum(there_and_back(seed, tmp_path / str(seed)) for seed in range(first, first + 10)) > 10
