"""The web server: who may come in, and the page that they get."""

import asyncio
import secrets
import signal
import socket
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from aiohttp import web

from irdebug.errors import InputError
from irdebug.serve.offer import Offer
from irdebug.serve.visit import Visit, screen_size

_PAGE = Path(__file__).with_name("page")
_HEARTBEAT_SECONDS = 30  # frees the place of a laptop that was simply shut
_MAX_MESSAGE_BYTES = 1 << 16
_HEADERS = {
    # The terminal's script would otherwise fetch whatever a link names as ?ping=.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
}


class Server:
    def __init__(self, offer: Offer, max_visitors: int) -> None:
        self.token = secrets.token_urlsafe(16)
        self._offer, self._max_visitors = offer, max_visitors
        self._visits: set[Visit] = set()

    def application(self) -> web.Application:
        application = web.Application()
        application.router.add_get("/", self._page)
        # The terminal's script adds a query of its own, so here the token is in the path.
        application.router.add_get("/ws/{token}", self._visit)
        application.router.add_static("/page", _PAGE)
        application.router.add_static("/static", str(files("textual_serve") / "static"))
        application.on_response_prepare.append(_add_headers)
        application.on_shutdown.append(self._end_visits)
        return application

    def _admit(self, token: str) -> None:
        if not secrets.compare_digest(token.encode(errors="replace"), self.token.encode()):
            raise web.HTTPForbidden(
                text="The token is missing or wrong. Use the whole address that irdebug serve "
                "printed; it changes each time the server starts."
            )
        if len(self._visits) >= self._max_visitors:
            raise web.HTTPServiceUnavailable(
                text=f"Every place is taken (--max-visitors is {self._max_visitors}). "
                "Reload this page when someone has left."
            )

    async def _page(self, request: web.Request) -> web.Response:
        self._admit(request.query.get("token", ""))
        return web.Response(
            body=(_PAGE / "index.html").read_bytes(),
            content_type="text/html",
            headers={"Cache-Control": "no-store"},
        )

    async def _visit(self, request: web.Request) -> web.WebSocketResponse:
        own = (f"http://{request.host}", f"https://{request.host}")
        if request.headers.get("Origin") not in own:
            raise web.HTTPForbidden(text="Only this server's own page may connect.")
        self._admit(request.match_info["token"])
        connection = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, max_msg_size=_MAX_MESSAGE_BYTES
        )
        visit = Visit(self._offer, connection)
        self._visits.add(visit)  # before any await, so that two cannot take the last place
        try:
            await connection.prepare(request)
            await visit.relay(screen_size(request.query.get("width"), request.query.get("height")))
        finally:
            self._visits.discard(visit)
        return connection

    async def _end_visits(self, _: web.Application) -> None:
        await asyncio.gather(*(visit.end() for visit in self._visits))

    async def serve(self, listener: socket.socket, ready: Callable[[], None]) -> None:
        """Until Ctrl-C, or until the terminal is closed."""
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
        runner = web.AppRunner(self.application(), access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            ready()
            await stop.wait()
        finally:
            await runner.cleanup()


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError, ValueError) as problem:
        reason = str(getattr(problem, "strerror", None) or problem).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {reason.rstrip('.')}. "
            "Choose another --host or --port."
        ) from None
