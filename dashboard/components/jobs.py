"""A button that starts a job, and the job's progress. The job is found again from its request, as after a reload."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.errors import InputError
from core.lab.dataset import Dataset
from core.report.training_figures import loss_curve
from core.workspace import launch, work
from core.workspace.jobs import Job, Status
from dashboard.components.live import show
from dashboard.components.page import error, kept, literal
from dashboard.components.visitor import workspace


def _losses(status: Status) -> None:
    if status.shown.get("loss"):
        show("Loss while training", loss_curve(status.shown["loss"]))


def run(
    key: str, label: str, dataset: Dataset, request: dict[str, Any], watch: Callable[[Status], None] = _losses
) -> dict[str, Any] | None:
    """The result of the job last started under `key` on this dataset, once there is one."""
    space, slot = workspace(), f"job {key} {dataset.digest[:16]}"
    if st.button(label, key=f"start {key}", type="primary", icon=":material/play_arrow:"):
        try:
            space.remember(**{slot: launch.submit(space, dataset, request).key})
        except InputError as problem:
            error(problem)
    wanted = work.job_for(space, dataset, request)
    last = next((job for job in space.jobs() if job.key == space.settings().get(slot)), None)
    job = wanted if wanted.request() and not (last and last.status().active) else last
    if job is None:
        return None
    status = job.status()
    if status.active:
        _progress(job, watch)
    elif status.state == "cancelled":
        st.info("Cancelled. Nothing was saved.")
    elif status.state == "failed":
        st.error(f"The job failed. {literal(status.text)}", icon=":material/error:")
    elif result := kept(f"result {key}", (job.key, status.time), job.result):
        if job != wanted:
            st.caption("This is the last run. The settings above have changed since.")
        return result | {"key": job.key, "settings": next(iter((job.request() or request)["entries"].values()))}
    else:
        st.error("The job's result is damaged. Run it again.", icon=":material/error:")
    return None


@st.fragment(run_every=0.5)
def _progress(job: Job, watch: Callable[[Status], None]) -> None:
    status = job.status()
    if not status.active:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(status.share, literal(status.text))
        st.button("Cancel", on_click=job.cancel, icon=":material/stop:")
    st.caption("It runs in a process of its own: you can use other pages, or reload this one.")
    watch(status)
