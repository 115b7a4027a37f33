"""Fitting laws to a dataset, and ranking them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from core.errors import InputError
from core.lab.curves import curves, without_blank_labels
from core.lab.dataset import Dataset
from core.lab.summary import varying
from core.learning.curve_fits import fit_curves
from core.learning.diagnostics import Fit
from core.learning.modulus_fits import fit_points, stress_states
from core.learning.stress_fits import Calibration
from core.quantities import MATERIAL, MOISTURE, SPECIMEN, STAGE
from core.soil.law import Law
from core.soil.laws import LAWS, law_named

ALL = "all"


@dataclass(frozen=True)
class Fits:
    fits: list[Fit]
    notes: list[str]

    def table(self) -> pd.DataFrame:
        """A row for each fit. `rank` orders the laws of one specimen or material by their error on late cycles."""
        rows = [
            fit.labels
            | {"law": fit.law.name, "across": not fit.law.per_specimen}
            | fit.coefficients
            | {"r2": fit.r2, "rmse": fit.rmse, "late_error_pct": fit.late_error_pct, "readings": len(fit.rows)}
            | dict(zip((f"{name}_se" for name in fit.law.names), fit.errors.tolist(), strict=True))
            | {"checks": "; ".join(check.detail for check in fit.checks if not check.passed), "units": fit.law.units}
            for fit in self.fits
        ]
        table = pd.DataFrame(rows)
        timed = table["late_error_pct"].notna().any()
        groups = table.groupby([SPECIMEN, STAGE, "across"])["late_error_pct" if timed else "rmse"]
        table["rank"] = groups.rank(method="first", na_option="bottom").astype(int)
        names = list(dict.fromkeys(name for fit in self.fits for name in fit.law.names))
        order = [
            SPECIMEN,
            MATERIAL,
            STAGE,
            "law",
            *names,
            "r2",
            "rmse",
            *["late_error_pct"] * bool(timed),
            "rank",
            "readings",
        ]
        return without_blank_labels(table[[*order, *(f"{name}_se" for name in names), "checks", "units"]])

    def ranking(self) -> pd.DataFrame:
        """A row for each law, with its medians over the specimens or materials, the best predictor first."""
        rows = [
            (f.law.name, f.late_error_pct, f.r2, f.rmse, all(check.passed for check in f.checks)) for f in self.fits
        ]
        table = pd.DataFrame(rows, columns=["law", "late_error_pct", "r2", "rmse", "passed"]).groupby("law")
        medians = (
            table[["late_error_pct", "r2", "rmse"]].median().assign(passed=table["passed"].sum(), fits=table.size())
        )
        return medians.sort_values(["late_error_pct", "rmse"]).reset_index()


def applicable(dataset: Dataset) -> list[Law]:
    """The laws for which the dataset has the columns and, for a law of stress, more than one stress."""
    columns, changing = set(dataset.numeric), set(varying(dataset))
    several = len(dataset.specimens) > 1 or STAGE in dataset.frame

    def suits(law: Law) -> bool:
        if law.single_curve:
            return True
        enough = several or not law.has_cycles
        return enough and len(changing & set(law.inputs)) > 1 and (MOISTURE not in law.inputs or MOISTURE in changing)

    return [law for law in LAWS.values() if {*law.inputs, law.output} <= columns and suits(law)]


def fit(
    dataset: Dataset, laws: str | Iterable[str] | None = None, pooled: bool = False, relative: bool = False
) -> Fits:
    """Fit the named laws, or all that suit the data.

    A law of stress is fitted across the specimens of each material or, if `pooled`, across all of them; with
    `relative`, by least squares on the logarithm of strain, so that small strains count as much as large ones.
    """
    chosen = [law_named(name) for name in ([laws] if isinstance(laws, str) else laws or ())]
    fits, notes = list[Fit](), list[str]()
    for law in chosen or applicable(dataset) or [LAWS["monismith"]]:
        frame = dataset.require([*law.inputs, law.output], f"The {law.title} law")
        if len(frame) < len(dataset.usable):
            notes.append(
                f"{law.title}: left out {len(dataset.usable) - len(frame):,} rows that lack one of its inputs."
            )
        if not law.has_cycles:
            points = stress_states(frame, law)
            found = fit_points(law, points)
            if short := len(points[[SPECIMEN, MATERIAL]].drop_duplicates()) - len(found):
                notes.append(f"{law.title}: {short} specimens have too few stress states for it.")
            if (wrong := sum(fit.contradicts for fit in found)) and law.name == "mepdg":
                notes.append(
                    f"{wrong} of the MEPDG fits contradict k2 ≥ 0 ≥ k3. The law mepdg-constrained keeps to it."
                )
            fits += found
            continue
        if law.single_curve:
            every = curves(frame)
            found = fit_curves(law, every)
            if len(found) < len(every):
                notes.append(
                    f"{law.title}: {len(every) - len(found)} of {len(every)} curves have too few readings for it."
                )
            fits += found
            continue
        for material, rows in by_material(frame, pooled):
            labels = {SPECIMEN: material, MATERIAL: material * (material != ALL), STAGE: ""}
            try:
                fits.append(Calibration(law, rows, relative).fit(labels))
            except InputError as error:
                notes.append(f"{material}: {error}")
    if not fits:
        raise InputError(" ".join(["No law could be fitted.", *notes[:3]]))
    return Fits(fits, notes)


def by_material(frame: pd.DataFrame, pooled: bool = False) -> Iterator[tuple[str, pd.DataFrame]]:
    if pooled or MATERIAL not in frame:
        return iter([(ALL, frame)])
    return ((str(name) or ALL, rows) for name, rows in frame.groupby(MATERIAL, sort=False))
