"""A BERT sentence model, run with NumPy.

Importing torch and sentence-transformers takes over ten seconds, several times a whole `ask`.
This reads the model's own files and gives the same vectors.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]
from tokenizers import Tokenizer
from tokenizers.models import Unigram

Floats = NDArray[np.floating[Any]]
# Gives the path of one of the model's files, or raises OSError.
Files = Callable[[str], Path]

_WORDS = "embeddings.word_embeddings.weight"
# How the pieces write the space before a word.
_SPACE = "\u2581"
_BATCH_TOKENS = 256
# For less, more threads would mostly spin.
_TOKENS_FOR_ALL_CORES = 4_000
# Abramowitz and Stegun, formula 7.1.26: erf to within 1.5e-7.
_ERF_SCALE = 0.3275911
_ERF_TERMS = (1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592)


class UnsupportedModelError(Exception):
    """The model is not BERT with mean pooling, or has a setting that is not followed here."""


class _Vocabulary:
    """A unigram model's pieces, in arrays: as Python's objects they take five times the memory."""

    def __init__(self, scored: list[list[Any]], unknown: int) -> None:
        self._pieces = np.array([piece for piece, _ in scored])
        self._scores = np.array([score for _, score in scored])
        self._order = np.argsort(self._pieces)
        self._unknown = unknown
        self.longest = int(np.char.str_len(self._pieces).max())

    def ids(self, texts: list[str]) -> list[int]:
        # Cut to the pieces' width for the search, which would otherwise copy them all.
        places = np.searchsorted(
            self._pieces, np.array(texts, self._pieces.dtype), sorter=self._order
        )
        nearest = self._order[np.minimum(places, len(self._order) - 1)]
        found = zip(nearest.tolist(), self._pieces[nearest].tolist(), texts, strict=True)
        return [id if piece == text else self._unknown for id, piece, text in found]

    def among(self, texts: set[str]) -> list[tuple[str, float]]:
        """The unknown piece first. The rarest is there too, since it sets that one's score."""
        ids = {int(self._scores.argmin()), *self.ids([*texts])} - {self._unknown}
        return [(str(self._pieces[id]), self._scores[id]) for id in (self._unknown, *sorted(ids))]


class _Tokenizer:
    """Indexing a multilingual vocabulary takes most of a second, and 250 MB.

    So for each call, a unigram model gets just the pieces that occur in the texts.
    """

    def __init__(self, stored: dict[str, Any], limit: int) -> None:
        model = stored["model"]
        self._vocabulary = None
        if model.get("type") == "Unigram" and not model.get("byte_fallback"):
            self._vocabulary = _Vocabulary(model["vocab"], model["unk_id"])
            model |= {"vocab": [model["vocab"][model["unk_id"]]], "unk_id": 0}
        self._tokenizer = Tokenizer.from_str(json.dumps(stored))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(limit)

    def ids(self, texts: list[str]) -> list[list[int]]:
        if not (vocabulary := self._vocabulary):
            return [self._tokenizer.encode(text).ids for text in texts]
        pieces = vocabulary.among({*self._parts(texts, vocabulary.longest)})
        self._tokenizer.model = Unigram(pieces, 0, False)
        return [
            vocabulary.ids([token.strip() for token in encoded.tokens])
            for encoded in map(self._tokenizer.encode, texts)
        ]

    def _parts(self, texts: list[str], longest: int) -> Iterator[str]:
        normalizer = self._tokenizer.normalizer
        for text in texts:
            text = _SPACE + (normalizer.normalize_str(text) if normalizer else text)
            text = _SPACE.join(text.split())
            for start in range(len(text)):
                for end in range(start + 1, min(len(text), start + longest) + 1):
                    # What follows a special token starts a new word.
                    yield from (text[start:end], _SPACE + text[start:end])


class Bert:
    def __init__(self, files: Files) -> None:
        self._config, self._tokenizer = _checked(files)
        self._file = cast(Any, safe_open(files("model.safetensors"), "numpy"))
        names = self._file.keys()
        if _WORDS not in names or self._file.get_slice(_WORDS).get_dtype() != "F32":
            raise UnsupportedModelError
        # The table of words is most of the file, and a text needs only a few of its rows.
        # The rest is read through a mapping of its own, whose pages are let go again.
        with cast(Any, safe_open(files("model.safetensors"), "numpy")) as file:
            self._weights = {name: file.get_tensor(name) for name in names if name != _WORDS}
        self._threads = ThreadpoolController()

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        tokens = self._tokenizer.ids([text.strip() for text in texts])
        # Sorted, so that texts of one length lie side by side, and need neither padding nor mask.
        order = sorted(range(len(texts)), key=lambda position: len(tokens[position]))
        ends = accumulate(len(tokens[position]) for position in order)
        vectors = np.empty((len(texts), self._config["hidden_size"]), np.float32)
        threads = 1 if sum(map(len, tokens)) < _TOKENS_FOR_ALL_CORES else None
        with self._threads.limit(limits=threads, user_api="blas"):
            for _, part in groupby(
                zip(order, ends, strict=True), lambda it: it[1] // _BATCH_TOKENS
            ):
                batch = [position for position, _ in part]
                vectors[batch] = self._pooled([tokens[position] for position in batch])
        units: list[list[float]] = (vectors / np.linalg.norm(vectors, axis=1)[:, None]).tolist()
        return units

    def _pooled(self, tokens: list[list[int]]) -> Floats:
        """For each text, the sum of its tokens' vectors. All tokens are the rows of one matrix."""
        words, lengths = self._file.get_slice(_WORDS), list(map(len, tokens))
        state = np.array([words[id : id + 1][0] for ids in tokens for id in ids])
        places = [place for length in lengths for place in range(length)]
        state += self._weights["embeddings.position_embeddings.weight"][places]
        state += self._weights["embeddings.token_type_embeddings.weight"][0]
        state = self._normalised(state, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attended(state, lengths, f"{layer}.attention.self")
            state += self._linear(attended, f"{layer}.attention.output.dense")
            state = self._normalised(state, f"{layer}.attention.output")
            inner = _gelu(self._linear(state, f"{layer}.intermediate.dense"))
            state += self._linear(inner, f"{layer}.output.dense")
            state = self._normalised(state, f"{layer}.output")
        return np.add.reduceat(state, [0, *accumulate(lengths[:-1])])

    def _attended(self, state: Floats, lengths: list[int], name: str) -> Floats:
        parts = [self._linear(state, f"{name}.{part}") for part in ("query", "key", "value")]
        attended, start = np.empty(state.shape, np.float32), 0
        for length, count in Counter(lengths).items():
            rows = slice(start, start := start + length * count)
            by_head = (count, length, self._config["num_attention_heads"], -1)
            query, key, value = (part[rows].reshape(by_head).swapaxes(1, 2) for part in parts)
            scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
            shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
            shares /= shares.sum(axis=-1, keepdims=True)
            attended[rows] = (shares @ value).swapaxes(1, 2).reshape(length * count, -1)
        return attended

    def _linear(self, state: Floats, name: str) -> Floats:
        rows: Floats = state @ self._weights[f"{name}.weight"].T
        rows += self._weights[f"{name}.bias"]
        return rows

    def _normalised(self, state: Floats, name: str) -> Floats:
        state -= state.mean(axis=-1, keepdims=True)
        state /= np.sqrt(np.square(state).mean(-1, keepdims=True) + self._config["layer_norm_eps"])
        state *= self._weights[f"{name}.LayerNorm.weight"]
        state += self._weights[f"{name}.LayerNorm.bias"]
        return state


def _gelu(values: Floats) -> Floats:
    """x * (1 + erf(x / √2)) / 2. NumPy has no erf."""
    size = np.abs(values)
    t = 1 / (1 + _ERF_SCALE * 0.5**0.5 * size)
    erfc = np.zeros_like(values)
    for term in _ERF_TERMS:
        erfc += term
        erfc *= t
    erfc *= np.exp(-0.5 * np.square(size))
    result: Floats = np.maximum(values, 0) - 0.5 * size * erfc
    return result


def _checked(files: Files) -> tuple[dict[str, Any], _Tokenizer]:
    def read(name: str) -> Any:
        return json.loads(files(name).read_bytes())

    modules = [(each["type"].rpartition(".")[2], each["path"]) for each in read("modules.json")]
    if modules[:2] != [("Transformer", ""), ("Pooling", "1_Pooling")] or any(
        kind != "Normalize" for kind, _ in modules[2:]
    ):
        raise UnsupportedModelError
    config, pooling = read("config.json"), read("1_Pooling/config.json")
    sentences, words = read("sentence_bert_config.json"), read("tokenizer_config.json")
    whole = read("config_sentence_transformers.json")
    modes = [key for key, chosen in pooling.items() if key.startswith("pooling_mode") and chosen]
    if (
        (config["model_type"], config["hidden_act"]) != ("bert", "gelu")
        or config.get("position_embedding_type", "absolute") != "absolute"
        or config.get("is_decoder")
        or modes != ["pooling_mode_mean_tokens"]
        or sentences.keys() != {"max_seq_length", "do_lower_case"}
        or sentences["do_lower_case"]
        or whole.get("default_prompt_name")
        or whole.get("truncate_dim")
    ):
        raise UnsupportedModelError
    stored = read("tokenizer.json")
    if not _is_used_as_stored(stored["normalizer"] or {}, words):
        raise UnsupportedModelError
    return config, _Tokenizer(stored, sentences["max_seq_length"])


def _is_used_as_stored(normalizer: dict[str, Any], settings: dict[str, Any]) -> bool:
    """transformers rebuilds a tokenizer of a named class from these settings."""
    if settings["tokenizer_class"] == "PreTrainedTokenizerFast":
        return True
    stored = [
        normalizer.get(name, ...) for name in ("lowercase", "strip_accents", "handle_chinese_chars")
    ]
    names = ("do_lower_case", "strip_accents", "tokenize_chinese_chars")
    return settings["tokenizer_class"] == "BertTokenizer" and stored == [settings[n] for n in names]
