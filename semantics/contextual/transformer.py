"""A pretrained transformer as an encoder: all-MiniLM-L6-v2, run by onnxruntime.

It reads word pieces, and a word's vector is the mean of its pieces'. Layer 0 is the pieces' own
vectors before positions are added, so that it is free of context, as in the language model. A
text's vector is the mean of its last layer, which is what this model was trained to make useful
(Reimers & Gurevych 2019).
"""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from semantics.contextual.encoder import Encoder, Sentence
from semantics.corpus.pieces import Tokenizer
from semantics.storage.hub import MINILM

_LAYERS = (
    "/embeddings/word_embeddings/Gather_output_0",
    *(f"/encoder/layer.{i}/output/LayerNorm/Add_1_output_0" for i in range(5)),
    "last_hidden_state",
)
_MOST_PIECES = 510
_SPREAD, _STEP = 0.02, 0.001  # of untrained weights: their standard deviation, and their rounding


class Transformer(Encoder):
    language = "en"
    layer_names = tuple(f"Layer {i}" for i in range(len(_LAYERS)))

    def __init__(self, network_file: Path, tokenizer_file: Path, trained: bool = True) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports to its makers
        import onnx
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        self._files, self._trained = (network_file, tokenizer_file), trained
        self.key = "minilm" if trained else "minilm-untrained"
        self.recipe = {"text": "English text", "source": MINILM.name}
        self._tokenizer = Tokenizer(tokenizer_file.read_bytes())
        self._ids = self._tokenizer.vocabulary
        network = onnx.load(network_file)  # as published, it gives only its last layer
        network.graph.output.extend(onnx.ValueInfoProto(name=name) for name in _LAYERS[:-1])
        if not trained:
            _randomize(network)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one sentence is too little work to share out
        self._session = onnxruntime.InferenceSession(
            network.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the files itself."""
        if self._trained:
            return open_transformer, self._files
        return Transformer, (*self._files, False)

    def untrained(self) -> Encoder:
        return Transformer(*self._files, trained=False)

    def encode_batch(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        return [self._encode(tokens) for tokens in sentences]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        pieces = (self.pieces(text)[:_MOST_PIECES] for text in texts)
        return np.array([self._run(own, _LAYERS[-1:])[0].mean(axis=0) for own in pieces])

    def pieces(self, text: str) -> list[int]:
        return self._tokenizer.ids(text) or [self._ids["[UNK]"]]

    def _encode(self, tokens: Sentence) -> np.ndarray:
        # A web address can have dozens of pieces. Its first few stand for it, if room is short.
        words = [self.pieces(token) for token in tokens]
        most = max(map(len, words))
        while sum(min(len(word), most) for word in words) > _MOST_PIECES:
            most = min(most - 1, _MOST_PIECES)
        words = [word[:most] for word in words]
        pieces = [piece for word in words for piece in word]
        layers = self._run(pieces, _LAYERS)[:, 1:-1]
        sizes = np.array([len(word) for word in words])
        sums = np.add.reduceat(layers, np.cumsum(sizes) - sizes, axis=1)
        return sums / sizes[:, None].astype(np.float32)

    def _run(self, pieces: list[int], layers: Sequence[str]) -> np.ndarray:
        """Layers x pieces x dimensions, with a mark added at each end.

        Texts run one at a time. The network rounds to 8 bits with one scale for all its input, so
        in a batch a text's vectors would depend on the other texts.
        """
        ids = np.array([[self._ids["[CLS]"], *pieces, self._ids["[SEP]"]]], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return np.concatenate(self._session.run(list(layers), given))


def _randomize(network: Any) -> None:
    """Set the six layers as BERT's are before training. The token and position tables stay."""
    from onnx import numpy_helper

    random = np.random.default_rng(0)
    for tensor in network.graph.initializer:
        name, old = tensor.name, numpy_helper.to_array(tensor)
        if not name.startswith(("encoder.", "onnx::MatMul")):
            continue
        if name.endswith("_quantized"):  # whole numbers, which the scale multiplies
            new = random.normal(0, _SPREAD / _STEP, old.shape).round().clip(-127, 127)
        elif name.endswith("_scale"):
            new = np.full(old.shape, _STEP)
        elif name.endswith("LayerNorm.weight"):
            new = np.ones(old.shape)
        else:  # biases and zero points
            new = np.zeros(old.shape)
        tensor.CopyFrom(numpy_helper.from_array(new.astype(old.dtype), name))


@cache
def open_transformer(network_file: Path, tokenizer_file: Path) -> Transformer:
    return Transformer(network_file, tokenizer_file)
