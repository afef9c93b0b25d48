"""Listing threads, and choosing which goes next."""

from irdebug.features.threads import PANE
from irdebug.features.threads.pages import doing_words, threaded
from irdebug.interp import Machine
from irdebug.interp.threads.status import status_of
from irdebug.session.kit import Command, InputError, Reply, Session, natural
from irdebug.session.moving import give_turns


@Command("threads")
def threads(session: Session, _: str) -> Reply:
    """List the threads: where each is, and what it waits for."""
    return session.show(PANE)


@Command(
    "thread",
    "N|next|previous",
    prompts=True,
    is_step=True,
    keys={">": "next", "<": "previous"},
    pane=PANE,
    hint="thread",
    complete=lambda _: ["next", "previous"],
)
def thread(session: Session, which: str) -> str:
    """Switch to another thread.

    It takes the next step. One that waits or has ended is only shown.
    """
    machine = threaded(session)
    item = _find_thread(machine, which)
    if item != machine.item and machine.scheduler.can_run(item) and not machine.outcome:
        give_turns(session, [item])
    machine.look_at(item)
    session.moved()
    return f"thread {item} {doing_words(machine, status_of(machine, item))}"


def _find_thread(machine: Machine, text: str) -> int:
    items = machine.scheduler.items
    if by := {"next": 1, "previous": -1}.get(text):
        return (machine.shown_item + by) % len(items)
    if not text.isdecimal():
        raise InputError("Name a thread, such as: thread 1, or thread next.")
    if (item := natural(text)) not in items:
        raise InputError(f"There is no thread {item} at this step: the last is {items[-1]}.")
    return item
