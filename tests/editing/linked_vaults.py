"""Random vaults that know what each of their references means, without asking kg2rdf."""

import json
import posixpath
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

FOLDERS = ["", "a", "b", "a/b", "a/img", "img", "a/b/a", "my notes", "my notes/é 日本", "b/img"]
STEMS = ["Old", "index", "Two words", "Café", "日本", "It's", "v1.2", "R&D (x)", "a"]
EXTENSIONS = [".md"] * 6 + [".png"] * 3 + [".canvas", ".base"]


def _encoded(unsafe):
    return lambda name: re.sub(unsafe, lambda char: quote(char[0], safe=""), name)


def _in_quotes(name):
    return name.replace("'", "''")


# For each way to write a name: how, and how to read it.
CODES = {
    "plain": (str, str),
    "bare": (_encoded(r"[ ()]"), unquote),
    "html": (
        lambda name: name.replace(" ", "%20").replace("&", "&amp;"),
        lambda x: unquote(x.replace("&amp;", "&")),
    ),
    "single": (_in_quotes, lambda text: text.replace("''", "'")),
    "percent": (quote, unquote),
    "escaped": (lambda name: json.dumps(name)[1:-1], lambda text: json.loads(f'"{text}"')),
}
# The text around a name, its kind and its code. N is a number.
HEAD = [
    ('upN: "[[@]]"\n', "wiki", "plain"),
    ("inN:\n  - '[[@|x]]' # mine\n", "wiki", "single"),
    ('onN: "[[@]]"\n', "wiki", "escaped"),
    ('seeN: "[t](@)"\n', "markdown", "bare"),
]
BODY = [
    ("Old [[@]] index\n\n", "wiki", "plain"),
    ("![[@#Part|shown]]\n\n", "wiki", "plain"),
    ("| h |\n|---|\n| [[@\\|x]] |\n\n", "wiki", "plain"),
    ("cites:: [[@]]\n\n", "wiki", "plain"),
    ("%% [[@]] %%\n\n", "wiki", "plain"),
    ('[t](@#p "T")\n\n', "markdown", "bare"),
    ("![t](@)\n\n", "markdown", "percent"),
    ("![t](<@>)\n\n", "markdown", "plain"),
    ('[t][rN]\n\n[rN]: @ "T"\n\n', "markdown", "bare"),
    ('<img src="@" width="9">\n\n', "markdown", "html"),
    ('é <a href="@#p">t</a>\n\n', "markdown", "html"),
    ("é `= [[@]].rating`\n\n", "wiki", "plain"),
    ("```dataview\nLIST FROM [[@]]\n```\n\n", "wiki", "plain"),
    ('> ```dataview\n> LIST\n> WHERE up = link("@")\n> ```\n\n', "wiki", "plain"),
    ('```dataview\nLIST FROM #x OR "@" WHERE a = "a"\n```\n\n', "folder", "plain"),
    ("- é\n\n  ```base\n  filters: 'file.hasLink(\"@\")'\n  ```\n\nEnd.\n\n", "wiki", "single"),
]
CANVAS = [
    ('\t{"id":"N","type":"file","file":"@","subpath":"#p"},\n', "path", "plain"),
    ('\t{"id":"N","type":"group","label":"Old","background":"@"},\n', "path", "escaped"),
    ('\t{"id":"N","type":"text","text":"\\u00e9\\r\\n\\"[[@]]\\""},\n', "wiki", "plain"),
    ('\t{"id":"N","type":"text","text":"![](@)"},\n', "markdown", "bare"),
    ('\t{"id":"N","type":"text","text":"[t][r]\\r\\n\\r\\n[r]: @\\r\\n"},\n', "markdown", "bare"),
    ('\t{"id":"N","type":"text","text":"<img src=\\"@\\">"},\n', "markdown", "html"),
]
BASE = [
    ('    - up.contains(link("@"))  # mine\n', "wiki", "plain"),
    ("    - '!file.hasLink(\"@\")'\n", "wiki", "single"),
    ('    - "up == \\"[[@]]\\""\n', "wiki", "escaped"),
    ('    - >-\n      a &&\n      file.path == "@"\n', "path", "plain"),
    ('    - file.inFolder("@")\n', "folder", "plain"),
]
NEEDED = {"percent": "bare", "escaped": "plain"}
"""For each code with needless escapes, the one without them."""


def moved(path, old, new):
    return new + path[len(old) :] if (path + "/").startswith(old + "/") else path


def folders_of(paths):
    return sorted({path.rsplit("/", up)[0] for path in paths for up in range(1, path.count("/") + 1)})


def beside(name, source):
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), name))


def meanings(name, source, paths):
    """The files that a link can mean, by the rules of docs/reading.md. One, if it is not ambiguous."""
    known = {path.lower(): path for path in paths}
    name = name.lower() if name.endswith(tuple(EXTENSIONS)) else name.lower() + ".md"
    near = beside(name, source.lower())
    if name.startswith(("./", "../")):
        return [known[near]] if near in known else []
    for place in (name.lstrip("/"), near):
        if place in known:
            return [known[place]]
    return [path for low, path in known.items() if low.endswith("/" + name)]


def spelt(style, kind, source, target):
    """The usual way to write a link in this style."""
    if kind in ("path", "folder"):
        return target
    relative = posixpath.relpath("/" + target, "/" + posixpath.dirname(source))
    if kind == "wiki":
        target, relative = target.removesuffix(".md"), relative.removesuffix(".md")
    dotted = relative if relative.startswith("../") else "./" + relative
    return {
        "name": posixpath.basename(target),
        "root": target,
        "slash": "/" + target,
        "relative": dotted if kind == "wiki" else relative,
        "dotted": dotted,
        "tail": "/".join(target.split("/")[-2:]),
        "lower": posixpath.basename(target).lower(),
        "lower path": target.lower(),
    }[style]


@dataclass
class Reference:
    around: str
    kind: str
    code: str
    style: str
    target: str


class LinkedVault:
    """`files` has each file as a list of texts and References."""

    def __init__(self, random, size=12):
        self.random = random
        self.paths = sorted({self.some_path(random.choice(EXTENSIONS)) for _ in range(size)})
        self.files = {path: self._file(path) for path in self.paths}

    def some_path(self, extension):
        return posixpath.join(self.random.choice(FOLDERS), self.random.choice(STEMS) + extension)

    def _references(self, source, forms, most):
        found, choice = [], self.random.choice
        for number in range(self.random.randint(0, most)):
            around, kind, code = choice(forms)
            style = choice(
                ["name", "root", "slash", "relative"] * 3 + ["dotted", "tail", "lower", "lower path"]
            )
            target = choice(folders_of(self.paths) if kind == "folder" else self.paths)
            name = spelt(style, kind, source, target)
            if kind in ("path", "folder") or meanings(name, source, self.paths) == [target]:
                around = re.sub(r"(?<![A-Z])N(?![A-Z])", str(number), around)
                found.append(Reference(around, kind, code, style, target))
        return found

    def _file(self, path):
        if path.endswith(".md"):
            parts = ["---\n", *self._references(path, HEAD, 2), "---\n", *self._references(path, BODY, 9)]
        elif path.endswith(".canvas"):
            parts = ['{"nodes":[\n', *self._references(path, CANVAS, 6), '\t{"id":"z","type":"text"}\n]}']
        elif path.endswith(".base"):
            parts = ["filters:\n  and:\n", *self._references(path, BASE, 6), "views: []\n"]
        else:
            return [f"[[Old]] {path}"]
        if self.random.random() < 0.3:
            for at, part in enumerate(parts):
                if isinstance(part, str):
                    parts[at] = part.replace("\n", "\r\n")
                else:
                    part.around = part.around.replace("\n", "\r\n")
        return parts

    def texts(self):
        def written(part, source):
            name = spelt(part.style, part.kind, source, part.target)
            return part.around.replace("@", CODES[part.code][0](name))

        return {
            path: "".join(part if isinstance(part, str) else written(part, path) for part in parts)
            for path, parts in self.files.items()
        }

    def names_in(self, path, data):
        """Each reference of the file that began at `path`, as it is written now. Every other byte must be the same."""
        parts = self.files[path]
        pattern = "".join(
            re.escape(part) if isinstance(part, str) else re.escape(part.around).replace("@", "([^\r\n]+?)")
            for part in parts
        )
        found = re.fullmatch(pattern, data.decode())
        assert found, (path, data)
        return list(zip((part for part in parts if not isinstance(part, str)), found.groups(), strict=True))

    def some_move(self):
        folders = folders_of(self.paths)
        while True:
            if self.random.random() < 0.35:
                old, new = self.random.choice(folders), self.some_path("").replace("index", "img")
            else:
                old = self.random.choice(self.paths)
                new = self.some_path(posixpath.splitext(old)[1])
                if self.random.random() < 0.3:
                    new = posixpath.join(posixpath.dirname(new), posixpath.basename(old))
            if new not in (*self.paths, *folders) and not new.startswith(old + "/"):
                return old, new
