"""Choosing a model, and saying what it rests on."""

import streamlit as st

from core.models.files import built_in_models
from core.models.model import Model
from dashboard.components.page import literal


def available() -> dict[str, Model]:
    return built_in_models()


def choose(label: str, key: str, default: str, hide_label: bool = False) -> Model:
    """The choice is kept across pages, and in the address."""
    models = available()
    if key not in st.session_state:
        st.session_state[key] = st.query_params.get(key, default)
    if st.session_state[key] not in models:
        st.warning(f"There is no model {literal(str(st.session_state[key]))} here, so this shows another.")
        st.session_state[key] = default
    name = st.selectbox(
        label,
        list(models),
        format_func=lambda name: models[name].title,
        key=key,
        persist_state="session",
        label_visibility="collapsed" if hide_label else "visible",
    )
    if st.query_params.get(key) != name:
        st.query_params[key] = name
    return models[name]


def provenance(model: Model) -> None:
    evidence = model.evidence
    with st.expander(f"Method: {len(evidence.tests):,} {evidence.kind} tests", icon=":material/science:"):
        st.markdown(literal(model.method))
        st.markdown(f"**Interval.** {literal(model.interval.basis)}")
        tested = "; ".join(f"{item.quantity.short} {item.range_text()}" for item in model.inputs)
        st.markdown(f"**Tested.** {literal(tested)}")
        st.caption(literal(model.source))
