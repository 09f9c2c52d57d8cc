"""The two ways of searching that the retrieval benchmark compares chunks under."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from tqdm import tqdm

from spacy_coref_rank.core.arrays import Array
from spacy_coref_rank.core.telemetry import silence_hub, silence_runtime

K1, B = 1.2, 0.75  # BM25's usual constants
MODEL, MODEL_FILE = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"
MAX_PIECES = 256  # as sentence-transformers cuts this model's input


def bm25(questions: Sequence[str], texts: Sequence[str]) -> Array:
    """Return the scores as [question, text], from the words less stop words."""
    words = CountVectorizer(stop_words="english", dtype=np.float32)
    counts = words.fit_transform(texts).tocoo()
    lengths = np.bincount(counts.row, counts.data, len(texts))
    holders = np.bincount(counts.col)
    rarity = np.log(1 + (len(texts) - holders + 0.5) / (holders + 0.5))
    saturation = K1 * (1 - B + B * lengths / lengths.mean())
    counts.data *= rarity[counts.col] * (K1 + 1) / (counts.data + saturation[counts.row])
    return (words.transform(questions).sign() @ counts.T).toarray()


class MiniLm:
    """Cosines of all-MiniLM-L6-v2's embeddings in int8, which are kept in a file by their text."""

    def __init__(self, cache: Path) -> None:
        silence_hub()
        silence_runtime()
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        self._cache = cache
        self._tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(hf_hub_download(MODEL, MODEL_FILE), options)

    def __call__(self, questions: Sequence[str], texts: Sequence[str]) -> Array:
        """Return the scores as [question, text]."""
        return self._vectors(questions) @ self._vectors(texts).T

    def _vectors(self, texts: Sequence[str]) -> Array:
        rows = []
        with closing(sqlite3.connect(self._cache)) as store, store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            for text in tqdm(texts, "Embedding", leave=False, disable=None):
                key = hashlib.sha256(text.encode()).digest()
                row = store.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone()
                vector = row[0] if row else self._embed(text).tobytes()
                store.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", [key, vector])
                rows.append(np.frombuffer(vector, np.float32))
        return np.stack(rows)

    def _embed(self, text: str) -> Array:
        """Embed one text alone, since in a batch its rounding would depend on the others."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        mean = self._session.run(None, inputs)[0][0].mean(0)
        return mean / np.linalg.norm(mean)
