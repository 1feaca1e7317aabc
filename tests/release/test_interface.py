"""Today's interface keeps all that each release had."""

import re

import pytest

from tests.release.facts import breaks, from_text, new_facts, to_text
from tests.release.support import RELEASES, read
from tests.release.surfaces import SURFACES, add_signature, add_value


@pytest.mark.parametrize("surface", SURFACES)
def test_nothing_released_is_taken_away(surface, tmp_path):
    today = SURFACES[surface](tmp_path)
    records = [path for release in RELEASES for path in release.glob(f"{surface}.txt")]
    assert records
    for path in records:
        released = from_text(read(path))
        assert released
        found = breaks(released, today)
        assert not found, "\n".join([f"Since {path.parent.name}:", *found])


def test_a_record_covers_every_function_class_and_json_command(release):
    """Fails on a new record until `surfaces.py` calls what that release added."""
    names, results, commands, output, tools = (
        from_text(read(release / f"{surface}.txt"))
        for surface in ("python-names", "python-results", "commands", "json-output", "mcp-tools")
    )
    for name, traits in names.items():
        if "class" in traits:
            assert any(name in kinds for kinds in results.values()), name
        elif "callable" in traits and not name.endswith(".serve"):
            assert f"{name.removeprefix('kg2rdf.')}()" in results, name
    for name in commands:
        if command := re.fullmatch(r"kg2rdf (.*)\(--json\)", name):
            assert any(key.startswith(f"{command[1]}: $") for key in output), name
    for name, traits in tools.items():
        assert "tool" not in traits or f"{name}: $" in tools, name


def signature_breaks(before, after):
    add_signature(released := new_facts(), "f", before)
    add_signature(today := new_facts(), "f", after)
    return breaks(from_text(to_text(released)), today)


@pytest.mark.parametrize(
    ("after", "broken"),
    [
        (lambda a, b=1, *, c=2: 0, None),
        (lambda a, b=1, d=3, *, e=4, c=2: 0, None),
        (lambda a=0, b=1, c=2: 0, None),
        (lambda a, b=1: 0, "f(c) is gone"),
        (lambda z, b=1, *, c=2: 0, "f(a) is gone"),
        (lambda a, c=2, b=1: 0, "f(b) had ['position=1']"),
        (lambda a, *, b=1, c=2: 0, "f(b) had ['position=1']"),
        (lambda a, /, b=1, *, c=2: 0, "f(a) had ['keyword']"),
        (lambda a, b=5, *, c=2: 0, "f(b) had ['default=1']"),
        (lambda a, b, *, c=2: 0, "f(b) is now required"),
        (lambda a, b=1, *, c=2, d: 0, "f(d) is now required"),
    ],
)
def test_a_signature_may_only_grow(after, broken):
    found = signature_breaks(lambda a, b=1, *, c=2: 0, after)
    assert broken in "\n".join(found) if broken else not found


@pytest.mark.parametrize(
    ("after", "broken"),
    [
        ({"rows": [{"line": 2, "new": True}], "more": None}, None),
        ({"rows": [{"line": None}]}, "$.rows[].line had ['number']"),
        ({"rows": [{"row": 1}]}, "$.rows[].line is gone"),
        ({"rows": [{"line": "1"}]}, "$.rows[].line had ['number']"),
        ({"rows": {"line": 1}}, "$.rows[] is gone"),
    ],
)
def test_json_may_only_grow(after, broken):
    add_value(released := new_facts(), "$", {"rows": [{"line": 1}, {"line": None}]})
    add_value(today := new_facts(), "$", after)
    found = breaks(from_text(to_text(released)), today)
    assert broken in "\n".join(found) if broken else not found


def test_a_new_function_may_require_arguments():
    assert not breaks({"f": set()}, {"f": set(), "g": set(), "g(a)": {"required"}})
