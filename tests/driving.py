"""Driving a session by commands, and the screen by keys."""

import asyncio
from functools import wraps
from time import monotonic

from textual._context import active_app

from irdebug.app.app import DebuggerApp
from irdebug.backend.target import Target
from irdebug.interp.options import RunOptions
from irdebug.session.session import Session
from irdebug.session.settings import Settings
from irdebug.session.transcript import Transcript

from support import module


def session_on(text, target=None, **options):
    session = Session()
    session.open(module(text), Settings().with_(RunOptions(**options), target or Target()))
    return session


def transcript(session, *lines):
    """What `irdebug script` prints for the commands, without their echo."""
    script = Transcript(session)
    return "\n".join(printed for line in lines for printed in script.run(line))


def asynchronous(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


async def wait_for_idle(*_):
    """Replaces Textual's, which sleeps until we use no CPU: slow, and wrong on a busy machine."""
    app, loop = active_app.get(), asyncio.get_running_loop()
    patience = monotonic() + 1  # a worker may keep the screen busy for ever
    while not (app.workers and monotonic() > patience):
        await asyncio.sleep(0)
        if loop._ready:
            continue
        # Nothing is left to run, so do at once what Textual has put off to its next frame.
        if app._resize_timer:
            app._check_resize()
        elif app.screen_stack and app.screen._update_timer._active.is_set():
            app.screen._on_timer_update()
        else:
            return


class Screen:
    """`async with Screen(session) as screen:` runs the real app without a terminal."""

    def __init__(self, session, size=(140, 45), opening=None):
        self.app = DebuggerApp(session, opening)
        self._running = self.app.run_test(size=size)

    async def __aenter__(self):
        self.pilot = await self._running.__aenter__()
        await self.settle()
        return self

    async def __aexit__(self, *problem):
        return await self._running.__aexit__(*problem)

    async def settle(self):
        """Wait for commands and analyses, and for those that they set off."""
        await self.pilot.pause()
        while busy := [w for w in self.app.workers if w.group in ("command", "analysis")]:
            await asyncio.gather(*(worker.wait() for worker in busy), return_exceptions=True)
            await self.pilot.pause()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def command(self, line):
        """Type a line into the console."""
        await self.pilot.press(":")
        self.app.workspace.console.insert(line)
        await self.press("enter")

    def text(self, pane=None):
        """What is on the screen, or in one pane."""
        if pane:
            widget = self.app.workspace.panes[pane]
            strips = [widget.render_line(y) for y in range(widget.size.height)]
        else:
            strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)
