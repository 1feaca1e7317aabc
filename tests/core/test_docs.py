"""The manual matches the product."""

import importlib
import pkgutil
import re
import shlex

import pytest
import rdflib

import kg2rdf as package
from scripts.reference_docs import pages
from tests.support import REPO, copy_vault, kg2rdf

PAGES = [REPO / "README.md", *sorted((REPO / "docs").glob("*.md"))]


def test_the_reference_pages_are_fresh():
    for page, text in pages().items():
        assert page.read_text(encoding="utf-8") == text, "Run: python scripts/reference_docs.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
        assert (page.parent / target).exists(), target
    assert page.name == "README.md" or f"docs/{page.name}" in PAGES[0].read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_commands_print_what_the_page_shows(page, tmp_path):
    """In a copy of the library. `…` stands for any lines, and a `yaml` block is the ontology from there on."""
    root, commands = copy_vault(REPO / "examples/library", tmp_path / "library"), []
    text = (REPO / page).read_text(encoding="utf-8")
    for language, block in re.findall(r"```(console|yaml)\n(.*?)```", text, re.S):
        if language == "yaml":
            (root / "edge-ontology.yaml").write_text(block, encoding="utf-8")
        for command, shown in re.findall(r"^\$ kg2rdf ((?:'[^']*'|.)*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            done = kg2rdf(*shlex.split(command), cwd=root)
            assert done.returncode == (": error KG" in shown), done.stderr
            pattern = ".*".join(map(re.escape, shown.split("…\n")))
            assert re.match(pattern, done.stdout + done.stderr, re.S), done.stdout + done.stderr
            commands.append(command.split()[0])
    assert {"init", "validate", "query", "export"} <= set(commands)
    assert len(rdflib.Graph().parse(root / "library.ttl")) > 200


def test_the_python_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(REPO)
    exec(
        re.search(r"```python\n(.*?)```", (REPO / "docs/python.md").read_text(encoding="utf-8"), re.S)[1], {}
    )
    assert "Anticipating carriage" in capsys.readouterr().out


def test_every_public_name_is_documented():
    """As code, in the Python section of a page that docs/python.md gives for the name's package."""
    index = (REPO / "docs/python.md").read_text(encoding="utf-8")

    def reference(name):
        if name == "kg2rdf":
            return index
        rows = "".join(re.findall(rf"^\|[^|\n]*`{re.escape(name)}`.*", index, re.M))
        texts = [
            (REPO / "docs" / page).read_text(encoding="utf-8") for page in re.findall(r"\]\((\S+?\.md)", rows)
        ]
        section = re.compile(r"^## (?:From )?Python\n.*?(?=^## |\Z)", re.M | re.S)
        return "".join(found for text in texts for found in section.findall(text))

    inner = [f"kg2rdf.{found.name}" for found in pkgutil.iter_modules(package.__path__) if found.ispkg]
    undocumented = []
    for module in map(importlib.import_module, ["kg2rdf", *inner]):
        spans = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", reference(module.__name__), flags=re.S))
        # The whole span or the call that it starts with, so an argument of the same name does not count.
        documented = {span.removeprefix(f"{module.__name__}.").partition("(")[0] for span in spans}
        for name in getattr(module, "__all__", ()):
            assert getattr(module, name)
            if name not in documented:
                undocumented.append(f"{module.__name__}.{name}")
    assert not undocumented
