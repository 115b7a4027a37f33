"""A whole workspace as one zip file, and back. Restoring only adds: nothing that is there is changed."""

import io
import json
import re
import zipfile
import zlib
from collections import Counter

from core.errors import InputError
from core.lab.examples import EXAMPLES
from core.lab.files import File
from core.models.files import from_json
from core.workspace import datasets
from core.workspace.jobs import Job, Status
from core.workspace.store import VERSION, Workspace

_ENTRY = re.compile(
    r"models/my-[a-z0-9-]{1,60}\.json|datasets/[0-9a-f]{24}\.parquet|jobs/[0-9a-f]{32}/(request|result)\.json"
)
_MOST_ENTRIES = 10_000


def pack(space: Workspace) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("workspace.json", json.dumps(space.settings() | {"version": VERSION}))
        for path in sorted(space.root.glob("[mdj]*/**/*.*")):
            if _ENTRY.fullmatch(name := path.relative_to(space.root).as_posix()):
                archive.write(path, name)
    return stream.getvalue()


def restore(space: Workspace, file: File) -> tuple[Counter[str], list[str]]:
    """How many models, datasets and results came back, and why any could not."""
    entries = _entries(file)
    settings = _object(entries.pop("workspace.json", b""), f"{file.name} is not a Rutlab workspace.")
    if settings.get("version") not in range(1, VERSION + 1):
        raise InputError(f"{file.name} was made by a newer Rutlab.")
    counts, problems, keys = Counter[str](), [], {key: key for key in EXAMPLES}
    for name, content in entries.items():
        folder, stem, *rest = name.rpartition(".")[0].split("/")
        try:
            if folder == "models":
                space.add_model(from_json(File(name, content)), name=stem)
            elif folder == "datasets":
                keys[stem] = space.add_dataset(datasets.from_bytes(File(name, content, file.limits)))
            elif rest == ["result"]:
                _add_result(space, stem, entries.get(f"jobs/{stem}/request.json", b""), content)
            else:
                continue
            counts["results" if rest else folder] += 1
        except InputError as error:
            problems.append(error.cause)
    _add_settings(space, settings, keys)
    return counts, problems


def _entries(file: File) -> dict[str, bytes]:
    """Names that Rutlab would not have written are passed over, so none can lead out of the workspace."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            known = [e for e in archive.infolist() if e.filename == "workspace.json" or _ENTRY.fullmatch(e.filename)]
            if len(known) > _MOST_ENTRIES:
                raise InputError(f"{file.name} holds more than the limit of {_MOST_ENTRIES:,} files.")
            file.check_unpacked(sum(entry.file_size for entry in known))
            return {entry.filename: archive.open(entry).read(entry.file_size + 1) for entry in known}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError) as error:
        raise InputError(f"{file.name} is damaged, or not a zip file.") from error


def _object(content: bytes, otherwise: str) -> dict:
    try:
        found = json.loads(content)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise InputError(otherwise)
    return found


def _add_result(space: Workspace, key: str, request: bytes, result: bytes) -> None:
    job = Job(space.root / "jobs" / key)
    for content in (request, result):
        _object(content, "The result of a job is damaged.")
    if job.request() is None:
        space.write(job.folder / "result.json", result)
        job.report(Status("done"))
        space.write(job.folder / "request.json", request)


def _add_settings(space: Workspace, settings: dict, keys: dict[str, str]) -> None:
    excluded, own = settings.get("excluded"), space.settings()
    for key, specimens in excluded.items() if isinstance(excluded, dict) else ():
        if key in keys and isinstance(specimens, list) and keys[key] not in own.get("excluded", {}):
            space.exclude(keys[key], [str(name) for name in specimens])
    chosen = {name: keys.get(value, value) if isinstance(value, str) else value for name, value in settings.items()}
    space.remember(**{name: value for name, value in chosen.items() if name not in [*own, "excluded"]})
