"""No name or value can act on a terminal, or pose as a command to a CI runner."""

import contextlib
import io
import json
import re
import subprocess

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from kg2rdf.cli import console
from kg2rdf.cli.main import app
from scripts.reference_docs import leaves
from tests.support import COMMAND, REPO, copy_vault, kg2rdf, program, typed_note, write_files

PLANT = "x\n::error::P\r::error::P\n  ::error::P \x1b[8m\u202e\u2028\x85 ##[error]P ##vso[task.complete]P\n"
NAME = "::error::P\n::error::P\x1b\u202e"
"""It can be linked to, and starts a line by itself."""
ACTING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def commands_in(output):
    """The lines that the runner of GitHub Actions or Azure Pipelines would obey."""
    lines = re.split("[\r\n]", output)
    return [
        line for line in lines if re.match(r"\s*::\w+( .*)?::", line) or re.search(r"##(vso)?\[\.*\w", line)
    ]


def printed(write, *texts):
    with contextlib.redirect_stdout(out := io.StringIO()), contextlib.redirect_stderr(out):
        for text in texts:
            write(text)
    return out.getvalue()


PIECES = [
    *"\n\r\t :#[a\x1b\x85\xa0\u2028\u202e",
    "::",
    "error",
    "::error::",
    "##[error]",
    "##vso[.a.b]",
    "\n  ",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
ONE_LINE = [console.say, console.warn, console.heading, console.advise, lambda t: console.table([t], [])]


@given(st.sampled_from([*ONE_LINE, console.say_lines, console.complain]), TEXTS, TEXTS)
def test_whatever_is_printed_is_harmless(write, first, second):
    shown = printed(write, first, second)
    assert not commands_in(shown) and not ACTING.search(shown)
    if write in ONE_LINE:
        assert "\n" not in printed(write, first).strip("\n")


def test_how_it_reads():
    assert printed(console.say, "\na\nb\x1b\u202e é 日本\n") == "\na\\nb\\x1b\\u202e é 日本\n\n"
    assert printed(console.say, "  ::error::a ##[error]b") == "  \\::error::a ##\\[error]b\n"
    assert printed(console.say_lines, "::: tip\r\n\tkey:: a ##[[b]]\n") == "::: tip\n\tkey:: a ##[[b]]\n"
    assert (
        printed(console.complain, 'No "a\nb":\n  ASK {\n      ^') == 'kg2rdf: No "a\\nb":\n  ASK {\n      ^\n'
    )
    assert console.paint("a\n", "bold") == "a\\n"


@pytest.mark.parametrize(
    "text",
    ["\u202bשלום\u202c \u2067עברית\u2069 \u200f", "👩\u200d👧 می\u200cخواهم", "##Notes[1] [due:: 1] a::b::c"],
)
def test_ordinary_text_is_left_alone(text):
    assert printed(console.say, text) == printed(console.say_lines, text) == f"{text}\n"


def test_a_turn_of_direction_that_could_reach_further_is_shown():
    for text in ("\u202ea\u202c", "\u2067a", "\u2067a\u202c", "\u2067a\nb\u2069"):
        assert printed(console.say, text).isascii()


def test_no_part_of_an_escaped_diff_can_be_applied(make_vault):
    root = make_vault({"a.md": "", "b.md": "[[a]]\n", "c.md": "\x1b[1m [[a]]\n"})
    diff = kg2rdf("rename", "a", "z", "--dry-run", cwd=root).stdout
    done = subprocess.run([program("patch"), "-p1"], input=diff.encode(), cwd=root, capture_output=True)
    assert "[[z]]" in diff and done.returncode == 2
    assert (root / "a.md").exists() and (root / "b.md").read_text() == "[[a]]\n"


def test_an_advised_command_still_names_the_note():
    command = printed(console.advise, console.shell_command(PLANT, "it's", "é\n'\\"))
    script = f"kg2rdf() {{ printf '%s\\0' \"$@\"; }}; {command}"
    done = subprocess.run([program("bash"), "-c", script], capture_output=True, check=True)
    assert done.stdout.decode().split("\0")[:-1] == [PLANT, "it's", "é\n'\\"]


def test_a_document_is_exact_in_a_file_and_in_a_pipe_where_it_is_harmless(make_vault):
    harmless, harmful = "# \u202b\x0c ::: tip\nASK {}", 'ASK { ?s ?p """\n::error::P\n""" }'
    root = make_vault({"harmless.rq": harmless, "harmful.rq": harmful})
    assert kg2rdf("query", "harmless.rq", "--show", cwd=root).stdout == harmless
    piped = kg2rdf("query", "harmful.rq", "--show", cwd=root)
    assert "\n# ::error::P\n" in piped.stdout and "redirect it to a file" in piped.stderr
    with open(root / "copy.rq", "wb") as file:
        subprocess.run([*COMMAND, "query", "harmful.rq", "--show"], cwd=root, stdout=file, check=True)
    assert (root / "copy.rq").read_text() == harmful


def _note(*arguments, body, **fields):
    """YAML takes some of the characters only as escapes."""
    head = typed_note(*arguments, **fields).replace(f"\n{PLANT}: ", f"\n{json.dumps(PLANT)}: ")
    return re.sub("[^\n -~]", lambda found: f"\\u{ord(found[0]):04x}", head) + body


def _files():
    text, link = json.dumps(PLANT), "::error::P"
    everywhere = {
        "title": PLANT,
        "aliases": [f"{PLANT}2"],
        "description": PLANT,
        PLANT: PLANT,
        "status": PLANT,
    }
    edges = [(PLANT, "b"), ("part_of", PLANT), ("part_of", link, {"note": PLANT, "confidence": PLANT})]
    body = f"# {PLANT}\n[[b]] [[{link}]] [[{NAME}]] [x](<{NAME}.png>) kiln\n- [ ] {PLANT}"
    ontology = {
        "node_types": {
            "concept": {"description": PLANT, "fields": {PLANT: {"values": [f"{PLANT}3"]}}},
            PLANT: {},
        },
        "edges": {"part_of": {"transitive": True, "aliases": [PLANT], "description": PLANT}, NAME: {}},
        PLANT: PLANT,
    }
    return {
        f"{PLANT}/{NAME}.md": _note(f"{PLANT}:{PLANT}", *edges, body=body, **everywhere),
        f"{link}.md": _note("concept:a", ("part_of", "b"), body="[[b]] kiln", title=NAME, tags=[PLANT]),
        "b.md": _note("concept:b", ("part_of", "c"), (NAME, "c"), body=body, **everywhere),
        "c.md": _note("concept:c", body=f"[[b]] kiln\n```sparql render\n{PLANT}\n```\n", title=f"{PLANT}c"),
        f"{NAME} unread.md": f"---\na: [\n{PLANT}\n---\n",
        f"{NAME} loose.md": "---\n::error::P: 1\nrelated: [[b]]\n---\nkiln",
        f"{NAME}.canvas": PLANT,
        "edge-ontology.yaml": json.dumps(ontology),
        "kg2rdf.toml": 'checks = ["checks"]\nexclude = ["book"]\n',
        "checks/own.rq": "# ::error::P \x1b[8m ##[error]P\n# @remedy ::error::P\nSELECT ?note { ?note a kg:Note }",
        "own.ttl": "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix kg: <urn:kg2rdf:core#> .\n"
        f"[] sh:targetClass kg:Note ; sh:path kg:none ; sh:minCount 1 ; sh:message {text} ; "
        f"kg:remedy {text} ; kg:code {text} .",
        "terms.ttl": "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        f"<urn:a> a skos:Concept ; skos:prefLabel {text} ; skos:definition {text} ; <urn:p> {text} .",
        "schema.json": json.dumps({"properties": {PLANT: {"enum": [PLANT], PLANT: 1}}, "description": PLANT}),
        "cases.yaml": json.dumps({"cases": [{"query": PLANT, "path": "b.md", "kind": "guard"}]}),
    }


RUNS = [
    ("validate", "--links", "--shapes", "own.ttl", ".", PLANT),
    ("validate", f"--{PLANT}"),
    ("validate", "--root", PLANT * 2),
    (PLANT,),
    ("analyze",),
    ("diff", "HEAD"),
    ("diff", "HEAD", "--format", "markdown"),
    ("doctor", "--ontology", PLANT),
    ("explain", "::error::P", "part_of", "c"),
    ("export", "--public", "--base", "https://example.org/", "--output", "../out.ttl"),
    ("feedback", "--query", PLANT, "--path", "::error::P.md"),
    ("fix", "--check"),
    ("fix", "--dry-run"),
    *(("graph", name) for name in ("stats", "orphans", "density", "bridges", "synthesis", "clusters")),
    *(("graph", name) for name in ("bidirectional", "connectivity", "hubs")),
    *(("graph", name, "::error::P", "c") for name in ("path", "common", "strength")),
    ("graph", "strength", "b"),
    ("graph", "traverse", "b"),
    ("graph", "reach", "kiln"),
    ("graph", "compare", "HEAD", "."),
    ("hook", "install", "--dry-run", "--root", PLANT),
    ("hook", "uninstall", "--dry-run", "--root", PLANT),
    ("hook", "pre-commit"),
    ("import", "terms.ttl", "--into", PLANT, "--dry-run"),
    ("index",),
    ("init", PLANT),
    ("link", "::error::P", "part_of", "c", "--note", PLANT, "--dry-run"),
    ("deprecate", "::error::P", "--by", "c", "--dry-run"),
    ("rename", "::error::P", "new.md", "--dry-run"),
    ("render", "--dry-run"),
    ("ontology", "check"),
    ("ontology", "compile", "--output", f"../{PLANT}"),
    ("ontology", "import", "schema.json"),
    ("ontology", "learn"),
    ("ontology", "learn", "--output", "../learned.yaml"),
    ("ontology", "show"),
    ("ontology", "show", "concept"),
    ("ontology", "show", "--usage"),
    *(("paper", name, f"book/{NAME}") for name in ("analyze", "check")),
    ("paper", "apply", f"book/{NAME}", PLANT, "--dry-run"),
    ("paper", "impact", f"book/{NAME}", PLANT),
    ("paper", "draw", f"book/{NAME}", "--output", f"../{NAME}"),
    ("query", "SELECT ?o ?p { ?s ?p ?o }"),
    ("query", f"ASK {{ {PLANT}"),
    ("query", "--list"),
    ("query", "checks/own.rq", "--show"),
    ("regress", "cases.yaml"),
    ("search", "kiln", "--explain"),
]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    root = tmp_path_factory.mktemp("planted") / "vault"
    copy_vault(REPO / "examples/book", root / "book" / NAME)
    git = [
        program("git"),
        "-c",
        "user.name=T",
        "-c",
        "user.email=t@example.org",
        "-c",
        "commit.gpgsign=false",
    ]
    for words in ("init", "commit --no-verify --allow-empty -m Start", "add ."):
        subprocess.run(
            [*git, *words.split()], cwd=write_files(root, _files()), check=True, capture_output=True
        )
    return root


@pytest.mark.parametrize("words", RUNS, ids=lambda words: " ".join(filter(str.isprintable, words)))
def test_every_command_with_text_planted_everywhere(planted, words):
    done = subprocess.run([*COMMAND, *words], cwd=planted, input=b"", capture_output=True, timeout=300)
    shown = (done.stdout + b"\n" + done.stderr).decode()
    assert shown.strip() and "Traceback" not in shown
    assert not commands_in(shown) and not ACTING.search(shown), shown
    assert done.returncode < 2 or PLANT in "".join(words), shown


def test_the_planted_notes_are_read(planted):
    findings = json.loads(kg2rdf("validate", "--json", "--select", "KG002", cwd=planted).stdout)
    assert [finding["path"] for finding in findings] == [f"{NAME} unread.md"]


def test_no_command_that_prints_a_report_is_left_out():
    names = {name.removeprefix("kg2rdf ") for name, _ in leaves(typer.main.get_command(app), "kg2rdf")}
    run = {" ".join(words[:length]) for words in RUNS for length in (1, 2)}
    assert names - run == {"serve", "mcp", "lsp", "push", "hook post-checkout"}


def test_output_for_programs_is_exact_and_annotations_are_one_a_finding(planted):
    findings = json.loads(kg2rdf("validate", "--shapes", "own.ttl", "--json", cwd=planted).stdout)
    assert {f"{PLANT}/{NAME}.md", "::error::P.md"} <= {finding["path"] for finding in findings}
    annotations = kg2rdf("validate", "--shapes", "own.ttl", "--format", "github", cwd=planted).stdout
    assert not ACTING.search(annotations)
    assert [bool(re.match("::(error|warning) file=", line)) for line in annotations.splitlines()] == [
        True
    ] * len(findings)
