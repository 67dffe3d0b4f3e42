"""A pretrained transformer as an encoder: all-MiniLM-L6-v2, run by onnxruntime.

It reads word pieces, and a word's vector is the mean of its pieces'. Layer 0 is the pieces' own
vectors before positions are added, so that it is free of context, as in the language model.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from semantics.contextual.encoder import UNSEEN_RANK, Encoder, Sentence, require_neural
from semantics.errors import InputError
from semantics.progress import Progress, silent

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_LAYERS = (
    "/embeddings/word_embeddings/Gather_output_0",
    *(f"/encoder/layer.{i}/output/LayerNorm/Add_1_output_0" for i in range(5)),
    "last_hidden_state",
)
_MOST_PIECES = 510


class Transformer(Encoder):
    key = "minilm"
    layer_names = tuple(f"Layer {i}" for i in range(len(_LAYERS)))

    def __init__(self, network_file: str, tokenizer_file: str) -> None:
        import onnx
        import onnxruntime
        import tokenizers

        self.recipe = {"text": "English text", "source": REPOSITORY}
        self._tokenizer = tokenizers.Tokenizer.from_file(tokenizer_file).compile()
        self._ids = self._tokenizer.get_vocab()
        network = onnx.load(network_file)  # as published, it gives only its last layer
        network.graph.output.extend(onnx.ValueInfoProto(name=name) for name in _LAYERS[:-1])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one sentence is too little work to share out
        self._session = onnxruntime.InferenceSession(
            network.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def rank(self, word: str) -> int:
        """The vocabulary lists single characters, and then words by frequency from "the" on."""
        found = self._ids.get(word.lower().split("'")[0]) if word.isascii() else None
        return UNSEEN_RANK if found is None else max(found - self._ids["the"], 0) + 2

    def encode_batch(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        # One at a time: the network rounds by the batch, so a sentence would feel its neighbors.
        return [self._encode(tokens) for tokens in sentences]

    def pieces(self, word: str) -> list[int]:
        text = word.encode(errors="replace").decode()
        found = self._tokenizer.encode(
            text,
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        )
        return found.ids or [self._ids["[UNK]"]]

    def _encode(self, tokens: Sentence) -> np.ndarray:
        # A web address can have dozens of pieces. Its first few stand for it, if room is short.
        words = [self.pieces(token) for token in tokens]
        most = max(map(len, words))
        while sum(min(len(word), most) for word in words) > _MOST_PIECES:
            most = min(most - 1, _MOST_PIECES)
        words = [word[:most] for word in words]
        inner = [piece for word in words for piece in word]
        ids = np.array([[self._ids["[CLS]"], *inner, self._ids["[SEP]"]]], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        layers = np.concatenate(self._session.run(list(_LAYERS), given))[:, 1:-1]
        sizes = np.array([len(word) for word in words])
        sums = np.add.reduceat(layers, np.cumsum(sizes) - sizes, axis=1)
        return sums / sizes[:, None].astype(np.float32)


def local_files() -> list[str]:
    """The model's two files if they are on this machine, or else none. Asks no server."""
    require_neural("The transformer")
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(REPOSITORY, name) for name in _FILES]
    return found if all(isinstance(path, str) for path in found) else []


def download(progress: Progress = silent) -> list[str]:
    """Fetch the files, 24 MB. A cancel returns at once, and lets the transfer finish unseen."""
    require_neural("The transformer")
    from huggingface_hub import hf_hub_download

    pool = ThreadPoolExecutor(1)
    fetching = pool.submit(lambda: [hf_hub_download(REPOSITORY, name) for name in _FILES])
    pool.shutdown(wait=False)
    while not wait([fetching], timeout=0.3).done:
        progress(0, "Downloading 24 MB from huggingface.co")
    if error := fetching.exception():
        raise InputError(
            f"{REPOSITORY} could not be downloaded from huggingface.co. Check the internet "
            "connection and try again. The built-in language model works offline."
        ) from error
    return fetching.result()
