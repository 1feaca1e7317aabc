"""Adds what Lean knows to a paper: which blocks' proofs invoke which, and how far each is formalised."""

import dataclasses
import json
import os
from pathlib import Path
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike
from kg2rdf.base.text import read_text
from kg2rdf.paper.model import STATUSES, Paper

DEFAULT_FORMAL = "docs/audits/lean-atlas-deps.json"


def _load(path: Path, what: str, key: str, kind: type, shape: str) -> Any:
    try:
        data = json.loads(read_text(path, what))
    except (ValueError, RecursionError) as error:
        reason, line = getattr(error, "msg", "it is too large or deep"), getattr(error, "lineno", None)
        raise Kg2rdfError(f"The {what} is not valid JSON: {reason}. Make it again.", path, line) from None
    if not isinstance(data, dict) or not isinstance(data.get(key), kind):
        raise Kg2rdfError(f"The {what} must be shaped {shape}.", path)
    return data[key]


def _dependencies(path: Path) -> dict[str, list[str]]:
    shape = '{"decls": {NAME: {"type_deps": [NAME], "value_deps": [NAME]}}}'
    dependencies = {}
    for name, entry in _load(path, "file of formal edges", "decls", dict, shape).items():
        lists: list[Any] = (
            [entry.get(key) or [] for key in ("type_deps", "value_deps")] if isinstance(entry, dict) else [0]
        )
        if not all(isinstance(names, list) and all(isinstance(n, str) for n in names) for names in lists):
            raise Kg2rdfError(f'The entry for "{name}" is malformed. The shape is {shape}.', path)
        dependencies[name] = [used for names in lists for used in names]
    return dependencies


def _with_formal(paper: Paper, path: Path) -> Paper:
    """A declaration that is no block's is looked through, to the blocks that it in turn invokes."""
    dependencies = _dependencies(path)

    def declaration(reference: str) -> str:
        return reference if reference in dependencies else reference.split(":", 1)[-1]

    owners: dict[str, list[str]] = {}
    for block in paper.blocks.values():
        for reference in block.lean:
            owners.setdefault(declaration(reference), []).append(block.key)
    edges = []
    for block in paper.blocks.values():
        pending = list(map(declaration, block.lean))
        seen, targets = set(pending), set()
        while pending:
            for name in dependencies.get(pending.pop(), ()):
                if name in owners:
                    targets.update(owners[name])
                elif name not in seen:
                    seen.add(name)
                    pending.append(name)
        edges += [(block.key, key) for key in sorted(targets - {block.key}, key=paper.position.__getitem__)]
    return dataclasses.replace(paper, formal=tuple(edges))


def _with_status(paper: Paper, path: Path) -> Paper:
    shape = '{"objects": [{"label": …, "formalization_status": …}]}'
    statuses = {}
    for number, entry in enumerate(_load(path, "status file", "objects", list, shape), 1):
        if not isinstance(entry, dict) or not isinstance(entry.get("label"), str):
            raise Kg2rdfError(f"Object {number} has no label. The shape is {shape}.", path)
        status = entry.get("formalization_status")
        if status is not None and status not in STATUSES:
            message = f'"{entry["label"]}" has the unknown status {json.dumps(status)}.'
            raise Kg2rdfError(f"{message} Choose from: {', '.join(STATUSES)}.", path)
        statuses[entry["label"]] = status
    blocks = dict(paper.blocks)
    for key, block in blocks.items():
        if status := next(filter(None, map(statuses.get, block.labels)), None):
            blocks[key] = dataclasses.replace(block, status=status)
    return dataclasses.replace(paper, blocks=blocks)


def with_lean(paper: Paper, formal: PathLike | None = None, status: PathLike | None = None) -> Paper:
    """Without `formal`, the nearest such file is taken. If that is damaged, it costs only the formal edges."""
    usual = (above / DEFAULT_FORMAL for above in (paper.folder, *paper.folder.parents))
    if formal is not None:
        paper = _with_formal(paper, Path(formal))
    elif found := next(filter(os.path.isfile, usual), None):
        try:
            paper = _with_formal(paper, found)
        except Kg2rdfError as error:
            progress.notice(f"{error} Formal edges are left out.")
    return paper if status is None else _with_status(paper, Path(status))
