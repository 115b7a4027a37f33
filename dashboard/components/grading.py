"""G/S from Talbot's n or from a sieve analysis."""

from collections.abc import MutableMapping

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.quantities import GRAVEL_SAND
from core.soil import gradation
from dashboard.components.page import error


def grading_calculator(panel: str, values: MutableMapping[str, float]) -> None:
    box = st.expander("Find G/S from a grading", icon=":material/calculate:", key=f"{panel} grading", on_change="rerun")
    if not box.open:
        return
    with box:
        source = st.radio("From", ["A sieve analysis", "Talbot's n"], horizontal=True, key=f"{panel} grading from")
        try:
            if source == "Talbot's n":
                exponent = st.number_input("Talbot's n", 0.05, 2.0, 0.5, 0.01, key=f"{panel} n")
                largest = st.number_input("Largest size (mm)", 5.0, 200.0, gradation.LARGEST_MM, key=f"{panel} largest")
                ratio = float(gradation.gravel_sand_ratio(exponent, largest))
            else:
                example = {"Sieve (mm)": gradation.SIEVES_MM, "Passing (%)": gradation.grading_curve(1.6).round()}
                sieves = st.data_editor(pd.DataFrame(example), num_rows="dynamic", key=f"{panel} sieves").dropna()
                ratio = gradation.gravel_sand_ratio_from_sieves(*sieves.to_numpy().T.tolist())
        except InputError as problem:
            error(problem)
            return
        st.button(
            f"Use G/S = {ratio:.2f}", key=f"{panel} use", on_click=values.update, args=({GRAVEL_SAND: round(ratio, 2)},)
        )
