"""The screen shows the work-item that it speaks of, by the names that the source has."""

import pytest

from irdebug.work import finish

from driving import Screen, asynchronous, session_on, transcript

RACE = """
target triple = "amdgcn-amd-amdhsa"
@_ZZ1kvE4tile = addrspace(3) global [4 x i32] poison
define amdgpu_kernel void @k() {
  %me = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @_ZZ1kvE4tile, i32 %me
  store i32 %me, ptr addrspace(3) %own
  %next = getelementptr i32, ptr addrspace(3) %own, i32 1
  %seen = load i32, ptr addrspace(3) %next
  %is = icmp eq i32 %me, 0
  br i1 %is, label %wait, label %end
wait:
  call void @llvm.amdgcn.s.barrier()
  br label %end
end:
  ret void
}
define void @__clang_ocl_kern_imp_k() {
  ret void
}
"""


@pytest.fixture
def session():
    return session_on(RACE, entry="k", block=(3,))


def shown_after_enter(session, command, words):
    row = next(row for row in finish(session.perform(command)).rows if words in row.text)
    transcript(session, row.enter)
    return session.machine.shown_item


def test_enter_on_the_last_write_shows_the_writer(session):
    transcript(session, "wave 3")
    assert shown_after_enter(session, "why @_ZZ1kvE4tile[1]", "last written") == 1


def test_enter_on_a_race_shows_each_side(session):
    transcript(session, "wave 5")
    transcript(session, f"goto {session.machine.steps} 8")
    assert shown_after_enter(session, "why", "data race") == 0
    assert shown_after_enter(session, "why", "writes it here") == 1


def test_enter_on_a_barrier_warning_shows_who_waits(session):
    transcript(session, "goto end 12")
    assert shown_after_enter(session, "why", "reach this barrier") == 0


def test_restart_tells_of_earlier_choices_and_can_drop_them(session):
    assert "choices" in transcript(session, "item 2", "step", "restart")
    assert session.machine.item == 2
    assert "choices" not in transcript(session, "restart fresh")
    assert (session.machine.item, session.options.switches) == (0, {})


def test_lds_is_shown_by_its_source_name(session):
    said = transcript(session, "wave 3", "gpu lds", "gpu banks", "cell 4")
    assert "tile" in said
    assert "_ZZ" not in said


@asynchronous
async def test_another_work_items_draw_marks_no_line(session):
    transcript(session, "step 5")
    drew = session.machine.last_draw
    transcript(session, "item 2", "step 3", "item 1", "step 5")
    assert session.machine.last_draw is drew is not None
    async with Screen(session) as screen:
        assert "(drew)" not in screen.text()


def test_the_twin_of_an_opencl_kernel_is_no_entry(session):
    assert "started @k" in transcript(session, "start")
