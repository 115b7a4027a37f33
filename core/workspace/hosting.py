"""Whose workspace a visitor gets. Only the launcher, on loopback, opens the lasting personal one."""

import hashlib
import re
import secrets

from core.workspace.store import Workspace, home

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
_launched_on: list[str] = []


def launch_on(host: str) -> None:
    _launched_on[:] = [host]


def is_personal() -> bool:
    return any(host in LOCAL_HOSTS for host in _launched_on)


def token_from(cookie: object) -> str:
    """The visitor's secret: the one in their cookie, or a new one."""
    return cookie if isinstance(cookie, str) and re.fullmatch("[0-9a-f]{64}", cookie) else secrets.token_hex(32)


def workspace_for(token: str) -> Workspace:
    if is_personal():
        return Workspace(home())
    return Workspace(home() / "visitors" / hashlib.sha256(token.encode()).hexdigest()[:32])
