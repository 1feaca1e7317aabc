"""Runs a BERT encoder from its safetensors, for a model that is not published as ONNX.

The libraries that do this need PyTorch, which is many times the size of all else here.
"""

import json
import math
from pathlib import Path
from typing import Any

import numpy
from safetensors import safe_open

from kg2rdf.base.errors import Kg2rdfError

Matrix = Any
_WORDS = "embeddings.word_embeddings.weight"


def _gelu(x: Matrix) -> Matrix:
    """In its tanh form, since NumPy has no erf."""
    return 0.5 * x * (1 + numpy.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))


class Bert:
    def __init__(self, weights: Path, config: Path):
        self._config = json.loads(config.read_bytes())
        needed = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
        for key, value in needed.items():
            if (found := self._config.get(key, value)) != value:
                message = (
                    f'This model has the {key} "{found}", and only "{value}" can be run from safetensors.'
                )
                raise Kg2rdfError(f"{message} Name a model that is published as ONNX.", config)
        file: Any = safe_open(weights, "numpy")
        names = file.keys()
        # The table of words is most of a multilingual model, and a text needs few of its rows.
        self._words = file.get_slice(_WORDS)
        self._weights = {
            name: file.get_tensor(name).astype("f4", copy=False) for name in names if name != _WORDS
        }

    def _dense(self, name: str, x: Matrix) -> Matrix:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalised(self, name: str, x: Matrix) -> Matrix:
        spread = numpy.sqrt(x.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        x = (x - x.mean(axis=1, keepdims=True)) / spread
        return x * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]

    def _attention(self, name: str, x: Matrix) -> Matrix:
        by_head = (len(x), self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(f"{name}.self.{part}", x).reshape(by_head).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / math.sqrt(query.shape[2])
        shares = numpy.exp(scores - scores.max(axis=2, keepdims=True))
        mixed = (shares / shares.sum(axis=2, keepdims=True)) @ value
        return self._dense(f"{name}.output.dense", mixed.swapaxes(0, 1).reshape(x.shape))

    def __call__(self, tokens: list[int]) -> Matrix:
        """A vector for each token."""
        x = numpy.concatenate([self._words[token : token + 1] for token in tokens])
        x = x + self._weights["embeddings.position_embeddings.weight"][: len(tokens)]
        x = self._normalised("embeddings", x + self._weights["embeddings.token_type_embeddings.weight"][0])
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            x = self._normalised(f"{layer}.attention.output", x + self._attention(f"{layer}.attention", x))
            inner = _gelu(self._dense(f"{layer}.intermediate.dense", x))
            x = self._normalised(f"{layer}.output", x + self._dense(f"{layer}.output.dense", inner))
        return x
