"""Writes one note's frontmatter in the many ways that people do."""

import json

from hypothesis import strategies as st

ENCODINGS = {"utf-8": b"", "utf-8-sig": b"\xef\xbb\xbf", "utf-16-le": b"\xff\xfe", "utf-16-be": b"\xfe\xff"}


class Author:
    """Draws a style for each value as it writes it. Every comment gets a number of its own."""

    def __init__(self, draw):
        self.draw = draw
        self.comments = []
        self.anchors = 0
        self.step = draw(st.sampled_from([2, 4, 1, 3]))

    def pick(self, *choices):
        return self.draw(st.sampled_from(choices))

    def comment(self):
        if self.pick(True, True, False):
            return ""
        self.comments.append(f"# c{len(self.comments)}: é [[not a link]] 'x")
        return self.pick(" ", "   ") + self.comments[-1]

    def between(self, column):
        comment = self.comment().strip()
        return self.pick("", "", "\n") + (" " * self.pick(0, column) + comment + "\n" if comment else "")

    def anchor(self):
        self.anchors += 1
        return self.pick("", "", "", "", f"&a{self.anchors} ")

    def scalar(self, text, flow=False):
        forms = [json.dumps(text, ensure_ascii=False), "'" + text.replace("'", "''") + "'", json.dumps(text)]
        if text[0].isalpha() and "[" not in text and not (flow and "," in text):
            forms.insert(0, text)
        if text.startswith("[[") and text.endswith("]]") and text.count("[") == 2 and "'" not in text:
            forms.append(text)
        return self.pick(*forms)

    def flow(self, value, column):
        if isinstance(value, str):
            return self.scalar(value, True)
        if isinstance(value, dict):
            parts = [f"{self.pick(k, json.dumps(k))}: {self.flow(v, column + 1)}" for k, v in value.items()]
        else:
            parts = [self.flow(item, column + 1) for item in value]
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        if parts and self.pick(False, False, True):
            margin = " " * (column + 2)
            commas = [","] * (len(parts) - 1) + [self.pick("", ",")]
            lines = [
                f"{margin}{part}{comma}{self.comment()}\n" for part, comma in zip(parts, commas, strict=True)
            ]
            return f"{opening}\n{''.join(lines)}{margin}{closing}"
        pad = self.pick("", " ") if parts and parts[0][0] != "[" else " " * bool(parts)
        return opening + pad + ", ".join(parts) + pad + closing

    def after_key(self, value, column):
        if value is None:
            return self.pick("", " ~", " null") + self.comment() + "\n"
        if isinstance(value, str):
            if self.pick(*[False] * 6, True):
                return f" {self.pick('>-', '|-')}\n{' ' * (column + 2)}{value}\n"
            return self.pick(" ", "  ") + self.scalar(value) + self.comment() + "\n"
        if not value or self.pick(False, False, True):
            return " " + self.anchor() + self.flow(value, column) + self.comment() + "\n"
        inner = column + (self.step if isinstance(value, dict) else self.pick(self.step, 0))
        return f" {self.anchor()}".rstrip() + self.comment() + "\n" + self.block(value, inner)

    def block(self, value, column):
        margin = " " * column
        if isinstance(value, dict):
            lines = [f"{margin}{key}:{self.after_key(item, column)}" for key, item in value.items()]
        else:
            dash, lines = self.pick("- ", "- ", "-   "), []
            for item in value:
                if isinstance(item, dict) and self.pick(True, True, False):
                    lines.append(margin + dash + self.block(item, column + len(dash)).lstrip(" "))
                else:
                    lines.append(f"{margin}{dash}{self.flow(item, column + 2)}{self.comment()}\n")
                lines[-1] += self.pick(*[""] * 8, f"{margin}-\n")
        return "".join(line + self.between(column) for line in lines)

    def note(self, fields, body):
        """The note's bytes, the text of the parts that surround its YAML, and its line end."""
        if self.pick(*[False] * 7, True):
            text = json.dumps(fields, indent=self.pick(None, 2)) + "\n"
        else:
            text = self.block(fields, self.pick(0, 0, 0, 2))
        self.line_end = self.pick("\n", "\r\n", "\r")
        self.encoding = self.pick(*ENCODINGS)
        return self.encode(f"---\n{text}---\n{body}", start=True)

    def encode(self, text, start=False):
        data = text.replace("\n", self.line_end).encode(self.encoding.removesuffix("-sig"))
        return ENCODINGS[self.encoding] + data if start else data

    def decode(self, data):
        """The text with Unix line ends. Fails unless the mark, encoding and line ends are the note's own."""
        text = data.removeprefix(ENCODINGS[self.encoding]).decode(self.encoding.removesuffix("-sig"))
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        assert self.encode(text, start=True) == data
        return text
