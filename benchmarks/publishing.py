"""Times `export --public` against a plain export of the same vault.

python benchmarks/publishing.py [--notes 10000] [--rounds 3]
"""

import argparse
import json
import os
import statistics
import tempfile
from pathlib import Path

from harness import KG2RDF, make_vault, row, timed
from schema import plain_vault

from kg2rdf import Vault
from kg2rdf.schema import learn

_LINK, _DAY = {"@type": "@id"}, {"@type": "xsd:date"}
CONTEXT = {
    "schema": "https://schema.org/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "type": {"@id": "schema:additionalType"},
    "isbn": "schema:isbn",
    "email": "schema:email",
    "id": "schema:identifier",
    "status": "schema:creativeWorkStatus",
    "year": "schema:copyrightYear",
    "url": {"@id": "schema:url"} | _LINK,
    "author": {"@id": "schema:author"} | _LINK,
    "attendees": {"@id": "schema:attendee"} | _LINK,
    "project": {"@id": "schema:about"} | _LINK,
    "owner": {"@id": "schema:founder"} | _LINK,
    "created": {"@id": "schema:dateCreated"} | _DAY,
    "born": {"@id": "schema:birthDate"} | _DAY,
    "date": {"@id": "schema:startDate"} | _DAY,
}


def vaults(folder: Path, notes: int) -> dict[str, Path]:
    typed = make_vault(folder / "typed", notes, clean=True)
    learned, linked = plain_vault(folder / "learned", notes), plain_vault(folder / "linked", notes)
    learn(Vault(learned, cache=False), learned / "edge-ontology.yaml")
    (linked / "context.jsonld").write_text(json.dumps({"@context": CONTEXT}))
    (linked / "kg2rdf.toml").write_text('context = "context.jsonld"\n')
    return {"typed with kg": typed, "a learned schema": learned, "under a context": linked}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many counts")
    arguments = parser.parse_args()
    row(f"{arguments.notes:,} notes", "format", "cache", "export", "export --public", "ratio")
    row(*["---"] * 3, *["--:"] * 3)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KG2RDF_CACHE_DIR"] = str(Path(scratch, "cache"))
        for name, root in vaults(Path(scratch), arguments.notes).items():
            export = [*KG2RDF, "export", "--root", root, "--base", "https://example.org/"]
            timed(*export)
            timed(*export, "--public")
            for format in ("turtle", "jsonld"):
                for cache, options in (("warm", []), ("none", ["--no-cache"])):
                    command = [*export, "--format", format, *options]
                    times = [
                        (timed(*command).seconds, timed(*command, "--public").seconds)
                        for _ in range(arguments.rounds)
                    ]
                    plain, public = map(statistics.median, zip(*times, strict=True))
                    row(name, format, cache, f"{plain:.2f} s", f"{public:.2f} s", f"{public / plain:.2f}")


if __name__ == "__main__":
    main()
