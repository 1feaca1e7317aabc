"""How callouts, tasks, math and fenced blocks are shown."""

import re

from kg2rdf.server.explorer.rendering.elements import Element, source_block

_TONES = {
    "good": "tip hint important success check done",
    "warning": "question help faq warning caution attention",
    "error": "failure fail missing danger error bug",
    "example": "example",
    "quote": "quote cite",
}
_TONE_OF = {kind: tone for tone, kinds in _TONES.items() for kind in kinds.split()}
_STATES = {" ": "To do", "x": "Done", "/": "In progress", "-": "Cancelled"}
_NOT_RUN = {
    "base": "Base",
    "dataview": "Dataview query",
    "dataviewjs": "Dataview script",
    "math": "Maths",
    "mermaid": "Mermaid diagram",
    "query": "Obsidian search",
    "tasks": "Tasks query",
}


def make_callout(quote: Element, title: Element, written: str) -> None:
    """Turns a quote and its first paragraph into the callout that `[!tip]-` asks for."""
    kind, _, fold = written[2:].partition("]")
    kind = kind.partition("|")[0].strip()
    quote.name = f"{'details' if fold else 'div'}.md-callout.md-{_TONE_OF.get(kind.lower(), 'note')}"
    quote.attributes["open"] = fold == "+"
    title.name = f"{'summary' if fold else 'p'}.md-callout-title"
    title.add(Element("span.md-callout-kind", kind))


def checkbox(state: str) -> Element:
    label = _STATES.get(state.lower(), f"State {state}")
    name = "span.md-box.md-done" if state in "xX" else "span.md-box"
    return Element(name, "✓" if state in "xX" else state.strip(), role="img", aria_label=label, title=label)


def math(written: str, in_quote: bool) -> Element:
    if not written.startswith("$$"):
        return Element("code.md-math", written, title="Maths, shown as its source")
    formula = re.sub(r"\n[ \t]*>[ >]*", "\n", written[2:-2]) if in_quote else written[2:-2]
    return fenced("math", formula.strip(), None)


def fenced(info: str, text: str, line: int | None) -> Element:
    name = _NOT_RUN.get(info.lower().partition(" ")[0])
    return source_block(f"{name}, shown as its source" if name else info, text, line)
