"""What Streamlit's configuration file cannot promise."""

import streamlit as st
from streamlit import net_util


def stay_offline() -> None:
    """Given a connection from a foreign origin, Streamlit would ask an outside service for this machine's address."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None


def harden() -> None:
    stay_offline()
    st.set_option("client.showErrorDetails", "none")  # a host may have its own setting
