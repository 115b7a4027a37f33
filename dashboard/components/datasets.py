"""The dataset in hand, which is the same on every page."""

from collections.abc import Sequence

import streamlit as st

from core.lab.dataset import Dataset
from core.lab.examples import EXAMPLES
from core.quantities import quantity
from dashboard.components.page import literal
from dashboard.components.visitor import workspace


def use(key: str) -> None:
    workspace().remember(dataset=key)
    st.session_state.pop("dataset choice", None)


def choose(example: str = "limestone", needs: Sequence[str] = ()) -> tuple[str, Dataset]:
    """The dataset in hand and its key. If there is none, or it lacks what the page `needs`, the page's own example."""
    space = workspace()
    labels, current = space.datasets(), space.settings().get("dataset")
    if current in labels and (lacking := [name for name in needs if name not in space.dataset(current).numeric]):
        if current not in EXAMPLES or st.session_state.get("dataset choice") == current:
            st.info(
                literal(
                    f"{labels[current]} has no {quantity(lacking[0]).label.lower()}, so this page shows its example."
                )
            )
        current = None
    st.session_state["dataset choice"] = current if current in labels else example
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
