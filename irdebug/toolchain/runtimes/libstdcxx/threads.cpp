// <thread>, <mutex>, <condition_variable> and <future>, on POSIX threads.
#include "runtime.h"

#include <climits>
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace irdebug {

static void* run_thread(void* state) noexcept {
    thread::_State_ptr(static_cast<thread::_State*>(state))->_M_run();
    return nullptr;
}

static void check(int error) {
    if (error) __throw_system_error(error);
}

// The destructor of a key runs after those of the thread's thread_local objects.
static void at_thread_exit(__at_thread_exit_elt* task) {
    static pthread_key_t key = [] {
        pthread_key_t created;
        check(pthread_key_create(&created, [](void* tasks) {
            for (auto* next = static_cast<__at_thread_exit_elt*>(tasks); next;) {
                auto* current = __exchange(next, next->_M_next);
                current->_M_cb(current);
            }
        }));
        return created;
    }();
    task->_M_next = static_cast<__at_thread_exit_elt*>(pthread_getspecific(key));
    check(pthread_setspecific(key, task));
}

// False if the time ran out.
static bool wait_on_futex(unsigned* word, unsigned expected, int clock, bool has_deadline,
                          chrono::seconds seconds, chrono::nanoseconds nanoseconds) {
    if (has_deadline && seconds.count() < 0) return false;
    timespec deadline{time_t(seconds.count()), long(nanoseconds.count())};
    long failed = syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE | clock, expected,
                          has_deadline ? &deadline : nullptr, nullptr, FUTEX_BITSET_MATCH_ANY);
    return !failed || errno != ETIMEDOUT;
}

static mutex shared_pointer_lock;

}  // namespace irdebug

namespace std {

thread::_State::~_State() = default;

void thread::_M_start_thread(_State_ptr state, void (*)()) {
    irdebug::check(pthread_create(&_M_id._M_thread, nullptr, irdebug::run_thread, state.get()));
    state.release();
}

void thread::join() {
    irdebug::check(joinable() ? pthread_join(_M_id._M_thread, nullptr) : EINVAL);
    _M_id = id();
}

void thread::detach() {
    irdebug::check(joinable() ? pthread_detach(_M_id._M_thread) : EINVAL);
    _M_id = id();
}

unsigned thread::hardware_concurrency() noexcept { return sysconf(_SC_NPROCESSORS_ONLN); }

condition_variable::condition_variable() noexcept = default;
condition_variable::~condition_variable() noexcept = default;
void condition_variable::notify_one() noexcept { _M_cond.notify_one(); }
void condition_variable::notify_all() noexcept { _M_cond.notify_all(); }

void condition_variable::wait(unique_lock<mutex>& lock) noexcept(_GLIBCXX_RELEASE < 12) {
    _M_cond.wait(*lock.mutex());
}

void notify_all_at_thread_exit(condition_variable& condition, unique_lock<mutex> lock) {
    struct Notice : __at_thread_exit_elt {
        condition_variable& condition;
        unique_lock<mutex> lock;
    };
    auto give = [](void* task) {
        unique_ptr<Notice>(static_cast<Notice*>(task))->condition.notify_all();
    };
    irdebug::at_thread_exit(new Notice{{nullptr, give}, condition, std::move(lock)});
}

__thread void* __once_callable;
__thread void (*__once_call)();
extern "C" void __once_proxy() { __once_call(); }

__future_base::_Result_base::_Result_base() = default;
__future_base::_Result_base::~_Result_base() = default;

void __future_base::_State_baseV2::_Make_ready::_S_run(void* task) {
    unique_ptr<_Make_ready> owned(static_cast<_Make_ready*>(task));
    if (auto state = owned->_M_shared_state.lock())
        state->_M_status._M_store_notify_all(_Status::__ready, memory_order_release);
}

void __future_base::_State_baseV2::_Make_ready::_M_set() {
    _M_cb = _S_run;
    irdebug::at_thread_exit(this);
}

bool __atomic_futex_unsigned_base::_M_futex_wait_until(unsigned* word, unsigned expected,
                                                       bool timed, chrono::seconds seconds,
                                                       chrono::nanoseconds rest) {
    return irdebug::wait_on_futex(word, expected, FUTEX_CLOCK_REALTIME, timed, seconds, rest);
}

bool __atomic_futex_unsigned_base::_M_futex_wait_until_steady(unsigned* word, unsigned expected,
                                                              bool timed, chrono::seconds seconds,
                                                              chrono::nanoseconds rest) {
    return irdebug::wait_on_futex(word, expected, 0, timed, seconds, rest);
}

void __atomic_futex_unsigned_base::_M_futex_notify_all(unsigned* word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

// For atomic_load and its kin on a shared_ptr.
_Sp_locker::_Sp_locker(const void*) noexcept { irdebug::shared_pointer_lock.lock(); }
_Sp_locker::_Sp_locker(const void* one, const void*) noexcept : _Sp_locker(one) {}
_Sp_locker::~_Sp_locker() { irdebug::shared_pointer_lock.unlock(); }

}  // namespace std
