"""Starting jobs in processes of their own."""

import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

import core
from core.errors import InputError
from core.lab.dataset import Dataset
from core.workspace import datasets, work
from core.workspace.jobs import Job, Status
from core.workspace.store import Workspace, home

KEPT_JOBS = 100


def jobs(space: Workspace) -> list[Job]:
    """Oldest first."""
    return [Job(path.parent) for path in sorted(space.root.glob("jobs/*/request.json"), key=os.path.getmtime)]


def submit(space: Workspace, dataset: Dataset, request: dict[str, Any]) -> Job:
    """Start a job, unless the same one is under way or has its result already."""
    job = work.job_for(space, dataset, request)
    with space.lock():
        if job.status().active:
            return job
        if (result := job.result()) is not None:
            job.report(Status("done"))
        else:
            for old in jobs(space)[:-KEPT_JOBS]:
                if not old.status().active:
                    old.delete()
            job.delete()
            try:
                space.write(job.data, datasets.to_bytes(replace(dataset, frame=dataset.usable, excluded=())))
                job.write("request", request)
                job.report(Status("starting", "Starting"))
            except InputError:
                job.delete()
                raise
            _start(job)
    if result and "model" in result:
        space.add_model(work.model_in(result))
    return job


def _start(job: Job) -> None:
    path = os.pathsep.join(filter(None, [str(Path(core.__file__).parent.parent), os.environ.get("PYTHONPATH")]))
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "core.workspace.worker", job.folder, home() / "queue", "2", "inf", "inf"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": path},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    threading.Thread(target=process.wait, daemon=True).start()
