"""How far to trust a fitted law: its coefficients' uncertainty, and a checklist."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from core.arrays import Array
from core.learning.separable import Batch, Problem
from core.soil.law import Law

LATE_LIMIT_PCT = 10


@dataclass(frozen=True)
class Check:
    title: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Fit:
    law: Law
    labels: dict[str, str]
    """The specimen, material and stage. A fit across specimens has the material's name, or 'all', as its specimen."""
    values: Array
    errors: Array
    """Standard errors; NaN where the data does not determine the coefficient."""
    r2: float
    rmse: float
    late_error_pct: float
    """The mean error on the late cycles when the law is fitted without them."""
    on_bound: list[str]
    confounded: list[str]
    rows: Array
    """Positions, in the table that was fitted, of the readings used."""
    fitted: Array
    residuals: Array

    @property
    def coefficients(self) -> dict[str, float]:
        return dict(zip(self.law.names, self.values.tolist(), strict=True))

    @property
    def contradicts(self) -> bool:
        return any(c.sign * value < -1e-6 for c, value in zip(self.law.coefficients, self.values.tolist(), strict=True))

    @property
    def merit(self) -> tuple[bool, float, float]:
        """Sorts the best first: sound coefficients, then the error on late cycles."""
        return (
            bool(self.on_bound or self.confounded),
            round(np.nan_to_num(self.late_error_pct, nan=1e9, posinf=1e9), 3),
            round(self.rmse, 7),
        )

    @cached_property
    def checks(self) -> list[Check]:
        checks = [
            Check("No coefficient on a bound", not self.on_bound, f"{', '.join(self.on_bound)} on a bound"),
            Check(
                "Coefficients can be told apart",
                not self.confounded,
                f"the data cannot tell {', '.join(self.confounded)} apart",
            ),
        ]
        if signed := [(c, value) for c, value in zip(self.law.coefficients, self.values, strict=True) if c.sign]:
            rule = " and ".join(f"{c.name} {'≥' if c.sign > 0 else '≤'} 0" for c, _ in signed)
            checks.append(Check(rule, not self.contradicts, f"contradicts {rule}"))
        if self.law.has_cycles:
            late = self.late_error_pct
            detail = (
                f"late cycles are predicted {late:.0f} % off"
                if np.isfinite(late)
                else "too few readings to test late cycles"
            )
            checks.append(Check(f"Late cycles predicted within {LATE_LIMIT_PCT} %", late <= LATE_LIMIT_PCT, detail))
        return checks

    def table(self) -> pd.DataFrame:
        units = [coefficient.unit for coefficient in self.law.coefficients]
        return pd.DataFrame(
            {"Coefficient": self.law.names, "Value": self.values, "Standard error": self.errors, "Unit": units}
        )


def uncertainty(problem: Problem, batch: Batch, values: Array, clusters: Array) -> tuple[Array, Array]:
    """Standard errors, and which coefficients are confounded, for each data set of a batch.

    Readings along a curve are not independent, so errors come from a jackknife that leaves out a whole cluster at a
    time (a specimen, or a stretch of one curve), linearised about the fit. `clusters` marks where each one starts.
    """
    size = values.shape[1]

    def weighted(coefficients: Array) -> Array:
        predicted = problem.formula(batch.columns, list(coefficients.T[..., None]))
        return np.nan_to_num(
            np.sqrt(batch.weight)
            * (np.log(predicted / batch.target) if problem.relative else predicted - batch.target),
            posinf=0,
            neginf=0,
        )

    with np.errstate(all="ignore"):
        residual, steps = weighted(values), 1e-6 * np.maximum(np.abs(values), 1e-9)
        slopes = np.stack([(weighted(values + steps * unit) - residual) for unit in np.eye(size)], axis=1)
        norm = np.sqrt(np.einsum("bkm,bkm->bk", slopes, slopes)).clip(1e-150, 1e150)
        slopes /= norm[..., None]
        parts = [(slopes[..., a:b], residual[:, a:b, None]) for a, b in pairwise([*clusters, None])]
        grams = np.nan_to_num(np.stack([j @ j.mT for j, _ in parts], axis=1)).clip(-1, 1)
        pulls = np.stack([j @ r for j, r in parts], axis=1)
        total, ridge = grams.sum(axis=1), 1e-12 * np.eye(size)
        shifts = np.linalg.solve(total[:, None] - grams + ridge, pulls)[..., 0]
        errors = np.sqrt((shifts**2).sum(axis=1) * (len(parts) - 1) / len(parts)) * steps / norm
        inflation = np.einsum("bii->bi", np.linalg.inv(total + ridge))
    unknown = inflation > 1e9
    return np.where(unknown | (len(parts) < 3), np.nan, errors), unknown | (
        (inflation > 1e3) & (errors > np.abs(values))
    )


def scores(batch: Batch, predicted: Array) -> tuple[Array, Array]:
    """R² and RMSE over the readings of each data set."""
    used = batch.weight > 0
    count = used.sum(axis=1)
    with np.errstate(all="ignore"):
        squares = np.where(used, (predicted - batch.target) ** 2, 0).sum(axis=1)
        centred = (batch.target - (batch.target * used).sum(axis=1, keepdims=True) / count[:, None]) * used
        total = (centred**2).sum(axis=1)
        return np.where(total > 0, 1 - squares / total, np.nan), np.sqrt(squares / count)
