// <system_error>, and the errors of streams and futures, which build on it.
#include "runtime.h"

#include <cstring>
#include <future>
#include <system_error>

namespace irdebug {

// Whether std::errc has a name for a value of errno.
static bool is_portable(int code) {
    static const int portable[] = {
        0,        E2BIG,           EACCES,       EADDRINUSE,      EADDRNOTAVAIL, EAFNOSUPPORT,
        EAGAIN,   EALREADY,        EBADF,        EBADMSG,         EBUSY,         ECANCELED,
        ECHILD,   ECONNABORTED,    ECONNREFUSED, ECONNRESET,      EDEADLK,       EDESTADDRREQ,
        EDOM,     EEXIST,          EFAULT,       EFBIG,           EHOSTUNREACH,  EIDRM,
        EILSEQ,   EINPROGRESS,     EINTR,        EINVAL,          EIO,           EISCONN,
        EISDIR,   ELOOP,           EMFILE,       EMLINK,          EMSGSIZE,      ENAMETOOLONG,
        ENETDOWN, ENETRESET,       ENETUNREACH,  ENFILE,          ENOBUFS,       ENODATA,
        ENODEV,   ENOENT,          ENOEXEC,      ENOLCK,          ENOLINK,       ENOMEM,
        ENOMSG,   ENOPROTOOPT,     ENOSPC,       ENOSR,           ENOSTR,        ENOSYS,
        ENOTCONN, ENOTDIR,         ENOTEMPTY,    ENOTRECOVERABLE, ENOTSOCK,      ENOTSUP,
        ENOTTY,   ENXIO,           EOVERFLOW,    EOWNERDEAD,      EPERM,         EPIPE,
        EPROTO,   EPROTONOSUPPORT, EPROTOTYPE,   ERANGE,          EROFS,         ESPIPE,
        ESRCH,    ETIME,           ETIMEDOUT,    ETXTBSY,         EXDEV,
    };
    for (int each : portable)
        if (each == code) return true;
    return false;
}

struct GenericCategory : error_category {
    const char* name() const noexcept override { return "generic"; }
    string message(int code) const override { return strerror(code); }
};

struct SystemCategory : GenericCategory {
    const char* name() const noexcept override { return "system"; }

    error_condition default_error_condition(int code) const noexcept override {
        return {code, is_portable(code) ? generic_category() : *this};
    }
};

struct StreamCategory : error_category {
    const char* name() const noexcept override { return "iostream"; }

    string message(int code) const override {
        return io_errc(code) == io_errc::stream ? "iostream error" : "Unknown error";
    }
};

struct FutureCategory : error_category {
    const char* name() const noexcept override { return "future"; }

    string message(int code) const override {
        switch (future_errc(code)) {
            case future_errc::future_already_retrieved: return "Future already retrieved";
            case future_errc::promise_already_satisfied: return "Promise already satisfied";
            case future_errc::no_state: return "No associated state";
            case future_errc::broken_promise: return "Broken promise";
        }
        return "Unknown error";
    }
};

template <class Category>
const error_category& the() {
    [[clang::no_destroy]] static constinit Category category;
    return category;
}

}  // namespace irdebug

namespace std {

const error_category& _V2::generic_category() noexcept {
    return irdebug::the<irdebug::GenericCategory>();
}

const error_category& _V2::system_category() noexcept {
    return irdebug::the<irdebug::SystemCategory>();
}

const error_category& iostream_category() noexcept {
    return irdebug::the<irdebug::StreamCategory>();
}
const error_category& future_category() noexcept { return irdebug::the<irdebug::FutureCategory>(); }

error_category::~error_category() = default;

__cow_string error_category::_M_message(int code) const { return message(code); }

error_condition error_category::default_error_condition(int code) const noexcept {
    return {code, *this};
}

bool error_category::equivalent(int code, const error_condition& condition) const noexcept {
    return default_error_condition(code) == condition;
}

bool error_category::equivalent(const error_code& code, int condition) const noexcept {
    return *this == code.category() && code.value() == condition;
}

error_condition error_code::default_error_condition() const noexcept {
    return category().default_error_condition(value());
}

system_error::~system_error() noexcept {}

ios_base::failure::failure(const string& text) : system_error(io_errc::stream, text) {}
ios_base::failure::failure(const string& text, const error_code& code) : system_error(code, text) {}
ios_base::failure::failure(const char* text, const error_code& code) : system_error(code, text) {}
ios_base::failure::~failure() noexcept {}
const char* ios_base::failure::what() const noexcept { return system_error::what(); }

future_error::~future_error() noexcept {}
const char* future_error::what() const noexcept { return logic_error::what(); }

// The name under which the native library reports a stream's uncaught failure.
struct __ios_failure : ios_base::failure {
    using failure::failure;
};

void __throw_ios_failure(const char* text) { throw __ios_failure(text); }

void __throw_ios_failure(const char* text, int code) {
    throw __ios_failure(text, code ? error_code(code, system_category()) : io_errc::stream);
}

void __throw_system_error(int code) { throw system_error(code, generic_category()); }
void __throw_future_error(int code) { throw future_error(future_errc(code)); }

}  // namespace std
