"""The modulus paper's three equations as a predictor of the resilient modulus."""

from typing import ClassVar, Literal

import numpy as np

from core.arrays import Array, Columns
from core.models.flags import Flags
from core.models.predictor import Predictor
from core.quantities import CONFINING, DENSITY, DEVIATOR, LL, MAX_DENSITY, MOISTURE, OPTIMUM, PI, quantity
from core.soil import k_equations
from core.soil.modulus import mepdg, triaxial_invariants
from core.soil.stress import ATMOSPHERE_KPA as PA


def _as_built(columns: Columns) -> tuple[dict[str, Array], list[tuple[Array, str]]]:
    """A soil with no specimen state is taken as specifications would have it built."""
    assumed = {
        MOISTURE: (columns[OPTIMUM], "w is taken as the optimum"),
        DENSITY: (0.95 * columns[MAX_DENSITY], "ρd is taken as 95 % of the maximum"),
        PI: (np.where(columns[LL] == 0, 0.0, np.nan), ""),
        LL: (np.where(columns[PI] == 0, 0.0, np.nan), ""),
    }
    filled = {name: np.where(np.isnan(columns[name]), value, columns[name]) for name, (value, _) in assumed.items()}
    doubts = [(np.isnan(columns[name]) & ~np.isnan(value), text) for name, (value, text) in assumed.items() if text]
    return {**columns, **filled}, doubts


class IndexModulus(Predictor):
    kind: Literal["k-equations"] = "k-equations"
    takes_gaps: ClassVar[bool] = True

    def __call__(self, columns: Columns) -> Array:
        found = k_equations.estimates(_as_built(columns)[0])
        return mepdg(*triaxial_invariants(columns), *(k.bare for k in found.values()))

    def details(self, columns: Columns) -> dict[str, Array]:
        return {name: k.value for name, k in k_equations.estimates(_as_built(columns)[0]).items()}

    def check(self, columns: Columns, flags: Flags) -> None:
        soil, doubts = _as_built(columns)
        for k in k_equations.estimates(soil).values():
            named = flags.refused
            for cases, cause in k.faults:
                flags.no_answer(cases & ~named, cause, also=True)
                named = named | cases
        for name, values in soil.items():
            spoilt = [k for k, needs in k_equations.NEEDS.items() if name in needs] or ["Mr"]
            flags.no_answer(np.isnan(values), f"no {quantity(name).short} (for {', '.join(spoilt)})", also=True)
        for cases, text in doubts:
            flags.caution(cases, text, also=True)

    def widening(self, columns: Columns, usual: Array) -> Array:
        """The standard deviation of ln Mr, if the published errors of the three are normal and independent."""
        bulk, shear = triaxial_invariants({name: columns[name] for name in (CONFINING, DEVIATOR)})
        effects = 1 / self.details(columns)["k1"], np.log(bulk / PA), np.log1p(shear / PA)
        variance = sum(
            (mae * effect) ** 2 for mae, effect in zip(k_equations.PUBLISHED_MAE.values(), effects, strict=True)
        )
        return usual * np.sqrt(np.pi / 2 * variance)
