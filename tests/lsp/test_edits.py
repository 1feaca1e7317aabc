import random

import pytest

import kg2rdf
from kg2rdf import editing
from kg2rdf.editing.repairs import CODES
from tests.lsp.client import Editor, edited
from tests.lsp.conftest import NOTES
from tests.support import write_files

from pygls.exceptions import JsonRpcException  # isort: skip

ADA = "people/Ada Lovelace.md"
_ENTRIES = [
    '- "#mentored [[Ada Lovelace]]"',
    '- "#part_of [[Dune]] and [[Adages]] 😀"',
    '- {type: mentored-by, target: "[[Mary Somerville]]"}',
    "- type: part_of # 東京\n    target: [[Dune]]",
    '- type: ALIAS\n    target: "[[東京の歴史 100%]]"',
]


def faulty_note(chance, number, alias):
    parts = [
        chance.choice(['title: "😀 é"', "# 😀"]),
        f"kg: {{id: 'book:n{number}', type: book}}",
        chance.choice(["", "tags: [😀]", "tags: a, b", "tags:\n  - kg/book"]),
        chance.choice(["", 'related: ["[[Dune]]"]', "related:\n  - [[Adages]]"]),
        chance.choice(["", "Due Date: 2020-01-02"]),
        "relationships:\n  "
        + "\n  ".join(chance.sample(_ENTRIES, chance.randint(1, 3))).replace("ALIAS", alias),
    ]
    chance.shuffle(parts)
    text = "---\n" + "\n".join(filter(None, parts)) + "\n---\n😀\x0c\u2028 [Pages:: 3]\n"
    return chance.choice(["", "\ufeff"]) + text.replace("\n", chance.choice(["\n", "\r\n"]))


def test_the_quick_fixes_give_what_fix_gives(editor, tmp_path):
    chance, vault = random.Random(18), kg2rdf.Vault(write_files(tmp_path, NOTES), cache=False)
    canonical = vault.session.read(lambda now: now.model.ontology.canonical)
    alias = min(name for name in canonical if canonical[name] != name)
    notes = {f"n{number}.md": faulty_note(chance, number, alias) for number in range(20)}
    editing.fix(kg2rdf.Vault(write_files(tmp_path, notes), cache=False))
    mended = set()
    for path, text in notes.items():
        expected = (tmp_path / path).read_bytes().decode()
        editor.type(path, text)
        (everything,) = editor.actions(path, only=["source.fixAll"])
        assert editor.after(everything.edit)[0] == {path: expected}
        while repairs := [one for one in editor.actions(path, only=["quickfix"]) if one.is_preferred]:
            action = chance.choice(repairs)
            mended |= {one.code for one in action.diagnostics}
            editor.type(path, editor.after(action.edit)[0][path])
        assert not set(editor.codes(path)) & {*CODES, "KG344"}
        # The order of the repairs decides that of the keys which they add, and nothing else.
        assert meaning(editor.text(path)) == meaning(expected)
        assert not (editor.root / path).exists()
    assert mended == {*CODES, "KG344"}


def meaning(text):
    from kg2rdf.core.notes.note import parse_note

    note = parse_note("a.md", text.encode())
    return {key: node.data() for key, node in note.frontmatter.items()}, note.body_text


def test_a_repair_that_is_unsafe_says_why(editor):
    editor.type("new.md", "---\nkg: {id: 'person:x', type: person}\ntags: {a: b}\n---\n")
    (action,) = editor.actions("new.md", only=["quickfix"])
    assert not action.edit and "Make it a list" in action.disabled.reason


@pytest.mark.parametrize(("name", "new"), [("Ada 王", "people/Ada 王.md"), ("a/Ada", "a/Ada.md")])
def test_rename_is_the_commands_with_unsaved_text(editor, tmp_path, name, new):
    unsaved = {
        "Library/Adages.md": "😀 [a](../people/Ada%20Lovelace.md)\r\n" + NOTES["Library/Adages.md"],
        ADA: NOTES[ADA] + "[up](../Library/Dune.md)",
        "board.canvas": "\n" + NOTES["board.canvas"],
        "new.md": "\ufeff😀 [[Ada Lovelace#Early life]]",
    }
    for path, text in unsaved.items():
        editor.type(path, text)
    cursor = unsaved["new.md"].replace("Ada", "A‸da")
    prepared = editor.at("prepareRename", "new.md", cursor)
    assert prepared.placeholder == editor.under("new.md", prepared.range) == "Ada Lovelace"
    texts, moves = editor.after(editor.at("rename", "new.md", cursor, newName=name))

    result = editing.rename(kg2rdf.Vault(write_files(tmp_path, NOTES | unsaved), cache=False), ADA, new)
    assert moves == [result.moved] == [(ADA, new)]
    assert {new if path == ADA else path: text for path, text in texts.items()} == {
        path: (tmp_path / path).read_bytes().decode() for path in result.changed
    }
    assert all((editor.root / path).read_bytes().decode() == text for path, text in NOTES.items())
    announced = [{"oldUri": editor.uri(ADA), "newUri": editor.uri(new)}]
    assert editor.ask("workspace/willRenameFiles", files=announced) is None


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("[[Du‸ne]]", "Adages", "exists already"),
        ("[[Du‸ne]]", "a#b", "A link cannot hold"),
        ("[[Du‸ne]]", "../../x", "outside the vault"),
        ("[[Du‸ne]]", " ", "empty"),
        ("[[No‸pe]]", "x", "leads to no file"),
        (
            '---\nbad: [\nup: "[[Du‸ne]]"\n---\n',
            "x",
            "new.md:3: A link in its frontmatter cannot be rewritten",
        ),
        ("never sa‸ved", "x", "Save"),
        ("[[Du‸ne]]", "a/b/Dune", 'no folder "a/b". Make it first'),
        ("[[Tw‸in]]", "x", "several files: a/Twin.md, b/Twin.md"),
        ("[[Du‸ne]]\na\rb", "x", "new.md:2: A carriage return"),
        ("`[[Du‸ne]]`", "x", "no link to a file"),
        ("[a](https://a.exa‸mple)", "x", "no link to a file"),
        ("[[Du‸ne", "x", "no link to a file"),
        ('```dataview\nLIST FROM "Lib‸rary"\n```', "x", "no link to a file"),
        ("---\nrelationships:\n- target: Du‸ne\n---\n", "x", "no link to a file"),
    ],
)
def test_a_rename_is_refused_with_the_reason(editor, text, name, reason):
    with pytest.raises(JsonRpcException, match=reason):
        editor.at("rename", "new.md", text, newName=name)


def test_no_edit_goes_into_a_text_with_a_lone_carriage_return(editor):
    editor.type("other.md", "a\rb [[Dune]] [[Dunee]]\nprose")
    with pytest.raises(JsonRpcException, match=r"other\.md:1: A carriage return"):
        editor.at("rename", "new.md", "[[Du‸ne]]", newName="x")
    (action,) = editor.actions("other.md")
    assert not action.edit and "Remove it" in action.disabled.reason
    assert editor.offers("a\rb [[Du‸", "other.md") == {}


def test_a_closed_note_is_edited_only_if_its_encoding_is_no_guess(make_vault):
    root, text = make_vault({"kg2rdf.toml": "", "Old.md": ""}), "a “b” [[Old]]\r\n"
    with Editor(root) as editor:

        def renamed(encoding):
            (root / "a.md").write_bytes(text.encode(encoding))
            editor.tell("textDocument/didSave", textDocument={"uri": editor.uri("a.md")})
            (edit,) = editor.at("rename", "Old.md", "‸", newName="New").document_changes[0].edits
            return edited(text, [edit])

        for encoding in ("utf-8-sig", "utf-16"):
            assert renamed(encoding) == text.replace("Old", "New")
        for encoding in ("utf-16-le", "shift_jis", "cp1252"):
            with pytest.raises(JsonRpcException, match=r"a\.md: It is not UTF-8"):
                renamed(encoding)
        editor.type("a.md", text)
        assert renamed("cp1252") == text.replace("Old", "New")


@pytest.mark.parametrize(
    "text",
    [
        "[t][r]\n\n[r]: Library/Du‸ne.md",
        "---\nrelated: [Du‸ne]\n---\n",
        "```dataview\nLIST FROM [[Du‸ne]]\n```",
    ],
)
def test_what_rename_rewrites_is_a_link(editor, text):
    assert editor.after(editor.at("rename", "new.md", text, newName="x"))[1] == [
        ("Library/Dune.md", "Library/x.md")
    ]
    assert "**Dune**" in editor.at("hover", "new.md", text).contents.value
    found = editor.at("references", "new.md", text, context={"includeDeclaration": False})
    assert any(
        "Dune" in editor.under("new.md", one.range) for one in found if editor.path(one.uri) == "new.md"
    )


def test_links_follow_a_move_that_the_editor_makes(editor):
    def will_rename(*moves):
        files = [{"oldUri": editor.uri(old), "newUri": editor.uri(new)} for old, new in moves]
        return editor.ask("workspace/willRenameFiles", files=files)

    texts, moves = editor.after(will_rename(("art", "pictures")))
    assert (list(texts), moves) == (["Library/Adages.md"], [])
    assert "(../pictures/cover.png)" in texts["Library/Adages.md"]
    assert will_rename((ADA, "x.md"), ("Library/Dune.md", "y.md")) is None
    assert "No link is rewritten" in editor.shown[-1]


def test_a_plain_editor_with_utf_8_and_a_symlinked_root(make_vault, tmp_path):
    root = make_vault({"é 1%.md": "# A\n## B\n", "b.md": "😀 [[é 1]]\n", "c.canvas": "{"}, "real")
    (link := tmp_path / "lïnk 100%").symlink_to(root)
    with Editor(link, "--root", root, "--links", "--stdio", able={}, encoding="utf-8") as editor:
        assert editor.marks("b.md") == [("KG520", "é 1")]
        assert editor.diagnostics["b.md"][0].range.start.character == 7
        assert editor.codes("c.canvas") == ["KG524"]
        (action,) = editor.actions("b.md")
        assert action.edit.changes and editor.after(action.edit)[0] == {"b.md": "😀 [[é 1%]]\n"}
        assert editor.at("hover", "b.md", "😀 [[é‸ 1%]]").contents.value == "é 1%\n\né 1%.md"
        found = editor.ask("textDocument/documentSymbol", textDocument={"uri": editor.uri("é 1%.md")})
        assert [(one.name, one.container_name) for one in found] == [("A", None), ("B", "A")]
        with pytest.raises(JsonRpcException, match="kg2rdf rename"):
            editor.at("rename", "b.md", "‸", newName="x")
