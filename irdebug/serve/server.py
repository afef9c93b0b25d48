"""The web server: who may come in, and the page that they get."""

import asyncio
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from aiohttp import web

from irdebug.errors import InputError
from irdebug.serve.forker import Forker
from irdebug.serve.offer import Offer
from irdebug.serve.visit import ENDED, BrowserTab, Visit, screen_size

_PAGE = Path(__file__).with_name("page")
_HEARTBEAT_SECONDS = 30  # notices a laptop that was simply shut
HELD_SECONDS = 20  # for so long, no newcomer gets the place of a tab that has gone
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
        self._forker, self._max_visitors = Forker(offer), max_visitors
        self._visits: set[Visit] = set()

    def application(self) -> web.Application:
        application = web.Application()
        application.router.add_get("/", self._page)
        application.router.add_get("/ws/{token}", self._visit)
        application.router.add_static("/page", _PAGE)
        application.router.add_static("/static", str(files("textual_serve") / "static"))
        application.on_response_prepare.append(_add_headers)
        application.on_startup.append(lambda _: self._forker.start())
        application.on_shutdown.append(self._end_visits)
        return application

    def _check_token(self, token: str) -> None:
        if not _matches(token, self.token):
            raise web.HTTPForbidden(
                text="The token is missing or wrong. Use the whole address that irdebug serve "
                "printed; it changes each time the server starts."
            )

    @property
    def _is_full(self) -> bool:
        return sum(v.seconds_away < HELD_SECONDS for v in self._visits) >= self._max_visitors

    async def _page(self, request: web.Request) -> web.Response:
        """It is sent even if every place is taken, since one of them may be this tab's."""
        self._check_token(request.query.get("token", ""))
        return web.Response(
            status=503 if self._is_full else 200,
            body=(_PAGE / "index.html").read_bytes(),
            content_type="text/html",
            headers={"Cache-Control": "no-store"},
        )

    def _new_visit(self, size: tuple[int, int]) -> Visit:
        """With no await, so that two cannot take the last place."""
        if self._is_full:
            raise web.HTTPServiceUnavailable(text="Every place is taken.")
        if len(self._visits) >= self._max_visitors:
            longest_away = max(self._visits, key=lambda visit: visit.seconds_away)
            self._visits.remove(longest_away)
            longest_away.life.cancel()
        visit = Visit(self._forker.fork(size))
        self._visits.add(visit)
        visit.life.add_done_callback(lambda _: self._visits.discard(visit))
        return visit

    async def _visit(self, request: web.Request) -> web.WebSocketResponse:
        own = (f"http://{request.host}", f"https://{request.host}")
        if request.headers.get("Origin") not in own:
            raise web.HTTPForbidden(text="Only this server's own page may connect.")
        self._check_token(request.match_info["token"])
        secret = request.headers.get("Sec-WebSocket-Protocol", "")  # of a visit to resume
        connection = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, max_msg_size=_MAX_MESSAGE_BYTES, protocols=[secret]
        )
        if not connection.can_prepare(request):
            raise web.HTTPBadRequest(text="This address is for a WebSocket.")
        size = screen_size(request.query.get("width"), request.query.get("height"))
        resumed = (visit for visit in self._visits if _matches(secret, visit.secret))
        visit = next(resumed, None) if secret else self._new_visit(size)
        await connection.prepare(request)
        tab = BrowserTab(connection, request.transport)
        with suppress(ConnectionError):
            await (visit.attend(tab, size) if visit else tab.hang_up(ENDED))
        return connection

    async def _end_visits(self, _: web.Application) -> None:
        lives = [visit.life for visit in self._visits]
        for life in lives:
            life.cancel()
        await asyncio.gather(*lives, return_exceptions=True)
        await self._forker.stop()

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


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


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
