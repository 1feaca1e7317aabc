"""Whatever the style of the frontmatter, only the intended meaning and bytes change."""

import copy
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Vault, editing
from kg2rdf.base.text import unix_lines
from kg2rdf.editing.splices import Splice, apply, apply_as_written
from tests.editing.styles import Author
from tests.support import typed_note, write_files

BODY = "# Prose  \n\n---\n\ntype: belongs_to `[[B]]` é 😀\n\tno line end"
NAMES = ["B", "Ça va", "it's"]
SPELLINGS = {"part_of": "part_of", "part-of": "part_of", "#cites": "cites", "refutes": "contradicts"}


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    notes = {f"{name}.md": typed_note(f"concept:n{n}") for n, name in enumerate(NAMES)}
    return Vault(write_files(tmp_path_factory.mktemp("vault"), notes), cache=False)


def meaning(text):
    """By PyYAML's own Python loader, which shares nothing with the product's reader."""

    def tidy(value):
        if isinstance(value, dict):
            return {key: tidy(item) for key, item in value.items() if item is not None}
        if not isinstance(value, list):
            return str(value).encode("utf-16", "surrogatepass").decode("utf-16")
        if len(value) == 1 and isinstance(value[0], list) and value[0][0] in NAMES + ["New name"]:  # noqa: RUF005
            return f"[[{value[0][0]}]]"
        return [tidy(item) for item in value if item is not None]

    return tidy(yaml.safe_load(text.split("---\n")[1]))


@st.composite
def notes(draw):
    links = st.sampled_from(NAMES).map("[[{}]]".format)
    kinds = st.sampled_from(list(SPELLINGS))
    entry = st.fixed_dictionaries(
        {"type": kinds, "target": links}, optional={"note": st.just("see [[B]] now")}
    )
    shorthand = st.builds(
        lambda kind, targets: f"#{kind.lstrip('#')} {' '.join(targets)}",
        kinds,
        st.lists(links, min_size=1, max_size=2, unique=True),
    )
    optional = {
        "title": st.just("A, b 😀"),
        "tags": st.none() | st.just("one") | st.lists(st.sampled_from(["x", "kg/person"]), unique=True),
        "related": st.none() | st.lists(links, max_size=2, unique=True),
        "relationships": st.none() | st.lists(entry | shorthand, max_size=3),
        "other": st.just({"deep": ["[[B]]", "text"]}),
    }
    fields = draw(
        st.fixed_dictionaries({"kg": st.just({"id": "person:a", "type": "person"})}, optional=optional)
    )
    author = Author(draw)
    return author, author.note(dict(draw(st.permutations(list(fields.items())))), BODY)


def edited(vault, note, edit):
    """The text before and after, once all that holds for every edit is checked."""
    author, data = note
    (path := vault.root / "A.md").write_bytes(data)
    assert not edit().skipped
    before, after = author.decode(data), author.decode(path.read_bytes())
    assert after.endswith("\n---\n" + BODY)
    assert re.findall(r"# c\d+.*", after) == re.findall(r"# c\d+.*", before)
    assert re.findall(r"&a\d+", after) == re.findall(r"&a\d+", before)
    keys = [key for key in meaning(after) if key in meaning(before)]
    assert keys == list(meaning(before))
    return before, after


def survives(before, after, *may_go):
    """Whether every character of `before`, but for these patterns, is still there and in order."""
    rest = iter(after)
    return all(char in rest for char in re.sub("|".join([r" ~| null", *may_go]), "", before))


def repaired(fields):
    fields, entries = copy.deepcopy(fields), []
    for entry in fields.get("relationships", []):
        if isinstance(entry, str):
            kind = entry.split()[0][1:]
            entries += [{"type": kind, "target": link} for link in re.findall(r"\[\[.*?\]\]", entry)]
        else:
            entries.append(entry)
    for entry in entries:
        entry["type"] = SPELLINGS.get(entry["type"], entry["type"])
        if entry["target"] not in fields.setdefault("related", []):
            fields["related"].append(entry["target"])
    tags = ["one"] if fields.get("tags") == "one" else fields.get("tags", [])
    tags = tags if "kg/person" in tags else [*tags, "kg/person"]
    return fields | {"tags": tags} | ({"relationships": entries} if entries else {})


@settings(max_examples=120)
@given(notes())
def test_fix(vault, note):
    before, after = edited(vault, note, lambda: editing.fix(vault, "A.md"))
    assert meaning(after) == repaired(meaning(before))
    shorthand, kinds = r"""["']#\S+ \[\[.*?\]\]["']""", r"(?:[>|]-\s+)?(?:part-of|#cites|refutes|one)"
    assert survives(before, after, shorthand, kinds)
    assert not any(finding.fixable for finding in vault.validate())
    assert not editing.fix(vault, "A.md").changed


@settings(max_examples=70)
@given(
    notes(),
    st.text(min_size=1).filter(str.strip) | st.sampled_from(["no", "1:30", "a: b", "a #b", "~", "---"]),
)
def test_link(vault, note, remark):
    def edit():
        return editing.link(vault, "A", "before", "B", note=remark, evidence=[remark])

    before, after = edited(vault, note, edit)
    wanted = meaning(before)
    if "[[B]]" not in wanted.setdefault("related", []):
        wanted["related"].append("[[B]]")
    entry = {
        "type": "before",
        "target": "[[B]]",
        "target_id": "concept:n0",
        "evidence": [remark],
        "note": remark,
    }
    wanted.setdefault("relationships", []).append(entry)
    assert meaning(after) == wanted
    assert survives(before, after)
    assert not edit().changed


@settings(max_examples=40)
@given(notes())
def test_deprecate(vault, note):
    before, after = edited(vault, note, lambda: editing.deprecate(vault, "A", by="B", date="2026-03-01"))
    wanted = meaning(before)
    wanted["kg"] |= {"status": "deprecated", "deprecated_by": "concept:n0", "superseded_at": "2026-03-01"}
    assert meaning(after) == wanted
    assert survives(before, after)


@settings(max_examples=50)
@given(notes())
def test_rename_changes_only_the_name(vault, note):
    try:
        before, after = edited(vault, note, lambda: editing.rename(vault, "B", "New name.md"))
    finally:
        (vault.root / "New name.md").rename(vault.root / "B.md")
    assert after == before.removesuffix(BODY).replace("[[B]]", "[[New name]]") + BODY


@given(st.text("ab\r\n", max_size=20), st.data())
def test_splices_keep_every_other_line_end(written, data):
    text = unix_lines(written)
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2)))
    splices = [Splice(start, end, "x")]
    result = apply_as_written(written, splices)
    head, tail = result.split("x")
    assert unix_lines(result) == apply(text, splices)
    assert written.startswith(head) and written.endswith(tail)
