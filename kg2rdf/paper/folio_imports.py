"""Keeps the relative imports of TypeScript files right when some move to another folder."""

import posixpath
from collections.abc import Mapping

from kg2rdf.base.paths import beside
from kg2rdf.paper.array_edit import Splice, spliced
from kg2rdf.paper.typescript import Module
from kg2rdf.session.writer import recode

# So that a path can lead out of the paper's folder, wherever the current one is.
_ROOT = "/?" * 64


def _stem(path: str) -> str:
    return path.removesuffix(".ts").removesuffix(".js")


def with_imports_moved(path: str, data: bytes, moves: Mapping[str, str]) -> bytes:
    """What the file at `path` is to hold, given the new place of each file that moves."""
    module, new_path, splices = Module(data), moves.get(path, path), []
    moved = {_stem(old): new for old, new in moves.items()}
    for statement in module.root.named_children:
        source = statement.child_by_field_name("source")
        if source is None or (written := module.text(source)[1:-1]).split("/")[0] not in (".", ".."):
            continue
        target = beside(written, path)
        if _stem(target) in moved:
            target = beside(posixpath.basename(target), moved[_stem(target)])
        if beside(written, new_path) != target:
            new = posixpath.relpath(f"{_ROOT}/{target}", f"{_ROOT}/{posixpath.dirname(new_path)}")
            new = new if new.split("/")[0] in (".", "..") else f"./{new}"
            splices.append(Splice(source.start_byte + 1, source.end_byte - 1, new.encode(errors="replace")))
    return recode(path, data, spliced(module.source, splices).decode()).after if splices else data
