"""Reads a file of ranking cases, and the report of an earlier run."""

import json
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kg2rdf.base import yamlreader, yamltree
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.text import read_text
from kg2rdf.base.yamltree import Node

LIMIT = 10
REPORT_VERSION = 1
_KINDS = ("target", "guard", "blocked")
_DEEPEST = 100
_ANSWER_KEYS = ("path", "expect", "expect_any", "expect_node")
_KEYS = ("query", *_ANSWER_KEYS, "top", "within_top_k", "kind", "before", "note", "id", "name")
_EXAMPLE = "- {query: forgetting curve, path: notes/memory.md, top: 3, kind: guard}"


@dataclass(frozen=True)
class Answer:
    """The results that a case accepts. Any one of them will do."""

    path: str = ""
    parts: tuple[str, ...] = ()
    """Each stands for every path that holds it."""
    id: str = ""

    def __str__(self) -> str:
        return " | ".join(filter(None, (self.path, *self.parts, self.id)))

    def among(self, indexed: Mapping[str, str | None]) -> set[str]:
        """Of these paths, each with its id."""
        return {
            path
            for path, note_id in indexed.items()
            if path == self.path
            or (note_id and note_id == self.id)
            or any(part in path for part in self.parts)
        }


@dataclass(frozen=True)
class Case:
    query: str
    answer: Answer
    top: int
    """The band: the worst rank that passes."""
    kind: str
    before: int | None
    note: str | None
    line: int


@dataclass(frozen=True)
class SavedCase:
    rank: int | None
    top: int
    kind: str


@dataclass(frozen=True)
class SavedRun:
    mrr: float
    semantic: bool
    cases: dict[tuple[str, str], SavedCase]
    """By query and path."""


def _case(item: Node, file: Path) -> Case:
    if not isinstance(fields := item.value, dict):
        raise Kg2rdfError(f"A case must be a mapping, such as: {_EXAMPLE}", file, item.line)
    texts, parts = {}, []
    for key, node in fields.items():
        if key not in _KEYS:
            hint = (
                did_you_mean(key, _KEYS) or f" The keys are {', '.join(_KEYS)}; quote text that has a comma."
            )
            raise Kg2rdfError(f'Unknown key "{key}".{hint}', file, node.line)
        for value in node.items() if key == "expect_any" else [node]:
            if not isinstance(value.value, str):
                raise Kg2rdfError(f'"{key}" must be one value. Put it in quotes.', file, value.line)
            texts[key] = value.value.strip()
            if key in ("expect", "expect_any") and texts[key]:
                parts.append(texts[key].replace("\\", "/").removeprefix("./"))

    def wrong(key: str, message: str) -> Kg2rdfError:
        return Kg2rdfError(message, file, fields.get(key, item).line)

    def number(key: str, default: int) -> int:
        text = texts.get(key, str(default))
        return int(text) if text.isdecimal() and len(text) < 9 else -1

    path = texts.get("path", "").replace("\\", "/")
    answer = Answer(path and posixpath.normpath(path), tuple(parts), texts.get("expect_node", ""))
    for key, given in (("query", texts.get("query")), ("path", str(answer))):
        if not given:
            raise wrong(key, f'This case has no "{key}". Write it as: {_EXAMPLE}')
    if (kind := texts.get("kind", "guard")) not in _KINDS:
        raise wrong("kind", f'Unknown kind "{kind}". Choose from: {", ".join(_KINDS)}.')
    if "top" in texts and "within_top_k" in texts:
        raise wrong("top", '"top" and "within_top_k" mean the same. Keep one.')
    band, most = ("within_top_k", _DEEPEST) if "within_top_k" in texts else ("top", LIMIT)
    if not 1 <= (top := number(band, LIMIT)) <= most:
        raise wrong(band, f'"{band}" must be a whole number from 1 to {most}.')
    if (before := number("before", 0)) < 0 and texts["before"].lower() not in ("none", "absent", "miss"):
        raise wrong("before", '"before" must be the rank before the change, or none.')
    return Case(
        texts["query"], answer, top, kind, max(before, 0) or None, texts.get("note") or None, item.line
    )


def read_cases(file: Path) -> list[Case]:
    try:
        document = yamlreader.parse(read_text(file, "cases file"))
    except yamltree.YamlError as error:
        raise Kg2rdfError(f"This is not valid YAML: {error.reason}.", file, error.line) from None
    for key, line in document.duplicate_keys:
        raise Kg2rdfError(f'"{key}" is given twice. Keep one.', file, line)
    listed = (
        document.root.value.get("cases") if document.root and isinstance(document.root.value, dict) else None
    )
    if not (listed and isinstance(listed.value, list) and listed.value):
        message = f'The file needs "cases:" with a list of cases below it, such as: {_EXAMPLE}'
        raise Kg2rdfError(message, file, listed.line if listed else 1)
    return [_case(item, file) for item in listed.value]


def read_saved(file: Path) -> SavedRun:
    text = read_text(file, "saved run")
    try:
        data = json.loads(text)
        if data["version"] != REPORT_VERSION:
            raise Kg2rdfError("A newer kg2rdf saved this run. Upgrade, or save it again with --save.", file)
        cases: dict[tuple[str, str], SavedCase] = {}
        for row in data["cases"]:
            rank = None if row["rank"] is None else int(row["rank"])
            earlier = SavedCase(rank, int(row["top"]), str(row["kind"]))
            key = row["query"], row["path"]
            if key not in cases or earlier.top > cases[key].top:
                cases[key] = earlier
        return SavedRun(float(data["mrr"]), bool(data.get("semantic")), cases)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise Kg2rdfError("This is not a saved run. Make one with `kg2rdf regress --save`.", file) from None
