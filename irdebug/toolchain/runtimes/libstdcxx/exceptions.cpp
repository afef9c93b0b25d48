// The standard exception classes, and the functions through which the headers throw them.
#include "runtime.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <functional>
#include <memory>
#include <typeinfo>

#include <bits/cxxabi_forced.h>
#include <bits/regex_error.h>

namespace irdebug {

// Copying an exception must not throw, so the copies share its text. A count precedes the text.
using Owners = _Atomic_word;

static Owners* owners_of(const char* text) { return (Owners*)text - 1; }

static const char* share(const char* text) {
    __gnu_cxx::__atomic_add_dispatch(owners_of(text), 1);
    return text;
}

static void release(const char* text) {
    if (__gnu_cxx::__exchange_and_add_dispatch(owners_of(text), -1) == 1)
        operator delete(owners_of(text));
}

static const char* regex_message(unsigned code) {
    static const char* const messages[] = {
        "Invalid collating element in regular expression",
        "Invalid character class in regular expression",
        "Invalid escape in regular expression",
        "Invalid back reference in regular expression",
        "Mismatched '[' and ']' in regular expression",
        "Mismatched '(' and ')' in regular expression",
        "Mismatched '{' and '}' in regular expression",
        "Invalid range in '{}' in regular expression",
        "Invalid character range in regular expression",
        "Insufficient memory to compile regular expression",
        "Invalid '?', '*', or '+' in regular expression",
        "Complexity of regex match exceeded implementation limits",
        "Insufficient memory to determine regex match",
        "Unexpected null character in regular expression",
        "Conflicting regex grammar options",
    };
    return _GLIBCXX_RELEASE >= 12 && code < size(messages) ? messages[code] : "regex_error";
}

}  // namespace irdebug

__cxxabiv1::__forced_unwind::~__forced_unwind() noexcept {}

namespace std {

__cow_string::__cow_string(const char* text, size_t length) {
    auto* owners = (irdebug::Owners*)operator new(sizeof(irdebug::Owners) + length + 1);
    *owners = 1;
    char* copy = (char*)(owners + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    _M_p = copy;
}

__cow_string::__cow_string(const string& text) : __cow_string(text.data(), text.size()) {}
__cow_string::__cow_string(const __cow_string& other) noexcept : _M_p(irdebug::share(other._M_p)) {}
__cow_string::~__cow_string() { irdebug::release(_M_p); }

__cow_string& __cow_string::operator=(const __cow_string& other) noexcept {
    irdebug::release(__exchange(_M_p, irdebug::share(other._M_p)));
    return *this;
}

#define WITH_FIXED_TEXT(Class, text) \
    Class::~Class() noexcept {}      \
    const char* Class::what() const noexcept { return text; }

WITH_FIXED_TEXT(exception, "std::exception")
WITH_FIXED_TEXT(bad_alloc, "std::bad_alloc")
WITH_FIXED_TEXT(bad_array_new_length, "std::bad_array_new_length")
WITH_FIXED_TEXT(bad_cast, "std::bad_cast")
WITH_FIXED_TEXT(bad_exception, "std::bad_exception")
WITH_FIXED_TEXT(bad_typeid, "std::bad_typeid")
WITH_FIXED_TEXT(bad_function_call, "bad_function_call")
WITH_FIXED_TEXT(bad_weak_ptr, "bad_weak_ptr")

#define WITH_OWN_TEXT(Class)                                                  \
    Class::Class(const string& text) : _M_msg(text) {}                        \
    Class::Class(const char* text) : _M_msg(text, strlen(text)) {}            \
    Class::Class(const Class&) noexcept = default;                            \
    Class::Class(Class&& other) noexcept : Class(other) {}                    \
    Class& Class::operator=(const Class&) noexcept = default;                 \
    Class& Class::operator=(Class&& other) noexcept { return *this = other; } \
    Class::~Class() noexcept {}                                               \
    const char* Class::what() const noexcept { return _M_msg._M_p; }          \
    void __throw_##Class(const char* text) { throw Class(text); }

WITH_OWN_TEXT(logic_error)
WITH_OWN_TEXT(runtime_error)

#define DERIVED(Class, Base)                         \
    Class::Class(const string& text) : Base(text) {} \
    Class::Class(const char* text) : Base(text) {}   \
    Class::~Class() noexcept {}                      \
    void __throw_##Class(const char* text) { throw Class(text); }

DERIVED(domain_error, logic_error)
DERIVED(invalid_argument, logic_error)
DERIVED(length_error, logic_error)
DERIVED(out_of_range, logic_error)
DERIVED(range_error, runtime_error)
DERIVED(overflow_error, runtime_error)
DERIVED(underflow_error, runtime_error)

nested_exception::~nested_exception() noexcept {}

regex_error::regex_error(regex_constants::error_type code)
    : runtime_error(irdebug::regex_message(code)), _M_code(code) {}
regex_error::~regex_error() noexcept {}

void __throw_bad_alloc() { throw bad_alloc(); }
void __throw_bad_array_new_length() { throw bad_array_new_length(); }
void __throw_bad_cast() { throw bad_cast(); }
void __throw_bad_exception() { throw bad_exception(); }
void __throw_bad_function_call() { throw bad_function_call(); }
void __throw_bad_typeid() { throw bad_typeid(); }
void __throw_regex_error(regex_constants::error_type code) { throw regex_error(code); }

void __throw_out_of_range_fmt(const char* format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    throw out_of_range(text);
}

}  // namespace std
