"""Serve a built site on loopback, for a preview."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar

from .programs import BuildError


class SiteRequestHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # Browsers refuse a module of another type, and the Windows registry can name another.
    extensions_map: ClassVar = {".js": "text/javascript", ".mjs": "text/javascript"}  # type: ignore[misc]

    def log_message(self, format: str, *arguments: Any) -> None:
        """Print nothing, since a page makes about a hundred requests."""


def serve_site(directory: Path, port: int) -> None:
    """Serve `directory` until the user interrupts."""
    handler = partial(SiteRequestHandler, directory=directory)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except (OSError, OverflowError) as error:
        raise BuildError(f"Cannot serve on port {port} ({error}). Pass another --port.") from None
    with server, suppress(KeyboardInterrupt):
        print(f"Serving at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.serve_forever()
