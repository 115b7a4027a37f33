"""Shapley values against a background of cases: exact for few inputs, sampled for many."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import comb

import numpy as np
import pandas as pd

from core.arrays import Array, Columns, blocks
from core.models.model import Model

EXACT_INPUTS = 8
"""Up to this many, every coalition is evaluated."""
SAMPLED_COALITIONS = 256
LIVE_INPUTS = 5
"""Up to this many, a page can afford the whole background, at every step of every slider."""


@dataclass(frozen=True)
class Explanation:
    """For each case, `base` plus its row of `values` is the prediction, in the output's unit."""

    base: float
    values: pd.DataFrame
    cases: pd.DataFrame
    exact: bool

    @property
    def importance(self) -> pd.Series:
        """The mean absolute value, by input."""
        return self.values.abs().mean()


def shap_values(model: Model, cases: pd.DataFrame | Mapping[str, object] | None = None) -> Explanation:
    """Explain cases against the model's own data, which are also the default cases. No answer, no explanation."""
    return _explained(model, model.sample() if cases is None else cases, None, SAMPLED_COALITIONS)


def page_values(model: Model, cases: Columns | None = None) -> Explanation:
    """As `shap_values`, in the time that a page has: with many inputs, against fewer cases and orderings."""
    if len(model.names) <= LIVE_INPUTS:
        return shap_values(model, cases)
    sample = pd.DataFrame(model.sample())
    return _explained(model, sample.sample(min(40, len(sample)), random_state=0) if cases is None else cases, 16, 0)


def _explained(
    model: Model, cases: pd.DataFrame | Mapping[str, object], rows: int | None, coalitions: int
) -> Explanation:
    answered = np.isfinite(model.answer(cases).prediction).ravel()
    columns = model.prepare(cases)[0]
    flat = dict(zip(columns, (a.ravel() for a in np.broadcast_arrays(*columns.values())), strict=True))
    background = model.background
    if rows:
        background = {name: np.random.default_rng(0).permutation(x)[:rows] for name, x in background.items()}
    base, found = shapley(model.evaluate, {name: x[answered] for name, x in flat.items()}, background, None, coalitions)
    values = np.full((len(answered), len(flat)), np.nan)
    values[answered] = found
    index = cases.index if isinstance(cases, pd.DataFrame) else None
    frames = pd.DataFrame(values, index, model.names), pd.DataFrame(flat, index)
    return Explanation(base, *frames, exact=len(flat) <= EXACT_INPUTS and not rows)


def shapley(
    function: Callable[[Columns], Array],
    cases: Columns,
    background: Columns,
    groups: Sequence[Sequence[str]] | None = None,
    coalitions: int = SAMPLED_COALITIONS,
) -> tuple[float, Array]:
    """The background's mean output, and a value for each case and each group of inputs (by default, each input).

    An input that is absent from a coalition takes the background's values. Sampling is seeded, and uses each
    ordering with its reverse, so the values still add up to the prediction and are exact for pairwise interactions.
    """
    groups = groups or [[name] for name in cases]
    weights = _exact_weights(len(groups)) if len(groups) <= EXACT_INPUTS else _sampled_weights(len(groups), coalitions)
    values = np.zeros((len(next(iter(cases.values()))), len(groups)))
    own, other = _Rows(cases), _Rows(background)
    for members, weight in weights.items() if len(values) else ():
        present = [name for i in members for name in groups[i]]
        x, inverse, _ = own.distinct(present)
        z, _, counts = other.distinct([name for name in cases if name not in present])
        worth = np.empty(inverse.max() + 1)
        for rows in blocks(len(worth), 2**20 // len(counts)):
            mixed = {name: v[rows, None] for name, v in x.items()} | {name: v[None] for name, v in z.items()}
            worth[rows] = function(mixed) @ (counts / counts.sum())
        values += worth[inverse, None] * weight
    return float(np.mean(function(background))), values


class _Rows:
    """Lab data and slider sweeps repeat most of their values, so only distinct rows are worth evaluating."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.codes = {name: np.unique(x, return_inverse=True)[1] for name, x in columns.items()}

    def distinct(self, names: list[str]) -> tuple[dict[str, Array], Array, Array]:
        """The distinct rows of these columns, the distinct row of each row, and how often each occurs."""
        count = len(next(iter(self.codes.values())))
        code = np.zeros(count, dtype=np.int64)
        for name in names:
            if code.max() > 2**62 // count:
                code = np.unique(code, return_inverse=True)[1]
            code = code * (self.codes[name].max() + 1) + self.codes[name]
        _, first, inverse, counts = np.unique(code, return_index=True, return_inverse=True, return_counts=True)
        return {name: self.columns[name][first] for name in names}, inverse, counts


def _exact_weights(count: int) -> dict[frozenset[int], Array]:
    """What each coalition's worth adds to each player's value."""
    weights = {}
    for mask in range(2**count):
        inside = mask >> np.arange(count) & 1
        size = int(inside.sum())
        joins, misses = (1 / (count * comb(count - 1, k)) if 0 <= k < count else 0 for k in (size - 1, size))
        weights[frozenset(np.flatnonzero(inside).tolist())] = np.where(inside, joins, -misses)
    return weights


def _sampled_weights(count: int, coalitions: int) -> dict[frozenset[int], Array]:
    generator = np.random.default_rng(0)
    orders = [generator.permutation(count).tolist() for _ in range(max(4, coalitions // (2 * count)))]
    weights: dict[frozenset[int], Array] = {}
    for order in orders + [order[::-1] for order in orders]:
        for position, player in enumerate(order):
            for members, sign in ((order[: position + 1], 1), (order[:position], -1)):
                weights.setdefault(frozenset(members), np.zeros(count))[player] += sign / (2 * len(orders))
    return weights
