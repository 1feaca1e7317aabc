"""Reads every note and template of a vault, once."""

from dataclasses import dataclass

from kg2rdf.base import progress
from kg2rdf.base.obsidian import read_setting
from kg2rdf.base.settings import Settings
from kg2rdf.base.text import count
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Note, parse_note
from kg2rdf.schema.learning.samples import Sample, sample_of
from kg2rdf.schema.learning.templates import fill_in, template_sample
from kg2rdf.session.files import list_files


@dataclass(frozen=True)
class Survey:
    notes: list[Sample]
    """Those that count as evidence: no template, no excluded file and none that cannot be read."""
    templates: list[Sample]
    sources: dict[str, Note]
    """By path: those notes, the excluded files, and the templates as filled in."""
    names: Names
    declared: dict[str, str]
    """The type that Obsidian has for each property, by its key in lower case."""
    remarks: list[str]
    """What could not be read."""


def _left_out(paths: list[str], noun: str, remedy: str) -> list[str]:
    listed = "".join(f"\n  {path}" for path in paths[:5]) + "\n  …" * (len(paths) > 5)
    return [f"Left out {count(len(paths), noun)} that cannot be read. {remedy}{listed}"] if paths else []


def _excluded(number: int) -> list[str]:
    remedy = "`validate` checks those too, unless `exclude` in kg2rdf.toml lists them."
    return [f"Left out {count(number, 'note')} among Obsidian's excluded files.\n  {remedy}"] * bool(number)


def survey(settings: Settings) -> Survey:
    files, obsidian = list_files(settings, {}), settings.obsidian
    paths = sorted(files.stamps())
    notes, templates, sources, identities = [], [], {}, {}
    unread_notes, unread_templates, passed_over = [], [], 0
    for number, path in enumerate(paths):
        if number % 100 == 0:
            progress.step("Reading notes", number, len(paths))
        note = parse_note(path, files.load(path), settings.limits)
        identity = identities[path] = note.identity()
        if obsidian.is_template(path):
            if (note.text or not identity.unreadable) and (filled := fill_in(note, settings.limits)):
                sources[path] = filled
                templates.append(template_sample(filled))
            else:
                unread_templates.append(path)
        elif settings.passes_over(path):
            passed_over += 1
        elif identity.unreadable:
            unread_notes.append(path)
        else:
            sources[path] = note
            if not obsidian.is_excluded(path):
                notes.append(sample_of(note))
    problems = list(obsidian.problems)
    declared = read_setting(settings.root, ".obsidian/types.json", "types", dict, problems)
    remarks = [
        # The draft is the same wherever the vault is.
        *(problem.replace(str(settings.root), ".") for problem in problems),
        *(f"Left out {path}: {reason}." for path, reason in sorted(files.on_disk.warnings)),
        *_excluded(len(sources) - len(notes) - len(templates)),
        *[f"Left out {count(passed_over, 'note')} that the profile passes over."] * bool(passed_over),
        *_left_out(unread_notes, "note", "`kg2rdf validate` says why."),
        *_left_out(unread_templates, "template", "Even filled in, the frontmatter is not YAML."),
    ]
    kinds = {key.lower(): str(kind) for key, kind in declared.items()}
    return Survey(notes, templates, sources, Names(identities, files.on_disk.others), kinds, remarks)
