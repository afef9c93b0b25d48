"""`extractvalue` and `insertvalue`."""

from irdebug.interp.machine import Machine
from irdebug.interp.registry import Handler, Site, instruction
from irdebug.interp.taint import passed_on
from irdebug.interp.values import Value


@instruction("extractvalue")
def extractvalue(site: Site) -> Handler:
    def run(machine: Machine, value: Value) -> Value:
        for index in site.instruction.indices:
            value = value[index]
        return passed_on(machine, value)

    return run


@instruction("insertvalue")
def insertvalue(site: Site) -> Handler:
    def inserted(whole: Value, path: tuple[int, ...], member: Value) -> Value:
        if not path:
            return member
        index = path[0]
        return (*whole[:index], inserted(whole[index], path[1:], member), *whole[index + 1 :])

    def run(machine: Machine, whole: Value, member: Value) -> Value:
        return inserted(whole, site.instruction.indices, passed_on(machine, member))

    return run
