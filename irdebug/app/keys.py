"""What a key does on the main screen.

Keys are handled here, one after the other, before Textual routes them by focus. So a key
always meets the state that the one before it left, however fast they come.
"""

from collections.abc import Callable

from textual import events

from irdebug.app.runner import Runner
from irdebug.app.workspace import Workspace
from irdebug.session.requests import Prompt
from irdebug.widgets.pane import Pane

_NAVIGATION: dict[str, Callable[[Pane], None]] = {
    **dict.fromkeys(["up", "k"], lambda pane: pane.move_by(-1)),
    **dict.fromkeys(["down", "j"], lambda pane: pane.move_by(1)),
    **dict.fromkeys(["left", "h"], lambda pane: pane.pan(-8)),
    **dict.fromkeys(["right", "l"], lambda pane: pane.pan(8)),
    "pageup": lambda pane: pane.move_by(-pane.page),
    "pagedown": lambda pane: pane.move_by(pane.page),
    "home": lambda pane: pane.move_by(-(1 << 60)),
    "end": lambda pane: pane.move_by(1 << 60),
    "enter": lambda pane: pane.enter(),
}


def handle_key(workspace: Workspace, runner: Runner, event: events.Key) -> bool:
    """False for a key that is left to Textual, such as Tab."""
    if workspace.prompting:
        _type(workspace, runner, event)
        return True
    key = event.character or "" if event.is_printable and event.key != "space" else event.key
    pane, session = workspace.focused_pane, workspace.session
    if key in ("escape", "ctrl+c") and _stop_work(workspace, runner):
        return True
    if bound := workspace.keymap.find(key, [*sorted(session.modes), pane.NAME, session.pane]):
        line = (
            bound.line(pane.current_row)
            if bound.command.name != "zoom"
            else f"zoom {session.zoomed or pane.NAME}"
        )
        if bound.command.needs_arguments and line == bound.command.name:
            session.request(Prompt(f"{line} ", f"{bound.command.usage}: {bound.command.summary}"))
        else:
            runner.run(line)
    elif key in _NAVIGATION:
        _NAVIGATION[key](pane)
    elif key == "ctrl+c":
        runner.run("quit")
    else:
        return False
    return True


def _stop_work(workspace: Workspace, runner: Runner) -> bool:
    cancelled = [pane.cancel_analysis() for pane in workspace.panes.values()]
    return runner.interrupt() or any(cancelled)


def _type(workspace: Workspace, runner: Runner, event: events.Key) -> None:
    console = workspace.console
    if event.key in ("enter", "escape", "ctrl+c"):
        workspace.close_console()
        if event.key == "enter":
            runner.run(console.submit())
    elif event.is_printable:
        console.insert(event.character or "")
    else:
        console.press(event.key)
        if event.key == "tab":
            workspace.foot.say("  ".join(console.offered), "dim")
