"""For each variable, the strategy that LLVM chose and the rule that explains the choice."""

from collections.abc import Iterator
from functools import cached_property

from irdebug.backend.lds import variables
from irdebug.backend.lds.markers import LoweredField, TableColumn, Trail
from irdebug.backend.lds.model import Decision
from irdebug.backend.lds.naming import listed, shown
from irdebug.backend.lds.uses import UseMap
from irdebug.ir import Global

MODULE_STRUCT = "llvm.amdgcn.module.lds"
SANITIZER = "llvm.amdgcn.sw.lds."
UNEXPLAINED = "LLVM chose this, and no rule that irdebug knows says why."


class Explainer:
    """`uses` is of the module as the lowering receives it, and `written` of the user's."""

    def __init__(self, uses: UseMap, written: UseMap, strategy: str) -> None:
        self._uses, self._written, self._asked = uses, written, strategy
        self._module = uses.module
        self._variables = variables.lds_globals(uses.module)

    def decisions(self, trail: Trail) -> Iterator[Decision]:
        members = trail.members.items()
        held = [(holder, name) for holder, names in members for name in names if holder != name]
        moved = {name for holder, name in held if holder.startswith(SANITIZER)}
        in_struct = {name for _, name in held}
        for name, variable in self._variables.items():
            if name in moved:
                strategy, reason = "sanitizer", _MOVED
            else:
                strategy, reason = self._special(variable) or self._chosen(
                    name, trail.in_functions.get(name), name in in_struct
                )
            declared = variable.align or self._module.layout.alignment(variable.type)
            # The sanitizer takes its variables away before alignments are raised.
            raised = variable if name in moved else trail.module.globals.get(name, variable)
            align = variables.alignment(trail.module, raised)
            line = self._written.module.line_of(name)
            yield Decision(name, line, self._size(name), declared, align, strategy, reason)

    def _size(self, name: str) -> int:
        return self._module.layout.size(self._variables[name].type)

    def _special(self, variable: Global) -> tuple[str, str] | None:
        """The cases in which no strategy is chosen."""
        name = variable.name
        if not self._uses.reached_by[name]:
            why = "No instruction names it"
            if functions := self._uses.functions_naming(name):
                why = f"No kernel reaches its uses in {listed(functions)}"
            return "unused", f"{why}, so it gets no bytes."
        if variables.is_barrier(variable):
            return "barrier", self._barrier_reason(name)
        if (address := variables.fixed_address(self._module, variable)) is not None:
            return "fixed", f"It already has the absolute address {address:,}, so it stays there."
        if not self._size(name):
            return "dynamic", self._dynamic_reason(name)
        if variables.has_initial_value(variable):
            why = "It has an initial value, which LDS cannot hold"
            return "unlowered", f"{why}, so it is not lowered."
        if variable.kind == "constant":
            return "unlowered", "It is a constant that nothing can ever set, so it is not lowered."
        return None

    def _barrier_reason(self, name: str) -> str:
        users = self._uses.users(name)
        if len(users) > 1:
            return f"{_reach(users)}, so this named barrier has one id in the whole module."
        return "No two kernels reach this named barrier through calls, so each numbers its own."

    def _dynamic_reason(self, name: str) -> str:
        reason = "Its size is zero, so it starts where a kernel's static LDS ends"
        if self._uses.users(name):
            return f"{reason}; functions look that address up by kernel id."
        return f"{reason}."

    def _chosen(
        self, name: str, place: LoweredField | TableColumn | None, in_struct: bool
    ) -> tuple[str, str]:
        if isinstance(place, TableColumn):
            chosen = "table"
        elif place and place.holder == MODULE_STRUCT:
            chosen = "module"
        else:
            chosen = "kernel" if in_struct else "unlowered"
        expected, reason = self._rule(name)
        return chosen, reason if chosen == expected else UNEXPLAINED

    def _rule(self, name: str) -> tuple[str, str]:
        users = self._uses.users(name)
        if not users:
            inlined = name in self._written.reached_by and self._written.users(name)
            when = "Once calls are inlined and aliases resolved, no" if inlined else "No"
            return "kernel", f"{when} kernel reaches it through a call, so {_PRIVATE}."
        if self._asked != "hybrid":
            forced = f"the {self._asked} strategy {_FORCED[self._asked]}"
            return self._asked, f"{_reach(users)}, and {forced}."
        if len(users) == 1:
            return "kernel", f"Only {_reach(users)}, so it goes in that kernel's struct."
        return self._shared_rule(name, users)

    def _shared_rule(self, name: str, users: list[str]) -> tuple[str, str]:
        root, owners = shown(self._root), self._uses.users(self._root)
        if name == self._root:
            why = "no variable is shared by more kernels, or by as many and is smaller"
            return "module", f"{_reach(users)}; {why}, so the module struct is built around it."
        if users == owners:
            why = f"the same kernels that reach {root}"
            return "module", f"{_reach(users)}, {why}, so it joins that in the module struct."
        why = f"only what has the same kernels as {root} ({listed(owners)}) joins the module struct"
        return "table", f"{_reach(users)}, but {why}, so functions look it up by kernel id."

    @cached_property
    def _root(self) -> str:
        """The variable whose users decide what the module struct holds."""

        def competes(variable: Global) -> bool:
            special = self._special(variable)
            return special is None or special[0] == "dynamic"

        candidates = (name for name, variable in self._variables.items() if competes(variable))
        return max(candidates, key=lambda n: (len(self._uses.users(n)), -self._size(n), n))


_MOVED = "The address sanitizer moved it to global memory, where it can check each access."
_PRIVATE = "each kernel that names it gets its own copy"
_FORCED = {
    "module": "puts every such variable in one struct at address 0",
    "table": "has functions look every such variable up by kernel id",
    "kernel": "puts it in that kernel's struct",
}


def _reach(users: list[str]) -> str:
    return f"{listed(users)} {'reaches' if len(users) == 1 else 'reach'} it through calls"
