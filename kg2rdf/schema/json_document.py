"""A JSON Schema file, in JSON or YAML: its data, the line of each part, and what its references lead to."""

import json
import re
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from kg2rdf.base import scalars
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Limits
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node, YamlError

Pointer = tuple[str, ...]


def pointer_text(at: Pointer) -> str:
    return "/".join(("#", *(step.replace("~", "~0").replace("/", "~1") for step in at)))


def _data(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {key: _data(item) for key, item in node.value.items()}
    if isinstance(node.value, list):
        return [_data(item) for item in node.value]
    if node.plain and not node.value:
        return None
    found = scalars.guess(node.value) if node.plain else None
    if found is None or found.datatype.startswith("date"):
        return node.value
    return found.text == "true" if found.datatype == "boolean" else Decimal(found.text)


def _number(text: str) -> Decimal:
    if not (number := Decimal(text)).is_finite() or abs(number.adjusted()) > 400:
        raise OverflowError
    return number


class JsonDocument:
    """Every number in `data` is a Decimal."""

    def __init__(self, path: Path, text: str):
        self.path = path
        self._tree: Node | None = None
        self.duplicate_keys: list[tuple[str, int]] = []
        is_json = path.suffix.lower() == ".json"
        try:
            document = compose(text, 1, Limits(), keep_nulls=True)
            self._tree, self.duplicate_keys = document.root, document.duplicate_keys
        except YamlError as error:
            if not is_json:  # JSON is read as YAML only for its line numbers
                message = f"The schema is not valid JSON or YAML: {error.reason}."
                raise Kg2rdfError(message, path, error.line) from None
        self._bases: dict[Pointer, str] = {}
        self._named: dict[str, Pointer] = {"": ()}
        try:
            self.data = self._parsed(text, is_json)
            self.draft = self._draft()
            self._index(self.data, (), "")
        except (RecursionError, ArithmeticError):
            raise Kg2rdfError(
                "The schema nests too deeply, or has a number out of range. Simplify it.", path
            ) from None

    def _parsed(self, text: str, is_json: bool) -> Any:
        try:
            data = json.loads(text, parse_float=_number, parse_int=_number, parse_constant=_number)
            json.dumps(data, ensure_ascii=False, default=str).encode()
            return data
        except UnicodeEncodeError:
            raise Kg2rdfError(
                "A \\u escape in the schema is half of a character. Mend it.", self.path
            ) from None
        except json.JSONDecodeError as error:
            if is_json:
                message = f"The schema is not valid JSON: {error.msg}. Mend it there."
                raise Kg2rdfError(message, self.path, error.lineno) from None
        return self._tree and _data(self._tree)

    def _draft(self) -> int:
        """4, 6, 7, 2019 or 2020. A schema that names none is of the latest, as validators take it."""
        named = str(self.data.get("$schema", "")) if isinstance(self.data, dict) else ""
        found = re.search(r"draft[-/](\d{1,4})", named)
        if found and int(found[1]) < 4:
            raise self.fail(("$schema",), "Drafts before the fourth are not read. Convert it to a later one.")
        return int(found[1]) if found else 2020

    def _index(self, value: Any, at: Pointer, base: str) -> None:
        if isinstance(value, dict):
            if isinstance(name := value.get("id" if self.draft == 4 else "$id"), str):
                self._named.setdefault(address := _joined(base, name).rstrip("#"), at)
                base = address.partition("#")[0]
            if isinstance(anchor := value.get("$anchor"), str):
                self._named.setdefault(f"{base}#{anchor}", at)
            self._bases[at] = base
        for step, inner in _children(value).items():
            self._index(inner, (*at, step), base)

    def resolve(self, reference: str, at: Pointer) -> tuple[Any, Pointer] | None:
        """What a reference in the schema at `at` leads to, and where that is. None if it is in another file."""
        address = _joined(self._bases[at], reference)
        resource, _, fragment = address.partition("#")
        if resource not in self._named:
            return None
        steps = (step.replace("~1", "/").replace("~0", "~") for step in unquote(fragment).split("/")[1:])
        try:
            is_anchor = fragment and not fragment.startswith("/")
            target, value = self._named[address] if is_anchor else (*self._named[resource], *steps), self.data
            for step in target:
                value = _children(value)[step]
        except KeyError:
            raise self.fail((*at, "$ref"), f'"{reference}" leads to nothing in the file. Mend it.') from None
        return value, target

    def line(self, at: Pointer) -> int | None:
        node = self._tree
        for step in at:
            node = node and _children(node.value).get(step, node)
        return node.line if node else None

    def fail(self, at: Pointer, message: str) -> Kg2rdfError:
        return Kg2rdfError(f"{pointer_text(at)}: {message}", self.path, self.line(at))


def _children(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(number): item for number, item in enumerate(value)}
    return value if isinstance(value, dict) else {}


def _joined(base: str, reference: str) -> str:
    try:
        # urljoin drops a base such as `urn:x` from before a fragment.
        return urldefrag(base).url + reference if reference.startswith("#") else urljoin(base, reference)
    except ValueError:
        return reference
