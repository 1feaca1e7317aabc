"""The queries in `queries/`: one a file, each with a header that documents it.

    # One line that says what it finds.
    #
    # As much more as it takes.
    #
    # @param name (note|edge|text|number|date) What it is.

A parameter is a variable with a `VALUES ?name { default }` block, so the file runs as it stands in
any SPARQL tool. A query in a folder is named `folder/name`.
"""

import functools
import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.files import shipped
from kg2rdf.base.text import read_text
from kg2rdf.core.store.sparql import QueryError, tables_in
from kg2rdf.core.store.tokens import form_of, origin_of, prologue_of, with_origin

_DIRECTIVE_LINE = re.compile(r"^#[^\S\n]*@([\w-]+)[^\S\n]*(.*)", re.MULTILINE)
_PARAMETER = re.compile(r"@param\s+(\w+)\s+\((note|edge|text|number|date)\)\s*(.*)")


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    description: str
    default: str | None
    """As the file writes it. None when it is UNDEF, which matches anything."""


@dataclass(frozen=True)
class NamedQuery:
    name: str
    text: str
    summary: str
    description: str
    parameters: tuple[Parameter, ...]
    directives: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """For each `# @word rest` of the header, the rests by word. Only `@computed` is in the description too."""

    @property
    def computed(self) -> list[str]:
        """The names in its `# @computed NAME` lines."""
        return [found[0] for rest in self._anywhere("computed") if (found := re.match(r"\w+", rest))]

    @property
    def settings(self) -> list[str]:
        """What follows each `# @setting`."""
        return self._anywhere("setting")

    def _anywhere(self, word: str) -> list[str]:
        """These change the answer, so they count below the header too."""
        return [rest.strip() for found, rest in _DIRECTIVE_LINE.findall(self.text) if found == word]

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "directives"}


def directive_lines(text: str) -> Iterator[tuple[int, str]]:
    """The number and the word of each `# @word` line, wherever it stands."""
    for number, line in enumerate(text.split("\n"), 1):
        if found := _DIRECTIVE_LINE.match(line.strip()):
            yield number, found[1]


def _header(text: str) -> list[str]:
    """The lines of comment before the query's first keyword, with an empty one for each other line there."""
    lines = [line.strip() for line in text.split("\n")]
    opening = list(itertools.takewhile(lambda line: line.startswith("#"), lines))
    if not any(line.startswith("#") for line in lines[len(opening) :]):
        return opening  # as in most queries, which are thus spared the tokeniser
    above = lines[: prologue_of(text).count("\n")] if form_of(text) else lines
    return [line if line.startswith("#") else "#" for line in above]


def opens_with_parameters(text: str) -> bool:
    """Only then are other parameters refused. Scripts give them to queries with a @param further down."""
    opening = itertools.takewhile(lambda line: line.startswith("#"), text.split("\n"))
    return any(_PARAMETER.fullmatch(line[1:].strip()) for line in opening)


def unread_parameters(text: str) -> Iterator[str]:
    """A notice for each `# @param` line that declares nothing."""
    header = _header(text)
    for number in (number for number, word in directive_lines(text) if word == "param"):
        if number > len(header):
            yield f"The @param in line {number} is only a comment. Put it above {form_of(text)}."
        elif not _PARAMETER.fullmatch(header[number - 1][1:].strip()):
            yield (
                f"The @param in line {number} is only a comment. Write `# @param NAME (KIND)`, "
                "where KIND is note, edge, text, number or date."
            )


def describe(name: str, text: str) -> NamedQuery:
    """Read the header of any query."""
    prose, parameters = [], []
    directives: dict[str, tuple[str, ...]] = {}
    for line in _header(text):
        if directive := _DIRECTIVE_LINE.fullmatch(line):
            directives[directive[1]] = (*directives.get(directive[1], ()), directive[2])
        if found := _PARAMETER.fullmatch(line[1:].strip()):
            blocks = (table for table in tables_in(text) if table.variables == [found[1]])
            default = next((table.content for table in blocks if not table.bracketed), "UNDEF")
            parameters.append(
                Parameter(found[1], found[2], found[3], None if default == "UNDEF" else default)
            )
        elif not directive or directive[1] == "computed":
            prose.append(line[1:].strip())
    text = with_origin(text, origin_of(text) or name or None)
    summary, _, description = "\n".join(prose).strip().partition("\n\n")
    return NamedQuery(
        name, text, " ".join(summary.split()), description.strip(), tuple(parameters), directives
    )


@functools.cache
def _files() -> dict[str, Path]:
    folder = shipped("queries")
    return {path.relative_to(folder).as_posix()[:-3]: path for path in folder.rglob("*.rq")}


def query_names() -> list[str]:
    return sorted(_files(), key=lambda name: ("/" in name, name))


def plain_name(name: str) -> str:
    """The form in which names compare: `-` and `_` are alike."""
    return name.removesuffix(".rq").replace("_", "-")


def no_such_query(name: str, own: Collection[str] = ()) -> QueryError:
    hint = did_you_mean(name, [*_files(), *own], 2) or " `kg2rdf query --list` shows the names."
    return QueryError(f'No query is called "{name}".{hint}')


def find_name(name: str) -> str | None:
    """The shipped query that `name` means."""
    wanted = plain_name(name)
    return next((known for known in _files() if known.replace("_", "-") == wanted), None)


@functools.cache
def named_query(name: str) -> NamedQuery:
    if (known := find_name(name)) is None:
        raise no_such_query(name)
    return describe(known, with_origin(read_text(path := _files()[known], "query"), str(path)))


@functools.cache
def package_query(package: str, name: str) -> str:
    """The text of `sparql/NAME.rq` in one of kg2rdf's packages: a query for its own use, and not a user's."""
    path = Path(__file__).parents[2] / package / "sparql" / f"{name}.rq"
    return with_origin(read_text(path, "query"), str(path))
