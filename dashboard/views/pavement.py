"""Pavement: from layers, wheels and traffic to rut depth and thickness."""

from string import ascii_uppercase

import streamlit as st

from core.errors import InputError
from core.pavement.rutting import CAVEATS, Rutting
from core.pavement.section import Section, section_of, to_toml
from core.pavement.stresses import TENSION_RULE
from core.pavement.thickness import thinnest
from core.report import pavement_figures as figures
from core.report import pavement_report as reporting
from core.report.document import Part
from core.report.live import live_scene
from dashboard.components import models, sections
from dashboard.components.live import live, show
from dashboard.components.page import download, error, header, kept, lazy_tabs, literal, next_steps, report
from dashboard.components.visitor import workspace

MOST_ALTERNATIVES = 6


def analysed(section: Section, key: str = "rutting") -> Rutting:
    return kept(key, state(section), lambda: figures.analysed(section, known))


def state(section: Section) -> tuple:
    return section.content(), [known[layer.model].digest for layer in section.layer if layer.model in known]


def rut_depth() -> None:
    try:
        found = analysed(section)
    except InputError as problem:  # the sliders stay, so that the user can move back
        cause = problem.cause
        live(
            "pavement live",
            lambda: live_scene(figures.sliders(section, us), [], [cause] * 99, []),
            moves,
            (state(section), us),
        )
        return
    live("pavement live", lambda: figures.scene(found, us), moves, (state(section), us))
    st.warning(literal(" ".join(CAVEATS)), icon=":material/warning:")
    st.markdown("\n".join(f"- {literal(line)}" for line in found.flags))
    for column, layer in zip(st.columns(2) * len(found.layers), found.layers, strict=False):
        with column:
            show(f"{layer.name}: stresses against the tests", figures.stress_reach(layer, us))
    st.caption(TENSION_RULE)
    report("pavement", lambda: reporting.pavement_report(found, us))


def thickness() -> None:
    if len(section.layer) < 2:
        st.info("The section has only its subgrade. Add a layer under Materials and traffic.")
        return
    design, factor = section.design, figures.RUT.factor(us)
    with st.container(horizontal=True):
        layer = st.selectbox("Layer to size", section.names[:-1], min(1, len(section.layer) - 2), width=260)
        limit = (
            st.number_input(
                f"Rut limit ({figures.RUT.shown_unit(us)})",
                0.0,
                500 * factor,
                design.rut_limit_mm * factor,
                format="%.4g",
                width=200,
            )
            / factor
        )
        reliability = st.number_input(
            "Reliability (%)", 50.0, 99.9, float(design.reliability_pct), 5.0, "%g", width=200
        )
    if abs(limit - design.rut_limit_mm) > 1e-9 or reliability != design.reliability_pct:
        content = section.content()
        sections.change(
            section_of(
                content
                | {"design": content.get("design", {}) | {"rut_limit_mm": limit, "reliability_pct": reliability}}
            )
        )
    search = kept("thickness", (state(section), layer), lambda: thinnest(section, layer, known))
    st.markdown(f"**{literal(reporting.search_verdict(search, section, layer, us))}**")
    show(
        "Rut against thickness",
        figures.rut_against_thickness(search, section, layer, us),
        "A gap is a section that fails in shear or does not converge.",
    )
    if best := search.with_subgrade_check:
        sized = section.with_layer(section.index(layer), thickness_mm=best)
        st.caption(literal(" ".join([reporting.subgrade_check(analysed(sized, "sized")), *CAVEATS])))
        if st.button(f"Use {figures.THICKNESS.text(best, us)}", type="primary"):
            sections.change(sized)
        found = analysed(sized, "sized")
        report(
            "pavement-design",
            lambda: reporting.pavement_report(found, us, (reporting.thickness_part(search, section, layer, us),)),
        )


def alternatives() -> None:
    saved, now = workspace().settings().get("alternatives", []), analysed(section)
    with st.container(horizontal=True):
        if st.button(
            "Keep the present section",
            icon=":material/keep:",
            disabled=len(saved) >= MOST_ALTERNATIVES or section.content() in saved,
        ):
            workspace().remember(alternatives=[*saved, section.content()])
            st.rerun()
        for i, letter in enumerate(ascii_uppercase[: len(saved)]):
            st.button(
                f"Remove {letter}", on_click=workspace().remember, kwargs={"alternatives": saved[:i] + saved[i + 1 :]}
            )
    results = {
        letter: analysed(section_of(content), f"alternative {letter}")
        for letter, content in zip(ascii_uppercase, saved, strict=False)
    }
    table, picture = figures.alternatives({"Present": now} | results, us)
    st.dataframe(table, hide_index=True, alt="Alternatives")
    show(
        "The alternatives against traffic",
        picture,
        "Keep a section, change it with the sliders, and come back to compare.",
    )
    compared = Part("Alternatives", table=table, charts={"Rut against traffic": picture})
    report("pavement-alternatives", lambda: reporting.pavement_report(now, us, (compared,)))


def inputs() -> None:
    sections.materials(section, known)
    sections.editor(section)


us = header(
    "Pavement", "From layers, wheels and traffic to millimetres of rut, and the thickness that meets your limit."
)
section, known, moves = sections.current(), models.available(), st.session_state.setdefault("pavement moves", {})
refusal = st.container()
if moves:
    try:
        sections.keep(section := figures.moved(section, moves))
    except InputError as problem:
        with refusal:
            error(problem)
    moves.clear()
with st.container(horizontal=True, vertical_alignment="center"):
    st.subheader(literal(section.name), anchor=False)
    sections.opener()
    download("Save as TOML", "section.toml", lambda: to_toml(section))
lazy_tabs(
    "task",
    {"Rut depth": rut_depth, "Thickness": thickness, "Alternatives": alternatives, "Materials and traffic": inputs},
)
next_steps("resilient_modulus", "fit_laws")
