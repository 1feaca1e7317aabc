"""Opens a paper's folder, and reads it with the reader that its files call for."""

import os
import re
from pathlib import Path
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike
from kg2rdf.base.settings import CONFIG_NAME, Settings, load_settings
from kg2rdf.core.notes.note import frontmatter_span
from kg2rdf.paper.blueprint import BlueprintReader
from kg2rdf.paper.markdown import MANIFEST_KEY, MarkdownReader
from kg2rdf.paper.model import Paper
from kg2rdf.paper.sources import Sources

_TEX_STARTS = [f"{at}{name}.tex" for at in ("", "src/", "blueprint/src/") for name in ("web", "content")]
_TS_COMMENT = re.compile(r"^\s*(?://.*|/\*(?s:.*?)\*/)", re.MULTILINE)
_TS_PAPER = re.compile(r"(?:\bdefault\s|=)\s*(?:[\w.]*[.(]\s*)?paper\s*[(<]")
_MANIFEST = re.compile(rf"""^["']?{MANIFEST_KEY}["']?[ \t]*:""", re.MULTILINE)


class NoPaperError(Kg2rdfError):
    """The folder is none of the three kinds."""


def _only(manifests: list[str], sources: Sources) -> str:
    if len(manifests) > 1:
        message = f"There are several papers here: {', '.join(manifests)}. Give each a folder of its own."
        raise Kg2rdfError(message, sources.folder)
    return manifests[0]


def read_sources(sources: Sources) -> Paper:
    """The paper as its author wrote it, with no formal edges."""
    modules = [path for path in sources.files_in("") if path.endswith(".ts")]
    if manifests := [
        path for path in modules if _TS_PAPER.search(_TS_COMMENT.sub("", sources.peek_text(path)))
    ]:
        from kg2rdf.paper.folio import FolioReader

        usual = f"{sources.folder.name}.ts"
        return FolioReader(sources).read(usual if usual in manifests else _only(manifests, sources))
    for start in _TEX_STARTS:
        if sources.peek(start) is not None:
            return BlueprintReader(sources, start).read()
    for path in sources.notes():
        text = sources.peek_text(path)
        if (span := frontmatter_span(text)) and _MANIFEST.search(text, 0, span[1]):
            manifests.append(path)
    if manifests:
        return MarkdownReader(sources, _only(manifests, sources)).read()
    raise NoPaperError(
        "There is no paper here. Give the folder that holds one of these, which were looked for:\n"
        "  a folio: a .ts file with `export default paper({…})`\n"
        "  a Lean blueprint: web.tex or content.tex, also under src/ or blueprint/src/\n"
        f"  a Markdown book: a note with `{MANIFEST_KEY}: 1` in its frontmatter",
        sources.folder,
    )


def open_folder(folder: PathLike, root: PathLike | None = None, **given: Any) -> tuple[Sources, Settings]:
    """The folder's files, and the settings of `root` or else of the nearest `kg2rdf.toml`, under those given."""
    path = Path(os.path.realpath(Path(os.path.expanduser(root or ""), os.path.expanduser(folder))))
    if not os.path.isdir(path):
        what = "This is not a folder" if os.path.exists(path) else "There is no such folder"
        raise Kg2rdfError(f"{what}. Give the folder that holds the paper.", folder)
    nearest = next((above for above in (path, *path.parents) if os.path.isfile(above / CONFIG_NAME)), path)
    settings = load_settings(root or nearest, **given)
    exclude = settings.exclude if settings.root == path else ()
    return Sources(path, exclude, settings.limits), settings
