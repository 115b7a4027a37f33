"""What-if: the two layers of a road, side by side, under live sliders."""

import streamlit as st

from core.quantities import CONFINING, GRAVEL_SAND, SSR
from core.report import what_if
from core.report.reports import what_if_report
from core.report.scenario import Scenario
from dashboard.components import address, models
from dashboard.components.grading import grading_calculator
from dashboard.components.live import live
from dashboard.components.page import header, next_steps, report, switch
from dashboard.components.pins import pin_button, pin_table, pinned
from dashboard.components.strength import ssr_calculator


@st.fragment
def layer(panel: str, title: str, default: str, thickness: float, us: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(title, anchor=False, width="content")
        model = models.choose(f"{title} model", panel, default, hide_label=True)
        values = address.remembered(panel, model.evidence.name)
        scenario = Scenario.of(model, values, thickness)
        pin_button(panel, scenario)
    address.publish(panel, scenario.values)
    shown[title] = scenario
    others, pins = what_if.companions(model, models.available().values()), pinned()
    log = st.session_state.get("axis", "Log N") == "Log N"
    version = model.digest, scenario.values, [m.digest for m in others], list(st.session_state["pins"]), us, log
    live(f"{panel} live", lambda: what_if.scene(scenario, others, pins, us, log), values, version)
    if SSR in model.names and CONFINING in model.names:
        ssr_calculator(panel, scenario, values, us)
    if GRAVEL_SAND in model.names:
        grading_calculator(panel, values)
    models.provenance(model)


us = header(
    "What-if",
    "Drag a slider to see how each layer of a road deforms. A slider drives only its own layer.",
    extra=lambda: switch("Cycle axis", "axis", ["Log N", "Linear N"]),
)
shown: dict[str, Scenario] = {}  # a panel that reruns alone keeps its entry current, for the report
base, subgrade = st.columns(2, border=True)
with base:
    layer("base", "Base", "limestone", 200, us)
with subgrade:
    layer("subgrade", "Subgrade", "silt", 500, us)
pins, every, log = pinned(), list(models.available().values()), st.session_state.get("axis", "Log N") == "Log N"
pin_table(pins, us)
report("what-if", lambda: what_if_report(shown, pins, every, us, log))
next_steps("pavement", "explain", "batch")
st.caption(
    "The limestone was tested only at its optimum moisture, so it has no moisture slider. "
    "Millimetres assume the same stress all through the layer."
)
