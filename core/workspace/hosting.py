"""Whose workspace a visitor gets, and for how long. Only the launcher, on loopback, opens the lasting personal one."""

import hashlib
import os
import re
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

from core.workspace import limits
from core.workspace.store import Workspace, home

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
_PROXY_HEADERS = {"forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via"}
_launched_on: list[str] = []


def launch_on(host: str) -> None:
    _launched_on[:] = [host]


def is_personal(headers: Mapping[str, str]) -> bool:
    """A proxy or a tunnel also connects from loopback, so the request must say that it is local, too."""
    given = {name.lower(): value for name, value in headers.items()}
    try:
        named = [urlsplit(f"//{given.get('host', '')}").hostname, urlsplit(given.get("origin", "//localhost")).hostname]
    except ValueError:
        return False
    local = all(host in LOCAL_HOSTS for host in [*_launched_on, *named])
    return bool(_launched_on) and local and not _PROXY_HEADERS & given.keys()


def is_token(text: object) -> bool:
    return isinstance(text, str) and bool(re.fullmatch("[0-9a-f]{64}", text))


def visitor(token: str) -> Workspace:
    """The workspace of whoever holds this secret. Asking for it counts as a visit. The secret itself is not stored."""
    keep_sweeping()
    space = Workspace(home() / "visitors" / hashlib.sha256(token.encode()).hexdigest()[:32], limits.hosted())
    _expire(space)
    with suppress(OSError):  # it has no folder until something is saved
        os.utime(space.root)
    return space


def sweep() -> None:
    for root in home().glob("visitors/*"):
        _expire(Workspace(root, limits.hosted()))


def _expire(space: Workspace) -> None:
    with suppress(OSError):
        if time.time() - space.root.stat().st_mtime > 3600 * space.limits.keep_hours:
            space.delete()


@cache
def keep_sweeping() -> None:
    def forever() -> None:
        while True:
            sweep()
            time.sleep(min(600, 3600 * limits.hosted().keep_hours))

    threading.Thread(target=forever, daemon=True).start()
