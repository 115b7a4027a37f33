"""Karlsruhe sand with each test left out, and the cost of the deep pipeline."""

import sys
import tempfile
from pathlib import Path

import numpy as np

import core
from benchmarks.data import folder
from benchmarks.timing import command
from core.lab.triaxial import parameters
from core.learning import validation
from core.learning.method import Progress, Settings
from core.learning.task import prepare
from core.soil.triaxial import friction_angle

if __name__ == "__main__":
    sand = core.read(folder() / "karlsruhe-sand" / "01_Karlsruhe_fine_sand.csv")
    row = core.evaluate(sand).iloc[0]
    print(
        f"Volumetric strain: MAE {row['mae']:.3f} %, R² per curve {row['curve_r2']:.3f}, coverage {row['coverage']:.0%}"
    )
    task = prepare(sand, "deviator_stress_kpa").task
    (outcome,) = validation.validate(task, [validation.Trial(Settings(), "specimen", 25)], Progress())
    angles = friction_angle(
        np.maximum.reduceat(outcome.predicted, task.starts), task.columns["confining_pressure_kpa"][task.starts]
    )
    print(f"Peak φ: mean error {np.abs(angles - parameters(sand.frame)['friction_angle_deg']).mean():.2f}°")
    if "--quick" not in sys.argv:
        with tempfile.TemporaryDirectory() as scratch:
            core.example("coarse-soils").frame.to_csv(data := Path(scratch, "coarse.csv"), index=False)
            found = command("train", data, "--out", Path(scratch, "m.json"), "--method", "timegan", "--no-validate")
            print(
                "TimeGAN, grid search, pre-training and fine-tuning on 335 curves: {:.0f} s, {:.0f} MB".format(*found)
            )
