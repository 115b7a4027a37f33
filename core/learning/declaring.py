"""What a model declares about the data it was made from."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd

from core.arrays import significant
from core.models.model import Input
from core.models.strength import Strength
from core.quantities import COHESION, CONFINING, CYCLES, DEVIATOR, FRICTION, SSR

Direction = Literal[-1, 0, 1]
LOAD_DIRECTIONS: dict[str, Direction] = {CYCLES: 1, DEVIATOR: 1, SSR: 1}
"""Permanent strain never falls with any of these."""


def declared_inputs(
    frame: pd.DataFrame, names: list[str], directions: Mapping[str, Direction] = LOAD_DIRECTIONS
) -> list[Input]:
    """Each input's tested range. The defaults are the conditions of the most central row, so they were tested together."""
    table = frame[names].to_numpy(float)
    low, high = table.min(axis=0), table.max(axis=0)
    sample = table[:: max(1, len(table) // 5000)]
    scaled = ((sample - np.median(sample, axis=0)) / np.where(high > low, high - low, 1))[
        :, [n != CYCLES for n in names]
    ]
    central = sample[np.abs(scaled).sum(axis=1).argmin()]
    defaults = significant(np.where([name == CYCLES for name in names], high, central), 5).clip(low, high)
    return [
        Input(name=name, low=low[i], high=high[i], default=defaults[i], direction=directions.get(name, 0))
        for i, name in enumerate(names)
    ]


def constant_strength(frame: pd.DataFrame) -> Strength | None:
    """The strength of the specimens, if they all have the same."""
    if not {CONFINING, COHESION, FRICTION} <= set(frame.columns):
        return None
    pairs = frame[[COHESION, FRICTION]].drop_duplicates()
    if len(pairs) > 1 or pairs.isna().any(axis=None):
        return None
    return Strength(cohesion_kpa=pairs[COHESION].to_numpy(), friction_angle_deg=pairs[FRICTION].to_numpy())
