"""One visitor's debugger. The server starts this module, in a process group of its own."""

import json
import os
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from irdebug.app.app import DebuggerApp
from irdebug.features.lessons.library import Library
from irdebug.features.program.handouts import Handouts
from irdebug.serve.offer import Offer
from irdebug.session.kit import Session

# What Python, the screen and the history need, besides a few copies of the program's memory.
_BASE_BYTES, _COPIES = 768 << 20, 4
_NICENESS = 5  # a class of busy visitors must not starve the server


def confine(offer: Offer) -> None:
    """Limit this process and LLVM's. The system's limits back up the session's own refusals."""
    limits = {resource.RLIMIT_FSIZE: 0, resource.RLIMIT_CORE: 0}
    if memory := offer.limits["max_mem"]:
        limits[resource.RLIMIT_DATA] = _BASE_BYTES + _COPIES * memory
    for kind, most in limits.items():
        with suppress(ValueError, OverflowError):  # the limit is already lower
            resource.setrlimit(kind, (most, most))
    os.nice(_NICENESS)


def new_session(offer: Offer) -> Session:
    session = Session(sandboxed=True, ceilings=offer.limits)
    for name, path in offer.files.items():
        if path.endswith(".md"):
            session.state(Library).extra += (Path(path),)
        else:
            session.state(Handouts).paths = {**session.state(Handouts).paths, name: path}
    return session


def first_command(offer: Offer) -> str:
    """Open the first file that the teacher named, or else offer the demos and lessons."""
    name, path = next(iter(offer.files.items()), ("", ""))
    return f"lesson {name}" if path.endswith(".md") else f"demo {name}"


def _end_with(server: int) -> None:
    """A server that is killed cannot end its visitors."""
    while os.getppid() == server:
        time.sleep(1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main(server: str, offered: str) -> None:
    offer = Offer(**json.loads(offered))
    confine(offer)
    threading.Thread(target=_end_with, args=[int(server)], daemon=True).start()
    session = new_session(offer)
    DebuggerApp(session, lambda: session.perform(first_command(offer))).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
