"""The layered solver, rutting, the thickness search, and the Pavement page."""

import numpy as np

import core
from benchmarks.sliders import WATCH, drag
from benchmarks.timing import seconds
from core.pavement.layered import Layered
from core.pavement.section import example_sections
from tests.browser.harness import LAPTOP, chromium, server, visit

if __name__ == "__main__":
    thicknesses, points = np.r_[100, np.full(9, 60.0)], np.c_[np.zeros((10, 2)), np.linspace(0, 900, 10)]
    moduli = np.geomspace(3000, 50, 11)
    spent = seconds(
        lambda: Layered(thicknesses, np.full(11, 0.35), 150, np.zeros((1, 2)), points).solve(moduli, 700), 51
    )
    print(f"11 linear layers at ten depths: {1000 * spent:.1f} ms")
    for section in example_sections().values():
        rut, search = (
            seconds(lambda s=section, f=f: f(s), 3) for f in (core.rut_depth, lambda s: core.thinnest(s, s.names[-2]))
        )
        print(f"{section.name}: rut curve {1000 * rut:.0f} ms, thickness search {search:.2f} s")
    with chromium() as browser, server() as address:
        page = browser.new_page(viewport=LAPTOP)
        visit(page, f"{address}/pavement")
        page.evaluate(WATCH)
        settled = [
            drag(page, slider, 0.2, end)[1] for slider in page.locator("input[type=range]").all() for end in (0.5, 0.3)
        ]
        print(f"Release to settled: median {np.median(settled):.0f} ms, worst {max(settled):.0f} ms")
