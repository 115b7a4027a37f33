"""A folder of datasets and models. File names are made here, so nothing that a user types becomes a path."""

import hashlib
import json
import math
import os
import re
import shutil
import unicodedata
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import platformdirs

from core.errors import InputError
from core.lab.dataset import Dataset
from core.lab.examples import EXAMPLES, example
from core.lab.files import File
from core.models.files import from_json, to_json
from core.models.model import Model
from core.workspace import datasets, disk
from core.workspace.jobs import Job
from core.workspace.limits import Limits

VERSION = 1
_FOLDERS = ("models", "datasets", "jobs")


def home() -> Path:
    return Path(os.environ.get("RUTLAB_HOME") or platformdirs.user_data_dir("rutlab", appauthor=False))


@dataclass(frozen=True)
class Workspace:
    root: Path
    limits: Limits = field(default_factory=Limits)

    def lock(self) -> AbstractContextManager[None]:
        """Held while reading and then changing, since two processes may share a workspace."""
        return disk.lock(self.root / ".lock")

    def write(self, path: Path, content: bytes) -> None:
        """Within the limits of storage."""
        more, limits = len(content) / 2**20, self.limits
        if not path.exists() and limits.storage_mb < math.inf:
            if self.megabytes() + more > limits.storage_mb:
                raise InputError(
                    f"This would pass your limit of {limits.storage_mb:g} MB. Delete a dataset or a model first."
                )
            if disk.megabytes(self.root.parent) + more > limits.total_storage_mb:
                raise InputError("This server's storage is full. Try later, or run Rutlab on your own computer.")
        disk.write(path, content)

    def megabytes(self) -> float:
        return sum(disk.megabytes(self.root / folder) for folder in _FOLDERS)

    def jobs(self) -> list[Job]:
        """Oldest first."""
        return [Job(path.parent) for path in sorted(self.root.glob("jobs/*/request.json"), key=lambda p: _stamp(p)[1:])]

    def delete(self) -> None:
        """Only what Rutlab wrote, since RUTLAB_HOME may name a folder that holds more. Jobs stop when theirs has gone."""
        for job in self.jobs():
            job.delete()
        for pattern in ("models/my-*.json", f"datasets/{'[0-9a-f]' * 24}.parquet", "workspace.json"):
            for path in self.root.glob(pattern):
                path.unlink(missing_ok=True)
        if self.limits.keep_hours < math.inf:
            shutil.rmtree(self.root, ignore_errors=True)
        for held in (_model, _label, _dataset):
            held.cache_clear()

    # Models

    def models(self) -> dict[str, Model]:
        """By name. A file that cannot be opened is skipped here, and named by `problems`."""
        loaded = ((path.stem, _model(path, _stamp(path))) for path in self._files("models", ".json"))
        return {name: model for name, model in loaded if isinstance(model, Model)}

    def problems(self) -> list[str]:
        loaded = (_model(path, _stamp(path)) for path in self._files("models", ".json"))
        return [problem for problem in loaded if isinstance(problem, str)]

    def add_model(self, model: Model, title: str | None = None, name: str | None = None) -> Model:
        """Save under a name of its own. Nothing is overwritten, and the same model is not saved twice."""
        title = _title(model.title if title is None else title)
        plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
        stem = name or "my-" + ("-".join(re.findall("[a-z0-9]+", plain))[:48] or "model")
        with self.lock():
            if same := self.same_as(model):
                return same
            taken = {path.stem for path in self._files("models", ".json")}
            count = next(n for n in range(1, len(taken) + 2) if (f"{stem}-{n}" if n > 1 else stem) not in taken)
            name, title = (stem, title) if count == 1 else (f"{stem}-{count}", f"{title[:190]} ({count})")
            self.write(
                self._model_path(name), to_json(model.model_copy(update={"name": name, "title": title})).encode()
            )
        return self.models()[name]

    def same_as(self, model: Model) -> Model | None:
        """The saved model that differs from this one in name at most."""
        return next((own for own in self.models().values() if own.digest[-1] == model.digest[-1]), None)

    def rename_model(self, name: str, title: str) -> None:
        """Only the title changes, so links and section files that use the name still work."""
        with self.lock():
            model = self.models()[name].model_copy(update={"title": _title(title)})
            self.write(self._model_path(name), to_json(model).encode())

    def delete_model(self, name: str) -> None:
        if name in self.models():
            self._model_path(name).unlink(missing_ok=True)

    def _model_path(self, name: str) -> Path:
        return self.root / "models" / f"{name}.json"

    # Datasets

    def datasets(self) -> dict[str, str]:
        """A label for each dataset by its key: the user's own, then the built-in ones."""
        return self.own_datasets() | {key: f"{name} (built in, {kind})" for key, (name, kind, _, _) in EXAMPLES.items()}

    def own_datasets(self) -> dict[str, str]:
        return {path.stem: _label(path, _stamp(path)) for path in self._files("datasets", ".parquet")}

    def add_dataset(self, dataset: Dataset) -> str:
        """Save a dataset, and give its key."""
        content = datasets.to_bytes(dataset)
        key = hashlib.sha256(content).hexdigest()[:24]
        self.write(self._dataset_path(key), content)
        return key

    def dataset(self, key: str) -> Dataset:
        if key not in self.datasets():
            raise InputError("This dataset is no longer in the workspace.")
        excluded = tuple(self.settings().get("excluded", {}).get(key, ()))
        return _dataset(key if key in EXAMPLES else self._dataset_path(key), excluded)

    def delete_dataset(self, key: str) -> None:
        if key in self.datasets() and key not in EXAMPLES:
            self._dataset_path(key).unlink(missing_ok=True)
            self.exclude(key, [])

    def exclude(self, key: str, specimens: list[str]) -> None:
        """Set these specimens aside, and bring all others back."""
        with self.lock():
            settings = self.settings()
            excluded = {k: v for k, v in (settings.get("excluded", {}) | {key: specimens}).items() if v}
            self._save_settings(settings | {"excluded": excluded})

    def _dataset_path(self, key: str) -> Path:
        return self.root / "datasets" / f"{key}.parquet"

    # Settings

    def settings(self) -> dict:
        try:
            settings = json.loads((self.root / "workspace.json").read_bytes())
        except (OSError, ValueError):
            return {}
        return settings if isinstance(settings, dict) else {}

    def remember(self, **changes: object) -> None:
        with self.lock():
            self._save_settings(self.settings() | changes)

    def _save_settings(self, settings: dict) -> None:
        disk.write(self.root / "workspace.json", json.dumps(settings | {"version": VERSION}).encode())

    def _files(self, folder: str, suffix: str) -> list[Path]:
        return sorted((self.root / folder).glob(f"*{suffix}"))


def _title(text: str) -> str:
    title = " ".join(text.split())
    if not 0 < len(title) <= 200:
        raise InputError("A model's name must have between 1 and 200 characters.")
    return title


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


@lru_cache(maxsize=64)
def _model(path: Path, stamp: tuple[int, ...]) -> Model | str:
    """The model, or why it cannot be opened."""
    try:
        return from_json(File(path.name, path.read_bytes())).model_copy(update={"name": path.stem})
    except InputError as error:
        return error.cause
    except OSError as error:
        return f"Cannot read {path.name}: {error.strerror}."


@lru_cache(maxsize=256)
def _label(path: Path, stamp: tuple[int, ...]) -> str:
    try:
        return "{name} ({kind})".format(**datasets.details(path))
    except InputError:
        return f"Unreadable file {path.name}"


@lru_cache(maxsize=6)
def _dataset(place: str | Path, excluded: tuple[str, ...]) -> Dataset:
    """A file's name is a digest of its content, so the path alone is a safe key."""
    if excluded:
        return replace(_dataset(place, ()), excluded=excluded)
    return example(place) if isinstance(place, str) else datasets.load(place)
