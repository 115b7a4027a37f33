"""The What-if page in headless Chromium, beside a stock `st.slider`."""

import sys
import time
from itertools import pairwise

import numpy as np

from tests.browser.harness import LAPTOP, chromium, server, settle, visit

STOCK = (sys.executable, "-m", "streamlit", "run", "benchmarks/stock_slider.py", "--server.headless=true")
STOCK += ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.port")

# A redraw is timed from the input event until the frame that holds the changed chart has been rendered.
WATCH = """() => {
    const log = (window.log = { drag: [], release: [], chart: [], settled: [] });
    const rendered = (then) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => then(performance.now());
        port2.postMessage(0);
    };
    let inputs = [];
    addEventListener("input", (event) => inputs.push(event.timeStamp), true);
    addEventListener("pointerup", (event) => log.release.push(event.timeStamp), true);
    new MutationObserver((changes) => {
        if (changes.some(({ target }) => target.closest?.(".js-plotly-plot"))) {
            const shown = inputs.splice(0);
            rendered((now) => { log.chart.push(now); log.drag.push(...shown.map((start) => now - start)); });
        }
        if (changes.some(({ attributeName: name }) => name === "aria-busy" || name === "data-test-script-state")) {
            rendered((now) => log.settled.push(now));
        }
    }).observe(document.body, { subtree: true, attributes: true, childList: true });
}"""


def drag(page, handle, start, end):
    """Drag at the pace of a hand. Gives the redraw times, and the time from release until nothing more changes."""
    box = handle.bounding_box()
    xs, y = box["x"] + box["width"] * np.linspace(start, end, 25), box["y"] + box["height"] / 2
    page.mouse.move(xs[0], y)
    page.mouse.down()
    page.wait_for_timeout(100)
    page.evaluate("Object.values(log).forEach((list) => list.splice(0))")
    for x in xs[1:]:
        page.mouse.move(x, y)
        page.wait_for_timeout(16)
    page.wait_for_timeout(80)
    page.mouse.up()
    page.wait_for_timeout(700)
    log = page.evaluate("log")
    return log["drag"], max(log["chart"] + log["settled"]) - log["release"][0]


def main():
    with chromium() as browser:
        with server() as address:
            visit(browser.new_page(), address)
            firsts = []
            for _ in range(3):
                page = browser.new_context(viewport=LAPTOP).new_page()
                start = time.perf_counter()
                page.goto(address)
                page.wait_for_selector(".js-plotly-plot .scatterlayer path", state="attached")
                firsts.append(time.perf_counter() - start)
                settle(page)
            print(f"First chart, with an empty browser cache: {np.median(firsts):.2f} s")
            page.evaluate(WATCH)
            sliders = page.locator("input[type=range]:not([name=thickness_mm])").all()
            runs = [drag(page, slider, *ends) for slider in sliders for ends in ((0.05, 0.95), (0.9, 0.4))]
            redraws, settled = np.concatenate([run[0] for run in runs]), [run[1] for run in runs]
            print(
                "Input to redraw: median {:.0f} ms, 95th percentile {:.0f} ms".format(*np.percentile(redraws, [50, 95]))
            )
            print(f"Release to settled: median {np.median(settled):.0f} ms, worst {max(settled):.0f} ms")
        with server(STOCK) as address:
            visit(page, address)
            page.wait_for_selector(".js-plotly-plot")
            page.evaluate(WATCH)
            track, stops = page.get_by_test_id("stSlider"), [1 / 3, 0.9, 0.2, 0.8, 0.1, 0.7, 0.3]
            runs = [drag(page, track, *ends) for ends in pairwise(stops)]
            print(
                f"st.slider: no redraw while dragging; release to settled: median {np.median([run[1] for run in runs]):.0f} ms"
            )


if __name__ == "__main__":
    main()
