"""`doctor`: each part of the set-up, with the remedy for any that is wrong. Nothing is mended here."""

import contextlib
import filecmp
import os
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from kg2rdf.analysis.own_checks import own_checks
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.escaping import shell_command
from kg2rdf.base.git import NoRepository
from kg2rdf.base.paths import PathLike
from kg2rdf.base.profile import skill_ontologies
from kg2rdf.base.serve_settings import serve_settings
from kg2rdf.base.settings import CONFIG_NAME, Settings
from kg2rdf.base.text import count, listed
from kg2rdf.core.model import compile_model
from kg2rdf.core.notes.scan import scan
from kg2rdf.core.ontology.matches import chosen_notes
from kg2rdf.core.validation.findings import beyond_baseline
from kg2rdf.core.validation.selection import CodeSelection
from kg2rdf.session.cache.folder import cache_folder, locked
from kg2rdf.session.cache.outside import check_files
from kg2rdf.session.cache.stores import CacheStore
from kg2rdf.session.findings import read_shapes_to_run
from kg2rdf.session.own_queries import own_queries
from kg2rdf.session.validating import known_codes
from kg2rdf.session.vault import Vault
from kg2rdf.setup import hook_script
from kg2rdf.setup.hooks import HookFolder, blocks_colleagues, hook_fault, hook_folder, read_script
from kg2rdf.setup.starter import PROFILE_ADVICE, feature_tables

OK, FAILED, SKIPPED = "ok", "failed", "skipped"
Verdict = tuple[str, str, str]
"""A check's status, message and remedy."""


class Check(NamedTuple):
    name: str
    status: str
    """ok, failed or skipped."""
    message: str
    remedy: str


@dataclass(frozen=True)
class Checkup:
    checks: tuple[Check, ...]

    @property
    def ok(self) -> bool:
        return all(check.status != FAILED for check in self.checks)

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, "checks": [check._asdict() for check in self.checks]}


def _command(words: str, settings: Settings) -> str:
    here = Path(os.path.realpath(os.getcwd())) == settings.root
    return f"`{shell_command(*words.split(), *([] if here else ['--root', str(settings.root)]))}`"


def _obsidian(settings: Settings) -> Iterator[str]:
    """What Obsidian's settings set aside. They are another program's, so a fault in them fails nothing."""
    obsidian = settings.obsidian
    if obsidian.template_folders or obsidian.excluded:
        paths = scan(settings.root, settings.exclude).notes
        templates = count(sum(map(obsidian.is_template, paths)), "template")
        excluded = count(sum(map(obsidian.is_excluded, paths)), "excluded file")
        yield f"Obsidian's settings give {templates} and {excluded}."
    yield from obsidian.problems


def _own_queries(settings: Settings) -> Iterator[str]:
    if settings.rules or settings.checks:
        yield f"It names {count(len(settings.rules), 'rule')} and {count(len(settings.checks), 'check')}."
    yield from settings.on_unmatched("rules", "checks")


def _configuration(vault: Vault, settings: Settings) -> Verdict:
    for name, (_, defaults) in feature_tables().items():
        settings.table(name, defaults)
    serve_settings(settings)
    chosen_notes(settings)
    shapes = read_shapes_to_run(settings.shapes)
    check_files(settings.data)
    for own in own_queries(settings):
        own.read(settings)
    try:
        model = compile_model(settings)
    except Kg2rdfError as error:  # the next check reports one in the ontology or the axioms
        if Path(error.path or "") in (*settings.rules, *settings.shapes):
            raise
    else:
        CodeSelection(settings).skipped(known_codes(model, shapes))
        for check in own_checks(settings):
            check.verify(model.ontology, model.prefixes(settings.base))
    if settings.baseline:
        beyond_baseline([], settings.baseline)
    message = str(settings.config.path)
    if not os.path.lexists(settings.config.path):
        message = f"{settings.root} has no {CONFIG_NAME}, so the defaults apply."
    told = " ".join([*_own_queries(settings), *_obsidian(settings)])
    advice = PROFILE_ADVICE if not settings.profile and any(skill_ontologies(settings.root)) else ""
    return OK, f"{message.removesuffix('.')}. {told}" if told else message, advice


def _unused_ontologies(settings: Settings) -> str:
    """Copies in skill folders drift apart, and a file at the root hides them all."""
    used = settings.ontology
    others = [str(path) for path in skill_ontologies(settings.root) if used and not filecmp.cmp(path, used)]
    if not others:
        return ""
    return f"It differs from {listed(others)}. To use another, name it as `ontology` in {CONFIG_NAME}."


def _ontology(vault: Vault, settings: Settings) -> Verdict:
    ontology = compile_model(replace(settings, rules=(), shapes=())).ontology
    if ontology.problems:
        first, number = ontology.problems[0], count(len(ontology.problems), "problem")
        remedy = f"Mend the file. {_command('ontology check', settings)} lists its {number}."
        return FAILED, f"{ontology.path}:{first.line}: {first.message}", remedy
    size = f"{count(len(ontology.node_types), 'node type')} and {count(len(ontology.edges), 'edge type')}"
    return OK, f"{settings.ontology or 'The shipped one'}, with {size}.", _unused_ontologies(settings)


def _through_pre_commit(folder: HookFolder) -> Verdict | None:
    """The verdict, if the repository has the pre-commit program run the check."""
    config = read_script(folder.repository.top / ".pre-commit-config.yaml")
    if not any("kg2rdf" in line.partition("#")[0] for line in config.splitlines()):
        return None
    hook = folder.path / "pre-commit"
    if "hook-impl" in read_script(hook) and os.access(hook, os.X_OK):
        return OK, "Run by pre-commit, as .pre-commit-config.yaml says.", ""
    remedy = "Run `pre-commit install`."
    return FAILED, ".pre-commit-config.yaml names kg2rdf, but git does not run it.", remedy


def _hooks(vault: Vault, settings: Settings) -> Verdict:
    try:
        folder = hook_folder(settings.root)
    except NoRepository as error:
        return SKIPPED, error.message.removesuffix(" Run `git init` first."), ""
    if folder.ignored():
        return SKIPPED, f"The repository {folder.repository.top} ignores the vault.", ""
    remedy = f"Run {_command('hook install', settings)}."
    for name in hook_script.NAMES:
        if not folder.places(name) or (folder.shared and not folder.enabled()):
            return _through_pre_commit(folder) or (FAILED, f"The {name} hook is not installed.", remedy)
        if fault := hook_fault(folder, name):
            return FAILED, fault, remedy
    message = f"pre-commit and post-checkout are in {folder.path}."
    if blocks_colleagues(folder):
        message += f" They name one machine's Python, so whoever lacks kg2rdf cannot commit. {remedy}"
    return OK, message, ""


def _graph_cache(folder: Path, settings: Settings) -> Verdict:
    tempfile.TemporaryFile(dir=folder).close()
    state = folder / "state"
    if not state.exists():
        return OK, f"{folder} is empty. The next command fills it.", ""
    with locked(folder / "lock", 2), contextlib.closing(CacheStore(folder, settings)) as store:
        if store.state is not None:
            return OK, f"{folder}, with {count(len(store.state.stamps), 'note')}.", ""
        with open(state, "rb") as file:
            header = file.read(256)
    if header.startswith(b"kg2rdf cache ") and len(header) == 256 and store.fingerprint not in header:
        return OK, f"{folder} is out of date. The next command renews it.", ""
    return FAILED, f"{folder} is damaged.", f"Run {_command('validate', settings)}, which rebuilds it."


def _cache(vault: Vault, settings: Settings) -> Verdict:
    try:
        folder = cache_folder(settings)
        return _graph_cache(folder, settings) if folder else (SKIPPED, "Caching is off.", "")
    except TimeoutError:
        return SKIPPED, "Another command is using it.", ""
    except OSError as error:
        remedy = f"Make it a writable folder, or set cache_dir in {CONFIG_NAME}."
        return FAILED, f"{settings.cache_dir} cannot be used: {error.strerror}.", remedy


def _index(vault: Vault, settings: Settings) -> Verdict:
    from kg2rdf.search.database import index_path, index_problem

    if settings.cache_dir is None:
        return SKIPPED, "Caching is off.", ""
    if problem := index_problem(vault):
        message, _, remedy = problem.rpartition(". ")
        return FAILED, message + ".", remedy
    path = index_path(settings, None)
    return OK, str(path) if path and path.exists() else "Not built yet. The first search builds it.", ""


_CHECKS: dict[str, Callable[[Vault, Settings], Verdict]] = {
    "configuration": _configuration,
    "ontology": _ontology,
    "hooks": _hooks,
    "cache": _cache,
    "index": _index,
}


def _failure(name: str, error: Kg2rdfError) -> Check:
    return Check(name, FAILED, str(error), f"Mend {error.path}." if error.path else "")


def examine(open_vault: Callable[[], Vault]) -> Checkup:
    """A vault with a broken kg2rdf.toml cannot be opened, which is a verdict too."""
    try:
        vault = open_vault()
        settings = vault.session.settings()
    except Kg2rdfError as error:
        if Path(error.path or "").name != CONFIG_NAME:
            raise
        rest = (Check(name, SKIPPED, "The configuration comes first.", "") for name in list(_CHECKS)[1:])
        return Checkup((_failure("configuration", error), *rest))
    checks: list[Check] = []
    for name, check in _CHECKS.items():
        try:
            checks.append(Check(name, *check(vault, settings)))
        except Kg2rdfError as error:
            told = any(earlier.message == str(error) for earlier in checks)
            waiting = Check(name, SKIPPED, "Mend the above first.", "")
            checks.append(waiting if told else _failure(name, error))
    return Checkup(tuple(checks))


def doctor(vault: Vault | PathLike | None = None) -> Checkup:
    """Check the configuration, the ontology, the git hooks, the cache and the search index.

    Give the vault's folder rather than a Vault to have a broken kg2rdf.toml reported rather than raised.
    """
    return examine(lambda: vault if isinstance(vault, Vault) else Vault(vault))
