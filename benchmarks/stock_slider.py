"""The peer of the What-if page: one `st.slider` and one `st.plotly_chart` of the same model."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

import core

model = core.load_model("limestone-published-ann")
st.title("Stock slider")
ssr = st.slider("SSR", 0.3, 0.9, 0.5, 0.01)
cycles = np.geomspace(10, 50_000, 40)
strain = model.evaluate(model.defaults | {"ssr": ssr, "cycles": cycles})
st.plotly_chart(go.Figure(go.Scatter(x=cycles, y=strain)))
