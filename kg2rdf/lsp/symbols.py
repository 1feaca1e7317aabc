"""A note's outline, and the vault's notes by name."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from kg2rdf.lsp.document import Document
from kg2rdf.lsp.workspace import Workspace

_MOST_NOTES = 200


def outline(workspace: Workspace, document: Document) -> list[types.DocumentSymbol]:
    """The frontmatter's keys, then the headings, each of which reaches to the next of its level."""
    lines, front = document.lines, document.frontmatter
    note = workspace.facts(document.path, document.text).note
    keys = [slot for slot in front.slots if note.span and slot.is_key and not slot.keys and slot.text.strip()]
    starts = [lines.line(lines.number(key.span.start)).start for key in keys]
    top = [
        types.DocumentSymbol(
            key.text, types.SymbolKind.Property, lines.range((start, end - 1)), lines.range(key.span)
        )
        for key, start, end in zip(keys, starts, [*starts[1:], front.span.end], strict=False)
    ]
    above: list[tuple[int, types.DocumentSymbol, list[types.DocumentSymbol]]] = []
    for level, text, number in note.body.headings:
        line, children = lines.line(number), list[types.DocumentSymbol]()
        while above and above[-1][0] >= level:
            above.pop()[1].range.end = lines.position(line.start - 1)
        whole = lines.range((line.start, len(document.text)))
        symbol = types.DocumentSymbol(
            text.strip() or "#", types.SymbolKind.String, whole, lines.range(line), children=children
        )
        (above[-1][2] if above else top).append(symbol)
        above.append((level, symbol, children))
    return top


def flattened(
    uri: str, symbols: Sequence[types.DocumentSymbol], container: str | None = None
) -> Iterator[types.SymbolInformation]:
    for one in symbols:
        place = types.Location(uri, one.range)
        yield types.SymbolInformation(location=place, name=one.name, kind=one.kind, container_name=container)
        yield from flattened(uri, one.children or (), one.name)


def notes_called(workspace: Workspace, query: str) -> list[types.SymbolInformation]:
    start = types.Range(types.Position(0, 0), types.Position(0, 0))
    return [
        types.SymbolInformation(
            location=types.Location(workspace.uri(path), start),
            name=workspace.names.title(path),
            kind=types.SymbolKind.File,
            container_name=", ".join(workspace.index.types(path)) or None,
        )
        for path in workspace.index.notes(query, _MOST_NOTES)
    ]
