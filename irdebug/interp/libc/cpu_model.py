"""What `__builtin_cpu_supports` and the resolvers of `target_clones` ask of their runtime."""

from irdebug.interp import processor
from irdebug.interp.registry import VariableModel, external, returning, variable_matcher

_VARIABLES = processor.builtin_variables()

external("__cpu_indicator_init")(returning(None))


@variable_matcher
def _features(name: str) -> VariableModel | None:
    if not (data := _VARIABLES.get(name)):
        return None
    return VariableModel(lambda _: len(data), lambda _, target: target.write_bytes(0, data))
