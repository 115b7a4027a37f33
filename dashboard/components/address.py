"""Slider values in the page's address, so that a link reproduces the page. They are always in SI units."""

import math
from collections.abc import Iterable, Mapping

import streamlit as st


def numbers(pairs: Iterable[tuple[str, str]]) -> dict[str, float]:
    found = {}
    for name, text in pairs:
        try:
            value = float(text)
        except ValueError:
            continue
        if math.isfinite(value):
            found[name] = value
    return found


def remembered(panel: str, scope: str) -> dict[str, float]:
    """The values that a panel's sliders have been given, kept apart for each `scope`. The link fills the first."""
    scopes = st.session_state.setdefault(f"{panel} values", {})
    if not scopes:
        linked = (
            (key.removeprefix(f"{panel}."), text)
            for key, text in st.query_params.items()
            if key.startswith(f"{panel}.")
        )
        scopes[scope] = numbers(linked)
    return scopes.setdefault(scope, {})


def publish(panel: str, values: Mapping[str, float]) -> None:
    """Write a panel's values to the address, in one step of the browser's history."""
    now = {key: st.query_params.get_all(key) for key in st.query_params if key.startswith(f"{panel}.")}
    wanted = {f"{panel}.{name}": [f"{value:.12g}"] for name, value in values.items()}
    for key in now.keys() - wanted.keys():
        del st.query_params[key]
    if changed := {key: text for key, text in wanted.items() if now.get(key) != text}:
        st.query_params.update(changed)
