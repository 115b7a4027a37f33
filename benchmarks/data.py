"""The measured data, from the folder that RUTLAB_DATA names."""

import os
from pathlib import Path

import core


def folder():
    if not os.environ.get("RUTLAB_DATA"):
        raise SystemExit("Set RUTLAB_DATA to the folder of measured data.")
    return Path(os.environ["RUTLAB_DATA"])


def ceara():
    return core.read([folder() / "ceara-soils" / name for name in ("curves.csv", "soils.csv")])


def slag():
    units = {"axial_strain_pct": "fraction", "deviator_stress_kpa": "kPa"}
    return core.read(folder() / "slag-cycles" / "million-cycles.parquet", core.Choices(units=units))
