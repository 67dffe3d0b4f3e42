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


class Transformer(Encoder):
    key, language = "minilm", "en"
    layer_names = tuple(f"Layer {i}" for i in range(len(_LAYERS)))

    def __init__(self, network_file: Path, tokenizer_file: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports to its makers
        import onnx
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        self._files = network_file, tokenizer_file
        self.recipe = {"text": "English text", "source": MINILM.name}
        self._tokenizer = Tokenizer(tokenizer_file.read_bytes())
        self._ids = self._tokenizer.vocabulary
        network = onnx.load(network_file)  # as published, it gives only its last layer
        network.graph.output.extend(onnx.ValueInfoProto(name=name) for name in _LAYERS[:-1])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one sentence is too little work to share out
        self._session = onnxruntime.InferenceSession(
            network.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the files itself."""
        return open_transformer, self._files

    def encode_batch(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        # One at a time: the network rounds by the batch, so a sentence would feel its neighbors.
        return [self._encode(tokens) for tokens in sentences]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Texts of one length run together, which needs no padding. It only changes rounding."""
        pieces = [self.pieces(text)[:_MOST_PIECES] for text in texts]
        found: dict[int, np.ndarray] = {}
        for length in set(map(len, pieces)):
            rows = [i for i, own in enumerate(pieces) if len(own) == length]
            last = self._run([pieces[i] for i in rows], _LAYERS[-1:])[0]
            found |= dict(zip(rows, last.mean(axis=1), strict=True))
        return np.array([found[i] for i in range(len(texts))])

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
        layers = np.concatenate(self._run([pieces], _LAYERS))[:, 1:-1]
        sizes = np.array([len(word) for word in words])
        sums = np.add.reduceat(layers, np.cumsum(sizes) - sizes, axis=1)
        return sums / sizes[:, None].astype(np.float32)

    def _run(self, texts: list[list[int]], layers: Sequence[str]) -> list[np.ndarray]:
        """For each layer, texts x pieces x dimensions, with a mark added at each end."""
        ids = np.array(
            [[self._ids["[CLS]"], *text, self._ids["[SEP]"]] for text in texts], np.int64
        )
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return self._session.run(list(layers), given)


@cache
def open_transformer(network_file: Path, tokenizer_file: Path) -> Transformer:
    return Transformer(network_file, tokenizer_file)
