"""What the hooks run: validating the vault as it would be committed, and warming the caches."""

import contextlib
import dataclasses
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.git import Repository, Tree, repository_of
from kg2rdf.base.paths import PathLike, as_list, is_note
from kg2rdf.base.settings import Settings
from kg2rdf.core.validation.findings import Finding
from kg2rdf.session.mirror import Mirror, open_mirror, overrides_of
from kg2rdf.session.session import Session
from kg2rdf.session.vault import Vault, vault_over

_UNREADABLE = "KG002"


@dataclass(frozen=True)
class StagedResult:
    notes: tuple[str, ...] = ()
    """The staged notes, by path from the root."""
    findings: tuple[Finding, ...] = ()
    """Those in staged notes, and those elsewhere that the commit would cause and that block it."""
    blocking: tuple[Finding, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.blocking

    def to_json(self) -> dict[str, Any]:
        blocking = set(self.blocking)
        findings = [finding.to_json() | {"blocking": finding in blocking} for finding in self.findings]
        return {"passed": self.passed, "notes": list(self.notes), "findings": findings}


class _TreeValidator:
    """Validates a vault as any git tree has it."""

    def __init__(self, mirror: Mirror, overrides: dict[str, Any], cache_dir: Path | None):
        self.mirror, self.overrides, self.cache_dir = mirror, overrides, cache_dir
        self.settings: Settings
        self.session = Session(lambda: self.settings)

    def findings(self, tree: Tree, with_store: bool = False) -> list[Finding]:
        """`with_store` has the cache's store written now, which validation alone may put off."""
        try:
            checked_out = self.mirror.check_out(tree, self.overrides)
            self.settings = dataclasses.replace(checked_out, cache_dir=self.cache_dir)
            if with_store:
                self.session.read(lambda snapshot: None)
            return vault_over(self.session).validate() if any(map(is_note, self.mirror.files)) else []
        except Kg2rdfError as error:
            raise self.mirror.about_working_copy(error) from None


@contextlib.contextmanager
def _validator(settings: Settings, repository: Repository) -> Iterator[_TreeValidator]:
    with open_mirror(settings, repository, "staged") as (mirror, is_cached):
        yield _TreeValidator(mirror, overrides_of(settings), settings.cache_dir if is_cached else None)


def _new_since_head(findings: list[Finding], validator: _TreeValidator) -> list[Finding]:
    """Those that the last commit does not have."""
    repository = validator.mirror.repository
    try:
        earlier = validator.findings(repository.tree("HEAD") if repository.resolve("HEAD") else {})
    except Kg2rdfError:  # this commit mends the configuration or the ontology
        return []
    # These notes are the same in both versions, so a line says which finding it is.
    known = {(old.code, old.path, old.line) for old in earlier}
    return [finding for finding in findings if (finding.code, finding.path, finding.line) not in known]


def validate_staged(
    vault: Vault, paths: PathLike | Sequence[PathLike] = (), *, strict: bool = False
) -> StagedResult:
    """Validate the vault as git's index has it, whatever the working copy says.

    An error or KG002 in a staged note blocks, and so does an error that the commit would cause in another.
    `paths`, taken from the root, count as staged even if they have not changed.
    """
    settings = vault.session.settings()
    repository = repository_of(settings.root)
    named = (repository.path_of(settings.root / path) for path in as_list(paths))
    changed = {*repository.changed(), *filter(None, named)}
    prefix = posixpath.join(repository.path_of(settings.root) or "", "")
    inside = {path[len(prefix) :] for path in changed if path.startswith(prefix)}
    files = (settings.ontology, settings.baseline, *settings.shapes, *settings.axioms, *settings.data)
    files += tuple(context.file for context in settings.contexts)
    files += settings.rules
    # A rule that this commit deletes is in no list.
    touched = inside or (settings.query_files and any(path.endswith(".rq") for path in changed))
    if not touched and changed.isdisjoint(repository.path_of(file) for file in files if file):
        return StagedResult()

    tree = repository.staged()
    with _validator(settings, repository) as validator:
        findings = validator.findings(tree)
        strict = strict or validator.settings.strict
        errors = [finding for finding in findings if strict or finding.severity == "ERROR"]
        elsewhere = [finding for finding in errors if finding.path not in inside]
        caused = set(_new_since_head(elsewhere, validator) if elsewhere else ())
    shown = [finding for finding in findings if finding.path in inside or finding in caused]
    return StagedResult(
        tuple(sorted(path for path in inside if is_note(path) and prefix + path in tree)),
        tuple(shown),
        tuple(item for item in shown if strict or item.severity == "ERROR" or item.code == _UNREADABLE),
    )


def warm(vault: Vault) -> None:
    """Bring the graph, the search index and the hook's copy of the vault up to date."""
    from kg2rdf.search import index

    settings = vault.session.settings()
    if settings.cache_dir is not None:
        vault.session.read(lambda snapshot: None)
        index(vault)
        repository = repository_of(settings.root)
        with _validator(settings, repository) as validator:
            validator.findings(repository.staged(), with_store=True)
