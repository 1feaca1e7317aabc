"""What is learned from collections of the usual shapes, and what `validate` then finds."""

import pytest

from kg2rdf import Vault
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.schema import learn
from kg2rdf.schema.learning.naming import plain_name
from tests.schema import collections_to_learn as collections
from tests.schema.collections_to_learn import note
from tests.support import copy_vault, shared, write_files

TEMPLATES = {".obsidian/templates.json": '{"folder": "Templates"}'}


class Learned:
    def __init__(self, root):
        self.root = root
        self.result = learn(Vault(root), root / "edge-ontology.yaml")
        self.ontology = read_ontology(self.result.output)
        assert self.ontology.problems == ()

    def rule(self, kind, key):
        return self.ontology.fields_of([kind])[key]

    def findings(self, files=None):
        write_files(self.root, files or {})
        return {(f.path, f.code) for f in Vault(self.root, cache=False).validate(select=["KG6"])}


@pytest.fixture
def learned(make_vault):
    return lambda files: Learned(make_vault(files))


def books(count=40, **odd):
    """The last one has the `odd` fields."""
    files = {f"People/P{n}.md": note(born=f"19{n}0-01-01") for n in range(5)}
    for n in range(count):
        fields = {
            "id": f"b{n}",
            "author": f'"[[P{n % 5}]]"',
            "status": ("reading", "read")[n % 2],
            "pages": 90 + n,
        }
        files[f"Books/B{n}.md"] = note(**fields | (odd if n == count - 1 else {}))
    return files


@pytest.mark.parametrize(
    ("shape", "types"),
    {
        "jekyll": "note post page",
        "hugo": "post talk",
        "proposals": "eip standards_track meta informational",
        "reference_site": "note guide css_property web_api_interface glossary_definition",
        "dendron": "note",
        "zettelkasten": "note gedanke quelle",
        "para": "project area resource",
        "dataview": "journal book person",
        "german": "note buch mensch",
        "registry": "note",
    }.items(),
)
def test_types_come_from_what_the_collection_uses(learned, shape, types):
    found = learned(getattr(collections, shape)())
    assert set(found.result.types) == set(types.split())
    assert found.findings() == set()
    again = learn(Vault(found.root))
    assert (again.adds_to, again.types, again.fields) == (found.result.output, {}, ())


def test_subjects_are_not_types(learned):
    files = {
        f"{topic}/{n}.md": note(title=n, date="2024-01-01", category=topic, tags=f"[{topic}]")
        for topic in collections.TOPICS
        for n in range(4)
    }
    assert list(learned(files).result.types) == ["note"]


@pytest.mark.parametrize(
    "pair",
    ["Books book", "People person", "Movies movie", "Companies company", "series series", "Physics physics"],
)
def test_names_are_singular(pair):
    written, name = pair.split()
    assert (plain_name(written), plain_name(f"02 Old{written.title()}")) == (name, f"old_{name}")


@pytest.mark.parametrize(
    ("odd", "code"),
    [
        ({"status": "raeding"}, "KG602"),
        ({"status": None}, "KG600"),
        ({"pages": "many"}, "KG601"),
        ({"id": "b1"}, "KG606"),
        ({"author": '"[[B1]]"'}, "KG605"),
        ({"author": None, "autor": '"[[P1]]"'}, "KG608"),
    ],
)
def test_a_rare_exception_is_left_as_a_finding(learned, odd, code):
    assert ("Books/B39.md", code) in learned(books(**odd)).findings()


def test_the_evidence_is_in_a_comment(learned):
    found = learned(books(status=None))
    assert "values: [reading, read]}  # 39 of 40 books" in found.result.text
    assert found.rule("book", "author").broader == ("https://schema.org/author",)


def test_an_ordinary_next_note_breaks_no_rule(learned):
    post = note(
        layout="post",
        title="Post number 1",
        date="2025-01-01",
        categories="news",
        tags="[new]",
        author="New Name",
    )
    assert learned(collections.jekyll()).findings({"_posts/new.md": post, "LICENSE.md": "Text"}) == set()


def test_few_notes_make_nothing_required_closed_or_unique(learned):
    rules = learned(books(3)).ontology.fields_of(["book"]).values()
    assert not any(rule.required or rule.values or rule.unique for rule in rules)


def test_each_type_keeps_its_own_values_of_a_shared_field(learned):
    projects = {f"Projects/{n}.md": note(status=("active", "done")[n % 2], lead="Ada") for n in range(20)}
    found = learned(books() | projects)
    assert found.findings({"Projects/0.md": note(status="read", lead="Ada")}) == {("Projects/0.md", "KG602")}


def test_all_rules_together_fault_few_notes(learned):
    files = {f"{n}.md": note(**{f"key{k}": "x" for k in range(20) if n // 3 != k}) for n in range(100)}
    assert len({path for path, _ in learned(files).findings()}) <= 2


def test_a_small_vault_has_one_note_faulted_besides_misspellings(learned):
    gaps = {"Books/B0.md": note(id="b0", author='"[[P0]]"', status="read")}
    assert learned(books(author=None) | gaps).findings() == set()


def test_a_misspelt_value_counts_among_the_faulted_notes(learned):
    gaps = {"Books/B0.md": note(id="b0", author='"[[P0]]"', status="read")}
    assert learned(books(status="raeding") | gaps).findings() == {("Books/B39.md", "KG602")}


def test_a_note_that_loses_or_misspells_its_type_is_still_checked(learned):
    files = collections.proposals()
    first, second = [path for path, text in files.items() if "type: Meta\n" in text][:2]
    changed = {first: files[first].replace("type: Meta\n", ""), second: files[second].replace("Meta", "Mtea")}
    assert learned(files).findings(changed) == {(first, "KG600"), (second, "KG602")}


def test_references_by_value(learned):
    found = learned(collections.proposals())
    rule = found.rule("eip", "requires")
    assert (rule.kind, rule.by, rule.split, found.rule("eip", "eip").unique) == ("link", "eip", ",", True)
    assert list(Vault(found.root, cache=False).query("SELECT * { ?a rel:requires ?b . ?b a kg:Note }"))


def test_names_without_brackets_are_links_and_small_numbers_are_not(learned):
    files = {f"Run {n}.md": note(id=n, effort=n % 5 + 1, follows=f"Run {n - 1}") for n in range(1, 30)}
    found = learned(files)
    assert (found.rule("note", "follows").by, found.rule("note", "effort").kind) == ("file.name", "number")


@pytest.mark.parametrize(
    ("values", "kind", "format"),
    [
        (["1", "2.5"], "number", ""),
        (["007", "12"], "text", ""),
        (["1", "2", '"1.10"'], "text", ""),
        (["3.9", "3.10"], "text", ""),
        (["3.9", "3.50"], "number", ""),
        (["3.9", "3.10", "2.05"], "number", ""),
        (["yes", "false"], "boolean", ""),
        (["no", "no"], "text", ""),
        (["5m", "1990s"], "text", ""),
        (["5m", "2h"], "duration", ""),
        (["2024-01-01", "2024-01-02 10:00"], "datetime", ""),
        (["01/02/2024", "01/30/2024"], "date", "%m/%d/%Y"),
        (["01/02/2024", "03/04/2024"], "", ""),
        (["1h 30m", "PT5M"], "duration", ""),
        (["https://a.example", "https://b.example"], "url", ""),
        (["NCBI:1", "NCBI:2"], "text", ""),
        (['"[[A]]"', "see https://a.example"], "", ""),
    ],
)
def test_kinds(learned, values, kind, format):
    rule = learned({f"{n}.md": note(x=value) for n, value in enumerate(values)}).ontology.fields["x"]
    assert (rule.kind, rule.format) == (kind, format)


@pytest.mark.parametrize(
    ("key", "values", "kind"),
    [
        ("isbn", ["201483408"], "text"),
        ("isbn13", ["9780201483406"], "text"),
        ("zip", ["80331", "10115", "50667"], "text"),
        ("id", ["1", "2", "3"], "integer"),
        ("episode", ["7"], "integer"),
        ("agent", ["007", "8", "9"], "text"),
        ("price", ["3.9", "3.10"], "number"),
    ],
)
def test_a_number_in_obsidian_is_text_if_a_digit_could_be_lost(learned, key, values, kind):
    files = {f"{n}.md": note(**{key: value}) for n, value in enumerate(values)}
    found = learned(files | {".obsidian/types.json": f'{{"types": {{"{key}": "number"}}}}'})
    assert found.ontology.fields[key].kind == kind


def test_digits_kept_as_text_are_still_checked(learned):
    found = learned({f"n{n}.md": note(weight=f"{n:02}") for n in range(20)})
    assert "a number would not keep 00" in found.result.text
    assert found.findings({"n1.md": note(weight="heavy")}) == {("n1.md", "KG603")}


def test_numbers_in_another_base(learned):
    assert not learned({f"n{n}.md": note(id=n, rating="0x1F", x=f"0x1{n}") for n in range(20)}).findings()


@pytest.mark.parametrize(
    ("plain", "by", "edges"), [("Remote", "", 3), ("see: a/b", "", 3), ("B", "file.name", 4)]
)
def test_links_among_plain_values_are_edges(learned, plain, by, edges):
    files = {f"{n}.md": note(met__at='"[[A]]"' if n else plain) for n in range(4)}
    found = learned(files | {"A.md": "", "B.md": ""})
    assert (found.ontology.fields["met-at"].by, found.findings()) == (by, set())
    vault = Vault(found.root, cache=False)
    assert len(list(vault.query("SELECT * { ?a rel:met_at ?b }"))) == edges
    assert "met_at" not in learn(vault).text


@pytest.mark.parametrize(("key", "edges"), [("Seen At", {"seen_at"}), ("場所", set()), ("a.b", set())])
def test_only_a_key_that_can_name_an_edge_gets_one(learned, key, edges):
    found = learned({f"{n}.md": note(**{key: '"[[A]]"' if n else "Remote"}) for n in range(4)})
    assert found.ontology.edges.keys() - read_ontology().edges.keys() == edges
    assert len(list(Vault(found.root, cache=False).query("SELECT * { ?a rel:seen_at ?b }"))) == 3 * len(edges)


def test_a_template_alone_attests_a_type_and_kinds(learned):
    script = '<%* const a = {b: "c"};\nlet d = 1 -%>\n'
    files = TEMPLATES | {
        ".obsidian/types.json": '{"types": {"rating": "number", "seen": "checkbox"}}',
        "Templates/Film.md": note(
            type="film", added="{{date}}", rating="", seen="", cast="[]", name="{{title}}"
        ),
        "Templates/Wine Template.md": script
        + note("Grape:: \n", tags="[wine]", tasted='<% tp.date.now("DD.MM.YYYY") %>', maker='"[[<% a %>]]"'),
        "Templates/Broken.md": "---\na: b: c\n---\n",
    }
    found = learned(files)
    assert (found.result.notes, found.result.types) == (0, {"film": 0, "wine": 0})
    kinds = {key: rule.kind for key, rule in found.ontology.fields_of(["film"]).items()}
    assert kinds.items() >= {"added": "date", "rating": "number", "seen": "boolean", "name": ""}.items()
    assert found.rule("film", "cast").many and "Grape" in found.result.fields
    assert (found.rule("wine", "tasted").format, found.rule("wine", "maker").kind) == ("%d.%m.%Y", "link")
    assert "Templates/Broken.md" in found.result.remarks[0]
    assert found.findings({"Red.md": note(tags="[wine]", tasted="soon")}) == {("Red.md", "KG601")}


def test_excluded_and_unreadable_notes_are_no_evidence(learned):
    files = books(10) | {f"Books/Old/{n}.md": note(pages="lots") for n in range(9)}
    files |= {".obsidian/app.json": '{"userIgnoreFilters": ["Books/Old/"]}', "Books/Bad.md": "---\n[\n---\n"}
    found = learned(files)
    assert (found.result.types["book"], found.rule("book", "pages").kind) == (10, "integer")
    assert "Books/Bad.md" in found.result.text


def test_a_folder_does_not_take_on_a_shipped_type_that_is_another_thing(learned):
    files = books(6) | {f"Mechanisms/{n}.md": note(gears=n, maker="Acme") for n in range(6)}
    found = learned(files)
    assert "mechanism_note" in found.result.types
    assert Vault(found.root, cache=False).validate() == []


def test_kepano(tmp_path):
    found = Learned(copy_vault(shared("data", "vaults", "kepano"), tmp_path / "vault"))
    assert found.result.types.items() >= {"book": 2, "person": 3, "place": 2, "movie": 1}.items()
    assert {"author", "director"} <= found.ontology.edges.keys()
    assert len(found.findings()) <= 1
    assert learn(Vault(found.root)).fields == ()


def test_obo(tmp_path):
    found = Learned(copy_vault(shared("data", "obo", "ontology"), tmp_path / "vault"))
    [kind] = found.result.types
    assert found.rule(kind, "replaced_by").by == "id"
    assert found.rule(kind, "domain").values and found.rule(kind, "activity_status").values
    assert len(found.findings()) <= 0.03 * found.result.notes


def projects(**said):
    """Meetings are filed with their projects, and say what they are."""
    files = {f"People/P{n}.md": note(born=f"19{n}0-01-01", city="Ghent") for n in range(10)}
    files |= {f"10 Projects/J{n}/J{n}.md": note(due="2031-01-01", budget=n, **said) for n in range(10)}
    meeting = note(type="meeting", date="2031-01-02", attendees='"[[P1]]"')
    return files | {f"10 Projects/J{n}/Kickoff {n}.md": meeting for n in range(7)}


@pytest.mark.parametrize("said", [{}, {"type": "project"}])
def test_a_note_that_says_what_it_is_is_believed_over_its_folder(learned, said):
    found = learned(projects(**said))
    assert found.result.types == {"person": 10, "project": 10, "meeting": 7}
    assert found.rule("project", "budget").required and found.findings() == set()


def test_a_folder_that_cannot_be_narrowed_says_what_else_it_holds(learned):
    files = projects() | {f"10 Projects/J{n}/J{n}.md": "No properties.\n" for n in range(10)}
    assert "7 of them of the type meeting too" in learned(files).result.text


def test_sorts_of_one_thing_keep_their_folder(learned):
    files = {f"People/P{n}.md": note(born=f"19{n}0-01-01", city="Ghent") for n in range(10)}
    kinds = ["red", "white", None, None, None] * 2
    files |= {f"Wines/W{n}.md": note(type=kind, year=2000 + n, price=n) for n, kind in enumerate(kinds)}
    assert learned(files).result.types == {"person": 10, "wine": 10}


def test_two_names_for_the_same_notes_give_one_type(learned):
    files = {f"People/P{n}.md": note(born=f"19{n}0-01-01", city="Ghent") for n in range(20)}
    files |= {f"Library/B{n}.md": note(type="book" if n else None, pages=n, year=1900) for n in range(8)}
    files |= {f"Journal/J{n}.md": note(mood=n, sleep=7, tags="daily") for n in range(8)}
    files |= {
        "Templates/Daily.md": note(mood="", sleep="", tags="daily"),
        "Templates/Book.md": note(type="book", pages="", year=""),
    }
    types = learned(files | TEMPLATES).result.types
    assert (sorted(types.values()), types["book"]) == ([8, 8, 20], 8)


def test_a_sentence_is_no_field(learned):
    body = "We moved to std::vector today.\nHours of sleep:: 7\n"
    assert learned({f"{n}.md": body for n in range(6)}).result.fields == ("Hours of sleep",)


def test_excluded_files_are_named_as_left_out(learned):
    files = books() | {".obsidian/app.json": '{"userIgnoreFilters": ["Books/B1"]}'}
    assert "Left out 11 notes among Obsidian's excluded files" in learned(files).result.text


def test_a_word_typed_without_its_accents_is_drift(learned):
    rooms = ["Küche"] * 3 + ["Kuche", "má", "má", "ma", "Bad", "Bad", "Bad"]
    drift = learned({f"{n}.md": note(raum=room) for n, room in enumerate(rooms)}).result.drift
    assert [(item.old, item.new) for item in drift] == [("Kuche", "Küche")]
