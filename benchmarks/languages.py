"""Mean reciprocal rank at 10 in other languages, beside plain BM25 over Snowball stems.

Run: python benchmarks/languages.py [--xquad FOLDER] [--gnome FOLDER] [--half tuning] [--model NAME]

  --xquad  de.jsonl, ru.jsonl and so on, from google-deepmind/xquad. Each line has a paragraph as "text" and
           its first question as "question"
  --gnome  usr/share/help of Debian's gnome-user-docs. A page's text is the note, and its summary the query

A note has a number for its name and no title, so both sides have only the text to go by. Every note is
searched. Every other query was used to choose the weights, and the rest are held out.
"""

import argparse
import json
import math
import re
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import Stemmer
from harness import row

from kg2rdf import Vault
from kg2rdf.base.words import words
from kg2rdf.search.searching import first_results
from kg2rdf.search.stemming import BY_CODE, CODES

Pairs = list[tuple[str, str]]
"""A text, and the query that it answers."""
FEWEST = 30
HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2), "all": slice(None)}


def xquad_sets(folder: Path) -> Iterator[tuple[str, str, Pairs]]:
    for file in sorted(folder.glob("*.jsonl")):
        lines = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        yield f"XQuAD {file.stem}", BY_CODE[file.stem], [(line["text"], line["question"]) for line in lines]


def read_page(file: Path) -> tuple[list[str], str]:
    page = ElementTree.parse(file).getroot()
    parts = [part for part in page if not part.tag.endswith(("}info", "}comment"))]
    paragraphs = [
        " ".join("".join(p.itertext()).split()) for part in parts for p in part.iter() if p.tag.endswith("}p")
    ]
    summary = page.find("{*}info/{*}desc")
    return paragraphs, "" if summary is None else " ".join("".join(summary.itertext()).split())


def gnome_sets(folder: Path) -> Iterator[tuple[str, str, Pairs]]:
    """Only the pages that are translated: the summary, and nine tenths of the paragraphs."""
    english = {file.name: read_page(file) for file in sorted(folder.glob("C/gnome-help/*.page"))}
    for place in sorted(folder.iterdir()):
        code = "en" if place.name == "C" else re.split("[_@]", place.name)[0]
        if code not in BY_CODE or CODES[BY_CODE[code]].split()[0] != code:
            continue
        pairs = []
        for name, (original, its_summary) in english.items():
            paragraphs, summary = read_page(place / "gnome-help" / name)
            left = sum(paragraph in original for paragraph in paragraphs)
            if (
                paragraphs
                and summary
                and (code == "en" or (summary != its_summary and left <= len(paragraphs) / 10))
            ):
                pairs.append(("\n\n".join(paragraphs), summary))
        if len(pairs) >= FEWEST:
            yield f"GNOME {place.name.replace('C', 'en')}", BY_CODE[code], pairs


def baseline(language: str, texts: list[str], queries: list[str]) -> list[list[int]]:
    """BM25 with k1 = 1.2 and b = 0.75, told the language."""
    stem = Stemmer.Stemmer(language).stemWords
    counts = [Counter(stem(words(text))) for text in texts]
    holders = Counter(term for found in counts for term in found)
    mean = sum(found.total() for found in counts) / len(counts)
    rarity = {term: math.log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for term, n in holders.items()}
    damping = [1.2 * (0.25 + 0.75 * found.total() / mean) for found in counts]
    results = []
    for query in queries:
        terms = stem(words(query))
        scores = [
            sum(rarity[term] * found[term] / (found[term] + k) for term in terms if term in found)
            for found, k in zip(counts, damping, strict=True)
        ]
        results.append(sorted(range(len(texts)), key=lambda number: -scores[number])[:10])
    return results


def write_vault(folder: Path, texts: list[str]) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"n{number}.md").write_text(text + "\n", encoding="utf-8")
    return folder


def searched(root: Path, queries: list[str], **options) -> list[list[int]]:
    found, _ = first_results(Vault(root, cache=False), queries, **options)
    return [[int(path[1:-3]) for path in paths] for paths in found]


def reciprocal_ranks(results: list[list[int]], answers: range) -> list[float]:
    return [1 / (found.index(n) + 1) if n in found else 0 for found, n in zip(results, answers, strict=True)]


def show(name: str, theirs: list[float], ours: list[float], *more: list[float]) -> None:
    """The lead has the margin of a 95% interval, from the differences query by query."""
    leads = [our - their for our, their in zip(ours, theirs, strict=True)]
    margin = 1.96 * statistics.stdev(leads) / math.sqrt(len(leads))
    means = [f"{statistics.mean(ranks):.3f}" for ranks in (theirs, ours, *more)]
    row(name, f"{len(leads):,}", *means[:2], f"{statistics.mean(leads):+.3f} ± {margin:.3f}", *means[2:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--xquad", type=Path, metavar="FOLDER")
    parser.add_argument("--gnome", type=Path, metavar="FOLDER")
    parser.add_argument("--half", choices=HALVES, default="held-out", help="which queries to ask")
    parser.add_argument("--model", metavar="NAME", help="also search with --semantic and this model")
    options = parser.parse_args()
    sets = [
        *(xquad_sets(options.xquad) if options.xquad else ()),
        *(gnome_sets(options.gnome) if options.gnome else ()),
    ]
    if not sets:
        parser.error("Give --xquad or --gnome a folder that holds the data.")
    columns = ["", "queries", "BM25 with stems", "kg2rdf", "lead", "in a mixed vault"]
    columns += ["`--semantic`"] if options.model else []
    row(*columns)
    row("---", *["--:"] * (len(columns) - 1))
    # The notes in another language are on other subjects, so that none is a translation of an answer.
    by_name = {name: pairs for name, _, pairs in sets}
    table = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, (name, language, pairs) in enumerate(sets):
            texts, answers = [text for text, _ in pairs], range(len(pairs))[HALVES[options.half]]
            queries = [pairs[answer][1] for answer in answers]
            root = write_vault(Path(scratch, str(number)), texts)
            foreign = by_name.get("GNOME en" if name.startswith("XQuAD") else "XQuAD de", [])
            mixed = write_vault(Path(scratch, f"{number}-mixed"), texts + [text for text, _ in foreign])
            results = [baseline(language, texts, queries), searched(root, queries), searched(mixed, queries)]
            if options.model:
                (root / "kg2rdf.toml").write_text(f"[search]\nmodel = {json.dumps(options.model)}\n")
                results.append(searched(root, queries, semantic=True))
            table.append([reciprocal_ranks(found, answers) for found in results])
            show(name, *table[-1])
    show("together", *([rank for ranks in column for rank in ranks] for column in zip(*table, strict=True)))


if __name__ == "__main__":
    main()
