"""The server's side of visitor.py, whose docstring has the protocol."""

import asyncio
import json
import os
import socket
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress

from irdebug.serve.offer import Offer

SIZE_BYTES = 8  # of the message that comes with each socket: the columns and the rows


class Forker:
    """Not a fork of the server, so no visitor's process has the token or another's connection."""

    _process: Process
    _arrivals: socket.socket

    def __init__(self, offer: Offer) -> None:
        self._offer = offer
        self._starting = asyncio.Lock()

    async def start(self) -> None:
        """Returns once a fork would be quick."""
        environment = os.environ | {
            "TEXTUAL_COLOR_SYSTEM": "truecolor",
            "TERM_PROGRAM": "textual",
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        environment.pop("NO_COLOR", None)  # it is about the teacher's terminal
        # -P keeps the server's working folder off the import path.
        command = [sys.executable, "-P", "-m", "irdebug.serve.visitor"]
        self._arrivals, theirs = socket.socketpair()
        self._arrivals.setblocking(False)
        with theirs:
            self._process = await asyncio.create_subprocess_exec(
                *command,
                json.dumps(vars(self._offer)),
                stdin=theirs.fileno(),
                stdout=DEVNULL,
                stderr=PIPE,  # it may not write to a file, which ours might be
                env=environment,
                start_new_session=True,
            )
        self._errors = asyncio.create_task(self._pass_on_errors())
        await asyncio.get_running_loop().sock_recv(self._arrivals, 1)

    async def _pass_on_errors(self) -> None:
        errors = self._process.stderr
        while errors and (data := await errors.read(1 << 16)):
            print(data.decode(errors="replace"), end="", file=sys.stderr, flush=True)

    async def fork(self, size: tuple[int, int]) -> socket.socket:
        """The channel to a new visitor's process."""
        async with self._starting:
            if self._process.returncode is not None:  # killed, as when memory runs out
                await self.stop()
                await self.start()
        ours, theirs = socket.socketpair()
        with theirs, suppress(OSError):  # then ours is at its end at once
            socket.send_fds(self._arrivals, [b"%3d %4d" % size], [theirs.fileno()])
        return ours

    async def stop(self) -> None:
        self._arrivals.close()  # it ends when its input does
        await self._process.wait()
        await self._errors
