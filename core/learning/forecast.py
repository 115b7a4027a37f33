"""The strain at a later cycle, from a test that was stopped early.

No one law holds for every soil, so the tail of the curve is weighed against a few thousand shapes of the strain gained
per tenfold of cycles: powers of N, curves that level off, and each of those with creep setting in. The shapes that
fit are carried forward, each with a random drift, and the forecast is the median of those paths. Nothing depends on
the size of the strain, or on any other test.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Array
from core.errors import InputError
from core.lab.curves import Curve, binned, curves, without_blank_labels
from core.lab.dataset import Dataset
from core.quantities import CYCLES, SPECIMEN, STRAIN, quantity

LEAST_READINGS = 5
REACH = 1e6
"""No forecast goes further than this many times the cycles run."""
_STEP = 0.1
_PAST, _FUTURE = np.arange(-70, 1) * _STEP, np.arange(140) * _STEP  # ln(N / last N)
_PATHS = 400
_MISFIT = 20


@dataclass(frozen=True)
class Prior:
    windows: tuple[float, ...] = (10, 100, 1000)
    """Each is a tail to judge the shapes on: 100 is from a hundredth of the last cycle."""
    creep: float = 0.85
    """The chance that a creep term is present, however small so far."""
    fade: float = 0.5
    """How soon a rising rate tends to stop rising, per unit of ln N."""
    drift: float = 0.25
    """The spread of the rate's exponent from here on."""
    floor: float = 0.01
    """The spread of the strain itself per unit of ln N, for what no tail foretells."""


@dataclass(frozen=True)
class Forecast:
    curve: Curve
    bands: Array
    """The 5th, 50th and 95th percentiles of strain, a row for each, at `_FUTURE` past the last reading."""

    @property
    def last(self) -> float:
        return float(self.curve.cycles[-1])

    def at(self, cycles: Array) -> Array:
        """Lower bound, prediction and upper bound, as rows. Within the test, all are the reading. NaN past 100 %."""
        ahead = np.log(cycles / self.last)
        later = np.exp([np.interp(ahead, _FUTURE, np.log(band), right=np.nan) for band in self.bands])
        read = np.interp(np.log(cycles), np.log(self.curve.cycles), self.curve.strain, left=np.nan)
        values = np.where(ahead > 0, later, read)
        return np.where((values[1] < 100) & (cycles <= REACH * self.last), np.minimum(values, 100), np.nan)

    def cycles_to(self, limit: float) -> Array:
        """Earliest, likeliest and latest cycles at which the strain reaches `limit`; infinite if not within reach."""
        x, y = self.curve.cycles, np.maximum.accumulate(self.curve.strain)
        if limit <= y[-1]:
            after = int(np.argmax(y >= limit))
            span = slice(max(0, after - 1), after + 1)
            return np.full(3, np.exp(np.interp(limit, y[span], np.log(x[span]))))
        rising = np.log(np.maximum.accumulate(self.bands[::-1], axis=1))
        return self.last * np.exp([np.interp(np.log(limit), band, _FUTURE, right=np.inf) for band in rising])

    def flags(self, cycles: float) -> str:
        lower, middle, _ = self.at(np.array([cycles]))[:, 0]
        if cycles <= self.last:
            return "No answer: before the first reading" if np.isnan(middle) else "within the test: this is the reading"
        if np.isnan(middle):
            far = cycles > REACH * self.last
            return "No answer: " + ("over a million times the cycles run" if far else "the specimen fails before then")
        doubts = ["more than 100 times the cycles run"] * bool(cycles > 100 * self.last)
        doubts += ["under 1,000 cycles were run, which may all be bedding in"] * (self.last < 1000)
        return "; ".join(doubts + ["the strain is still speeding up, so this is rough"] * bool(middle > 2.5 * lower))


def forecast(dataset: Dataset, cycles: float, limit: float | None = None, until: float | None = None) -> pd.DataFrame:
    """Each specimen's strain at `cycles`, with a 90 % interval, and the cycles until a strain `limit` in %.

    A multi-stage test is carried on in its last stage. `until` ignores the readings after that cycle.
    """
    quantity(CYCLES).check(cycles)
    if limit is not None and not 0 < limit < 100:
        raise InputError(f"The strain limit must be above 0 and below 100 %, not {limit:g}.")
    rows = []
    for curve in last_stages(dataset):
        row: dict[str, object] = {**curve.labels, "prediction": np.nan, "lower": np.nan, "upper": np.nan}
        try:
            found = forecast_curve(curve, until)
        except InputError as error:
            rows.append(row | {"flags": f"No answer: {error}"})
            continue
        row |= zip(("lower", "prediction", "upper"), found.at(np.array([cycles]))[:, 0], strict=True)
        row |= {"flags": found.flags(cycles), "last_cycle": found.last, "last_strain_pct": found.curve.strain[-1]}
        if limit is not None:
            names = ("cycles_to_limit_lower", "cycles_to_limit", "cycles_to_limit_upper")
            row |= zip(names, found.cycles_to(limit).round(), strict=True)
        rows.append(row)
    return without_blank_labels(pd.DataFrame(rows))


def last_stages(dataset: Dataset) -> list[Curve]:
    return list({c.labels[SPECIMEN]: c for c in curves(dataset.require([CYCLES, STRAIN], "A forecast"))}.values())


def forecast_curve(curve: Curve, until: float | None = None, prior: Prior | None = None) -> Forecast:
    kept = curve.cycles <= (until or np.inf)
    curve = replace(curve, cycles=curve.cycles[kept], strain=curve.strain[kept], rows=curve.rows[kept])
    x, y = curve.cycles, curve.strain
    if len(np.unique(x)) < LEAST_READINGS or x[-1] < 1.5 * x[0] or y[-1] <= 0:
        raise InputError(
            f"a forecast needs {LEAST_READINGS} readings of positive strain, over a wide enough span of cycles"
        )
    generator, prior = np.random.default_rng(0), prior or Prior()
    tails = [_paths(*_tail(x, y / y[-1], window), prior, generator) for window in prior.windows]
    # A long tail that no shape describes, as when it reaches back into the bedding in, gives way to the short one.
    paths = np.concatenate([drawn for drawn, misfit in tails if misfit <= _MISFIT * tails[0][1]])
    bands = np.quantile(paths, [0.05, 0.5, 0.95], axis=0)
    bands[1:] = np.maximum.accumulate(bands[1:], axis=1)
    return Forecast(curve, y[-1] * bands.clip(min=1e-6))


def _tail(cycles: Array, strain: Array, window: float) -> tuple[Array, Array, Array]:
    """Bin means over the last `window`-fold of cycles, with single steps and spikes trimmed."""
    first = min(np.searchsorted(cycles, cycles[-1] / window), np.searchsorted(cycles, np.unique(cycles)[-6:][0]))
    distinct, index, repeats = np.unique(cycles[first:], return_inverse=True, return_counts=True)
    t, y, counts = binned(np.log(distinct / cycles[-1]), np.bincount(index, strain[first:]) / repeats, 24, log=False)
    gaps = np.diff(t)
    rate = np.diff(y) / gaps
    usual = np.median(sliding_window_view(np.pad(rate, 2, "edge"), 5), axis=1)
    excess = (rate - usual) * np.sqrt(gaps)
    bound = 2 * np.abs(excess).mean()
    gained = np.r_[0, np.cumsum((usual + excess.clip(-bound, bound) / np.sqrt(gaps)) * gaps)]
    return t.clip(min=_PAST[0]) + 1e-9 * t, gained - gained[-1] + y[-1], counts


@cache
def _shapes(creep: float) -> tuple[Array, Array, Array]:
    """For each shape: the strain gained over `_PAST`, the log of its rate over `_FUTURE`, and its log prior."""
    t, now = np.r_[_PAST, _FUTURE[1:]], len(_PAST) - 1
    exponents = np.r_[np.linspace(-2.5, -0.7, 10), np.linspace(-0.6, 1.2, 37)]
    chance = np.gradient(exponents) / (1 + (exponents / 0.2) ** 2 / 3) ** 2  # near the logarithmic law, heavy-tailed
    rates, chances = [np.exp(exponents[:, None] * t), np.exp(t[None])], [0.72 * chance / chance.sum(), np.array([0.08])]
    for slope in (0.35, 0.5, 0.7, 1):  # hyperbolas, from Paute's to Ren's
        x = np.exp(slope * (t - np.linspace(-6, 0.5, 14)[:, None]))
        rates.append(x / (1 + x) ** 2)
    x = np.exp(t - np.linspace(-3.5, 0.5, 14)[:, None])
    rate = np.vstack([*rates, x * np.exp(-x)])
    rate, chance = rate / rate[:, now, None], np.concatenate([*chances, np.full(70, 0.2 / 70)])
    mixes = [(share, power) for share in (0.03, 0.08, 0.18, 0.35, 0.55, 0.75, 0.9, 0.99) for power in (0.5, 0.75, 1)]
    rate = np.vstack([rate, *((1 - share) * rate + share * np.exp(power * t) for share, power in mixes)])
    chance = np.concatenate([(1 - creep) * chance, *[creep * chance / len(mixes)] * len(mixes)])
    gained = _integral(rate[:, : now + 1])
    return gained - gained[:, -1:], np.log(rate[:, now:] + 1e-300), np.log(chance)


def _integral(rate: Array) -> Array:
    return np.c_[np.zeros(len(rate)), np.cumsum(rate[:, 1:] + rate[:, :-1], axis=1) * _STEP / 2]


def _paths(t: Array, y: Array, counts: Array, prior: Prior, generator: np.random.Generator) -> tuple[Array, float]:
    """Future strains, drawn from the shapes in proportion to how well each explains the tail, and their misfit."""
    gained, log_rates, log_prior = _shapes(prior.creep)
    shapes = gained @ np.maximum(0, 1 - np.abs(t - _PAST[:, None]) / _STEP)
    near, far, white = np.minimum.outer(-t, -t), np.maximum.outer(-t, -t), np.diag(counts.mean() / counts)
    # A reading strays from its shape by some mix of gauge noise, a random walk and a smooth wander.
    smooth = near**2 * (3 * far - near) / 6
    tables, freedom = [], max(1, len(t) - 2)
    for covariance in [near + size * white for size in (0.02, 0.3, 100)] + [
        smooth + size * white for size in (1e-3, 0.03)
    ]:
        root = np.linalg.cholesky(covariance)
        whiten = np.linalg.inv(root)
        one, x, z = whiten.sum(axis=1), shapes @ whiten.T, whiten @ y
        x_level, z_level = x @ one / (one @ one), z @ one / (one @ one)
        x, z = x - x_level[:, None] * one, z - z_level * one
        length = np.einsum("ij,ij->i", x, x)
        size = np.maximum(x @ z / length, 0)
        squares = np.maximum(z @ z - size**2 * length, 0) + 1e-12
        evidence = np.log(-shapes[:, 0] / np.sqrt(length * (one @ one))) - freedom / 2 * np.log(squares)
        evidence += log_prior - np.log(np.diag(root)).sum()
        tables.append(np.stack([evidence, z_level - size * x_level, size, np.sqrt(squares / freedom / length)]))
    table = np.hstack(tables)
    weight = np.cumsum(np.exp(table[0] - table[0].max()))
    drawn = np.searchsorted(weight, (np.arange(_PATHS) + 0.5) / _PATHS * weight[-1])
    _, level, size, error = table[:, drawn, None]
    noise = generator.standard_normal((4, _PATHS // 2, 1))
    noise = np.stack([noise, -noise], axis=2).reshape(4, _PATHS, 1)
    log_rate = log_rates[drawn % len(gained)]
    steady = log_rate[:, 1:2] > 0.85 * _STEP  # creep at a constant rate per cycle is a lasting state
    log_rate = np.where((log_rate > 0) & (noise[0] > -0.5) & ~steady, log_rate / (1 + prior.fade * _FUTURE), log_rate)
    log_rate = log_rate + prior.drift * noise[1] * _FUTURE / np.sqrt(1 + _FUTURE / 3)
    strain = level + np.maximum(size + error * noise[2], 0) * _integral(np.exp(log_rate))
    misfit = np.median((y - size * shapes[drawn % len(gained)]).std(axis=1))
    return strain * np.exp(prior.floor * _FUTURE * noise[3]), float(misfit) + 1e-4
