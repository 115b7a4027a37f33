"""Exports of known databases, whose units stand in their documentation and not in the file."""

from dataclasses import replace

from core.lab.sheets import Sheet
from core.quantities import SPECIMEN

_LTPP_UNITS = {
    "MAX_LAB_DRY_DENSITY": "kg/m³",
    "OPTIMUM_LAB_MOISTURE": "%",
    "RESILIENT_MODULUS": "MPa",
    "REPR_THICKNESS": "mm",
}
_LTPP_LAYER = ["STATE_CODE", "SHRP_ID", "LAYER_NO"]


def as_documented(sheet: Sheet) -> Sheet:
    """An LTPP InfoPave table gets its metric units, and a name for each layer, which it repeats for every construction."""
    cells = sheet.cells
    if not set(_LTPP_LAYER) <= set(cells.columns):
        return sheet
    state, section, layer = (cells[name].astype("str") for name in _LTPP_LAYER)
    cells = cells.rename(columns={name: f"{name} ({unit})" for name, unit in _LTPP_UNITS.items()})
    cells = cells.assign(**{SPECIMEN: cells.get(SPECIMEN, state + "-" + section + " layer " + layer)})
    codes = [
        name
        for name in cells
        if name in (*_LTPP_LAYER, "DESCRIPTION", "AASHTO_SOIL_CLASS") or name.endswith(("_NO", "_CODE"))
    ]
    note = f"{sheet.place}: read as an LTPP export, with densities in kg/m³ and moduli in MPa."
    return replace(sheet, cells=cells, codes=codes, notes=[*sheet.notes, note])
