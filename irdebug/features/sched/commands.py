"""The Schedule pane: moving through regions, nodes and picks, and choosing a view."""

from collections.abc import Callable
from pathlib import Path

from irdebug.errors import InputError
from irdebug.features.sched import pages as sched_pages
from irdebug.features.sched import report, wording
from irdebug.features.sched import state as sched_state
from irdebug.features.sched.analysis.model import EDGE_KINDS, STAGES, edge_kinds
from irdebug.features.sched.analysis.query import Schedule, schedule
from irdebug.features.sched.analysis.verdicts import judge
from irdebug.features.sched.dot import dot
from irdebug.features.sched.replies import WIDTH, Answer, shown
from irdebug.features.sched.state import Place, SchedState
from irdebug.features.sched.styled import plain
from irdebug.options import natural, one_of
from irdebug.session.commands import Command
from irdebug.session.replies import Reply
from irdebug.session.requests import Choice, Choose
from irdebug.session.session import Session
from irdebug.view.rows import Row
from irdebug.work import Work


def _on_schedule(session: Session, act: Callable[[Schedule], str | None]) -> Answer:
    """Act on the current schedule and show the result. With the schedule at hand this is a quick
    command, which does not interrupt a run."""
    question = sched_state.question(session)

    def later() -> Work[Reply]:
        message = act((yield from session.ask(schedule, *question)))
        answer = shown(session, message or "")
        return answer if isinstance(answer, Reply) else (yield from answer)

    if session.answers.has(schedule, *question):
        return shown(session, act(session.answers.get(schedule, *question)) or "")
    return later()


def _place(session: Session, ours: Schedule) -> Place:
    if place := sched_state.locate(session, ours):
        return place
    raise InputError("LLVM scheduled nothing in this block. sched-region next goes on.")


def _index(word: str, current: int, count: int, noun: str) -> int:
    """From `next`, `previous` or a number that counts from 1."""
    steps = {"": 1, "next": 1, "previous": -1}
    index = current + steps[word] if word in steps else natural(word) - 1
    if not 0 <= index < count:
        edge = "last" if index >= count else "first"
        known = f"This is the {edge} {noun}." if word in steps else f"Choose from 1 to {count}."
        raise InputError(known if count else f"There is no {noun} here.")
    return index


@Command("sched", keys=["backspace"], pane="sched")
def sched(session: Session, _: str) -> Answer:
    """Show the scheduling DAG of the block under the cursor, leaving any replay."""
    state = session.state(SchedState)
    state.view, state.replay = sched_state.DAG, None
    return shown(session)


@Command(
    "sched-region",
    "[next|previous|NUMBER]",
    keys={"]": "next", "[": "previous"},
    pane="sched",
    hint="region",
)
def sched_region(session: Session, word: str) -> Answer:
    """Go to another scheduling region of this function. A call ends a region."""

    def act(ours: Schedule) -> None:
        place = sched_state.locate(session, ours)
        stages = [region.stage for region in ours.regions]
        stage = place.region.stage if place else session.state(SchedState).stage
        peers = [r for r in ours.regions if r.stage == stage or stage not in stages]
        if place:
            region = peers[_index(word, peers.index(place.region), len(peers), "region")]
        else:  # between regions, so either direction finds one
            passed = sum(min(r.lines, default=0) < session.cursor for r in peers)
            current = max(passed, 1) if word == "previous" else min(passed, len(peers) - 1) - 1
            region = peers[_index(word, current, len(peers), "region")]
        sched_state.choose(session, sched_state.start_of(region))

    return _on_schedule(session, act)


@Command("sched-stage", "[pre-ra|post-ra]", keys=["a"], pane="sched", hint="stage")
def sched_stage(session: Session, word: str) -> Answer:
    """Switch between the schedulers before and after register allocation."""

    def act(ours: Schedule) -> str:
        state, place = session.state(SchedState), sched_state.locate(session, ours)
        current = place.region.stage if place else state.stage
        stage = one_of(*STAGES)(word) if word else STAGES[1 - STAGES.index(current)]
        name = wording.STAGE_NAMES[stage]
        if all(region.stage != stage for region in ours.regions):
            raise InputError(f"On {ours.cpu}, LLVM scheduled nothing in this function {name}.")
        state.stage, state.place = stage, None
        place = sched_state.locate(session, ours)
        return name if place and place.region.stage == stage else f"this block has no region {name}"

    return _on_schedule(session, act)


@Command("sched-node", "NODE [STAGE REGION]", prompts=True)
def sched_node(session: Session, arguments: str) -> Answer:
    """Select a node by its SU number, or `exit`, and mark its IR line."""
    name, *where = arguments.split() or [""]

    def act(ours: Schedule) -> None:
        if where:
            peers = [r for r in ours.regions if r.stage == one_of(*STAGES)(where[0])]
            region = peers[_index(" ".join(where[1:]), -1, len(peers), "region")]
        else:
            region = _place(session, ours).region
        nodes = {wording.node_name(node): node for node in region.node}
        if name not in nodes:
            raise InputError(f"This region has no node '{name}'. Its last is {[*nodes][-1]}.")
        session.state(SchedState).view = sched_state.DAG
        sched_state.choose(session, Place(region, nodes[name]))

    return _on_schedule(session, act)


@Command("sched-why")
def sched_why(session: Session, _: str) -> Work[Reply]:
    """Tell all about the selected node: its edges, its pairs, and why it was picked."""
    ours = yield from session.ask(schedule, *sched_state.question(session))
    place = _place(session, ours)
    thorough = session.state(SchedState).thorough(ours)
    verdicts = yield from session.ask(judge, ours, thorough)
    width = 10_000 if session.screen else WIDTH  # the answer's own pane wraps the lines
    lines = sched_pages.node_details(ours, place, verdicts, thorough, width)
    rows = [Row(line[1:], head=line[:1], wrap=True) for line in lines]
    return Reply(title=f"Node {wording.named(place.region, place.node)}", rows=rows)


@Command(
    "sched-pick",
    "[next|previous|NUMBER]",
    keys={">": "next", "<": "previous"},
    pane="sched",
    hint="replay",
)
def sched_pick(session: Session, word: str) -> Answer:
    """Replay the scheduler's picks in this region: the ready queues, the winner, and why."""

    def act(ours: Schedule) -> str:
        state, region = session.state(SchedState), _place(session, ours).region
        current = state.pick_in(region)
        if current is None:
            current = len(region.picks) if word == "previous" else -1
        index = _index(word, current, len(region.picks), "pick")
        state.view, state.replay = sched_state.DAG, (region, index)
        sched_state.choose(session, Place(region, region.picks[index].node))
        return "> and < step through the picks; Backspace ends the replay" * bool(session.screen)

    return _on_schedule(session, act)


def _toggle_view(session: Session, view: str) -> Answer:
    state = session.state(SchedState)
    back = state.view == view and session.screen and session.pane == "sched"
    state.view = sched_state.DAG if back else view
    return shown(session)


@Command("sched-pairs", keys=["p"], pane="sched", hint="pairs")
def sched_pairs(session: Session, _: str) -> Answer:
    """List the verdict on each pair in this function: fused, could fuse, refused or lost."""
    return _toggle_view(session, sched_state.PAIRS)


@Command("sched-thorough", keys=["A"], pane="sched")
def sched_thorough(session: Session, _: str) -> Answer:
    """Ask which features fuse which pairs in this function, even though it is large."""
    session.state(SchedState).asked_thoroughly.add(sched_state.question(session)[1].function)
    return shown(session)


@Command("sched-versus", keys=["="], pane="sched", hint="versus")
def sched_versus(session: Session, _: str) -> Answer:
    """Put this block's order and assembly beside those before the last change of target.

    Before any change, the other side has fusion switched.
    """
    return _toggle_view(session, sched_state.VERSUS)


@Command("sched-cpus", keys=["P"], pane="sched", hint="table")
def sched_cpus(session: Session, _: str) -> Answer:
    """Ask each of the target's CPUs which pairs it fuses in this function."""
    return _toggle_view(session, sched_state.CPUS)


@Command("sched-hide", "[KIND...]", keys=["H"], pane="sched", complete=lambda _: EDGE_KINDS)
def sched_hide(session: Session, words: str) -> Answer:
    """Hide kinds of edge, or show them again. `none` shows all."""
    state = session.state(SchedState)
    if not words:
        choices = [
            Choice(kind, "hidden" if kind in state.hidden else "shown", f"sched-hide {kind}")
            for kind in EDGE_KINDS
        ]
        usage = f"Name kinds of edge: {', '.join(EDGE_KINDS)}."
        choices.append(Choice("none", "show every kind", "sched-hide none"))
        session.request(Choose("Hide or show a kind of edge", choices), usage)
        return Reply()
    state.hidden = frozenset() if words == "none" else state.hidden ^ edge_kinds(words)
    return shown(session)


@Command("sched-order", keys=["O"], pane="sched")
def sched_order(session: Session, _: str) -> Answer:
    """Switch the DAG's rows between the scheduled order and the order before."""
    state = session.state(SchedState)
    state.scheduled = not state.scheduled
    return shown(session)


@Command("sched-export", "FILE", prompts=True, reaches_host=True)
def sched_export(session: Session, name: str) -> Work[str]:
    """Write this region to a new FILE.dot for Graphviz, or this function to a new FILE.txt."""
    if not name.endswith((".dot", ".txt")) or "\0" in name:
        raise InputError("Give a file name that ends in .dot or .txt.")
    ours = yield from session.ask(schedule, *sched_state.question(session))
    hidden = session.state(SchedState).hidden
    if name.endswith(".dot"):
        lines = list(dot([_place(session, ours).region], hidden))
    else:
        verdicts = yield from session.ask(judge, ours, session.state(SchedState).thorough(ours))
        regions = report.regions(ours.regions, verdicts, report.Detail(WIDTH, hidden))
        lines = [plain(line) for line in (*report.heading(ours, WIDTH), *regions)]
    try:
        with Path(name).open("x", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
    except OSError as problem:
        raise InputError(f"Cannot write {name}: {problem.strerror}.") from None
    return f"wrote {name}"
