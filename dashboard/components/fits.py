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
        table["Standard error"] = [
            number(error * (error > 1e-7 * abs(value)), 2) for error, value in zip(fit.errors, fit.values, strict=True)
        ]
        st.dataframe(table, hide_index=True, alt="Coefficients")
        st.caption(literal(f"{law.units}. {law.source.rstrip('.')}."))
    with right:
        with st.container(horizontal=True):
            st.metric("R²", number(fit.r2, 4, zeros=True))
            st.metric("RMSE", quantity(law.output).text(round(fit.rmse, 7), digits=2))
            if law.has_cycles:
                st.metric("Late-cycle error", f"{number(round(fit.late_error_pct, 3), 2)} %")
        if fit.r2 > 1 - 1e-10:
            st.caption(
                "The fit is exact, as it is for a curve reconstructed from a law of this form. Real tests scatter."
            )
        for check in fit.checks:
            mark = (
                ":green[:material/check_circle:] Passed" if check.passed else ":orange[:material/warning:] **Failed**"
            )
            st.markdown(f"{mark}: {literal(check.title if check.passed else check.detail)}")
