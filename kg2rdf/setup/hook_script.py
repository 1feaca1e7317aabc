"""The shell text that goes into a git hook, and how it shares the file with what is there."""

import json
import re
import shlex
import sys
from pathlib import Path

NAMES = ("pre-commit", "post-checkout")
CONFIG_KEY = "kg2rdf.vault"
PREVIOUS = ".before-kg2rdf"
SHEBANG = "#!/bin/sh\n"

is_shell = re.compile(r"#!\s*\S*?(?:/env\s+(?:-S\s+)?|/)(?:ba|da|z|k)?sh(?:\s[^\n\r]*)?\n").match
_END = "# <<< kg2rdf\n"


def _block_of(vault: str) -> re.Pattern[str]:
    start = rf"^# >>> kg2rdf hook \d+ for {re.escape(json.dumps(vault))}\n"
    return re.compile(rf"{start}.*?^{re.escape(_END)}", re.MULTILINE | re.DOTALL)


def block(name: str, vault: str, shared: bool) -> str:
    """`vault` is a path from the top of the repository. Other repositories run a `shared` hook too."""
    root, python = shlex.quote(vault), shlex.quote(Path(sys.executable).as_posix())
    tests = [f"[ -d {root} ]"]
    if name == "post-checkout":
        tests.append('[ "${3-}" = 1 ]')  # a change of branch, not of single files
    if shared:
        tests.append(f"git config --local --get-all {CONFIG_KEY} | grep -qxF -e {root}")
    # An editor or a git client often lacks the terminal's PATH. -P keeps the repository's files from being imported.
    run = (
        f"if [ -x {python} ]\n"
        f"  then {python} -P -m kg2rdf hook {name} --root {root}\n"
        f"  else kg2rdf hook {name} --root {root}\n"
        "  fi"
    )
    ending = "|| exit" if name == "pre-commit" else "</dev/null >/dev/null 2>&1 &"
    return f"# >>> kg2rdf hook 1 for {json.dumps(vault)}\nif {' && '.join(tests)}; then\n  {run} {ending}\nfi\n{_END}"


def chained(name: str) -> str:
    """A script that runs the hook which was moved aside for it."""
    previous = f'"$(dirname "$0")/{name}{PREVIOUS}"'
    return f'{SHEBANG}if [ -x {previous} ]; then exec {previous} "$@"; fi\n'


def find_block(script: str, vault: str) -> str | None:
    found = _block_of(vault).search(script)
    return found[0] if found else None


def with_block(script: str, vault: str, text: str) -> str:
    """The block goes first, since the rest may end in `exit` or `exec`. An empty `text` takes it out."""
    if find_block(script, vault):
        return _block_of(vault).sub(lambda _: text, script, count=1)
    first, _, rest = script.partition("\n")
    return f"{first}\n{text}{rest}" if text else script


def python_of(text: str) -> str | None:
    """The interpreter that a block names."""
    found = re.search(r"^  if \[ -x (.*) \]$", text, re.MULTILINE)
    return found and found[1].removeprefix("'").removesuffix("'").replace("'\"'\"'", "'")
