import subprocess
import sys
import threading

import numpy as np
import pytest

from lexygen.kg.embedder import (
    DEFAULT_EMBEDDER,
    PreloadedEmbedder,
    SentenceEmbedder,
    StillLoadingError,
)
from lexygen.kg.errors import LexygenError

TEXTS = ["river", " Größe  der Stadt ", "", "¿Cuántos ríos hay?", "東京 🙂", "long " * 300, "lake"]
TEXTS += ["a<s>river <mask> ▁x", "ﬁne Ａ\u0301 \u200b\x1c x\ty\n", "𓀀𓀁 ꧁ q", "Ελλάδα, القاهرة"]


def test_the_default_model_needs_no_torch():
    program = (
        "import sys; from lexygen.kg.embedder import SentenceEmbedder;"
        "assert SentenceEmbedder().embed(['river']); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_vectors_are_those_of_sentence_transformers(tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import BoW

    def agree(name, model, texts):
        expected = model.encode(texts, normalize_embeddings=True)
        return np.allclose(SentenceEmbedder(name).embed(texts), expected, atol=1e-5)

    assert agree(DEFAULT_EMBEDDER, SentenceTransformer(DEFAULT_EMBEDDER), TEXTS)
    other = SentenceTransformer(modules=[BoW(["river", "lake"])])
    other.save(str(tmp_path), create_model_card=False)
    assert agree(str(tmp_path), other, ["river lake", "lake"])


class Slow:
    name = "slow"

    def __init__(self):
        self.arrived, self.reachable = threading.Event(), True

    def embed(self, texts):
        self.arrived.wait()
        if not self.reachable:
            raise LexygenError("No connection.")
        return [[1.0] for _ in texts]


def test_nobody_waits_for_a_model_that_is_preloaded():
    embedder = PreloadedEmbedder(slow := Slow())
    embedder.preload()
    with pytest.raises(StillLoadingError):
        embedder.embed(["river"])
    slow.reachable = False
    slow.arrived.set()
    embedder.preload(60)
    with pytest.raises(LexygenError, match="No connection"):
        embedder.embed(["river"])
    slow.reachable = True
    embedder.preload(60)
    assert embedder.embed(["river"]) == [[1.0]]


def test_a_vector_is_computed_once_and_a_damaged_cache_does_no_harm(tmp_path):
    (slow := Slow()).arrived.set()
    assert PreloadedEmbedder(slow, tmp_path).embed(["river", "river"]) == [[1.0], [1.0]]
    slow.reachable = False
    assert PreloadedEmbedder(slow, tmp_path).embed(["river"]) == [[1.0]]
    (file,) = tmp_path.iterdir()
    assert b"river" not in file.read_bytes()
    file.write_bytes(b"damaged" * 1000)
    slow.reachable = True
    assert PreloadedEmbedder(slow, tmp_path).embed(["river"]) == [[1.0]]
