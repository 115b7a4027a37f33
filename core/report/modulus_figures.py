"""Figures of the resilient modulus: fitted to a test, and estimated from index properties."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from core import units
from core.arrays import Array, Columns
from core.learning.diagnostics import Fit
from core.models.files import load_model
from core.models.model import Model
from core.quantities import CONFINING, DEVIATOR, MODULUS, Quantity, number, quantity
from core.report.live import Slider, Varying, chart, live_scene, output, sweep_rows
from core.report.style import GREEN, PALETTE, Figure, axis, figure, line, points, round_up
from core.soil import index, k_equations, modulus

WETTER = Quantity("saturation_change_pct", "Saturation above optimum", "", "%", units.SHARE, -100, 100)
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x")


def fitted_modulus(fit: Fit, states: pd.DataFrame, us: bool = False) -> Figure:
    """The modulus against σd, with a line for each confining pressure."""
    rows, stress, out, traces = states.iloc[fit.rows], quantity(DEVIATOR), quantity(MODULUS), []
    pressures = np.sort(rows[CONFINING].unique())
    levels = np.searchsorted(pressures[1:][np.diff(pressures) > 0.05 * pressures[1:]], rows[CONFINING], side="right")
    for i, (_, level) in enumerate(rows.groupby(levels)):
        pressure, color = level[CONFINING].median(), PALETTE[i % len(PALETTE)]
        x = np.linspace(0.9 * level[DEVIATOR].min(), 1.05 * level[DEVIATOR].max(), 30)
        read = stress.shown(level[DEVIATOR], us), out.shown(level[MODULUS], us)
        traces.append(
            points(*read, f"σ3 {stress.text(pressure, us)}", color, 8, marker={"symbol": _SYMBOLS[i % len(_SYMBOLS)]})
        )
        curve = fit.law({CONFINING: pressure, DEVIATOR: x}, fit.values)
        traces.append(line(stress.shown(x, us), out.shown(curve, us), fit.law.title, color, showlegend=False))
    return figure(traces, axis(stress.title(us)), axis(out.title(us), rangemode="tozero"), 380, showlegend=True)


def estimated(soil: Columns, own: Mapping[str, Model]) -> tuple[dict[str, Array], list[str]]:
    """k1, k2 and k3, each from the paper or from the user's own model, and each case's flags."""
    model = load_model("ltpp-k-equations")
    found = model.predict({**model.defaults, **soil})
    values, flags = {k: found[k].to_numpy() for k in k_equations.NEEDS}, found["flags"].tolist()
    for k, mine in own.items():
        answer = mine.predict({**model.defaults, **soil})
        values[k] = np.where(found["flags"].str.startswith("Refused"), np.nan, answer["prediction"])
        kept = ([part for part in text.split("; ") if part and f"{k} " not in part] for text in flags)
        flags = [
            "; ".join(parts + [f"{k}: {text}"] * bool(text)) for parts, text in zip(kept, answer["flags"], strict=True)
        ]
    return values, flags


def index_scene(values: Mapping[str, float], layer: str, own: Mapping[str, Model], us: bool = False) -> dict[str, Any]:
    model = load_model("ltpp-k-equations")
    sliders = [Slider.of(model.input(name), values[name], us) for name in index.PROPERTIES]
    sliders.append(Slider.between(WETTER, values[WETTER.name], -30, 20))
    rows = sweep_rows(sliders)
    ks, flags = estimated(rows, own)
    outputs = [
        output(
            k,
            k,
            [number(value, 3 if k == "k1" else 2, True) for value in found],
            own[k].title
            if k in own
            else f"Published mean error {k_equations.PUBLISHED_MAE[k]:g}, R² {k_equations.PUBLISHED_R2[k]}",
            colour=GREEN,
            headline=True,
        )
        for k, found in ks.items()
    ]
    classes = [
        "–" if text.startswith("Refused") else index.aashto_class(soil)
        for soil, text in zip(pd.DataFrame(rows).to_dict("records"), flags, strict=True)
    ]
    outputs.append(output("class", "AASHTO class", classes, headline=True))
    with np.errstate(all="ignore"):
        factor = modulus.moisture_factor(rows[WETTER.name] / 100, index.is_fine(rows))
        picture = _sequences(ks, factor, layer, us)
    caption = Varying([f"The MEPDG's moisture adjustment multiplies the modulus by {value:.2f}." for value in factor])
    passing = Varying(np.column_stack([rows[name] for name in index.SIEVES_MM]))
    grading = [line(list(index.SIEVES_MM.values()), passing, "Passing", GREEN, mode="lines+markers")]
    charts = [
        chart(f"Modulus over the T 307 {layer} sequences", picture, caption),
        chart(
            "Grading curve",
            figure(
                grading, axis("Sieve size (mm)", True, exponentformat="none"), axis("Passing (%)", range=[0, 104]), 300
            ),
        ),
    ]
    return live_scene(sliders, outputs, flags, charts)


def _sequences(ks: Mapping[str, Array], factor: Array, layer: str, us: bool) -> Figure:
    stress, out, traces, top = quantity(DEVIATOR), quantity(MODULUS), [], np.zeros(len(factor))
    for i, (pressure, loads) in enumerate(modulus.SEQUENCES[layer].items()):
        state = {CONFINING: np.array(pressure), DEVIATOR: np.array(loads)}
        y = out.shown(factor[:, None] * modulus.MEPDG(state, [k[:, None] for k in ks.values()]), us)
        top = np.fmax(top, y.max(axis=1))
        marker = {"symbol": _SYMBOLS[i], "size": 7}
        name = f"σ3 {stress.text(pressure, us)}"
        traces.append(
            line(stress.shown(state[DEVIATOR], us), Varying(y), name, PALETTE[i], mode="lines+markers", marker=marker)
        )
    y_axis = axis(out.title(us), range=Varying(np.c_[0 * top, round_up(1.05 * top)]))
    return figure(traces, axis(stress.title(us)), y_axis, 300, showlegend=True)
