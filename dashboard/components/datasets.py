"""The dataset in hand, which is the same on every page."""

import streamlit as st

from core.lab.dataset import Dataset
from dashboard.components.visitor import workspace


def use(key: str) -> None:
    workspace().remember(dataset=key)
    st.session_state.pop("dataset choice", None)


def choose(default: str = "limestone") -> tuple[str, Dataset]:
    """The dataset's key and the dataset."""
    space = workspace()
    labels = space.datasets()
    current = space.settings().get("dataset")
    st.session_state["dataset choice"] = current if current in labels else default
    key = st.selectbox(
        "Dataset",
        list(labels),
        format_func=labels.__getitem__,
        key="dataset choice",
        on_change=lambda: space.remember(dataset=st.session_state["dataset choice"]),
    )
    return key, space.dataset(key)


def describe(dataset: Dataset) -> str:
    parts = [f"{len(dataset.specimens):,} specimens"] * bool(dataset.specimens) + [f"{len(dataset.frame):,} rows"]
    return (
        f"{dataset.kind.capitalize()} data: "
        + ", ".join(parts + [f"{len(dataset.excluded)} excluded"] * bool(dataset.excluded))
        + "."
    )
