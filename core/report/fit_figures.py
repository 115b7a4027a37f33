"""Figures of fitted laws and forecasts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.arrays import Array
from core.lab.curves import curve_rows
from core.learning.diagnostics import Fit
from core.learning.forecast import Forecast
from core.quantities import CYCLES, GAINED_STRAIN, SPECIMEN, STRAIN, Quantity, number, quantity
from core.report.data_figures import envelope
from core.report.live import Slider, Varying, chart, live_scene, output, sweep_rows
from core.report.style import BLUE, GREY, PALETTE, RAISES, Figure, axis, band, figure, line, plain, points, round_up

FITTED_CURVES = 40
LIMIT = Quantity("strain_limit_pct", "Strain limit", "", "%", quantity(STRAIN).units, 0, 100, True)


def fitted_curves(fit: Fit, frame: pd.DataFrame) -> tuple[Figure, Figure]:
    """The readings under the law's curves, and the residuals. `frame` is the table that was fitted."""
    rows, traces, residuals = frame.iloc[fit.rows], list[dict[str, Any]](), list[dict[str, Any]]()
    groups, x, names = curve_rows(rows), rows[CYCLES].to_numpy(), rows[SPECIMEN].to_numpy()
    groups = groups[:: -(-len(groups) // FITTED_CURVES)]

    def joined(y: Array, members: Sequence[Array]) -> tuple[Array, Array, list[str]]:
        """Curves of one colour share a trace, with gaps between them, since each trace costs the browser time."""
        parts = [np.c_[envelope(x[at], y[at], max(10, 150 // len(groups))), [np.nan] * 2] for at in members]
        labels = [plain(names[at[0]]) for at, part in zip(members, parts, strict=True) for _ in part.T]
        at, value = np.hstack(parts)
        return at, value, labels

    for i, color in enumerate(PALETTE[: len(groups)]):
        members = groups[i :: len(PALETTE)]
        for into, y in ((traces, fit.fitted + fit.residuals), (residuals, fit.residuals.round(7))):
            at, value, labels = joined(y, members)
            into.append(points(at, value, "Readings", color if len(groups) > 1 else GREY, 4, hovertext=labels))
        traces.append(line(*joined(fit.fitted, members)[:2], fit.law.title, color))
    cycles, strain = axis(quantity(CYCLES).title(), log=True), quantity(GAINED_STRAIN if fit.law.from_first else STRAIN)
    return figure(traces, cycles, axis(strain.title())), figure(
        residuals, cycles, axis("Reading less law (%)", zeroline=True)
    )


def ranking_table(ranking: pd.DataFrame, titles: Mapping[str, str]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Law": ranking["law"].map(titles),
            "Late-cycle error (%)": ranking["late_error_pct"].round(1),
            "R²": ranking["r2"].round(4),
            "RMSE": [number(value, 2) for value in ranking["rmse"].round(7)],
            "Passed every check": ranking["passed"].astype(str) + " of " + ranking["fits"].astype(str),
        }
    ).dropna(axis=1, how="all")


def forecast_defaults(found: Forecast, end: float) -> dict[str, float]:
    """The end of the test if it ran on, or else design traffic; and a round limit above the strain so far."""
    limit = float(round_up(np.array(1.2 * found.curve.strain[-1])))
    return {CYCLES: end if end > found.last else max(1e6, 10 * found.last), LIMIT.name: min(limit, 99)}


def forecast_scene(found: Forecast, values: Mapping[str, float], later: Sequence[Array] = ()) -> dict[str, Any]:
    """`later` are the cycles and strains of readings that the forecast has not seen."""
    strain, top = quantity(STRAIN), min(99, float(round_up(np.array(3 * found.curve.strain[-1]))))
    end = max(1e7, 100 * found.last)
    sliders = [
        Slider.by_ratios(quantity(CYCLES), values[CYCLES], found.last, end),
        Slider.between(LIMIT, values[LIMIT.name], top / 50, top),
    ]
    rows = sweep_rows(sliders)
    cycles, limits = (
        np.where(s.quantity.impossible(rows[s.quantity.name]), np.nan, rows[s.quantity.name]) for s in sliders
    )
    lower, middle, upper = found.at(cycles)
    reached = [found.cycles_to(limit) for limit in limits]
    outputs = [
        output(
            STRAIN,
            "Forecast strain",
            [strain.result(value) for value in middle],
            [
                f"90 % interval {strain.between(a, b, digits=3)}" if a < b else ""
                for a, b in zip(lower, upper, strict=True)
            ],
            colour=BLUE,
            headline=True,
        ),
        output(
            "cycles_to_limit",
            "Cycles until the limit",
            [_count(n[1]).capitalize() for n in reached],
            [f"90 % interval {_count(n[0])} to {_count(n[2])}" if n[0] < n[2] else "" for n in reached],
            headline=True,
        ),
    ]
    x = np.geomspace(found.last * 1.0001, max(end, min(values[CYCLES], 1e12)), 60)
    ahead = found.at(x)
    traces = [
        *band(x, ahead[0], ahead[2], BLUE),
        points(*envelope(found.curve.cycles, found.curve.strain), "Readings used", GREY, 5),
        line(x, ahead[1], "Forecast", BLUE, "solid", 3),
        line([found.curve.cycles[0], x[-1]], Varying(np.c_[limits, limits]), "Limit", RAISES, "dash", 1.5),
        points(Varying(cycles[:, None]), Varying(middle[:, None]), "This cycle", BLUE, 11, showlegend=False),
    ]
    if len(later):
        traces.append(
            points(*envelope(later[0], later[1]), "Later readings, not used", GREY, 6, marker={"symbol": "circle-open"})
        )
    height = round_up(1.05 * np.fmax(np.fmax(upper, limits), found.curve.strain.max()))
    y = axis(strain.title(), range=Varying(np.c_[0 * height, height]))
    picture = figure(traces, axis(quantity(CYCLES).title(), log=True), y, 380, showlegend=True)
    notices = [
        f"Refused: {quantity(CYCLES).rule}"
        if np.isnan(n)
        else f"Refused: {LIMIT.rule}"
        if np.isnan(limit)
        else found.flags(n)
        for n, limit in zip(cycles, limits, strict=True)
    ]
    return live_scene(sliders, outputs, notices, [chart("Readings and forecast", picture)])


def _count(cycles: float) -> str:
    if np.isnan(cycles):
        return "–"
    return "out of reach" if np.isinf(cycles) else number(float(f"{cycles:.2g}"), 2)
