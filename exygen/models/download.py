"""The files of a model from Hugging Face, or from a folder."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

_FILES: dict[str, Any] = {
    "allow_patterns": ["*.safetensors", "*.json", "*.txt", "*.model", "*.jinja"],
    "ignore_patterns": "*/*",
}


class Download:
    def __init__(self, name: str) -> None:
        self._name = name
        # From 0 to 1.
        self.progress = 0.0

    def finished(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        folder = Path(self._name)
        with suppress(ValueError):
            if not folder.is_dir():
                config = try_to_load_from_cache(self._name, "config.json")
                folder = Path(config).parent if isinstance(config, str) else folder
        index = folder / "model.safetensors.index.json"
        shards = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ()
        needed = {"config.json", "tokenizer_config.json", *(shards or ["model.safetensors"])}
        return folder if all((folder / name).exists() for name in needed) else None

    def size(self) -> int:
        from huggingface_hub import snapshot_download

        files = snapshot_download(self._name, dry_run=True, **_FILES)
        return sum(file.file_size or 0 for file in files)

    def folder(self) -> Path:
        """Downloads what is missing."""
        if not (folder := self.finished()):
            from huggingface_hub import snapshot_download

            size = self.size()
            print(
                f"Downloading the language model {self._name} ({size / 1e9:.1f} GB), once.",
                file=sys.stderr,
            )
            folder = Path(str(snapshot_download(self._name, tqdm_class=self._bar(size), **_FILES)))
        self.progress = 1.0
        return folder

    def _bar(self, size: int) -> Any:
        from huggingface_hub.utils.tqdm import tqdm

        download = self

        class Bar(tqdm):
            """Counts by itself, since a bar that is not shown does not."""

            received = 0.0

            def update(self, n: float | None = 1) -> None:
                self.received += n or 0
                download.progress = max(download.progress, min(self.received / size, 1.0))
                super().update(n)

        return Bar
