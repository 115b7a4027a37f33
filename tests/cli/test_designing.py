import openpyxl
import pytest

import core
from core.models.files import to_json

SMALLEST = """[load]
pressure_kpa = 700
radius_mm = 150
wheels_mm = [[0, 0]]

[[layer]]
thickness_mm = 150
modulus_mpa = 3000
poisson = 0.3

[[layer]]
modulus_mpa = 60
poisson = 0.4
"""


def test_response(rutlab, write):
    found = rutlab("response", write(SMALLEST, "s.toml"), write("x (m);y (m);Depth (m)\n0;0;0\n0,3;0;0\n"))
    assert found["sigma_z_kpa"].tolist() == pytest.approx([700, 0], abs=0.05)
    assert found["deflection_mm"][0] > found["deflection_mm"][1] > 0
    assert "Row 3 is no point" in rutlab.refusal(
        "response", write(SMALLEST, "s.toml"), write("x_mm,y_mm,z_mm\n0,0,1\n0,0,-1\n")
    )


def test_design_with_a_model_file_beside_the_section_and_both_reports(rutlab, write, tmp_path):
    write(to_json(core.load_model("silt").changed(title="<script>alert(1)</script>")), "mine.json")
    section = write('name = "=1+1"\n' + SMALLEST + 'model = "mine.json"\n', "s.toml")
    table = rutlab("design", section, "--report", tmp_path / "r.html")
    assert table.query("layer == 'Total'")["rut_mm"].is_monotonic_increasing
    assert table["material_model_mm"].notna().all()
    assert "asphalt" in rutlab.result.stderr
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert "<script>alert(1)" not in page
    rutlab("design", section, "--report", tmp_path / "r.xlsx", "--thinnest", "layer 1")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    assert (book["Report"]["A2"].value, book["Report"]["A2"].data_type) == ("=1+1", "s")
    assert {"typed", "default"} <= {cell.value for cell in book["Inputs"]["E"]}
