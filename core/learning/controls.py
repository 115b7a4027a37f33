"""From a task's rows to the examples that the candidates learn: features, and each curve's control values."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.arrays import Array
from core.learning.candidates import Examples
from core.learning.task import Task
from core.models.ensemble import Scale
from core.models.features import Feature, Inputs, Spline
from core.quantities import CONFINING, CYCLES, DEVIATOR, quantity


@dataclass(frozen=True)
class Design:
    features: list[Feature]
    scale: Scale
    spline: Spline | None
    examples: Examples
    owners: Array
    """The example to which each of the task's rows belongs."""


def design(task: Task) -> Design:
    """`task` is thinned already, and holds no reading that the scale cannot take."""
    first = task.starts if task.along else np.arange(len(task))
    owners = np.cumsum(np.isin(np.arange(len(task)), first)) - 1
    conditions = {name: task.columns[name][first] for name in task.conditions}
    features, scale = _features(task, conditions), scale_of(task)
    z, spline = scale.forward(task.y), None
    controls = summary = z[:, None]
    if task.along:
        x = task.columns[task.along]
        count = 14 if task.along != CYCLES else int(np.clip(6 + np.log(x.max() / x.min()) / 1.8, 7, 14))
        spline = Spline(along=task.along, low=x.min(), high=max(x.max(), x.min() + 1e-6), count=count)
        controls = np.array([_controls(spline, x[a:b], z[a:b]) for a, b in pairwise([*first, len(task)])])
        summary = _summary(controls @ spline.basis(np.quantile(x, np.linspace(0.02, 0.98, 16))).T, task.along)
    shares = 1 / np.bincount(task.specimens[first])[task.specimens[first]]
    level = summary[:, 0] - summary[:, 0].mean()
    emphasis = np.exp(level.clip(-2, 2) * scale.positive)
    examples = Examples(
        Inputs.of(features, conditions).rows(len(first)), controls, summary, shares / shares.mean(), emphasis
    )
    return Design(features, scale, spline, examples, owners)


def scale_of(task: Task) -> Scale:
    output = quantity(task.target)
    if output.low == 0 or task.y.max() > 10 * task.y.min() > 0:
        return Scale(positive=True, ceiling=output.high if np.isfinite(output.high) else None)
    return Scale(positive=False, size=float(task.y.std()) or 1.0)


def _features(task: Task, conditions: dict[str, Array]) -> list[Feature]:
    """Stresses, and whatever spans decades, are taken in logarithms. An input that never varied has no effect."""
    drafts = []
    for name, x in conditions.items():
        logarithmic = name.endswith("_kpa") or x.max() > 30 * x.min() > 0
        knee = float(np.median(np.abs(x))) / 20 * logarithmic
        way = task.directions.get(name, 0)
        role = "directed" if way else "material" if name in task.properties else "test"
        drafts.append(Feature.model_validate({"name": name, "knee": knee, "scale": way or 1, "role": role}))
    if task.directions.get(DEVIATOR) == 1 and CONFINING in conditions and task.directions.get(CONFINING, 0) <= 0:
        knee = float(np.median(conditions[DEVIATOR])) / 30  # soil gives way with the stress ratio, at any pressure
        drafts += [Feature(name=DEVIATOR, over=CONFINING, knee=knee, role="directed")] * bool(
            np.ptp(conditions[CONFINING])
        )
    values = [draft(conditions) for draft in drafts]
    return [
        draft.model_copy(update={"centre": float(x.mean()) * draft.scale, "scale": float(x.std()) * draft.scale})
        for draft, x in zip(drafts, values, strict=True)
        if x.std() > 1e-9 * np.abs(x).max()
    ]


def _controls(spline: Spline, x: Array, z: Array) -> Array:
    """Least squares, with the curve carried on outside its readings: as a power of N before, and as log N after."""
    weight = np.ones(len(x))
    if spline.along == CYCLES:
        t, outside = np.log(x), np.linspace(0, np.log(quantity(CYCLES).high), 40)
        before, after = outside[outside < t[0] - 0.3], outside[outside > t[-1] + 0.3]
        (first, early), (last, late) = _end(t - t[0], z), _end(t[::-1] - t[-1], z[::-1])
        x = np.r_[x, np.exp(before), np.exp(after)]
        z = np.r_[z, first + early * (before - t[0]), last + np.log1p(late * (after - t[-1]))]
        weight = np.r_[weight, np.full(len(before) + len(after), 0.05)]
    basis, bend = spline.basis(x), np.diff(np.eye(spline.count), 2, axis=0)
    stiffness = 1e-3 * bend.T @ bend + 1e-9 * np.eye(spline.count)
    return np.linalg.solve(basis.T * weight @ basis + stiffness, basis.T @ (weight * z))


def _end(t: Array, z: Array) -> tuple[float, float]:
    """The value at t = 0 and the slope, between 0 and 1, over the readings within a decade of that end."""
    count = max(3, int((np.abs(t) <= np.log(10)).sum()))
    t, z = t[:count], z[:count]
    slope = float(np.clip((t - t.mean()) @ z / (len(t) * t.var() + 1e-9), 0, 1))
    return float(z[0] + z.mean() - slope * t.mean()) / 2, slope


def _summary(curves: Array, along: str) -> Array:
    """The level, which is the later half's mean; and, for curves that differ in shape, their next main component."""
    level = curves[:, curves.shape[1] // 2 :].mean(axis=1)
    if along == CYCLES:
        return level[:, None]
    left, sizes, _ = np.linalg.svd(curves - curves.mean(axis=0), full_matrices=False)
    return np.c_[level, left[:, 1:2] * sizes[0] / curves.shape[1] ** 0.5 / 2]
