"""Discover equations: symbolic regression on any table."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from core.lab.dataset import Dataset
from core.learning.method import Operator, Settings
from core.learning.symbolic import trained_from
from core.learning.task import prepare
from core.learning.training import as_model, settings_of
from core.models.expression import Equation
from core.quantities import quantity
from core.report import data_figures, equations
from core.report.explain_figures import bars
from core.report.style import GREEN
from core.report.training_figures import r2_text, within_a_fifth
from core.workspace import work
from core.workspace.jobs import Status
from dashboard.components import datasets, jobs, models
from dashboard.components.live import show
from dashboard.components.page import header, literal, next_steps
from dashboard.components.training import target_and_inputs

SIGNS = {name: name for name in get_args(Operator)}
SIGNS |= {
    "add": "Add",
    "sub": "Subtract",
    "mul": "Multiply",
    "div": "Divide",
    "square": "x²",
    "sqrt": "√x",
    "log": "ln",
}


def growing(status: Status) -> None:
    if status.shown.get("front"):
        show("The front so far", equations.front_figure(status.shown["front"], target))


def association(dataset: Dataset, names: list[str]) -> None:
    box = st.expander("Association matrix: spot collinear inputs", key="association", on_change="rerun")
    if box.open:
        with box:
            ranks = dataset.usable[names].corr("spearman")
            pairs = [
                f"{quantity(a).short} and {quantity(b).short}"
                for i, a in enumerate(names[:-1])
                for b in names[i + 1 : -1]
                if abs(ranks.loc[a, b]) > 0.95
            ]
            caption = (
                f"Nearly interchangeable (above 0.95): {'; '.join(pairs[:12])}."
                if pairs
                else "No two inputs are above 0.95."
            )
            show("Rank correlation", data_figures.matrix(ranks), caption)


def results(dataset: Dataset, result: dict[str, Any]) -> None:
    front, settings, key = result["traces"]["front"], Settings(**result["settings"]), f"equation {result['key']}"
    out = quantity(settings.target or "")
    st.session_state.setdefault(key, next(i for i, entry in enumerate(front) if entry["chosen"]))

    def pick(point: int) -> None:
        st.session_state[key] = min(max(point, 0), len(front) - 1)

    picture = equations.front_figure(front, out.name, st.session_state[key])
    show(
        "Error against complexity",
        picture,
        "Click a point to see its equation. None has a pole within its ranges.",
        on_click=pick,
    )
    labels = [
        f"Complexity {entry['complexity']}" + ", picked on the validation rows" * entry["chosen"] for entry in front
    ]
    entry = front[st.selectbox("Equation", range(len(front)), format_func=labels.__getitem__, key=key)]
    tree = Equation.model_validate(entry["equation"]).tree
    st.latex(equations.latex(tree))
    with st.container(horizontal=True):
        st.metric("R² on the test rows", r2_text(entry["score"]["r2"]))
        st.metric("Mean error", out.result(entry["score"]["mae"], digits=2))
        st.metric("Largest error", out.result(entry["largest_error"], digits=2))
        st.metric("Within ±20 %", f"{100 * entry['within_20_pct']:.0f} %")
    left, right = st.columns(2)
    with left:
        show("Test rows", within_a_fifth(entry["test"][0], entry["test"][1], out, dataset.kind), "Dotted: ±20 %.")
    with right:
        impact = bars(pd.Series(entry["impact"]), f"Mean change in {out.title(short=True)}", GREEN, "{:.3g}")
        show("Each input's impact", impact, "How far the result moves when that input alone is shuffled.")
    cells = "; ".join(quantity(name).title(short=True) for name in tree.inputs)
    st.caption(literal(f"Gives {out.title(short=True)}. In Excel, row 2 holds, from column A: {cells}."))
    st.code(equations.excel(tree), None, wrap_lines=True)
    st.code(equations.python(tree), wrap_lines=True)
    models.save_form(
        "equation",
        f"{out.short} from {dataset.name}, complexity {entry['complexity']}",
        lambda: as_model(dataset, prepare(dataset, settings.target, settings.inputs), settings, trained_from(entry)),
    )


header(
    "Discover equations", "Search for a formula that predicts one column of your table from the others.", units=False
)
_, dataset = datasets.choose("index-soils")
st.caption(datasets.describe(dataset) + " It is split 70/15/15 into training, validation and test, by whole specimens.")
target, inputs = target_and_inputs(dataset, "equation")
operators = st.pills(
    "Operators",
    list(SIGNS),
    selection_mode="multi",
    default=list(Settings().operators),
    format_func=SIGNS.__getitem__,
)
if not inputs or not operators:
    st.info("Choose at least one input and one operator.")
    st.stop()
association(dataset, [*inputs, target])
with st.container(horizontal=True):
    generations, seed = (
        st.number_input("Generations", 5, 5000, Settings().generations, 20, width=180),
        st.number_input("Seed", 0, 10**6, width=180),
    )
wanted = settings_of(
    method="symbolic", target=target, inputs=inputs, operators=operators, generations=generations, seed=seed
)
if found := jobs.run("symbolic", "Search", dataset, work.training_request(wanted, "specimen"), growing):
    results(dataset, found)
next_steps("resilient_modulus", "data")
