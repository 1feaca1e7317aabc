"""What `validate --links` reports of attachments, aliases, anchors, canvases and bases, and what it passes over."""

import json
import os
import subprocess

import pytest

from kg2rdf import Vault
from kg2rdf.core.notes import names
from kg2rdf.setup import validate_staged
from tests.support import kg2rdf, write_files

OBSIDIAN = {".obsidian/templates.json": '{"folder": "Templates"}'}
JS = {"lang/JavaScript.md": "---\naliases: [JS]\ntitle: The language\n---\n# Types\n"}


def canvas(*cards):
    nodes = [{"id": str(n), "type": next(iter(card)), **card} for n, card in enumerate(cards)]
    return '{"nodes": [\n' + ",\n".join(map(json.dumps, nodes)) + "\n]}"


def places(findings):
    return [f"{f.path}:{f.line} {f.code}" for f in findings]


@pytest.fixture
def check(make_vault):
    return lambda files, **options: Vault(make_vault(files), cache=False).validate(links=True, **options)


@pytest.mark.parametrize(
    ("link", "meant"),
    [
        ("![[gone.png]]", None),
        ("![[diagrm.png]]", "diagram.png"),
        ("![[diagram.jpg]]", "diagram.png"),
        ("![[old/diagram.png|200]]", "diagram.png"),
        ("![[Shot 2.png]]", None),
        ("![](./diagram.png)", "../img/diagram.png"),
        ("![](../../img/diagram.png)", "../img/diagram.png"),
        ("![](/diagram.png)", "/img/diagram.png"),
        ('<img src="old/diagram.png">', "../img/diagram.png"),
        ("[r]\n\n[r]: ./data.csv", "../data.csv"),
        ("cover:: [[gone.png]]", None),
    ],
)
def test_a_missing_attachment(check, link, meant):
    (found,) = check({"n/a.md": link, "img/diagram.png": "", "Shot 1.png": "", "data.csv": ""})
    assert (found.code, found.severity, found.line) == ("KG522", "WARN", 1)
    assert found.message.partition(" Did you mean ")[2] == (f'"{meant}"?' if meant else "")


def test_each_line_with_a_missing_attachment_is_reported(check):
    text = '---\ncover: "[[x.png]]"\n---\n![[x.png]]\n%% ![[x.png]] %%\n![[x.png]]'
    assert places(check({"a.md": text})) == ["a.md:2 KG522", "a.md:4 KG522", "a.md:6 KG522"]


def test_a_file_that_is_there_is_not_missing_even_if_the_vault_leaves_it_out(make_vault):
    text = "![[P.PNG]] ![](img/p.png?raw=true) [d](img/) [d](./img) ![[big.mp4]] ![](.github/logo.png) ![](../out.png)"
    files = {
        "img/p.png": "",
        "media/big.mp4": "",
        ".github/logo.png": "",
        "kg2rdf.toml": 'exclude = ["media"]',
    }
    vault = Vault(root := make_vault(files | {"a.md": text}))
    assert vault.validate(links=True) == []
    (root / "media/big.mp4").unlink()
    (root / ".github/logo.png").unlink()
    assert places(vault.validate(links=True)) == ["a.md:1 KG522"] * 2


@pytest.mark.parametrize(
    ("link", "better"),
    [
        ("[[JS]]", "[[JavaScript|JS]]"),
        ("[[The language#Types|its types]]", "[[JavaScript#Types|its types]]"),
        ("| [[JS]] |", "[[JavaScript\\|JS]]"),
        ("![[JS]]", "[[JavaScript]]"),
        ("uses:: [[JS]]", "[[JavaScript|JS]]"),
        ("[it](JS)", "lang/JavaScript.md"),
    ],
)
def test_a_link_that_only_a_title_or_alias_resolves(check, link, better):
    (found,) = check(OBSIDIAN | JS | {"a.md": link})
    assert found.code == "KG523"
    assert found.message.endswith(f'Expected "{better}", which leads to lang/JavaScript.md.')


def test_a_title_or_alias_will_do_outside_obsidian_and_in_a_link_by_name(check):
    assert check(JS | {"a.md": "[[JS]]"}) == []
    ontology = {"edge-ontology.yaml": "fields:\n  language: {kind: link, by: file.name}"}
    assert check(OBSIDIAN | JS | ontology | {"a.md": "language:: JS\n[[javascript|JS]]"}) == []


def test_links_in_comments_and_templates_are_in_the_graph_and_not_reported(make_vault):
    links = "[[Gone]] [[JavaScript#Gone]] ![[gone.png]] [[JS]]\nuses:: [[Gone]]\n"
    text = f"%%\n{links}%% [[Lost]] %% [[Lost]] %%\n`%%` [[Lost]]"
    vault = Vault(make_vault(OBSIDIAN | JS | {"a.md": text, "Templates/t.md": links}))
    assert places(vault.validate(links=True)) == ["a.md:4 KG520", "a.md:5 KG520"]
    assert vault.query('ASK { ?a kg:path "a.md" ; rel:uses/rdfs:label "Gone" ; kg:attaches ?file }')
    assert not vault.query("ASK { ?a kg:missingAttachment|kg:linkByLabel ?name }")


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        ("# What's new?", "whats-new", "what-new"),
        ("# Steps\n## Steps\nSteps\n---", "steps-2", "steps-3"),
        ("# A\n# A 1\n# A", "a-2", "a-3"),
        ("# Überblick: v1.2", "%C3%BCberblick-v12", "uberblick-v12"),
        ("# हिन्दी, 中文。测试", "हिन्दी-中文测试", "中文"),
        ("# 🚀 Don't ⚠️ go", "-dont-%EF%B8%8F-go", "dont"),
        ("# The `a.b` _of_ [it](http://x.y) ![i](http://x.y) <b>R</b>&amp;D", "the-ab-of-it--rd", "the-ab"),
        ("# Title {#own .wide}", "own", "wide"),
        ("# It's {#own}", "its", "it"),
        ("text\n{: #para}\n`{#code}`", "para", "code"),
        ("<a id='one'></a> <!-- <a id=two> -->", "one", "two"),
        ("<A NAME=one></a> <input name=two>", "user-content-one", "two"),
        ('<h1 align="center">It&apos;s <b>on</b></h1>\n\n```\n# Isn\'t\n```', "its-on", "isnt"),
        ("text", "top", "bottom"),
    ],
)
def test_anchors(check, text, good, bad):
    found = check({"t.md": f"{text}\n\n[x](#{good})", "a.md": f"[x](t.md#{good})\n[x](t.md#{bad})"})
    assert places(found) == ["a.md:2 KG521"]


FAULTY = (
    OBSIDIAN
    | JS
    | {
        "a.md": "![[gone.png]]\n[[JS]]",
        "p.png": "",
        "bad.canvas": '{"nodes": [\n{"id": }]}',
        "bad.base": "views:\n  - a: b: c",
        "c.canvas": canvas(
            {"file": "lang/JavaScript.md", "subpath": "#Types"},
            {"file": "JavaScript.md"},
            {"text": "![[p.png]] %% [[Hidden]] %% [[Gone]]"},
            {"text": "[[JS]] [[JavaScript#Gone]]"},
            {"file": "old/p.png"},
        ),
        "Templates/real.base": 'filters:\n  and:\n    - a == link("JavaScrpt")\n    - file.inFolder("none")',
        "Templates/filled.base": 'filters: a == link("{{title}}")',
        "Templates/invalid.base": "filters: <% tp.a %>: b: c",
    }
)
FOUND = [
    "Templates/real.base:3 KG525",
    "a.md:1 KG522",
    "a.md:2 KG523",
    "bad.base:2 KG524",
    "bad.canvas:2 KG524",
    "c.canvas:3 KG525",
    "c.canvas:4 KG525",
    "c.canvas:5 KG521",
    "c.canvas:5 KG523",
    "c.canvas:6 KG525",
]


def test_canvases_and_bases_on_both_engines(make_vault):
    root = make_vault(FAULTY)
    found = Vault(root).validate(links=True)
    assert places(found) == FOUND
    meant = [f.message.partition("Did you mean ")[2] for f in found if f.code == "KG525"]
    assert meant == ['"JavaScript"?', '"lang/JavaScript.md"?', "", '"p.png"?']
    assert all(f.remedy and f.text and f.severity == "WARN" for f in found)
    assert Vault(root, engine="reference").validate(links=True) == found
    assert Vault(root).validate() == []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_canvas_that_is_no_file_is_named(make_vault):
    os.mkfifo((root := make_vault({"a.md": ""})) / "pipe.canvas")
    assert places(Vault(root).validate(links=True)) == ["pipe.canvas:1 KG524"]


def test_options_treat_these_codes_like_any(make_vault, tmp_path_factory):
    vault = Vault(root := make_vault(FAULTY))
    for code in ("KG522", "KG523", "KG524", "KG525"):
        assert places(vault.validate(select=[code])) == [place for place in FOUND if code in place]
        assert places(vault.validate(links=True, ignore=[code])) == [p for p in FOUND if code not in p]
    one = kg2rdf("validate", "bad.base", "--links", "--format", "sarif", cwd=root)
    assert [result["ruleId"] for result in json.loads(one.stdout)["runs"][0]["results"]] == ["KG524"]
    assert "no notes" not in one.stderr
    baseline = tmp_path_factory.mktemp("known") / "known.json"
    baseline.write_text(kg2rdf("validate", "--links", "--json", cwd=root).stdout)
    write_files(root, {"gone2/gone.jpg": "", "new.base": "- a"})
    assert places(vault.validate(links=True, baseline=baseline)) == ["new.base:1 KG524"]


def test_the_hook_checks_the_staged_copy(make_vault):
    root = make_vault(FAULTY | {"kg2rdf.toml": "links = true", ".gitignore": ".obsidian\nTemplates"})
    (root / ".obsidian/templates.json").rename(root / ".obsidian/workspace.json")
    for command in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *command], cwd=root, check=True)
    write_files(root, {"bad.canvas": "{}", "gone.png": ""})
    result = validate_staged(Vault(root))
    assert (places(result.findings), result.passed) == (FOUND[1:], True)


def test_the_records_of_these_faults_are_not_published_or_compared(make_vault):
    root = make_vault(OBSIDIAN | JS | {"a.md": "![[p.png]] [[JavaScript]]", "p.png": ""})
    for command in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "-qm."],
    ):
        subprocess.run(["git", *command], cwd=root, check=True)
    (root / "p.png").unlink()
    (root / "a.md").write_text("![[p.png]] [[JS]]")
    for command, shows in (
        ("export", True),
        ("export --public --base https://e.org/", False),
        ("diff HEAD --json", False),
    ):
        done = kg2rdf(*command.split(), cwd=root)
        assert done.returncode == 0, done.stderr
        assert ["missingAttachment" in done.stdout, "linkByLabel" in done.stdout] == [shows, shows]


def test_a_remembered_verdict_on_an_anchor_follows_the_note_that_has_it(make_vault, monkeypatch):
    root = make_vault({"a.md": "[x](t.md#its)", "t.md": "# Heading"})
    for text, found in (("# It's", []), ("# Heading", ["a.md:1 KG521"]), ("# Heading\n<a id=its></a>", [])):
        (root / "t.md").write_text(text)
        assert places(Vault(root).validate(links=True)) == found
    monkeypatch.setattr("kg2rdf.session.snapshot.Snapshot.facts", None)
    assert Vault(root).validate(links=True) == []


def test_odd_names_are_reported_as_text(check):
    names = ["a%00b.png", "a%09%22b%5C.png", "a%0Ab.png", "%FF.png", ".x/%00.png", "x" * 5000 + ".png"]
    found = check({"a.md": "\n".join(f"![]({name})" for name in names), "kg2rdf.toml": 'exclude = ["e"]'})
    assert places(found) == [f"a.md:{line} KG522" for line in range(1, 7)]


GITHUB = "![](img/a.png?raw=true) ![b] ![](img/c.png#gh-dark-mode-only)"
GITHUB += " [n](N.md?plain=1)\n\n[b]: img/b.png?raw=true&w=1#x\n"


@pytest.mark.skipif(os.name == "nt", reason="a file name there cannot hold a question mark")
def test_a_query_or_a_fragment_does_not_hide_a_file(make_vault):
    files = dict.fromkeys(["img/a.png", "img/b.png", "img/c.png", "img/d.png", "img/d.png?w=1", "N.md"], "")
    vault = Vault(make_vault(files | {"A.md": GITHUB + "\n![](img/d.png?w=1)"}))
    assert places(vault.validate(links=True)) == []
    assert kg2rdf("query", "unused-attachments", cwd=vault.root).stdout.split() == ["path", "img/d.png"]
    os.rename(vault.root / "img/a.png", vault.root / "a.png")
    (found,) = vault.validate(links=True)
    assert found.code == "KG522" and found.message.endswith('"img/a.png?raw=true". Did you mean "a.png"?')


def test_namesakes_are_not_gone_through_for_each_link(check, monkeypatch):
    folded = []
    monkeypatch.setattr(names, "fold", lambda text, fold=names.fold: folded.append(text) or fold(text))
    files = {f"p{n}/cover.png": "" for n in range(200)}
    files |= {f"p{n}/{n}.md": f"![](./cover.png) ![[p{n}/cover.png]]" for n in range(200)}
    assert not check(files | {f"{n}x.md": "![[cover.png]]" for n in range(200)})
    assert 200 < len(folded) < 20_000
