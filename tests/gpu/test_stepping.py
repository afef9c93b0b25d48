"""A launch under the debugger's commands, and its pane."""

import re

import pytest

from irdebug.backend.target import Target
from irdebug.debug import runs
from irdebug.errors import InputError
from irdebug.features.program.demos import Demo
from irdebug.gpu import banks
from irdebug.gpu.shape import Shape
from irdebug.gpu.touches import Touch
from irdebug.interp.export import export_buffers
from irdebug.interp.options import RunOptions
from irdebug.ir.model import Instruction
from irdebug.ir.types import I32
from irdebug.session.session import Session

from driving import Screen, asynchronous, session_on, transcript
from support import cli

MIRROR = """
    target triple = "amdgcn-amd-amdhsa"
    @tile = addrspace(3) global [5 x i32] poison
    define amdgpu_kernel void @k(ptr addrspace(1) %out) {
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %group = call i32 @llvm.amdgcn.workgroup.id.x()
      %value = call i32 @square(i32 %id)
      %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
      store i32 %value, ptr addrspace(3) %mine
      call void @llvm.amdgcn.s.barrier()
      %other = sub i32 3, %id
      %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
      %got = load i32, ptr addrspace(3) %theirs
      %to = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %group, i32 %id
      store i32 %got, ptr addrspace(1) %to
      ret void
    }
    define i32 @square(i32 %x) {
      %y = mul i32 %x, %x
      ret i32 %y
    }
"""


def mirror():
    return session_on(MIRROR, entry="k", arguments=("i32*8",), grid=(2,), block=(4,))


def demo(name):
    session, found = Session(), Demo(name)
    found.open_in(session, found.load())
    return session


def place(session):
    return session.machine.thread.label, session.cursor


def test_the_grid_shows_where_each_work_item_is():
    session = mirror()
    transcript(session, "step 8", "step 3")
    grid = transcript(session, "gpu")
    assert "▶0  B c a a" in grid
    assert "B    1 waiting at the barrier on line 9" in grid
    assert "a    2 at line 4" in grid


def test_a_chosen_work_item_takes_the_next_steps_in_every_replay():
    session = mirror()
    transcript(session, "step", "item 2", "step 2")
    assert place(session) == ("work-item 2 of group 0", 6)
    transcript(session, "continue", "goto 3")
    assert place(session) == ("work-item 2 of group 0", 6)
    again = runs.start(session.module, session.options)
    again.run(3)
    assert again.thread.label == "work-item 2 of group 0"


def test_a_saved_session_keeps_the_choices(tmp_path):
    source = tmp_path / "mirror.ll"
    source.write_text(MIRROR)
    script = f"wave 2\nitem 2\nstep\nsave {tmp_path}/kept\n".encode()
    cli("script", source, "--block", "4", "--arg", "i32*4", stdin=script)
    done = cli("script", tmp_path / "kept.irdebug", stdin=b"step\n")
    assert "step 10, work-item 2, @square" in done.stdout


def test_a_new_choice_replaces_the_later_ones():
    session = mirror()
    transcript(session, "step 2", "item 2", "continue", "goto 1", "item 3", "step 2")
    assert (session.options.switches, place(session)[0]) == ({1: 3}, "work-item 3 of group 0")
    assert session.debugger.explored.steps == 3


def test_next_and_finish_keep_to_the_work_item():
    session = mirror()
    transcript(session, "item 1", "step 3", "finish")
    assert place(session) == ("work-item 1 of group 0", 7)
    transcript(session, "next 3")
    assert place(session) == ("work-item 1 of group 0", 10)
    assert "%value = i32 1" in transcript(session, "print %value")
    assert "0 1 4 9" in transcript(session, "lanes %value")


def test_one_that_waits_can_be_looked_at_and_asked_about():
    session = mirror()
    transcript(session, "item 3", "step 8")
    assert "waits at the barrier on line 9" in transcript(session, "item 3")
    assert "by work-item 3" in transcript(session, "why %mine")
    assert "%value = i32 9" in transcript(session, "print %value")
    transcript(session, "step")
    assert place(session) == ("work-item 0 of group 0", 5)


def test_another_group_is_reached_in_either_direction():
    session = mirror()
    transcript(session, "item 2 of 1")
    assert place(session) == ("work-item 2 of group 1", 4)
    assert "·····" in transcript(session, "gpu lds")
    assert "has returned" in transcript(session, "item 1 of 0")
    assert "%got = i32 4" in transcript(session, "print %got")


def test_barrier_by_barrier_and_back():
    session = mirror()
    assert "group 0 has just passed barrier 1" in transcript(session, "barrier")
    assert "group 1 has just passed barrier 1" in transcript(session, "barrier")
    assert "at the start of group 1" in transcript(session, "reverse-barrier")
    assert "group 0 has just passed barrier 1" in transcript(session, "reverse-barrier")
    assert "@k finished" in transcript(session, "barrier 5")
    assert export_buffers(session.machine)["0"] == [9, 4, 1, 0] * 2


def test_a_breakpoint_stops_each_work_item_in_both_directions():
    session = mirror()
    transcript(session, "break 10")
    for command, item in [("c", 0), ("c", 1), ("barrier", 2), ("rc", 1), ("rc", 0)]:
        transcript(session, command)
        assert place(session) == (f"work-item {item} of group 0", 10)


def test_why_crosses_to_the_work_item_that_wrote_the_cell():
    session = mirror()
    answer = transcript(session, "item 1 of 1", "barrier", "step 3", "why %got")
    assert re.search(r"@tile\[2\] was last written here +by work-item 2 of group 1", answer)
    assert "%value was 4" in answer


def test_why_follows_a_phi_back_past_the_steps_of_other_lanes():
    text = """
        define amdgpu_kernel void @k() {
        entry:
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %odd = trunc i32 %id to i1
          br i1 %odd, label %detour, label %join
        detour:
          br label %join
        join:
          %way = phi i32 [ 1, %entry ], [ 2, %detour ]
          ret void
        }
    """
    session = session_on(text, entry="k", block=(4,))
    assert "came from %entry" in transcript(session, "wave 5", "item 2", "why %way")
    assert "came from %detour" in transcript(session, "item 1", "why %way")


def test_the_live_map_and_the_last_writer():
    session = mirror()
    assert "wwwW·" in transcript(session, "wave 7", "gpu lds")
    assert "▒▒▒R·" in transcript(session, "wave", "step 3", "gpu lds")
    cell = transcript(session, "cell @tile[2]")
    assert "@tile[2] = 4, in bank 2, last written by work-item 2 of group 0 at line 8" in cell
    assert "unwritten" in transcript(session, "cell 16")


def test_a_wave_can_be_undone():
    session = mirror()
    transcript(session, "wave 3", "reverse-wave")
    assert (session.machine.steps, session.cursor) == (8, 6)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_diverged_lanes_meet_again(compiled, level):
    session = Session()
    options = RunOptions("uneven", ("i32*16",), block=(4,))
    session.open(compiled("kernels.hip", level), options, Target())
    lanes = []
    while not session.machine.group.barriers_passed:
        lanes.append(int(re.search(r"with (\d) of", session.execute("wave").message)[1]))
    assert (lanes[0], min(lanes), lanes[-1]) == (4, 1, 4)


def test_lockstep_hides_the_wrong_result_but_not_the_race():
    session = demo("kernel_race")
    transcript(session, "wave 99", "wave 99")
    assert [kind for kind, _ in session.machine.findings] == ["data-race"]
    assert export_buffers(session.machine)["1"] == [*range(63), 31]


def test_a_column_conflicts_unless_the_tile_is_padded():
    summary = transcript(demo("kernel_banks"), "barrier 2", "gpu banks")
    assert "reads @transpose.plain: 32-way bank conflict" in summary
    assert "reads @transpose.padded: no bank conflict" in summary
    assert "writes @transpose.plain: no bank conflict" in summary


@pytest.mark.parametrize(
    ("stride", "size", "flags", "ways"),
    [
        (4, 4, (), 1),
        (0, 4, (), 1),
        (0, 4, ("monotonic",), 32),
        (1, 1, (), 1),
        (8, 4, (), 2),
        (8, 8, (), 1),
        (16, 16, (), 1),
        (64, 4, (), 16),
        (128, 16, (), 8),
    ],
)
def test_the_bank_model(stride, size, flags, ways):
    load = Instruction("load", I32, flags=frozenset(flags))
    touches = [Touch(lane, lane, load, lane * stride, size, False) for lane in range(64)]
    [access] = banks.wave_accesses(Shape((1, 1, 1), (64, 1, 1), 1, 64), touches)
    assert access.ways == ways


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("item 4", "no work-item 4"),
        ("item 1,1", "no work-item 1,1"),
        ("item 0 of 2", "no work-group 2"),
        ("item some", "Name a work-item"),
        ("lanes %valeu", "Did you mean %value"),
        ("cell %out", "not in this kernel's LDS"),
        ("reverse-wave", "No step of a wave"),
        ("gpu sideways", "items"),
    ],
)
def test_mistakes_are_named(line, words):
    with pytest.raises(InputError, match=words):
        mirror().execute(line)


@pytest.mark.parametrize("line", ["wave", "barrier", "item 1", "lanes", "gpu", "cell 0"])
def test_the_commands_need_a_launch(line):
    with pytest.raises(InputError, match="No kernel is running"):
        session_on(MIRROR, entry="square", arguments=("2",)).execute(line)


@asynchronous
async def test_the_pane_by_keys():
    session = demo("kernel_matmul")
    async with Screen(session) as screen:
        await screen.press("a", "greater_than_sign")
        assert "work-item (1,0) (wave 0, lane 1)" in screen.text("gpu")
        assert "16 values in 64 work-items" in screen.text("gpu")
        await screen.press("p", "right_square_bracket", "right_square_bracket")
        assert "wwwwwwwwwwwwwwww" in screen.text("gpu")
        await screen.command("cell @matmul.left[2][3]")
        assert "= 67.0, in bank 3, last written by work-item (3,2)" in screen.text("gpu")
        await screen.press("9", "right", "down", "enter")
        assert "@matmul.left[3][4] was last written here" in screen.text("answer")
        await screen.press("escape", "p", "right_square_bracket")
        assert "reads @matmul.right: no bank conflict" in screen.text("gpu")
        await screen.press("P", "P")
        assert session.machine.steps == 0
