"""The thinnest layer that meets the rut limit at the chosen reliability."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.models.model import Model
from core.pavement.rutting import rut_depth
from core.pavement.section import Section
from core.pavement.stresses import NotConverged

STEP_MM = 5
RANGES_MM = {"bound": (25, 400), "granular": (75, 1000), "subgrade": (75, 1000)}


@dataclass(frozen=True)
class Search:
    thickness: float | None
    """None if no thickness in the range meets the limit."""
    with_subgrade_check: float | None
    """The thinnest that also passes the Asphalt Institute's subgrade check."""
    tried: pd.DataFrame
    """`thickness_mm`, `rut_mm`, `reliable_rut_mm`, `meets_limit`, `subgrade_passes` and `flags`."""


def thinnest(section: Section, layer: str, models: Mapping[str, Model] | None = None) -> Search:
    """Rut need not fall steadily as a layer thickens, so the range is scanned before the first crossing is narrowed."""
    index, rows = section.index(layer), dict[int, tuple]()

    def meets(steps: int, subgrade_too: bool) -> bool:
        if steps not in rows:
            try:
                found = rut_depth(section.with_layer(index, thickness_mm=float(steps * STEP_MM)), models, np.ones(0))
                cause = "; ".join(f"{r.name} fails in shear" for r in found.layers if r.failed)
                lasts = found.subgrade_life >= section.design.cycles
                rows[steps] = found.total[0, 0], found.at_reliability[0], found.passes, lasts, cause
            except NotConverged as error:
                rows[steps] = np.nan, np.nan, False, False, error.cause
        return rows[steps][2] and (rows[steps][3] or not subgrade_too)

    def least(subgrade_too: bool) -> float | None:
        scan = (np.geomspace(*RANGES_MM[section.kind(index)], 9) / STEP_MM).round().astype(int).tolist()
        verdicts = [meets(steps, subgrade_too) for steps in scan]
        if not any(verdicts):
            return None
        first = verdicts.index(True)
        fails, best = scan[first - 1] if first else scan[0] - 1, scan[first]
        while best - fails > 1:
            middle = (fails + best) // 2
            fails, best = (fails, middle) if meets(middle, subgrade_too) else (middle, best)
        return float(best * STEP_MM)

    answers, columns = (
        (least(False), least(True)),
        ["thickness_mm", "rut_mm", "reliable_rut_mm", "meets_limit", "subgrade_passes", "flags"],
    )
    return Search(
        *answers, pd.DataFrame([(float(steps * STEP_MM), *rows[steps]) for steps in sorted(rows)], columns=columns)
    )
