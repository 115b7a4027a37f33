import socket
from urllib.parse import urlsplit

from playwright.sync_api import expect

import core
from core.report.tables import csv_bytes
from tests.browser.harness import LAPTOP, press, server, upload, visit


def datasets(page, address):
    visit(page, f"{address}/workspace")
    return page.get_by_test_id("stMetricValue").first.inner_text()


def add_dataset(page, address, write):
    visit(page, f"{address}/data")
    upload(page, write(csv_bytes(core.example("silt").frame), "site 4.csv"))
    press(page, "Load this data")


def test_visitors_are_apart_and_can_move_or_delete_their_work(page, browser, address, write, tmp_path):
    add_dataset(page, address, write)
    link = page.url
    with browser.new_context(viewport=LAPTOP) as context:
        stranger = context.new_page()
        visit(stranger, link)
        assert "site 4" not in stranger.inner_text("body")
        assert (datasets(stranger, address), datasets(page, address)) == ("0", "1")
        expect(page.get_by_text("deleted 24 hours after your last visit").first).to_be_visible()
        with page.expect_download() as download:
            press(page, "Download the workspace")
        download.value.save_as(tmp_path / "work.zip")
        press(page, "Delete everything now")
        press(page, "Yes, delete it all")
        upload(stranger, tmp_path / "work.zip")
        assert (datasets(stranger, address), datasets(page, address)) == ("1", "0")


def test_the_launcher_keeps_one_workspace_and_answers_only_to_local_names(page, browser, write, tmp_path):
    def handshake(address, host):
        with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as connection:
            lines = ["GET /_stcore/stream HTTP/1.1", f"Host: {host}", f"Origin: http://{host}", "Upgrade: websocket"]
            lines += [
                "Connection: Upgrade",
                "Sec-WebSocket-Version: 13",
                "Sec-WebSocket-Key: " + "A" * 22 + "==",
                "",
                "",
            ]
            connection.sendall("\r\n".join(lines).encode())
            return connection.recv(12)[-3:]

    with server(home=tmp_path / "own") as address:
        add_dataset(page, address, write)
        assert (handshake(address, "localhost"), handshake(address, "rebound.invalid")) == (b"101", b"403")
    with server(home=tmp_path / "own") as address, browser.new_context() as context:  # the first was killed
        assert datasets(context.new_page(), address) == "1"
