"""Tools on the content graph of a book or a long paper."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from kg2rdf.assistant.arguments import Limit, Offset, under
from kg2rdf.assistant.bounds import Json, bounded
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.session.vault import Vault

Folder = Annotated[str, Field(description='The folder that holds the paper. "." is the server\'s own.')]


def paper_tools(vault: Vault, home: Path) -> list[Callable[..., Json]]:
    def located(folder: str) -> Path:
        try:
            return under(home, folder)
        except Kg2rdfError as error:
            raise Kg2rdfError(
                f"{error} For a paper elsewhere, the user can start it with --paper FOLDER."
            ) from None

    def paper_analyze(
        folder: Folder = ".",
        chapter: Annotated[str, Field(description="Only this chapter.")] = "",
        proposals: Annotated[bool, Field(description="Also propose moves. None is applied.")] = False,
        limit: Limit = 25,
        offset: Offset = 0,
    ) -> Json:
        """Whether a structured document, such as a LaTeX blueprint, can be read in order: forward references,
        unbalanced or coupled sections, and isolated blocks."""
        from kg2rdf import paper

        settings = vault.session.settings()
        options: dict[str, Any] = {"engine": settings.engine, "cache_dir": settings.cache_dir}
        report = paper.analyze(
            located(folder), chapter=chapter or None, proposals=proposals, **options
        ).to_json()
        del report["graph"]
        lists = {key: report[key] for key in ("findings", "proposals", "problems", "other_papers")}
        pages = {key: items[offset : offset + limit] for key, items in lists.items()}
        return report | pages | {"counts": {key: len(items) for key, items in lists.items()}}

    def paper_impact(
        label: Annotated[str, Field(description="The label of a definition, lemma or other block.")],
        folder: Folder = ".",
        limit: Limit = 50,
    ) -> Json:
        """What in a structured document depends on one block, and would need a look if it changed."""
        from kg2rdf import paper

        engine = vault.session.settings().engine
        return bounded(paper.impact(located(folder), label, engine=engine).to_json(), limit)

    return [paper_analyze, paper_impact]
