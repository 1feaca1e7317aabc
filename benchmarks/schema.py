"""How well a learned schema finds faults, and what learning and checking cost.

python benchmarks/schema.py [FOLDER ...] [--seed N] [--plants N] [--missed]
python benchmarks/schema.py --time [--notes N]

A schema is learned from each untouched collection. Faults are then planted, one to a note, and one counts as
caught if its note gets a new finding from KG600 to KG608 that names the field. Where to plant is decided by the
notes' own counts, never by the learned schema: see `attested` and `targets`. Without FOLDER, the collections
are the five under ../shared/data.
"""

import argparse
import random
import re
import shutil
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from harness import KG2RDF, make_vault, row, timed

from kg2rdf import Vault
from kg2rdf.base.obsidian import read_obsidian_settings
from kg2rdf.schema import learn

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
COLLECTIONS = [
    "vaults/kepano",
    "obo/ontology",
    "vaults/methodology",
    "vaults/nexus-lab",
    "vaults/artemis-rocket",
]
FAULTS = [
    "misspelt key",
    "misspelt value",
    "wrong kind",
    "dropped field",
    "duplicate id",
    "link to the wrong type",
]
CODES = [f"KG60{number}" for number in range(9)]
FEWEST, NEARLY_ALL = 5, 0.95
"""A field is well attested if 5 notes have it. It is dropped only where 95% of the notes of a kind have it."""
ID_KEY = re.compile(r"(?i)(^|[-_])(id|uid|uuid|slug|number|eip|pep)$").search
FRONTMATTER = re.compile(r"---\n(.*?\n)---[ \t]*\n?", re.S).match
SHAPES = {
    "link": r"\[\[.*\]\]",
    "date": r"\d{4}-\d\d-\d\d([T ].*)?",
    "number": r"-?\d+(\.\d+)?",
    "boolean": "true|false",
    "url": r"https?://\S+",
}
Notes = dict[str, dict[str, Any]]


class Plant(NamedTuple):
    fault: str
    path: str
    key: str
    new_key: str | None
    """None drops the field."""
    value: Any = None
    """None keeps it."""
    other: str = ""
    """A note that the fault involves too."""


def read_notes(root: Path) -> Notes:
    """With PyYAML, every scalar as text, so that nothing here depends on how kg2rdf reads a note."""
    notes, obsidian = {}, read_obsidian_settings(root)
    for file in sorted(root.rglob("*.md")):
        path = file.relative_to(root).as_posix()
        found = FRONTMATTER(file.read_text(encoding="utf-8", errors="replace"))
        if found and not obsidian.sets_aside(path) and not path.startswith("."):
            try:
                data = yaml.load(re.sub(r"(?m): (\[\[.*\]\])$", r': "\1"', found[1]), yaml.BaseLoader)
            except yaml.YAMLError:
                continue
            if isinstance(data, dict):
                notes[path] = {key: value for key, value in data.items() if value}
    return notes


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def shape(item: Any) -> str:
    if not isinstance(item, str):
        return "mapping"
    return next((name for name, pattern in SHAPES.items() if re.fullmatch(pattern, item)), "text")


def kinds_of_note(notes: Notes) -> dict[str, str]:
    """By the usual key that most notes have, and otherwise by the top folder."""
    usual = Counter(key for data in notes.values() for key in data if key in ("categories", "type", "kind"))
    keys = [key for key, _ in usual.most_common()]
    return {
        path: next(
            (str(items(data[key])[0]) for key in keys if key in data), path.rpartition("/")[0].split("/")[0]
        )
        for path, data in notes.items()
    }


def misspell(word: str, rng: random.Random) -> str:
    """Two letters swapped, one left out or one doubled."""
    places = [i for i in range(1, len(word) - 1) if word[i : i + 2].isalpha() and word[i] != word[i + 1]]
    at = rng.choice(places or [len(word) // 2])
    swapped = word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]
    slips = (swapped, word[:at] + word[at + 1 :], word[: at + 1] + word[at:])
    return rng.choice([slip for slip in slips if slip and slip != word])


def with_first(value: Any, item: Any) -> Any:
    return [item, *value[1:]] if isinstance(value, list) else item


def attested(notes: Notes, kinds: dict[str, str]) -> Iterator[tuple[str, list[str], bool]]:
    """Each well-attested key, with the notes that have it, and whether their kind all but always does."""
    for key in dict.fromkeys(key for data in notes.values() for key in data):
        holders, others = defaultdict(list), []
        for path in notes:
            if key in notes[path]:
                holders[kinds[path]].append(path)
        sizes = Counter(kinds.values())
        for kind, paths in holders.items():
            if len(paths) >= max(FEWEST, NEARLY_ALL * sizes[kind]):
                yield key, paths, True
            else:
                others += paths
        if len(others) >= FEWEST:
            yield key, others, False


def targets(notes: Notes, rng: random.Random) -> Iterator[Plant]:
    """Every fault that can be planted in a well-attested field."""
    kinds = kinds_of_note(notes)
    by_name = {Path(path).stem.lower(): path for path in notes}
    for key, holders, is_usual in attested(notes, kinds):
        values = [item for path in holders for item in items(notes[path][key])]
        usual, times = Counter(map(shape, values)).most_common(1)[0]
        usual = usual if times >= NEARLY_ALL * len(values) and key not in ("tags", "aliases") else "mixed"
        counts = Counter(map(str, values))
        # A list of values: ten or more, each used three times on average, and few of them only once.
        once = sum(n == 1 for n in counts.values())
        listed = usual == "text" and len(values) >= max(10, 3 * len(counts)) and once <= 0.15 * len(values)
        is_id = ID_KEY(key) and len(counts) == len(holders)
        names = (re.split(r"[|#]", item.strip("[]"))[0].lower() for item in values if shape(item) == "link")
        ends = Counter(kinds[by_name[name]] for name in names if usual == "link" and name in by_name)
        led_to = next((kind for kind, n in ends.items() if n >= max(FEWEST, NEARLY_ALL * ends.total())), None)
        wrong_ends = [path for path in notes if kinds[path] != led_to and path not in holders]
        for path in holders:
            value = notes[path][key]
            yield Plant("misspelt key", path, key, misspell(key, rng))
            if is_usual:
                yield Plant("dropped field", path, key, None)
            if usual != "mixed":
                # Any scalar can be text, so the wrong kind for text is a mapping.
                wrong = {"note": "to do"} if usual == "text" else rng.choice(["unknown", "see below", "n/a"])
                yield Plant("wrong kind", path, key, key, with_first(value, wrong))
            if listed and isinstance(first := items(value)[0], str):
                yield Plant("misspelt value", path, key, key, with_first(value, misspell(first, rng)))
            if is_id:
                other = rng.choice([holder for holder in holders if holder != path])
                yield Plant("duplicate id", path, key, key, notes[other][key], other)
            if led_to is not None and wrong_ends:
                link = f"[[{Path(rng.choice(wrong_ends)).stem}]]"
                yield Plant("link to the wrong type", path, key, key, with_first(value, link))


def planted(text: str, plant: Plant) -> str:
    """Only the lines of the one field change."""
    found = FRONTMATTER(text)
    assert found
    entry = re.search(rf"""(?m)^["']?{re.escape(plant.key)}["']? *:(.*\n(?:(?:[ \t-].*)?\n)*)""", found[1])
    assert entry, plant
    if plant.new_key is None:
        new = ""
    elif plant.value is None:
        new = f"{plant.new_key}:{entry[1]}"
    else:
        new = yaml.safe_dump({plant.key: plant.value}, allow_unicode=True, width=10**6)
    return text[: 4 + entry.start()] + new + text[4 + entry.end() :]


def findings(root: Path) -> set[tuple[str, str, str]]:
    return {(f.path, f.code, f.message) for f in Vault(root, cache=False).validate(select=CODES)}


def bare(text: str) -> str:
    return re.sub("[-_ ]", "", text.lower())


def catches(
    root: Path, plants: list[Plant], before: set[tuple[str, str, str]]
) -> Iterator[tuple[Plant, bool]]:
    """To save time, a few plants that share no note are tried together."""
    most = max(1, len(list(root.rglob("*.md"))) // 25)
    waiting = list(plants)
    while waiting:
        batch, busy = [], set()
        for plant in waiting:
            if len(batch) < most and busy.isdisjoint(involved := {plant.path, plant.other} - {""}):
                batch.append(plant)
                busy |= involved
        waiting = [plant for plant in waiting if plant not in batch]
        originals = {plant.path: (root / plant.path).read_bytes() for plant in batch}
        for plant in batch:
            file = root / plant.path
            file.write_text(planted(file.read_text(encoding="utf-8"), plant), encoding="utf-8")
        new = findings(root) - before
        for path, data in originals.items():
            (root / path).write_bytes(data)
        for plant in batch:
            keys = "|".join(re.escape(bare(key)) for key in (plant.key, plant.new_key or plant.key))
            about = re.compile(rf'"({keys})[".]').search
            yield plant, any(about(bare(message)) for path, _, message in new if path == plant.path)


def share(caught: list[bool]) -> str:
    return f"{sum(caught)}/{len(caught)}" if caught else "–"


def accuracy(folders: list[Path], seed: int, each: int, show_missed: bool) -> None:
    row("collection", *FAULTS, "caught", "untouched notes flagged")
    row("---", *["--:"] * (len(FAULTS) + 2))
    totals, details = defaultdict(list), []
    for folder in folders:
        rng = random.Random(seed)
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(shutil.copytree(folder, Path(scratch, "vault"), copy_function=shutil.copyfile))
            for inner in (root, *filter(Path.is_dir, root.rglob("*"))):
                inner.chmod(0o755)
            (root / "edge-ontology.yaml").unlink(missing_ok=True)
            size = learn(Vault(root), root / "edge-ontology.yaml").notes
            before = findings(root)
            possible = list(targets(read_notes(root), rng))
            rng.shuffle(possible)
            plants = [p for fault in FAULTS for p in [p for p in possible if p.fault == fault][:each]]
            results = list(catches(root, plants, before))
        caught = {fault: [hit for plant, hit in results if plant.fault == fault] for fault in FAULTS}
        for fault, hits in caught.items():
            totals[fault] += hits
        flagged = len({path for path, _, _ in before})
        overall = f"{statistics.mean(hit for _, hit in results):.0%}" if results else "–"
        untouched = f"{flagged} of {size} ({flagged / max(size, 1):.1%})"
        row(folder.name, *map(share, caught.values()), overall, untouched)
        details += [f"{folder.name}/{path}: {code} {message}" for path, code, message in sorted(before)]
        missed = Counter((plant.fault, plant.key) for plant, hit in results if not hit and show_missed)
        details += [
            f"{folder.name}: missed {fault} in {key}, {n} times" for (fault, key), n in missed.items()
        ]
    every = [hit for hits in totals.values() for hit in hits]
    row("all", *map(share, totals.values()), f"{statistics.mean(every or [0]):.1%}", "")
    print("\n" + "\n".join(details))


def plain_vault(root: Path, notes: int) -> Path:
    """Books, people, meetings and projects, in plain properties."""
    rng, each = random.Random(1), notes // 4

    def link(kind: str) -> str:
        return f'"[[{kind} {rng.randrange(each)}]]"'

    for number in range(each):
        day = f"20{rng.randrange(10, 30)}-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"
        fields = {
            "Book": f"author: [{link('Person')}]\nisbn: '{9780000000000 + number}'\nrating: {rng.randint(1, 5)}\n"
            f"status: {rng.choice(['unread', 'reading', 'read'])}\nyear: {rng.randrange(1900, 2030)}",
            "Person": f"email: p{number}@example.org\nurl: https://example.org/{number}\nborn: {day}",
            "Meeting": f"date: {day}\nproject: {link('Project')}\n"
            f"attendees:\n  - {link('Person')}\n  - {link('Person')}",
            "Project": f"id: P-{number}\nowner: {link('Person')}\nstatus: {rng.choice(['active', 'done'])}",
        }
        for kind, text in fields.items():
            (root / kind).mkdir(parents=True, exist_ok=True)
            tags = ", ".join(f"topic{rng.randrange(200)}" for _ in range(2))
            body = (
                f"# {kind} {number}\n\n" + f"Some words about [[Book {rng.randrange(each)}]] and more.\n" * 5
            )
            note = f"---\ntype: {kind.lower()}\ncreated: {day}\ntags: [{tags}]\n{text}\n---\n{body}"
            (root / kind / f"{kind} {number}.md").write_text(note, encoding="utf-8")
    return root


def speed(notes: int, rounds: int) -> None:
    row(f"{notes:,} notes", "validate --no-cache", "learn", "ratio", "validate with the schema", "ratio")
    row("---", *["--:"] * 5)
    with tempfile.TemporaryDirectory() as scratch:
        vaults = {
            "typed with kg": make_vault(Path(scratch, "typed"), notes),
            "plain properties": plain_vault(Path(scratch, "plain"), notes),
        }
        for name, root in vaults.items():
            learn(Vault(root), schema := Path(scratch, f"{name}.yaml"))
            validate = [*KG2RDF, "validate", "--no-cache", "--root", root]
            commands = (
                validate,
                [*KG2RDF, "ontology", "learn", "--root", root],
                [*validate, "--ontology", schema],
            )
            times = [[timed(*command).seconds for command in commands] for _ in range(rounds)]
            bare, learning, checked = map(statistics.median, zip(*times, strict=True))
            cells = (
                f"{learning:.2f} s",
                f"{learning / bare:.2f}",
                f"{checked:.2f} s",
                f"{checked / bare:.2f}",
            )
            row(name, f"{bare:.2f} s", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plants", type=int, default=20, help="of each fault, in each collection")
    parser.add_argument("--missed", action="store_true", help="list the faults that were not caught")
    parser.add_argument("--time", action="store_true", help="time learning and validating instead")
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=9, help="the median of so many counts")
    options = parser.parse_args()
    if options.time:
        return speed(options.notes, options.rounds)
    folders = options.folders or [SHARED / name for name in COLLECTIONS]
    accuracy(folders, options.seed, options.plants, options.missed)


if __name__ == "__main__":
    main()
