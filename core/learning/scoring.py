"""The papers' four measures of error."""

import numpy as np

from core.arrays import Array
from core.models.card import Score


def score(measured: Array, predicted: Array, test: str, folds: int, covered: Array | None = None) -> Score:
    errors = np.nan_to_num(predicted - measured, nan=1e100).clip(-1e100, 1e100)
    mse, variance = float(np.mean(errors**2)), float(measured.var())
    return Score.model_validate({
        "test": test, "folds": folds, "mae": np.abs(errors).mean(), "rmse": mse**0.5, "mse": mse,
        "r2": 1 - mse / variance if variance else None, "coverage": None if covered is None else covered.mean(),
    })  # fmt: skip
