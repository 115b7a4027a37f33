"""Train: a model of the dataset, a leaderboard of methods, and the papers' studies."""

from typing import Any

import streamlit as st

from core.lab.dataset import Dataset
from core.learning.declaring import LOAD_DIRECTIONS
from core.learning.method import Settings
from core.learning.methods import METHODS
from core.learning.networks import hidden_sizes
from core.learning.studies import STUDIES
from core.learning.training import settings_of
from core.models.card import TESTS, HoldOut
from core.quantities import STRAIN
from core.report import training_figures as figures
from core.workspace import work
from dashboard.components import datasets, jobs
from dashboard.components.live import show
from dashboard.components.page import downloads, header, lazy_tabs, literal, next_steps
from dashboard.components.training import named, target_and_inputs, training_result

TITLES = {name: method.title for name, method in METHODS.items() if method.general}


def options_of(method: str, inputs: int) -> dict[str, Any]:
    wanted, found = METHODS[method].options, dict[str, Any]()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if "hidden" in wanted:
            sizes = hidden_sizes(inputs)
            hint = f"The silt paper's rule gives {sizes[0]} to {sizes[-1]}."
            found["hidden"] = st.number_input(
                "Hidden neurons", 1, 100, None, placeholder="As in the paper", help=hint, width=200
            )
            found["activation"] = st.selectbox(
                "Activation", ["tansig", "logsig"], None, placeholder="As in the paper", width=200
            )
        if "swarm" in wanted:
            names = {"convergent": "Convergent", "paper": "The paper's"}
            found["swarm"] = st.selectbox("Swarm", list(names), format_func=names.__getitem__, width=160)
        if "scaling" in wanted:
            found["scaling"] = st.toggle("Min-max scaling", True)
            found["screen"] = st.toggle(
                "Screen inputs by grey relation", help="Drops inputs whose grade is 0.6 or less."
            )
    return found


def one_model(dataset: Dataset, base: Settings, hold_out: HoldOut, folds: int) -> None:
    method = st.selectbox("Method", list(TITLES), format_func=TITLES.__getitem__, key="method", bind="query-params")
    settings = settings_of(**base.model_dump() | {"method": method} | options_of(method, len(base.inputs)))
    if result := jobs.run("train", "Train", dataset, work.training_request(settings, hold_out, folds)):
        training_result(dataset, result)


def comparison(result: dict[str, Any] | None) -> None:
    if not result:
        return
    table = work.table_in(result)
    board, by_size = figures.leaderboard(table), table["method"].str.isdecimal().all()
    st.markdown(
        f"{TESTS[table['hold_out'][0]]}: **{literal(board['Method'][0])}{' neurons' * bool(by_size)}** has the least error."
    )
    if by_size:
        show("Error against hidden neurons", figures.error_against_size(table))
    st.dataframe(board, hide_index=True, alt="Methods by their error")
    st.caption(
        f"{table['data'][0].capitalize()} data; the same {table['folds'][0]} folds for all. In brackets, the range over seeds."
    )
    downloads("comparison", table)


def leaderboard(dataset: Dataset, base: Settings, hold_out: HoldOut, folds: int) -> None:
    usual = [name for name in ("auto", "ann", "pso-bp", "monismith") if name != "monismith" or base.target == STRAIN]
    chosen = st.multiselect("Methods", list(TITLES), usual, TITLES.__getitem__) or usual
    entries = {TITLES[name]: base.model_copy(update={"method": name}) for name in chosen}
    comparison(jobs.run("compare", "Compare", dataset, work.comparison_request(entries, hold_out, folds)))


def studies(dataset: Dataset, base: Settings, hold_out: HoldOut, folds: int) -> None:
    name = st.selectbox(
        "Study", list(STUDIES), format_func=lambda name: STUDIES[name].title, key="study", bind="query-params"
    )
    request = work.comparison_request(STUDIES[name].entries(base, len(base.inputs)), hold_out, folds)
    comparison(jobs.run(f"study {name}", "Run the study", dataset, request))


header("Train", "Learn a model from your tests, and see how it does on specimens that it never saw.", units=False)
_, dataset = datasets.choose()
st.caption(datasets.describe(dataset))
target, inputs = target_and_inputs(dataset, "train")
with st.expander("Directions and validation", icon=":material/tune:"):
    first, second = st.columns(2)
    loads = [name for name in inputs if name in LOAD_DIRECTIONS and target == STRAIN]
    hint = "The recommended blend keeps to these by construction. Other methods are checked against them."
    up = first.multiselect("Never falls as these rise", inputs, loads, named, help=hint)
    down = second.multiselect(
        "Never rises as these rise", [name for name in inputs if name not in up], format_func=named
    )
    with st.container(horizontal=True):
        kinds: list[HoldOut] = ["specimen", "material"]
        hold_out = st.selectbox("Leave out a whole", kinds, width=200)
        folds, seed = st.number_input("Folds", 2, 100, 10, width=160), st.number_input("Seed", 0, 10**6, 0, width=160)
if not inputs:
    st.info("Choose at least one input.")
    st.stop()
directions = {name: 1 if name in up else -1 if name in down else 0 for name in inputs}
arguments = dataset, settings_of(target=target, inputs=inputs, directions=directions, seed=seed), hold_out, folds
lazy_tabs(
    "task",
    {
        "Train a model": lambda: one_model(*arguments),
        "Leaderboard": lambda: leaderboard(*arguments),
        "The papers' studies": lambda: studies(*arguments),
    },
)
next_steps("models", "data")
