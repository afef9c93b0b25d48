"""A visit: textual-serve's relay between one browser tab and one visitor's process."""

import asyncio
import json
import os
import signal
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

from aiohttp import WSMsgType, web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from irdebug.serve.offer import Offer

_MAX_COLUMNS, _MAX_ROWS = 500, 200


def screen_size(columns: object, rows: object) -> tuple[int, int]:
    """The browser names the size, and each cell costs memory."""

    def within(size: object, usual: int, most: int) -> int:
        text = str(size)
        return max(min(int(text), most), 1) if text.isdecimal() and len(text) < 10 else usual

    return within(columns, 80, _MAX_COLUMNS), within(rows, 24, _MAX_ROWS)


class Visit(AppService):
    def __init__(self, offer: Offer, socket: web.WebSocketResponse) -> None:
        super().__init__(
            "",
            write_bytes=socket.send_bytes,
            write_str=socket.send_str,
            close=self._hang_up,
            download_manager=DownloadManager(),
        )
        self._offer, self._socket = offer, socket

    async def _hang_up(self) -> None:
        await self._socket.close()

    async def _open_app_process(self, width: int = 80, height: int = 24) -> Process:
        """Unlike textual-serve's own: with no shell, and in a group that can be ended whole."""
        environment = self._build_environment(width, height)
        environment.pop("NO_COLOR", None)  # it is about the teacher's terminal
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
        # -P keeps the server's working folder off the import path.
        command = [sys.executable, "-P", "-m", "irdebug.serve.visitor", str(os.getpid())]
        self._process = await asyncio.create_subprocess_exec(
            *command,
            json.dumps(vars(self._offer)),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=environment,
            start_new_session=True,
        )
        self._stdin = self._process.stdin
        return self._process

    async def run(self) -> None:
        try:
            await super().run()
        finally:
            await self._hang_up()  # also when the process died without a goodbye

    async def relay(self, size: tuple[int, int]) -> None:
        """Until either side leaves. Nothing of the visitor's is running afterwards."""
        try:
            await self.start(*size)
            async for message in self._socket:
                if message.type == WSMsgType.TEXT:
                    with suppress(ValueError, RecursionError):
                        await self._pass_on(json.loads(message.data))
        finally:
            await self.end()

    async def _pass_on(self, message: object) -> None:
        match message:
            case ["stdin", str(text)] if text:  # Textual takes an empty one for the end of input
                await self.send_bytes(text.encode(errors="replace"))
            case ["resize", {"width": columns, "height": rows}]:
                await self.set_terminal_size(*screen_size(columns, rows))
            case ["focus"]:
                await self.focus()
            case ["blur"]:
                await self.blur()

    async def end(self) -> None:
        """A visitor has nothing to save, so there is no need to ask a busy process nicely."""
        process, self._process = self._process, None
        if not process:
            return
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        if self._task:
            await asyncio.wait([self._task])
        await process.communicate()
