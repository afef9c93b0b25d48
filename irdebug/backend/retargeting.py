"""Changing one part of a target, so that the whole stays one that LLVM knows."""

from dataclasses import replace

from irdebug.backend.codegen import (
    COMMON_TRIPLES,
    catalog,
    family,
    refuse_unknown,
    split_features,
    triple_of,
)
from irdebug.backend.target import Target
from irdebug.ir.module import Module


def settle(module: Module, old: Target, new: Target) -> Target:
    """What was just chosen wins, so the parts can be chosen in any order.

    A new triple drops the CPU and features that it lacks, and a CPU or feature of another
    architecture brings its triple along. Raises InputError if LLVM knows no such thing.
    """
    cpu = new.cpu if new.cpu != old.cpu else ""
    features = [f for f in split_features(new.features) if f not in split_features(old.features)]
    triple = triple_of(module, new)
    if new.triple == old.triple and not _has(triple, cpu, features):
        triple = next((other for other in COMMON_TRIPLES if _has(other, cpu, features)), triple)
        new = replace(new, triple="" if family(triple) == family(module.triple) else triple)
    refuse_unknown(triple, cpu, features)
    if not _has(triple, new.cpu, []):
        new = replace(new, cpu="")
    if not _has(triple, "", given := split_features(new.features)):
        new = replace(new, features=",".join(f for f in given if _has(triple, "", [f])))
    return new


def _has(triple: str, cpu: str, features: list[str]) -> bool:
    known = catalog(triple)
    return cpu in ("", *known.cpus) and all(word[1:] in known.features for word in features)
