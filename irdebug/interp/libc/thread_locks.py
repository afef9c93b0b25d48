"""Mutexes, spin locks and read-write locks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from irdebug.interp import Machine, Pointer, UndefinedBehavior
from irdebug.interp.frames import Resume
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.errors import Errno, error_number
from irdebug.interp.libc.platforms import is_apple
from irdebug.interp.libc.thread_words import Words, initialise, misuse, read_time
from irdebug.interp.threads.process import block, blocks, waiters, wake
from irdebug.interp.threads.spinning import poll
from irdebug.interp.threads.waits import Wait, WaitKind

NORMAL, RECURSIVE, ERRORCHECK = range(3)  # as in glibc's pthread.h
# macOS numbers those two the other way round, and its initialisers put a mark in the first word.
_APPLE_TYPES = {1: ERRORCHECK, 2: RECURSIVE}
_APPLE_MARKS = {0x32AAABA1: ERRORCHECK, 0x32AAABA2: RECURSIVE}  # from pthread/pthread_impl.h
_COUNT, _OWNER = 1, 2
_WRITER, _READERS = 1, 2


def wait_for(
    words: Words,
    kind: WaitKind,
    until: Pointer | None,
    holders: Callable[[], Sequence[int]] = tuple,
    woken: Resume | None = None,
    expired: Resume | None = None,
) -> int:
    """Returns only with an error. Unless `woken` says otherwise, a woken thread tries again.

    `until` points at a timespec. All clocks read the same, so it needs no clock.
    """
    machine, deadline = words.machine, None
    if until and (deadline := read_time(machine, until)) is None:
        return Errno.EINVAL
    expired = expired or partial(error_number, machine, Errno.ETIMEDOUT)
    return block(machine, Wait(kind, words.place, holders, woken, deadline, expired))


# Mutexes


def _mutex_words(machine: Machine) -> int:
    """The last is the type: its place is fixed by the initialisers in glibc's struct_mutex.h."""
    return 5 if machine.layout.pointer_bits() == 64 else 4


class Mutex(Words):
    def __init__(self, machine: Machine, address: Pointer) -> None:
        super().__init__(machine, address, _mutex_words(machine), "mutex")
        self.type = _APPLE_MARKS.get(self[0]) or self[_mutex_words(machine) - 1]

    def try_lock(self) -> bool:
        own = self.machine.item + 1
        poll(self.machine, *self.place[:2])
        if self[_OWNER] and not (self[_OWNER] == own and self.type == RECURSIVE):
            return False
        self[_COUNT], self[_OWNER] = self[_COUNT] + 1, own
        self.acquire()
        return True

    def lock(self, until: Pointer | None = None, result: int = 0) -> int:
        if self.try_lock():
            return result
        if self.type == ERRORCHECK and self[_OWNER] == self.machine.item + 1:
            return error_number(self.machine, Errno.EDEADLK)
        again = partial(lock_mutex, self.machine, Pointer(*self.place[:2]), until, result)
        return wait_for(self, WaitKind.MUTEX, until, partial(self.holder, _OWNER), again)

    def unlock(self, action: str = "unlock of") -> int:
        if self[_OWNER] != self.machine.item + 1:
            if self.type in (RECURSIVE, ERRORCHECK):
                return Errno.EPERM
            raise misuse(f"{action} the mutex {self.name}, which {self.label(_OWNER)} holds")
        self[_COUNT] = max(self[_COUNT] - 1, 0)
        if not self[_COUNT]:
            self[_OWNER] = 0
            self.release()
            wake(self.machine, waiters(self.machine, self.place))
        return 0


def make_mutex(machine: Machine, address: Pointer, type_: int) -> int:
    return initialise(machine, address, *[0] * (_mutex_words(machine) - 1), type_)


def _always_succeeds(machine: Machine) -> bool:
    """Old saved sessions count on it."""
    return machine.options.first_release and not machine.program.starts_threads


def lock_mutex(machine: Machine, address: Pointer, until: Pointer | None, result: int = 0) -> int:
    return Mutex(machine, address).lock(until, result)


@c_function("int pthread_mutex_init(ptr, ptr)")
def mutex_init(machine: Machine, address: Pointer, attributes: Pointer) -> int:
    type_ = NORMAL if attributes.is_null else Words(machine, attributes, 1, "attribute object")[0]
    if is_apple(machine):
        type_ = _APPLE_TYPES.get(type_, type_)
    return make_mutex(machine, address, type_)


@c_function("int pthread_mutex_destroy(ptr)")
def mutex_destroy(machine: Machine, address: Pointer) -> int:
    mutex = Mutex(machine, address)
    if mutex[_OWNER]:
        raise misuse(f"the mutex {mutex.name} is destroyed while {mutex.label(_OWNER)} holds it")
    return mutex.destroy()


@c_function("int pthread_mutex_lock(ptr)")
@c_function("int pthread_mutex_timedlock(ptr, ptr)")
@blocks
def mutex_lock(machine: Machine, address: Pointer, time: Pointer | None = None) -> int:
    if _always_succeeds(machine):
        with suppress(UndefinedBehavior):
            Mutex(machine, address).try_lock()
        return 0
    return lock_mutex(machine, address, time)


@c_function("int pthread_mutex_clocklock(ptr, int, ptr)")
@blocks
def mutex_clocklock(machine: Machine, address: Pointer, _clock: int, time: Pointer) -> int:
    return lock_mutex(machine, address, time)


@c_function("int pthread_mutex_trylock(ptr)")
def mutex_trylock(machine: Machine, address: Pointer) -> int:
    return 0 if Mutex(machine, address).try_lock() else Errno.EBUSY


@c_function("int pthread_mutex_unlock(ptr)")
def mutex_unlock(machine: Machine, address: Pointer) -> int:
    if _always_succeeds(machine):
        with suppress(UndefinedBehavior):
            Mutex(machine, address).unlock()
        return 0
    return Mutex(machine, address).unlock()


# Spin locks. The one word is the owner.


@c_function("int pthread_spin_init(ptr)")
def spin_init(machine: Machine, address: Pointer) -> int:
    return initialise(machine, address, 0)


@c_function("int pthread_spin_trylock(ptr)")
def spin_trylock(machine: Machine, address: Pointer) -> int:
    lock = Words(machine, address, 1, "spin lock")
    poll(machine, *lock.place[:2])
    if lock[0]:
        return Errno.EBUSY
    lock[0] = machine.item + 1
    lock.acquire()
    return 0


@c_function("int pthread_spin_lock(ptr)")
def spin_lock(machine: Machine, address: Pointer) -> int:
    lock = Words(machine, address, 1, "spin lock")
    busy = spin_trylock(machine, address)
    return busy and wait_for(lock, WaitKind.MUTEX, None, partial(lock.holder, 0))


@c_function("int pthread_spin_unlock(ptr)")
def spin_unlock(machine: Machine, address: Pointer) -> int:
    lock = Words(machine, address, 1, "spin lock")
    if lock[0] != machine.item + 1:
        raise misuse(f"unlock of the spin lock {lock.name}, which {lock.label(0)} holds")
    lock[0] = 0
    lock.release()
    wake(machine, waiters(machine, lock.place))
    return 0


@c_function("int pthread_spin_destroy(ptr)")
def spin_destroy(machine: Machine, address: Pointer) -> int:
    lock = Words(machine, address, 1, "spin lock")
    if lock[0]:
        raise misuse(f"the spin lock {lock.name} is destroyed while {lock.label(0)} holds it")
    return lock.destroy()


class ReadWriteLock(Words):
    """It prefers readers, as glibc's does. Readers follow writers, but not each other."""

    def __init__(self, machine: Machine, address: Pointer) -> None:
        super().__init__(machine, address, 3, "read-write lock")
        self._key = f"readers {self.place.object.id} {self.place.offset}"

    @property
    def readers(self) -> tuple[int, ...]:
        return self.machine.library.get(self._key, ()) if self[_READERS] else ()

    def _set_readers(self, readers: tuple[int, ...]) -> None:
        self[_READERS], self.machine.library[self._key] = len(readers), readers
        if not readers:
            del self.machine.library[self._key]

    def holders(self) -> list[int]:
        return self.holder(_WRITER) or sorted(set(self.readers))

    def try_lock(self, *, write: bool) -> bool:
        poll(self.machine, *self.place[:2])
        if self[_WRITER] or (write and self[_READERS]):
            return False
        self.acquire(_WRITER)
        if write:
            self.acquire(_READERS)
            self[_WRITER] = self.machine.item + 1
        else:
            self._set_readers((*self.readers, self.machine.item))
        return True

    def lock(self, until: Pointer | None, *, write: bool) -> int:
        if self.try_lock(write=write):
            return 0
        kind = WaitKind.WRITE_LOCK if write else WaitKind.READ_LOCK
        if self[_WRITER] == self.machine.item + 1:
            return error_number(self.machine, Errno.EDEADLK)
        return wait_for(self, kind, until, self.holders)

    def unlock(self) -> int:
        item, readers = self.machine.item, list(self.readers)
        if self[_WRITER] == item + 1:
            self[_WRITER] = 0
            self.release(_WRITER)
        elif item in readers:
            readers.remove(item)
            self._set_readers(tuple(readers))
            self.release(_READERS)
        else:
            raise misuse(f"unlock of the read-write lock {self.name} by one that does not hold it")
        if not readers:
            wake(self.machine, waiters(self.machine, self.place))
        return 0


def _define_locking(name: str, *, write: bool) -> None:
    @c_function(f"int pthread_rwlock_{name}(ptr)")
    @c_function(f"int pthread_rwlock_timed{name}(ptr, ptr)")
    @blocks
    def lock(machine: Machine, address: Pointer, time: Pointer | None = None) -> int:
        return ReadWriteLock(machine, address).lock(time, write=write)

    @c_function(f"int pthread_rwlock_clock{name}(ptr, int, ptr)")
    @blocks
    def clock_lock(machine: Machine, address: Pointer, _clock: int, time: Pointer) -> int:
        return ReadWriteLock(machine, address).lock(time, write=write)

    @c_function(f"int pthread_rwlock_try{name}(ptr)")
    def try_lock(machine: Machine, address: Pointer) -> int:
        return 0 if ReadWriteLock(machine, address).try_lock(write=write) else Errno.EBUSY


_define_locking("rdlock", write=False)
_define_locking("wrlock", write=True)


@c_function("int pthread_rwlock_init(ptr)")
def rwlock_init(machine: Machine, address: Pointer) -> int:
    return initialise(machine, address, 0, 0, 0)


@c_function("int pthread_rwlock_unlock(ptr)")
def rwlock_unlock(machine: Machine, address: Pointer) -> int:
    return ReadWriteLock(machine, address).unlock()


@c_function("int pthread_rwlock_destroy(ptr)")
def rwlock_destroy(machine: Machine, address: Pointer) -> int:
    lock = ReadWriteLock(machine, address)
    if lock.holders():
        raise misuse(f"the read-write lock {lock.name} is destroyed while it is held")
    return lock.destroy()
