"""Choosing a model, and saying what it rests on."""

from collections.abc import Callable

import streamlit as st

from core.errors import InputError
from core.models.expression import Equation
from core.models.files import built_in_models
from core.models.model import Model
from core.report.equations import latex
from dashboard.components.page import error, literal, next_steps
from dashboard.components.visitor import workspace

DEFAULT = "limestone"


def available() -> dict[str, Model]:
    return built_in_models() | workspace().models()


def choose(label: str, key: str, default: str = DEFAULT, hide_label: bool = False) -> Model:
    """The choice is kept across pages, and in the address."""
    models = available()
    if key not in st.session_state:
        st.session_state[key] = st.query_params.get(key, default)
    if st.session_state[key] not in models:
        st.warning(f"There is no model {literal(str(st.session_state[key]))} here, so this shows another.")
        st.session_state[key] = default
    titles = {name: model.title for name, model in models.items()}
    widget = f"{key} among {hash(tuple(titles.items()))}"  # a new widget after a rename, or it keeps the old title
    st.session_state[widget] = st.session_state[key]
    name = st.selectbox(
        label,
        list(models),
        format_func=titles.__getitem__,
        key=widget,
        on_change=lambda: st.session_state.update({key: st.session_state[widget]}),
        label_visibility="collapsed" if hide_label else "visible",
    )
    if st.query_params.get(key) != name:
        st.query_params[key] = name
    return models[name]


def save_form(key: str, title: str, build: Callable[[], Model]) -> None:
    """Name a model and keep it in the workspace."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = st.text_input("Model name", title, max_chars=200, key=f"{key} {title}")
        if not st.button("Save as a model", key=f"{key} save", type="primary", icon=":material/save:"):
            return
    try:
        saved(workspace().add_model(build(), title))
    except InputError as problem:
        error(problem)


def saved(model: Model) -> None:
    """Say that a model is in the workspace, and make it the one that the other pages open on, once."""
    if st.session_state.get("last saved") != model.name:
        st.session_state["model"] = st.session_state["base"] = st.session_state["last saved"] = model.name
    st.success(f"Saved as {literal(model.title)}.", icon=":material/check:")
    next_steps("what_if", "explain", "batch", "models")


def provenance(model: Model) -> None:
    evidence = model.evidence
    with st.expander(f"Method: {evidence.count:,} {evidence.kind} tests", icon=":material/science:"):
        st.markdown(literal(model.method))
        if isinstance(model.predictor, Equation):
            st.latex(latex(model.predictor.tree))
        st.markdown(f"**Interval.** {literal(model.interval_basis)}")
        tested = "; ".join(f"{item.quantity.short} {item.range_text()}" for item in model.inputs)
        st.markdown(f"**Tested.** {literal(tested)}")
        st.caption(literal(model.source))
