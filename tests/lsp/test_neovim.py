import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.lsp.conftest import NOTES
from tests.support import COMMAND, REPO, program, write_files


def test_the_manuals_set_up_in_real_neovim(make_vault, tmp_path):
    pytest.importorskip("pygls")
    nvim = program("nvim")
    root = make_vault(
        NOTES | {"東京 notes.md": "---\r\nmood: x\r\n---\r\n😀 東京 [[Ada Lovlace]]\r\n"}, "my vault"
    )
    set_up = re.search(r"```lua\n(.*?)```", (REPO / "docs/editors.md").read_text(encoding="utf-8"), re.S)[1]
    home = write_files(
        tmp_path / "home", {"init.lua": set_up, "kg2rdf": f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n'}
    )
    (home / "kg2rdf").chmod(0o755)
    env = {f"XDG_{name}_HOME": str(home) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    done = subprocess.run(
        [nvim, "--headless", "-n", "-u", home / "init.lua", "-S", Path(__file__).with_name("in_neovim.lua")],
        cwd=root,
        env=os.environ | env | {"PATH": f"{home}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=300,
    )
    seen = json.loads(done.stdout)
    assert "failure" not in seen, (seen, done.stderr)
    assert seen["marks"] == [["KG520", "Ada Lovlace"]]
    assert seen["fixed"] == "😀 東京 [[Ada Lovelace]]"
    assert "- mentored_by: Mary Somerville" in seen["hover"]
    assert seen["completed"] == 'author: "[[Mary Somerville]]"'
    assert (root / "東京の歴史 100%.md").read_bytes() == "😀 [[Ada King]]\r\n".encode()
    assert (root / "東京 notes.md").read_bytes().endswith("😀 東京 [[Ada King]]\r\n".encode())
    assert not (root / "people/Ada Lovelace.md").exists()
