"""For a lecture: stepping by itself or by a clicker, themes, keys and pictures."""

import time
from functools import partial

from irdebug.debug import moves
from irdebug.files import path_to_write
from irdebug.session.commands import Command, split_command
from irdebug.session.kit import InputError, Lifetime, Reply, Session, State, Work
from irdebug.session.moving import describe
from irdebug.session.parts import BusyWith
from irdebug.session.requests import Bind, Screenshot, SetTheme

MODE = "clicker"
_for_presenter = partial(Command, in_lessons=False)
_PACES = (0.1, 50.0)  # steps a second, least and most


class Playback(State):
    LIFETIME = Lifetime.SESSION
    pace: float = 2.0
    playing: bool = False


def _set_pace(session: Session, pace: float) -> str:
    playback = session.state(Playback)
    playback.pace = min(max(pace, _PACES[0]), _PACES[1])
    message = f"{playback.pace:.3g} steps a second"
    if playback.playing:
        session.state(BusyWith).text = f"playing at {message}; + and - change that,"
    return message


@_for_presenter("play", "[STEPS-A-SECOND]", keys=["P"])
def play(session: Session, pace: str) -> Work[str] | str:
    """Step by itself, up to a breakpoint or the end. Again, or Escape, pauses."""
    playback = session.state(Playback)
    session.require_run()
    if pace:
        _set_pace(session, _parse_pace(pace))
    elif playback.playing:
        playback.playing = False
        return "paused"
    return _playing(session, playback)


def _parse_pace(text: str) -> float:
    try:
        if _PACES[0] <= float(text) <= _PACES[1]:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"'{text}' is not a pace from {_PACES[0]} to {_PACES[1]:.0f} steps a second.")


def _playing(session: Session, playback: Playback) -> Work[str]:
    debugger, playback.playing = session.require_run(), True
    _set_pace(session, playback.pace)
    try:
        while playback.playing:
            stopped = yield from moves.step(debugger)
            session.moved()
            if not stopped.arrived:
                return describe(session, stopped)
            yield (lambda: time.sleep(1 / playback.pace)) if session.has_screen else None
        return "paused"
    finally:
        session.moved()
        playback.playing, session.state(BusyWith).text = False, ""


@_for_presenter("faster", keys=["+"])
def faster(session: Session, _: str) -> str:
    """Double the pace of play."""
    return _set_pace(session, session.state(Playback).pace * 2)


@_for_presenter("slower", keys=["-"])
def slower(session: Session, _: str) -> str:
    """Halve the pace of play."""
    return _set_pace(session, session.state(Playback).pace / 2)


@_for_presenter("clicker", keys=["f5"])
def clicker(session: Session, _: str) -> str:
    """Let Page Down and Page Up, or → and ←, step forwards and backwards; or stop that."""
    on = MODE not in session.layout.modes
    session.layout.set_mode(MODE, on=on)
    return f"the clicker's keys {'step forwards and backwards' if on else 'scroll'}"


@_for_presenter("forward", keys=["pagedown", "right"], pane=MODE)
def forward(session: Session, _: str) -> Work[Reply]:
    """The clicker's next: a step of the lesson, or else of the run."""
    return session.perform("lesson-next" if "lesson" in session.layout.modes else "step")


@_for_presenter("backward", keys=["pageup", "left"], pane=MODE)
def backward(session: Session, _: str) -> Work[Reply]:
    """The clicker's back: a step of the lesson, or else of the run."""
    return session.perform("lesson-back" if "lesson" in session.layout.modes else "reverse-step")


@_for_presenter("theme", "[NAME]", keys=["ctrl+t"])
def theme(session: Session, name: str) -> None:
    """Choose a theme. It is remembered."""
    session.request(SetTheme(name), "theme needs the screen.")


@_for_presenter("bind", "KEY [COMMAND]", prompts=True)
def bind(session: Session, arguments: str) -> str:
    """Give a key a command: `bind f10 next`. With none, it has its own again. It is remembered.

    A key is one character, or a name such as `f10`, `space`, `pagedown` or `ctrl+g`.
    """
    key, _, line = arguments.partition(" ")
    if line.strip():
        split_command(line)
    session.request(Bind(key, line.strip()), "bind needs the screen.")
    return f"{key} runs {line}" if line else f"{key} has its own meaning again"


@_for_presenter("screenshot", "FILE", prompts=True, keys=["f12"], reaches_host=True)
def screenshot(session: Session, name: str) -> None:
    """Save the screen as FILE.svg, for slides."""
    session.request(Screenshot(path_to_write(name, ".svg")), "screenshot needs the screen.")
