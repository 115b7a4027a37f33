"""Scenes that follow a slider while it is dragged.

A scene is worked out at once for the current values and for every step of every slider, the others held. Whatever
differs between those rows is wrapped in `Varying`. The browser only looks rows up, so no model lives in JavaScript.
"""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.arrays import Array, significant
from core.models.model import Input
from core.quantities import CYCLES, Quantity, number
from core.soil.index import made_possible

_LOG_STEPS = np.array([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8])
DESIGN_CYCLES = 1e7


@dataclass(frozen=True)
class Varying:
    """A number, a row of numbers or a text, for each row of the scene."""

    rows: Array | Sequence[str] | Sequence[tuple[str, ...]]


@dataclass(frozen=True)
class Slider:
    quantity: Quantity
    value: float
    stops: Array
    """Its steps, in the stored unit."""
    us: bool = False
    log: bool = False
    tested: tuple[float, float] | None = None
    swept: bool = True
    """Whether the scene has a row for each of its steps."""

    def on_release(self) -> "Slider":
        """For a slider whose steps cost too much to work out ahead."""
        return replace(self, swept=False)

    @classmethod
    def between(cls, quantity: Quantity, value: float, low: float, high: float, us: bool = False) -> "Slider":
        """Steps that are round numbers in the unit on screen: some 40 to 100 of them."""
        first, last = quantity.shown(np.array([low, high]), us)
        if first == last:
            return cls(quantity, value, np.array([low]), us)
        decade = 10.0 ** math.floor(math.log10((last - first) / 40) + 1e-9)
        step = max(size * decade for size in (1, 2, 5) if size * decade <= (last - first) / 40 * (1 + 1e-9))
        stops = np.arange(math.ceil(first / step - 1e-6), math.floor(last / step + 1e-6) + 1) * step
        return cls(quantity, value, quantity.stored(significant(stops, 12), quantity.shown_unit(us)), us)

    @classmethod
    def by_ratios(
        cls, quantity: Quantity, value: float, low: float, high: float, tested: tuple[float, float] | None = None
    ) -> "Slider":
        stops = significant(np.outer(10.0 ** np.arange(1, 13), _LOG_STEPS).ravel(), 3)
        return cls(quantity, value, stops[(stops >= low) & (stops <= high)], log=True, tested=tested)

    @classmethod
    def of(cls, item: Input, value: float, us: bool = False) -> "Slider":
        """Across an input's tested range. The cycles go on to design traffic."""
        if item.name == CYCLES:
            return cls.by_ratios(item.quantity, value, item.low, max(DESIGN_CYCLES, item.high), (item.low, item.high))
        return cls.between(item.quantity, value, item.low, item.high, us)

    def described(self) -> dict[str, Any]:
        q = self.quantity
        factor = float(q.shown(1.0, self.us))
        return {
            "name": q.name,
            "label": q.full,
            "unit": q.shown_unit(self.us),
            "factor": factor,
            "value": self.value,
            "stops": self.stops.tolist(),
            "log": self.log,
            "swept": self.swept,
            "tested": self.tested,
            "ends": [number(end * factor) for end in self.stops[[0, -1]]],
        }


def sweep_rows(sliders: Sequence[Slider]) -> dict[str, Array]:
    """The cases of a scene: the current one, then each slider's steps in turn, with any sliders that it pushes along."""
    now = {s.quantity.name: np.array([s.value]) for s in sliders}
    sweeps = [
        (made_possible(now | {s.quantity.name: s.stops}, s.quantity.name), len(s.stops)) for s in sliders if s.swept
    ]
    return {
        name: np.concatenate([now[name], *(np.broadcast_to(cases[name], count) for cases, count in sweeps)])
        for name in now
    }


def output(name: str, label: str, text: Sequence[str], detail: Sequence[str] | str = "", **more: Any) -> dict[str, Any]:
    """A result in words. `more` may hold its `colour` and `dash` in the charts, and `headline`."""
    varying = detail if isinstance(detail, str) else Varying(detail)
    return {"name": name, "label": label, "text": Varying(text), "detail": varying, **more}


def chart(title: str, figure: dict[str, Any], caption: str | Varying = "", half: bool = False) -> dict[str, Any]:
    """A figure in a scene. One of half width is secondary: it is redrawn only while it is on screen."""
    return {"title": title, "figure": figure, "caption": caption, "half": half}


def live_scene(
    sliders: Sequence[Slider], outputs: list[dict[str, Any]], notice: Sequence[str], charts: list[dict[str, Any]]
) -> dict[str, Any]:
    """`notice` holds each row's flags."""
    return {
        "sliders": [s.described() for s in sliders],
        "outputs": outputs,
        "notice": Varying(notice),
        "charts": charts,
    }


def at_row(node: Any, row: int = 0) -> Any:
    """A scene, or any part of one, as it stands in one row, in plain JSON types."""
    return _walk(node, lambda varying: _walk(varying.rows[row], None))


def packed(scene: dict[str, Any]) -> dict[str, Any]:
    """A scene for the browser: each `Varying` becomes a channel that holds its distinct rows once."""
    channels: list[dict[str, Any]] = []

    def channel(varying: Varying) -> dict[str, int]:
        rows, seen = varying.rows, dict[Any, int]()
        if isinstance(rows, np.ndarray) and rows.dtype.kind == "f":
            with np.errstate(over="ignore"):
                index = [seen.setdefault(row.tobytes(), len(seen)) for row in rows.astype("<f4")]
            width = rows.shape[1] if rows.ndim > 1 else None
            channels.append({"index": index, "floats": base64.b64encode(b"".join(seen)).decode(), "width": width})
        else:
            index = [seen.setdefault(row if isinstance(row, str) else tuple(row), len(seen)) for row in rows]
            channels.append({"index": index, "texts": _walk(list(seen), None)})
        return {"$channel": len(channels) - 1}

    return {"scene": _walk(scene, channel), "channels": channels}


def _walk(node: Any, varying: Any) -> Any:
    if isinstance(node, str):
        return str(node)
    if isinstance(node, Varying):
        return varying(node)
    if isinstance(node, dict):
        return {key: _walk(value, varying) for key, value in node.items()}
    if isinstance(node, list | tuple):
        return [_walk(value, varying) for value in node]
    if isinstance(node, float | np.floating):
        return float(node) if math.isfinite(node) else None
    if hasattr(node, "__array__"):
        array = np.asarray(node)
        if array.dtype.kind == "f":
            return np.where(np.isfinite(array), significant(array, 7), np.array(None)).tolist()
        return array.tolist()
    return node
