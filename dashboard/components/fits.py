"""One fitted law, as every page shows it."""

import streamlit as st

from core.learning.diagnostics import Fit
from core.quantities import number, quantity
from dashboard.components.page import literal


def fit_summary(fit: Fit) -> None:
    law = fit.law
    left, right = st.columns(2)
    with left:
        st.latex(law.equation)
        table = fit.table()
        table["Value"] = [number(value, 4) for value in fit.values]
        table["Standard error"] = [number(error, 2) for error in fit.errors]
        st.dataframe(table, hide_index=True, alt="Coefficients")
        st.caption(literal(f"{law.units}. {law.source.rstrip('.')}."))
    with right:
        with st.container(horizontal=True):
            st.metric("R²", number(fit.r2, 4, zeros=True))
            st.metric("RMSE", quantity(law.output).result(fit.rmse, digits=2))
            if law.has_cycles:
                st.metric("Late-cycle error", f"{number(fit.late_error_pct, 2)} %")
        for check in fit.checks:
            mark = (
                ":green[:material/check_circle:] Passed" if check.passed else ":orange[:material/warning:] **Failed**"
            )
            st.markdown(f"{mark}: {literal(check.title if check.passed else check.detail)}")
