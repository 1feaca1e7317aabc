"""`init`: a configuration and an ontology to edit."""

import dataclasses
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import made_if_used, shipped
from kg2rdf.base.paths import PathLike
from kg2rdf.base.profile import KNOWLEDGE_GRAPH, skill_ontologies
from kg2rdf.base.settings import CONFIG_NAME, ONTOLOGY_NAME, Limits, Settings, find_root, load_settings
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.session.writer import Change, write_all

if TYPE_CHECKING:
    from kg2rdf.schema import LearnedSchema

_THEIRS = "This vault has ProfSynapse's knowledge-graph skill"
PROFILE_ADVICE = (
    f'{_THEIRS}. For the results of its scripts, set profile = "{KNOWLEDGE_GRAPH}" in {CONFIG_NAME}.'
)
_PROFILE_WRITTEN = f'{_THEIRS}, so {CONFIG_NAME} sets profile = "{KNOWLEDGE_GRAPH}".'


@dataclass(frozen=True)
class InitResult:
    root: Path
    created: tuple[str, ...]
    kept: tuple[str, ...]
    """Files that were there already."""
    diff: str
    dry_run: bool
    learned: "LearnedSchema | None" = None
    """The draft, with `learn`. It was written only if the ontology is among `created`."""
    advice: tuple[str, ...] = ()
    """What was chosen for this vault, and what could not be done without overwriting a file."""

    def to_json(self) -> dict[str, Any]:
        report: dict[str, Any] = {
            "root": str(self.root),
            "created": list(self.created),
            "kept": list(self.kept),
        }
        if self.learned:
            report["learned"] = self.learned.to_json()
        if self.learned or self.advice:
            report["advice"] = list(self.advice)
        return report | {"dry_run": self.dry_run} | ({"diff": self.diff} if self.dry_run else {})


def _line(key: str, value: object) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False)}".replace("\x7f", "\\u007f")


def feature_tables(profile: str = "") -> dict[str, tuple[str, Any]]:
    """The tables of kg2rdf.toml that belong to features: what each is for, and a dataclass of its defaults."""
    from kg2rdf.analysis.settings import AnalyzeSettings, GraphSettings
    from kg2rdf.paper.thresholds import Thresholds
    from kg2rdf.search.settings import default_settings

    alike = "How alike causes and effects must be for `kg2rdf analyze` to compare them."
    model = "Search: a model for --semantic, the language if it is misjudged, and other kinds of file."
    return {
        "graph": ("The folders and fields that `kg2rdf graph` goes by.", GraphSettings()),
        "analyze": (alike, AnalyzeSettings()),
        "search": (model, default_settings(profile)),
        "paper": ("The thresholds of `kg2rdf paper`.", Thresholds()),
    }


def _config_text(given: Mapping[str, object]) -> str:
    """starter.toml with the `given` settings filled in, and then the tables with their defaults."""
    text = Path(__file__).with_name("starter.toml").read_text(encoding="utf-8")
    text = re.sub(r"(?m)^# (\w+) = .*", lambda m: _line(m[1], given[m[1]]) if m[1] in given else m[0], text)
    tables: dict[str, tuple[str, Any]] = {
        "limits": ("What is larger than this is reported and not read.", Limits())
    }
    tables |= feature_tables(str(given.get("profile", "")))
    for name, (meaning, defaults) in tables.items():
        lines = "".join(f"# {_line(key, value)}\n" for key, value in dataclasses.asdict(defaults).items())
        text += f"\n## {meaning}\n[{name}]\n{lines}"
    return text + "\n## The defaults of `kg2rdf serve`, such as:\n[serve]\n# port = 8080\n"


def _advice(learned: "LearnedSchema", settings: Settings, kept: Sequence[str]) -> Iterator[str]:
    if own := settings.ontology:
        unwritten = (
            f"The learned schema was not written, since {os.path.relpath(own, settings.root)} is there."
        )
        if not learned.adds_to and own == settings.root / ONTOLOGY_NAME:
            yield f"{unwritten} It adds nothing to the shipped one: delete it, and run this again."
        elif learned.types or learned.fields:
            yield f"{unwritten} `kg2rdf ontology learn` prints what could be added to it."
    if CONFIG_NAME in kept and not learned.uses_kg and "link_as_field" not in settings.config.data:
        yield f"For `kg2rdf link` to write plain properties, set link_as_field = true in {CONFIG_NAME}."


def init(
    root: PathLike | None = None,
    *,
    ontology: PathLike | None = None,
    base: str | None = None,
    exclude: Sequence[str] = (),
    dry_run: bool = False,
    learn: bool = False,
) -> InitResult:
    """Write kg2rdf.toml and a copy of the shipped ontology, making the folder if need be. Nothing is overwritten.

    `ontology`, `base` and `exclude` become settings. A vault that has an ontology gets no second one.
    With `learn`, the ontology is drafted from the notes, and extends the shipped one.
    """
    folder = Path(os.path.abspath(os.path.expanduser(root))) if root is not None else find_root()
    with made_if_used(folder):
        settings = load_settings(folder, ontology=ontology, base=base, exclude=exclude)
        folder = settings.root
        given: dict[str, object] = {"base": base} if base else {}
        if exclude:
            given["exclude"] = [exclude] if isinstance(exclude, str) else list(exclude)
        if ontology and (own := settings.ontology):
            read_ontology(own)
            given["ontology"] = (own.relative_to(folder) if own.is_relative_to(folder) else own).as_posix()
        learned = None
        if learn:
            from kg2rdf.schema.learning.learner import learn_from

            learned = learn_from(settings)
        plain = {"link_as_field": True} if learned and not learned.uses_kg else {}
        profile = {"profile": KNOWLEDGE_GRAPH} if any(skill_ontologies(folder)) else {}
        files = {CONFIG_NAME: _config_text(given | plain | profile).encode(errors="replace")}
        if settings.ontology in (None, folder / ONTOLOGY_NAME):
            ours = shipped("ontology", ONTOLOGY_NAME)
            files[ONTOLOGY_NAME] = learned.text.encode(errors="replace") if learned else ours.read_bytes()
        kept = [name for name in files if os.path.lexists(folder / name)]
        as_asked = (_config_text(given | profile), _config_text(given | profile | {"link_as_field": True}))
        if given and CONFIG_NAME in kept and settings.config.text not in as_asked:
            message = f"It exists already, and is not overwritten. Set {' and '.join(given)} in it yourself."
            raise Kg2rdfError(message, folder / CONFIG_NAME)
        changes = [Change(name, None, data) for name, data in files.items() if name not in kept]
        for refusal in write_all(folder, changes, dry_run=dry_run):
            raise Kg2rdfError(refusal.message, folder / (refusal.path or ""))
    diff = "".join(change.diff() for change in changes)
    advice = tuple(_advice(learned, settings, kept)) if learned else ()
    if profile and not settings.profile:
        advice += (PROFILE_ADVICE if CONFIG_NAME in kept else _PROFILE_WRITTEN,)
    created = tuple(change.path for change in changes)
    return InitResult(folder, created, tuple(kept), diff, dry_run, learned, advice)
