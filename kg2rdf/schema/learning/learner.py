"""`ontology learn`: the draft as the text of a file, and where it goes."""

import contextlib
import os
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import write_output
from kg2rdf.base.jsonform import json_object
from kg2rdf.base.paths import PathLike
from kg2rdf.base.settings import ONTOLOGY_NAME, Settings
from kg2rdf.base.text import count, read_text
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.schema.learning.drafting import SchemaDraft, draft_schema
from kg2rdf.schema.learning.drift import Drift
from kg2rdf.schema.learning.survey import Survey, survey
from kg2rdf.schema.yaml_text import ontology_text

if TYPE_CHECKING:
    from kg2rdf.session.vault import Vault

_MOST_DRIFT = 40


@dataclass(frozen=True)
class LearnedSchema:
    text: str
    """The draft, in YAML, with its evidence and the drift as comments."""
    notes: int
    """How many it was learned from."""
    types: Mapping[str, int]
    """Each type in the draft, with its number of notes."""
    fields: tuple[str, ...]
    """The keys that it has a rule for."""
    drift: tuple[Drift, ...]
    remarks: tuple[str, ...]
    """What was left out, and why."""
    uses_kg: bool
    """Whether any note has a `kg` block or `relationships`."""
    adds_to: Path | None = None
    """The vault's own ontology, if the draft holds only additions to it."""
    output: Path | None = None

    def to_json(self) -> dict[str, Any]:
        paths = {"adds_to": self.adds_to, "output": self.output}
        report = json_object(self, "text", "notes", "types", "fields", "drift", "remarks")
        return report | {key: path and str(path) for key, path in paths.items()}


def _says_nothing(path: Path) -> bool:
    """Whether an ontology is the copy that a plain `init` writes, or the empty file that a shell's `>` leaves."""
    if not (text := read_text(path, "ontology")).strip():
        return True
    own, shipped = (
        replace(found, path="", version="") for found in (read_ontology(path, text), read_ontology())
    )
    return own == shipped


def _header(found: Survey, draft: SchemaDraft, adds_to: Path | None) -> str:
    sources = count(len(found.notes), "note") + f" and {count(len(found.templates), 'template')}" * bool(
        found.templates
    )
    ways = [f"`{s.key}`" if s.part == "field" else f"{s.part}s" for s in draft.signals]
    text = f"Drafted by `kg2rdf ontology learn` from {sources}."
    text += f" Types go by {', then '.join(dict.fromkeys(ways))}." * bool(ways)
    if not (draft.ontology.fields or draft.ontology.node_types):
        text += (
            f" They show nothing that {adds_to.name} lacks." if adds_to else " They show no types or fields."
        )
    elif adds_to:
        text += (
            f" These are additions to {adds_to.name}, and not a whole ontology:"
            " copy each entry that you want to the same place in that file."
        )
    else:
        text += " Each comment gives the evidence. Delete a rule that you do not want, and tighten the rest."
    return "\n".join([textwrap.fill(text, 110), *found.remarks])


def _footer(drift: list[Drift]) -> str:
    if not drift:
        return ""
    lines = [f"  {item}" for item in drift[:_MOST_DRIFT]]
    more = [f"  and {len(drift) - _MOST_DRIFT:,} more, which --json lists"] * (len(drift) > _MOST_DRIFT)
    return "\n".join(
        ["Drift: these seem to be spellings of one another. To mend one, run it in the vault.", *lines, *more]
    )


def learn_from(settings: Settings) -> LearnedSchema:
    own = settings.ontology
    adds_to = own if own and not _says_nothing(own) else None
    found = survey(settings)
    draft = draft_schema(found, read_ontology(adds_to), settings)
    text = ontology_text(
        replace(draft.ontology, version="" if adds_to else "1"),
        extends=not adds_to,
        header=_header(found, draft, adds_to),
        footer=_footer(draft.drift),
        comments=draft.comments,
    )
    fields = tuple(sorted({rule.name for rule in draft.ontology.all_fields()}))
    uses_kg = any("kg" in n.frontmatter or "relationships" in n.frontmatter for n in found.sources.values())
    remarks = tuple(found.remarks)
    return LearnedSchema(
        text, len(found.notes), draft.sizes, fields, tuple(draft.drift), remarks, uses_kg, adds_to
    )


def learn(vault: "Vault", output: PathLike | None = None) -> LearnedSchema:
    """Draft a schema from the notes. With `output`, also write it to that file, which must be new.

    Beside an ontology of the vault's own, the draft holds only additions to that.
    """
    path = None if output is None else Path(os.path.abspath(os.path.expanduser(output)))
    if path and (path.is_file() or (path.is_symlink() and not path.exists())):
        remedy = "Give another name, and copy what you want from that file."
        with contextlib.suppress(Kg2rdfError):
            if path.name == ONTOLOGY_NAME and _says_nothing(path):
                remedy = "It adds nothing to the shipped ontology, so you may delete it and run this again."
        raise Kg2rdfError(f"It exists already, and is not overwritten. {remedy}", path)
    learned = learn_from(vault.session.settings())
    if path:
        write_output(path, learned.text.encode("utf-8", "replace"))
    return replace(learned, output=path)
