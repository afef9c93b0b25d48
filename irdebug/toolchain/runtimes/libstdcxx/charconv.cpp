// to_chars and from_chars for floating point ([charconv]), on snprintf and strtod.
#include "runtime.h"

#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace irdebug {

template <class Real>
static Real parse_real(const char* text, char** end = nullptr) {
    if constexpr (is_same_v<Real, float>) return strtof(text, end);
    if constexpr (is_same_v<Real, double>) return strtod(text, end);
    return strtold(text, end);
}

// A negative precision counts as none.
template <class Real>
static string printed(Real value, char conversion, int precision) {
    char format[] = {'%', '.', '*', is_same_v<Real, long double> ? 'L' : 'l', conversion, '\0'};
    string text(snprintf(nullptr, 0, format, precision, value), '\0');
    snprintf(text.data(), text.size() + 1, format, precision, value);
    if (conversion == 'a' && isfinite(value)) text.erase(text.find('x') - 1, 2);
    return text;
}

// The fewest digits that read back as the value, in the style of %e.
template <class Real>
static string shortest_scientific(Real value) {
    for (int precision = 0;; ++precision) {
        string text = printed(value, 'e', precision);
        if (parse_real<Real>(text.c_str()) == value) return text;
        // Above a power of two the values lie further apart, so the next number up may do.
        char& last = text[text.find('e') - 1];
        if (last++ != '9' && parse_real<Real>(text.c_str()) == value) return text;
    }
}

template <class Real>
static string shortest(Real value, chars_format style) {
    if (style == chars_format::hex || !isfinite(value)) return printed(value, 'a', -1);
    string scientific = shortest_scientific(fabs(value));
    size_t e = scientific.find('e');
    int exponent = atoi(&scientific[e + 1]);
    string fixed = scientific.substr(0, e).erase(1, 1);
    if (exponent < 0)
        fixed = "0." + string(-exponent - 1, '0') + fixed;
    else if (size_t(exponent) + 1 < fixed.size())
        fixed.insert(exponent + 1, ".");
    else
        fixed = printed(fabs(value), 'f', 0);

    bool use_fixed = style == chars_format::fixed;
    if (style == chars_format::general) use_fixed = exponent >= -4 && exponent < 6;  // as %g
    if (style == chars_format()) use_fixed = fixed.size() <= scientific.size();
    return (signbit(value) ? "-" : "") + (use_fixed ? fixed : scientific);
}

static char conversion_of(chars_format style) {
    if (style == chars_format::hex) return 'a';
    return style == chars_format::fixed ? 'f' : style == chars_format::scientific ? 'e' : 'g';
}

static to_chars_result deliver(char* first, char* last, const string& text) {
    if (text.size() > size_t(last - first)) return {last, errc::value_too_large};
    return {first + text.copy(first, text.size()), errc()};
}

// The start of a text, as far as it has only characters that can be part of a number in this style.
static string candidate(const char* first, const char* last, chars_format style, bool is_word) {
    const char* allowed = is_word                        ? "()_"
                          : style == chars_format::hex   ? "+-.0123456789abcdefABCDEFpP"
                          : style == chars_format::fixed ? ".0123456789"
                                                         : "+-.0123456789eE";
    const char* end = first;
    while (end < last && *end && (strchr(allowed, *end) || (is_word && isalnum(*end & 0xff))))
        ++end;
    return string(first, end);
}

template <class Real>
static from_chars_result read_chars(const char* first, const char* last, Real& value,
                                    chars_format style) {
    const from_chars_result invalid{first, errc::invalid_argument};
    bool negative = first < last && *first == '-';
    const char* start = first + negative;
    if (start == last || *start == '+' || *start == '-') return invalid;
    bool is_word = memchr("iInN", *start, 4);
    size_t prefix = style == chars_format::hex && !is_word ? 2 : 0;
    string text = string("0x", prefix) + candidate(start, last, style, is_word);

    char* end;
    int earlier_error = __exchange(errno, 0);
    Real parsed = parse_real<Real>(text.c_str(), &end);
    bool inexact_range = __exchange(errno, earlier_error) == ERANGE;
    size_t used = end - text.data();
    if (used <= prefix) return invalid;
    if (style == chars_format::scientific && !is_word && text.find_first_of("eE") >= used)
        return invalid;
    const char* rest = start + (used - prefix);
    if (inexact_range && (parsed == 0 || isinf(parsed))) return {rest, errc::result_out_of_range};
    value = negative ? -parsed : parsed;
    return {rest, errc()};
}

}  // namespace irdebug

namespace std {

#define DEFINE_CHARCONV(Real)                                                                    \
    to_chars_result to_chars(char* first, char* last, Real value) noexcept {                     \
        return to_chars(first, last, value, chars_format());                                     \
    }                                                                                            \
    to_chars_result to_chars(char* first, char* last, Real value, chars_format style) noexcept { \
        return irdebug::deliver(first, last, irdebug::shortest(value, style));                   \
    }                                                                                            \
    to_chars_result to_chars(char* first, char* last, Real value, chars_format style,            \
                             int precision) noexcept {                                           \
        char conversion = irdebug::conversion_of(style);                                         \
        return irdebug::deliver(first, last, irdebug::printed(value, conversion, precision));    \
    }                                                                                            \
    from_chars_result from_chars(const char* first, const char* last, Real& value,               \
                                 chars_format style) noexcept {                                  \
        return irdebug::read_chars(first, last, value, style);                                   \
    }

DEFINE_CHARCONV(float)
DEFINE_CHARCONV(double)
DEFINE_CHARCONV(long double)

}  // namespace std
