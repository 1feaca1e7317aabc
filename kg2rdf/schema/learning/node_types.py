"""Turns the signals into node types, and gives each note its types."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from kg2rdf.base.text import fold
from kg2rdf.core.notes.note import OWN_KEYS, name_of
from kg2rdf.core.ontology.model import Match, NodeType, Ontology
from kg2rdf.schema.learning.naming import class_for, is_no_type, is_short_name, key_is, plain_name
from kg2rdf.schema.learning.samples import Sample
from kg2rdf.schema.learning.signals import Signal, key_counts, template_words

_NEARLY_ALL = 0.95
_FRONT_PAGES = ("readme", "index", "_index")


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _own_folder(name: str, members: Sequence[Sample], held: Counter[str]) -> Match | None:
    """A folder that holds most of a type's notes and nothing else. It still types a note that loses its label."""
    folders = _folder_sizes(members)
    pure = [f for f, n in folders.items() if n == held[f] >= max(5, 0.8 * len(members)) and "*" not in f]
    named = [folder for folder in pure if name in plain_name(folder.rpartition("/")[2]) or len(members) >= 20]
    return Match(folder=(max(named, key=len),)) if named else None


def _folder_sizes(notes: Sequence[Sample]) -> Counter[str]:
    """How many of the notes are in each folder, or below it."""
    sizes: Counter[str] = Counter()
    for folder, held in Counter(_folder(note.path) for note in notes).items():
        while folder:
            sizes[folder] += held
            folder = _folder(folder)
    return sizes


def _front_pages(members: Sequence[Sample]) -> set[Sample]:
    """A README or a folder's own note, with few of the usual fields, is not one of the notes around it."""
    usual = set(usual_keys(members))
    return {
        note
        for note in members
        if len(usual.intersection(note.fields)) * 2 <= len(usual)
        and fold(name_of(note.path)) in (*_FRONT_PAGES, fold(_folder(note.path).rpartition("/")[2]))
    }


def usual_keys(notes: Sequence[Sample]) -> list[str]:
    return [key for key, n in key_counts(notes).most_common() if n >= 0.8 * len(notes)]


def _without_front_pages(match: Match, members: Sequence[Sample]) -> Match:
    usual, fronts = usual_keys(members), _front_pages(members)
    theirs = key_counts(fronts)
    telling = [key for key in usual if not theirs[key]][:3]
    others = set(members).difference(fronts)
    if (
        fronts
        and telling
        and not match.has
        and all(not note.fields.keys().isdisjoint(telling) for note in others)
    ):
        return replace(match, has=tuple(telling))
    return match


def from_signals(signals: Sequence[Signal], notes: Sequence[Sample]) -> dict[str, list[Match]]:
    """Each type's matches. A template gets the types whose labels it has."""
    found: dict[str, list[Match]] = {}
    held = _folder_sizes(notes)
    for signal in signals:
        for name, label in signal.labels.items():
            members = [sample for sample in label.samples if not sample.is_template]
            match = signal.match(name)
            if signal.part == "folder":
                found.setdefault(name, []).append(_without_front_pages(match, members))
            else:
                found.setdefault(name, []).extend(filter(None, (match, _own_folder(name, members, held))))
            for template in label.samples:
                template.types += (name,) * template.is_template
    return found


def _type_made(keys: Sequence[str], tags: Sequence[str], signals: Sequence[Signal]) -> str:
    """The type whose notes came from a template with these keys and tags: a Journal's from Daily."""
    for name, label in (pair for signal in signals for pair in signal.labels.items()):
        notes = [sample for sample in label.samples if not sample.is_template]
        tagged = sum(tags[0] in note.tags for note in notes) if tags else 0
        usual = set(usual_keys(notes)) - {"tags"}
        same_keys = len(usual.intersection(keys)) >= max(2, 0.8 * len(usual), 0.5 * len(keys))
        has_template = len(notes) < len(label.samples)
        if len(notes) > 1 and not has_template and (tagged >= 0.8 * len(notes) or same_keys):
            return name
    return ""


def from_templates(
    templates: Sequence[Sample], signals: Sequence[Signal], found: dict[str, list[Match]], known: Ontology
) -> None:
    """Add the types that a template alone attests: its name says what it makes, and a tag may agree."""
    for template in templates:
        if template.types or not (words := template_words(template)):
            continue
        name = "_".join(words)
        tags = [tag for tag in template.tags if {*map(plain_name, tag.split("/"))} <= {*words}]
        own = [key for key in template.fields if key != "tags" and not plain_name(key).startswith("creat")]
        if name in found or (name in known.node_types and known.node_types[name].match):
            template.types = (name,)
        elif made := _type_made(own, tags, signals):
            template.types = (made,)
        elif len(own) > 1 and not is_no_type(name) and name not in ("default", "note", "base"):
            found[name] = [Match(tag=(tags[0],))] if tags else []
            template.types = (name,)


def telling_keys(family: Sequence[Sample], outside: Sequence[Sample], times: int) -> tuple[str, ...]:
    """A few keys that no other note has, of which nearly every one of these has `times` or more."""
    theirs, chosen = key_counts(outside), list[str]()
    short = list(family)
    while len(chosen) < 3 and short:
        counts = key_counts(short)
        # Any new note may have a title or tags, so another key is better if it does nearly as well.
        worth = {key: n * (0.6 if key in OWN_KEYS else 1) for key, n in counts.items() if not theirs[key]}
        best = max((key for key in worth if key not in chosen), key=worth.__getitem__, default=None)
        if best is None or counts[best] < 3:
            break
        chosen.append(best)
        short = [note for note in short if len(note.fields.keys() & chosen) < times]
    return tuple(chosen) if len(short) <= 0.25 * len(family) else ()


def _common_name(family: Sequence[Sample]) -> str:
    """What to call notes that nothing labels. The vault's own folder is no guide, since a copy has another name."""
    shared = _folder_sizes(family)
    folders = sorted((f for f, n in shared.items() if n == len(family)), key=len, reverse=True)
    # A folder in the plural names what it holds. One such as `en-us` or `vault` does not.
    names = [name for folder in folders if (name := folder.rpartition("/")[2]).lower().endswith("s")]
    names = [name for name in names if not fold(name).endswith(plain_name(name).rpartition("_")[2])]
    prefixes = Counter(fold(name_of(note.path).partition("-")[0]) for note in family)
    for key, held in key_counts(family).items():
        if min(held, prefixes[fold(key)]) >= _NEARLY_ALL * len(family):  # `eip: 20` in eip-20.md
            names.append(key)
        elif held >= _NEARLY_ALL * len(family) and key_is("maybe_type", key):
            texts = {value.text for note in family for value in note.fields.get(key, ())}
            names += texts if len(texts) == 1 else []
    usable = (plain_name(name) for name in names if is_short_name(name))
    return next((name for name in usable if name and not is_no_type(name) and name != "default"), "note")


def _free(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name = f"any_{name}"
    return name


def common_parent(
    signal: Signal, samples: Sequence[Sample], types: dict[str, NodeType], known: Ontology
) -> NodeType | None:
    """A type above those that a property gives, so that a note which loses that property is still checked."""
    family = [sample for sample in signal.samples() if not sample.is_template]
    held = sum(signal.key in note.fields for note in family)
    if len(family) < 20 or len(signal.labels) < 2 or held < _NEARLY_ALL * len(family):
        return None
    labelled = set(signal.samples())
    outside = [sample for sample in samples if sample not in labelled and sample.fields]
    # A few unlabelled notes that are otherwise like the family are the very ones to catch.
    strays = {s for s in outside if not (s.types or s.is_template)}
    strays -= _front_pages([*family, *outside]) if strays else set()
    if len(strays) <= 0.02 * len(family):
        outside = [sample for sample in outside if sample not in strays]
    keys = telling_keys(family, outside, 2)
    if not keys or (signal.part == "tag" and any(signal.key in sample.fields for sample in outside)):
        return None
    name = _free(_common_name(family), {*known.node_types, *types})
    return NodeType(name, match=(Match(has=tuple(dict.fromkeys((signal.key, *keys)))),))


def for_the_rest(samples: Sequence[Sample], types: dict[str, NodeType], known: Ontology) -> NodeType | None:
    """One type for the notes that have none, if they share their fields."""
    notes = [sample for sample in samples if not sample.is_template]
    rest = [note for note in notes if note.fields and not note.types]
    if len(rest) < 5 or not usual_keys(rest):
        return None
    fronts = _front_pages(rest)
    rest = [note for note in rest if note not in fronts]
    name = _free(_common_name(rest), {*known.node_types, *types})
    if len(rest) == len(notes):
        return NodeType(name, match=(Match(folder=("**",)),))
    outside = [sample for sample in samples if sample.types or sample in fronts]
    keys = telling_keys(rest, outside, 2) or telling_keys(rest, outside, 1)
    return NodeType(name, match=(Match(has=keys),)) if keys else None


def node_type(name: str, matches: Sequence[Match], known: Ontology) -> NodeType:
    """A type that the ontology has already keeps its own mapping."""
    return NodeType(name, match=tuple(matches), broader=() if name in known.node_types else class_for(name))
