"""Calls and returns. A call between generated functions is a call of Python's."""

from collections.abc import Callable
from typing import Any

from irdebug.interp.checks.promises import stated_in_metadata
from irdebug.interp.fast import handlers, stacks
from irdebug.interp.fast.exits import Bail, Declined, LineState
from irdebug.interp.fast.promises import breaches
from irdebug.interp.fast.variables import Ptr, Real, Variable, variable_for
from irdebug.interp.fast.writer import EMITTERS, Writer
from irdebug.interp.memory.objects import MemoryObject, Moment, new_tuple
from irdebug.interp.ops.calls import mismatch
from irdebug.ir import Function, GlobalRef, Signature


def call(w: Writer) -> None:
    here, signature = w.here, w.here.signature
    assert signature
    if "noreturn" in signature.attributes or here.opcode == "callbr":
        raise Declined
    functions = w.code.program.module.functions
    callee = functions.get(here.callee.name) if isinstance(here.callee, GlobalRef) else None
    _check_arguments(w, signature)
    if callee and callee.signature.type == signature.type:
        _check_arguments(w, callee.signature, already=signature)
    if callee and not callee.is_defined:
        _call_model(w, callee)
    else:
        _call_body(w, signature, callee)


def _check_arguments(w: Writer, signature: Signature, already: Signature | None = None) -> None:
    for index, stated in enumerate(signature.parameters):
        if stated.words and not (already and stated == already.parameters[index]):
            w.bail_if(*breaches(w.operand(index), stated))


def _result_breaches(w: Writer, result: Variable) -> list[str]:
    assert w.here.signature
    found = breaches(result, w.here.signature.result) + breaches(
        result, *stated_in_metadata(w.site)
    )
    if w.here.flags & {"fast", "ninf", "nnan"}:
        if not isinstance(result, Real):
            raise Declined
        found.append(f"{result.code} - {result.code}")
    return found


def _call_model(w: Writer, callee: Function) -> None:
    if callee.name.startswith("llvm.va_") or "extern_weak" in callee.signature.result:
        raise Declined
    handlers.model_of(w)  # raises if a library function is called with the wrong types
    if _inlined(w):
        return
    scratch = w.fresh("x")
    handlers.call_model(w, scratch)
    if w.here.name:
        if found := _result_breaches(w, scratch):
            w.emit(f"if {' or '.join(found)}: raise Finish({scratch.boxed})")
        w.assign(scratch)


def _inlined(w: Writer) -> bool:
    """An intrinsic that has a fast form has no effect, so the stepper can do it over."""

    def with_checks(w: Writer) -> None:
        EMITTERS[name](w)
        if w.here.name:
            w.bail_if(*_result_breaches(w, w.variables[w.place.pc]))

    name = w.unit.emitter_name(w.here)
    return name in EMITTERS and w.attempt(with_checks)


def _can_enter(call: Signature, callee: Function) -> bool:
    variadic = call.type.variadic or callee.signature.type.variadic
    return callee.is_defined and not (variadic or mismatch(call, callee.signature))


def _call_body(w: Writer, signature: Signature, callee: Function | None) -> None:
    if w.here.bundles or (callee and not _can_enter(signature, callee)):
        raise Declined
    arguments = [w.copyable(w.operand(index)).parts for index in range(len(w.here.operands))]
    if callee:
        target = w.unit.callable_name(callee)
    else:
        if any(parameter.byval for parameter in signature.parameters):
            raise Declined
        pointer = w.take(Ptr, len(arguments))
        w.bail_if(pointer.offset)
        target = f"{w.name_for(_finder(w, signature))}({pointer.object})"
    scratch = w.fresh("x")
    found = _result_breaches(w, scratch) if w.here.name else []
    w.record_write()
    top = stacks.pass_by_value(w, callee, arguments) if callee else stacks.top(w)
    called = f"{target}({', '.join([w.left_after, 'd - 1', top, *arguments])})"
    result = w.fresh()
    into = scratch if found else result
    w.emit(f"n, {into.parts} = {called}" if w.here.name else f"n = {called}")
    w.place = LineState(w.place.pc, -1, None)  # `n` has counted this instruction already
    if found:
        w.emit(f"if {' or '.join(found)}: finish(n, {scratch.boxed})")
        w.assign(scratch)
    elif w.here.name:
        w.define(result)


def _finder(w: Writer, signature: Signature) -> Callable[[MemoryObject], Any]:
    """From the object of a function pointer to the generated function."""
    unit, functions = w.unit, w.code.program.functions
    names: dict[MemoryObject, str] = {}

    def find(target: MemoryObject) -> Any:
        if target not in names:
            callee = functions[target]
            if not _can_enter(signature, callee) or _promises_more(callee.signature, signature):
                raise Bail
            names[target] = unit.callable_name(callee)
        return unit.namespace[names[target]]

    return find


def _promises_more(declared: Signature, call: Signature) -> bool:
    """Whether the callee asks of a clean argument what the call has not checked."""
    triples = zip(declared.type.parameters, declared.parameters, call.parameters, strict=True)
    try:
        return any(
            not set(breaches(variable_for(type_, ""), there))
            <= set(breaches(variable_for(type_, ""), here))
            for type_, there, here in triples
        )
    except Declined:
        return True


def leave(w: Writer) -> None:
    signature = w.code.function.signature
    if w.resumes or "noreturn" in signature.attributes:
        raise Declined
    values = [w.copyable(w.operand(0))] if w.here.operands else []
    for value in values:
        w.bail_if(*breaches(value, signature.result))
    allocas = w.allocas
    w.record_write()
    # Built first, since an unbound local must stop the return before it has any effect.
    returned = ", ".join([w.left_after, *(value.parts for value in values)])
    objects = [f"o{slot}" for slot in allocas.by_value + allocas.in_memory]
    if allocas.grows:
        objects.append("*s.allocas")
    if not (allocas.all or objects):
        return w.emit(f"return {returned}")
    w.emit(f"x = {returned}")
    if objects:
        w.emit(f"{w.name_for(_releaser(w))}({w.left_after}, {', '.join(objects)})")
    if in_locals := sum(allocas.all[index].size for index in allocas.in_locals):
        w.emit(f"memory.used -= {in_locals}")
    return w.emit("return x")


def _releaser(w: Writer) -> Callable[..., None]:
    unit, free, here = w.unit, w.unit.machine.memory.free, w.here

    def release(left: int, *objects: MemoryObject) -> None:
        moment = new_tuple(Moment, (unit.end - left, here))
        for owned in objects:
            free(owned, moment)

    return release
