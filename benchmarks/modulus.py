"""k1-k3 for 5,300 specimens of 15 points, beside a loop of `curve_fit`."""

import numpy as np
import pandas as pd
from scipy.optimize import curve_fit

import core
from benchmarks.timing import seconds
from core.lab.dataset import Dataset
from core.soil import modulus

if __name__ == "__main__":
    generator = np.random.default_rng(0)
    s3, sd = np.array([(s3, sd) for s3, loads in modulus.SEQUENCES["base"].items() for sd in loads]).T
    state = 3 * s3 + sd, 2**0.5 / 3 * sd
    ks = generator.uniform([400, 0.1, -2], [1500, 0.9, 0], (5300, 3))
    readings = modulus.mepdg(*state, *ks.T[..., None]) * generator.lognormal(0, 0.05, (5300, 15))
    columns = {"confining_pressure_kpa": np.tile(s3, 5300), "deviator_stress_kpa": np.tile(sd, 5300)}
    frame = pd.DataFrame(columns).assign(
        specimen=np.repeat(range(5300), 15).astype(str), resilient_modulus_mpa=readings.ravel()
    )
    ours = seconds(lambda: core.fit(Dataset("made", frame), "mepdg").table(), 3)
    for method in ("trf", "lm"):
        theirs = seconds(
            lambda m=method: [
                curve_fit(lambda _, *k: modulus.mepdg(*state, *k), sd, y, (800, 0.5, -0.3), method=m) for y in readings
            ],
            1,
        )
        print(
            f"5,300 specimens: {ours:.2f} s with errors and checks; curve_fit ({method}) {theirs:.2f} s ({theirs / ours:.1f}x)"
        )
