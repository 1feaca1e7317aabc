"""The shell text that goes into a git hook, and how it shares the file with what is there."""

import json
import re
import shlex

NAMES = ("pre-commit", "post-checkout")
CONFIG_KEY = "kg2rdf.vault"
PYTHON_KEY = "kg2rdf.python"
PREVIOUS = ".before-kg2rdf"
SHEBANG = "#!/bin/sh\n"

is_shell = re.compile(r"#!\s*\S*?(?:/env\s+(?:-S\s+)?|/)(?:ba|da|z|k)?sh(?:\s[^\n\r]*)?\n").match
_START, _END = "# >>> kg2rdf hook ", "# <<< kg2rdf\n"
_FALLBACK = '[ -x "$kg2rdf_python" ] || kg2rdf_python='
_UNCHECKED = (
    "kg2rdf is not installed here, so the notes in this commit were not checked.",
    "To have them checked, install kg2rdf and run: kg2rdf hook install",
)
_GONE = (
    "kg2rdf checks the notes of each commit here, and can no longer be found.",
    "Skip the check with git commit --no-verify, or install kg2rdf and run: kg2rdf hook install",
)


def _block_of(vault: str) -> re.Pattern[str]:
    start = rf"^{_START}\d+ for {re.escape(json.dumps(vault))}\n"
    return re.compile(rf"{start}.*?^{re.escape(_END)}", re.MULTILINE | re.DOTALL)


def _tell(lines: tuple[str, str], vault: str) -> str:
    first, second = lines
    second += f" --root {shlex.quote(vault)}" * (vault != ".")
    return f"printf '%s\\n' {shlex.quote(first)} \\\n    {shlex.quote(second)} >&2"


def block(name: str, vault: str, shared: bool, fallback: str | None = None) -> str:
    """`vault` is a path from the top of the repository. Other repositories run a `shared` hook too.

    The text may be committed, so it is the same on every machine: git's configuration names the interpreter.
    `fallback` is the one for repositories whose configuration names none.
    """
    root = shlex.quote(vault)
    tests = [f"[ -d {root} ]"]
    if name == "post-checkout":
        tests.append('[ "${3-}" = 1 ]')  # a change of branch, not of single files
    if shared:
        tests.append(f"git config --local --get-all {CONFIG_KEY} | grep -qxF -e {root}")
    command = f"kg2rdf hook {name} --root {root}"
    # An editor or a git client often lacks the terminal's PATH. -P keeps the repository's files from being imported.
    lines = [
        f"kg2rdf_python=$(git config --get {PYTHON_KEY} || :)",
        *([f"{_FALLBACK}{shlex.quote(fallback)}"] if fallback else []),
        'if [ -x "$kg2rdf_python" ]',
        f'then "$kg2rdf_python" -P -m {command}',
    ]
    if name == "pre-commit":
        lines += ["elif command -v kg2rdf >/dev/null", f"then {command}"]
        if not shared:  # whoever only cloned the hook has not asked for the check, and may go on
            lines += ['elif [ -z "$kg2rdf_python" ]', f"then {_tell(_UNCHECKED, vault)}"]
        lines += [f"else {_tell(_GONE, vault)}; false", "fi || exit"]
    else:
        lines += [f"else {command}", "fi </dev/null >/dev/null 2>&1 &"]
    body = "".join(f"  {line}\n" for line in lines)
    return f"{_START}2 for {json.dumps(vault)}\nif {' && '.join(tests)}; then\n{body}fi\n{_END}"


def chained(name: str) -> str:
    """A script that runs the hook which was moved aside for it."""
    previous = f'"$(dirname "$0")/{name}{PREVIOUS}"'
    return f'{SHEBANG}if [ -x {previous} ]; then exec {previous} "$@"; fi\n'


def find_block(script: str, vault: str) -> str | None:
    found = _block_of(vault).search(script)
    return found[0] if found else None


def has_any_block(script: str) -> bool:
    return _START in script


def with_block(script: str, vault: str, text: str) -> str:
    """The block goes first, since the rest may end in `exit` or `exec`. An empty `text` takes it out."""
    if find_block(script, vault):
        return _block_of(vault).sub(lambda _: text, script, count=1)
    if not script.startswith("#!"):
        return text + script
    first, _, rest = script.partition("\n")
    return f"{first}\n{text}{rest}" if text else script


def python_of(text: str) -> str | None:
    """The interpreter that a block itself names: any of version 1 does, and a later one as its fallback."""
    found = re.search(rf'^  (?:if \[ -x ([^"].*) \]|{re.escape(_FALLBACK)}(.*))$', text, re.MULTILINE)
    return found and (found[1] or found[2]).removeprefix("'").removesuffix("'").replace("'\"'\"'", "'")
