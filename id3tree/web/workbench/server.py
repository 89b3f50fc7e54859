"""Serves the workbench to this machine's user alone, since it holds their rows."""

import asyncio
import json
import secrets
from collections.abc import Callable

from tornado import httpserver, netutil, web

from id3tree.web.workbench.opening import MOST_BYTES, Opening

HOST = "127.0.0.1"


class _Handler(web.RequestHandler):
    def initialize(self, opening: Opening, token: str, port: int) -> None:
        self.opening, self.token = opening, token
        self.hosts = [f"{name}:{port}" for name in (HOST, "localhost")]

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("X-Frame-Options", "DENY")

    def prepare(self) -> None:
        """Another site can make a browser call this port, or point its own name at it."""
        host, given = self.request.host, self.get_query_argument("token", "")
        is_ours = self.request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        has_token = secrets.compare_digest(given.encode(), self.token.encode())
        if not (host in self.hosts and is_ours and has_token):
            self.set_status(403)
            self.finish("Open the whole address that `id3tree edit` printed.")

    async def get(self) -> None:
        self.write(await asyncio.to_thread(self.opening.page))

    async def post(self) -> None:
        try:
            message = json.loads(self.request.body)
        except (ValueError, RecursionError):
            raise web.HTTPError(400) from None
        self.write(await asyncio.to_thread(self.opening.handle, message))


async def serve(opening: Opening, port: int, on_ready: Callable[[str], object]) -> None:
    """Run until cancelled. `on_ready` gets the address. Port 0 takes any free one."""
    sockets, token = netutil.bind_sockets(port, HOST), secrets.token_urlsafe(24)
    port = sockets[0].getsockname()[1]
    settings = {"opening": opening, "token": token, "port": port}
    # The log would show the token.
    application = web.Application([("/", _Handler, settings)], log_function=lambda handler: None)
    # A file travels as base64, which is a third longer.
    most = MOST_BYTES * 4 // 3 + 1_000
    server = httpserver.HTTPServer(application, max_buffer_size=most, max_body_size=most)
    server.add_sockets(sockets)
    try:
        on_ready(f"http://{HOST}:{port}/?token={token}")
        await asyncio.Event().wait()
    finally:
        server.stop()
