// Writing text and numbers to a narrow stream. The headers have templates for this, but they store
// a width of 0 each time, which is a data race when threads share cout, as the standard lets them
// ([iostream.objects.overview]). Leaving the digits to snprintf also saves steps.
#include "runtime.h"

#include <cstdint>
#include <cstdio>

namespace irdebug {

extern locale::_Impl classic_impl;

static bool write(ostream& out, const char* text, streamsize length) {
    return length == 0 || out.rdbuf()->sputn(text, length) == length;
}

static bool write_fill(ostream& out, streamsize count) {
    for (char fill = out.fill(); count > 0; --count)
        if (out.rdbuf()->sputc(fill) == EOF) return false;
    return true;
}

// `prefix` is the length of a sign or base, after which std::internal puts the fill.
static bool write_padded(ostream& out, const char* text, streamsize length, streamsize prefix) {
    if (out.width() == 0) return write(out, text, length);
    streamsize missing = out.width(0) - length;
    auto adjust = out.flags() & ios_base::adjustfield;
    streamsize before = adjust == ios_base::left       ? length
                        : adjust == ios_base::internal ? prefix
                                                       : 0;
    return write(out, text, before) && write_fill(out, missing) &&
           write(out, text + before, length - before);
}

static int prefix_of(const char* number) {
    if (number[0] == '-' || number[0] == '+') return 1;
    return number[0] == '0' && (number[1] == 'x' || number[1] == 'X') ? 2 : 0;
}

using Digits = char[64];

// Each of these is stage 1 of [facet.num.put.virtuals], and returns what snprintf does.
template <integral T>
static int spell(Digits& to, const ios_base& out, T value) {
    auto flags = out.flags(), base = flags & ios_base::basefield;
    bool show_base = flags & ios_base::showbase;
    const char* format = "%llu";
    if (base == ios_base::oct)
        format = show_base ? "%#llo" : "%llo";
    else if (base == ios_base::hex && flags & ios_base::uppercase)
        format = show_base ? "%#llX" : "%llX";
    else if (base == ios_base::hex)
        format = show_base ? "%#llx" : "%llx";
    else if (is_signed_v<T>)
        return snprintf(to, sizeof to, flags & ios_base::showpos ? "%+lld" : "%lld",
                        (long long)value);
    return snprintf(to, sizeof to, format, (unsigned long long)make_unsigned_t<T>(value));
}

static int spell(Digits& to, const ios_base& out, bool value) {
    if (!(out.flags() & ios_base::boolalpha)) return spell(to, out, long(value));
    return snprintf(to, sizeof to, "%s", value ? "true" : "false");
}

static int spell(Digits& to, const ios_base&, const void* value) {
    return snprintf(to, sizeof to, "%#llx", (unsigned long long)uintptr_t(value));
}

template <floating_point T>
static int spell(Digits& to, const ios_base& out, T value) {
    char format[16];
    __num_base::_S_format_float(out, format, is_same_v<T, long double> ? 'L' : '\0');
    if ((out.flags() & ios_base::floatfield) == ios_base::floatfield)
        return snprintf(to, sizeof to, format, value);
    return snprintf(to, sizeof to, format, int(out.precision()), value);
}

template <class T>
static bool write_number(ostream& out, T value) {
    if (out._M_getloc()._M_impl == &classic_impl) {
        Digits digits;
        size_t length = spell(digits, out, value);
        if (length < sizeof digits)
            return write_padded(out, digits, length, out.width() ? prefix_of(digits) : 0);
    }
    return !__check_facet(out._M_num_put).put(out, out, out.fill(), value).failed();
}

template <class Write>
static ostream& insert(ostream& out, Write write) {
    if (ostream::sentry ready{out})
        guarded(out, [&] { return write() ? ios_base::goodbit : ios_base::badbit; });
    return out;
}

}  // namespace irdebug

namespace std {

template <>
ostream& __ostream_insert(ostream& out, const char* text, streamsize length) {
    return irdebug::insert(out, [&] { return irdebug::write_padded(out, text, length, 0); });
}

#define DEFINE_OUTPUT(T)                                                                    \
    template <>                                                                             \
    template <>                                                                             \
    ostream& ostream::_M_insert(T value) {                                                  \
        return irdebug::insert(*this, [&] { return irdebug::write_number(*this, value); }); \
    }

DEFINE_OUTPUT(bool)
DEFINE_OUTPUT(long)
DEFINE_OUTPUT(unsigned long)
DEFINE_OUTPUT(long long)
DEFINE_OUTPUT(unsigned long long)
DEFINE_OUTPUT(double)
DEFINE_OUTPUT(long double)
DEFINE_OUTPUT(const void*)

}  // namespace std
