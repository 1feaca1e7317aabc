"""The embedding model: getting it, and running it."""

import hashlib
import itertools
import os
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings
from kg2rdf.search.settings import search_settings

MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TOKENIZER = "tokenizer.json"
_SAFETENSORS = ("model.safetensors", "config.json")
_NETWORKS = (
    ("onnx/model_quantized.onnx",),
    ("model_quantized.onnx",),
    ("onnx/model.onnx",),
    ("model.onnx",),
    _SAFETENSORS,
)
"""The files that a model can be run from, the quickest first."""
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*").fullmatch
_WANTED = f"{_TOKENIZER} and model_quantized.onnx, model.onnx, or model.safetensors with config.json"
_TOKENS = 160

Network = Callable[[list[int]], Any]
"""From a text's tokens to a vector for each."""


def _onnx_network(file: Path) -> Network:
    import numpy
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # texts are shared among threads instead, which scales better
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(file.read_bytes(), options, providers=["CPUExecutionProvider"])

    def run(tokens: list[int]) -> Any:
        ids = numpy.array([tokens], dtype=numpy.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vectors = session.run(None, {item.name: given[item.name] for item in session.get_inputs()})[0][0]
        return numpy.atleast_2d(vectors)  # some networks have pooled them into one

    return run


def _mark(files: Sequence[Path]) -> bytes:
    """Of the network's bytes and then the tokenizer's. Vectors are kept under it."""
    mark = hashlib.sha256()
    for path in files:
        with open(path, "rb") as file:
            hashlib.file_digest(file, lambda: mark)
    mark.update(bytes([_TOKENS]))
    return mark.digest()


class EmbeddingModel:
    def __init__(self, tokenizer: Path, *network: Path):
        import tokenizers

        self.mark = _mark([*network, tokenizer])
        self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer))
        self._tokenizer.enable_truncation(_TOKENS)
        self._tokenizer.no_padding()
        if network[0].suffix == ".onnx":
            self._network = _onnx_network(*network)
        else:
            from kg2rdf.search.bert import Bert

            self._network = Bert(*network)

    def embed(self, text: str) -> bytes:
        """A unit vector of float32. Texts go singly: in a quantised batch each would sway the others."""
        import numpy

        vector = self._network(self._tokenizer.encode(text).ids).mean(axis=0)
        return bytes((vector / numpy.linalg.norm(vector)).astype("<f4").tobytes())


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:160].rstrip(".") or type(error).__name__


def _first_whole(find: Callable[[str], object], networks: Sequence[Sequence[str]] = _NETWORKS) -> list[Path]:
    """The tokenizer and the first network of which `find` has every file, or nothing."""
    for names in networks:
        found = list(itertools.takewhile(bool, map(find, (*names, _TOKENIZER))))
        if len(found) > len(names):
            return [Path(str(path)) for path in (found[-1], *found[:-1])]
    return []


def _from_hub(model: str = MODEL) -> list[Path]:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    def download(name: str) -> str | None:
        try:
            return hf_hub_download(model, name)
        except LocalEntryNotFoundError:  # which is how it says that the hub is out of reach
            raise
        except EntryNotFoundError:
            return None

    def cached(name: str) -> object:
        return isinstance(path := try_to_load_from_cache(model, name), str) and path

    # Its ONNX file is no smaller, and the safetensors are what is tested and measured.
    networks = [_SAFETENSORS] if model == MULTILINGUAL else _NETWORKS
    if files := _first_whole(cached, networks):
        return files
    size = {MODEL: " (24 MB)", MULTILINGUAL: " (470 MB)"}.get(model, "")
    progress.notice(f"Downloading the embedding model {model}{size} from Hugging Face. This happens once.")
    try:
        if files := _first_whole(download, networks):
            return files
        reason = f"it does not have {_WANTED}"
    except Exception as error:  # the hub's client passes on those of whichever HTTP library it uses
        reason = _first_line(error)
    raise Kg2rdfError(
        f"Cannot download the model {model}: {reason}.\n  "
        f"{'Try' if model == MODEL else 'Check its name and try'} again when online, or copy its {_WANTED} "
        'into a folder and name that folder in kg2rdf.toml, as model = "FOLDER" under [search]. '
        "Search without --semantic needs no model."
    )


def _own_folder(settings: Settings, name: str) -> Path | None:
    """None for a name on the hub. That looks like a path, and is one if its first folder is in the vault."""
    if not name or (_HUB_NAME(name) and not (settings.root / name.partition("/")[0]).exists()):
        return None
    return settings.root / os.path.expanduser(name)


def _from_folder(settings: Settings, folder: Path) -> list[Path]:
    if files := _first_whole(lambda name: (folder / name).is_file() and folder / name):
        return files
    raise settings.config.error(f"{folder} must be a folder that holds {_WANTED}.", "model")


_loaded: dict[tuple[Path, ...], EmbeddingModel] = {}
_turn = threading.Lock()


def load_model(settings: Settings) -> EmbeddingModel:
    name = search_settings(settings).model
    own = _own_folder(settings, name)
    with _turn:
        try:
            import numpy  # noqa: F401
            import onnxruntime  # noqa: F401
            import safetensors  # noqa: F401
            import threadpoolctl  # noqa: F401
            import tokenizers  # noqa: F401

            files = tuple(_from_folder(settings, own) if own else _from_hub(name or MODEL))
        except ImportError as error:
            raise Kg2rdfError(
                f"Semantic search needs an extra that is not installed ({_first_line(error)}). "
                "Run: pip install 'kg2rdf[semantic]'"
            ) from None
        if files not in _loaded:
            try:
                model = EmbeddingModel(*files)
                model.embed("trial")
            except Kg2rdfError:
                raise
            except Exception as error:  # both libraries raise bare Exceptions
                remedy = "Copy it again" if own else "Delete this folder, and it will be downloaded again"
                where = files[0].parent if own else files[0].parents[2]
                raise Kg2rdfError(f"Cannot load the model: {_first_line(error)}. {remedy}.", where) from None
            _loaded[files] = model
        return _loaded[files]
