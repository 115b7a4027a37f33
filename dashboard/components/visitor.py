"""This visitor's workspace."""

import streamlit as st

from core.workspace import hosting
from core.workspace.store import Workspace

COOKIE = "rutlab_visitor"


def token() -> str:
    if "token" not in st.session_state:
        st.session_state["token"] = hosting.token_from(st.context.cookies.get(COOKIE))
    return st.session_state["token"]


def workspace() -> Workspace:
    return hosting.workspace_for(token())
