"""`podfacts serve`."""

import socket
from contextlib import suppress
from typing import Annotated

import typer

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ..terminal import say

_HOST = "127.0.0.1"


def serve(port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000) -> None:
    """Search, listen and correct names in a web page that only this machine can reach."""
    import uvicorn

    from ..web.site import build_site

    archive = Archive.open()
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise PodfactsError(f"Port {port} is taken or not allowed. Choose another with --port.") from error
    # A paused player keeps its request open, so stopping does not wait for requests.
    config = uvicorn.Config(
        build_site(archive), log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=1
    )
    say(f"Serving {archive.home} at http://{_HOST}:{listener.getsockname()[1]} (Ctrl-C stops it)")
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
