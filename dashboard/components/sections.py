"""The section in hand: opening, keeping and editing it."""

import math
from typing import Any, get_args

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.lab.files import File
from core.models.model import Model
from core.pavement.materials import ruts
from core.pavement.section import Axle, Kind, Layer, Origin, Season, Section, example_sections, from_toml, section_of
from core.quantities import CONFINING, CYCLES, DEVIATOR, MOISTURE, SSR
from core.report.pavement_report import LABELS
from dashboard.components.page import error, literal
from dashboard.components.visitor import workspace

_CHOICES = {"kind": get_args(Kind), "origin": get_args(Origin)}
_BASES = {
    "supported": "The material model, where its tests support it",
    "material": "The material model, always",
    "mepdg": "The MEPDG, always",
}


def current() -> Section:
    saved = workspace().settings().get("section")
    return section_of(saved) if saved else next(iter(example_sections().values()))


def keep(section: Section) -> None:
    workspace().remember(section=section.content())


def change(section: Section) -> None:
    """Keep a section that the widgets on the page do not yet show, and draw them afresh."""
    keep(section)
    st.session_state["section edition"] = edition() + 1
    st.rerun()


def edition() -> int:
    return st.session_state.get("section edition", 0)


def opener() -> None:
    examples = example_sections()
    with st.popover("Open a section", icon=":material/folder_open:", key=f"open {edition()}"):
        for name, example in examples.items():
            if st.button(literal(name), type="tertiary"):
                change(example)
        if given := st.file_uploader("Or your own TOML file", key=f"section file {edition()}", max_upload_size=1):
            try:
                change(from_toml(File(given.name, given.getvalue())))
            except InputError as problem:
                error(problem)


def offer_stiffness(label: str, ks: list[float], origin: Origin) -> None:
    """A button that makes k1-k3 available to the layers of a section."""
    if st.button("Use these k1-k3 in a pavement", icon=":material/layers:"):
        offered = dict(zip(("k1", "k2", "k3"), (float(f"{k:.4g}") for k in ks), strict=True)) | {"origin": origin}
        workspace().remember(
            stiffnesses=dict([*workspace().settings().get("stiffnesses", {}).items(), (label, offered)][-20:])
        )
        st.switch_page("views/pavement.py", query_params={"task": "Materials and traffic"})


def materials(section: Section, models: dict[str, Model]) -> None:
    """Each unbound layer's strain model, its inputs, its shift factor, and k1-k3 from the Resilient modulus page."""
    usable, offered = {name: m for name, m in models.items() if ruts(m)}, workspace().settings().get("stiffnesses", {})
    for i, (name, layer) in enumerate(zip(section.names, section.layer, strict=True)):
        if section.kind(i) == "bound":
            continue
        key, changes = f"layer {i} {edition()}", dict[str, Any]()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            names = ["", *usable, *filter(None, {layer.model} - set(usable))]
            titles = {"": "None: the MEPDG alone"} | {
                n: usable[n].title if n in usable else f"{n} (not here)" for n in names[1:]
            }
            chosen = st.selectbox(
                f"{literal(name)}: strain model",
                names,
                names.index(layer.model or ""),
                titles.__getitem__,
                key=f"{key} model",
                width=300,
            )
            if chosen != (layer.model or ""):
                changes |= {"model": chosen or None, "inputs": None}
            elif chosen in usable:
                for item in usable[chosen].inputs:
                    if item.name not in (CONFINING, DEVIATOR, SSR, CYCLES, MOISTURE):
                        now = layer.inputs.get(item.name, item.default)
                        value = st.number_input(
                            literal(item.quantity.title(short=True)),
                            value=now,
                            format="%g",
                            key=f"{key} {item.name}",
                            width=130,
                        )
                        changes |= {"inputs": layer.inputs | {item.name: value}} if value != now else {}
                shift = st.number_input(
                    "Field shift factor", 1e-6, 100.0, float(layer.shift_factor), 0.1, key=f"{key} shift", width=160
                )
                changes |= {"shift_factor": shift} if shift != layer.shift_factor else {}
            if offered and (
                source := st.selectbox(f"{literal(name)}: take k1-k3 from", offered, None, key=f"{key} k", width=260)
            ):
                changes |= {"modulus_mpa": None, "cbr_pct": None, **offered[source]}
        if changes:
            change(section.with_layer(i, **changes))


def _table(title: str, kind: type[Layer | Axle | Season], records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """An editable table. An empty cell is left to its default, and keys that it does not show are kept."""
    keys, config = [key for key in kind.model_fields if key in LABELS], dict[str, Any]()
    types = {key: "str" if key in ("name", *_CHOICES) else "boolean" if key == "fine" else "float" for key in keys}
    for key in keys:
        label = "{} ({})".format(*LABELS[key]).removesuffix(" ()")
        config[key] = (
            st.column_config.SelectboxColumn(label, options=_CHOICES[key])
            if key in _CHOICES
            else st.column_config.Column(label)
        )
    st.markdown(f"**{title}**")
    frame = pd.DataFrame(records).reindex(columns=keys).astype(types)
    edited = st.data_editor(
        frame,
        column_config=config,
        num_rows="dynamic",
        hide_index=True,
        key=f"{title} {edition()}",
        placeholder="–",
        alt=title,
    )
    hidden = {i: {key: value for key, value in record.items() if key not in keys} for i, record in enumerate(records)}
    return [
        hidden.get(i, {}) | {key: value for key, value in row.items() if pd.notna(value) and value != ""}
        for i, row in edited.to_dict("index").items()
    ]


def editor(section: Section) -> None:
    content = section.content()
    with st.form(f"section {edition()}"):
        content["name"] = st.text_input("Name of the section", section.name, max_chars=200)
        content["layer"] = _table("Layers, from the top", Layer, content["layer"])
        st.caption("Give a modulus, a CBR, or k1-k3. The last layer has no thickness. An empty cell takes its default.")
        left, right = st.columns(2)
        with left:
            content["axle"] = _table("Axle loads", Axle, [axle.model_dump() for axle in section.axle])
        with right:
            content["season"] = _table("Seasons", Season, [season.model_dump() for season in section.season])
        with st.container(horizontal=True, vertical_alignment="bottom"):
            content["load"]["pressure_kpa"] = st.number_input(
                "Tyre pressure (kPa)", 1e-6, 5000.0, float(section.load.pressure_kpa), 50.0, "%g", width=170
            )
            if len(wheels := section.load.wheels_mm) <= 2:
                before = math.dist(wheels[0], wheels[-1])
                apart = st.number_input("Dual spacing (mm), 0 for one wheel", 0.0, 3e4, before, 10.0, "%g", width=240)
                if apart != before:
                    content["load"]["wheels_mm"] = [[0.0, 0.0], [apart, 0.0]][: 1 + (apart > 0)]
            design: dict[str, Any] = {
                key: st.number_input(LABELS[key][0], value=float(getattr(section.design, key)), format="%g", width=170)
                for key in ("k_granular", "k_subgrade", "mepdg_scatter")
            }
            design["basis"] = st.selectbox(
                "Headline", _BASES, list(_BASES).index(section.design.basis), _BASES.__getitem__, width=360
            )
        content["design"] = content.get("design", {}) | {
            key: value for key, value in design.items() if value != getattr(section.design, key)
        }
        if st.form_submit_button("Apply", type="primary"):
            try:
                change(section_of(content))
            except InputError as problem:
                error(problem)
