"""Stepping a kernel launch and looking at it. Each command loads the GPU code when it runs."""

from irdebug.debug.expressions import find_cell
from irdebug.errors import InputError
from irdebug.ir.names import local_name
from irdebug.options import natural, one_of
from irdebug.session import naming
from irdebug.session.commands import Command
from irdebug.session.moving import move
from irdebug.session.replies import Reply
from irdebug.session.session import Session
from irdebug.session.state import Change
from irdebug.text import suggestion
from irdebug.view.rows import Row, plain_text
from irdebug.work import Work

PANE = "gpu"
VIEWS = {"items": "Work-items", "value": "Value", "lds": "Live LDS", "banks": "Banks"}
_TURNS = {"next": 1, "previous": -1}
_COLUMNS = 100  # of a view that is printed


@Command("wave", "[COUNT]", is_step=True, keys=["a"], pane=PANE, hint="wave")
@move
def wave(session: Session, count: str) -> Work[str]:
    """Execute one instruction in all lanes of the wave.

    Where lanes have diverged, those furthest behind go first, until they meet again.
    """
    from irdebug.features.kernels import state as gpu

    return gpu.step_wave(session, natural(count or "1"))


@Command("reverse-wave", keys=["A"], pane=PANE)
@move
def reverse_wave(session: Session, _: str) -> Work[str]:
    """Undo one step of a wave."""
    from irdebug.features.kernels import state as gpu

    return gpu.step_wave_back(session)


@Command("barrier", "[COUNT]", is_step=True, keys=["p"], pane=PANE, hint="barrier")
@move
def barrier(session: Session, count: str) -> Work[str]:
    """Run until the whole work-group has reached its next barrier."""
    from irdebug.features.kernels import state as gpu

    return gpu.to_barrier(session, natural(count or "1"))


@Command("reverse-barrier", keys=["P"], pane=PANE)
@move
def reverse_barrier(session: Session, _: str) -> Work[str]:
    """Go back to the last barrier, or to the start of the work-group."""
    from irdebug.features.kernels import state as gpu

    return gpu.back_to_barrier(session)


@Command(
    "item",
    "WHICH [of GROUP]",
    prompts=True,
    keys={">": "next", "<": "previous", "}": "next-wave"},
    pane=PANE,
    hint="item",
    complete=lambda _: ["next", "previous", "next-wave"],
)
@move
def item(session: Session, which: str) -> Work[str]:
    """Switch to another work-item: `item 5`, `item 3,1`, `item 5 of 2` or `item next`.

    It takes the next step. One that waits at a barrier or has returned is only shown.
    For one of another work-group, the run goes forwards or back to when that group runs.
    """
    from irdebug.features.kernels import state as gpu

    return gpu.go_to_item(session, gpu.find_item(gpu.launch_of(session), which))


@Command(
    "gpu",
    "[items|value|lds|banks]",
    keys={"]": "next", "[": "previous"},
    pane=PANE,
    hint="view",
    complete=lambda _: VIEWS,
)
def show(session: Session, view: str) -> Reply | None:
    """Show where each work-item is, a value in each, the live map of LDS, or bank conflicts."""
    from irdebug.features.kernels import items as gpu_items
    from irdebug.features.kernels import state as gpu

    state, names = session.state(gpu.GpuState), list(VIEWS)
    if view in _TURNS:
        view = names[(names.index(state.view) + _TURNS[view]) % len(names)]
    state.view = one_of(*VIEWS)(view or state.view)
    session.show(PANE)
    session.announce(Change.VIEW)
    if session.screen:
        return None
    title = gpu_items.describe_launch(gpu.launch_of(session))
    return Reply(title=title, rows=_printed(session, state.view))


def _printed(session: Session, view: str) -> list[Row]:
    from irdebug.features.kernels import items as gpu_items
    from irdebug.features.kernels import lds as gpu_lds
    from irdebug.features.kernels import state as gpu

    launch = gpu.launch_of(session)
    if view == "banks":
        return session.state(gpu_lds.BankSummary).rows(launch)
    if view == "lds":
        cells = gpu_lds.LiveMap(launch, _COLUMNS).rows
        return [*cells, gpu_lds.legend(launch), *gpu_lds.last_access_rows(launch)]
    table = gpu_items.Table()
    if view == "items":
        gpu_items.add_grid(table, launch, _COLUMNS)
    elif subject := gpu_items.chosen_value(session, launch):
        gpu_items.add_values(table, session, launch, subject, _COLUMNS)
    else:
        raise InputError("Nothing here has a value yet. Step on, or name one: lanes %x.")
    return table.rows


@Command("lanes", "[VALUE]", complete=naming.values)
def lanes(session: Session, name: str) -> Reply | None:
    """Show one value in every work-item of the group: `lanes %sum`.

    The pane then keeps to that value. With none, it follows the cursor.
    """
    from irdebug.features.kernels import state as gpu

    gpu.launch_of(session)
    state, frame = session.state(gpu.GpuState), session.frame
    if name and frame:
        name, function = local_name(name) if name[0] == "%" else name, frame.code.function
        if name not in frame.code.slots:
            raise InputError(f"@{function.name} has no {name}.{suggestion(name, frame.code.slots)}")
        state.value = (function, name)
    else:
        state.value = None
    return show(session, "value")


@Command("cell", "PLACE", prompts=True, complete=naming.values)
def cell(session: Session, where: str) -> str:
    """Say what a cell of LDS holds and who wrote it last: `cell @tile[3]`, or by its offset."""
    from irdebug.features.kernels import lds as gpu_lds
    from irdebug.features.kernels import state as gpu
    from irdebug.gpu import lds

    launch = gpu.launch_of(session)
    if where[:1].isdigit():
        offset = natural(where)
    else:
        target, at, _ = find_cell(launch, session.frame, where)
        if target not in launch.lds.objects:
            raise InputError(f"{where} is not in this kernel's LDS.")
        offset = lds.offset_of(target) + at
    session.state(gpu.GpuState).cell = offset
    if session.screen:
        show(session, "lds")
        return ""
    return plain_text(gpu_lds.cell_row(launch, offset, session.radix).spans)
