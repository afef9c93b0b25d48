"""A visit: one visitor's process, and the browser tab that is connected to it, if any is."""

import asyncio
import json
import os
import secrets
import signal
from collections.abc import Awaitable
from contextlib import suppress
from socket import socket
from time import monotonic
from typing import NamedTuple

from aiohttp import WSCloseCode, WSMsgType, web

KEPT_SECONDS = 300  # for a tab to come back
ENDED, MOVED = 4000, 4001  # why a connection is closed; after any other, page.js connects again
_MAX_COLUMNS, _MAX_ROWS = 500, 200


def screen_size(columns: object, rows: object) -> tuple[int, int]:
    """The browser names the size, and each cell costs memory."""

    def within(size: object, usual: int, most: int) -> int:
        text = str(size)
        return max(min(int(text), most), 1) if text.isdecimal() and len(text) < 10 else usual

    return within(columns, 80, _MAX_COLUMNS), within(rows, 24, _MAX_ROWS)


class BrowserTab(NamedTuple):
    connection: web.WebSocketResponse
    transport: asyncio.Transport | None

    async def hang_up(self, why: int) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.connection.close(code=why), 1)
        if self.transport and self.transport.get_write_buffer_size():
            self.transport.abort()  # nobody is reading, and a writer would wait for ever


class Visit:
    def __init__(self, channel: Awaitable[socket]) -> None:
        self.secret = secrets.token_urlsafe(16)  # only its tab is told
        self._tab: BrowserTab | None = None
        self._left_at = monotonic()
        self._keys: asyncio.StreamWriter | None = None
        self._deadline = asyncio.timeout(KEPT_SECONDS)
        self._started = asyncio.Event()
        self._is_drawn = False
        self.life = asyncio.create_task(self._live(channel))  # cancel it to end the visit

    @property
    def seconds_away(self) -> float:
        return 0 if self._tab else monotonic() - self._left_at

    async def _live(self, channel: Awaitable[socket]) -> None:
        """Nothing of the visitor's is running afterwards."""
        group = 0
        try:
            with suppress(OSError, EOFError):  # the process ended, or nobody came back in time
                async with self._deadline:
                    screen, self._keys = await asyncio.open_connection(sock=await channel)
                    group = int(await screen.readuntil())
                    self._started.set()
                    await screen.readuntil()  # the web driver's greeting
                    await self._show(screen)
        finally:
            if group:  # there is nothing to save, so no need to ask a busy process nicely
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(group, signal.SIGKILL)
            keys, self._keys = self._keys, None
            if keys:
                keys.transport.abort()
            self._started.set()
            if self._tab:
                await self._tab.hang_up(ENDED)

    async def _show(self, screen: asyncio.StreamReader) -> None:
        while True:
            header = await screen.readexactly(5)
            payload = await screen.readexactly(int.from_bytes(header[1:]))
            self._is_drawn = True
            if header.startswith(b"D") and self._tab:
                with suppress(ConnectionError):
                    await self._tab.connection.send_bytes(payload)

    async def attend(self, tab: BrowserTab, size: tuple[int, int]) -> None:
        """Until this tab leaves, another takes over, or the visit ends."""
        await self._started.wait()
        if not self._keys:
            return await tab.hang_up(ENDED)
        earlier, self._tab = self._tab, tab
        self._end_in(None)
        try:
            missed_some = self._is_drawn
            await tab.connection.send_json(["secret", self.secret])
            if earlier:
                await earlier.hang_up(MOVED)
            if missed_some:
                await self._resize(size)
                await self._send(b"M", '{"type": "resume"}')
            async for message in tab.connection:
                if message.type == WSMsgType.TEXT and self._tab is tab:
                    with suppress(ValueError, RecursionError):
                        await self._pass_on(json.loads(message.data))
        finally:
            if self._tab is tab:
                self._tab, self._left_at = None, monotonic()
                self._end_in(KEPT_SECONDS)
                await tab.hang_up(WSCloseCode.GOING_AWAY)
        return None

    def _end_in(self, seconds: float | None) -> None:
        if self._keys and not self._deadline.expired():
            now = asyncio.get_running_loop().time()
            self._deadline.reschedule(None if seconds is None else now + seconds)

    async def _pass_on(self, message: object) -> None:
        match message:
            case ["stdin", str(text)] if text:  # Textual takes an empty one for the end of input
                await self._send(b"D", text)
            case ["resize", {"width": columns, "height": rows}]:
                await self._resize(screen_size(columns, rows))

    async def _resize(self, size: tuple[int, int]) -> None:
        await self._send(b"M", json.dumps({"type": "resize", "width": size[0], "height": size[1]}))

    async def _send(self, kind: bytes, text: str) -> None:
        if keys := self._keys:
            payload = text.encode(errors="replace")
            keys.write(kind + len(payload).to_bytes(4) + payload)
            with suppress(ConnectionError):
                await keys.drain()
