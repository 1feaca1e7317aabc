"""Writes one outline as a folio, a Markdown book or a blueprint, and measures a paper the slow way."""

import json
from dataclasses import dataclass

from tests.support import REPO, write_files

FOLIO = REPO / "examples" / "folio"
BOOK = REPO / "examples" / "book"


@dataclass(frozen=True)
class Style:
    quote: str = '"'
    one_line: bool = False
    trailing_comma: bool = True
    wrapper: str = "section"
    comments: bool = False
    subsections: bool = False
    eol: str = "\n"
    encoding: str = "utf-8"


PLAIN = Style()


def names_in(chapters):
    return [name for sections in chapters for section in sections for name in section]


def _array(names, style):
    commas = [","] * (len(names) - 1) + ["," * style.trailing_comma]
    items = [f"{style.quote}{name}{style.quote}{comma}" for name, comma in zip(names, commas, strict=False)]
    if style.one_line:
        return (
            "["
            + " ".join("/* é */ " * (style.comments and n % 3 == 1) + x for n, x in enumerate(items))
            + "]"
        )
    lines = []
    for number, (name, item) in enumerate(zip(names, items, strict=True)):
        lines += [f"// Part é{number}"] * (style.comments and number % 4 == 3)
        lines.append(item + f" // about {name}" * (style.comments and number % 2))
    return "[\n" + "".join(f"      {line}\n" for line in lines) + "    ]"


def _section(title, names, style):
    inner = ""
    if style.subsections and len(names) > 3:
        parts = (
            f"section({{ title: 'Sub', blocks: {_array(part, style)} }})" for part in (names[2:3], names[3:])
        )
        names, inner = names[:2], f", subsections: [{', '.join(parts)}]"
    return f"{style.wrapper}({{ title: {style.quote}{title}{style.quote}, blocks: {_array(names, style)}{inner} }})"


def _write(folder, files, style):
    return write_files(
        folder, {p: text.replace("\n", style.eol).encode(style.encoding) for p, text in files.items()}
    )


def write_folio(folder, chapters, uses, kinds=None, style=PLAIN):
    """`chapters` holds sections, which hold names. A block is a lemma labelled with its name."""
    references = ", ".join(f'chapterRef({{ dir: "c{number}" }})' for number in range(len(chapters)))
    files = {"book.ts": f'export default paper({{ title: "Book", chapters: [{references}] }});\n'}
    for number, sections in enumerate(chapters):
        listed = ",\n    ".join(_section(f"S{number}.{n}", names, style) for n, names in enumerate(sections))
        files[f"c{number}/c{number}.ts"] = (
            f'// Héading\nexport default chapter({{\n  title: "C{number}",\n'
            f"  sections: [\n    {listed}{',' * style.trailing_comma}\n  ],\n}});\n"
        )
        for name in names_in([sections]):
            fields = (
                f'label: "{name}", uses: {json.dumps(list(uses.get(name, ())))}, lean: {{ ref: "p:{name}" }}'
            )
            files[f"c{number}/{name}.ts"] = (
                f"export default {(kinds or {}).get(name, 'lemma')}({{ {fields} }});\n"
            )
            files[f"c{number}/{name}.md"] = f"The text of {name}.\n"
    return _write(folder, files, style)


def write_markdown(folder, chapters, uses, kinds=None, style=PLAIN):
    lines, files = ["---", "paper-manifest: 1", "---", "Héading"], {}
    for number, sections in enumerate(chapters):
        lines += ["", f"# C{number}"]
        for index, names in enumerate(sections):
            lines += [""] * style.one_line + [f"## S{number}.{index}"] + [""] * style.one_line
            for place, name in enumerate(names):
                lines += ["### Sub"] * (style.subsections and place == 2)
                lines += [f"<!-- Part é{place} -->"] * (style.comments and place % 4 == 3)
                lines += [f"- [[{name}]]"] + [f"  about {name}"] * (style.comments and place % 2)
                links = json.dumps([f"[[{other}]]" for other in uses.get(name, ())])
                fields = (
                    f"kind: {(kinds or {}).get(name, 'lemma')}\nlabel: {name}\nuses: {links}\nlean: {name}"
                )
                files[f"c{number}/{name}.md"] = f"---\n{fields}\n---\nThe text of {name}.\n"
    return _write(folder, files | {"book.md": "\n".join(lines) + "\n" * style.trailing_comma}, style)


def write_blueprint(folder, chapters, uses, kinds=None, style=PLAIN):
    files = {"web.tex": "".join(f"\\input{{c{number}}}\n" for number in range(len(chapters)))}
    for number, sections in enumerate(chapters):
        lines = [f"\\chapter{{C{number}}}"]
        for index, names in enumerate(sections):
            lines.append(f"\\section{{S{number}.{index}}}")
            for name in names:
                kind, used = (kinds or {}).get(name, "lemma"), ", ".join(uses.get(name, ()))
                lines += [
                    f"\\begin{{{kind}}}\\label{{{name}}}",
                    f"\\uses{{{used}}} Text.",
                    f"\\end{{{kind}}}",
                ]
        files[f"c{number}.tex"] = "\n".join(lines) + "\n"
    return _write(folder, files, style)


def measured(order, uses):
    """Energy and forward references, straight from their definitions."""
    gaps = [order.index(target) - order.index(source) for source in uses for target in set(uses[source])]
    return sum(gap for gap in gaps if gap > 0), sum(gap > 0 for gap in gaps)


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def layout(analysis):
    return [[list(s.blocks) for s in chapter.sections if s.blocks] for chapter in analysis.chapters]
