"""Figures and tables of training and validation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.models.card import TESTS
from core.models.model import Model
from core.quantities import CYCLES, SPECIMEN, Quantity, number, quantity
from core.report.style import GREY, ORANGE, PALETTE, Figure, axis, colour, figure, line, plain, points


def _log_axis(title: str) -> dict:
    return axis(title, log=True, dtick=None)


def loss_curve(losses: Sequence[float], x_title: str = "Step") -> Figure:
    return figure(
        [line(np.arange(1, len(losses) + 1), np.array(losses), "Loss", ORANGE)],
        axis(x_title),
        _log_axis("Mean squared error"),
        260,
    )


def learning_curves(points_: Sequence[Sequence[float]]) -> Figure:
    step, seen, unseen = np.array(points_).T
    traces = [
        line(step, seen, "Training rows", PALETTE[0]),
        line(step, unseen, "Shuffled test rows", PALETTE[1], "dash"),
    ]
    return figure(traces, axis("Step", log=True), _log_axis("Mean squared error"), 260, showlegend=True)


def _clouds(model: Model, rows: pd.DataFrame, y: dict[str, pd.Series]) -> list[dict]:
    styles = {"fitted": ("In training", GREY, "circle-open"), "left_out": ("Left out", colour(model), "circle")}
    names = [plain(name) for name in rows[SPECIMEN]]
    return [
        points(rows["measured"], values, *styles[key][:2], 4, marker={"symbol": styles[key][2]}, text=names)
        for key, values in y.items()
    ]


def parity(model: Model, rows: pd.DataFrame) -> Figure:
    out, ends = quantity(model.output), [rows["measured"].min(), rows["measured"].max()]
    traces = _clouds(model, rows, {key: rows[key] for key in ("fitted", "left_out") if key in rows})
    traces.append(line(ends, ends, "Equal", GREY, "dash", 1, showlegend=False))
    kind = model.evidence.kind.capitalize()
    return figure(
        traces, axis(f"{kind} {out.title(short=True)}"), axis(f"Predicted {out.title(short=True)}"), showlegend=True
    )


def residuals(model: Model, rows: pd.DataFrame) -> Figure:
    out = quantity(model.output)
    traces = _clouds(model, rows, {key: rows[key] - rows["measured"] for key in ("fitted", "left_out") if key in rows})
    x = axis(f"{model.evidence.kind.capitalize()} {out.title(short=True)}")
    return figure(traces, x, axis(f"Error in {out.title(short=True)}", zeroline=True), showlegend=True)


def specimen_curve(model: Model, rows: pd.DataFrame) -> Figure:
    """`rows` are those of one specimen."""
    assert model.along
    x = rows["position"]
    traces = [
        points(x, rows["measured"], model.evidence.kind.capitalize(), GREY),
        line(x, rows["fitted"], "Predicted, with it in training", GREY, "dot"),
    ]
    if "left_out" in rows:
        traces.append(line(x, rows["left_out"], "Predicted, with it left out", colour(model), "solid", 3))
    along = axis(quantity(model.along).title(), model.along == CYCLES)
    return figure(traces, along, axis(quantity(model.output).title()), showlegend=True)


def _share(value: float | None) -> str:
    return "–" if value is None or np.isnan(value) else f"{100 * value:.0f} %"


def r2_text(value: float | None) -> str:
    if value is None or np.isnan(value):
        return "–"
    return f"{value:,.{4 if value > 0.99 else 2 if value > -10 else 0}f}"


def score_table(model: Model) -> pd.DataFrame:
    assert model.card
    out = quantity(model.output)
    rows = [
        (
            TESTS[s.test],
            out.result(s.mae, digits=2),
            out.result(s.rmse, digits=2),
            number(s.mse, 2),
            r2_text(s.r2),
            _share(s.coverage),
        )
        for s in model.card.scores
    ]
    return pd.DataFrame(rows, columns=["Scored on", "MAE", "RMSE", "MSE", "R²", "Inside the 90 % interval"])


def by_entry(table: pd.DataFrame) -> pd.DataFrame:
    """A comparison with each entry's repeats as their median, least and most."""
    groups = table.groupby(table["method"].str.replace(r" #\d+$", "", regex=True), sort=False)
    medians = groups[["mae", "rmse", "r2", "coverage", "shuffled_rows_r2", "shuffled_rows_mse"]].median()
    return medians.assign(least=groups["mae"].min(), most=groups["mae"].max())


def leaderboard(table: pd.DataFrame) -> pd.DataFrame:
    found, unit = by_entry(table).sort_values("mae"), f" ({table['unit'][0]})" * bool(table["unit"][0])
    spread = [
        f" ({number(a, 2)} to {number(b, 2)})" * (a < b) for a, b in zip(found["least"], found["most"], strict=True)
    ]
    return pd.DataFrame({
        "Method": found.index,
        f"MAE{unit}": [number(value, 3, True) + more for value, more in zip(found["mae"], spread, strict=True)],
        f"RMSE{unit}": [number(value, 3, True) for value in found["rmse"]],
        "R²": list(map(r2_text, found["r2"])),
        "Inside the 90 % interval": list(map(_share, found["coverage"])),
        "R² on shuffled rows (the papers' test)": list(map(r2_text, found["shuffled_rows_r2"])),
    })  # fmt: skip


def error_against_size(table: pd.DataFrame) -> Figure:
    sizes = table["method"].astype(int)
    traces = [
        line(sizes, table["mse"], TESTS[table["hold_out"][0]], PALETTE[0], mode="lines+markers"),
        line(sizes, table["shuffled_rows_mse"], "Shuffled rows", PALETTE[1], "dash", mode="lines+markers"),
    ]
    return figure(traces, axis("Hidden neurons"), _log_axis("Mean squared error"), showlegend=True)


def catalogue(models: Sequence[Model]) -> pd.DataFrame:
    """A row for each model. Errors are comparable only between models of the same data."""
    rows = []
    for model in models:
        own = model.card and (model.card.score("specimen") or model.card.score("material"))
        shuffled = model.card and model.card.score("rows")
        rows.append({
            "Model": model.title,
            "Predicts": quantity(model.output).label,
            "Data": f"{model.evidence.name}: {model.evidence.count:,} {model.evidence.kind} tests",
            "MAE, left out": quantity(model.output).result(own.mae, digits=2) if own else "–",
            "R², left out": r2_text(own.r2 if own else None),
            "R², shuffled rows": r2_text(shuffled.r2 if shuffled else None),
            "From": ", ".join(item.quantity.short for item in model.inputs),
        })  # fmt: skip
    return pd.DataFrame(rows)


def within_a_fifth(measured: Sequence[float], predicted: Sequence[float], out: Quantity, kind: str) -> Figure:
    """A parity plot with the modulus paper's ±20 % lines."""
    ends = np.array([min(measured), max(measured)])
    traces = [line(ends, ends * factor, "", GREY, "dot" if factor != 1 else "dash", 1) for factor in (0.8, 1, 1.2)]
    traces.append(points(measured, predicted, "", PALETTE[2]))
    return figure(
        traces, axis(f"{kind.capitalize()} {out.title(short=True)}"), axis(f"Predicted {out.title(short=True)}")
    )
