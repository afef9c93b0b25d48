"""What if: changing the target, the CPU or the fusion features from the Schedule pane."""

from irdebug.backend.codegen import COMMON_TRIPLES, catalog, resolve, split_features
from irdebug.backend.target import Target
from irdebug.errors import InputError
from irdebug.features.sched import state as sched_state
from irdebug.features.sched.analysis import whatif
from irdebug.features.sched.analysis.query import schedule
from irdebug.features.sched.analysis.verdicts import fusion_features, judge
from irdebug.features.sched.replies import shown
from irdebug.features.sched.state import Place, SchedState
from irdebug.session.commands import Command
from irdebug.session.replies import Reply
from irdebug.session.requests import Choice, Choose
from irdebug.session.session import Session
from irdebug.work import Work


def _triple(session: Session) -> Work[str]:
    """The one in use, even while the CPU or a feature is wrong for it."""
    target = session.target
    gpu = target.cpu if target.cpu.startswith("gfx") and not session.module.triple else ""
    if target.triple:
        return target.triple
    return (yield from session.ask(resolve, session.module, Target(cpu=gpu))).triple


@Command("sched-try", "CHANGE...", prompts=True)
def sched_try(session: Session, words: str) -> Work[Reply]:
    """Change the target: `cpu=NAME`, `triple=NAME`, `+FEATURE`, `-FEATURE`, `fusion`, `no-fusion`.

    The target before the change is kept for `sched-versus`.
    """
    triple, target = (yield from _triple(session)), session.target
    for word in words.split() or ["nothing"]:
        target = whatif.changed(target, word, triple)
    yield from session.ask(resolve, session.module, target)  # refuses before anything changes
    state = session.state(SchedState)
    if state.view != sched_state.VERSUS or not state.earlier:
        state.earlier = (session.module, session.target)
    session.set_target(target)
    compares = bool(session.screen) and state.view != sched_state.VERSUS
    answer = shown(session, f"now {words}" + "; = compares with before" * compares)
    return answer if isinstance(answer, Reply) else (yield from answer)


@Command("sched-cpu", "[NAME]", keys=["m"], pane="sched", hint="CPU")
def sched_cpu(session: Session, name: str) -> Work[Reply | None]:
    """Choose another CPU from LLVM's list."""
    if name:
        return (yield from sched_try(session, f"cpu={name}"))
    triple = yield from _triple(session)
    cpus = (yield from session.ask(catalog, triple)).cpus
    choices = [Choice(cpu, "", f"sched-try cpu={cpu}") for cpu in cpus]
    current = cpus.index(session.target.cpu) if session.target.cpu in cpus else 0
    session.request(Choose(f"CPUs of {triple}", choices, current), _name_one(cpus))
    return None


@Command("sched-triple", "[TRIPLE]", keys=["M"], pane="sched", complete=lambda _: COMMON_TRIPLES)
def sched_triple(session: Session, triple: str) -> Work[Reply | None]:
    """Choose another target. Any triple that LLVM knows can be typed."""
    if triple:
        return (yield from sched_try(session, f"triple={triple}"))
    choices = [Choice(known, "", f"sched-try triple={known}") for known in COMMON_TRIPLES]
    session.request(Choose("Target", choices), _name_one(COMMON_TRIPLES))
    return None


@Command("sched-features", keys=["y"], pane="sched")
def sched_features(session: Session, _: str) -> Work[None]:
    """Turn one of the target's fusion features on or off."""
    triple = yield from _triple(session)
    features = yield lambda: fusion_features(triple)
    if not features:
        raise InputError(f"LLVM lists no fusion features for {triple}.")
    given = split_features(session.target.features)
    choices = [
        Choice(sign + name, text if sign == "+" else "Turn it off", f"sched-try {sign}{name}")
        for name, text in features.items()
        for sign in "+-"
        if sign + name not in given
    ]
    otherwise = f"Use sched-try with + or - before one of: {' '.join(features)}."
    session.request(Choose("Fusion features", choices), otherwise)


@Command("sched-enable", "[FEATURE]", keys=["+"], pane="sched")
def sched_enable(session: Session, feature: str) -> Work[Reply]:
    """Turn on the feature that would fuse the selected pair, or the nearest one."""
    if not feature and not session.target.fusion:
        return (yield from sched_try(session, "fusion"))
    if not feature:
        ours = yield from session.ask(schedule, *sched_state.question(session))
        session.state(SchedState).asked_thoroughly.add(ours.target.function)
        verdicts = yield from session.ask(judge, ours, True)
        offer = sched_state.offered(verdicts, sched_state.locate(session, ours))
        if not offer or not offer.features:
            raise InputError("No fusion feature would fuse another pair in this function.")
        feature = offer.features[0]
        if offer.shown:  # so that the pair is selected once it fuses
            sched_state.choose(session, Place(offer.pair.region, offer.pair.nodes[0]))
    return (yield from sched_try(session, f"+{feature.removeprefix('+')}"))


@Command("sched-fusion", keys=["-"], pane="sched", hint="fusion")
def sched_fusion(session: Session, _: str) -> Work[Reply]:
    """Turn macro-fusion off, or on again."""
    return sched_try(session, "no-fusion" if session.target.fusion else "fusion")


def _name_one(names: tuple[str, ...]) -> str:
    return f"Name one of: {' '.join(names)}."
