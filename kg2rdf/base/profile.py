"""The conventions of ProfSynapse's `knowledge-graph` scripts. See docs/knowledge-graph.md."""

import os
from collections.abc import Iterator
from pathlib import Path

KNOWLEDGE_GRAPH = "knowledge-graph"
COUPLINGS = ("increases", "decreases", "enables", "prevents", "causes", "mediates", "modulates", "limits")
"""The polarities that `decouples` opposes there."""
_SKILL_FOLDERS = (".skills", ".agents/skills", ".claude/skills")
_SCRATCH_FOLDERS = frozenset(("cache", "log", "logs", "tmp", "temp", "export", "exports"))


def skill_ontology_places(root: Path) -> Iterator[Path]:
    """Where the scripts may keep their ontology, the nearest first."""
    for folder in (root, *root.parents):
        for skills in _SKILL_FOLDERS:
            yield folder / skills / KNOWLEDGE_GRAPH / "references" / "edge-ontology.yaml"


def skill_ontologies(root: Path) -> Iterator[Path]:
    return filter(os.path.exists, skill_ontology_places(root))


def is_scratch(path: str) -> bool:
    """Whether it lies in a folder that the scripts never look into. They do find `_*.md`, as a link's target."""
    return not _SCRATCH_FOLDERS.isdisjoint(path.split("/")[:-1])


def passes_over(profile: str, path: str) -> bool:
    """Whether the note at this path gets no findings and has no typed edges."""
    return bool(profile) and (path.rpartition("/")[2].startswith("_") or is_scratch(path))
