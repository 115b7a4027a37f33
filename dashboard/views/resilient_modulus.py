"""Resilient modulus: k1-k3 from a test, or estimated from index properties."""

import numpy as np
import streamlit as st

from core.learning import fitting
from core.learning.modulus_fits import stress_states
from core.quantities import CONFINING, DEVIATOR, MATERIAL, MODULUS, SPECIMEN, quantity
from core.report import fit_figures, modulus_figures
from core.report.modulus_figures import WETTER
from core.soil import index, k_equations, modulus
from dashboard.components import address, datasets, models
from dashboard.components.fits import fit_summary
from dashboard.components.live import live, show
from dashboard.components.page import download_later, header, kept, lazy_tabs, literal, next_steps, notes
from dashboard.components.sections import offer_stiffness

TITLES = {law.name: law.title for law in modulus.MODULUS_LAWS}


def from_test(us: bool) -> None:
    _, dataset = datasets.choose("modulus-tests", [CONFINING, DEVIATOR, MODULUS])
    st.caption(datasets.describe(dataset))
    found = kept("modulus fits", dataset.digest, lambda: fitting.fit(dataset, TITLES))
    first, second = st.columns(2)
    subjects = list(dict.fromkeys((fit.labels[SPECIMEN], fit.labels[MATERIAL]) for fit in found.fits))
    subject = first.selectbox(
        "Specimen", subjects, format_func=lambda pair: ", ".join(dict.fromkeys(filter(None, pair)))
    )
    own = {fit.law.name: fit for fit in found.fits if (fit.labels[SPECIMEN], fit.labels[MATERIAL]) == subject}
    fit = own[second.selectbox("Law", list(own), format_func=TITLES.__getitem__, key="modulus law")]
    if fit.law.name == "mepdg" and fit.contradicts:
        st.warning(
            "This fit contradicts k2 ≥ 0 ≥ k3, so it may mislead outside the stresses tested.",
            icon=":material/warning:",
        )
        st.button(
            "Use the constrained fit", on_click=st.session_state.update, args=({"modulus law": "mepdg-constrained"},)
        )
    fit_summary(fit)
    if fit.law.name.startswith("mepdg") and not np.isnan(fit.errors).any():
        offer_stiffness(
            f"{subject[0]} (fitted to {dataset.kind} data)",
            fit.values.tolist(),
            "measured" if dataset.kind == "measured" else "typed",
        )
    states = kept(
        "modulus states",
        dataset.digest,
        lambda: stress_states(dataset.require([*fit.law.inputs, MODULUS], "The plot"), fit.law),
    )
    show(
        "Modulus against stress",
        modulus_figures.fitted_modulus(fit, states, us),
        f"Points: {dataset.kind}. Lines: the law.",
    )
    st.dataframe(fit_figures.ranking_table(found.ranking(), TITLES), hide_index=True, alt="The laws compared")
    notes(found.notes)
    download_later("modulus-coefficients", found.table, "Coefficients as")


def from_index(us: bool) -> None:
    values = address.remembered("soil", "")
    for name, value in (next(iter(index.TYPICAL_SOILS.values())) | {WETTER.name: 0.0}).items():
        values.setdefault(name, value)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Start from a typical soil",
            list(index.TYPICAL_SOILS),
            key="typical soil",
            on_change=lambda: values.update(index.TYPICAL_SOILS[st.session_state["typical soil"]]),
        )
        layer = st.selectbox("T 307 sequences for a", list(modulus.SEQUENCES), width=200)
        known = {*index.PROPERTIES, CONFINING, DEVIATOR}
        mine = {
            name: m for name, m in models.available().items() if m.output in k_equations.NEEDS and set(m.names) <= known
        }
        chosen = st.multiselect(
            "Your own equations, in place of the paper's",
            list(mine),
            format_func=lambda name: mine[name].title,
            placeholder="None",
        )
    own = {mine[name].output: mine[name] for name in chosen}
    address.publish("soil", values)
    version = dict(values), layer, [model.digest for model in own.values()], us
    live("soil live", lambda: modulus_figures.index_scene(values, layer, own, us), values, version)
    ks, _ = modulus_figures.estimated({name: np.array([value]) for name, value in values.items()}, own)
    broken = bool(np.isnan(list(ks.values())).any())
    if not broken:
        offer_stiffness(
            f"Index properties, class {index.aashto_class(values)}", [k.item() for k in ks.values()], "correlated"
        )
    with st.expander(
        "No answer? Use the CBR correlation, or your own equation", expanded=broken, icon=":material/alt_route:"
    ):
        cbr = st.number_input("CBR (%)", 0.5, 100.0, 10.0, 1.0, width=200)
        st.metric(
            "Resilient modulus, from 17.6·CBR^0.64 MPa", quantity(MODULUS).result(float(modulus.from_cbr(cbr)), us, 2)
        )
        st.page_link("views/discover_equations.py", label="Find an equation of your own, free of poles")
    st.caption(literal(f"{modulus.CONVENTION}. A non-plastic soil has LL = PI = 0. {k_equations.PAPER}."))
    if st.button("Estimate for a table of soils, or an LTPP export", icon=":material/table_rows:"):
        st.session_state["model"] = "ltpp-k-equations"
        st.switch_page("views/batch.py")


us = header("Resilient modulus", "Get k1, k2 and k3: fit them to a test, or estimate them from index properties.")
lazy_tabs("task", {"From index properties": lambda: from_index(us), "From a modulus test": lambda: from_test(us)})
next_steps("pavement", "discover_equations")
