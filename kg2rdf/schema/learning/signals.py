"""Chooses what tells a vault's types apart: a property, tags or folders.

A signal is good if knowing a note's label says which fields it has. A usual name for the key, or for the
labels, lowers the evidence that is asked of it.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from kg2rdf.base.text import fold
from kg2rdf.core.notes.note import ALIAS_KEYS, TAG_KEYS, name_of
from kg2rdf.core.ontology.model import Match
from kg2rdf.schema.learning.naming import is_no_type, is_short_name, is_usual_type, key_is, plain_name
from kg2rdf.schema.learning.samples import Sample

_PRIORS = {"type": 0.5, "maybe_type": 0.2, "folder": 0.1, "tag": 0.05, "other": 0.0}
_LEAST_EXPLAINED = {"type": -math.inf, "maybe_type": 0.1, "folder": 0.1, "tag": 0.15, "other": 0.35}
_SHARED_FIELD_COST = 0.15
"""Counted for each field of each note, so that notes which differ in one field of ten are not two types."""
_MOST_LABELS = 200


@dataclass
class Label:
    written: dict[str, None] = field(default_factory=dict)
    """Its spellings, or the paths of its folders."""
    samples: list[Sample] = field(default_factory=list)
    has: tuple[str, ...] = ()
    """Keys of which a note needs one as well."""

    @cached_property
    def counts(self) -> Counter[str]:
        return key_counts(self.samples)


@dataclass(frozen=True)
class Signal:
    part: str
    """`field`, `tag` or `folder`, as in a match."""
    key: str
    """The field that holds the label."""
    standing: str
    """A key of _PRIORS."""
    labels: dict[str, Label]
    """By the name of the type."""

    def match(self, name: str) -> Match:
        written, has = self.labels[name].written, self.labels[name].has
        choices = tuple({fold(text): text for text in sorted(written, reverse=True)}.values())[::-1]
        if self.part == "field":
            return Match(field=((self.key, choices),))
        return Match(tag=choices, has=has) if self.part == "tag" else Match(tuple(sorted(written)), has=has)

    def samples(self) -> list[Sample]:
        return list(dict.fromkeys(sample for label in self.labels.values() for sample in label.samples))


def key_counts(samples: Iterable[Sample]) -> Counter[str]:
    return Counter(itertools.chain.from_iterable(sample.fields for sample in samples))


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def _saving(label: Label, rates: dict[str, float]) -> float:
    """How much less it takes, in nats, to say which fields these notes have if they get rates of their own.

    The rates are drawn from a beta prior around the vault's, so that a group of one saves nothing.
    """
    counts, size, saved = label.counts, len(label.samples), 0.0
    for key, rate in rates.items():
        has, lacks = counts[key], size - counts[key]
        saved += _log_beta(has + rate, lacks + 1 - rate) - _log_beta(rate, 1 - rate)
        saved -= has * math.log(rate) + lacks * math.log(1 - rate)
    return saved


def _rates(samples: Sequence[Sample], without: str) -> dict[str, float]:
    counts = key_counts(samples).most_common(_MOST_LABELS)
    return {key: n / len(samples) for key, n in counts if n < len(samples) and key != without}


def _explained(signal: Signal) -> float:
    """The share of the variety in the labelled notes' fields that their labels account for."""
    samples = signal.samples()
    rates = _rates(samples, signal.key)
    cost = -len(samples) * sum(p * math.log(p) + (1 - p) * math.log(1 - p) for p in rates.values())
    cost += _SHARED_FIELD_COST * sum(len(sample.fields) for sample in samples)
    weight = len(samples) / sum(len(label.samples) for label in signal.labels.values())
    return weight * sum(_saving(label, rates) for label in signal.labels.values()) / (cost or 1)


def _labels(entries: Iterable[tuple[str, str, Sample]]) -> dict[str, Label]:
    """From the text that names a type, the text that a match needs, and the note that has it."""
    labels: dict[str, Label] = defaultdict(Label)
    names: dict[str, str] = {}
    for text, written, sample in entries:
        if text not in names:
            names[text] = plain_name(text) if is_short_name(text) else ""
        if names[text]:
            label = labels[names[text]]
            label.written[written] = None
            label.samples.append(sample)
    return {name: Label(label.written, list(dict.fromkeys(label.samples))) for name, label in labels.items()}


def _by_fields(samples: Sequence[Sample], type_field: str) -> Iterator[Signal]:
    for key, holders in sorted(key_counts(samples).items()):
        usual = [role for role in ("type", "maybe_type") if key_is(role, key)]
        standing = "type" if key == type_field else next(iter(usual), "other")
        never = key in (*TAG_KEYS, *ALIAS_KEYS) or key_is("state", key) or key_is("open", key)
        if standing == "other" and (never or holders * 2 < len(samples)):
            continue
        held = [(v, s) for s in samples for v in s.fields.get(key, ()) if v.shape in ("text", "link")]
        if len({value for value, _ in held}) <= min(_MOST_LABELS, max(holders * 0.6, 12 * bool(usual))):
            names = [(v.text.rpartition("/")[2] if v.shape == "link" else v.text, s) for v, s in held]
            labels = _labels((name.replace("/", " "), name, sample) for name, sample in names)
            yield Signal("field", key, standing, labels)


def _worth_a_type(labels: dict[str, Label]) -> dict[str, Label]:
    return {
        name: label
        for name, label in labels.items()
        if not is_no_type(name) and (len(label.samples) > 1 or is_usual_type(name))
    }


def _by_folders(samples: Sequence[Sample]) -> Iterator[Signal]:
    split = [(sample.path.split("/")[:-1], sample) for sample in samples if not sample.is_template]
    for depth in range(1, 5):
        deep = ((parts[depth - 1], "/".join(parts[:depth]), s) for parts, s in split if len(parts) >= depth)
        # A match would take these characters for a glob.
        labels = _labels(entry for entry in deep if not any(mark in entry[1] for mark in "*?["))
        yield Signal("folder", "", "folder", _worth_a_type(labels))


def _stands_out(label: Label, rates: dict[str, float]) -> bool:
    """Whether its notes have a field in common that the others mostly lack."""
    counts, size = label.counts, len(label.samples)
    typical = any(counts[key] / size >= max(0.7, rate + 0.25) for key, rate in rates.items())
    return typical and _saving(label, rates) >= 0.25 * size


def _by_tags(samples: Sequence[Sample]) -> Iterator[Signal]:
    """Tags under `type/`, and the tags that go with fields. Of two on the same notes, the more telling wins."""
    tagged = [(tag, sample) for sample in samples for tag in sample.tags]
    under = [(tag.split("/")[:2], sample) for tag, sample in tagged if "/" in tag]
    typed = ((parts[1], "/".join(parts), s) for parts, s in under if key_is("type", parts[0]))
    yield Signal("tag", "tags", "type", _labels(typed))
    nested = ((parts[1], "/".join(parts), s) for parts, s in under if not key_is("state", parts[0]))
    # `book/fiction` is a book. With no note tagged `places`, `places/types` may only be about places.
    whole = {tag for tag, _ in tagged}
    parted = Counter(parts[0] for parts in {tuple(parts) for parts, _ in under})
    tops = ((tag.partition("/")[0], sample) for tag, sample in tagged)
    usable = {
        top for top in (*whole, *(top for top in parted if parted[top] > 1)) if not key_is("state", top)
    }
    own = ((top, top, sample) for top, sample in tops if top in usable)
    labels, rates = _worth_a_type(_labels(itertools.chain(own, nested))), _rates(samples, "tags")
    common = sorted(labels, key=lambda name: (-len(labels[name].samples), name))[:_MOST_LABELS]
    chosen: dict[str, Label] = {}
    taken: set[Sample] = set()
    for name in sorted(common, key=lambda n: (-_saving(labels[n], rates), not is_usual_type(n))):
        label = labels[name]
        apart = len(taken.intersection(label.samples)) <= 0.2 * len(label.samples)
        if apart and len(label.samples) > 1 and (is_usual_type(name) or _stands_out(label, rates)):
            chosen[name] = label
            taken.update(label.samples)
    yield Signal("tag", "tags", "tag", chosen)


def template_words(template: Sample) -> list[str]:
    """What a template's name says that it makes: `Book Template.md` makes a book."""
    parts = map(plain_name, plain_name(name_of(template.path)).split("_"))
    return [word for word in parts if word not in ("template", "tpl", "tmpl", "t", "new", "")]


def _score(signal: Signal, among: int, first: bool) -> float | None:
    """None for a signal that gives no types."""
    samples = signal.samples()
    if not samples:
        return None
    named = {"_".join(template_words(sample)) for sample in samples if sample.is_template}
    sizes = {name: len(label.samples) for name, label in signal.labels.items()}
    usual = sum(n for name, n in sizes.items() if is_usual_type(name) or name in named) / sum(sizes.values())
    coverage, explained = len(samples) / among, _explained(signal)
    if first and signal.standing != "type":
        by_name = usual >= 0.5 and signal.standing != "other"
        least = 0.2 if by_name and signal.part == "folder" else 0.4
        if coverage < least or not (by_name or explained >= _LEAST_EXPLAINED[signal.standing]):
            return None
    return coverage * (max(explained, 0) + _PRIORS[signal.standing] + 0.3 * usual)


def _for_the_rest(signal: Signal, rest: set[Sample], rates: dict[str, float]) -> Signal:
    """The labels that notes with no type yet have, and hardly any others."""
    labels = {}
    for name, label in signal.labels.items():
        left = sum(sample in rest for sample in label.samples)
        if signal.standing == "type":
            keep = left * 2 >= len(label.samples)
        else:
            own = signal.standing != "other" and left >= max(2, 0.9 * len(label.samples))
            keep = own and (is_usual_type(name) or (left > 2 and _stands_out(label, rates)))
        if keep:
            labels[name] = label
    return replace(signal, labels=labels)


def _untyped(signal: Signal) -> Signal:
    """Without the labels whose notes mostly have a type already."""
    labels = signal.labels.items()
    new = {
        name: label
        for name, label in labels
        if sum(not s.types for s in label.samples) * 2 >= len(label.samples)
    }
    return replace(signal, labels=new)


def find_signals(samples: Sequence[Sample], type_field: str) -> list[Signal]:
    if all(sample.types for sample in samples):
        return []
    return list(map(_untyped, (*_by_fields(samples, type_field), *_by_folders(samples), *_by_tags(samples))))


def choose_signals(samples: Sequence[Sample], found: Sequence[Signal]) -> list[Signal]:
    """The best signal, then the best for the notes that it leaves without a type, and so on."""
    rest, candidates = {sample for sample in samples if not sample.types}, list(found)
    chosen: list[Signal] = []
    rates = _rates(samples, "")
    while rest:
        first = len(rest) * 2 > len(samples) and not chosen
        offered = candidates if first else [_for_the_rest(signal, rest, rates) for signal in candidates]
        scores = [_score(signal, len(samples), first) or 0 for signal in offered]
        if not any(scores):
            break
        best = scores.index(max(scores))
        chosen.append(offered[best])
        rest.difference_update(offered[best].samples())
        del candidates[best]
    return chosen
