"""This visitor's workspace. On a shared server it belongs to a secret that only their browser holds."""

import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

from core.workspace import hosting
from core.workspace.store import Workspace, home

# Local storage, since Community Cloud strips cookies, and a cookie would also go to other apps on the same host name.
_SCRIPT = """export default function ({ data, setStateValue }) {
    let token = data;
    try {
        const saved = localStorage.getItem("rutlab visitor");
        if (/^[0-9a-f]{64}$/.test(saved)) token = saved;
        else localStorage.setItem("rutlab visitor", token);
    } catch {} // storage is turned off: the workspace lasts as long as this tab
    setStateValue("token", token);
}"""


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    return st.components.v2.component("rutlab_visitor", js=_SCRIPT)


def is_personal() -> bool:
    if "personal" not in st.session_state:
        st.session_state["personal"] = hosting.is_personal(st.context.headers)
    return st.session_state["personal"]


def is_known() -> bool:
    """False until the browser has answered with its secret, which reruns the page."""
    if is_personal() or "token" in st.session_state:
        return True
    offer = st.session_state.setdefault("offered token", secrets.token_hex(32))
    given = (st.session_state.get("visitor") or {}).get("token")
    if given is None and "origin" in st.context.headers:  # every browser sends one
        _component()(key="visitor", data=offer, on_token_change=lambda: None)
        return False
    st.session_state["token"] = given if hosting.is_token(given) else offer
    return True


def workspace() -> Workspace:
    return Workspace(home()) if is_personal() else hosting.visitor(st.session_state["token"])


def retention() -> str:
    if is_personal():
        return "Your data and models stay on this computer until you delete them."
    hours = workspace().limits.keep_hours
    return f"Only this browser can open what you upload. It is deleted {hours:g} hours after your last visit."


def forget() -> None:
    """Delete the workspace, and all that this session holds of it."""
    workspace().delete()
    for key in st.session_state.keys() - {"token", "personal"}:
        del st.session_state[key]
    st.session_state["forgotten"] = True
