"""What Obsidian's own settings say about a vault: which files are templates, and which are excluded."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import fold, read_text

FOLDER = ".obsidian"
_APP = ".obsidian/app.json"
_TEMPLATE_FOLDERS = {
    ".obsidian/templates.json": "folder",
    ".obsidian/plugins/templater-obsidian/data.json": "templates_folder",
}
SETTINGS_FILES = (_APP, *_TEMPLATE_FOLDERS)


@dataclass(frozen=True)
class ObsidianSettings:
    template_folders: tuple[str, ...] = ()
    """Folded, each with a slash at its end."""
    excluded: tuple[str, ...] = ()
    """Regular expressions, any of which excludes a path that it is found in."""
    problems: tuple[str, ...] = ()
    """What could not be read. These files are another program's, so a fault in one stops nothing."""
    is_vault: bool = False
    """Whether Obsidian has opened this folder."""

    def is_template(self, path: str) -> bool:
        return bool(self.template_folders) and fold(path).startswith(self.template_folders)

    def is_excluded(self, path: str) -> bool:
        return any(re.search(pattern, fold(path), re.IGNORECASE) for pattern in self.excluded)

    def sets_aside(self, path: str) -> bool:
        """Whether the analyses leave this note out."""
        return self.is_template(path) or self.is_excluded(path)


def read_setting(root: Path, name: str, key: str, kind: type, problems: list[str]) -> Any:
    """The value of `key` in the JSON file `name`, or an empty one of its kind."""
    if not os.path.isfile(path := root / name):
        return kind()
    try:
        values = json.loads(read_text(path, "settings file").strip() or "{}")
    except json.JSONDecodeError as error:
        problems.append(f"{path}:{error.lineno}: This is not JSON, so its {key} is not used. Mend that line.")
        return kind()
    except (Kg2rdfError, RecursionError):
        problems.append(f"{path}: This cannot be read, so its {key} is not used.")
        return kind()
    value = values.get(key) or kind() if isinstance(values, dict) else None
    if not isinstance(value, kind):
        problems.append(f"{path}: Its {key} is not understood, and is not used. Set it again in Obsidian.")
    return value if isinstance(value, kind) else kind()


def read_obsidian_settings(root: Path) -> ObsidianSettings:
    problems: list[str] = []
    written = [read_setting(root, name, key, str, problems) for name, key in _TEMPLATE_FOLDERS.items()]
    folders = [fold(folder).replace("\\", "/").strip().removeprefix("./").strip("/") for folder in written]
    excluded = []
    for item in read_setting(root, _APP, "userIgnoreFilters", list, problems):
        # Obsidian takes a filter between slashes as a regular expression, and any other as the start of a path.
        if text := str(item).strip():
            is_regex = len(text) > 2 and text[0] == text[-1] == "/"
            try:
                excluded.append(re.compile(text[1:-1] if is_regex else "^" + re.escape(fold(text))).pattern)
            except re.error as error:
                problems.append(f"{root / _APP}: The excluded files {text} are not left out: {error.msg}.")
    templates = tuple(f"{name}/" for name in folders if name)
    return ObsidianSettings(templates, tuple(excluded), tuple(problems), os.path.isdir(root / FOLDER))
