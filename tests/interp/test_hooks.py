"""What a checker can count on, and that nothing can redefine an instruction."""

import pytest

from irdebug.gpu.startup import register_builtins
from irdebug.interp import registry
from irdebug.interp.machine import FOREVER
from irdebug.interp.options import RunOptions
from irdebug.interp.startup import start
from irdebug.interp.stops import Aborted, Kind

from support import module

COUNTING = """
    @step = constant i32 1
    @total = global i32 0
    define i32 @main() {
    entry:
      %own = alloca [2 x i32]
      br label %loop
    loop:
      %by = load i32, ptr @step
      %old = load i32, ptr @total
      %new = add i32 %old, %by
      store i32 %new, ptr %own
      store i32 %new, ptr @total
      fence release
      %again = icmp ne i32 %new, 2000
      br i1 %again, label %loop, label %done
    done:
      ret i32 0
    }"""


class Log:
    """A checker that keeps all that it hears."""

    def __init__(self, machine):
        self.machine, self.heard = machine, []
        machine.hooks.read.append(self.access)
        machine.hooks.write.append(self.access)
        machine.hooks.fence.append(self.heard.append)
        machine.hooks.rewound.append(self)

    def access(self, instruction, target, offset, size):
        assert instruction is self.machine.instruction
        self.heard.append((self.machine.steps, instruction.opcode, target.name, offset, size))

    def save(self):
        return len(self.heard)

    def load(self, saved):
        del self.heard[saved:]


def counting(*, fast):
    machine = start(module(COUNTING), RunOptions())
    machine.fast_after = 0 if fast else FOREVER
    return machine


def test_both_tiers_tell_of_the_same_accesses_to_shared_memory():
    slow, fast = Log(counting(fast=False)), Log(counting(fast=True))
    slow.machine.run()
    fast.machine.run()
    first_round = [(4, "load", "@total", 0, 4), (7, "store", "@total", 0, 4), {"release"}]
    assert slow.heard[:3] == first_round
    assert fast.heard == slow.heard
    assert fast.machine.tier.steps > 0.9 * fast.machine.steps


def test_going_back_rewinds_a_checker():
    log = Log(machine := counting(fast=True))
    machine.run(100)
    snapshot, before = machine.snapshot(), log.heard.copy()
    machine.run()
    assert log.heard != before
    machine.restore(snapshot)
    assert log.heard == before


@pytest.mark.parametrize("fast", [False, True])
def test_a_checker_can_look_at_a_finished_write_and_end_the_run(fast):
    machine = counting(fast=fast)

    def check():
        if machine.program.objects["total"].read_bytes(0, 4) == (1500).to_bytes(4, "little"):
            raise Aborted(Kind.TRAP, "far enough")

    machine.hooks.write.append(lambda *_: setattr(machine, "due", 0))
    machine.hooks.after_step.append(check)
    machine.run()
    assert (machine.outcome.error.message, machine.steps) == ("far enough", 7 + 8 * 1499)


def test_each_listener_hears_every_named_result():
    machine, first, second = counting(fast=True), [], []
    machine.hooks.result.append(lambda instruction, _: first.append(instruction.name))
    machine.hooks.result.append(lambda _, value: second.append(value))
    machine.run()
    assert (first.count("%new"), second[-2:]) == (2000, [2000, 0])


@pytest.mark.parametrize("opcode", ["addrspacecast", "fence"])
def test_the_gpu_leaves_an_instruction_as_it_is(opcode):
    register_builtins()
    assert registry.find_instruction(opcode).__module__.startswith("irdebug.interp.ops.")


@pytest.mark.parametrize(
    ("define", "find", "name"),
    [
        (registry.instruction, registry.find_instruction, "fence"),
        (registry.external, registry.find_external, "malloc"),
    ],
)
def test_a_second_definition_is_refused(define, find, name):
    first = find(name)
    with pytest.raises(ValueError, match=f"{name} is defined twice"):
        define(name)(registry.returning(None))
    assert find(name) is first
