"""`rutlab serve`."""

import math
from importlib import import_module, resources
from typing import Annotated

import typer


def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default 8501, or the next free one.")] = None,
    host: Annotated[
        str,
        typer.Option(help="The address to listen on. Any but loopback gives each visitor a workspace that expires."),
    ] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Run the dashboard."""
    from core.workspace import hosting, limits

    hosting.launch_on(host)
    options = [f"--server.address={host}", f"--browser.serverAddress={host}"]
    if host in hosting.LOCAL_HOSTS:
        options += [f"--server.allowedHosts={name}" for name in hosting.LOCAL_HOSTS]
        options += ["--server.disconnectedSessionTTL=600"]
    else:
        hosting.keep_sweeping()
    allowed = limits.Limits() if host in hosting.LOCAL_HOSTS else limits.hosted()
    options += [f"--server.maxUploadSize={math.ceil(allowed.upload_mb)}"]
    options += [f"--server.port={port}"] * (port is not None) + ["--server.headless=true"] * (not browser)
    import_module("dashboard.process").stay_offline()
    script = str(resources.files("dashboard") / "app.py")
    import_module("streamlit.web.cli").main(["run", script, *options], prog_name="rutlab serve")
