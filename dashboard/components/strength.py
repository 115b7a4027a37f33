"""SSR from stresses, for a strength that is typed or carried over from triaxial tests."""

from collections.abc import MutableMapping

import numpy as np
import streamlit as st

from core.quantities import COHESION, CONFINING, DEVIATOR, FRICTION, SSR, quantity
from core.report.scenario import Scenario
from core.soil.stress import shear_stress_ratio


def carry(cohesion: float, friction: float, key: str) -> None:
    if st.button("Use c and φ in the SSR calculation", key=key, icon=":material/arrow_forward:"):
        st.session_state["strength"] = {COHESION: round(cohesion, 1), FRICTION: round(friction, 1)}
        st.session_state["base strength"] = True
        st.switch_page("views/what_if.py")


def ssr_calculator(panel: str, scenario: Scenario, values: MutableMapping[str, float], us: bool) -> None:
    box = st.expander(
        "Find SSR from σd, c and φ", icon=":material/calculate:", key=f"{panel} strength", on_change="rerun"
    )
    if not box.open:
        return
    strength = scenario.model.strength
    own = strength.complete(scenario.model.prepare(scenario.values)[0]) if strength else {}
    start = {DEVIATOR: 250.0, COHESION: 0.0, FRICTION: 40.0} | {name: float(x) for name, x in own.items()}
    start |= st.session_state.get("strength", {})
    with box, st.container(horizontal=True, vertical_alignment="bottom"):
        given = {}
        for name in (DEVIATOR, COHESION, FRICTION):
            q, factor = quantity(name), quantity(name).factor(us)
            value = min(max(0.0, start[name]), q.high) if start[name] == start[name] else 0.0
            given[name] = (
                st.number_input(
                    q.title(us, True),
                    0.0,
                    q.high * factor,
                    value * factor,
                    format="%.1f",
                    key=f"{panel} {name} {value:.4g} {us}",
                )
                / factor
            )
        with np.errstate(all="ignore"):
            ratio = round(
                float(
                    shear_stress_ratio(given[DEVIATOR], scenario.values[CONFINING], given[COHESION], given[FRICTION])
                ),
                3,
            )
        label = f"Use SSR = {ratio:.2f}" if 0 < ratio <= 1 else "At or past failure" if given[DEVIATOR] else "No load"
        st.button(
            label, key=f"{panel} use ssr", on_click=values.update, args=({SSR: ratio},), disabled=not 0 < ratio <= 1
        )
