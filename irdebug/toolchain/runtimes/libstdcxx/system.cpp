// Clocks and random_device. The interpreter's model of the system answers both.
#include "runtime.h"

#include <chrono>
#include <ctime>
#include <random>

#include <sys/random.h>

namespace irdebug {

static chrono::nanoseconds time_on(clockid_t clock) {
    timespec now;
    clock_gettime(clock, &now);
    return chrono::seconds(now.tv_sec) + chrono::nanoseconds(now.tv_nsec);
}

}  // namespace irdebug

namespace std {

chrono::system_clock::time_point chrono::system_clock::now() noexcept {
    return time_point(irdebug::time_on(CLOCK_REALTIME));
}

chrono::steady_clock::time_point chrono::steady_clock::now() noexcept {
    return time_point(irdebug::time_on(CLOCK_MONOTONIC));
}

// Every token names the same source.
void random_device::_M_init(const string&) {}
void random_device::_M_fini() {}
double random_device::_M_getentropy() const noexcept { return 0; }

random_device::result_type random_device::_M_getval() {
    result_type value;
    if (getrandom(&value, sizeof value, 0) < 0) __throw_system_error(errno);
    return value;
}

}  // namespace std
