"""Deng's grey relational grade, with which the silt paper screens its inputs."""

import numpy as np
import pandas as pd

THRESHOLD = 0.6
"""The silt paper keeps the inputs whose grade is above this."""


def grey_grades(inputs: pd.DataFrame, target: pd.Series, rho: float = 0.5) -> pd.Series:
    """How closely each column follows the target, from 0 to 1, with all of them scaled onto [0, 1]."""
    table = np.column_stack([inputs.to_numpy(float), target.to_numpy(float)])
    table = table[np.isfinite(table).all(axis=1)]
    if not len(table):
        return pd.Series(np.nan, index=inputs.columns)
    span = np.ptp(table, axis=0)
    scaled = (table - table.min(axis=0)) / np.where(span > 0, span, 1)
    gap = np.abs(scaled[:, :-1] - scaled[:, -1:])
    reach = rho * gap.max(initial=1e-300)
    return pd.Series(((gap.min(initial=1) + reach) / (gap + reach)).mean(axis=0), index=inputs.columns)
