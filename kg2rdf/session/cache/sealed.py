"""The cache's pickled files: a heading that says what each is for, a checksum, and the product's own records."""

import contextlib
import dataclasses
import io
import pickle
import zlib
from pathlib import Path
from typing import Any


class _RecordUnpickler(pickle.Unpickler):
    """Builds only the product's own records: a vault from elsewhere can name a cache folder inside itself."""

    def find_class(self, module: str, name: str) -> Any:
        found = None
        if module.startswith("kg2rdf.") and "." not in name:
            with contextlib.suppress(ImportError, AttributeError):  # a record of another release
                found = super().find_class(module, name)
        own = isinstance(found, type) and found.__module__ == module
        if not (own and (dataclasses.is_dataclass(found) or hasattr(found, "_fields"))):
            raise pickle.UnpicklingError(f"{module}.{name} has no place in a cache")
        return found


def _checksum(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(4)


def sealed(heading: bytes, value: object) -> bytes:
    body = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return heading + _checksum(body) + body


def read_sealed(path: Path, heading: bytes) -> Any:
    """None if the file is missing or damaged, or has another heading."""
    try:
        data = path.read_bytes()
        body = memoryview(data)[len(heading) + len(_checksum(b"")) :]
        return (
            _RecordUnpickler(io.BytesIO(body)).load() if data.startswith(heading + _checksum(body)) else None
        )
    except (OSError, pickle.UnpicklingError):
        return None
