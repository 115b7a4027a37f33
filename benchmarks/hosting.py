"""A hosted server under load. Visitors speak Streamlit's own protocol, since 25 browsers would only time the browsers."""

import asyncio
import json
import os
import random
import tempfile
import time

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

import core
from core.learning.method import Settings
from core.workspace import hosting, launch, work
from dashboard.navigation import PAGES
from tests.browser.harness import HOSTED, server

PATHS = [name.replace("_", "-") for pages in PAGES.values() for name, _, _ in pages]
PAUSE_SECONDS = 1, 5
"""Between one release of a slider and the next."""


class Visitor:
    def __init__(self, address):
        self.address, self.panels, self.errors, self.moves = address.replace("http", "ws"), [], 0, 0

    async def arrive(self, paths=("",)):
        self.socket = await connect(f"{self.address}/_stcore/stream", max_size=None, compression=None, open_timeout=60)
        for path in paths:
            self.panels = []
            message = BackMsg()
            message.rerun_script.page_name = path
            await self.run(message)
        return self

    async def run(self, message):
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv())
            element = reply.delta.new_element
            self.errors += element.HasField("exception") or element.alert.format == element.alert.ERROR
            if element.HasField("bidi_component") and not message.rerun_script.fragment_id:
                self.panels.append((element.bidi_component.id, reply.delta.fragment_id))
            if reply.HasField("script_finished"):
                return time.perf_counter() - start

    async def move(self):
        message, panel = BackMsg(), random.randrange(2)
        name, low, high = [("ssr", 0.3, 0.9), ("moisture_pct", 17.4, 21.4)][panel]
        state, self.moves = message.rerun_script.widget_states.widgets.add(), self.moves + 1
        state.id, message.rerun_script.fragment_id = self.panels[panel]
        state.json_value = json.dumps({"move": {"count": self.moves, "values": {name: random.uniform(low, high)}}})
        return await self.run(message)

    async def keep_moving(self, count):
        times = []
        for _ in range(count):
            await asyncio.sleep(random.uniform(*PAUSE_SECONDS))
            times.append(await self.move())
        return times


async def measure(address):
    process = next(p for p in psutil.Process().children() if "streamlit" in p.cmdline())

    def megabytes():
        return f"{process.memory_info().rss / 2**20:.0f} MB"

    first = await Visitor(address).arrive([*PATHS[1:], ""])
    print(f"One visitor, every page: {megabytes()}")
    crowd = [first, *[await Visitor(address).arrive([*PATHS[1:], ""]) for _ in range(24)]]
    print(f"25 visitors, every page: {megabytes()}")
    entries = {str(seed): Settings(method="ann", seed=seed) for seed in range(60)}
    job = launch.submit(
        hosting.visitor("0" * 64), core.example("limestone"), work.comparison_request(entries, "specimen", None)
    )
    times = np.concatenate(await asyncio.gather(*(visitor.keep_moving(12) for visitor in crowd)))
    print(f"25 moving sliders, job {job.status().state}: {sum(v.errors for v in crowd)} errors, {megabytes()}")
    print("  reply: median {:.0f} ms, 95th percentile {:.0f} ms".format(*1000 * np.percentile(times, [50, 95])))
    job.cancel()
    for visitor in crowd[1:]:
        await visitor.socket.close()
    for quarter in range(1, 5):
        for _ in range(50):
            guest = await Visitor(address).arrive()
            for _ in range(5):
                await guest.move()
            await guest.socket.close()
        print(f"After {50 * quarter} more visitors and {250 * quarter} moves: {megabytes()}")


if __name__ == "__main__":
    random.seed(0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, server(HOSTED, home) as address:
        os.environ["RUTLAB_HOME"] = home
        asyncio.run(measure(address))
