"""Writing to disk so that a crash or a full disk leaves either the old file or the new one."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from core.errors import InputError


def write(path: Path, content: bytes, parents: bool = True) -> None:
    try:
        if parents:
            path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            _clear_leftovers(path.parent)
            with os.fdopen(handle, "wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            _replace(Path(name), path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Could not save {path.name}: {error.strerror}.") from error


def _replace(new: Path, old: Path) -> None:
    for _ in range(20):
        with suppress(PermissionError):  # Windows refuses while another process is reading the old file
            new.replace(old)
            return
        time.sleep(0.05)
    new.replace(old)


def _clear_leftovers(folder: Path) -> None:
    """Those of writers that were killed."""
    for part in folder.glob(".*.part"):
        with suppress(OSError):
            if time.time() - part.stat().st_mtime > 3600:
                part.unlink()


@contextmanager
def lock(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(path).acquire()
    except OSError as error:
        raise InputError(f"Could not open the workspace: {error.strerror}.") from error
    with held:
        yield


def megabytes(folder: Path) -> float:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                size += Path(parent, name).stat().st_size
    return size / 2**20
