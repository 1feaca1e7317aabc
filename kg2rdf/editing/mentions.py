"""Finds where settings and queries, which no edit rewrites, may still use a name that was changed."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import CONFIG_NAME
from kg2rdf.base.text import listed, read_text, system_name
from kg2rdf.editing.run import EditRun

Lines = list[tuple[int, str]]

_QUERY = re.compile(
    r"^[ \t>]*+(?P<fence>`{3,}+|~{3,}+) *+(?:dataview(?:js)?|base|query|tasks|sparql)\b[^\n]*+\n"
    r"(?P<block>.*?)(?:^[ \t>]*+(?P=fence)|\Z)|(?<!`)`\$?=(?P<inline>[^`\n]++)`",
    re.DOTALL | re.MULTILINE,
)
# A view's own words, such as `type: table`, say nothing of a field that has the same name.
_BASE_SYNTAX = re.compile(
    r"^[ -]*+(?:(?:type|name|displayName|direction): .*|(?:order|sort|property|limit):)"
)
_TYPES = ".obsidian/types.json"
_COMMENT = re.compile(r"^\s*#.*|\s#\s.*")


def shown_path(run: EditRun, file: Path) -> str:
    return file.relative_to(run.root).as_posix() if file.is_relative_to(run.root) else str(file)


def word_pattern(name: str) -> re.Pattern[str]:
    """In any case. Dataview writes a key's spaces as hyphens, and `file.name` is no note's field."""
    words = "[ _-]".join(map(re.escape, name.split(" ")))
    return re.compile(rf"(?<![\w-])(?<!file\.){words}(?![\w-])", re.IGNORECASE)


def _numbered(text: str, first: int = 1) -> Lines:
    return list(enumerate(text.split("\n"), first))


def _without_base_syntax(lines: Lines) -> Lines:
    return [(number, _BASE_SYNTAX.sub("", line)) for number, line in lines]


def query_lines(text: str) -> Iterator[Lines]:
    """The lines of each query in a note."""
    line, counted = 1, 0
    for found in _QUERY.finditer(text):
        group = "inline" if found["inline"] else "block"
        line, counted = line + text.count("\n", counted, found.start(group)), found.start(group)
        yield _without_base_syntax(_numbered(found[group], line))


def file_mentions(
    run: EditRun, lines_using: Callable[[Lines], list[int]], in_ontology: bool
) -> Iterator[str]:
    """Each file with the lines that use the name."""
    queries = (name for name in run.names.others if name.endswith((".base", ".rq")))
    files = [run.root / system_name(name) for name in (CONFIG_NAME, _TYPES, *queries)]
    files = list(dict.fromkeys([*files, *run.settings.rules, *run.settings.checks]))
    for file in [Path(run.ontology.path)] * (in_ontology and bool(run.settings.ontology)) + files:
        try:
            lines = _numbered(read_text(file, "file")) if os.path.isfile(file) else []
        except Kg2rdfError as error:
            run.notices.append(str(error))
            continue
        lines = [(number, _COMMENT.sub("", line)) for number, line in lines]
        if numbers := lines_using(_without_base_syntax(lines) if file.suffix == ".base" else lines):
            yield listed([f"{shown_path(run, file)}:{number}" for number in numbers], more="more there")
