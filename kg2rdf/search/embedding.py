"""The embedding model: getting it, and running it."""

import hashlib
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings

MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_TOKENS = 160


@dataclass(frozen=True)
class SearchSettings:
    """`[search]` in kg2rdf.toml."""

    model: str = ""


class EmbeddingModel:
    def __init__(self, tokenizer: Path, network: Path):
        import onnxruntime
        import tokenizers

        weights = network.read_bytes()
        self.mark = hashlib.sha256(weights + tokenizer.read_bytes() + bytes([_TOKENS])).digest()
        self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer))
        self._tokenizer.enable_truncation(_TOKENS)
        self._tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts are shared among threads instead, which scales better
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [item.name for item in self._session.get_inputs()]

    def embed(self, text: str) -> bytes:
        """A unit vector of float32. Texts go singly: in a quantised batch each would sway the others."""
        import numpy

        ids = numpy.array([self._tokenizer.encode(text).ids], dtype=numpy.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector: Any = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].mean(axis=0)
        return bytes((vector / numpy.linalg.norm(vector)).astype("<f4").tobytes())


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:160].rstrip(".") or type(error).__name__


def _from_hub() -> list[Path]:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(MODEL, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return [Path(str(path)) for path in cached]
    progress.notice(f"Downloading the embedding model {MODEL} (24 MB) from Hugging Face. This happens once.")
    try:
        return [Path(hf_hub_download(MODEL, name)) for name in _FILES]
    except Exception as error:  # the hub's client passes on those of whichever HTTP library it uses
        raise Kg2rdfError(
            f"Cannot download the model {MODEL}: {_first_line(error)}.\n"
            f"Try again when online, or copy its {' and '.join(_FILES)} into a folder and name that folder "
            'in kg2rdf.toml, as model = "FOLDER" under [search]. Search without --semantic needs no model.'
        ) from None


def _from_folder(settings: Settings, name: str) -> list[Path]:
    folder = settings.root / os.path.expanduser(name)
    places = [folder / f"{sub}model{kind}.onnx" for kind in ("_quantized", "") for sub in ("onnx/", "")]
    network = next(filter(Path.is_file, places), None)
    if network is None or not (folder / _FILES[0]).is_file():
        wanted = f"{_FILES[0]} and model.onnx or model_quantized.onnx"
        raise settings.config.error(f"{folder} must be a folder that holds {wanted}.", "model")
    return [folder / _FILES[0], network]


_loaded: dict[tuple[Path, ...], EmbeddingModel] = {}
_turn = threading.Lock()


def load_model(settings: Settings) -> EmbeddingModel:
    own = settings.table("search", SearchSettings()).model
    with _turn:
        try:
            import numpy  # noqa: F401
            import onnxruntime  # noqa: F401
            import tokenizers  # noqa: F401

            files = tuple(_from_folder(settings, own) if own else _from_hub())
        except ImportError as error:
            raise Kg2rdfError(
                f"Semantic search needs an extra that is not installed ({_first_line(error)}). "
                "Run: pip install 'kg2rdf[semantic]'"
            ) from None
        if files not in _loaded:
            try:
                model = EmbeddingModel(*files)
                model.embed("trial")
            except Exception as error:  # both libraries raise bare Exceptions
                remedy = "Copy it again" if own else "Delete this folder, and it will be downloaded again"
                where = files[0].parent if own else files[0].parents[2]
                raise Kg2rdfError(f"Cannot load the model: {_first_line(error)}. {remedy}.", where) from None
            _loaded[files] = model
        return _loaded[files]
