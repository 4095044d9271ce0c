"""An embedder that needs no torch. As a script, this is the `lexygen` command using it."""

import zlib


class TrigramEmbedder:
    name = "trigrams"

    def __init__(self, name):
        self.stands_for = name

    def embed(self, texts):
        return [self._vector(f"  {text.lower()} ") for text in texts]

    def _vector(self, text):
        counts = [0.0] * 128
        for start in range(len(text) - 2):
            counts[zlib.crc32(text[start : start + 3].encode()) % 128] += 1
        length = sum(count**2 for count in counts) ** 0.5
        return [count / length for count in counts]


if __name__ == "__main__":
    from lexygen.agent.cli import main
    from lexygen.kg import embedder

    embedder.SentenceEmbedder = TrigramEmbedder
    main()
