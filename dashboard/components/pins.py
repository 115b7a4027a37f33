"""Pinned scenarios, kept in the address as `pin=model,name:value,…`."""

from string import ascii_uppercase
from urllib.parse import quote, unquote

import streamlit as st

from core.report.scenario import Scenario
from core.report.what_if import comparison
from dashboard.components import address, models
from dashboard.components.page import downloads

MOST = 8


def _texts() -> list[str]:
    return st.session_state.setdefault("pins", st.query_params.get_all("pin")[:MOST])


def pinned() -> dict[str, Scenario]:
    """By letter. Pins of models that are not here are dropped."""
    known = models.available()
    texts = _texts()
    texts[:] = [text for text in texts if text.split(",")[0] in known]
    if st.query_params.get_all("pin") != texts:
        st.query_params["pin"] = texts
    pins = {}
    for letter, text in zip(ascii_uppercase, texts, strict=False):
        name, *items = text.split(",")
        pairs = ((unquote(name), value) for name, _, value in (item.rpartition(":") for item in items))
        pins[letter] = Scenario.of(known[name], address.numbers(pairs))
    return pins


def pin_button(panel: str, scenario: Scenario) -> None:
    full = len(_texts()) >= MOST
    hint = f"At most {MOST} scenarios can be pinned." if full else "Keep this case on the chart and in the table below."
    if st.button("Pin", key=f"{panel} pin", icon=":material/keep:", help=hint, disabled=full):
        text = ",".join(
            [scenario.model.name, *(f"{quote(name)}:{value:.12g}" for name, value in scenario.values.items())]
        )
        if text not in _texts():
            _texts().append(text)
        st.rerun()


def pin_table(pins: dict[str, Scenario], us: bool) -> None:
    if not pins:
        return
    st.subheader("Pinned scenarios", anchor=False)
    rows = comparison(pins, us)
    st.dataframe(rows, hide_index=True, alt="Pinned scenarios")
    with st.container(horizontal=True):
        for position, letter in enumerate(pins):
            st.button(f"Unpin {letter}", on_click=_texts().__delitem__, args=(position,), icon=":material/close:")
        downloads("scenarios", rows)
