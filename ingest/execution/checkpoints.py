"""Finished pieces of an unfinished landscape, kept on disk so that the same command can resume."""

import hashlib
import os
import pickle
import shutil
import tempfile
from pathlib import Path
from typing import Any

from ingest.paths import home_folder
from search.compiled import source_digest

MISSING: Any = object()


class Checkpoints:
    def __init__(self, fingerprint: str) -> None:
        # Pieces are pickles of the search's own types, so other code must never pick them up.
        self._folder = home_folder() / "checkpoints" / fingerprint
        self._prefix = source_digest()
        self.resuming = any(self._folder.glob(f"{self._prefix}-*"))

    def _path(self, piece: str) -> Path:
        return self._folder / f"{self._prefix}-{piece}"

    def load(self, piece: str) -> Any:
        """The piece, or MISSING if it is absent or a crash damaged it."""
        if not self.resuming:
            return MISSING
        try:
            content = self._path(piece).read_bytes()
        except FileNotFoundError:
            return MISSING
        checksum, payload = content[:32], content[32:]
        return pickle.loads(payload) if hashlib.sha256(payload).digest() == checksum else MISSING

    def save(self, piece: str, result: object) -> None:
        payload = pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        try:
            descriptor, draft = tempfile.mkstemp(dir=self._folder)
            with os.fdopen(descriptor, "wb") as file:
                file.write(hashlib.sha256(payload).digest() + payload)
            Path(draft).replace(self._path(piece))
        except FileNotFoundError:
            pass  # Another command finished the same landscape and cleared the folder.

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
