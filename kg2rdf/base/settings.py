"""Where the vault is, and its settings from `kg2rdf.toml` and the caller."""

import contextlib
import dataclasses
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.globs import files_named, list_disk
from kg2rdf.base.obsidian import ObsidianSettings, read_obsidian_settings
from kg2rdf.base.profile import KNOWLEDGE_GRAPH, passes_over, skill_ontologies
from kg2rdf.base.terms import DEFAULT_BASE
from kg2rdf.base.text import read_text, system_name

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

CONFIG_NAME = "kg2rdf.toml"
ONTOLOGY_NAME = "edge-ontology.yaml"
ENGINES = ("fast", "reference")
_FEATURE_TABLES = ("analyze", "graph", "search", "paper", "serve", "publish")
_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\s<>"{}|\\^`]*')
_PATH_HINT = "In a path, use / or 'single quotes'."

Table = TypeVar("Table", bound="DataclassInstance")


@dataclass(frozen=True)
class Limits:
    note_bytes: int = 20 * 1024 * 1024
    frontmatter_bytes: int = 1024 * 1024
    nesting: int = 64
    alias_nodes: int = 10_000
    transitive_pairs: int = 1_000_000
    rule_triples: int = 1_000_000
    rule_rounds: int = 100


@dataclass
class _TopLevel:
    profile: str = ""
    ontology: str = ""
    base: str = DEFAULT_BASE
    engine: str = "fast"
    exclude: tuple[str, ...] = ()
    cache: bool = True
    no_cache: bool = False
    cache_dir: str = ""
    axioms: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    shapes: tuple[str, ...] = ()
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    links: bool = False
    strict: bool = False
    baseline: str = ""
    link_as_field: bool = False
    context: str = ""
    data: tuple[str, ...] = ()


@dataclass(frozen=True)
class ContextSetting:
    """A JSON-LD context, and the notes that are read under it."""

    file: Path
    match: Any = None
    """As kg2rdf.toml has it. None is every note."""


@dataclass(frozen=True)
class QueryFiles:
    """One entry of `rules` or `checks`, and the files that it names."""

    key: str
    written: str
    files: tuple[Path, ...] = ()


@dataclass(frozen=True)
class ConfigFile:
    """`kg2rdf.toml`, kept with its text so that an error can name the line."""

    path: Path
    text: str = ""
    data: Mapping[str, Any] = field(default_factory=dict)

    def error(self, message: str, key: str) -> Kg2rdfError:
        spelled = re.escape(key).replace("_", "[_-]")
        found = re.search(rf"""^[ \t]*[\["']*{spelled}["']?[ \t]*[=\].]""", self.text, re.MULTILINE)
        return Kg2rdfError(message, self.path, self.text.count("\n", 0, found.start()) + 1 if found else None)

    def error_at_entry(self, message: str, key: str, entry: str) -> Kg2rdfError:
        """About one entry of a list, which may take several lines."""
        first = self.error(message, key).line or 1
        lines = enumerate(self.text.split("\n")[first - 1 :], first)
        quoted = (number for number, line in lines if f'"{entry}"' in line or f"'{entry}'" in line)
        return Kg2rdfError(message, self.path, next(quoted, first))

    def section(self, name: str) -> Mapping[str, Any]:
        values = self.data.get(name, {})
        if not isinstance(values, dict):
            raise self.error(f'"{name}" must be a table. Write [{name}] on a line of its own.', name)
        return values

    def fill(self, defaults: Table, values: Mapping[str, Any], others: Sequence[str] = ()) -> Table:
        """`defaults` with these values, each of which must have its default's type."""
        known = [item.name for item in dataclasses.fields(defaults)]
        changes = {}
        for written, value in values.items():
            key = written.replace("-", "_")
            if key in others:
                continue
            if key not in known:
                listed = f" The settings are: {', '.join(known)}."
                if isinstance(value, str) and "edge_keys" in others:
                    listed += " A field that stands for an edge type goes under [edge_keys]."
                hint = did_you_mean(key, [*known, *others]) or listed
                raise self.error(f'Unknown setting "{written}".{hint}', written)
            changes[key] = self._like(getattr(defaults, key), value, written)
        return dataclasses.replace(defaults, **changes)

    def _like(self, default: object, value: Any, key: str) -> object:
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and re.search(r"[\x00-\x1f]", text):  # "notes\templates" holds a tab
                raise self.error(f'"{key}" holds a backslash escape. {_PATH_HINT}', key)
        if isinstance(default, tuple):
            items = [value] if isinstance(value, str) else value
            if isinstance(items, list) and all(isinstance(item, str) for item in items):
                return tuple(items)
        fits = type(value) is type(default) or (type(default) is float and type(value) is int)
        if fits and (isinstance(value, str) or value >= 0):
            return value
        kinds = {tuple: "a list of strings", str: "a string", bool: "true or false", int: "a whole number"}
        kind = kinds.get(type(default), "a number") + (", 0 or more" if type(default) in (int, float) else "")
        raise self.error(f'"{key}" must be {kind}.', key)


@dataclass(frozen=True)
class Settings:
    root: Path
    config: ConfigFile
    ontology: Path | None = None
    base: str = DEFAULT_BASE
    engine: str = "fast"
    exclude: tuple[str, ...] = ()
    cache_dir: Path | None = None
    """The folder that holds every vault's cache, or None to work in memory."""
    axioms: tuple[Path, ...] = ()
    shapes: tuple[Path, ...] = ()
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    links: bool = False
    strict: bool = False
    baseline: Path | None = None
    edge_keys: Mapping[str, str] = field(default_factory=dict)
    limits: Limits = Limits()
    link_as_field: bool = False
    obsidian: ObsidianSettings = ObsidianSettings()  # noqa: RUF009
    contexts: tuple[ContextSetting, ...] = ()
    """A note is read under the last that matches it."""
    data: tuple[Path, ...] = ()
    """RDF files from outside the vault."""
    rules: tuple[Path, ...] = ()
    checks: tuple[Path, ...] = ()
    """The user's own queries: CONSTRUCTs that infer, and SELECTs that find conflicts."""
    query_files: tuple[QueryFiles, ...] = ()
    """Where those two come from."""
    profile: str = ""
    """The other tool whose results to give, where they differ from kg2rdf's own."""

    def with_query_files(self, find: Callable[[str], Iterable[Path]]) -> "Settings":
        """The same, with the files that `find` gives for each entry of `rules` and `checks`."""
        entries = tuple(dataclasses.replace(one, files=tuple(find(one.written))) for one in self.query_files)
        rules, checks = (
            tuple(dict.fromkeys(file for one in entries if one.key == key for file in one.files))
            for key in ("rules", "checks")
        )
        return dataclasses.replace(self, rules=rules, checks=checks, query_files=entries)

    def require_file(self, key: str, path: Path) -> None:
        """Raises at the line of `rules` or `checks` that names this file, unless it is there."""
        if not os.path.isfile(path):
            written = next((one.written for one in self.query_files if path in one.files), path.name)
            others = list_disk(path.parent) or {}
            what = "is not a file" if os.path.lexists(path) else "does not exist"
            hint = did_you_mean(path.name, others.keys() - {path.name})
            remedy = hint or " Correct the path, which starts at the root, or remove it."
            shown = path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else written
            raise self.config.error_at_entry(f'"{shown}", under `{key}`, {what}.{remedy}', key, written)

    def on_unmatched(self, *keys: str) -> list[str]:
        """A notice for each pattern or folder under these keys that gives no file."""
        found = []
        for one in self.query_files:
            if one.key in keys and not one.files:
                line = self.config.error_at_entry("", one.key, one.written).line
                what = f'"{one.written}", under `{one.key}`, gives no query file'
                found.append(f"{CONFIG_NAME}:{line}: {what}. Paths start at the root.")
        return found

    def passes_over(self, path: str) -> bool:
        return passes_over(self.profile, path)

    def is_unchecked(self, path: str) -> bool:
        """Whether this note gets no findings and has no typed edges."""
        return self.obsidian.is_template(path) or passes_over(self.profile, path)

    @property
    def type_field(self) -> str:
        """It stands under `[graph]`, whose commands report a bad value, but every command goes by it."""
        table = self.config.data.get("graph")
        name = table.get("type_field", table.get("type-field")) if isinstance(table, dict) else None
        return name if isinstance(name, str) else "type"

    def table(self, name: str, defaults: Table) -> Table:
        """A feature's own table, such as `[graph]`, laid over a dataclass of its defaults."""
        return self.config.fill(defaults, self.config.section(name))


def find_root(path: Path | None = None) -> Path:
    """The vault that `path`, or the working directory, belongs to."""
    here = Path.cwd()
    start = Path(os.path.abspath(path)) if path else here
    for folder in (start, *start.parents):
        if os.path.isdir(folder / ".obsidian") or os.path.isfile(folder / CONFIG_NAME):
            return folder
    if start.is_relative_to(here) or not os.path.exists(start):
        return here
    return start if start.is_dir() else start.parent


def _system_cache() -> str:
    import platformdirs

    return platformdirs.user_cache_dir("kg2rdf", appauthor=False)


def _read_config(path: Path) -> ConfigFile:
    if not os.path.lexists(path):
        return ConfigFile(path)
    import tomllib

    text = read_text(path, "configuration")
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.search(r" \(at line (\d+), column \d+\)", str(error))
        reason = str(error).replace(found[0], "") if found else str(error)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        written = "".join(text.split("\n")[line - 1 : line])
        hint = _PATH_HINT if "\\" in written else "Mend that line."
        if re.search("[“”‘’„]", written):
            hint = 'Use straight quotes: ".'
        elif "\xa0" in written:
            hint = "The line has a no-break space. Type an ordinary one."
        raise Kg2rdfError(f"This is not valid TOML: {reason}. {hint}", path, line) from None
    return ConfigFile(path, text, {key.replace("-", "_"): value for key, value in data.items()})


def _base_problem(base: str) -> str | None:
    import pyoxigraph

    with contextlib.suppress(ValueError):
        if _IRI.fullmatch(base) and pyoxigraph.NamedNode(base + "a:b"):
            return None
    return f'The base "{base}" cannot start an IRI. End it in / or #, as in https://example.org/notes/.'


def _context_tables(config: ConfigFile) -> list[dict[str, Any]]:
    tables = config.data.get("contexts", [])
    for table in tables if isinstance(tables, list) else [None]:
        if not (
            isinstance(table, dict) and table.keys() == {"file", "match"} and isinstance(table["file"], str)
        ):
            example = 'file = "subjects/context.jsonld" and match = {folder = "subjects"}'
            raise config.error(f"Each [[contexts]] takes two lines, such as {example}.", "contexts")
    return list(tables)


def load_settings(
    root: str | os.PathLike[str] | None = None,
    *,
    ontology: str | os.PathLike[str] | None = None,
    base: str | None = None,
    engine: str | None = None,
    exclude: Sequence[str] = (),
    cache: bool | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
    data: Sequence[Path] = (),
    other_ontologies: Callable[[Path], Iterator[Path]] = skill_ontologies,
) -> Settings:
    """The settings of the vault at `root`. An argument wins over `kg2rdf.toml`; `exclude` and `data` add to it.

    A vault that names no ontology and has none at its root gets the first of its `other_ontologies`.
    """
    given_root = find_root() if root is None else os.path.expanduser(system_name(os.fspath(root)))
    folder = Path(os.path.realpath(given_root))
    if not os.path.isdir(folder):
        what = "is not a folder" if os.path.exists(folder) else "does not exist"
        raise Kg2rdfError(f"The vault root {what}. Give the folder that holds the notes.", root)
    config = _read_config(folder / CONFIG_NAME)
    top = config.fill(_TopLevel(), config.data, (*_FEATURE_TABLES, "limits", "edge_keys", "contexts"))

    def in_vault(name: str) -> Path:
        return folder / os.path.expanduser(system_name(name.replace("\\", "/")))

    for key, given, problem in (
        ("base", base, _base_problem(top.base if base is None else base)),
        ("engine", engine, None if (engine or top.engine) in ENGINES else "The engine is fast or reference."),
        (
            "profile",
            None,
            None if top.profile in ("", KNOWLEDGE_GRAPH) else f'The only profile is "{KNOWLEDGE_GRAPH}".',
        ),
    ):
        if problem:
            raise config.error(problem, key) if given is None else Kg2rdfError(problem)
    edge_keys = config.section("edge_keys")
    for key, edge in edge_keys.items():
        if not isinstance(edge, str):
            raise config.error(f'"{key}" must name an edge type, as in up = "part_of".', key)

    own: Path | None = user_file(ontology, folder) if ontology else in_vault(top.ontology or ONTOLOGY_NAME)
    if not (ontology or top.ontology or (folder / ONTOLOGY_NAME).exists()):
        own = next(other_ontologies(folder), None)
    cache_dir = cache_dir or os.environ.get("KG2RDF_CACHE_DIR") or (top.cache_dir and in_vault(top.cache_dir))
    cached = top.cache and not top.no_cache if cache is None else cache
    return Settings(
        root=folder,
        config=config,
        ontology=own,
        base=base or top.base,
        engine=engine or top.engine,
        exclude=(*top.exclude, *([exclude] if isinstance(exclude, str) else exclude)),
        cache_dir=Path(os.path.abspath(os.path.expanduser(cache_dir or _system_cache()))) if cached else None,
        axioms=tuple(map(in_vault, top.axioms)),
        shapes=tuple(map(in_vault, top.shapes)),
        select=top.select,
        ignore=top.ignore,
        links=top.links,
        strict=top.strict,
        baseline=in_vault(top.baseline) if top.baseline else None,
        edge_keys=edge_keys,
        limits=config.fill(Limits(), config.section("limits")),
        profile=top.profile,
        link_as_field=top.link_as_field,
        obsidian=read_obsidian_settings(folder),
        contexts=(
            *[ContextSetting(in_vault(top.context))] * bool(top.context),
            *(ContextSetting(in_vault(table["file"]), table["match"]) for table in _context_tables(config)),
        ),
        data=tuple(dict.fromkeys([*map(in_vault, top.data), *data])),
        query_files=tuple(
            QueryFiles(key, written)
            for key in ("rules", "checks")
            for written in getattr(top, key)
            if written
        ),
    ).with_query_files(lambda written: files_named(folder, written))


def user_file(name: str | os.PathLike[str], root: Path) -> Path:
    """A file named by an option: from the working directory, or failing that from the root."""
    name = system_name(os.fspath(name))
    path = Path(os.path.abspath(os.path.expanduser(name)))
    return root / name if not os.path.exists(path) and os.path.exists(root / name) else path
