"""Laws of permanent strain, in %, against load cycles. To add a law, declare it here."""

import numpy as np

from core.arrays import Array, Columns
from core.quantities import CONFINING, CYCLES, DEVIATOR, MOISTURE, SSR
from core.soil.law import Coefficient, Law
from core.soil.stress import ATMOSPHERE_KPA as PA

UIUC = Law(
    "uiuc",
    "UIUC",
    r"\varepsilon_p = A\,N^B\,\sigma_d^{\,C}\,\mathrm{SSR}^D",
    "UIUC rutting model; aggregate paper, Eq. 7",
    lambda x, a, b, c, d: a * x[DEVIATOR] ** c * x[SSR] ** d * x[CYCLES] ** b,
    (
        Coefficient("A", "%"),
        Coefficient("B", "", (0.1,), 0, 2),
        Coefficient("C", "", (0.3, 1), 0, 8),
        Coefficient("D", "", (0.5, 3), 0, 25),
    ),
    inputs=(DEVIATOR, SSR, CYCLES),
    convention="σd in kPa",
)


def _monismith_moisture(x: Columns, a0: Array, b0: Array, m: Array, cw: Array, cd: Array, c3: Array) -> Array:
    severity = np.exp(cw * x[MOISTURE]) * (x[DEVIATOR] / PA) ** cd * (x[CONFINING] / PA) ** c3
    return a0 * severity * x[CYCLES] ** (b0 * severity**m)


MONISMITH_MOISTURE = Law(
    "monismith-moisture",
    "Monismith with moisture and stress",
    r"\varepsilon_p = a N^b,\quad a = a_0 S,\quad b = b_0 S^m,\quad "
    r"S = e^{c_w w}\left(\frac{\sigma_d}{p_a}\right)^{c_d}\left(\frac{\sigma_3}{p_a}\right)^{c_3}",
    "Silt paper, Eq. 2, with coefficients bounded so that wetter and more heavily loaded soil deforms more",
    _monismith_moisture,
    (
        Coefficient("a0", "%"),
        Coefficient("b0", "", (0.02, 0.1), 1e-9, 2),
        Coefficient("m", "", (0.1,), 0, 0.5),
        Coefficient("c_w", "per % moisture", (0.1,), 0, 2),
        Coefficient("c_d", "", (1,), 0, 8),
        Coefficient("c_3", "", (-0.5,), -5, 0),
    ),
    inputs=(CONFINING, DEVIATOR, MOISTURE, CYCLES),
    convention="pa = 101.325 kPa, w in %",
)

LAWS = {law.name: law for law in (UIUC, MONISMITH_MOISTURE)}
