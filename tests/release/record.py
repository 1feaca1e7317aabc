"""Pins a release. Run it in a checkout of that release, and commit the folder that it writes.

    python -m tests.release.record NAME

`recorded/NAME` gets the interface as facts, and under `stored/` the files that the release wrote for its
user. Neither that folder nor a file in `samples/` is edited afterwards: they are what users have.
"""

import contextlib
import os
import shlex
import sys
import tempfile
from pathlib import Path
from unittest import mock

import kg2rdf
from kg2rdf import paper
from tests.release.facts import to_text
from tests.release.support import HERE, pack, private_environment, read, repository, run, run_json, sample
from tests.release.surfaces import SURFACES
from tests.support import write_files

JOURNAL = ".kg2rdf-apply.json"
PYTHON = "@PYTHON@"
EXPORTS = {
    "vault": "export --format trig --infer",
    "faulty": "export --format trig",
    "book": "export --format trig --paper .",
}


def this_python():
    return shlex.quote(Path(sys.executable).as_posix())


def notes_of(folder):
    return {path.relative_to(folder).as_posix(): read(path) for path in sorted(folder.rglob("*.md"))}


def apply_first_proposal(book):
    return paper.apply(book, paper.analyze(book, proposals=True).proposals[:1])


def paper_files(folder):
    book, rename = sample("book", folder / "interrupted"), os.rename

    def interrupt(*arguments, **options):
        if (book / JOURNAL).exists():
            raise KeyboardInterrupt
        rename(*arguments, **options)

    with mock.patch("os.rename", interrupt), contextlib.suppress(KeyboardInterrupt):
        apply_first_proposal(book)
    yield "apply-journal.json", read(book / JOURNAL)
    before = notes_of(book := sample("book", folder))
    apply_first_proposal(book)
    yield (
        "applied.txt",
        pack({name: text for name, text in notes_of(book).items() if before.get(name) != text}),
    )


def stored_files(folder):
    root = sample("vault", folder)
    for name, command in EXPORTS.items():
        yield f"{name}.trig", run(command, sample(name, folder / "exported"))
    yield "baseline.json", run("validate --links --json", sample("faulty", folder))

    configured = write_files(sample("configured", folder), {"own/baseline.json": "[]"})
    yield "configured-baseline.json", run("validate --select KG520 --json", configured)

    copies = {
        item["name"]: run(f"query {item['name']} --show", root) for item in run_json("query --list", root)
    }
    yield "copied-queries.txt", pack({name: text for name, text in copies.items() if "# @computed" in text})

    run("regress cases.yaml --save ../rankings.json", root)
    yield "rankings.json", read(folder / "rankings.json")
    run("feedback --query 'punched cards' --path Notes.md --event cite --success", root)
    run("feedback --query 'punched cards' --path weaving/Wool.md", root)
    yield "feedback.jsonl", read(root / ".kg/kg2rdf-feedback.jsonl")
    run("render", root)
    yield "rendered.md", read(root / "machines/Carriage.md")

    run("init new --base https://example.org/new/ --exclude drafts", folder)
    yield (
        "init.txt",
        pack({name: read(folder / "new" / name) for name in ("kg2rdf.toml", "edge-ontology.yaml")}),
    )

    hooks = repository(root) / ".git/hooks"
    run("hook install", root)
    for name in ("pre-commit", "post-checkout"):
        yield name, read(hooks / name).replace(this_python(), PYTHON)
    yield from paper_files(folder)


def record(target):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        os.environ.update(private_environment(folder))
        files = {
            f"{name}.txt": to_text(surface(write_files(folder / name, {})))
            for name, surface in SURFACES.items()
        }
        files |= {f"stored/{name}": text for name, text in stored_files(folder / "stored")}
    for name, text in files.items():
        assert str(folder) not in text and sys.prefix not in text, f"{name} holds a path of this machine"
    write_files(target, files)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if (target := HERE / "recorded" / sys.argv[1]).exists():
        sys.exit(f"{target} is recorded already.")
    record(target)
    print(f"Recorded {Path(kg2rdf.__file__).parent} in {target}")
