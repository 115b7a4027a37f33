"""Choosing what to learn, and showing how it went."""

from typing import Any

import streamlit as st

from core.lab.dataset import Dataset
from core.lab.summary import varying
from core.learning import task
from core.models.model import Model
from core.quantities import SPECIMEN, quantity
from core.report import training_figures as figures
from core.report.reports import training_report
from core.workspace import work
from dashboard.components import models
from dashboard.components.live import show
from dashboard.components.page import kept, literal, notes, report
from dashboard.components.visitor import workspace


def named(name: str) -> str:
    return quantity(name).full


def target_and_inputs(dataset: Dataset, key: str) -> tuple[str, list[str]]:
    names, key = kept("varying", dataset.digest, lambda: varying(dataset)), f"{key} {dataset.digest}"
    if len(names) < 2:
        st.info("This dataset has fewer than two columns that vary, so there is nothing to learn.")
        st.stop()
    first, second = st.columns([1, 2])
    usual = next((name for name in task.RESPONSES if name in names), names[-1])
    target = first.selectbox("Predict", names, names.index(usual), named, key=f"{key} target", persist_state="session")
    options = [name for name in names if name != target]
    default = kept("inputs", (dataset.digest, target), lambda: task.default_inputs(dataset, target))
    default = [name for name in default if name in options]
    return target, second.multiselect(
        "From", options, default, named, key=f"{key} {target} inputs", persist_state="session"
    )


def verdict(model: Model) -> None:
    """The score that matters, with the papers' beside it."""
    assert model.card
    own, shuffled = model.card.score("specimen") or model.card.score("material"), model.card.score("rows")
    out = quantity(model.output)
    with st.container(horizontal=True):
        if own:
            st.metric(f"Mean error on a {own.test} never seen", out.result(own.mae, digits=2))
            st.metric(f"R² on a {own.test} never seen", figures.r2_text(own.r2))
        if shuffled:
            st.metric(
                "R² on shuffled rows",
                figures.r2_text(shuffled.r2),
                help="The papers' test. Each test row's own curve is in training.",
            )


def training_result(dataset: Dataset, result: dict[str, Any]) -> None:
    model, rows, traces = (
        kept("trained", result["key"], lambda: work.model_in(result)),
        work.table_in(result),
        result["traces"],
    )
    assert model.card
    verdict(model)
    st.markdown(f"{literal(model.method)} {literal(model.interval_basis)}")
    if saved := workspace().same_as(model):
        models.saved(saved)
    notes(model.card.notes)
    st.dataframe(figures.score_table(model), hide_index=True, alt="Scores")
    report("training", lambda: training_report(dataset, model, rows))
    left, right = st.columns(2)
    with left:
        show("Parity", figures.parity(model, rows))
        if model.along:
            specimen = st.selectbox("Specimen", rows[SPECIMEN].unique())
            show("One specimen's curve", figures.specimen_curve(model, rows[rows[SPECIMEN] == specimen]))
    with right:
        show("Residuals", figures.residuals(model, rows))
        if traces["learning"]:
            show("Learning curves", figures.learning_curves(traces["learning"]))
        if "swarm" in traces:
            show(
                "The swarm's convergence",
                figures.loss_curve(traces["swarm"], "Round"),
                "The best particle, on scaled values.",
            )
        if "candidates" in traces:
            st.markdown("**The candidates, on specimens left out**")
            listed = [
                (name[0].upper() + name[1:], quantity(model.output).result(mae, digits=2), f"{100 * weight:.0f} %")
                for name, mae, weight in traces["candidates"]
            ]
            st.dataframe(
                [dict(zip(("Candidate", "MAE", "Weight"), row, strict=True)) for row in listed], alt="Candidates"
            )
