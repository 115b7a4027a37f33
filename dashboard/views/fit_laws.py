"""Fit laws: calibrated laws, shakedown and a forecast."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.lab.curves import curves
from core.lab.dataset import Dataset
from core.lab.summary import shakedown
from core.learning import fitting
from core.learning.forecast import forecast, forecast_curve, last_stages
from core.learning.law_models import law_model
from core.quantities import CYCLES, MATERIAL, SPECIMEN, STAGE, STRAIN, quantity
from core.report import data_figures, fit_figures
from core.report.reports import laws_report
from core.soil.laws import LAWS
from core.soil.shakedown import RANGES
from dashboard.components import datasets, models
from dashboard.components.fits import fit_summary
from dashboard.components.live import live, show
from dashboard.components.page import (
    download_later,
    downloads,
    header,
    kept,
    lazy_tabs,
    next_steps,
    notes,
    report,
    table,
)

TITLES = {name: law.title for name, law in LAWS.items()}


def laws(dataset: Dataset, across: bool) -> None:
    usable = [law for law in fitting.applicable(dataset) if law.has_cycles and law.single_curve != across]
    if not usable:
        st.info("A law of stress needs several tests or stages at different stresses, with σ3 and σd for each.")
        return
    pooled = relative = False
    if across:
        with st.container(horizontal=True):
            pooled = MATERIAL in dataset.frame and st.toggle("Fit all materials together")
            relative = st.toggle(
                "Fit relative errors", help="Least squares on the logarithm: small strains count as much as large."
            )
    first, second = st.columns(2)
    fits_of = partial(fitting.fit, laws=[law.name for law in usable], pooled=pooled, relative=relative)
    scope, specimen = dataset, None
    if not across:  # one specimen answers at once, however many there are
        specimen = first.selectbox("Specimen", dataset.usable[SPECIMEN].unique())
        scope = dataset if st.session_state.get("rank all") else dataset.only(specimen)
    with st.spinner("Fitting"):
        found = kept(f"fits {across}", (scope.digest, pooled, relative), lambda: fits_of(scope))
    subjects = dict.fromkeys((fit.labels[SPECIMEN], fit.labels[STAGE]) for fit in found.fits)
    listed = [subject for subject in subjects if across or subject[0] == specimen]
    if not listed:
        raise InputError(f"{specimen} has too few readings for any law.")
    subject = listed[0]
    if across or len(listed) > 1:
        subject = first.selectbox("Material" if across else "Stage", listed, format_func=lambda s: s[not across])
    own = {fit.law.name: fit for fit in found.fits if (fit.labels[SPECIMEN], fit.labels[STAGE]) == subject}
    fit = own[
        second.selectbox(
            "Law, the best first", sorted(own, key=lambda name: own[name].merit), format_func=TITLES.__getitem__
        )
    ]
    fit_summary(fit)
    rows = scope.require([*fit.law.inputs, STRAIN], "The plot")
    if across:
        rows = dict(fitting.by_material(rows, pooled))[subject[0]]
    charts = dict(zip(("Readings and law", "Residuals"), fit_figures.fitted_curves(fit, rows), strict=True))
    for column, (title, picture) in zip(st.columns(2), charts.items(), strict=True):
        with column:
            many = across and rows[SPECIMEN].nunique() > fit_figures.FITTED_CURVES
            show(title, picture, "An even sample of the curves. The fit uses them all." * many)
    if across:
        title = f"{dataset.name if subject[0] == fitting.ALL else subject[0]}, {fit.law.title}"
        models.save_form("law", title, lambda: law_model(dataset, fit.law, subject[0], relative))
    st.subheader("Which law predicts best", anchor=False)
    st.caption(
        "Each law is fitted to the first tenth of each test, and judged on the rest. Several fits give their median."
    )
    if not across:
        st.toggle("Rank over every specimen, not only this one", key="rank all")
    st.dataframe(
        fit_figures.ranking_table(found.ranking(), TITLES),
        hide_index=True,
        placeholder="–",
        alt="Laws by late-cycle error",
    )
    notes(found.notes)
    download_later("coefficients", lambda: fits_of(dataset).table(), "Coefficients as")
    report("laws", lambda: laws_report(dataset, fits_of(dataset), fit, charts))


def ranges(dataset: Dataset) -> None:
    found = shakedown(dataset)
    counts = found["shakedown"].value_counts()
    parts = [
        f"**{counts[letter]}** in range {letter} ({meaning})" for letter, meaning in RANGES.items() if letter in counts
    ]
    st.markdown(
        "; ".join(parts + [f"**{counts.get('')}** too short to class (under 5,000 cycles)"] * ("" in counts)) + "."
    )
    only = st.multiselect("Specimens", dataset.specimens, placeholder="All")
    chosen = [c for c in curves(dataset.require([CYCLES, STRAIN], "Shakedown")) if not only or c.specimen in only]
    left, right = st.columns(2)
    with left:
        caption = (
            "A line that plunges is settling, whatever its letter. One that runs flat to the right keeps deforming."
        )
        show("Dawson-Wellner plot", data_figures.rates(chosen, against_strain=True), caption)
    with right:
        show("Strain rate against cycles", data_figures.rates(chosen))
    headings = {
        "shakedown": "Range",
        "strain_3000_to_5000_pct": "Strain from 3,000 to 5,000 cycles (%)",
        "trend": "The paper's reading",
    }
    table(found.rename(columns=headings), "Shakedown ranges")
    downloads("shakedown", found)


def ahead(dataset: Dataset) -> None:
    tests = {curve.name: curve for curve in last_stages(dataset)}
    first, second = st.columns(2)
    curve = tests[first.selectbox("Specimen", list(tests))]
    hint = "Try the forecast out: pretend that the test stopped here, and see how the later readings fall."
    until = second.number_input("Use readings up to cycle", 10, value=None, step=1000, placeholder="All", help=hint)
    found = forecast_curve(curve, until)
    moved = st.session_state.setdefault(f"forecast {dataset.digest} {curve.name}", {})
    values = fit_figures.forecast_defaults(found, curve.cycles[-1]) | moved
    unseen = curve.cycles > found.last
    later = (curve.cycles[unseen], curve.strain[unseen]) if unseen.any() else ()
    live(
        "forecast live",
        lambda: fit_figures.forecast_scene(found, values, later),
        moved,
        (dataset.digest, curve.name, until, values),
    )
    st.caption(
        f"Every specimen's forecast at N = {quantity(CYCLES).text(values[CYCLES])}, and its cycles until this limit:"
    )
    download_later("forecast", lambda: forecast(dataset, values[CYCLES], values[fit_figures.LIMIT.name], until))


header(
    "Fit laws",
    "Calibrate strain laws on your tests, class their shakedown, and forecast a test stopped early.",
    units=False,
)
_, dataset = datasets.choose(needs=[CYCLES, STRAIN])
st.caption(datasets.describe(dataset))
lazy_tabs(
    "task",
    {
        "Each curve": lambda: laws(dataset, across=False),
        "Across stresses": lambda: laws(dataset, across=True),
        "Shakedown": lambda: ranges(dataset),
        "Forecast": lambda: ahead(dataset),
    },
)
next_steps("train", "what_if", "pavement")
