"""For a lecture: stepping by itself or by a clicker, themes, keys and pictures."""

import time
from dataclasses import dataclass

from irdebug.errors import InputError
from irdebug.files import path_to_write
from irdebug.session import moves
from irdebug.session.requests import Bind, Screenshot, SetTheme
from irdebug.session.session import Change, Session
from irdebug.session.table import Reply, Work, command, split_command

GROUP = "Presenting"
MODE = "clicker"
_PACES = (0.1, 50.0)  # steps a second, least and most


@dataclass
class Playback:
    lasting = True
    pace: float = 2.0
    playing: bool = False


def _set_pace(session: Session, pace: float) -> str:
    playback = session.state(Playback)
    playback.pace = min(max(pace, _PACES[0]), _PACES[1])
    message = f"{playback.pace:.3g} steps a second"
    if playback.playing:
        session.activity = f"playing at {message}; + and - change that,"
    return message


@command("play [STEPS-A-SECOND]", GROUP, keys=["P"])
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
    machine, playback.playing = session.require_run().machine, True
    _set_pace(session, playback.pace)
    try:
        while playback.playing:
            one_step = moves.forwards(session, limit=machine.steps + 1)
            if reason := (yield from moves.moving(session, one_step)):
                return reason
            yield (lambda: time.sleep(1 / playback.pace)) if session.screen else None
        return "paused"
    finally:
        playback.playing, session.activity = False, ""


@command("faster", GROUP, keys=["+"])
def faster(session: Session, _: str) -> str:
    """Double the pace of play."""
    return _set_pace(session, session.state(Playback).pace * 2)


@command("slower", GROUP, keys=["-"])
def slower(session: Session, _: str) -> str:
    """Halve the pace of play."""
    return _set_pace(session, session.state(Playback).pace / 2)


@command("clicker", GROUP, keys=["f5"])
def clicker(session: Session, _: str) -> str:
    """Let Page Down and Page Up, or → and ←, step forwards and backwards; or stop that."""
    session.modes ^= {MODE}
    session.announce(Change.LAYOUT)
    return "the clicker's keys " + (
        "step forwards and backwards" if MODE in session.modes else "scroll"
    )


@command("forward", GROUP, keys=["pagedown", "right"], pane=MODE)
def forward(session: Session, _: str) -> Work[Reply]:
    """The clicker's next: a step of the lesson, or else of the run."""
    return session.perform("lesson-next" if "lesson" in session.modes else "step")


@command("backward", GROUP, keys=["pageup", "left"], pane=MODE)
def backward(session: Session, _: str) -> Work[Reply]:
    """The clicker's back: a step of the lesson, or else of the run."""
    return session.perform("lesson-back" if "lesson" in session.modes else "reverse-step")


@command("theme [NAME]", GROUP, keys=["ctrl+t"])
def theme(session: Session, name: str) -> None:
    """Choose a theme. It is remembered."""
    session.request(SetTheme(name), "theme needs the screen.")


@command("bind KEY [COMMAND]", GROUP)
def bind(session: Session, arguments: str) -> str:
    """Give a key a command: `bind f10 next`. With none, it has its own again. It is remembered.

    A key is one character, or a name such as `f10`, `space`, `pagedown` or `ctrl+g`.
    """
    key, _, line = arguments.partition(" ")
    if line.strip():
        split_command(line)
    session.request(Bind(key, line.strip()), "bind needs the screen.")
    return f"{key} runs {line}" if line else f"{key} has its own meaning again"


@command("screenshot FILE", GROUP, keys=["f12"], reaches_host=True)
def screenshot(session: Session, name: str) -> None:
    """Save the screen as FILE.svg, for slides."""
    session.request(Screenshot(path_to_write(name, ".svg")), "screenshot needs the screen.")
